"""Hopper's kernels, in which fetching a slice overlaps with multiplying the last."""

from typing import Any, NamedTuple

from gpuedu.cuda.arrays import WIDEST_ACCESS as CHUNK
from gpuedu.hardware import BYTES
from gpuedu.models.access import LINE, SECTOR
from gpuedu.models.rounding import ceil_div, round_up
from gpuedu.ops.gemm.forecasts.common import Setting, overlapped
from gpuedu.ops.gemm.rungs.parts import WgmmaParts
from gpuedu.ops.gemm.rungs.wgmma import (
    HOPPER,
    ROW_BYTES,
    WgmmaSpecialised,
    clusters_at_once,
    side_by_side,
)

GROUP_ROWS = 64  # of a tile, for each warpgroup


class Fetch(NamedTuple):
    """One operand's part of a slice."""

    lines: float  # that this block asks for
    split_sectors: float  # rows among those that start part-way through a sector
    arriving: float  # rows, whoever asked for them


class Work(NamedTuple):
    tiles: int
    turns: int  # tiles, or parts of one, that the busiest SM has to do
    rounds: int  # fewer, if two blocks share an SM
    crowd: float  # the share of the SMs that is at work, on average
    slices: int  # in a turn
    multiplying: float  # clocks for a slice, at the tensor cores' peak
    reading: float  # and at shared memory's
    lone_sums: float  # FP8's additions for a slice, if no other warpgroup multiplies meanwhile
    a_lines: float
    b_lines: float
    lone_b_lines: float  # fewer, the more of its neighbours are asking for the same ones
    split_sectors: float
    arriving: float
    ahead: int  # slices on their way
    missing: float
    from_memory: float
    crossing: float  # clocks to bring what several clusters read to both halves of L2
    copying: float  # clocks at memory's peak, for operands that TMA cannot read
    outputs: int  # of a tile
    wide: bool  # whether it has more than two warpgroups, and so one outbox for each warp
    narrow: bool  # whether its boxes are half as wide as they could be, or must be turned round
    ragged: bool  # whether C's rows start part-way through a sector
    carried: bool  # or even part-way through a chunk, where TMA cannot store
    late: bool  # whether it must wait for the kernel before it to leave the SM
    multicast: bool
    splits: int
    in_scratch: bool  # whether the parts meet there, for a second kernel to add up


def count(at: Setting, rung: WgmmaSpecialised) -> Work:
    at = at.swapped if rung.swapped else at
    (rows, columns), (share_a, share_b) = rung.tile, rung.sharing
    splits, size = getattr(rung, "splits", 1), BYTES[at.product.a.dtype]
    down, across = ceil_div(at.m, rows * share_b), ceil_div(at.n, columns * share_a)
    tiles, in_scratch = down * across * at.batch * share_a * share_b, isinstance(rung, WgmmaParts)
    in_a_cluster = share_a * share_b * (1 if in_scratch else splits)
    turns = ceil_div(tiles * splits // in_a_cluster, clusters_at_once(at.sms, in_a_cluster))
    two_fit = 2 * (rung.dynamic_shared + HOPPER.shared_reserve) <= HOPPER.shared_per_sm
    a = _fetch(at.m, rows, share_a, size == 1 or not at.turned[0], at.alignments[0])
    b = _fetch(at.n, columns, share_b, size == 1 or at.turned[1], at.alignments[1])
    reread = ((across > 1) * at.m + (down > 1) * at.n) * at.k * size * at.batch
    copied = at.m * (at.alignments[0] < CHUNK) + at.n * (at.alignments[1] < CHUNK)
    groups = rows // GROUP_ROWS
    return Work(
        tiles=tiles,
        turns=turns,
        rounds=ceil_div(turns, 2 if two_fit and splits > 1 else 1),
        crowd=tiles * splits / (turns * at.sms),
        slices=ceil_div(ceil_div(at.k * size, ROW_BYTES), splits),
        multiplying=groups * 2 * columns,
        reading=groups * (GROUP_ROWS + columns),
        lone_sums=columns * (groups == 1 and size == 1),
        a_lines=a.lines,
        b_lines=b.lines,
        lone_b_lines=b.lines / (1 if splits > 1 else min(down, 8)),
        split_sectors=a.split_sectors + b.split_sectors,
        arriving=a.arriving + b.arriving,
        ahead=rung.ring - 1,
        missing=at.missing,
        from_memory=at.from_memory,
        crossing=reread / at.bandwidth * at.straying * (1 - at.missing),
        copying=copied * at.k * size * at.batch / at.bandwidth,
        outputs=min(at.m, rows) * columns,
        wide=groups > 2 * rung.bands,
        narrow=rung.swapped or 2 * side_by_side(columns) < ROW_BYTES,
        ragged=at.alignments[2] < SECTOR,
        carried=at.alignments[2] < CHUNK,
        late=not two_fit,
        multicast=share_a * share_b > 1,
        splits=splits,
        in_scratch=in_scratch,
    )


def _fetch(side: int, width: int, sharers: int, along_k: bool, alignment: int) -> Fetch:
    alignment = alignment if alignment >= CHUNK else LINE  # it will have been copied
    row_bytes = ROW_BYTES if along_k else 2 * side_by_side(width)
    if not along_k:
        width = round_up(width, side_by_side(width))
    elif sharers == 1:
        width = min(side, width)
    asked = width * ROW_BYTES / row_bytes / sharers
    straddling = max(row_bytes - alignment, 0) / LINE
    return Fetch(asked * (1 + straddling), asked * (alignment < SECTOR), width)


def clocks(work: Work, price: Any) -> Any:
    split = (work.splits > 1) * (1 - work.in_scratch)  # within a cluster
    lines = work.a_lines + work.b_lines
    tensor = work.multiplying * price.multiply + work.lone_sums * price.lone_sum
    fetching = price.slice + lines * price.line + work.arriving * price.arrival
    from_l2 = work.crowd * (
        work.a_lines * price.l2_a
        + work.b_lines * price.l2_b
        + work.lone_b_lines * price.l2_lone_b
        + work.split_sectors * price.l2_sector
    )
    waiting = (price.latency + work.missing * price.miss) / work.ahead * work.rounds / work.turns
    reading = work.reading * price.read
    one_slice = overlapped(price.slice_overlap, tensor, reading, fetching, from_l2, waiting)

    one_output = price.output + work.wide * price.wide + work.narrow * price.narrow
    one_output += work.ragged * price.ragged + work.carried * price.carried
    epilogue = price.tile + work.outputs * (one_output + split * price.split_output)
    one_sm = work.turns * (work.slices * one_slice + epilogue)
    # A whole GPU at work runs into its power limit, which slows the clock.
    power = work.turns * work.crowd * work.slices * work.multiplying * price.multiply_power
    memory = work.from_memory * price.memory + work.crossing * price.crossing

    start = price.start + work.late * price.late + work.multicast * price.cluster_start
    start += work.arriving * price.first_arrival
    start += split * (work.rounds * price.split_start + work.splits * price.splits)
    start += work.in_scratch * (
        price.add + work.splits * price.part + work.outputs * price.part_output
    )
    start += work.copying * price.copy + (work.copying > 0) * price.copy_start
    return start + overlapped(price.overlap, one_sm, power, memory)
