"""Softmax, RMSNorm and attention beside PyTorch's, in BF16: checked first, then timed in turns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from random import Random
from typing import Any

from gpuedu.lab import pytorch, references
from gpuedu.lab.apparatus import SEED
from gpuedu.lab.racing import race
from gpuedu.lab.recording import Row
from gpuedu.lab.suites import spread
from gpuedu.models.transformer.config import read
from gpuedu.models.transformer.sources import PRESETS
from gpuedu.ops.attention import attention
from gpuedu.ops.rows import rms_norm, softmax

VALUES = 2**27  # in a matrix of rows: several times any L2 cache
TOKENS, WIDTH = 16_384, 2048  # of attention's whole batch, and of all its heads
EPS = 1e-6
MOST_CACHED = 2**30  # values, in a decoding step's keys and values together
DECODERS = (  # the presets whose heads it takes
    "GPT-2",
    "Llama-3.2-1B",
    "Qwen2.5-0.5B",
    "Llama-2-7B",
    "Llama-3-8B",
    "Llama-3-70B",
    "Qwen2.5-7B",
)

Rivals = dict[str, Callable[[], object]]  # ours comes first


def _normal(*shape: int) -> Any:
    torch = pytorch.torch()
    random = torch.Generator("cuda").manual_seed(SEED + len(shape))
    return torch.randn(shape, device="cuda", dtype=torch.bfloat16, generator=random)


@dataclass(frozen=True)
class Rowwise:
    operation: str
    columns: int

    def __str__(self) -> str:
        return f"{VALUES // self.columns}×{self.columns}"

    def rivals(self) -> Rivals:
        x, weight = _normal(VALUES // self.columns, self.columns), _normal(self.columns)
        out, torch = x.clone(), pytorch.torch()
        if self.operation == "softmax":
            ours, theirs = partial(softmax, x, out=out), partial(torch.softmax, x, -1)
            references.check_softmax(ours(), x)
        else:
            ours = partial(rms_norm, x, weight, EPS, out=out)
            theirs = partial(torch.nn.functional.rms_norm, x, weight.shape, weight, EPS)
            references.check_rms_norm(ours(), x, weight, EPS)
        return {"ours": ours, "a copy": partial(out.copy_, x), "PyTorch": theirs}


@dataclass(frozen=True)
class Attending:
    length: int
    size: int
    causal: bool

    @property
    def shape(self) -> tuple[int, int, int, int]:
        return max(TOKENS // self.length, 1), WIDTH // self.size, self.length, self.size

    def __str__(self) -> str:
        return "×".join(map(str, self.shape)) + " causal" * self.causal

    def rivals(self) -> Rivals:
        q, k, v = _normal(3, *self.shape)
        return _attention_rivals(q, k, v, self.causal)


@dataclass(frozen=True)
class Decoding:
    batch: int
    heads: int
    key_heads: int
    size: int
    context: int

    def __str__(self) -> str:
        return f"{self.batch}×{self.key_heads}×{self.context}×{self.size}, {self.heads} heads"

    def rivals(self) -> Rivals:
        k, v = _normal(2, self.batch, self.key_heads, self.context, self.size)
        return _attention_rivals(_normal(self.batch, self.heads, 1, self.size), k, v, causal=False)


def _attention_rivals(q: Any, k: Any, v: Any, causal: bool) -> Rivals:
    ours = partial(attention, q, k, v, causal, out=q.clone())
    # Float64 is slow at this, so only the last head is checked.
    last = slice(-1, None), slice(-1, None)
    references.check_attention(ours()[last], q[last], k[last], v[last], causal)
    back_ends = import_module("torch.nn.attention")
    attend = pytorch.torch().nn.functional.scaled_dot_product_attention

    def theirs(name: str) -> Any:
        with back_ends.sdpa_kernel(getattr(back_ends.SDPBackend, name)):
            return attend(q, k, v, is_causal=causal, enable_gqa=q.shape[1] != k.shape[1])

    flash, cudnn = partial(theirs, "FLASH_ATTENTION"), partial(theirs, "CUDNN_ATTENTION")
    return {"ours": ours, "FlashAttention-2": flash, "cuDNN": cudnn}


def _size(random: Random, low: int, high: int) -> int:
    """A power of two, a multiple of 64, or anything at all."""
    size = spread(random, low, high)
    return random.choice([1 << (size * 3 // 2).bit_length() - 1, size // 64 * 64, size])


def _rowwise(operation: str, random: Random) -> Rowwise:
    return Rowwise(operation, _size(random, 256, 131_072))


def _attending(random: Random) -> Attending:
    return Attending(_size(random, 1024, 16_384), random.choice([64, 128]), random.random() < 0.5)


def _decoding(random: Random) -> Decoding:
    while True:
        model = read(PRESETS[random.choice(DECODERS)]).model
        batch, context = spread(random, 1, 256), _size(random, 256, 131_072)
        if 2 * batch * model.kv_heads * context * model.head_size <= MOST_CACHED:
            return Decoding(batch, model.heads, model.kv_heads, model.head_size, context)


Problem = Rowwise | Attending | Decoding

PEER_SUITES: dict[str, Callable[[Random], Problem]] = {
    "softmax": partial(_rowwise, "softmax"),
    "rms_norm": partial(_rowwise, "rms_norm"),
    "attention": _attending,
    "decoding": _decoding,
}


def drawn(suite: str, count: int, seed: int) -> list[Problem]:
    random = Random(f"{suite} {seed}")
    return [PEER_SUITES[suite](random) for _ in range(count)]


def against_peers(suite: str, problem: Problem) -> list[Row]:
    """A row for each peer, with its time over ours."""
    rivals = problem.rivals()
    ours, *others = race(list(rivals.values()))
    return [
        {"suite": f"{suite} over {peer}", "shape": str(problem), "µs": ours * 1e6}
        | {"peer": theirs * 1e6, "burst": theirs / ours}
        for peer, theirs in zip(list(rivals)[1:], others, strict=True)
    ]
