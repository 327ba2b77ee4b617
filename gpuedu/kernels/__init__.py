"""The book's CUDA kernels: compiling them anywhere, and running them on a GPU."""

from gpuedu.kernels.compiler import CompileError, compile_cuda
from gpuedu.kernels.multiply import gemm, kernel_names
from gpuedu.kernels.rungs import Naive, RegisterTile, SharedTile
from gpuedu.kernels.runtime import Unavailable
from gpuedu.kernels.sass import inner_loop

__all__ = [
    "CompileError",
    "Naive",
    "RegisterTile",
    "SharedTile",
    "Unavailable",
    "compile_cuda",
    "gemm",
    "inner_loop",
    "kernel_names",
]
