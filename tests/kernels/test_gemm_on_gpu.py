import random

import numpy as np
import pytest

from gpuedu import gemm, kernel_names, lab
from gpuedu.kernels import Naive, RegisterTile, SharedTile, rungs
from gpuedu.lab import cp

pytestmark = pytest.mark.gpu

NAMES = ["naive", "shared_tile", "register_tile"]
DTYPES = ["float16", "float32", "float64"]
rng = random.Random(2)
SHAPES = [(1, 1, 1), (1, 300, 7), (300, 1, 7), (127, 131, 137), (256, 128, 16), (3, 5, 100_003)]
SHAPES += [tuple(rng.randint(1, 600) for _ in range(3)) for _ in range(12)]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("kernel", [*NAMES, "best"])
def test_every_kernel_agrees_with_float64_on_the_cpu(kernel, dtype):
    for shape in SHAPES:
        a, b, c = lab.matrices(*shape, dtype)
        assert gemm(a, b, kernel, out=c) is c
        lab.check(c.get(), a.get(), b.get())


@pytest.mark.parametrize(
    "kernel",
    [Naive(8, 8), Naive(1, 1), SharedTile(8), SharedTile(13), RegisterTile((256, 128), (16, 8))],
    ids=repr,
)
def test_other_tile_sizes_stay_inside_their_output(kernel):
    a, b, _ = lab.matrices(301, 203, 77)
    guarded = cp.full((301 + 600, 203), cp.nan, "float32")
    gemm(a, b, kernel, out=guarded[300:601])
    lab.check(guarded[300:601], a, b)
    assert cp.isnan(guarded[:300]).all() and cp.isnan(guarded[601:]).all()


VIEWS = {
    "transposed": lambda x: cp.ascontiguousarray(x.T).T,
    "every other column": lambda x: cp.repeat(x, 2, axis=1)[:, ::2],
    "reversed": lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    "misaligned": lambda x: cp.concatenate([x.ravel()[:1], x.ravel()])[1:].reshape(x.shape),
}


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("kernel", NAMES)
def test_views(kernel, view, dtype):
    a, b, c = lab.matrices(130, 70, 45, dtype)
    out = VIEWS[view](c)
    gemm(VIEWS[view](a), VIEWS[view](b), kernel, out)
    lab.check(out, a, b)


def test_a_broadcast_input():
    a, b, _ = lab.matrices(1, 40, 30)
    a = cp.broadcast_to(a, (50, 30))
    lab.check(gemm(a, b), a, b)


@pytest.mark.parametrize("kernel", NAMES)
def test_taller_than_one_grid(kernel):
    a, b, c = lab.matrices(65_535 * 128 + 77, 2, 3)
    lab.check(gemm(a, b, kernel, c), a, b)


@pytest.mark.parametrize("kernel", NAMES)
def test_an_operand_with_more_elements_than_an_int_counts(kernel):
    a = cp.zeros((2**16 + 2, 2**15), "float32")
    tail, b, _ = lab.matrices(4, 2, 2**15)
    a[-4:] = tail
    c = gemm(a, b, kernel)
    lab.check(c[-4:], tail, b)
    assert not c[:-4].any()


@pytest.mark.parametrize("shape", [(0, 4, 5), (4, 0, 5), (4, 5, 0)])
def test_empty(shape):
    m, n, k = shape
    c = gemm(cp.ones((m, k)), cp.ones((k, n)), out=cp.full((m, n), cp.nan))
    assert np.array_equal(c.get(), np.zeros((m, n)))


@pytest.mark.parametrize("kernel", NAMES)
def test_infinity_does_not_leak_through_the_zero_padding(kernel):
    a, b, _ = lab.matrices(5, 5, 5)
    a[2, 4] = cp.inf
    c = gemm(a, b, kernel)
    assert cp.isinf(c[2]).all() and cp.isfinite(c[[0, 1, 3, 4]]).all()


def test_it_runs_on_the_current_stream():
    a, b, c = lab.matrices(64, 64, 64)
    gemm(a, b)
    cp.cuda.Device().synchronize()
    with cp.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        gemm(a, b, out=c)
        graph = stream.end_capture()
        assert cp.isnan(c).all()
        graph.launch()
        stream.synchronize()
    lab.check(c, a, b)


def test_out_may_sit_beside_an_input_in_one_buffer():
    a, b, _ = lab.matrices(16, 16, 16)
    buffer = cp.concatenate([a, a], axis=1)
    lab.check(gemm(buffer[:, :16], b, out=buffer[:, 16:]), a, b)


def test_mistakes_are_refused_before_any_launch(monkeypatch):
    monkeypatch.setattr(rungs, "load", lambda *_, **__: pytest.fail("launched"))
    a, b, c = lab.matrices(8, 8, 8)
    for arguments, message in [
        ({"a": a.get()}, "a must be a CuPy array, not numpy.ndarray"),
        ({"b": [[1.0]]}, "b must be a CuPy array, not list"),
        ({"a": a[0]}, "a must be a 2-D matrix"),
        ({"a": a.astype("int32")}, "a has dtype int32"),
        ({"b": b.astype("float64")}, "b is float64 and a is float32"),
        ({"b": b[:7]}, "as many columns"),
        ({"out": c[:7]}, "out has shape"),
        ({"out": c.astype("float16")}, "out is float16"),
        ({"out": a}, "out overlaps a"),
        ({"out": b.T}, "out overlaps b"),
        ({"out": cp.broadcast_to(c[0], (8, 8))}, "broadcast"),
        ({"kernel": "niave"}, "Did you mean 'naive'"),
    ]:
        with pytest.raises(ValueError, match=message):
            gemm(**{"a": a, "b": b} | arguments)


@pytest.mark.parametrize("dtype", [*DTYPES, "fp16", np.float32])
def test_kernel_names(dtype):
    assert kernel_names(dtype) == NAMES
