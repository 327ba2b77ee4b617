"""Hopper's kernels with A and B swapped, since (AB)ᵀ = BᵀAᵀ.

wgmma takes rows 64 at a time, but columns 8 at a time. Swapped, a tile can have 8 or 136 of C's
rows, and so fit a few tokens, or share out a few hundred with nothing left over. `block_tile` and
`cluster` are as the kernel sees them: C's columns come first.
"""

from dataclasses import dataclass, replace

from gpuedu.cuda.kernel import Argument, Kernel, Sides
from gpuedu.hardware import GPU
from gpuedu.models.rounding import ceil_div
from gpuedu.ops.gemm.draft import Draft
from gpuedu.ops.gemm.matrices import Matrix, Product
from gpuedu.ops.gemm.rungs.parts import WgmmaParts
from gpuedu.ops.gemm.rungs.wgmma import (
    BARRIER_BYTES,
    BOX,
    NARROW_BOX,
    ROW_BYTES,
    WgmmaPersistent,
    WgmmaSplitK,
    WgmmaTma,
    boxes,
)

PART_ROWS, BOX_ROWS = 8, 32  # as in wgmma_swapped_outbox.cuh

_OTHER = {"A": "B", "B": "A"}


def _swapped(product: Product) -> Product:
    """C is left as it lies, for the kernel stores its transpose there."""
    return replace(product, a=product.b.T, b=product.a.T)


class Swapped(WgmmaTma):
    swapped = True
    column_unit = PART_ROWS

    def __str__(self) -> str:
        return f"{super().__str__()}, after swapping A and B"

    def reads(self, matrix: Matrix, role: str) -> bool:
        return super().reads(matrix.T, _OTHER[role])

    def copied(self, draft: Draft, matrix: Matrix, role: str, dtype: str, batch: int) -> Matrix:
        return super().copied(draft, matrix.T, _OTHER[role], dtype, batch).T

    def takes_turned(self, role: str, dtype: str) -> tuple[bool, ...]:
        ragged = role == "B" and self.tile[1] % NARROW_BOX
        return (True,) if ragged else super().takes_turned(role, dtype)

    @property
    def slice_bytes(self) -> int:
        """With no room for part of a box, since a ragged width must lie along K."""
        return sum(self.tile) * ROW_BYTES

    def macros(self) -> dict[str, object]:
        return super().macros() | {"C_TRANSPOSED": 1}

    def build(self, gpu: GPU, product: Product) -> Kernel:
        return super().build(gpu, _swapped(product))

    def grid(self, gpu: GPU, product: Product) -> Sides:
        return super().grid(gpu, _swapped(product))

    def arguments(self, product: Product) -> tuple[Argument, ...]:
        return super().arguments(_swapped(product))


@dataclass(frozen=True)
class SwappedSplitK(Swapped, WgmmaSplitK):
    pass


@dataclass(frozen=True)
class SwappedParts(Swapped, WgmmaParts):
    pass


@dataclass(frozen=True)
class SwappedPersistent(Swapped, WgmmaPersistent):
    def writes(self, product: Product) -> bool:
        return product.c.in_chunks

    def boxes_of_c(self, product: Product) -> Argument:
        return boxes(product.c, product.batch, PART_ROWS, BOX)

    @property
    def outboxes(self) -> int:
        return max(min(ceil_div(self.tile[1], BOX_ROWS), 2 * super().outboxes // self.bands), 2)

    @property
    def other_shared(self) -> int:
        return BARRIER_BYTES + self.consumer_warps // 4 * self.outboxes * BOX_ROWS * ROW_BYTES
