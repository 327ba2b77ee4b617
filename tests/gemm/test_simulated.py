"""Every kernel that runs before Hopper, through the simulator: right answers, and no faults."""

import struct
from dataclasses import replace

import ml_dtypes  # noqa: F401  (teaches NumPy the names of bfloat16 and FP8)
import numpy as np
import pytest

from gpuedu import simulate
from gpuedu.cuda.kernel import Packed, Pointer
from gpuedu.hardware import DTYPES, find_gpu
from gpuedu.lab.checking import WrongResult, check
from gpuedu.ops.gemm import FewRows, MmaFewRows, MmaPipelined, MmaSwizzled, WarpTile, sources
from gpuedu.ops.gemm.families import AMPERE_FP32
from gpuedu.ops.gemm.ladder import CLASSES, ladder
from gpuedu.ops.gemm.matrices import Product
from gpuedu.ops.gemm.planning import plan
from gpuedu.ops.gemm.rungs.pipelined import WarpTilePipelined

pytestmark = pytest.mark.slow

GPU = find_gpu("A100")
NAN_BYTE = 0xFF  # in every type, so that a value that no thread stores cannot pass
RUNGS = [
    (dtype, rung)
    for dtype in ("fp32", "fp64", "fp16", "bf16")
    for rung in ladder(dtype).values()
    if dtype in rung.dtypes and not rung.obstacle(GPU, dtype)
]
# Small tiles keep these quick, and put edges everywhere.
STRIDED = [
    ("fp32", WarpTile((32, 32), (4, 4))),
    ("fp32", WarpTilePipelined((32, 64), (4, 4))),
    ("fp16", MmaSwizzled((64, 64), (32, 32))),
    ("bf16", MmaPipelined((64, 64), (32, 32))),
]
FEW = [("fp32", FewRows()), ("fp16", MmaFewRows()), ("bf16", MmaFewRows((16, 32), 4))]


def named(value):
    return getattr(value, "name", None)


def run(work, arrays):
    """A plan's launches, one after another. Gives the faults of them all."""
    memory = [array.reshape(-1).view("uint8") for array in arrays]
    memory += [np.full(size, NAN_BYTE, "uint8") for size in work.scratch]

    def value(argument):
        if isinstance(argument, Pointer):
            return memory[argument.array][argument.offset :]
        if isinstance(argument, Packed):
            one = len(argument.values) == 1
            return argument.values[0] if one else struct.pack(argument.format, *argument.values)
        return argument

    faults = []
    for launch in work.launches:
        kernel, arguments = launch.kernel, list(map(value, launch.arguments))
        shape = launch.grid, kernel.block, arguments, kernel.shared, kernel.name
        faults += simulate(kernel.source, *shape, macros=dict(kernel.macros)).faults
    return faults


def multiply(kernel, dtype, shape, transposed="", batch=1, damage=None):
    """Checks the product against float64, and gives the faults."""
    (m, n, k), rng = shape, np.random.default_rng(0)
    product = Product.plain(m, n, k, dtype, transposed, batch)
    a, b = (
        rng.normal(size=(batch, *sides)).astype(DTYPES[dtype].long_name)
        for sides in [(m, k), (k, n)]
    )
    c = np.full((batch, m, n), np.nan, DTYPES[product.c.dtype].long_name)
    stored = [
        x.swapaxes(1, 2).copy() if role in transposed else x for role, x in [("A", a), ("B", b)]
    ]
    work = plan(GPU, kernel, product)
    if damage:
        (launch,) = work.launches
        kernel = replace(launch.kernel, source=launch.kernel.source.replace(*damage))
        work = replace(work, launches=(replace(launch, kernel=kernel),))
    if faults := run(work, [*stored, c]):
        return [fault.sentence for fault in faults]
    check(c, a, b)
    return []


def test_no_kernel_is_left_out():
    tried = {type(rung) for _, rung in RUNGS + STRIDED + FEW}
    assert tried == {kind for kind in CLASSES.values() if kind.oldest <= GPU.arch.number}


@pytest.mark.parametrize(("dtype", "rung"), RUNGS, ids=named)
def test_a_product_smaller_than_a_tile_with_odd_sides(dtype, rung):
    assert multiply(rung, dtype, (5, 11, 19)) == []


@pytest.mark.parametrize(
    ("dtype", "rung"), [x for x in RUNGS if x[0] in ("fp32", "fp16")], ids=named
)
def test_a_product_that_spills_into_more_tiles(dtype, rung):
    rows, columns = rung.tile
    depth = 40 if dtype == "fp32" else 168  # several steps along K, and part of another
    assert multiply(rung, dtype, (rows + 3, columns + 8, depth)) == []


@pytest.mark.parametrize("transposed", ["A", "B", "AB"])
@pytest.mark.parametrize(("dtype", "rung"), STRIDED, ids=named)
def test_matrices_stored_by_columns(dtype, rung, transposed):
    assert multiply(rung, dtype, (72, 40, 88), transposed) == []
    assert multiply(rung, dtype, (7, 13, 21), transposed, batch=2) == []


@pytest.mark.parametrize("kind", [WarpTile, WarpTilePipelined])
def test_k_split_between_blocks(kind):
    assert multiply(kind((32, 32), (4, 4), splits=3), "fp32", (35, 30, 101)) == []


@pytest.mark.parametrize("rung", AMPERE_FP32, ids=str)
def test_each_pipelined_tile_with_ragged_rows_and_with_whole_chunks(rung):
    rows, columns = rung.tile
    assert multiply(rung, "fp32", (rows + 1, columns - 3, 67)) == []  # last copies: to stage 0
    assert multiply(rung, "fp32", (rows - 4, columns + 4, 12), "A") == []


def test_a_divisor_agrees_with_division():
    source = (
        sources.read("divisor.cuh")
        + """
    __global__ void divide(const int* x, const int* by, Divisor::Answer* answers) {
        answers[threadIdx.x] = Divisor(by[threadIdx.x]).into(x[threadIdx.x]);
    }"""
    )
    rng = np.random.default_rng(0)
    x, by = (2 ** rng.uniform(0, 31, (2, 1024))).astype("int32")
    x[::2] -= x[::2] % by[::2]  # whole multiples are where the guess falls short
    x[:2], answers = (0, 2**31 - 1), np.zeros((1024, 2), "int32")
    assert not simulate(source, 1, 1024, (x, by, answers)).faults
    assert (divmod(x, by) == answers.T).all()


@pytest.mark.parametrize("shape", [(3, 21, 1096), (19, 7, 45)])
@pytest.mark.parametrize(("dtype", "rung"), FEW, ids=named)
def test_few_rows(dtype, rung, shape):
    assert multiply(rung, dtype, shape, "B") == []


@pytest.mark.parametrize("dtype", ["fp8", "fp16", "bf16", "fp32", "fp64"])
def test_best(dtype):
    assert multiply("best", dtype, (37, 21, 50)) == []


def test_a_damaged_kernel_does_not_pass():
    faults = multiply("shared_tile", "fp32", (5, 11, 40), damage=("__syncthreads();", ""))
    assert any(fault.startswith("A race") for fault in faults)
    with pytest.raises(WrongResult):
        multiply("naive", "fp32", (5, 11, 19), damage=("+=", "-="))
