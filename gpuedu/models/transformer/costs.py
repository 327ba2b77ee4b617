"""How long each kind of PyTorch kernel takes under a CUDA graph."""

from dataclasses import dataclass, field
from math import ceil, erf, floor, log2, sqrt

from gpuedu.hardware import BYTES, GPU
from gpuedu.models import generations
from gpuedu.models.advisor import advise_on
from gpuedu.models.cublas import overlapped
from gpuedu.models.rounding import ceil_div
from gpuedu.models.transformer.rates import Rates
from gpuedu.models.workload import Workload

MICROSECOND = 1e-6
STREAMING = 0.95  # of DRAM's bandwidth: more than a copy gets, since some of the input is in L2
LARGE = 8192  # the side of a product that runs as fast as any
TILE = 128  # queries or keys in attention, and rows of an expert's product
FULL_HEAD = 128
SHORTEST_SPLIT = 256  # keys
HEADS_ON_AN_SM = 2  # full ones, in decoding, where their tiles fill its shared memory
FEWEST_SORTED, MOST_SORTED = 32, 8192  # outside these, a sort's time hardly changes


@dataclass(frozen=True)
class Cost:
    seconds: float
    start: float  # the part of that which is paid whatever the size
    flops: float
    bytes: float

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(*(mine + getattr(other, name) for name, mine in vars(self).items()))


def _started(microseconds: float, working: float, flops: float, moved: float) -> Cost:
    return Cost(microseconds * MICROSECOND + working, microseconds * MICROSECOND, flops, moved)


@dataclass(frozen=True)
class Costs:
    gpu: GPU
    dtype: str  # of the activations and the cache
    rates: Rates = field(default_factory=Rates)

    def product(self, m: int, n: int, k: int, dtype: str) -> Cost:
        rates, flops, moved = self.rates, 2 * m * n * k, (m * k + k * n + m * n) * BYTES[dtype]
        start = self._advised(1, 64, 64, dtype)
        working = max(self._advised(m, n, k, dtype) - start, 0)
        if self.gpu.arch.number == 90:
            multiplying = flops / self.gpu.flops_per_second(dtype)
            busy = multiplying**2 / (multiplying**2 + self._reading(moved, 1) ** 2)
            long = working**2 / (working**2 + (rates.burst * MICROSECOND) ** 2)
            if BYTES[dtype] == 2:
                start = rates.product_start * MICROSECOND
                cold = rates.cold + rates.short_cold * (1 - long)
                working *= busy * rates.busy + (1 - busy) * cold
                working *= 1 - 4 * busy * (1 - busy) * rates.ridge
            working *= 1 + rates.throttled * busy * long
        return Cost(start + working, start, flops, moved) + self._narrowing(m, n, k, dtype)

    def experts(self, groups: float, rows: float, n: int, k: int, dtype: str) -> Cost:
        """Each has about `rows` tokens, give or take the root of that."""
        rates, m = self.rates, round(groups * rows)
        moved = (m * k + groups * k * n + m * n) * BYTES[dtype]
        tiles = max(round(rows / TILE), 1)
        over = (1 + erf((rows - tiles * TILE) / sqrt(2 * rows))) / 2  # the share that need one more
        padded = min(2 * rows, (tiles + over) * TILE)
        work = 2 * groups * padded * n * (k + rates.experts_depth)
        multiplying = work / (rates.experts_share * self._top_speed(dtype))
        # Where only some do, it takes longer, as if their blocks fell out of step and missed in L2.
        again = rates.experts_uneven * 4 * over * (1 - over) * groups * k * n * BYTES[dtype]
        reading = self._reading(moved + again, rates.experts_bandwidth)
        power = rates.experts_overlap
        working = (multiplying**power + reading**power) ** (1 / power)
        cost = _started(rates.experts_start, working, 2 * m * n * k, moved)
        return cost + self._narrowing(m, n, k, dtype)

    def routing(self, tokens: int, chosen: int, hidden: int) -> Cost:
        """All but the router's product: choose, sort by expert, gather, put back and mix."""
        rates, values = self.rates, tokens * hidden
        doublings = log2(min(max(tokens * chosen, FEWEST_SORTED), MOST_SORTED) / FEWEST_SORTED)
        moved = (5 * chosen + 1) * values * BYTES[self.dtype]
        issuing = self._issuing(values * (chosen * rates.moving_clocks + rates.mixing_clocks))
        start = rates.routing_start + rates.sorting * doublings
        return _started(start, max(issuing, self._reading(moved)), 0, moved)

    def elementwise(self, values: int, *passes: int) -> Cost:
        """A kernel for each of `passes`, which is the number of tensors it reads and writes."""
        moved = values * sum(passes) * BYTES[self.dtype]
        return _started(self.rates.stream_start * len(passes), self._reading(moved), 0, moved)

    def sliced(self, values: int, *passes: int, rotary: bool = False) -> Cost:
        """The same on slices of a tensor, where working out each value's address binds."""
        rates, moved = self.rates, values * sum(passes) * BYTES[self.dtype]
        clocks = values * len(passes) * (rates.rotary_clocks if rotary else rates.slice_clocks)
        working = max(self._issuing(clocks), self._reading(moved))
        return _started(rates.slice_start * len(passes), working, 0, moved)

    def norm(self, rows: int, columns: int, centred: bool = False) -> Cost:
        """RMSNorm, or if `centred`, LayerNorm."""
        rates, moved = self.rates, 2 * rows * columns * BYTES[self.dtype]
        slower = rates.layer_norm if centred else 1
        one_row = slower * columns * rates.column_clocks / generations.clock(self.gpu)
        issuing = self._issuing(rows * (rates.centred_clocks if centred else rates.row_clocks))
        all_rows = max(issuing, self._reading(moved, rates.norm_share))
        start = rates.norm_start * MICROSECOND
        return Cost(start + overlapped(one_row, all_rows), start + one_row, 0, moved)

    def attention(
        self, batch: int, heads: int, kv_heads: int, size: int, queries: int, span: int
    ) -> Cost:
        """Causal, in one fused kernel. Each query sees at most `span` keys."""
        if queries == 1:
            return self._decoding(batch, heads, kv_heads, size, span)
        rates, scores = self.rates, span * (2 * queries - span + 1) // 2
        # A tile works through whole blocks of keys, so the masked half of the last is wasted.
        mean, longest = scores / queries + TILE / 2 + rates.tile_keys, span + rates.tile_keys
        turns = batch * heads * ceil_div(queries, TILE) / self.gpu.sm_count()
        keys = max(turns * mean + rates.tail * longest, longest)  # on the busiest SM
        multiplying = self._scoring(TILE * keys * self.gpu.sm_count(), size)
        moved = 2 * batch * size * queries * (heads + kv_heads) * BYTES[self.dtype]
        working = overlapped(multiplying, self._reading(moved))
        return _started(rates.attention_start, working, 4 * batch * heads * size * scores, moved)

    def bound(self, flops: float, moved: float, dtype: str) -> str:
        ridge = self.gpu.flops_per_second(dtype) / self.gpu.bytes_per_second()
        return "compute" if flops >= ridge * moved else "memory"

    def _decoding(self, batch: int, heads: int, kv_heads: int, size: int, span: int) -> Cost:
        rates, scores = self.rates, batch * heads * span
        moved = 2 * batch * size * (heads + kv_heads * span) * BYTES[self.dtype]
        parts = self._parts(batch * kv_heads, span)
        start = rates.decode_start * max(size / FULL_HEAD, 1) + rates.split_start * (parts > 1)
        reading = self._caches(batch * kv_heads * parts, span / parts + rates.cache_keys, size)
        working = max(reading, self._reading(moved), self._scoring(scores, size))
        return _started(start, working, 4 * size * scores, moved)

    def _parts(self, caches: int, span: int) -> int:
        """If half of the SMs would be idle, each head's keys are halved until none is."""
        sms = self.gpu.sm_count()
        if 2 * caches > sms or span <= SHORTEST_SPLIT:
            return 1
        return 1 << min(ceil(log2(sms / caches)), floor(log2(span / TILE)))

    def _caches(self, blocks: int, keys: float, size: int) -> float:
        """One block can take keys only so fast, so a wave of few blocks leaves DRAM waiting."""
        rates = self.rates
        each = self._reading(2 * keys * size * BYTES[self.dtype], rates.cache_share)
        if self.gpu.arch.number != 90:  # PyTorch has another kernel there, whose waves are unknown
            return blocks * each
        clocks = rates.wide_key_clocks if size > FULL_HEAD else rates.key_clocks
        alone = keys * clocks / generations.clock(self.gpu)
        slots = self.gpu.sm_count() * max(HEADS_ON_AN_SM * FULL_HEAD // size, 1)
        waves, rest = divmod(blocks, slots)
        return waves * overlapped(alone, slots * each) + (rest > 0) * overlapped(alone, rest * each)

    def _scoring(self, scores: float, size: int) -> float:
        softmax = self.rates.softmax
        useful = min(size / (size + softmax) / (FULL_HEAD / (FULL_HEAD + softmax)), 1)
        speed = self.rates.attention_share * useful * self._top_speed(self.dtype)
        return 4 * size * scores / speed

    def _narrowing(self, m: int, n: int, k: int, dtype: str) -> Cost:
        """With 8-bit weights the input is first rounded to 8 bits, and the output is not."""
        wide, narrow = BYTES[self.dtype], BYTES[dtype]
        if dtype == self.dtype:
            return Cost(0, 0, 0, 0)
        moved = m * n * (wide - narrow) + m * k * (wide + narrow)
        return _started(self.rates.stream_start, self._reading(moved), 0, moved)

    def _top_speed(self, dtype: str) -> float:
        return 2 * LARGE**3 / self._advised(LARGE, LARGE, LARGE, dtype)

    def _advised(self, m: int, n: int, k: int, dtype: str) -> float:
        return advise_on(self.gpu, Workload((m, n, k)), dtype).seconds

    def _reading(self, moved: float, share: float = STREAMING) -> float:
        return moved / (share * self.gpu.bytes_per_second())

    def _issuing(self, clocks: float) -> float:
        return clocks / self.gpu.sm_count() / generations.clock(self.gpu)
