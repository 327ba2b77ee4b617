import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpuedu.models.access import LAYOUTS, LINE, passes, strided, touched, word_at
from gpuedu.models.fragments import SHAPES, cells
from gpuedu.models.levels import RUNGS, levels
from gpuedu.models.pipeline import run_pipeline


@pytest.mark.parametrize(
    ("stride", "sectors", "lines"), [(0, 1, 1), (1, 4, 1), (8, 32, 8), (33, 32, 32)]
)
def test_sectors_and_lines(stride, sectors, lines):
    assert (len(touched(strided(stride))), len(touched(strided(stride), LINE))) == (sectors, lines)


@given(st.integers(1, 5000), st.integers(0, 100))
def test_a_strides_conflict_is_what_it_shares_with_32(stride, start):
    assert passes(start + lane * stride for lane in range(32)) == math.gcd(stride, 32)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_lose_nothing_and_only_plain_columns_conflict(layout):
    assert len({word_at(r, c, layout) for r in range(32) for c in range(32)}) == 1024
    for i in range(32):
        assert passes(word_at(i, lane, layout) for lane in range(32)) == 1
        assert passes(word_at(lane, i, layout) for lane in range(32)) == (
            32 if layout == "plain" else 1
        )


@pytest.mark.parametrize("matrix", SHAPES)
def test_a_warp_holds_each_element_of_a_tensor_core_tile_once(matrix):
    rows, columns = SHAPES[matrix]
    held = sorted(cell for lane in range(32) for cell in cells(matrix, lane))
    assert held == [(row, column) for row in range(rows) for column in range(columns)]


def test_each_rungs_ceiling_on_an_h100():
    slowest = [max(level.seconds for level in levels("H100", 4096, rung)) for rung in RUNGS]
    shares = [2 * 4096**3 / seconds / 66.9e12 for seconds in slowest]
    assert shares == pytest.approx([1 / 132, 1 / 8, 1 / 8, 2 / 3, 1, 1])


@given(st.integers(1, 8), st.integers(100, 1500), st.integers(100, 600))
def test_a_long_pipeline_settles_at_the_closed_form(stages, latency, multiply):
    busy = run_pipeline(stages, latency, multiply, 0, slices=3000).busy
    assert busy == pytest.approx(min(1, stages * multiply / (latency + multiply)), rel=0.01)


def test_persistence_hides_the_wait_for_each_later_tile():
    fresh, staying = (run_pipeline(4, 700, 300, 400, 8, 3, stay).length for stay in (False, True))
    assert fresh - staying == 2 * 700
