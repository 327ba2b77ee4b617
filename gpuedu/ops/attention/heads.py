"""A call as the kernels see it."""

from dataclasses import dataclass
from pathlib import Path

from gpuedu.cuda import sources
from gpuedu.cuda.kernel import Packed
from gpuedu.hardware import BYTES
from gpuedu.models.rounding import ceil_div

FOLDER = Path(__file__).parent / "cuda"
LARGEST_COUNT = 2_000_000_000  # the kernels count in ints, and step a tile past the end

Strides = tuple[int, int, int]  # between items of the batch, heads and rows, in values


@dataclass(frozen=True)
class Heads:
    dtype: str
    batch: int
    heads: int
    key_heads: int
    queries: int
    keys: int
    size: int
    causal: bool
    strides: tuple[Strides, ...]  # of q, k, v and out

    @property
    def sizes(self) -> Packed:
        """The `Sizes` of heads.cuh."""
        counts = self.heads, self.heads // self.key_heads, self.queries, self.keys
        return Packed("12q4i", (*(step for each in self.strides for step in each), *counts))

    def tiles(self, rows: int) -> int:
        """Of so many queries each, in all the heads."""
        return self.batch * self.heads * ceil_div(self.queries, rows)

    def tile_bytes(self, rows: int, keys: int) -> int:
        """The `Tiles` of flash_tiles.cuh."""
        return (rows + 2 * keys) * self.size * BYTES[self.dtype]

    def macros(self, rows: int, **others: object) -> tuple[tuple[str, object], ...]:
        return tuple({"HEAD": self.size, "CAUSAL": int(self.causal), "BM": rows, **others}.items())


def source(name: str) -> str:
    return sources.read(f"{name}.cu", FOLDER)
