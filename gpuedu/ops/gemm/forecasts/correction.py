"""What the formulas miss on Hopper, such as which neighbours' loads L2 can answer together.

One small layer of a neural network learns that from the same times as the prices. It has seen only
a formula's favourites, so only they are corrected, and only they can be chosen.
"""

import json
from collections.abc import Callable
from functools import cache
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from gpuedu.hardware import BYTES
from gpuedu.ops.gemm.forecasts import few_rows, hopper, warp_tiles
from gpuedu.ops.gemm.forecasts.common import Setting
from gpuedu.ops.gemm.rungs.few_rows import FewRows
from gpuedu.ops.gemm.rungs.rung import Rung
from gpuedu.ops.gemm.rungs.vector import WarpTile
from gpuedu.ops.gemm.rungs.wgmma import HOPPER, WgmmaSpecialised

FILE = Path(__file__).with_name("correction.json")
LARGEST = 1.5  # factor, either way, for a product unlike any that was timed
MOST_FP32 = 2.5e11  # multiply-adds. Few larger products were timed, and on them it guesses wildly.
# Those run long enough to meet the power limit, where a smaller tile than this pays for its loads.
THRIFTY_TILE, SMALLER_TILE = (128, 128), 1.1


def _of_wgmma(at: Setting, rung: WgmmaSpecialised, price: Any) -> list[float]:
    """The formula's counts and the kernel's shape as logarithms, and some shares of the time."""
    work, at = hopper.count(at, rung), at.swapped if rung.swapped else at
    clocks = hopper.clocks(work, price)
    (rows, columns), (share_a, share_b) = rung.tile, rung.sharing
    kernel = rows, columns, share_a, share_b, rung.swapped, columns % hopper.GROUP_ROWS > 0
    clusters = at.m / rows / share_b, at.n / columns / share_a, at.batch
    data = *at.alignments, *at.turned, BYTES[at.product.a.dtype], at.bytes / at.bandwidth
    slices, lines = work.turns * work.slices, work.crowd * (work.a_lines + work.b_lines)
    parts = work.from_memory, slices * work.multiplying, slices * lines, work.turns * work.outputs
    shares = [part / clocks for part in parts]
    return [*np.log1p([*work, *kernel, *clusters, *data, clocks]), *shares, at.straying, 1]


def _of_warp_tiles(at: Setting, rung: WarpTile, price: Any) -> list[float]:
    work = warp_tiles.count(at, rung)
    clocks = warp_tiles.clocks(work, price)
    kernel = *rung.tile, *rung.thread_tile, at.m / rung.tile[0], at.n / rung.tile[1]
    data = *at.alignments, *at.turned, at.bytes / at.bandwidth
    crowd = work.tiles * max(work.parts, 1) / at.sms / work.turns
    shares = work.from_memory / clocks, work.part_bytes / clocks, crowd
    return [*np.log1p([*work, *kernel, *data, clocks]), *shares, at.straying, 1]


def _of_few_rows(at: Setting, rung: FewRows, price: Any) -> list[float]:
    work = few_rows.count(at, rung)
    clocks = few_rows.clocks(work, price)
    kernel = *rung.tile, rung.warps, at.m, work.turns * rung.warps
    return [*np.log1p([*work, *kernel, clocks]), work.from_memory / clocks, 1]


# By the name of a model's prices.
FEATURES: dict[str, Callable[[Setting, Any, Any], list[float]]] = {
    "hopper": _of_wgmma,
    "warp_tile_pipelined": _of_warp_tiles,
    "few_rows": _of_few_rows,
    "mma_few_rows": _of_few_rows,
}


def factor(name: str, at: Setting, rung: Rung, price: Any) -> float:
    """What to multiply the formula's time by."""
    if name not in FEATURES or at.gpu.arch != HOPPER:
        return 1.0
    if isinstance(rung, WarpTile) and at.whole.batch * prod(at.whole.product.shape) > MOST_FP32:
        return 1.0 if rung.tile == THRIFTY_TILE else SMALLER_TILE
    units = _units()[name]
    logarithm = np.tanh(units[:, :-1] @ FEATURES[name](at, rung, price)) @ units[:, -1]
    return float(np.clip(np.exp(logarithm), 1 / LARGEST, LARGEST))


@cache
def _units() -> dict[str, Any]:
    """A row for each: its weight for each feature, and then its own weight in the answer."""
    return {name: np.array(rows) for name, rows in json.loads(FILE.read_bytes()).items()}
