"""Answers one question with another tool: peers.py NAME PATH. Prints the seconds, without imports, and the answer."""
import glob
import importlib
import json
import sys
import time

RATIOS = [f"aic_{pipe}_ratio" for pipe in ("mac", "scalar", "mte1", "mte2", "fixpipe")]
RATIOS += [f"aiv_{pipe}_ratio" for pipe in ("vec", "scalar", "mte2", "mte3")]
PARTS = ["Computing", "Communication(Not Overlapped)", "Free"]


def pivot_duckdb(duckdb, path):
    means = ", ".join(f'sum({ratio} * "Duration(us)") / sum("Duration(us)")' for ratio in RATIOS)
    return duckdb.sql(f"""
        select Type, "Input Shapes", count(*), sum("Duration(us)"), {means}
        from read_csv('{path}/*/*/kernel_details.csv', nullstr = 'N/A')
        where "Accelerator Core" != 'COMMUNICATION' group by all""").fetchall()


def pivot_polars(polars, path):
    duration = polars.col("Duration(us)")
    means = [((polars.col(ratio) * duration).sum() / duration.sum()).alias(ratio) for ratio in RATIOS]
    calls = polars.scan_csv(f"{path}/*/*/kernel_details.csv", null_values="N/A")
    calls = calls.filter(polars.col("Accelerator Core") != "COMMUNICATION")
    groups = calls.group_by("Type", "Input Shapes").agg(polars.len(), duration.sum(), *means)
    return groups.collect(engine="streaming").rows()


def trace_duckdb(duckdb, path):
    return duckdb.sql(f"""
        select name, count(*), sum(dur)
        from read_json('{path}/*/*/trace_view.json', columns = {{name: 'varchar', ph: 'varchar', dur: 'double'}})
        where ph = 'X' group by name""").fetchall()


def verdict_pandas(pandas, path):
    sums = [pandas.read_csv(file)[PARTS].sum() for file in glob.glob(f"{path}/*/*/step_trace_time.csv")]
    return pandas.DataFrame([100 * parts / parts.sum() for parts in sums]).mean().tolist()


if __name__ == "__main__":
    name, path = sys.argv[1:]
    tool = importlib.import_module(name.split("_")[1])
    start = time.perf_counter()
    answer = globals()[name](tool, path)
    json.dump({"seconds": time.perf_counter() - start, "version": tool.__version__, "answer": answer}, sys.stdout)
