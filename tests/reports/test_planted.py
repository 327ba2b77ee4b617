"""The kernels in benchmarks/planted have the faults that they claim, and `explain` names them."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from benchmarks.planted import score
from benchmarks.planted.cases import CASES, Size
from gpuedu import lab, simulate
from gpuedu.reports.causes import CAUSES

SMALL, FULL = Size(32, 256, 32, 1), Size(4096, 8192, 512, 132)
# What each fault shows as in the simulator, which its cure must cut by a third.
SYMPTOMS = {
    "uncoalesced": lambda counts: counts.load_sectors + counts.store_sectors,
    "bank conflicts": lambda counts: counts.shared_load_passes + counts.shared_store_passes,
    "divergence": lambda counts: 1 / counts.active_lanes,
}


def with_cause(*causes):
    cases = [case for case in CASES if case.cause in causes]
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.name)


def test_every_cause_is_planted_at_least_twice():
    assert len({case.name for case in CASES}) == len(CASES) >= 20
    assert all(sum(case.cause == cause for case in CASES) >= 2 for cause in CAUSES)


def simulated(case, cured):
    kernel, grid = case.launch(cured, SMALL)
    x = np.random.default_rng(0).random(SMALL.rows * SMALL.cols, "float32")
    y = np.zeros_like(x)
    run = simulate(kernel, grid, None, (x, y, SMALL.rows, SMALL.cols))
    assert not run.faults
    return y, run.counts


@pytest.mark.slow
@with_cause(*CAUSES)
def test_a_cure_gives_the_same_results(case):
    (expected, before), (found, after) = simulated(case, False), simulated(case, True)
    assert expected.any() and np.allclose(found, expected, rtol=1e-4)
    if symptom := SYMPTOMS.get(case.cause):
        assert symptom(before) > 1.5 * symptom(after)


@cache
def compiled_file(source, macros, threads, shared):
    options = [f"-D{name}={value}" for name, value in macros]
    return {d.kernel: d for d in lab.resources(source, "H100", threads, shared, options)}


def compiled(case, cured):
    kernel, _ = case.launch(cured, FULL)
    return compiled_file(kernel.source, kernel.macros, kernel.block[0], kernel.shared)[case.name]


@pytest.mark.slow
@pytest.mark.nvrtc
@with_cause(*CAUSES)
def test_the_compiler_sees_only_the_planted_fault(case):
    fault, cure = compiled(case, False), compiled(case, True)
    assert ("local memory" in fault.causes) == (case.cause == "local memory") and not cure.causes
    if case.cause == "occupancy":
        assert fault.fraction <= 0.125 and cure.fraction == 1
    elif case.cause != "local memory":
        assert fault.fraction >= 0.5


@pytest.mark.slow
@pytest.mark.parametrize("page", score.PAGES)
def test_an_h100s_report_names_each_fault_first_and_nothing_in_its_cure(page):
    rows = score.verdicts(Path(__file__).with_name("planted"), page)
    assert len(rows) == len(CASES) and min(row.gain for row in rows) > 1.4
    assert [row for row in rows if not row.is_found or row.cure] == []


def test_a_fault_that_cost_nothing_is_not_scored():
    rows = [
        score.Verdict("found", "fp64", 3.0, ("fp64", "shape"), ("shape",)),
        score.Verdict("second", "fp64", 3.0, ("shape", "fp64"), ("fp64",)),
        score.Verdict("harmless", "fp64", 1.1, ("fp64",), ()),
    ]
    assert re.search(r"2 of 3 cures .* right in 1, .* cure in 1\.$", score.table(rows))
