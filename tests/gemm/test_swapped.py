"""Kernels with A and B swapped, which are cut to measure for each product."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpuedu import find_gpu
from gpuedu.ops.gemm import WgmmaPersistent, choose
from gpuedu.ops.gemm.families import HOPPER
from gpuedu.ops.gemm.matrices import Product
from gpuedu.ops.gemm.planning import plan
from gpuedu.ops.gemm.rungs.swapped import SwappedParts, SwappedPersistent, SwappedSplitK
from gpuedu.ops.gemm.tailoring import tailored

H100 = find_gpu("H100")
sides = st.integers(1, 2000).map(lambda n: 16 * n)
products = st.builds(
    Product.plain,
    st.integers(1, 20_000),
    sides,
    sides,
    st.sampled_from(["fp16", "fp8"]),
    st.sampled_from(["", "A", "B"]),
)


@pytest.mark.slow
@settings(max_examples=25)
@given(products)
def test_each_can_run_and_writes_c_in_place(product):
    for rung in list(tailored(product, H100.sms, HOPPER))[::5]:
        assert not rung.obstacle(H100, product.a.dtype)
        kernels = [launch.kernel for launch in plan(H100, rung, product).launches]
        names = [rung.name, "wgmma_add_parts"] if isinstance(rung, SwappedParts) else [rung.name]
        assert [kernel.name for kernel in kernels[-len(names) :]] == names
        assert all(kernel.shared <= H100.arch.shared_per_block for kernel in kernels)


def test_no_part_of_k_is_empty():
    """An empty part would store its zeros without waiting for the kernel before."""
    rung = SwappedParts((64, 24), splits=8)
    for k, parts in (8, 1), (136, 3), (4096, 8):
        multiplying, adding = plan(H100, rung, Product.plain(24, 64, k, "fp16")).launches
        assert multiplying.grid[1] == parts and parts in adding.arguments


def test_a_tile_has_no_more_rows_than_it_needs():
    rungs = tailored(Product.plain(20, 4096, 4096, "fp16"), H100.sms, HOPPER)
    assert max(rung.tile[1] for rung in rungs) == 24


@pytest.mark.parametrize(("shape", "swapped"), [((6656, 800), False), ((800, 6656), True)])
def test_a_tile_in_two_bands_does_in_one_turn_what_smaller_ones_cannot(shape, swapped):
    rung, forecast = choose(H100, *shape, 4096).ranking[0]
    assert (rung.tile, rung.bands, rung.swapped) == ((256, 160), 2, swapped)
    assert (forecast.tiles, forecast.turns) == (130, 1)


@pytest.mark.parametrize(
    ("tile", "message"), [((256, 208), "registers"), ((192, 200), "registers"), ((64, 56), "box")]
)
def test_a_tile_that_cannot_be_built_is_refused(tile, message):
    with pytest.raises(ValueError, match=message):
        WgmmaPersistent(tile)


def test_rows_of_c_that_tma_cannot_store_get_none():
    assert not list(tailored(Product.plain(20, 4099, 4096, "fp16"), H100.sms, HOPPER))


def test_a_few_dozen_tokens_are_swapped_and_the_choice_says_so():
    choice = choose(H100, 24, 11008, 4096, transposed="B")
    assert choice.rung.swapped and "after swapping A and B" in str(choice)


@pytest.mark.nvrtc
@pytest.mark.parametrize(
    "rung",
    [
        SwappedPersistent((128, 136), cluster=(2, 1)),
        SwappedPersistent((256, 192)),
        WgmmaPersistent((256, 136)),
        SwappedSplitK((64, 8), splits=2),
        SwappedParts((64, 96), cluster=(4, 1)),
    ],
    ids=repr,
)
def test_they_compile_with_no_spills(rung):
    code = rung.compile(H100)
    assert code.spilled == 0 and "Performance Loss" not in code.log


def test_the_kernel_applies_a_scale_even_if_its_result_must_be_copied_to_a_ragged_c():
    """Or a sum would overflow FP16 on its way there."""
    product = replace(Product.plain(40, 77, 64, "fp16", "B"), scale=0.25)
    multiplying, _ = plan(H100, SwappedPersistent((128, 40)), product).launches
    assert any(0.25 in getattr(argument, "values", ()) for argument in multiplying.arguments)
