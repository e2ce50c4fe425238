"""The benchmark's made-up inputs. Each is written once below bench-data, and kept for the next run."""
import json
import math
import os
import pathlib
import shutil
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
