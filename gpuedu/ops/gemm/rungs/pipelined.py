"""FP32's warp tiles from Ampere on, where cp.async can fill a ring of slices."""

from dataclasses import dataclass, replace
from math import prod

from gpuedu.cuda.kernel import Kernel, starts_early
from gpuedu.hardware import GPU, KIB, WARP
from gpuedu.models.rounding import ceil_div
from gpuedu.ops.gemm.matrices import Product
from gpuedu.ops.gemm.rungs.vector import PAD, WarpTile

DEPTH, STAGES = 16, 3  # a longer ring leaves less of L1 for the small copies, and is slower
PARTS = 12  # of a slice's copies, each of which starts at a k of its own
REGISTERS = {16: 80, 32: 96, 48: 128, 64: 168, 96: 168, 128: 255}  # by a thread's sums
WARPS = 1, 2, 4, 8


@dataclass(frozen=True)
class WarpTilePipelined(WarpTile):
    """The warp tile with no values waiting in registers, and so with room for more sums."""

    thread_tile: tuple[int, int] = (16, 8)
    file = "warp_tile_pipelined.cu"
    oldest = 80

    def check_moves(self) -> None:
        if prod(self.thread_tile) not in REGISTERS or self.depth != DEPTH:
            raise ValueError(f"thread_tile must have {[*REGISTERS]} sums, and depth be {DEPTH}")
        if self.threads / WARP not in WARPS:
            raise ValueError(f"a block must have 1, 2, 4 or 8 warps, not {self.threads / WARP:g}")
        if any(side * DEPTH % (4 * self.threads) for side in self.block_tile):
            raise ValueError(f"{self.threads} threads cannot share this block_tile's slices evenly")

    def fitted(self, gpu: GPU) -> "WarpTilePipelined":
        return self

    def takes_turned(self, role: str, dtype: str) -> tuple[bool, ...]:
        # A warp copies 32 of A's rows at once, where those lie side by side.
        return (False,) if role == "A" and self.block_tile[0] % WARP else (False, True)

    @property
    def registers(self) -> int:
        return REGISTERS[prod(self.thread_tile)]

    @property
    def usual_registers(self) -> int:
        return self.registers

    @property
    def dynamic_shared(self) -> int:
        return STAGES * self.depth * (sum(self.block_tile) + 2 * PAD) * 4

    def macros(self) -> dict[str, object]:
        return super().macros() | {"STAGES": STAGES, "PARTS": PARTS}

    def build(self, gpu: GPU, product: Product) -> Kernel:
        early = starts_early(gpu)
        least = _spreading_shared(gpu, prod(self.grid(gpu, product))) if early else 0
        shared = max(self.dynamic_shared, least)
        return replace(super().build(gpu, product), early=early, shared=shared)


def _spreading_shared(gpu: GPU, blocks: int) -> int:
    """Early blocks crowd onto whichever SMs have room first, and leave others idle.

    So each asks for enough shared memory that no SM can take more than its share of them.
    """
    share = ceil_div(blocks, gpu.sm_count())
    return gpu.arch.shared_per_sm // (share + 1) // KIB * KIB + KIB - gpu.arch.shared_reserve
