"""The benchmark's made-up inputs. Each is written once below bench-data, and kept for the next run."""
import json
import math
import os
import pathlib
import shutil
import sqlite3
import subprocess
import sys

DATA = pathlib.Path("bench-data")
RECIPE = json.loads((pathlib.Path(__file__).parent.parent / "job.json").read_text())
MACHINE_RECIPE = json.loads((pathlib.Path(__file__).parent.parent / "machine.json").read_text())


def cached(name, write):
    path = DATA / name
    if not path.exists():
        print(f"writing {path}", file=sys.stderr)
        draft = DATA / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        write(draft / name)
        (draft / name).rename(path)
    return path


def made(recipe):
    return cached(recipe["name"], lambda path: subprocess.run(
        ["tests/make-job", path.parent], input=json.dumps(recipe), text=True, stdout=subprocess.DEVNULL, check=True))


def job(name, **changes):
    return made({**RECIPE, "name": name, "ranks": 1, "groups": [], "late": [], **changes})


def replayable(outputs, calls):
    """Four ranks on the causal machine, one of them slow, with at least that many kernels and collectives in all."""
    blocks = [dict(block, repeat=160) if "repeat" in block else block for block in MACHINE_RECIPE["blocks"]]
    layer_calls = sum(block["repeat"] * len(block["ops"]) for block in blocks if "repeat" in block)
    steps = math.ceil(calls / layer_calls / MACHINE_RECIPE["ranks"])
    late = [{"rank": 2, "cause": "compute", "slower_pct": 20}]
    name = f"machine-{outputs.replace(' ', '-')}-{calls}"
    return made({**MACHINE_RECIPE, "name": name, "outputs": outputs, "steps": steps, "blocks": blocks, "late": late})


def kernels(rows):
    """One rank. A step has 1,000 calls, of 400 types and shapes."""
    layer = RECIPE["blocks"][1]["ops"]
    ops = [dict(op, shapes=f"{1024 + 8 * size},{op['shapes']}") if "shapes" in op else op
           for size in range(40) for op in layer]
    return job(f"kernels-{rows}", outputs="steps kernels", steps=rows // 1000, blocks=[{"ops": (ops * 3)[:1000]}])


def copies(one_rank, ranks):
    """As hard links, so that gigabytes take no room."""
    def write(path):
        for rank in range(ranks):
            capture = path / f"rank{rank}_ascend_pt"
            shutil.copytree(one_rank / "rank0_ascend_pt", capture, copy_function=os.link,
                            ignore=shutil.ignore_patterns("*.json"))
            (capture / f"profiler_info_{rank}.json").write_text(json.dumps({"rank_id": rank}))
    return cached(f"{one_rank.name}-on-{ranks}", write)


def trace(steps):
    return job(f"trace-{steps}", outputs="trace", steps=steps)


def step_files(ranks):
    return job(f"steps-{ranks}", outputs="steps", ranks=ranks, groups=[{"name": "tp", "size": 2}])


def cluster(ranks):
    groups = [{"name": "tp", "size": 8}, {"name": "dp", "size": ranks // 8, "stride": 8}]
    return job(f"cluster-{ranks}", outputs="text", ranks=ranks, steps=2, groups=groups, late=RECIPE["late"])


def digests(captures, ranks):
    """One for each host of 8 ranks."""
    def write(path):
        path.mkdir()
        for host in range(ranks // 8):
            own = [captures / f"rank{8 * host + device}_ascend_pt" for device in range(8)]
            subprocess.run(["./npuscope", "digest", *own, "-o", path / f"host{host}.npuscope"], check=True)
    return cached(f"digests-{ranks}", write)


def size(path):
    return sum(file.stat().st_size for file in path.rglob("*") if file.is_file())


def only_file(path, pattern):
    return next(path.rglob(pattern))


def database(steps):
    """One rank with with_stack=True. As in real ones, a kernel has about 13 host calls and 25 frames of stacks."""
    plain = job(f"database-{steps}-plain", outputs="db", steps=steps)

    def write(path):
        shutil.copytree(plain, path)
        with sqlite3.connect(only_file(path, "ascend_pytorch_profiler*.db")) as file:
            file.executescript("""
                create temp table depths as with recursive d(depth) as (
                    select 1 union all select depth + 1 from d where depth < 25) select depth from d;
                insert into STRING_IDS select 900000 + depth, 'torch/nn/layer.py(' || depth || '): forward' from depths;
                update PYTORCH_API set callchainId = 1000 + rowid where type = 50001;
                insert into PYTORCH_CALLCHAINS select callchainId, 900000 + depth, depth
                    from PYTORCH_API cross join depths where type = 50001;
                insert into PYTORCH_API (startNs, endNs, type, globalTid, name)
                    select startNs - depth, endNs + depth, 50003, globalTid, 900000 + depth
                    from PYTORCH_API cross join depths where type = 50001 and depth <= 10;""")
    return cached(f"database-{steps}", write)


def nsight(kernels):
    """As with emit_nvtx, a kernel has two runtime calls and five ranges."""
    def write(path):
        path.mkdir()
        with sqlite3.connect(path / "report.sqlite") as file:
            file.executescript(f"""
                create temp table calls as with recursive c(n) as (
                    select 1 union all select n + 1 from c where n < {kernels}) select n, n * 50000 as time from c;
                create temp table depths as select n as depth from calls where n <= 5;
                create table StringIds (id integer primary key, value text);
                insert into StringIds select n, 'void at::native::kernel_' || n || '<float>(float*)'
                    from calls where n <= 60;
                insert into StringIds values (100, 'cudaLaunchKernel_v7000');
                create table CUPTI_ACTIVITY_KIND_KERNEL as select time + 20000 as start, time + 60000 as end,
                    0 as deviceId, 7 as streamId, 2 * n as correlationId, 1 << 24 as globalPid,
                    1 + n % 60 as demangledName, zeroblob(60) as launch from calls;
                create table CUPTI_ACTIVITY_KIND_RUNTIME as select time + 9000 * (2 - k) as start,
                    time + 9000 * (2 - k) + 4000 as end, 1 << 24 | 5 as globalTid, 2 * n + k as correlationId,
                    100 as nameId from calls cross join (select 0 as k union select 1);
                create table NVTX_EVENTS as select time + depth as start, time + 30000 - depth as end,
                    1 << 24 | 5 as globalTid, 59 as eventType,
                    printf('aten::operator_%d, seq = %d, op_id = %d, sizes = [[8, 128, 512]]', n % 60, n, n) as text
                    from calls cross join depths;""")
    return cached(f"nsight-{kernels}", write)


def dynamic_shapes(rows):
    """A kernel table in which no two calls have the same shapes."""
    def write(path):
        shutil.copytree(kernels(rows), path)
        table = only_file(path, "kernel_details.csv")
        lines = table.read_text().splitlines(keepends=True)
        table.write_text("".join(line.replace('"""', f'"""{number},', 1) for number, line in enumerate(lines)))
    return cached(f"dynamic-{rows}", write)
