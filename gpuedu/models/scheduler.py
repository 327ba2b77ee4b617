"""One warp scheduler, clock by clock. It shares no formula with the closed form in issue.py."""

from collections.abc import Iterator
from dataclasses import dataclass

from gpuedu.models.pipes import Op


@dataclass(frozen=True)
class Clock:
    """What happened on one clock."""

    issued: tuple[int, Op] | None  # which warp, and what
    waiting: tuple[bool, ...]  # for each warp: its next instruction needs an unfinished result
    state: tuple[object, ...]  # everything that decides the clocks to come


def simulate(ops: tuple[Op, ...], warps: int, ilp: int) -> Iterator[Clock]:
    """Endless clocks. Of the warps that can issue, the one that has waited longest goes."""
    program = ops * ilp  # one instruction for each chain, then round again
    place = [0] * warps
    result_at = [[0] * len(program) for _ in range(warps)]
    free_at = {op.pipe: 0 for op in ops}
    queue = list(range(warps))
    now = 0
    while True:
        waiting = tuple(result_at[warp][place[warp]] > now for warp in range(warps))
        issued = None
        for warp in queue:
            op = program[place[warp]]
            if not waiting[warp] and free_at[op.pipe] <= now:
                issued = warp, op
                free_at[op.pipe] = now + op.interval
                result_at[warp][place[warp]] = now + op.latency
                place[warp] = (place[warp] + 1) % len(program)
                queue.remove(warp)
                queue.append(warp)
                break
        # Warps are alike and so are a warp's rounds, so the state names neither.
        pending = [_from(place[warp], result_at[warp], now) for warp in queue]
        places = [place[warp] % len(ops) for warp in queue]
        yield Clock(issued, waiting, (*pending, *places, _from(0, [*free_at.values()], now)))
        now += 1


def _from(first: int, times: list[int], now: int) -> tuple[int, ...]:
    return tuple(max(time - now, 0) for time in times[first:] + times[:first])


def steady_rate(ops: tuple[Op, ...], warps: int, ilp: int) -> float:
    """Instructions per clock once the scheduler has settled into a repeating pattern."""
    seen: dict[tuple[object, ...], tuple[int, int]] = {}
    clocks = simulate(ops, warps, ilp)
    now = issued = 0
    while True:
        clock = next(clocks)
        now, issued = now + 1, issued + (clock.issued is not None)
        if clock.state in seen:
            then, before = seen[clock.state]
            return (issued - before) / (now - then)
        seen[clock.state] = now, issued
