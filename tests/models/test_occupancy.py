import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpuedu import find_gpu, occupancy
from gpuedu.hardware import ARCHITECTURES
from gpuedu.models.cliffs import cliffs, vary

results = st.builds(
    occupancy,
    st.sampled_from([cc for cc in ARCHITECTURES if cc != "2.0"]),
    st.integers(1, 1024),
    st.integers(1, 255),
    st.integers(0, 250_000),
    st.integers(0, 16),
)


@pytest.mark.parametrize(
    ("side", "blocks", "fraction"), [(32, 1, 0.5), (16, 6, 0.75), (8, 24, 0.75)]
)
def test_the_a100_puzzle(side, blocks, fraction):
    result = occupancy("A100", threads=side * side, registers=34)
    assert (result.blocks, result.fraction, result.limiters) == (blocks, fraction, ("registers",))


def test_the_profilers_shared_limit_is_the_carveout():
    assert occupancy("A100", 1024, 34, carveout=8192).limits["shared"] == 8
    assert occupancy("A100", 256, 34, carveout=32768).limits["shared"] == 32


def test_registers_are_dealt_by_partition():
    assert occupancy("A100", threads=224, registers=92).blocks == 2


def test_the_drivers_reserve():
    assert [occupancy("8.6", 128, 32, shared).blocks for shared in (49_984, 50_496)] == [2, 1]


def test_barriers_limit_from_hopper():
    assert occupancy("H100", 32, 16, barriers=16).limiters == ("barriers",)
    assert occupancy("A100", 32, 16, barriers=16).blocks == 32


def test_fermi_and_its_successors():
    held = [occupancy(cc, 128, 16).warps * 32 for cc in ("2.0", "8.6", "8.9")]
    assert held == [1024, 1536, 1536]
    assert occupancy("8.6", 1024, 16).fraction == 2 / 3


def test_ties_name_every_limiter():
    assert occupancy("A100", 256, 242, 147_456).limiters == ("registers", "shared")


@pytest.mark.parametrize(
    ("launch", "why"), [((1024, 255), "more registers"), ((32, 16, 200_000), "166,912 at most")]
)
def test_a_block_that_does_not_fit_says_why(launch, why):
    result = occupancy("A100", *launch)
    assert (result.blocks, result.warps, result.fraction) == (0, 0, 0)
    assert why in str(result)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("threads", value) for value in (2048, 0, 32.5, "256", True, None, 10**5000)),
        ("registers", 256),
        ("shared", -1),
        ("barriers", 17),
        ("carveout", 10**6),
    ],
    ids=lambda value: type(value).__name__,
)
def test_an_illegal_value_names_its_argument(name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        occupancy("A100", **{"threads": 256, "registers": 32, name: value})


def test_results_are_frozen_and_show_their_rounding():
    result = occupancy("A100", np.int64(1024), 34)
    assert "1,088 a warp, rounded up to 1,280" in str(result)
    assert len({result, occupancy("a100", 1024, 34)}) == 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.threads = 1


def test_a_gpus_name_stays_text():
    gpu = dataclasses.replace(find_gpu("T4"), name="<b>mine</b>")
    assert "&lt;b&gt;mine" in occupancy(gpu, 32, 32)._repr_html_()


@given(results, st.sampled_from(["registers", "shared"]))
def test_cliffs_are_exactly_where_the_count_changes(result, resource):
    def blocks(amount):
        return vary(result, **{resource: amount}).blocks

    edges = cliffs(result, resource)
    if edges.falls_at is not None:
        assert blocks(edges.falls_at) < blocks(edges.falls_at - 1) == result.blocks
    if edges.rises_at is None:
        assert blocks(int(resource == "registers")) == result.blocks
    else:
        assert blocks(edges.rises_at) > blocks(edges.rises_at + 1) == result.blocks
