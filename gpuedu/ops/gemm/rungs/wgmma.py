"""Rungs for Hopper: the copy engine fetches, and warpgroups multiply."""

from dataclasses import dataclass, replace
from math import prod
from typing import ClassVar

from gpuedu.cuda.kernel import Argument, Kernel, Packed, Sides, TensorMap
from gpuedu.hardware import ARCHITECTURES, BYTES, GPU, KIB, WARP, find_dtype
from gpuedu.hardware.arguments import pair, whole
from gpuedu.models.rounding import ceil_div, round_up
from gpuedu.ops.gemm.matrices import Matrix, Product
from gpuedu.ops.gemm.rungs.strided import Strided

HOPPER = ARCHITECTURES["9.0"]
ROW_BYTES = 128  # of a box, as in wgmma_panel.cuh
DEPTH = BOX = ROW_BYTES // 2
NARROW_BOX = BOX // 2
WARP_ROWS = 16
WARPGROUP = 4 * WARP
BARRIER_BYTES = KIB  # a few words, padded to the alignment of a slice
MOST_STAGES = 8
CLUSTERS = (1, 1), (2, 1), (1, 2)
LARGE_CLUSTERS = (2, 2), (4, 1), (1, 4)
SPLITS = 2, 3, 4, 5, 6, 8  # that are worth trying
# A cluster's blocks must be neighbours, so the larger it is, the more SMs are left over.
USABLE_SMS = {1: 1, 2: 1, 3: 0.89, 4: 0.91, 5: 0.84, 6: 0.78, 7: 0.8, 8: 0.91}
SPARE_REGISTERS = 32  # that a thread needs beside its sums, and that a producer keeps
WIDEST_OF_FOUR = 128  # columns, whose wgmma fits in the registers if a block has four warpgroups
MOST_TRADED = 232  # registers: a consumer has no use for more


def boxes(stored: Matrix, batch: int, rows: int, columns: int) -> TensorMap:
    """For a matrix that lies by rows, which TMA moves `rows` × `columns` at a time."""
    size, shape = BYTES[stored.dtype], (stored.columns, stored.rows, batch)
    strides = stored.pitch * size, stored.next * size
    return TensorMap(stored.start, size, shape, strides, (columns, rows, 1))


def side_by_side(width: int) -> int:
    """How many of a tile's rows or columns lie side by side in one row of a box."""
    return NARROW_BOX if round_up(width, NARROW_BOX) % BOX else BOX


def clusters_at_once(sms: int, blocks: int) -> int:
    return max(int(sms * USABLE_SMS[blocks]) // blocks, 1)


def _even_share(threads: int) -> int:
    """The registers that each thread can have. A scheduler deals its own to its warps."""
    warps = ceil_div(threads, WARPGROUP)
    return HOPPER.registers_per_sm // HOPPER.partitions // (warps * WARP) // 8 * 8


@dataclass(frozen=True)
class WgmmaTma(Strided):
    """TMA and wgmma, taking turns on one slice."""

    block_tile: tuple[int, int] = (128, 128)
    file = "wgmma_tma.cu"
    dtypes: ClassVar[tuple[str, ...]] = "fp16", "bf16"
    oldest = newest = 90
    column_unit: ClassVar[int] = 32

    def __post_init__(self) -> None:
        rows, columns = pair("block_tile", self.block_tile)
        object.__setattr__(self, "block_tile", (rows, columns))
        if rows % 64 or columns % self.column_unit or max(rows, columns) > 256:
            raise ValueError(
                f"block_tile must be multiples of 64 rows and {self.column_unit} columns, up to 256"
            )
        # The compiler counts one wgmma's sums against an even share, even if registers are traded.
        one_fits = columns // 2 + SPARE_REGISTERS <= _even_share((self.consumer_warps + 1) * WARP)
        if not one_fits or self.registers("fp16") > self.most_registers:
            raise ValueError(f"block_tile {rows}×{columns} has more sums than the registers hold")

    @property
    def tile(self) -> tuple[int, int]:
        return self.block_tile

    @property
    def bands(self) -> int:
        """Of 64 rows, that each warpgroup has."""
        return 1

    @property
    def consumer_warps(self) -> int:
        return self.block_tile[0] // self.bands // WARP_ROWS

    @property
    def block(self) -> tuple[int, int]:
        return self.consumer_warps * WARP, 1

    def registers(self, dtype: str) -> int:
        """What a consumer needs. FP8 has a second set of sums, as in wgmma_fp8.cuh."""
        columns = self.tile[1]
        second = 0 if dtype != "fp8" else 128 if columns == 256 else columns
        return self.bands * (columns + second) // 2 + SPARE_REGISTERS

    @property
    def most_registers(self) -> int:
        return _even_share((self.consumer_warps + 1) * WARP)

    def storage(self, dtype: object) -> str:
        fits = self.registers("fp8") <= self.most_registers
        return "fp8" if find_dtype(dtype) == "fp8" and fits else super().storage(dtype)

    def takes_turned(self, role: str, dtype: str) -> tuple[bool, ...]:
        return (role == "B",) if dtype == "fp8" else (False, True)

    def takes_rows(self, stored: Matrix) -> bool:
        return stored.starts_at(self.alignment)  # TMA sees to a ragged end

    @property
    def slice_bytes(self) -> int:
        return (self.tile[0] + round_up(self.tile[1], NARROW_BOX)) * ROW_BYTES

    @property
    def dynamic_shared(self) -> int:
        return self.slice_bytes + BARRIER_BYTES

    @property
    def sharing(self) -> tuple[int, int]:
        """Blocks that receive each load of A, and of B."""
        return 1, 1

    def macros(self) -> dict[str, object]:
        return {
            "BM": self.tile[0],
            "BN": self.tile[1],
            "SHARE_A": self.sharing[0],
            "SHARE_B": self.sharing[1],
        }

    def build(self, gpu: GPU, product: Product) -> Kernel:
        kernel, fp8 = super().build(gpu, product), int(product.a.dtype == "fp8")
        return replace(kernel, macros=(*kernel.macros, ("FP8", fp8)), early=True)

    def blocks(self, m: int, n: int, sms: int, batch: int = 1) -> int:
        return ceil_div(m, self.tile[0]) * ceil_div(n, self.tile[1]) * batch

    def grid(self, gpu: GPU, product: Product) -> Sides:
        m, n, _ = product.shape
        return self.blocks(m, n, gpu.sm_count(), product.batch), 1, 1

    @property
    def most_items(self) -> int:
        return 2**24

    def arguments(self, product: Product) -> tuple[Argument, ...]:
        maps = []
        for matrix, role, width, sharers in zip(
            (product.a, product.b), "AB", self.tile, self.sharing, strict=True
        ):
            stored, box = self.stored(matrix, role), (DEPTH // sharers, side_by_side(width))
            if self.turned(matrix, role, matrix.dtype) == (role == "B"):  # it lies along K
                rows = min(stored.rows, width) if sharers == 1 else width // sharers
                box = rows, ROW_BYTES // BYTES[matrix.dtype]
            maps.append(boxes(stored, product.batch, *box))
        return *maps, *super().arguments(product)[2:]


@dataclass(frozen=True)
class WgmmaSpecialised(WgmmaTma):
    """A producer warp and consumer warpgroups. `stages` is as many as fit, unless given."""

    block_tile: tuple[int, int] = (128, 256)
    stages: int | None = None
    file = "wgmma_specialised.cu"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.stages is not None:
            whole("stages", self.stages, 2, self._room)

    @property
    def block(self) -> tuple[int, int]:
        return (self.consumer_warps + 1) * WARP, 1

    @property
    def other_shared(self) -> int:
        return BARRIER_BYTES

    @property
    def _room(self) -> int:
        return (HOPPER.shared_per_block - self.other_shared) // self.slice_bytes

    @property
    def ring(self) -> int:
        return self.stages or min(self._room, MOST_STAGES)

    @property
    def dynamic_shared(self) -> int:
        return self.ring * self.slice_bytes + self.other_shared

    def macros(self) -> dict[str, object]:
        return super().macros() | {"STAGES": self.ring, "PRODUCERS": WARP}


@dataclass(frozen=True)
class WgmmaClustered(WgmmaSpecialised):
    """What the rungs have in common whose blocks can share their loads."""

    cluster: tuple[int, int] = (2, 1)

    def __post_init__(self) -> None:
        object.__setattr__(self, "cluster", pair("cluster", self.cluster))
        if self.cluster not in CLUSTERS + LARGE_CLUSTERS:
            raise ValueError(
                f"cluster must be one of {CLUSTERS + LARGE_CLUSTERS}, not {self.cluster}"
            )
        super().__post_init__()

    @property
    def sharing(self) -> tuple[int, int]:
        return self.cluster[1], self.cluster[0]

    def __str__(self) -> str:
        shared = {(2, 1): ", paired to share B", (1, 2): ", paired to share A"}
        shared |= {large: ", in clusters of {}×{}".format(*large) for large in LARGE_CLUSTERS}
        return super().__str__() + shared.get(self.cluster, "")

    def build(self, gpu: GPU, product: Product) -> Kernel:
        return replace(super().build(gpu, product), cluster=prod(self.cluster))

    def blocks(self, m: int, n: int, sms: int, batch: int = 1) -> int:
        down, across = self.cluster
        clusters = ceil_div(m, self.tile[0] * down) * ceil_div(n, self.tile[1] * across) * batch
        return clusters * down * across


@dataclass(frozen=True)
class WgmmaPersistent(WgmmaClustered):
    """A block for each SM, in clusters of tiles (down, across) that share their loads."""

    file = "wgmma_persistent.cu"
    column_unit = 8

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.swapped and self.tile[1] < side_by_side(self.tile[1]):
            raise ValueError(f"block_tile's {self.tile[1]} columns do not fill a box of C")

    @property
    def bands(self) -> int:
        rows, columns = self.block_tile
        return 2 if rows == 256 and columns > WIDEST_OF_FOUR else 1

    @property
    def most_registers(self) -> int:
        """After a whole warpgroup of producers has given up all that it can."""
        groups = self.consumer_warps * WARP // WARPGROUP
        pool = (groups + 1) * _even_share((groups + 1) * WARPGROUP)
        return min((pool - SPARE_REGISTERS) // groups // 8 * 8, MOST_TRADED)

    @property
    def outboxes(self) -> int:
        return 2 if self.consumer_warps <= 8 else 1  # more would cost the ring a stage

    @property
    def other_shared(self) -> int:
        box = WARP_ROWS * side_by_side(self.tile[1]) * 2
        return BARRIER_BYTES + self.consumer_warps * self.outboxes * box

    def macros(self) -> dict[str, object]:
        return super().macros() | {"BANDS": self.bands, "OUTBOXES": self.outboxes, "REGISTERS": 0}

    def build(self, gpu: GPU, product: Product) -> Kernel:
        kernel = super().build(gpu, product)
        if self.registers(product.a.dtype) <= _even_share(self.threads):
            return kernel
        macros = dict(kernel.macros) | {"PRODUCERS": WARPGROUP, "REGISTERS": self.most_registers}
        block = self.consumer_warps * WARP + WARPGROUP, 1, 1
        return replace(kernel, macros=tuple(macros.items()), block=block)

    def blocks(self, m: int, n: int, sms: int, batch: int = 1) -> int:
        size = prod(self.cluster)
        return min(super().blocks(m, n, sms, batch), clusters_at_once(sms, size) * size)

    def arguments(self, product: Product) -> tuple[Argument, ...]:
        return *super().arguments(product), self.boxes_of_c(product)

    def boxes_of_c(self, product: Product) -> Argument:
        if not product.c.in_chunks:
            return Packed(f"{ROW_BYTES}x", ())  # unused: the warps store such a C themselves
        return boxes(product.c, product.batch, WARP_ROWS, side_by_side(self.tile[1]))


@dataclass(frozen=True)
class WgmmaSplitK(WgmmaSpecialised):
    """A cluster of `splits` blocks for each tile, each with its own part of K."""

    block_tile: tuple[int, int] = (128, 128)
    splits: int = 2
    file = "wgmma_split_k.cu"

    def __post_init__(self) -> None:
        super().__post_init__()
        whole("splits", self.splits, 2, 8)
        if (
            self.tile[0] * round_up(self.tile[1], 8 * self.splits) * 4
            > self.ring * self.slice_bytes
        ):
            raise ValueError("stages must be enough to hold the tile's FP32 sums afterwards")

    def __str__(self) -> str:
        return f"{super().__str__()}, and K split {self.splits} ways"

    def macros(self) -> dict[str, object]:
        return super().macros() | {"SPLITS": self.splits}

    def build(self, gpu: GPU, product: Product) -> Kernel:
        return replace(super().build(gpu, product), cluster=self.splits)

    def blocks(self, m: int, n: int, sms: int, batch: int = 1) -> int:
        return super().blocks(m, n, sms, batch) * self.splits
