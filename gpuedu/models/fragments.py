"""Which thread of a warp holds which element of a tensor core's tile."""

TILE = (16, 8)  # the result of one mma.m16n8 instruction
LANES_PER_ROW = 4


def accumulator_cells(lane: int) -> list[tuple[int, int]]:
    """The (row, column) of a lane's four results, in register order."""
    row, place = divmod(lane, LANES_PER_ROW)
    return [(row + down, 2 * place + across) for down in (0, TILE[0] // 2) for across in (0, 1)]
