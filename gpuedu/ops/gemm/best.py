"""Which kernel `gemm` runs: a pure function of the GPU and the product, which can say why."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from gpuedu.hardware import GPU, WARP, find_dtype, find_gpu
from gpuedu.hardware.arguments import whole
from gpuedu.models.forecast import Forecast, shared_sm
from gpuedu.models.occupancy import occupancy
from gpuedu.models.result import Explained
from gpuedu.models.roofline import roofline
from gpuedu.models.rounding import ceil_div
from gpuedu.models.tiling import tiling
from gpuedu.models.wording import count, percent
from gpuedu.ops.gemm.families import FAMILIES, FEW_FLOATS, FEW_HALVES
from gpuedu.ops.gemm.forecasts import (
    MODELS,
    Ranking,
    Setting,
    cheapest_first,
    corrected,
    favourites,
    forecast,
)
from gpuedu.ops.gemm.ladder import ladder
from gpuedu.ops.gemm.matrices import Product
from gpuedu.ops.gemm.rungs.rung import Rung
from gpuedu.ops.gemm.rungs.wgmma import clusters_at_once
from gpuedu.ops.gemm.tailoring import tailored

_Forecasts = list[tuple[Rung, Forecast]]  # by the formulas alone, in no order

_LOAD_COST = {"fp16": 45, "fp32": 19}  # in multiply-adds, by the type that a kernel reads
_TYPICAL_REGISTERS = 128
_FEW = 16  # rows
_CUTS_TRIED = 4
_TOO_SHORT_TO_CUT = 30e-6  # seconds
_WORTH_A_CUT = 0.98  # of the time of one kernel, since a forecast can be a little off


@dataclass(frozen=True)
class Cut:
    """C in two: a part that fills its waves, and a strip that would have started one more."""

    rows: bool  # whether the strip is C's last rows, or its last columns
    at: int

    def parts(self, product: Product) -> tuple[Product, Product]:
        facing = product if self.rows else product.T
        first, strip = facing.band(0, self.at), facing.band(self.at, facing.a.rows)
        return (first, strip) if self.rows else (first.T, strip.T)


@dataclass(frozen=True, repr=False)
class Choice(Explained):
    gpu: GPU
    shape: tuple[int, int, int]
    dtype: str
    ranking: Ranking
    cut: Cut | None = None  # if there is one, `rung` takes the first part
    strip: "Choice | None" = None

    @property
    def rung(self) -> Rung:
        return self.ranking[0][0]

    def sentence(self) -> str:
        shape = "×".join(map(str, self.shape))
        return f"For {shape} in {self.dtype.upper()} on {self.gpu}, gemm runs {self.rung}."

    def steps(self) -> list[tuple[str, str]]:
        (rung, best), (m, n, k) = self.ranking[0], self.shape
        if self.cut:
            m, n = (self.cut.at, n) if self.cut.rows else (m, self.cut.at)
        tile = (rung.tile[1], rung.tile[0]) if rung.swapped else rung.tile
        inside = tiling(self.gpu, m, n, k, tile).tile_efficiency
        steps = [
            ("Tiles", f"{best.tiles:,}, with {percent(inside)} of their area inside C"),
            ("Waves", f"the busiest of {self.gpu.sms} SMs takes {count(best.turns, 'turn')}"),
        ]
        if self.cut and self.strip:
            side, noun = (0, "row") if self.cut.rows else (1, "column")
            left = count(self.strip.shape[side], noun)
            steps.append(("The rest", f"to save a turn, the last {left} go to {self.strip.rung}"))
        if self.gpu.bandwidth and rung.storage(self.dtype).replace("bf", "fp") in self.gpu.peaks:
            bound = roofline(self.gpu, *self.shape, rung.storage(self.dtype)).bound
            steps.append(("Roofline", f"{bound}-bound, if each matrix moves once"))
        for other, worse in self.ranking[1:3]:
            longer = percent(worse.cost / best.cost - 1)
            steps.append(("Instead", f"{other}: {count(worse.turns, 'turn')}, {longer} longer"))
        return steps


def choose(
    gpu: object,
    m: int,
    n: int,
    k: int,
    dtype: object = "fp16",
    transposed: str = "",
    batch: int = 1,
) -> Choice:
    """Forecast the time of every kernel in the best family that this GPU runs, and rank them.

    `transposed` holds "A" or "B" if that one is stored by columns, as B is in `x @ W.T`.
    """
    ladder(dtype)  # refuses a type that has no kernels
    plan = tiling(gpu, m, n, k)
    if transposed not in ("", "A", "B", "AB"):
        raise ValueError('transposed must be "", "A", "B" or "AB"')
    sizes = plan.m, plan.n, plan.k
    product = Product.plain(*sizes, find_dtype(dtype), transposed, whole("batch", batch))
    return ranked(find_gpu(gpu), product)


def ranked(gpu: GPU, product: Product) -> Choice:
    setting, dtype = Setting(gpu, product), product.a.dtype
    family = _family(gpu, dtype)
    few = _for_few_rows(gpu, product, family[0].storage(dtype))
    if type(family[0]) not in MODELS:  # these have only a rough forecast, which is not in seconds
        ranking = (
            _rank(setting, _forecasts(setting, few)) if few else _roughly(gpu, product, family)
        )
        return Choice(gpu, product.shape, dtype, ranking)
    forecasts = _forecasts(setting, family + few)
    single = Choice(gpu, product.shape, dtype, _rank(setting, forecasts))
    return _with_a_cut(single, setting, family, forecasts) if product.batch == 1 else single


@cache
def _family(gpu: GPU, dtype: str) -> list[Rung]:
    for family in FAMILIES[dtype]:
        if rungs := [rung.fitted(gpu) for rung in family if not rung.obstacle(gpu, dtype)]:
            return [rung for rung in rungs if rung.storage(dtype) == dtype] or rungs
    raise ValueError(f"gpu must have compute capability 7.0 or later, and {gpu} has {gpu.arch.cc}")


def _for_few_rows(gpu: GPU, product: Product, storage: str) -> list[Rung]:
    rows, dtype = product.a.rows, product.a.dtype
    rungs = {"fp16": FEW_HALVES, "bf16": FEW_HALVES, "fp32": FEW_FLOATS}.get(storage, [])
    if rows > _FEW or storage != dtype or not (rungs and rungs[0].reads(product.b, "B")):
        return []
    return [rung for rung in rungs if not rung.obstacle(gpu, dtype)]


def _forecasts(setting: Setting, rungs: list[Rung]) -> _Forecasts:
    made = tailored(setting.product, setting.sms, rungs)
    return [(rung, forecast(setting, rung)) for rung in (*rungs, *made)]


def _rank(setting: Setting, forecasts: _Forecasts) -> Ranking:
    likely = favourites(forecasts)
    return cheapest_first((rung, corrected(setting, rung, first)) for rung, first in likely)


def _roughly(gpu: GPU, product: Product, rungs: list[Rung]) -> Ranking:
    def guess(rung: Rung) -> Forecast:
        (m, n, k), rows = product.shape, rung.tile[0]
        m = ceil_div(m, rows) * rows * product.batch  # as if the batch were stacked
        fit = occupancy(gpu, rung.threads, _TYPICAL_REGISTERS, rung.dynamic_shared).blocks
        return shared_sm(
            gpu, m, n, k, rung.tile, _LOAD_COST[rung.dtypes[0]], rung.threads // WARP, fit
        )

    return cheapest_first((rung, guess(rung)) for rung in rungs)


def _with_a_cut(
    single: Choice, setting: Setting, family: list[Rung], forecasts: _Forecasts
) -> Choice:
    """The same choice, unless a second kernel for the last strip of C saves enough time."""
    product, best, least = setting.product, single, single.ranking[0][1].cost * _WORTH_A_CUT
    if least < _TOO_SHORT_TO_CUT:
        return single
    hopes = []
    for rung, uncut in forecasts:
        for cut in _cuts(setting, rung, uncut):  # at best, the strip goes as fast as the rest
            share = cut.at / (setting.m if cut.rows else setting.n)
            hopes.append((uncut.cost * (1 - 1 / uncut.turns) / share, rung, cut))
    for hope, rung, cut in sorted(hopes, key=lambda each: each[0])[:_CUTS_TRIED]:
        if hope >= least:
            break
        first, strip = cut.parts(product)
        part = Setting(setting.gpu, first, setting)
        most = corrected(part, rung, forecast(part, rung))
        last = Setting(setting.gpu, strip, setting)
        rest = _rank(last, _forecasts(last, family))
        if (cost := most.cost + rest[0][1].cost) < least:
            ranking = (rung, replace(most, cost=cost)), *single.ranking
            for_strip = Choice(single.gpu, strip.shape, single.dtype, rest)
            best, least = replace(single, ranking=ranking, cut=cut, strip=for_strip), cost
    return best


def _cuts(setting: Setting, rung: Rung, uncut: Forecast) -> Iterator[Cut]:
    """The most of C that this rung could do in one turn fewer, by rows and by columns."""
    if uncut.turns == 1 or getattr(rung, "splits", 1) > 1 or min(rung.tile) < 128:
        return
    down, across = getattr(rung, "cluster", (1, 1))
    height, width = rung.tile[0] * down, rung.tile[1] * across
    if rung.swapped:
        height, width = width, height
    room = (uncut.turns - 1) * clusters_at_once(setting.sms, down * across)
    for rows, side, unit, in_a_line in (
        (True, setting.m, height, ceil_div(setting.n, width)),
        (False, setting.n, width, ceil_div(setting.m, height)),
    ):
        if 0 < (at := room // in_a_line * unit) < side:
            yield Cut(rows, at)
