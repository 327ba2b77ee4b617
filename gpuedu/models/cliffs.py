"""How far a kernel is from losing a block per SM, or from gaining one."""

from bisect import bisect_left
from dataclasses import dataclass

from gpuedu.models.occupancy import Occupancy, occupancy


@dataclass(frozen=True)
class Cliffs:
    falls_at: int | None  # the least amount that fits fewer blocks
    rises_at: int | None  # the greatest amount that fits more


def vary(base: Occupancy, carveout: int | None = None, **change: int) -> Occupancy:
    """The same launch with something changed."""
    names = ("threads", "registers", "shared", "barriers")
    launch = {name: getattr(base, name) for name in names} | change
    return occupancy(base.gpu, carveout=carveout, **launch)


def cliffs(base: Occupancy, resource: str, carveout: int | None = None) -> Cliffs:
    """The nearest steps in "registers" or "shared", with everything else held still."""
    arch = base.gpu.arch
    amounts = {
        "registers": range(1, arch.registers_per_thread + 1),
        "shared": range(arch.shared_per_block + 2),
    }[resource]

    def first_with_fewer_than(blocks: int) -> int:
        # Taking more never fits more blocks, so the steps can be found by bisection.
        def fewer(amount: int) -> bool:
            return vary(base, carveout, **{resource: amount}).blocks < blocks

        return bisect_left(amounts, True, key=fewer)

    fall, rise = first_with_fewer_than(base.blocks), first_with_fewer_than(base.blocks + 1)
    return Cliffs(
        falls_at=amounts[fall] if fall < len(amounts) else None,
        rises_at=amounts[rise - 1] if rise else None,
    )
