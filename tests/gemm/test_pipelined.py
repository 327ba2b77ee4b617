"""FP32's pipelined warp tile: its sizes, and how it starts early."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpuedu import find_gpu, occupancy
from gpuedu.models.rounding import ceil_div
from gpuedu.ops.gemm import choose
from gpuedu.ops.gemm.families import AMPERE_FP32
from gpuedu.ops.gemm.matrices import Product
from gpuedu.ops.gemm.planning import plan
from gpuedu.ops.gemm.rungs.pipelined import WarpTilePipelined

H100 = find_gpu("H100")
FEW_REGISTERS = 32
sides = st.integers(1, 3000)


@given(st.sampled_from(AMPERE_FP32), sides, sides)
def test_no_sm_has_room_for_more_than_its_share_of_early_blocks(rung, m, n):
    (launch,) = plan(H100, rung, Product.plain(m, n, 64, "fp32")).launches
    share = ceil_div(launch.grid[0] * launch.grid[1], H100.sms)
    padded, plain = (
        occupancy(H100, rung.threads, FEW_REGISTERS, shared).blocks
        for shared in (launch.kernel.shared, rung.dynamic_shared)
    )
    assert launch.kernel.early and padded == min(share, plain)


def test_where_nothing_starts_early_it_takes_only_what_it_needs():
    rung = WarpTilePipelined()
    (launch,) = plan(find_gpu("A100"), rung, Product.plain(128, 128, 64, "fp32")).launches
    assert not launch.kernel.early and launch.kernel.shared == rung.dynamic_shared


@pytest.mark.parametrize(("gpu", "name"), [("T4", "warp_tile"), ("A40", "warp_tile_pipelined")])
def test_it_is_chosen_from_ampere_on(gpu, name):
    assert choose(gpu, 4096, 4096, 4096, "fp32").rung.name == name


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ({"thread_tile": (16, 16)}, "sums"),
        ({"depth": 8}, "depth be 16"),
        ({"block_tile": (96, 96), "thread_tile": (12, 4)}, "not 6"),
        ({"block_tile": (16, 128), "thread_tile": (4, 4)}, "evenly"),
    ],
)
def test_sizes_that_it_cannot_have(sizes, message):
    with pytest.raises(ValueError, match=message):
        WarpTilePipelined(**sizes)
