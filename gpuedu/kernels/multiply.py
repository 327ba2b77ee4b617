"""`gemm`: a @ b by the book's own kernels."""

from typing import Any

from gpuedu.kernels import operands, usage
from gpuedu.kernels.ladder import find_rung, ladder
from gpuedu.kernels.rungs import Rung
from gpuedu.kernels.runtime import cupy


def kernel_names(dtype: object) -> list[str]:
    """The rungs that this GPU runs for "float16", "float32" or "float64", slowest first."""
    names = list(ladder(dtype))
    cupy()
    return names


def gemm(a: Any, b: Any, kernel: str | Rung = "best", out: Any = None) -> Any:
    """a @ b for 2-D CuPy arrays of one floating type, on the current stream. Never cuBLAS.

    `kernel` is "best", one of `kernel_names(a.dtype)`, or a rung with your own tile sizes, such as
    `RegisterTile((256, 128), (16, 8))`. Strided views are copied first, and float16 is multiplied
    and summed as float32.
    """
    cp = cupy()
    operands.check(a, b, out)
    if not isinstance(kernel, Rung):
        name, kernel = kernel, find_rung(kernel, a.dtype)
        usage.note(f"{name}:{a.dtype}")

    shape = a.shape[0], b.shape[1]
    if out is None:
        out = cp.empty(shape, a.dtype)
    if not a.size or not b.size:
        out[...] = 0  # a sum of no terms
        return out

    real = cp.promote_types(a.dtype, cp.float32)
    c = out if out.dtype == real and out.flags.c_contiguous else cp.empty(shape, real)
    kernel.launch(cp.ascontiguousarray(a, real), cp.ascontiguousarray(b, real), c)
    if c is not out:
        out[...] = c
    return out
