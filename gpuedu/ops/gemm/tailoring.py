"""Kernels come in too many heights and splits to list, so the likely ones are cut to measure."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import product as combinations

from gpuedu.hardware import BYTES
from gpuedu.models.rounding import ceil_div, round_up
from gpuedu.ops.gemm.matrices import Product
from gpuedu.ops.gemm.rungs.parts import MOST_PARTS
from gpuedu.ops.gemm.rungs.rung import Rung
from gpuedu.ops.gemm.rungs.swapped import SwappedParts, SwappedPersistent, SwappedSplitK
from gpuedu.ops.gemm.rungs.vector import WarpTile
from gpuedu.ops.gemm.rungs.wgmma import (
    BOX,
    CLUSTERS,
    LARGE_CLUSTERS,
    ROW_BYTES,
    SPLITS,
    WgmmaPersistent,
    WgmmaSpecialised,
    clusters_at_once,
)

TALLEST = {64: 256, 128: 256, 192: 192, 256: 128}  # by a tile's width, for want of registers
BANDED = 256, 192  # the largest tile, which only the persistent kernel has
SHAPES = CLUSTERS + LARGE_CLUSTERS
KEPT = 2  # heights, for each width and cluster
FEWEST_PARTS, SHORTEST_PART = 3, 4  # and slices in each, that can pay for a second kernel
PART_SIDES = 64, 128, 192
MOST_TURNS = 6  # that FP32's parts might fill

_persistent, _split_k, _parts = cache(SwappedPersistent), cache(SwappedSplitK), cache(SwappedParts)
_unswapped, _resized = cache(WgmmaPersistent), cache(replace)


def tailored(product: Product, sms: int, family: list[Rung]) -> Iterator[Rung]:
    """The kernels to try beside those that a family lists."""
    if isinstance(family[0], WgmmaSpecialised) and product.c.in_chunks:
        unit = 32 if product.a.transposed else 8  # only a K-major operand is cut so finely
        tailor, dtype = _Swapping(product, sms, unit), product.a.dtype
        made = *tailor.persistent(), *tailor.split_k(), *tailor.parts(), *_tall(product, sms)
        yield from (rung for rung in made if rung.storage(dtype) == dtype)
    for rung in family:
        if isinstance(rung, WarpTile):
            yield from _split(product, sms, rung)


def _split(product: Product, sms: int, rung: WarpTile) -> Iterator[Rung]:
    """In a few parts, or in as many as just fill some turns, if K has enough for each to do."""
    m, n, k = product.shape
    tiles = ceil_div(m, rung.tile[0]) * ceil_div(n, rung.tile[1])
    filling = (min(turns * sms // tiles, MOST_PARTS) for turns in range(1, MOST_TURNS + 1))
    asked = (_resized(rung, splits=splits) for splits in {2, 3, 4, *filling} if splits)
    possible = {ceil_div(k, each.part(m, n, k, product.batch)) for each in asked}
    return (_resized(rung, splits=splits) for splits in sorted(possible - {1}))


def _tall(product: Product, sms: int) -> Iterator[Rung]:
    """Unswapped, the tallest tile is cut to C's columns as a swapped one is to its rows."""
    half_empty = product.a.rows <= BANDED[0] // 2
    if half_empty or product.a.dtype == "fp8":  # whose two sets of sums leave no room for bands
        return
    turned = _Swapping(product.T, sms, unit=8)
    for rung in turned.persistent(widths=BANDED[:1]):
        if rung.tile[1] > BOX:
            yield _unswapped(rung.tile, None, rung.cluster)


class _Swapping:
    """Hopper's swapped kernels. A tile's width and height are as it lies in C."""

    def __init__(self, product: Product, sms: int, unit: int) -> None:
        (self.m, self.n, self.k), self.batch = product.shape, product.batch
        self.sms, self.dtype, self.unit = sms, product.a.dtype, unit

    def persistent(self, widths: Iterable[int] = TALLEST) -> Iterator[SwappedPersistent]:
        for width, across, down in self._filled_clusters(widths):
            tallest = BANDED[1] if width == BANDED[0] else TALLEST[width]
            costs = {
                height: self._turns(width * across, height * down, across * down) * (height + 32)
                for height in _snug(ceil_div(self.m, down), self.unit, tallest)
                if _persistent((width, height)).storage(self.dtype) == self.dtype
            }
            for height in sorted(costs, key=costs.__getitem__)[:KEPT]:
                yield _persistent((width, height), None, (across, down))

    def split_k(self) -> Iterator[Rung]:
        for (width, tallest), splits in combinations(TALLEST.items(), SPLITS):
            heights = _snug(self.m, self.unit, tallest)
            if in_one_turn := [h for h in heights if self._turns(width, h, splits) == 1]:
                yield _split_k((width, in_one_turn[0]), None, splits)

    def parts(self) -> Iterator[Rung]:
        most = min(self.k * BYTES[self.dtype] // ROW_BYTES // SHORTEST_PART, MOST_PARTS)
        for width, across, down in self._filled_clusters(PART_SIDES[:2]):
            rows, room = ceil_div(self.m, down), clusters_at_once(self.sms, across * down)
            for height in sorted({_snug(rows, self.unit, side)[-1] for side in PART_SIDES}):
                splits = min(room // self._clusters(width * across, height * down), most)
                if splits >= FEWEST_PARTS:
                    yield _parts((width, height), None, (across, down), splits)

    def _filled_clusters(self, widths: Iterable[int]) -> Iterator[tuple[int, int, int]]:
        """Each width, with each shape of cluster whose blocks would all have some of C."""
        for width, (across, down) in combinations(widths, SHAPES):
            if self.m > self.unit * (down - 1) and self.n > width * (across - 1):
                yield width, across, down

    def _clusters(self, width: int, height: int) -> int:
        return ceil_div(self.m, height) * ceil_div(self.n, width) * self.batch

    def _turns(self, width: int, height: int, blocks: int) -> int:
        return ceil_div(self._clusters(width, height), clusters_at_once(self.sms, blocks))


def _snug(rows: int, unit: int, tallest: int) -> list[int]:
    """The heights that could be no less without needing another tile."""
    heights = range(unit, tallest + 1, unit)
    return [h for h in heights if h == round_up(ceil_div(rows, ceil_div(rows, h)), unit)]
