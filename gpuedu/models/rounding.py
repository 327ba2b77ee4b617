"""Whole numbers of units: tiles, warps, waves."""


def ceil_div(amount: int, unit: int) -> int:
    return -(-amount // unit)


def round_up(amount: int, unit: int) -> int:
    return ceil_div(amount, unit) * unit


def power_of_two(least: int) -> int:
    """The first that is at least so much."""
    return 1 << (least - 1).bit_length()
