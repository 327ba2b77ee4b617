"""Which thread of a warp holds which element of a tensor core's tiles, in mma.m16n8k16."""

SHAPES = {"A": (16, 16), "B": (16, 8), "C": (16, 8)}
LANES_PER_ROW = 4


def cells(matrix: str, lane: int) -> list[tuple[int, int]]:
    """The (row, column) of each value that a lane holds, in register order.

    Every 8×8 quarter is dealt out alike: four lanes to a row, two values each. B's are transposed.
    """
    row, place = divmod(lane, LANES_PER_ROW)
    if matrix == "B":
        return [(down + 2 * place + i, row) for down in (0, 8) for i in (0, 1)]
    corners = [(down, across) for across in range(0, SHAPES[matrix][1], 8) for down in (0, 8)]
    return [(down + row, across + 2 * place + i) for down, across in corners for i in (0, 1)]


def accumulator_cells(lane: int) -> list[tuple[int, int]]:
    return cells("C", lane)
