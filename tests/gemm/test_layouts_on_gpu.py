"""Transposes, gaps, ragged rows, batches, scales and FP8, through every kernel on offer."""

import itertools
from random import Random

import pytest

from gpuedu import gemm, lab
from gpuedu.cuda import loader
from gpuedu.lab import cp
from gpuedu.ops.gemm import (
    FewRows,
    MmaFewRows,
    MmaPipelined,
    MmaSwizzled,
    Naive,
    WarpTile,
    WgmmaPersistent,
    WgmmaSplitK,
    WgmmaTma,
    choose,
    families,
)
from gpuedu.ops.gemm.matrices import Product
from gpuedu.ops.gemm.rungs.pipelined import WarpTilePipelined
from gpuedu.ops.gemm.rungs.swapped import SwappedParts, SwappedPersistent, SwappedSplitK
from gpuedu.ops.gemm.tailoring import tailored

pytestmark = pytest.mark.gpu

OFFERED = [*families.HOPPER, *families.AMPERE, *families.TURING, *families.FP32]
OFFERED += [*families.AMPERE_FP32, *families.FEW_HALVES, *families.FEW_FLOATS]
SAMPLES = [
    ("best", "float16"),
    ("best", "bfloat16"),
    ("best", "float32"),
    ("best", "float64"),
    (Naive(), "float16"),
    (WarpTile(), "float32"),
    (WarpTile((64, 64), (8, 4), splits=3), "float32"),
    (WarpTilePipelined(), "float32"),
    (WarpTilePipelined((96, 64), (12, 4), splits=3), "float32"),
    (FewRows(), "float32"),
    (MmaFewRows(), "bfloat16"),
    (MmaSwizzled(), "float16"),
    (MmaPipelined((128, 128), (64, 32)), "float16"),
    (WgmmaTma(), "float16"),
    (WgmmaPersistent(), "float16"),
    (WgmmaPersistent((192, 160), cluster=(1, 2)), "bfloat16"),
    (WgmmaPersistent((256, 136), cluster=(1, 2)), "float16"),
    (WgmmaPersistent((256, 120), cluster=(2, 1)), "bfloat16"),
    (SwappedPersistent((256, 152), cluster=(1, 2)), "float16"),
    (WgmmaSplitK(splits=3), "float16"),
    (SwappedPersistent((128, 96), cluster=(2, 1)), "bfloat16"),
    (SwappedSplitK((64, 32), splits=5), "float16"),
    (SwappedParts((64, 96), cluster=(2, 2), splits=5), "bfloat16"),
]
samples = pytest.mark.parametrize(("kernel", "dtype"), SAMPLES, ids=repr)


def require(kernel, dtype):
    if kernel != "best" and (obstacle := kernel.obstacle(lab.device(), dtype)):
        pytest.skip(obstacle)


def amid_nan(x, turned=False, gap=8):
    """The same values with NaN all round them, and the array that holds it all."""
    stored = x.T if turned else x
    rows, columns = stored.shape
    pitch = -(-columns // gap) * gap + 2 * gap
    whole = cp.full((rows + 16, pitch), cp.nan, x.dtype)
    view = whole[8:-8, gap : gap + columns]
    view[...] = stored
    return view.T if turned else view, whole


def check_in_place(kernel, dtype, shape, turned, gap=8):
    a, b, c = lab.matrices(*shape, dtype)
    (a_view, _), (b_view, _), (out, whole) = (
        amid_nan(x, role in turned, gap) for x, role in zip((a, b, c), "ABC", strict=True)
    )
    lab.check(gemm(a_view, b_view, kernel, out), a, b)
    out[...] = cp.nan
    assert cp.isnan(whole.astype("float32")).all(), "it stored outside C"


@pytest.mark.parametrize("rung", OFFERED, ids=repr)
def test_every_kernel_on_offer_reads_every_layout(rung):
    dtype = {"fp16": "float16", "fp32": "float32"}[rung.dtypes[0]]
    require(rung, dtype)
    for turned, shape in itertools.product(["", "A", "B"], [(5, 8, 1096), (1203, 1112, 584)]):
        check_in_place(rung, dtype, shape, turned)


@pytest.mark.parametrize("turned", ["", "A", "B"])
@pytest.mark.parametrize("shape", [(5, 1112, 584), (75, 200, 72), (603, 9000, 328), (1501, 72, 64)])
def test_kernels_that_are_cut_to_measure(shape, turned):
    require(WgmmaTma(), "float16")
    rungs = list(tailored(Product.plain(*shape, "fp16", turned), lab.device().sms, families.HOPPER))
    for rung in Random(0).sample(rungs, min(len(rungs), 16)):
        check_in_place(rung, "float16", shape, turned)


@samples
def test_ragged_views(kernel, dtype):
    require(kernel, dtype)
    shapes = [(1, 1, 1), (1, 77, 264), (264, 1, 77), (9, 40, 1), (301, 203, 75), (304, 200, 72)]
    for shape, turned, gap in itertools.product(shapes, ["", "A", "B", "AB", "C"], [8, 1]):
        check_in_place(kernel, dtype, shape, turned, gap)


@samples
def test_batches(kernel, dtype):
    require(kernel, dtype)
    for m, n, k in (40, 72, 136), (133, 259, 67), (1, 16, 64):
        a, b, _ = lab.matrices(5 * m, 5 * n, k, dtype)
        a, b = a.reshape(5, m, k), b.reshape(k, 5, n).transpose(1, 0, 2)
        turned = cp.ascontiguousarray(b.transpose(0, 2, 1)).transpose(0, 2, 1)
        for x, y in (a, b), (a, turned), (a[0], b), (a, b[:1]), (a[::-2], turned[::2]):
            c = gemm(x, y, kernel)
            for item, left, right in zip(
                c, *(cp.broadcast_to(z, (len(c), *z.shape[-2:])) for z in (x, y)), strict=True
            ):
                lab.check(item, left, right)


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_more_matrices_than_one_grid_holds(dtype):
    a = lab.matrices(70_001, 1, 6, dtype)[0].reshape(-1, 2, 3)
    c = gemm(a, a.transpose(0, 2, 1))
    for item in 0, 65_534, 65_535, 70_000:
        lab.check(c[item], a[item], a[item].T)


@samples
def test_a_scale_comes_before_rounding_and_results_repeat(kernel, dtype):
    require(kernel, dtype)
    for shape in (200, 136, 2048), (33, 77, 1001):
        a, b, _ = lab.matrices(*shape, dtype)
        c = gemm(a * 256, b * 256, kernel, scale=2**-16)  # its sums are past FP16's largest
        lab.check(c, a, b)
        assert all(cp.array_equal(c, gemm(a * 256, b * 256, kernel, scale=2**-16)) for _ in "123")


@pytest.mark.parametrize("dtype", ["float16", "float32"])
@pytest.mark.parametrize("turned", ["A", "B", "AB"])
def test_transposed_operands_with_gaps_are_not_copied(dtype, turned):
    a, b, c = lab.matrices(2048, 2048, 256, dtype)
    x, y = amid_nan(a, "A" in turned)[0], amid_nan(b, "B" in turned)[0]
    with cp.cuda.using_allocator(lambda size: pytest.fail(f"allocated {size} bytes")):
        gemm(x, y, out=c)
    lab.check(c, a, b)


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_products_that_are_cut_in_two(dtype):
    random = Random(3)
    shapes = ([8 * random.randint(125, 1000) for _ in "MNK"] for _ in range(300))
    cut = (shape for shape in shapes if choose(lab.device(), *shape, dtype).cut)
    require(WgmmaTma(), "float16")  # elsewhere there may be no such products
    for turned, gap in ("", 8), ("A", 8), ("B", 8), ("", 1), ("B", 1):
        check_in_place("best", dtype, next(cut), turned, gap)


@pytest.mark.parametrize("architecture", ["sm_75", "sm_80"])
def test_older_gpus_layouts_through_their_ptx(architecture):
    if lab.device().arch.number < int(architecture[3:]):
        pytest.skip("this GPU is older still")
    shapes = [(3, 520, 1032), (301, 203, 75), (64, 64, 4096)]
    with loader.as_older_gpu(architecture):
        for dtype in "float16", "bfloat16", "float32":
            for shape, turned in itertools.product(shapes, ["A", "B"]):
                check_in_place("best", dtype, shape, turned)
