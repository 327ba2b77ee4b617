import pytest

from gpuedu import find_gpu
from gpuedu.cuda import CompileError, compile_cuda, inner_loop
from gpuedu.cuda.sources import read
from gpuedu.hardware import GPUS
from gpuedu.ops.gemm import Naive, RegisterTile, SharedTile, choose
from gpuedu.ops.gemm.ladder import ladder

pytestmark = pytest.mark.nvrtc

ARCHITECTURES = ["sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "sm_120"]


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_every_rung_compiles_and_fits(arch):
    gpu = find_gpu(arch)
    for dtype in ("fp16", "bf16", "fp32", "fp64"):
        for name, rung in ladder(dtype).items():
            if dtype in rung.dtypes and not rung.fitted(gpu).obstacle(gpu, dtype):
                assert rung.fitted(gpu).occupancy(arch, dtype).blocks >= 1
                code = rung.fitted(gpu).compile(arch, dtype)
                assert code.name == name and "Performance Loss" not in code.log
                assert code.spilled == 0 or arch != "sm_90"
    assert compile_cuda(read("hold.cu"), arch).name == "gpuedu_hold"


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_bests_fp32_kernel_compiles_and_fits(arch):
    gpu = next(card for card in GPUS.values() if card.arch == find_gpu(arch).arch)
    assert choose(gpu, 4096, 4096, 4096, "fp32").rung.occupancy(gpu).blocks >= 1


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_the_largest_tile_has_an_sm_to_itself(arch):
    fit = RegisterTile((256, 128), (16, 8)).occupancy(arch)
    assert (fit.blocks, fit.shared) == (1, (256 + 128) * 16 * 4)
    assert "registers" in fit.limiters


def test_the_inner_loop_of_a_register_tile():
    assert (
        inner_loop(RegisterTile((64, 64), (4, 4), depth=16).compile("sm_80"))["FFMA"] == 4 * 4 * 16
    )


def test_a_kernel_with_no_loop():
    with pytest.raises(ValueError, match="has no loop"):
        inner_loop(compile_cuda("__global__ void k(int* x) { *x = 1; }", "T4"))


@pytest.mark.parametrize(
    ("source", "message"),
    [("__global__ void k() { oops; }", '"oops" is undefined'), ("", "one __global__ function")],
)
def test_source_that_is_refused(source, message):
    with pytest.raises(CompileError, match=message):
        compile_cuda(source, "T4")


@pytest.mark.parametrize(
    ("rung", "sizes", "message"),
    [
        (Naive, (64, 32), "from 1 to 1,024"),
        (SharedTile, (33,), "side must"),
        (RegisterTile, ((128, 128), (3, 8)), "must divide"),
        (RegisterTile, ((256, 128), (1, 1)), "threads in a block"),
        (RegisterTile, ((32, 32), (1, 1), 8), "multiples of the block's 1024 threads"),
    ],
)
def test_impossible_tiles(rung, sizes, message):
    with pytest.raises(ValueError, match=message):
        rung(*sizes)
