import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpuedu import find_gpu
from gpuedu.cuda import Unavailable
from gpuedu.hardware import GPUS
from gpuedu.ops.gemm import WgmmaSplitK, WgmmaTma, choose, families
from gpuedu.ops.gemm.ladder import ladder

sides = st.integers(1, 2_000_000_000) | st.integers(1, 9000)


@given(
    st.sampled_from(list(GPUS)),
    sides,
    sides,
    sides,
    st.sampled_from(["fp16", "bf16", "fp32", "fp64", "fp8"]),
    st.sampled_from(["", "A", "B"]),
)
def test_the_choice_runs_on_that_gpu_and_explains_itself(gpu, m, n, k, dtype, transposed):
    choice = choose(gpu, m, n, k, dtype, transposed)
    assert not choice.rung.obstacle(GPUS[gpu], dtype)
    assert choice.rung.name in str(choice) and "Instead" in str(choice)


@pytest.mark.parametrize(
    ("gpu", "name"),
    [
        ("V100", "warp_tile"),
        ("T4", "mma_swizzled"),
        ("A100", "mma_pipelined"),
        ("RTX 4090", "mma_pipelined"),
        ("H100", "wgmma_persistent"),
        ("B200", "mma_pipelined"),
    ],
)
def test_each_generation_gets_its_own_tensor_core_path(gpu, name):
    assert choose(gpu, 4096, 4096, 4096).rung.name == name


def test_the_tile_follows_the_sm_count():
    assert choose("H100", 2304, 2112, 4096).rung.tile == (192, 192)  # 132 tiles
    assert choose(find_gpu("H100", sms=128), 2304, 2112, 4096).rung.tile != (192, 192)


def test_few_tiles_and_a_long_k_are_split():
    assert isinstance(choose("H100", 256, 256, 8192).rung, WgmmaSplitK)
    assert choose("H100", 64, 512, 65536).rung.splits > 1
    assert choose("H100", 256, 256, 4096, "fp32").rung.splits > 1


@pytest.mark.parametrize(("gpu", "dtype"), [("T4", "fp16"), ("A100", "bf16"), ("H100", "fp32")])
def test_one_row_by_a_layers_weights_has_its_own_kernel(gpu, dtype):
    assert "few_rows" in choose(gpu, 1, 4096, 4096, dtype, transposed="B").rung.name
    assert "few_rows" not in choose(gpu, 1, 4096, 4096, dtype).rung.name


@pytest.mark.slow
@settings(max_examples=25)
@given(st.tuples(*[st.integers(7000, 150_000)] * 3), st.sampled_from(["", "A", "B"]))
def test_a_huge_fp32_product_gets_a_large_tile(shape, transposed):
    rows, columns = choose("H100", *shape, "fp32", transposed).rung.tile
    assert rows * columns >= 64 * 128


def test_a_few_tiles_do_not_get_a_wave_of_their_own():
    choice = choose("H100", 4288, 1152, 6592)  # 138 tiles of 192×192
    first = choice.ranking[0][1]
    assert first.tiles > 0.85 * 132 * first.turns


def test_a_strip_that_would_start_another_wave_is_cut_off():
    choice = choose("H100", 768, 8640, 5760)
    assert choice.cut and "to save a turn, the last" in str(choice)


@pytest.mark.parametrize(
    ("gpu", "family"),
    [
        ("H100", families.HOPPER),
        ("A100", families.AMPERE + families.AMPERE_FP32),
        ("T4", families.TURING + families.FP32 + families.FP64),
        ("T4", families.FEW_HALVES + families.FEW_FLOATS),
    ],
    ids=["hopper", "ampere", "turing", "few rows"],
)
@pytest.mark.nvrtc
def test_every_tile_on_offer_compiles_and_fits(gpu, family):
    # Hopper's rungs with one tile differ little.
    for rung in {(rung.name, rung.tile): rung for rung in family}.values():
        assert rung.occupancy(gpu).blocks >= 1, rung
        assert "Performance Loss" not in rung.compile(gpu).log


@pytest.mark.parametrize(("gpu", "rungs"), [("T4", 2), ("A40", 3), ("H100", 7), ("RTX 5090", 3)])
def test_how_many_tensor_rungs_a_gpu_has(gpu, rungs):
    card = find_gpu(gpu)
    tensor = [rung.fitted(card) for rung in ladder("fp16").values() if "fp16" in rung.dtypes]
    assert sum(not rung.obstacle(card, "fp16") for rung in tensor) == rungs


@pytest.mark.parametrize("dtype", ["fp16", "fp32"])
@pytest.mark.nvrtc
def test_a_t4_holds_two_blocks_of_its_best_kernel(dtype):
    assert choose("T4", 4096, 4096, 4096, dtype).rung.occupancy("T4").blocks == 2


def test_a_rung_that_the_gpu_lacks():
    with pytest.raises(Unavailable, match=r"needs compute capability 9\.0, and T4 has 7\.5"):
        WgmmaTma().compile("T4")
    with pytest.raises(ValueError, match="takes fp16 or bf16, not fp32"):
        WgmmaTma().compile("H100", "fp32")
