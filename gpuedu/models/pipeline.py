"""A producer that fetches slices and a consumer that multiplies them, with a ring between."""

from dataclasses import dataclass

Span = tuple[float, float]


@dataclass(frozen=True)
class Timeline:
    fetches: list[tuple[int, Span]]  # with the stage that each fills
    multiplies: list[tuple[int, Span]]
    stores: list[Span]

    @property
    def length(self) -> float:
        return self.stores[-1][1]

    @property
    def busy(self) -> float:
        """The share of the time for which the tensor cores work."""
        return sum(end - start for _, (start, end) in self.multiplies) / self.length


def run_pipeline(
    stages: int,
    latency: float,
    multiply: float,
    store: float,
    slices: int,
    tiles: int = 1,
    persistent: bool = False,
) -> Timeline:
    """A fetch starts when its stage is free, and a multiply when its slice and the consumer are.

    A block that is not persistent cannot start fetching until the one before it has gone.
    """
    timeline, free, now = Timeline([], [], []), [0.0] * stages, 0.0
    for tile in range(tiles):
        if not persistent:
            free = [now] * stages
        for step in range(slices):
            stage = (step + tile * slices * persistent) % stages
            arrives = free[stage] + latency
            timeline.fetches.append((stage, (free[stage], arrives)))
            start = max(now, arrives)
            free[stage] = now = start + multiply
            timeline.multiplies.append((stage, (start, now)))
        timeline.stores.append((now, now + store))
        now += store
    return timeline
