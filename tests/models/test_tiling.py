import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpuedu import tiling
from gpuedu.hardware import GPUS
from gpuedu.models.budget import budget, reuse


@pytest.mark.parametrize(
    ("m", "n", "tiles", "waves"),
    [(27648, 128, 108, 1), (27648, 136, 216, 2), (2304, 1536, 108, 1), (2304, 1544, 117, 2)],
)
def test_nvidias_published_counts(m, n, tiles, waves):
    result = tiling("A100", m, n, 4096)
    assert (result.tiles, result.waves) == (tiles, waves)


def test_efficiencies():
    result = tiling("A100", 2304, 1544, 4096)
    assert (result.tile_efficiency, result.wave_efficiency) == (1544 / 1664, 117 / 216)


@given(st.sampled_from(list(GPUS)), st.integers(1, 3000), st.integers(1, 3000), st.integers(1, 4))
def test_against_dealing_the_tiles_out(gpu, m, n, blocks):
    result = tiling(gpu, m, n, 1, (128, 64), blocks)
    corners = [(y, x) for y in range(0, m, 128) for x in range(0, n, 64)]
    size = GPUS[gpu].sms * blocks
    waves = [corners[first : first + size] for first in range(0, len(corners), size)]
    assert (result.tiles, result.waves, result.last_wave) == (
        len(corners),
        len(waves),
        len(waves[-1]),
    )
    assert 0 < result.efficiency <= 1


@pytest.mark.parametrize(
    "bad", [{"m": 0}, {"k": -1}, {"n": 1.5}, {"tile": 128}, {"tile": (0, 8)}, {"blocks_per_sm": 99}]
)
def test_bad_input(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} "):
        tiling("A100", **{"m": 1, "n": 1, "k": 1} | bad)


@pytest.mark.parametrize(("depth", "shared"), [(32, 73_728), (64, 147_456)])
def test_the_budget_of_cutlass_kernels(depth, shared):
    cost = budget("A100", (256, 128), (16, 8), depth, stages=3, dtype="fp16")
    assert (cost.threads, cost.shared, cost.blocks) == (256, shared, 1)
    assert cost.accumulators * cost.threads == 65536 // 2


def test_tiles_that_cannot_exist():
    assert "32,768 threads" in budget("H100", (256, 128), (1, 1)).sentence()
    assert budget("H100", (256, 256), (8, 8)).blocks == 0
    with pytest.raises(ValueError, match="must divide"):
        budget("H100", (256, 128), (3, 8))


def test_reuse():
    assert [reuse(1, 1), reuse(8, 8), round(reuse(256, 128))] == [0.5, 4, 85]
