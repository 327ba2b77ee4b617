"""FP32 rungs that move four values at a time."""

from dataclasses import dataclass, replace

from gpuedu.cuda.kernel import Kernel, Launch, Packed, starts_early
from gpuedu.hardware import GPU
from gpuedu.hardware.arguments import whole
from gpuedu.hardware.specs import MAX_GRID_Y
from gpuedu.models.rounding import ceil_div, round_up
from gpuedu.ops.gemm import sources
from gpuedu.ops.gemm.draft import Draft
from gpuedu.ops.gemm.matrices import Matrix, Product
from gpuedu.ops.gemm.rungs.scalar import RegisterTile
from gpuedu.ops.gemm.rungs.strided import Strided

PAD = 4  # as in float_sums.cuh
LANES = 4, 8  # down and across a warp tile, as in warp_tile.cu
REGISTERS_PER_SM = 65_536
OTHER_REGISTERS = 48  # beside twice a thread's sums
MOST_SPLITS = 256
MOST_SPLIT_OUTPUTS = 2**26  # in all the parts together, which take scratch memory
ADDING_THREADS = 128


@dataclass(frozen=True)
class VectorLoads(Strided, RegisterTile):
    """The register tile, with 16-byte loads, and reads of shared memory that do not conflict."""

    file = "vector_loads.cu"
    dtypes = ("fp32",)

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(size % 4 for size in (*self.thread_tile, self.depth)):
            raise ValueError("thread_tile and depth must be multiples of 4, to move as float4")
        self.check_moves()

    def check_moves(self) -> None:
        (bm, bn), moved = self.block_tile, 4 * self.threads
        if any(
            moved % across or bm * self.depth % moved or bn * self.depth % moved
            for across in (bn, self.depth)
        ):
            raise ValueError(
                f"{self.threads} threads, moving 4 values each, cannot share the rows of a "
                f"{bm}×{bn} tile's slices evenly at depth {self.depth}"
            )

    @property
    def registers(self) -> int:
        """The most that a thread may use: twice its sums leaves room for everything else."""
        return min(max(2 * self.thread_tile[0] * self.thread_tile[1], 128), 255)

    @property
    def usual_registers(self) -> int:
        return min(2 * self.thread_tile[0] * self.thread_tile[1] + OTHER_REGISTERS, self.registers)

    def takes_turned(self, role: str, dtype: str) -> tuple[bool, ...]:
        uneven = role == "A" and 4 * self.threads % self.block_tile[0]
        return (False,) if uneven else (False, True)

    def takes_rows(self, stored: Matrix) -> bool:
        return stored.starts_at(1)

    def aligned(self, product: Product) -> tuple[bool, bool, bool]:
        a, b = self.stored(product.a, "A"), self.stored(product.b, "B")
        return a.in_chunks, b.in_chunks, product.c.in_chunks

    def macros(self) -> dict[str, object]:
        blocks = max(REGISTERS_PER_SM // (self.threads * self.registers), 1)
        return super().macros() | {"BLOCKS": blocks}


@dataclass(frozen=True)
class WarpTile(VectorLoads):
    """Compact warp tiles, with shared memory and registers both double-buffered.

    With `splits`, that many blocks share each tile, and a second kernel adds up their parts.
    """

    splits: int = 1
    file = "warp_tile.cu"

    def __post_init__(self) -> None:
        super().__post_init__()
        whole("splits", self.splits, 1, MOST_SPLITS)
        rows, columns = self.warp_tile
        if self.block_tile[0] % rows or self.block_tile[1] % columns:
            raise ValueError(
                f"block_tile must be made of whole warp tiles, which are {rows}×{columns}"
            )

    def fitted(self, gpu: GPU) -> "WarpTile":
        """Shallower slices where that lets a second block onto the SM, as on a T4."""
        crowded = self.dynamic_shared > gpu.arch.shared_per_sm // 2
        return replace(self, depth=self.depth // 2) if crowded else self

    @property
    def warp_tile(self) -> tuple[int, int]:
        return LANES[0] * self.thread_tile[0], LANES[1] * self.thread_tile[1]

    @property
    def dynamic_shared(self) -> int:
        return 2 * self.depth * (sum(self.block_tile) + PAD) * 4

    def __str__(self) -> str:
        return super().__str__() + f", and K split {self.splits} ways" * (self.splits > 1)

    def build(self, gpu: GPU, product: Product) -> Kernel:
        kernel = super().build(gpu, product)
        padding = 2 * self.depth * PAD * 4 * self.turned(product.b, "B", "fp32")
        return replace(kernel, shared=kernel.shared + padding)

    def part(self, m: int, n: int, k: int, batch: int) -> int:
        """How much of K each block takes. A batch or a large C has blocks enough already."""
        if batch > 1 or m * round_up(n, 4) * self.splits > MOST_SPLIT_OUTPUTS or m > MAX_GRID_Y:
            return k
        return min(round_up(ceil_div(k, self.splits), self.depth), k)

    def add_launches(self, draft: Draft, product: Product) -> None:
        (m, n, k), part = product.shape, self.part(*product.shape, product.batch)
        if part == k:
            return super().add_launches(draft, product)
        # The parts are a batch, whose A and B each start further along K.
        a, b, count = product.a, product.b, ceil_div(k, part)
        sums = draft.matrix("fp32", m, n, count, self.alignment)
        parts = Product(
            replace(a, next=part * a.across), replace(b, next=part * b.down), sums, count
        )
        arguments = *self.arguments(parts)[:-1], self.layout(parts, part)
        kernel = self.build(draft.gpu, parts)
        draft.launches.append(Launch(kernel, self.grid(draft.gpu, parts), arguments))

        source, early = sources.read("add_parts.cu"), starts_early(draft.gpu)
        adding = Kernel(source, "add_parts", block=(ADDING_THREADS, 1, 1), early=early)
        grid = ceil_div(m * ceil_div(n, 4), ADDING_THREADS), 1, 1
        sizes = m, n, count, product.c.pitch, Packed("f", (product.scale,))
        draft.launches.append(Launch(adding, grid, (sums.start, product.c.start, *sizes)))
        return None
