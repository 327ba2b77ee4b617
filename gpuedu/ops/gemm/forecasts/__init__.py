"""How long a kernel will take: near enough to choose between kernels, and no nearer.

Each model counts a kernel's work, and then prices it. Each formula's shape is from the chapters.
The prices, in prices.json, are fitted to an H100's times by benchmarks/fit_chooser.py. They are in
clocks, so that they carry roughly to other GPUs, and they know of no one product.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from types import ModuleType, SimpleNamespace

from gpuedu.models.forecast import Forecast
from gpuedu.ops.gemm.forecasts import correction, few_rows, hopper, warp_tiles
from gpuedu.ops.gemm.forecasts.common import Setting as Setting
from gpuedu.ops.gemm.rungs.few_rows import FewRows, MmaFewRows
from gpuedu.ops.gemm.rungs.pipelined import WarpTilePipelined
from gpuedu.ops.gemm.rungs.rung import Rung
from gpuedu.ops.gemm.rungs.swapped import SwappedParts, SwappedPersistent, SwappedSplitK
from gpuedu.ops.gemm.rungs.vector import WarpTile
from gpuedu.ops.gemm.rungs.wgmma import WgmmaPersistent, WgmmaSplitK

FILE = Path(__file__).with_name("prices.json")
PRICES = {name: SimpleNamespace(**prices) for name, prices in json.loads(FILE.read_bytes()).items()}
NEAR, FAVOURITES = 1.6, 12  # times the least forecast, and how many of each kind

Ranking = tuple[tuple[Rung, Forecast], ...]  # cheapest first

# Each kind of rung's model, and the name of its prices.
MODELS: dict[type[Rung], tuple[ModuleType, str]] = {
    WgmmaPersistent: (hopper, "hopper"),
    WgmmaSplitK: (hopper, "hopper"),
    SwappedPersistent: (hopper, "hopper"),
    SwappedSplitK: (hopper, "hopper"),
    SwappedParts: (hopper, "hopper"),
    WarpTile: (warp_tiles, "warp_tile"),
    WarpTilePipelined: (warp_tiles, "warp_tile_pipelined"),
    FewRows: (few_rows, "few_rows"),
    MmaFewRows: (few_rows, "mma_few_rows"),
}


def forecast(setting: Setting, rung: Rung) -> Forecast:
    model, name = MODELS[type(rung)]
    work = model.count(setting, rung)
    return Forecast(work.tiles, work.turns, model.clocks(work, PRICES[name]) / setting.clock)


def favourites(forecasts: Iterable[tuple[Rung, Forecast]]) -> Ranking:
    """By the formulas alone."""
    ranking = cheapest_first(forecasts)
    kinds = defaultdict(list)
    for rung, each in ranking:
        if each.cost <= NEAR * ranking[0][1].cost:
            kinds[type(rung), getattr(rung, "splits", 1) > 1].append((rung, each))
    return cheapest_first(pair for kind in kinds.values() for pair in kind[:FAVOURITES])


def corrected(setting: Setting, rung: Rung, first: Forecast) -> Forecast:
    _, name = MODELS[type(rung)]
    return replace(first, cost=first.cost * correction.factor(name, setting, rung, PRICES[name]))


def cheapest_first(pairs: Iterable[tuple[Rung, Forecast]]) -> Ranking:
    return tuple(sorted(pairs, key=lambda pair: pair[1].cost))
