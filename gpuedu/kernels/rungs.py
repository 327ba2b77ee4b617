"""The rungs of the ladder: for each GEMM kernel, its tile sizes and how it is launched."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from gpuedu.hardware import BYTES, find_dtype
from gpuedu.hardware.arguments import pair, whole
from gpuedu.hardware.specs import MAX_GRID_Y
from gpuedu.kernels import sources, usage
from gpuedu.kernels.compiler import Compiled, compile_cuda
from gpuedu.kernels.loader import load
from gpuedu.models.explained import ceil_div
from gpuedu.models.occupancy import Occupancy, occupancy

MAX_THREADS = 1024


class Rung(ABC):
    """A kernel that takes (A, B, C, M, N, K), with one block for each tile of C."""

    file: ClassVar[str]

    @property
    @abstractmethod
    def tile(self) -> tuple[int, int]:
        """The rows and columns of C that one block owns."""

    @property
    @abstractmethod
    def block(self) -> tuple[int, int]:
        """Threads in x and in y."""

    def macros(self) -> dict[str, object]:
        return {}

    @property
    def threads(self) -> int:
        return self.block[0] * self.block[1]

    def compile(self, gpu: object, dtype: object = "fp32") -> Compiled:
        usage.note(self.file)
        return compile_cuda(sources.read(self.file), gpu, **self._defines(dtype))

    def occupancy(self, gpu: object, dtype: object = "fp32") -> Occupancy:
        """The model's answer, from the registers and shared memory that the compiler used."""
        code = self.compile(gpu, dtype)
        return occupancy(gpu, self.threads, code.registers, code.shared, code.barriers)

    def launch(self, a: Any, b: Any, c: Any) -> None:
        """Queue the product on the current stream. The arrays are contiguous and checked."""
        usage.note(self.file)
        kernel = load(self.file, **self._defines(c.dtype))
        (m, k), n = a.shape, b.shape[1]
        slab = MAX_GRID_Y * self.tile[0]  # a taller C than one grid covers takes several launches
        for top in range(0, m, slab):
            rows = min(slab, m - top)
            grid = ceil_div(n, self.tile[1]), ceil_div(rows, self.tile[0])
            sizes = np.int32(rows), np.int32(n), np.int32(k)
            kernel(grid, self.block, (a[top:], b, c[top:], *sizes))

    def _defines(self, dtype: object) -> dict[str, object]:
        return {"REAL": "double" if BYTES[find_dtype(dtype)] == 8 else "float", **self.macros()}


@dataclass(frozen=True)
class Naive(Rung):
    """One thread for each output, in blocks `width` threads across and `height` down."""

    width: int = 32
    height: int = 8
    file = "naive.cu"

    def __post_init__(self) -> None:
        threads = whole("width", self.width) * whole("height", self.height)
        whole("width × height", threads, 1, MAX_THREADS)

    @property
    def tile(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def block(self) -> tuple[int, int]:
        return self.width, self.height


@dataclass(frozen=True)
class SharedTile(Rung):
    """One thread for each output, with squares of A and B staged in shared memory."""

    side: int = 32
    file = "shared_tile.cu"

    def __post_init__(self) -> None:
        whole("side", self.side, 1, 32)

    @property
    def tile(self) -> tuple[int, int]:
        return self.side, self.side

    @property
    def block(self) -> tuple[int, int]:
        return self.tile

    def macros(self) -> dict[str, object]:
        return {"TILE": self.side}


@dataclass(frozen=True)
class RegisterTile(Rung):
    """Each thread keeps a tile of outputs in registers. `depth` is the step along K."""

    block_tile: tuple[int, int] = (128, 128)
    thread_tile: tuple[int, int] = (8, 8)
    depth: int = 16
    file = "register_tile.cu"

    def __post_init__(self) -> None:
        (bm, bn), (tm, tn) = self.tile, pair("thread_tile", self.thread_tile)
        if bm % tm or bn % tn:
            raise ValueError(f"thread_tile {tm}×{tn} must divide block_tile {bm}×{bn} both ways")
        whole("threads in a block (block_tile ÷ thread_tile)", self.threads, 1, MAX_THREADS)
        depth = whole("depth", self.depth)
        if bm * depth % self.threads or bn * depth % self.threads:
            raise ValueError(
                f"depth {depth} stages {bm * depth} values of A and {bn * depth} of B, and both "
                f"must be multiples of the block's {self.threads} threads"
            )

    @property
    def tile(self) -> tuple[int, int]:
        return pair("block_tile", self.block_tile)

    @property
    def block(self) -> tuple[int, int]:
        (bm, bn), (tm, tn) = self.block_tile, self.thread_tile
        return bm // tm * (bn // tn), 1

    def macros(self) -> dict[str, object]:
        (bm, bn), (tm, tn) = self.block_tile, self.thread_tile
        return {"BM": bm, "BN": bn, "BK": self.depth, "TM": tm, "TN": tn}
