from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpuedu import issue
from gpuedu.explorers.scheduler import MIXES
from gpuedu.models.scheduler import steady_rate

OPS = ["ffma", "dfma", "imad", "shf", "mufu"]


@pytest.mark.parametrize(
    ("op", "latency", "peak"), [("ffma", 4, 4), ("dfma", 8, 2), ("imad", 4, 2), ("mufu", 17, 0.5)]
)
def test_the_h100s_latencies_and_peaks(op, latency, peak):
    assert issue("H100", op, warps=1).ipc == pytest.approx(1 / latency)
    assert issue("H100", op, warps=64).ipc == peak


def test_80_percent_of_a_64_lane_pipe_is_1_6():
    assert 0.8 * issue("H100", "shf", warps=64).ipc == 1.6


def test_two_narrow_pipes_fill_the_scheduler():
    result = issue("H100", "imad+shf", warps=8)
    assert (result.ipc, result.utilisation) == (4, {"IMAD": 1, "ALU": 1})


def test_other_gpus_use_their_own_lanes_and_say_what_is_assumed():
    assert issue("T4", "dfma", warps=32).ipc == 2 / 32
    assert issue("A100", "ffma+imad", warps=64).ipc == 2  # one pipe does both
    assert "assumed" in str(issue("A100")) and "assumed" not in str(issue("H100"))


@pytest.mark.parametrize("gpu", ["T4", "A100", "RTX 4090", "H100"])
@pytest.mark.parametrize("mix", MIXES)
def test_the_simulation_equals_the_formula_for_every_state_of_the_explorer(gpu, mix):
    for warps, ilp in product(range(1, 9), repeat=2):
        model = issue(gpu, mix, 4 * warps, ilp)
        assert 4 * steady_rate(model.ops, warps, ilp) == pytest.approx(model.ipc)


@given(st.lists(st.sampled_from(OPS), min_size=1, max_size=4), st.integers(1, 6), st.integers(1, 3))
def test_for_any_mix_the_formula_is_a_ceiling(ops, warps, ilp):
    model = issue("H100", "+".join(ops), 4 * warps, ilp)
    assert 0 < 4 * steady_rate(model.ops, warps, ilp) <= model.ipc + 1e-9


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"op": "fma"}, "Did you mean 'ffma'"),
        ({"op": "ffma+" * 100}, "at most 16"),
        ({"warps": 65}, "warps must be from 1 to 64"),
        ({"ilp": 0}, "ilp must"),
        ({"gpu": "2.0"}, "7.0 or later"),
    ],
)
def test_bad_input(bad, message):
    with pytest.raises(ValueError, match=message):
        issue(**{"gpu": "H100"} | bad)
