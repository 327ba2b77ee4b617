"""The book's CUDA kernels: compiling them anywhere, and running them on a GPU."""

from gpuedu.kernels.best import choose
from gpuedu.kernels.compiler import CompileError, compile_cuda
from gpuedu.kernels.multiply import gemm, kernel_names
from gpuedu.kernels.rungs.mma import MmaPipelined, MmaPlain, MmaSwizzled
from gpuedu.kernels.rungs.scalar import Naive, RegisterTile, SharedTile, Uncoalesced
from gpuedu.kernels.rungs.vector import VectorLoads, WarpTile
from gpuedu.kernels.rungs.wgmma import WgmmaPersistent, WgmmaSpecialised, WgmmaSplitK, WgmmaTma
from gpuedu.kernels.runtime import Unavailable
from gpuedu.kernels.sass import inner_loop

__all__ = [
    "CompileError",
    "MmaPipelined",
    "MmaPlain",
    "MmaSwizzled",
    "Naive",
    "RegisterTile",
    "SharedTile",
    "Unavailable",
    "Uncoalesced",
    "VectorLoads",
    "WarpTile",
    "WgmmaPersistent",
    "WgmmaSpecialised",
    "WgmmaSplitK",
    "WgmmaTma",
    "choose",
    "compile_cuda",
    "gemm",
    "inner_loop",
    "kernel_names",
]
