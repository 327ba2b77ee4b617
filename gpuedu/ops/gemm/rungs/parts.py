"""Hopper's other split K, whose parts meet in scratch memory and not in a cluster."""

from dataclasses import dataclass, replace

from gpuedu.cuda.kernel import Launch
from gpuedu.hardware import BYTES, WARP
from gpuedu.hardware.arguments import whole
from gpuedu.models.rounding import ceil_div
from gpuedu.ops.gemm import sources
from gpuedu.ops.gemm.draft import Draft
from gpuedu.ops.gemm.matrices import Product
from gpuedu.ops.gemm.rungs.wgmma import ROW_BYTES, WgmmaClustered

MOST_PARTS = 64
RUN = 8  # columns, as in wgmma_totals.cuh


@dataclass(frozen=True)
class WgmmaParts(WgmmaClustered):
    """`splits` blocks for each tile, and a second kernel to add up their sums."""

    block_tile: tuple[int, int] = (128, 128)
    splits: int = 2
    file = "wgmma_parts.cu"

    def __post_init__(self) -> None:
        super().__post_init__()
        whole("splits", self.splits, 2, MOST_PARTS)

    def __str__(self) -> str:
        return f"{super().__str__()}, and K split {self.splits} ways"

    def add_launches(self, draft: Draft, product: Product) -> None:
        for piece in product.pieces(self.most_items, product.a.rows):
            kernel, (blocks, _, _) = self.build(draft.gpu, piece), self.grid(draft.gpu, piece)
            a, b, c, m, n, k, layout = self.arguments(piece)
            parts = min(self.splits, ceil_div(piece.shape[2] * BYTES[piece.a.dtype], ROW_BYTES))
            sums = draft.matrix("fp32", *self.tile, parts * blocks, self.alignment).start
            draft.launches.append(Launch(kernel, (blocks, parts, 1), (a, b, sums, m, n, k)))

            name, block = "wgmma_add_parts", (self.consumer_warps * WARP, 1, 1)
            code = sources.read(f"{name}.cu")
            adding = replace(kernel, source=code, name=name, block=block, cluster=1, shared=0)
            grid = blocks, self.tile[1] // RUN, 1
            draft.launches.append(Launch(adding, grid, (sums, c, m, n, parts, layout)))
