"""The attention kernels, their tiles, and how each is launched. Nothing here needs a GPU."""

from dataclasses import replace

from gpuedu.cuda.kernel import Kernel, Launch, Plan, Pointer
from gpuedu.cuda.runtime import Unavailable
from gpuedu.cuda.usage import Request, Work
from gpuedu.hardware import DTYPES, GPU
from gpuedu.ops.attention import decoding, hopper
from gpuedu.ops.attention.heads import LARGEST_COUNT, Heads, source

WARP, WARPS = 32, 4  # every block has four

# The keys of a tile, by a warp's queries and the head's size. In the last, the result takes 128
# of a thread's registers, and the scores of 64 keys would spill.
KEYS = {(16, 64): 64, (16, 128): 64, (32, 64): 64, (32, 128): 32}

# In the order of the ladder, each with the first architecture that runs it.
_OLDEST = {"warp_per_query": 0, "flash": 75, "flash_pipelined": 80, "flash_wgmma": 90}
_NEWEST = {"flash_wgmma": 90}
LADDER = tuple(_OLDEST)


def oldest(kernel: str, dtype: str) -> int:
    """Only the first rung does without tensor cores, and so takes BF16 on any GPU."""
    return _OLDEST[kernel] and max(_OLDEST[kernel], DTYPES[dtype].oldest)


def runnable(gpu: GPU, dtype: str) -> list[str]:
    number = gpu.arch.number
    return [name for name in LADDER if oldest(name, dtype) <= number <= _NEWEST.get(name, number)]


def plan(gpu: GPU, kernel: str, work: Heads) -> Plan:
    names = runnable(gpu, work.dtype)
    name = names[-1] if kernel == "best" else kernel
    if name not in names:
        need = f"{oldest(name, work.dtype) / 10}{'' if name in _NEWEST else ' or later'}"
        raise Unavailable(
            f"Kernel {name} needs compute capability {need} for {work.dtype}, and {gpu} has "
            f"{gpu.arch.cc}. It can run {', '.join(names)}."
        )
    if not work.batch * work.heads * work.queries:
        return Plan(())
    work = _grouped(work)
    if kernel == "best" and decoding.suits(gpu, work):
        return decoding.plan(gpu, work)
    if name == "flash_wgmma":
        return hopper.plan(gpu, work)
    if name == "warp_per_query":
        return _plan(name, work, WARPS, 0, NUMBER=work.dtype)
    per_warp = _queries_per_warp(gpu, work)
    rows, keys = per_warp * WARPS, KEYS[per_warp, work.size]
    bf16 = int(work.dtype == "bf16")
    return _plan(name, work, rows, work.tile_bytes(rows, keys), BN=keys, WM=per_warp, BF16=bf16)


def _grouped(work: Heads) -> Heads:
    """In decoding each head has one query. A group's heads become the queries of one head, so that
    its cache is read once and not once for each of them."""
    group = work.heads // work.key_heads
    q, k, v, out = work.strides
    if work.queries > 1 or work.causal or not 0 <= q[1] <= LARGEST_COUNT:
        return work
    q, out = ((item, head * group, head) for item, head, _ in (q, out))
    return replace(work, heads=work.key_heads, queries=group, strides=(q, k, v, out))


def _queries_per_warp(gpu: GPU, work: Heads) -> int:
    """32 halves what is read from shared memory for each product, if it leaves no SM idle."""
    wide, narrow = 32, 16
    blocks = work.batch * work.heads * (work.queries // (wide * WARPS))
    fills_the_gpu = blocks >= (gpu.sms or 1)
    return wide if fills_the_gpu and gpu.arch.number >= _OLDEST["flash_pipelined"] else narrow


def _plan(name: str, work: Heads, rows: int, shared: int, /, **macros: object) -> Plan:
    block = WARPS * WARP, 1, 1
    kernel = Kernel(source(name), name, work.macros(rows, **macros), block, shared=shared)
    return Plan((Launch(kernel, (work.tiles(rows), 1, 1), (*map(Pointer, range(4)), work.sizes)),))


def rebuild(gpu: GPU, request: Request) -> Work:
    fields = dict(request)
    return plan(gpu, fields.pop("kernel"), Heads(**fields)).launches
