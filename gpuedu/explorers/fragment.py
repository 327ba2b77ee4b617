"""The 16×8 result of one tensor-core instruction, and which thread holds each element."""

from gpuedu.explorers.controls import Slider
from gpuedu.explorers.explorer import Explorer
from gpuedu.explorers.picture import INK, ORANGE, Picture
from gpuedu.hardware import WARP
from gpuedu.models.explained import listing
from gpuedu.models.fragments import TILE, accumulator_cells

CELL_WIDTH, CELL_HEIGHT, LEFT, TOP = 32, 18, 24, 38


def draw(lane: int) -> tuple[Picture, str]:
    rows, columns = TILE
    picture, inset = Picture(height=TOP + rows * CELL_HEIGHT + 2), Picture(unit="")
    picture.text(50, 14, "Each element shows the lane that holds it", anchor="middle")
    for row in range(rows):
        inset.text(LEFT - 6, TOP + row * CELL_HEIGHT + 12, row, "end", size=11, faint=True)
    for column in range(columns):
        inset.text(LEFT + (column + 0.5) * CELL_WIDTH, TOP - 5, column, "middle", 11, faint=True)
    for owner in range(WARP):
        paint = (
            (ORANGE, 0.7) if owner == lane else (INK, 0.14 if (owner + owner // 4) % 2 else 0.05)
        )
        for row, column in accumulator_cells(owner):
            x, y = LEFT + column * CELL_WIDTH, TOP + row * CELL_HEIGHT
            inset.box(x, y, CELL_WIDTH - 1, CELL_HEIGHT - 1, *paint)
            inset.text(x + CELL_WIDTH / 2, y + 13, owner, "middle", size=11, bold=owner == lane)
    picture.centre(inset, LEFT + columns * CELL_WIDTH)
    cells = listing([f"C[{row}, {column}]" for row, column in accumulator_cells(lane)])
    return picture, f"Lane {lane} holds {cells}."


EXPLORER = Explorer(
    "fragment", "A warp shares a tensor-core tile", (Slider("lane", "Lane", 5, 0, WARP - 1),), draw
)
