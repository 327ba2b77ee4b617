"""FP32's warp tiles, whose threads both load and multiply, with several blocks on an SM."""

from typing import Any, NamedTuple

from gpuedu.hardware import WARP
from gpuedu.models.pipes import SCHEDULERS
from gpuedu.models.rounding import ceil_div
from gpuedu.ops.gemm.forecasts.common import Setting, overlapped
from gpuedu.ops.gemm.rungs.vector import WarpTile

H100_LANES = 128


class Work(NamedTuple):
    tiles: int
    turns: int  # blocks that the busiest SM has to do
    full_rounds: int  # in each of which it holds as many as fit
    fit: int
    left_over: int  # blocks in its last round
    warps: float  # of one block, for each scheduler
    slices: int
    multiplies: float  # by a thread, for a slice, in clocks of its scheduler
    loads: float  # of global memory
    small_outputs: int  # of a thread, if they are stored one at a time
    missing: float
    from_memory: float
    parts: int  # of K, if it is split
    part_bytes: float  # in clocks of memory's time


def count(at: Setting, rung: WarpTile) -> Work:
    (rows, columns), (down, across), arch = rung.tile, rung.thread_tile, at.gpu.arch
    part = rung.part(at.m, at.n, at.k, at.batch)
    parts = ceil_div(at.k, part)
    tiles = ceil_div(at.m, rows) * ceil_div(at.n, columns) * at.batch
    turns = ceil_div(tiles * parts, at.sms)
    fit = min(
        arch.registers_per_sm // (rung.usual_registers * rung.threads),
        arch.shared_per_sm // (rung.dynamic_shared + arch.shared_reserve),
    )
    return Work(
        tiles=tiles,
        turns=turns,
        full_rounds=turns // fit,
        fit=fit,
        left_over=turns % fit,
        warps=rung.threads / WARP / SCHEDULERS,
        slices=ceil_div(part, rung.depth),
        multiplies=rung.depth * down * across * H100_LANES / arch.lanes["fp32"],
        loads=rung.depth * (rows + columns) / 4 / rung.threads,
        small_outputs=down * across * (not at.in_chunks[2]),
        missing=at.missing,
        from_memory=at.from_memory,
        parts=parts * (parts > 1),
        part_bytes=(parts > 1) * parts * at.m * at.n * 4 / at.bandwidth,
    )


def clocks(work: Work, price: Any) -> Any:
    busy = work.multiplies * price.multiply + work.loads * price.load + price.slice
    alone = busy * price.alone + work.missing * price.miss
    epilogue = work.small_outputs * price.small_output

    def one_round(blocks: Any) -> Any:
        mainloop = work.slices * overlapped(price.slice_overlap, blocks * work.warps * busy, alone)
        return mainloop + blocks * work.warps * epilogue

    one_sm = work.full_rounds * one_round(work.fit)
    one_sm += (work.left_over > 0) * one_round(work.left_over)
    adding = (work.parts > 0) * price.add + work.parts * price.part + work.part_bytes * price.bytes
    return price.start + overlapped(price.overlap, one_sm, work.from_memory * price.memory) + adding
