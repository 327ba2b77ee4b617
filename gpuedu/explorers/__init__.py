"""Widgets without a host: each declares its controls, and draws a state as SVG and a sentence."""

from gpuedu.explorers import (
    banks,
    coalescing,
    fragment,
    grid,
    hierarchy,
    ladder,
    occupancy,
    packing,
    partitions,
    pipeline,
    reuse,
    roofline,
    scheduler,
    tiles,
    traffic,
    waves,
)
from gpuedu.explorers.explorer import Explorer
from gpuedu.hardware.arguments import unknown

__all__ = ["EXPLORERS", "Explorer", "find_explorer"]

_MODULES = (
    grid,
    packing,
    reuse,
    hierarchy,
    fragment,
    tiles,
    waves,
    partitions,
    occupancy,
    scheduler,
    roofline,
    traffic,
    coalescing,
    banks,
    ladder,
    pipeline,
)

EXPLORERS: dict[str, Explorer] = {module.EXPLORER.name: module.EXPLORER for module in _MODULES}


def find_explorer(name: str, /, **start: object) -> Explorer:
    """The explorer of this name, with its controls set to `start`."""
    if not isinstance(name, str) or name not in EXPLORERS:
        raise unknown("explorer", name, EXPLORERS)
    return EXPLORERS[name].starting_at(**start)
