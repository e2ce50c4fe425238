"""Prints the benchmark's table. Run in the build directory; words name the parts to run, and none means all."""
import collections
import contextlib
import json
import math
import os
import pathlib
import sqlite3
import statistics
import subprocess
import sys
import time

import explorer
import inputs
from peers import RATIOS

ROUNDS = 7
MIB = 1 << 20
PYTHON = os.environ.get("PEERS_PYTHON", sys.executable)
Run = collections.namedtuple("Run", "seconds peak answer name")


def measure(words):
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *words], capture_output=True, text=True, check=True)
    seconds = time.perf_counter() - start
    return seconds, 1024 * int(done.stderr.split()[-1]), json.loads(done.stdout)


def npuscope(*words):
    def run():
        seconds, peak, table = measure(["./npuscope", *words, "--format", "json"])
        return Run(seconds, peak, table["rows"], "npuscope")
    return run


def peers(names, path):
    """Those that are installed."""
    def run(name):
        _, peak, reply = measure([PYTHON, pathlib.Path(__file__).with_name("peers.py"), name, path])
        return Run(reply["seconds"], peak, reply["answer"], f"{name.split('_')[1]} {reply['version']}")

    def installed(name):
        return not subprocess.run([PYTHON, "-c", f"import {name.split('_')[1]}"], capture_output=True).returncode
    return [lambda name=name: run(name) for name in names if installed(name)]


def medians(*runners):
    """In turn, after a round that fills the page cache."""
    rounds = [[runner() for runner in runners] for _ in range(1 + ROUNDS)][1:]
    return [runs[0]._replace(seconds=statistics.median(run.seconds for run in runs),
                             peak=statistics.median(run.peak for run in runs)) for runs in zip(*rounds)]


def agree(what, ours, theirs, within=0.0):
    close = len(ours) == len(theirs) > 0 and all(
        math.isclose(a or 0, b or 0, rel_tol=1e-6, abs_tol=within) for a, b in zip(ours, theirs))
    if not close:
        sys.exit(f"The answers differ for {what}: {ours} and {theirs}")


def report(work, figure, target="", met=True, detail=""):
    outcome = f"{target}: {'met' if met else 'MISSED'}" if target else ""
    print(f"{work:<40}{figure:>8}  {outcome:<22}{detail}", flush=True)


def costs(*runs):
    return "; ".join(f"{run.name} {run.seconds:.3f} s, {run.peak / MIB:.0f} MiB" for run in runs)


def race(work, ours, others, factor):
    if not others:
        return report(work, "no peer", detail=costs(ours))
    ratio = min(other.seconds for other in others) / ours.seconds
    report(work, f"{ratio:.1f}x", f"{factor}x", ratio >= factor, costs(ours, *others))


def share(work, run, path, limit):
    size = inputs.size(path)
    report(work, f"{run.peak / size:.3f}", f"under {limit:.2f}", run.peak < limit * size, f"of {size / 1e6:,.0f} MB")


def operators(path, *words):
    return npuscope("show", "operators", path, "--group-by", "type,shapes", *words)


def bench_pivot():
    one = inputs.kernels(1000000)
    for work, path in ("1 million rows", one), ("8 ranks of them", inputs.copies(one, 8)):
        ours, *others = medians(operators(path), *peers(["pivot_duckdb", "pivot_polars"], path))
        for other in others:
            theirs = {(row[0], row[1].strip('"')): row[2:] for row in other.answer}
            agree("the groups", [len(ours.answer)], [len(theirs)])
            for row in ours.answer:
                agree(row["type"], [row[key] for key in ("calls", "total_us", *RATIOS)],
                      theirs[row["type"], row["shapes"]])
        race(f"Pivot, {work}", ours, others, 3)
        share("  peak memory over input", ours, path, 1 / 4)


def bench_trace():
    path = inputs.trace(2000)
    by_name = npuscope("show", "operators", path, "--group-by", "name")
    ours, *others = medians(by_name, *peers(["trace_duckdb"], path))
    for other in others:
        theirs = {row[0]: row[1:] for row in other.answer}
        for row in ours.answer:
            agree(row["name"], [row["calls"], row["total_us"]], theirs[row["name"]])
    race("Trace to its first table", ours, others, 2)
    share("  peak memory over input", ours, path, 1 / 3)


def bench_verdict():
    path = inputs.step_files(1024)
    ours, *others = medians(npuscope("show", "verdict", path), *peers(["verdict_pandas"], path))
    for other in others:
        shares = [ours.answer[0][f"{part}_pct"] for part in ("computing", "communication", "free")]
        agree("the shares", shares, other.answer, within=0.01)
    race("Verdict on 1,024 ranks", ours, others, 20)


def bench_explorer():
    large = inputs.copies(inputs.kernels(1000000), 36)
    small = inputs.copies(inputs.job("small", outputs="steps kernels", steps=1), 36)
    pairs = [(explorer.first_frame(large), explorer.first_frame(small)) for _ in range(4 * ROUNDS)]
    slow, quick = map(statistics.median, zip(*pairs))
    report("First frame, large over small input", f"{slow / quick:.1f}", "at most 2", slow <= 2 * quick,
           f"{1e3 * slow:.0f} ms on {inputs.size(large) / 1e9:.1f} GB, "
           f"{1e3 * quick:.0f} ms on {inputs.size(small) / 1e6:.1f} MB")
    keys = explorer.keys_while_loading(large)
    usual = statistics.median(keys)
    report("Key to frame while loading", f"{1e3 * usual:.1f} ms", "under 30 ms", usual < 0.03,
           f"slowest of {len(keys)}: {1e3 * max(keys):.1f} ms")
    for line in subprocess.check_output(["tests/bench/arrange", inputs.kernels(1000000)], text=True).splitlines():
        seconds, work = line.split(" ", 1)
        report(f"A million calls: {work}", f"{1e3 * float(seconds):.0f} ms", "under 150 ms", float(seconds) < 0.15)
    few, many = map(float, subprocess.check_output(["tests/bench/redraw"]).split())
    report("Timeline frame, 100 times the events", f"{many / few:.1f}", "under 2", many < 2 * few,
           f"{1e3 * many:.2f} ms at 10 million")


def bench_scaling():
    for what, few, many in [
        ("rows", operators(inputs.kernels(100000)), operators(inputs.kernels(1000000))),
        ("events", operators(inputs.trace(200)), operators(inputs.trace(2000))),
        ("ranks", *(npuscope("show", "findings", inputs.cluster(ranks)) for ranks in (104, 1040))),
    ]:
        few, many = medians(few, many)
        slower, larger = many.seconds / few.seconds, many.peak / few.peak
        report(f"Ten times the {what}: time", f"{slower:.1f}", "at most 11", max(slower, larger) <= 11,
               f"memory {larger:.1f}; {costs(many)}")


def what_if(path, changes):
    words = [f"--change=type=MatMulV3:{2 + number}" for number in range(changes)]
    return npuscope("what-if", path, *words)


def whole_report(path, *words):
    def run():
        seconds, peak, tables = measure(["./npuscope", "report", path, *words, "--format", "json"])
        return Run(seconds, peak, tables, " ".join(["report", *words]))
    return run


def bench_replay(calls=1000000):
    # The traces of a million calls would take 4 GB, so a quarter of them is timed and the result is scaled.
    for source, outputs, size in ("tables", "text", calls), ("traces", "text trace", calls // 4):
        path = inputs.replayable(outputs, size)

        # Both runs build the same graph, so what the second adds is the time of its further questions.
        few, many = medians(what_if(path, 1), what_if(path, 15))
        question = (many.seconds - few.seconds) / (len(many.answer) - len(few.answer))
        scaled = question * 1e6 / size
        figure, target = (f"{1e3 * scaled:.0f} ms", "under 100 ms") if question > 0 else ("in noise", "")
        report(f"What-if on a million calls, {source}", figure, target, scaled < 0.1,
               f"{1e3 * question:.1f} ms on {size:,}; the first question: {costs(few)}")

        replayed, summed = medians(whole_report(path), whole_report(path, "--no-replay"))
        ratio = replayed.seconds / summed.seconds
        report(f"Report, replay over none, {source}", f"{ratio:.2f}", "at most 1.5", ratio <= 1.5,
               costs(replayed, summed))


def bench_limit():
    limit, path = 200, inputs.copies(inputs.kernels(1000000), 36)
    # Unlike show, sql keeps the rows for a next question, as the explorer does.
    free, held = (npuscope("sql", "select * from operators", path, "--memory-limit", size)()
                  for size in ("1T", f"{limit}M"))
    if free.answer != held.answer:
        sys.exit("The memory limit changes the pivot.")
    report(f"Pivot within {limit} MiB: peak over limit", f"{held.peak / MIB / limit:.2f}",
           detail=f"{inputs.size(path) / 1e9:.1f} GB; {costs(held, free._replace(name='with no limit'))}")


def in_sqlite(file, statement):
    def run():
        start = time.perf_counter()
        with contextlib.closing(sqlite3.connect(f"file:{file}?immutable=1", uri=True)) as database:
            rows = database.execute(statement).fetchall()
        return Run(time.perf_counter() - start, 0, rows, "SQLite")
    return run


def at_most(work, ours, other, factor):
    ratio = ours.seconds / other.seconds
    report(work, f"{ratio:.1f}", f"at most {factor}", ratio <= factor, costs(ours, other))


def pivot_statement():
    ratios = ", ".join(f"max(iif(name = (select id from STRING_IDS where value = '{ratio}'), value, null)) as {ratio}"
                       for ratio in RATIOS)
    means = ", ".join(f"sum({ratio} * (endNs - startNs)) / sum(endNs - startNs)" for ratio in RATIOS)
    return f"""select type.value, shapes.value, count(*), sum(endNs - startNs) / 1e3, {means}
        from TASK join COMPUTE_TASK_INFO using (globalTaskId)
        join STRING_IDS as type on type.id = opType left join STRING_IDS as shapes on shapes.id = inputShapes
        left join (select globalTaskId, {ratios} from TASK_PMU_INFO group by 1) using (globalTaskId)
        group by 1, 2"""


def bench_databases():
    path, nsight = inputs.database(1200), inputs.nsight(360000)
    file = inputs.only_file(path, "ascend_pytorch_profiler*.db")
    for work, folder, checked in ("Ascend", path, file), ("Nsight", nsight, nsight / "report.sqlite"):
        ours, check = medians(whole_report(folder), in_sqlite(checked, "pragma quick_check"))
        at_most(f"Report over quick_check, {work} {inputs.size(folder) / 1e6:.0f} MB", ours, check, 2)

    ours, theirs = medians(operators(path), in_sqlite(file, pivot_statement()))
    agree("the totals", sorted(row["total_us"] for row in ours.answer), sorted(row[3] for row in theirs.answer))
    race("Pivot of a database", ours, [theirs], 4)


def bytes_read(*words):
    """A shell's count includes those of the commands that it has waited for."""
    script = '"$@" >/dev/null 2>&1; head -n 1 /proc/$$/io'
    return int(subprocess.check_output(["sh", "-c", script, "sh", "./npuscope", *words]).split()[1])


def bench_reports():
    path = inputs.job("text-and-trace", outputs="text trace", steps=2000)
    trace = inputs.only_file(path, "trace_view.json")
    at_most("Report over its trace's pivot", *medians(whole_report(path), npuscope("show", "operators", trace)), 3)

    table = inputs.kernels(60000)
    path, limit = inputs.copies(table, 16), ("--memory-limit", "20M")
    at_most("Report within 20 MiB over no limit", *medians(whole_report(path, *limit), whole_report(path)), 1.3)
    times = bytes_read("report", path, *limit) / inputs.size(path)
    report("  times the input is read", f"{times:.2f}", "once", times < 1.2)

    def on_16_and_64_ranks(view):
        return medians(*(npuscope("show", view, inputs.copies(table, ranks), "--memory-limit", "16M")
                         for ranks in (16, 64)))

    few, many = on_16_and_64_ranks("gap-causes")
    report("Memory, 64 ranks over 16: gap-causes", f"{many.peak / few.peak:.2f}", "flat",
           many.peak < 1.5 * few.peak, costs(few, many))

    few, many = on_16_and_64_ranks("findings")
    collectives = len(npuscope("show", "collective-calls", table)().answer)
    each = (many.peak - few.peak) / (64 - 16) / collectives
    report("Findings: bytes for each collective", f"{each:.0f}", "at most 350", each <= 350, costs(few, many))

    path = inputs.dynamic_shapes(600000)
    share("Dynamic shapes: peak memory over input", *medians(npuscope("show", "operators", path)), path, 1 / 4)


def bench_digests():
    captures = inputs.cluster(4096)
    digests = inputs.digests(captures, 4096)
    for view, column in [("verdict", "free_pct"), ("operators", "total_us"), ("stragglers", "waited_for_us"),
                         ("findings", "stake_us")]:
        ours, raw = medians(*(npuscope("show", view, path, "--no-replay") for path in (digests, captures)))
        agree(view, [row[column] for row in ours.answer], [row[column] for row in raw.answer], within=0.002)
        report(f"Digests of 4,096 ranks: {view}", f"{ours.seconds:.2f} s",
               detail=f"{ours.peak / MIB:.0f} MiB; {costs(raw._replace(name='the captures'))}")
    report("  size over the captures'", f"{inputs.size(digests) / inputs.size(captures):.2f}",
           detail=f"{inputs.size(digests) / 1e6:.0f} MB in 512 files")


if __name__ == "__main__":
    parts = {name[len("bench_"):]: part for name, part in globals().items() if name.startswith("bench_")}
    if set(sys.argv[1:]) - set(parts):
        sys.exit(f"The parts are: {' '.join(parts)}")
    print(f"Medians of {ROUNDS} runs on {len(os.sched_getaffinity(0))} cores, with the input in the page cache.")
    for name in sys.argv[1:] or parts:
        parts[name]()
