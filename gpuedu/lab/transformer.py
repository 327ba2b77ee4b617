"""A language model in plain PyTorch, with seeded random weights, to time beside `size_model`."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import pairwise
from random import Random
from statistics import median
from time import perf_counter, sleep
from typing import Any

from gpuedu.cuda.runtime import Unavailable
from gpuedu.hardware import DTYPES
from gpuedu.lab.apparatus import SEED
from gpuedu.lab.recording import Row
from gpuedu.models.rounding import ceil_div
from gpuedu.models.transformer.shape import Experts, Transformer
from gpuedu.models.transformer.sizing import ModelSize, size_model
from gpuedu.models.transformer.sources import PRESETS
from gpuedu.models.wording import scaled

EPSILON = 1e-6
STACK_BYTES, FEWEST_LAYERS, MOST_LAYERS = 10**9, 2, 16  # so that no layer is still in L2
FEWEST_ROUTED = 6  # layers with experts, since how many a few tokens choose is a matter of luck
BUDGET, FEWEST_REPLAYS, MOST_REPLAYS = 0.1, 3, 15  # seconds of GPU time, and counts
TOLERANCE = 0.02  # between a graph's result and the same calls without it
MOST_FLOP, MOST_TOKENS, MOST_CACHE = 1e13, 32768, 2e9  # in one layer of a drawn case
COMPILERS = 10  # threads
SETTLING = 2e-12  # seconds for each byte that is freed, which is twice what an H100 needs

Case = tuple[Any, ModelSize, str]
Mark = Callable[[str], object]  # called after each operation, with the name that `size_model` uses


def unmarked(name: str) -> None:
    pass


class Parts:
    """What a layer and a whole model both need. `kind` is a device and a dtype."""

    def __init__(self, model: Transformer, **kind: Any) -> None:
        self.torch, self.F = import_module("torch"), import_module("torch.nn.functional")
        self.model, self.kind = model, kind
        self.gain = self.torch.ones(model.hidden, **kind)
        self.shift = self.torch.zeros(model.hidden, **kind)

    def drawn(self, *shape: int, spread: float = 1) -> Any:
        return self.torch.empty(*shape, **self.kind).normal_(std=spread)

    def matrix(self, *shape: int, part: str = "") -> tuple[Any, Any]:
        """Weights of … × outputs × inputs, and a bias if this part of the model has one."""
        bias = self.drawn(shape[-2], spread=0.1) if part in self.model.biases else None
        return self.drawn(*shape, spread=shape[-1] ** -0.5), bias

    def norm(self, x: Any) -> Any:
        if "norm" in self.model.biases:
            return self.F.layer_norm(x, x.shape[-1:], self.gain, self.shift, EPSILON)
        return self.F.rms_norm(x, x.shape[-1:], self.gain, EPSILON)


class Layer(Parts):
    """It has a full cache, whose last tokens each call writes again."""

    def __init__(self, model: Transformer, batch: int, context: int, **kind: Any) -> None:
        super().__init__(model, **kind)
        torch, size, device = self.torch, model.head_size, kind["device"]
        self.qkv = self.matrix(model.qkv_width, model.hidden, part="qkv")
        self.out = self.matrix(model.hidden, model.heads * size, part="out")
        width, stack = model.mlp_width, []
        if model.experts.layers:
            width, stack = model.experts.width, [model.experts.count]
            self.router = self.matrix(model.experts.count, model.hidden)
            self.numbers = torch.arange(model.experts.count, device=device)
        self.up = self.matrix(*stack, width * (1 + model.gated), model.hidden, part="mlp")
        self.down = self.matrix(*stack, model.hidden, width, part="mlp")
        self.qk_gain = torch.ones(model.heads + model.kv_heads, size, **kind)
        self.cache = self.drawn(batch, 2 * model.kv_heads, context, size)
        rates = 10000 ** -(torch.arange(0, size, 2, device=device) / size)
        angles = torch.outer(torch.arange(context, device=device), rates)
        self.cos = torch.stack([angles.cos(), angles.cos()], 1)[:, None].to(**kind)
        self.sin = torch.stack([-angles.sin(), angles.sin()], 1)[:, None].to(**kind)

    def __call__(self, x: Any, mark: Mark = unmarked) -> Any:  # batch × new tokens × hidden
        for block in self.attention, self.experts if self.model.experts.layers else self.mlp:
            y = self.norm(x)
            mark("Norm")
            y = block(y, mark)
            if self.model.norms == 4:
                y = self.norm(y)
                mark("Norm")
            x = x + y
            mark("Residual add")
        return x

    def attention(self, x: Any, mark: Mark) -> Any:
        torch, F, model, new = self.torch, self.F, self.model, x.shape[1]
        qkv = F.linear(x, *self.qkv).unflatten(-1, (-1, model.head_size))  # … × heads × head size
        mark("QKV")
        qk = qkv[:, :, : model.heads + model.kv_heads]
        if model.qk_norm:
            torch.mul(F.rms_norm(qk, qk.shape[-1:], eps=EPSILON), self.qk_gain, out=qk)
            mark("QK norm")
        if model.rotary:
            halves = qk.unflatten(-1, (2, -1))
            torch.addcmul(halves * self.cos[-new:], halves.flip(-2), self.sin[-new:], out=halves)
            mark("Rotary")
        self.cache[:, :, -new:] = qkv[:, :, model.heads :].transpose(1, 2)
        mark("Cache write")
        q, (k, v) = qkv[:, :, : model.heads].transpose(1, 2), self.cache.chunk(2, 1)
        y = self.attend(q, k, v).transpose(1, 2).flatten(2)
        mark("Attention")
        y = F.linear(y, *self.out)
        mark("Attention out")
        return y

    def attend(self, q: Any, k: Any, v: Any) -> Any:  # batch × heads × tokens × head size
        """FP16 is for GPUs before Ampere, where the only fused attention has no grouped heads."""
        fused, prefill = self.F.scaled_dot_product_attention, q.shape[2] > 1
        if q.dtype != self.torch.float16:
            return fused(q, k, v, is_causal=prefill, enable_gqa=True)
        group = self.model.heads // self.model.kv_heads
        if prefill:
            return fused(q, *(x.repeat_interleave(group, 1) for x in (k, v)), is_causal=True)
        # A group's heads pose as one head's queries, so that the cache is still read once.
        return fused(q[:, :, 0].unflatten(1, (-1, group)), k, v).reshape(q.shape)

    def mlp(self, x: Any, mark: Mark) -> Any:
        y = self.F.linear(x, *self.up)
        mark("MLP up")
        y = self.activation(y)
        mark("MLP activation")
        y = self.F.linear(y, *self.down)
        mark("MLP down")
        return y

    def activation(self, y: Any) -> Any:
        if not self.model.gated:
            return self.F.gelu(y, approximate="tanh")
        gate, up = y.chunk(2, -1)
        return self.F.silu(gate) * up

    def experts(self, x: Any, mark: Mark) -> Any:
        torch, F, chosen = self.torch, self.F, self.model.experts.chosen
        tokens = x.flatten(0, 1)
        scores, choices = F.linear(tokens, *self.router).topk(chosen, sorted=False)
        in_order, order = choices.flatten().sort()
        ends = torch.searchsorted(in_order, self.numbers, right=True, out_int32=True)
        y = tokens[order // chosen]
        mark("Routing")
        y = F.grouped_mm(y, self.up[0].mT, offs=ends)
        mark("Experts up")
        y = self.activation(y)
        mark("Experts activation")
        y = F.grouped_mm(y, self.down[0].mT, offs=ends)
        mark("Experts down")
        y = torch.empty_like(y).index_copy_(0, order, y).unflatten(0, (-1, chosen))
        y = torch.bmm(scores.softmax(-1)[:, None], y).view_as(x)
        mark("Routing")
        return y


class Model(Parts):
    """From tokens to the scores of the words that might come next."""

    def __init__(self, model: Transformer, batch: int, context: int, **kind: Any) -> None:
        super().__init__(model, **kind)
        self.layers = [Layer(model, batch, context, **kind) for _ in range(model.layers)]
        self.embedding = self.drawn(model.vocabulary, model.hidden)
        self.places = None if model.rotary else self.drawn(context, model.hidden)
        self.output = self.embedding if model.tied else self.matrix(*self.embedding.shape)[0]

    def __call__(self, tokens: Any, mark: Mark = unmarked) -> Any:  # batch × new tokens
        x = self.F.embedding(tokens, self.embedding)
        if self.places is not None:
            x = x + self.places[-tokens.shape[1] :]
        mark("Embedding")
        for layer in self.layers:
            x = layer(x, mark)
        scores = self.F.linear(self.norm(x[:, -1]), self.output)
        mark("Output layer")
        return scores


class Timed:
    """One pass on the GPU: "prefill" or "decode", of the whole model or of one layer."""

    def __init__(self, size: ModelSize, which: str, whole: bool = True) -> None:
        if which not in ("prefill", "decode"):
            raise ValueError(f'which must be "prefill" or "decode", not {which!r}')
        if why := obstacle(size, whole):
            raise Unavailable(why)
        self.torch = torch = import_module("torch")
        torch.manual_seed(SEED)
        model, kind = size.config.model, _kind(size)
        shape = size.batch, size.context if which == "prefill" else 1
        before = torch.cuda.memory_allocated()
        if whole:
            self.stack: list[Any] = [Model(model, size.batch, size.context, **kind)]
            self.input = torch.randint(model.vocabulary, shape, device="cuda")
        else:
            copies = range(_copies(size))
            self.stack = [Layer(model, size.batch, size.context, **kind) for _ in copies]
            self.input = torch.randn(*shape, model.hidden, **kind)
        self.bytes: int = torch.cuda.memory_allocated() - before

    def run(self, mark: Mark = unmarked) -> Any:
        x = self.input
        for part in self.stack:
            x = part(x, mark)
        return x

    def seconds(self, graph: bool = True) -> float:
        """The median, under a CUDA graph or with Python launching each kernel."""
        launch = self._captured(unmarked).replay if graph else self.run
        [once] = self._times(launch, 1)
        repeats = min(max(int(BUDGET / once), FEWEST_REPLAYS), MOST_REPLAYS)
        return median(self._times(launch, repeats)) / len(self.stack)

    def operations(self) -> dict[str, float]:
        """The seconds of each, less an equal share of what the events add to the whole."""
        plain, marked = self.seconds(), self.between_events()
        events, total = map(sum, zip(*marked.values(), strict=True))
        return {name: s - n * (total - plain) / events for name, (n, s) in marked.items()}

    def between_events(self) -> dict[str, tuple[int, float]]:
        """The events that follow each operation, and its seconds, which include theirs."""
        marks: list[tuple[str, Any]] = []

        def mark(name: str) -> None:
            marks.append((name, self.torch.cuda.Event(enable_timing=True, external=True)))
            marks[-1][1].record()

        graph, times = self._captured(mark), defaultdict(list)
        for _ in range(FEWEST_REPLAYS):
            self._times(graph.replay, 1)
            for (_, start), (name, end) in pairwise(marks):
                times[name].append(start.elapsed_time(end) / 1e3)
        found = {}
        for name, all_replays in times.items():
            each = len(all_replays) // FEWEST_REPLAYS
            totals = [sum(all_replays[i : i + each]) for i in range(0, len(all_replays), each)]
            found[name] = each // len(self.stack), median(totals) / len(self.stack)
        return found

    def _captured(self, mark: Mark) -> Any:
        cuda = self.torch.cuda
        graph, side = cuda.CUDAGraph(), _side_stream()
        cuda.synchronize()
        with cuda.stream(side):  # the libraries choose their kernels, which a capture forbids
            expected = self.run().float()
        _free_and_settle()
        with cuda.graph(graph, stream=side):
            mark("Start")
            result = self.run(mark)
        graph.replay()
        error = float((result - expected).norm() / expected.norm())
        if not error <= TOLERANCE:
            raise AssertionError(f"under a graph, the result is out by {error:.1%}")
        return graph

    def _times(self, launch: Callable[[], object], repeats: int) -> list[float]:
        """After one more launch, which keeps the GPU busy while the others are queued."""
        events = [self.torch.cuda.Event(enable_timing=True) for _ in range(repeats + 1)]
        for event in events:
            launch()
            event.record()
        self.torch.cuda.synchronize()
        return [start.elapsed_time(end) / 1e3 for start, end in pairwise(events)]


def _kind(size: ModelSize) -> dict[str, Any]:
    """BF16, or FP16 in its place where the GPU has none, which is how `size_model` prices it."""
    torch, has_bf16 = import_module("torch"), size.gpu.arch.number >= DTYPES["bf16"].oldest
    return {"device": "cuda", "dtype": torch.bfloat16 if has_bf16 else torch.float16}


def _free_and_settle() -> None:
    """A capture frees spare memory, and for a while afterwards DRAM is a seventh slower."""
    cuda = import_module("torch").cuda
    before = cuda.memory_reserved()
    cuda.empty_cache()
    sleep((before - cuda.memory_reserved()) * SETTLING)


@cache
def _side_stream() -> Any:
    return import_module("torch").cuda.Stream()


def _layer_bytes(size: ModelSize) -> int:
    model = size.config.model
    return (2 * sum(model.projections.values()) + size.cache_bytes) // model.layers


def _copies(size: ModelSize) -> int:
    fewest = FEWEST_ROUTED if size.config.model.experts.layers else FEWEST_LAYERS
    return min(max(ceil_div(STACK_BYTES, _layer_bytes(size)), fewest), MOST_LAYERS)


def obstacle(size: ModelSize, whole: bool = True) -> str:
    """Why this cannot be timed on its GPU, or nothing if it can."""
    model, experts = size.config.model, size.config.model.experts
    if size.dtype != "bf16" or size.tensor_parallel > 1:
        return "Only BF16 on one GPU is timed."
    if min(model.spans(size.context)) < size.context:
        return "Plain PyTorch has no kernel that skips the work which a sliding window saves."
    if experts.layers and (model.dense_layers or experts.shared_width):
        return "Shared experts are not timed, and nor is a mixture of experts and plain layers."
    if experts.layers and size.gpu.arch.number not in (90, 100):
        return "Experts under a CUDA graph need compute capability 9.0 or 10.0."
    # A layer's share is doubled, to leave room for its activations.
    needed = (
        size.weight_bytes + size.cache_bytes if whole else 2 * _copies(size) * _layer_bytes(size)
    )
    if needed > (size.usable_bytes or 0):
        return f"This needs {scaled(needed, 'B')}, which the {size.gpu.name} does not have."
    return ""


def preset(random: Random) -> str:
    return random.choice([*PRESETS])


def drawn_cases(gpu: object, seed: int, config: Callable[[Random], Any] = preset) -> Iterator[Case]:
    """Without end: a config, its size at a random batch and context, and a pass."""
    random = Random(seed)

    def between(low: int, high: int) -> int:
        """Evenly on a scale of ratios. Half are powers of two."""
        power = random.uniform(low.bit_length() - 1, high.bit_length() - 1)
        return round(float(2 ** random.choice([power, round(power)])))

    while True:
        chosen, which = config(random), random.choice(["prefill", "decode"])
        if which == "prefill":
            batch, context = between(1, 8), between(64, 16384)
        else:
            batch, context = between(1, 256), between(128, 32768)
        size = size_model(gpu, chosen, batch, context)
        one, layers = getattr(size, which), size.config.model.layers
        small = sum(row.flops for row in one.operations if row.in_layer) <= MOST_FLOP * layers
        small &= one.tokens <= MOST_TOKENS and size.cache_bytes <= MOST_CACHE * layers
        if small and not obstacle(size, whole=False):
            yield chosen, size, which


def timed_layers(cases: Iterator[Case], seconds: float, operations: bool = False) -> Iterator[Row]:
    """A row for each case, with times in µs or its error, until the cases or seconds run out.

    cuDNN compiles attention for each new shape, which takes longer than timing it, and keeps the
    result for one thread. So several threads compile at once, and then time one after another.
    """
    end = perf_counter() + seconds
    with ExitStack() as stack:
        threads = [stack.enter_context(ThreadPoolExecutor(1)) for _ in range(COMPILERS)]
        while turns := [*zip(threads, cases, strict=False)]:
            wait([thread.submit(_compile, *case[1:]) for thread, case in turns])
            for thread, case in turns:
                config, size, which = case
                row = {"model": config, "pass": which, "batch": size.batch, "context": size.context}
                timing = thread.submit(_timed_layer, size, which, operations)
                error = timing.exception()
                yield row | ({"error": repr(error)} if error else timing.result())
                if perf_counter() > end:
                    return


def _compile(size: ModelSize, which: str) -> None:
    """Runs the same attention in a layer that has next to no weights."""
    torch = import_module("torch")
    kind = _kind(size)
    narrow = replace(size.config.model, hidden=64, mlp_width=64, experts=Experts())
    x = torch.zeros(size.batch, size.context if which == "prefill" else 1, narrow.hidden, **kind)
    Layer(narrow, size.batch, size.context, **kind)(x)


def _timed_layer(size: ModelSize, which: str, operations: bool) -> Row:
    layer = Timed(size, which, whole=False)
    row: Row = {"µs": round(layer.seconds() * 1e6, 2)}
    if operations:
        times = layer.between_events().items()
        row["operations"] = {name: [events, round(s * 1e6, 2)] for name, (events, s) in times}
    return row
