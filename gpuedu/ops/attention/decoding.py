"""How "best" takes a few queries past a long cache: the parts of the keys, and their joining."""

from gpuedu.cuda.kernel import Kernel, Launch, Plan, Pointer, starts_early
from gpuedu.hardware import BYTES, GPU, WARP
from gpuedu.models.rounding import ceil_div, power_of_two, round_up
from gpuedu.ops.attention.heads import Heads, source

OLDEST = 80  # for cp.async
ROWS, KEYS = 16, 64  # of a tile. mma takes no fewer queries.
MOST_QUERIES = 64  # past which a taller tile wins, by reading the keys less often
BLOCKS_ON_AN_SM = 3  # enough to keep an H100's DRAM busy. More only make more parts to join.
CHUNK = 8  # values of the result, which a lane of join_parts stores at once
PARTS_FOR_A_LANE = 4  # since it has so many loads in flight


def suits(gpu: GPU, work: Heads) -> bool:
    """Under a causal mask a few queries see only a few keys, so there is nothing to share out."""
    idle_sms = work.queries <= MOST_QUERIES and work.tiles(ROWS) <= gpu.sm_count()
    return gpu.arch.number >= OLDEST and not work.causal and (work.queries <= ROWS or idle_sms)


def plan(gpu: GPU, work: Heads) -> Plan:
    wanted = max(round(BLOCKS_ON_AN_SM * gpu.sm_count() / work.tiles(ROWS)), 1)
    span = round_up(ceil_div(work.keys, wanted), KEYS)
    parts = ceil_div(work.keys, span)
    q, k, v, out, scratch = map(Pointer, range(5))

    kernel = _kernel(gpu, work, "flash_decoding", (WARP, 1), work.tile_bytes(ROWS, KEYS))
    arguments = q, k, v, out, work.sizes, scratch if parts > 1 else out, span
    launch = Launch(kernel, (work.tiles(ROWS), parts, 1), arguments)
    if parts == 1:  # it stores the result itself
        return Plan((launch,))

    chunks, queries = work.size // CHUNK, work.tiles(1)
    lanes = power_of_two(ceil_div(parts, PARTS_FOR_A_LANE))
    block = min(max(lanes, WARP // chunks), WARP), chunks  # whole warps, since they shuffle
    arguments_to_join = scratch, out, work.sizes, parts
    join = Launch(_kernel(gpu, work, "join_parts", block), (queries, 1, 1), arguments_to_join)
    part_bytes = (work.size + CHUNK) * BYTES["fp32"]  # key_parts.cuh's Part, with its padding
    return Plan((launch, join), scratch=(queries * parts * part_bytes,))


def _kernel(gpu: GPU, work: Heads, name: str, block: tuple[int, int], shared: int = 0) -> Kernel:
    macros = work.macros(ROWS, BN=KEYS, WM=ROWS, BF16=int(work.dtype == "bf16"))
    return Kernel(source(name), name, macros, (*block, 1), shared=shared, early=starts_early(gpu))
