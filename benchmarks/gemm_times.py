"""Times the kernels that "best" could choose, on a GPU, for fit_chooser.py to learn from.

    python benchmarks/gemm_times.py SEED COUNT [SUITE ...] [--large]

With --large it keeps only the products that take about 100 µs or more.
It needs PyTorch, and writes chooser_times/SEED.csv.gz. Timing takes about a minute for 1,000
shapes, and compiling takes longer. No published figure may use such a seed.
"""

import csv
import gzip
import json
import sys
from functools import partial
from itertools import pairwise
from math import prod
from pathlib import Path

from gpuedu import lab
from gpuedu.cuda import driver, loader
from gpuedu.lab import pytorch, suites
from gpuedu.lab.benchmark import compile_ahead
from gpuedu.lab.timing import hold
from gpuedu.ops.gemm.best import ranked
from gpuedu.ops.gemm.planning import plan

FEWEST_RIVALS = 8  # of the forecast's favourites, however slow the product
SECONDS_FOR_A_SHAPE, BURST_SECONDS = 0.05, 400e-6
LARGE, ONE_LARGE_IN = 4e10, 3  # multiply-adds, or a quarter as many in FP32
SCRATCH = 2**32  # bytes


def rivals(gpu, problem):
    choice = ranked(gpu, problem.product)
    ranking = choice.ranking[bool(choice.cut) :]
    least = ranking[0][1].cost
    most = max(int(SECONDS_FOR_A_SHAPE / 4 / least), FEWEST_RIVALS)
    rungs = (rung for rung, _ in ranking[:most])
    plans = {json.dumps(rung.request()): plan(gpu, rung, problem.product) for rung in rungs}
    return least, plans | {"best": plan(gpu, "best", problem.product)}


def drawn(names, count, seed, only_large):
    """Large products are slow to time, so only some are kept, unless they are what is asked for."""
    for name in names:
        for number, problem in enumerate(suites.problems(name, count, seed)):
            work = prod(problem.shape) * problem.batch * (4 if problem.dtype == "fp32" else 1)
            sampled = work <= LARGE or number % ONE_LARGE_IN == 0
            if (work > LARGE) if only_large else sampled:
                yield problem


def prepare(names, count, seed, only_large):
    gpu = lab.device()
    jobs = {problem: rivals(gpu, problem) for problem in drawn(names, count, seed, only_large)}
    compile_ahead(each for _, plans in jobs.values() for each in plans.values())
    return jobs


def burst(run, seconds):
    """A short lab.race: one warm burst with the queue full, after a rest as long as itself."""
    launches = min(max(int(BURST_SECONDS / seconds), 1), 10)
    events = [lab.cp.cuda.Event() for _ in range(3)]
    run()
    hold(max(2 * launches * seconds, 60e-6 * launches))
    for event in events[:-1]:
        event.record()
        for _ in range(launches):
            run()
    events[-1].record()
    events[-1].synchronize()
    return min(lab.cp.cuda.get_elapsed_time(*pair) for pair in pairwise(events)) / 1e3 / launches


def measure(jobs):
    scratch = lab.cp.empty((3, SCRATCH), "int8")
    for problem, (seconds, plans) in jobs.items():
        arrays = pytorch.tensors(problem)
        addresses = *(x.data_ptr() for x in arrays), *(row.data.ptr for row in scratch)
        runs = {"cuBLAS": pytorch.rival(*arrays)} | {
            name: partial(driver.queue, each, loader.target(), 0, addresses)
            for name, each in plans.items()
        }
        for name, run in runs.items():
            row = problem.dtype, problem.batch, *problem.shape, problem.transposed
            yield *row, name, f"{burst(run, seconds) * 1e6:.2f}"


def write(path, jobs):
    with gzip.open(path, "wt", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["dtype", "batch", "m", "n", "k", "transposed", "kernel", "microseconds"])
        rows.writerows(measure(jobs))


if __name__ == "__main__":
    seed, count, *names = (word for word in sys.argv[1:] if word != "--large")
    path = Path(__file__).with_name("chooser_times") / f"{seed}.csv.gz"
    write(path, prepare(names or suites.SUITES, int(count), int(seed), "--large" in sys.argv))
