"""What one warp's load costs, from the addresses that its lanes ask for."""

from collections.abc import Iterable

from gpuedu.hardware import WARP

SECTOR, LINE = 32, 128  # bytes
BANKS, WORD = 32, 4
LAYOUTS = "plain", "padded", "swizzled"


def strided(stride: int, size: int = WORD, offset: int = 0) -> list[int]:
    """The byte address of each lane, when lane i reads element offset + i × stride."""
    return [(offset + lane * stride) * size for lane in range(WARP)]


def touched(addresses: Iterable[int], unit: int = SECTOR) -> set[int]:
    """The sectors, or lines, that global memory must supply."""
    return {address // unit for address in addresses}


def by_bank(words: Iterable[int]) -> dict[int, list[int]]:
    """The different words wanted from each bank. Lanes that want the same word share one read."""
    banks: dict[int, list[int]] = {}
    for word in dict.fromkeys(words):
        banks.setdefault(word % BANKS, []).append(word)
    return banks


def passes(words: Iterable[int]) -> int:
    """A bank gives one word a clock, so a load takes as many clocks as its busiest bank."""
    return max(map(len, by_bank(words).values()))


def word_at(row: int, column: int, layout: str) -> int:
    """Where an element of a 32×32 tile is kept in shared memory."""
    return {
        "plain": row * BANKS + column,
        "padded": row * (BANKS + 1) + column,
        "swizzled": row * BANKS + (column ^ row),
    }[layout]
