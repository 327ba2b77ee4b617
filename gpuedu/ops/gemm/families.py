"""The kernels among which "best" chooses. The first family that a GPU can run is the one used."""

from itertools import product

from gpuedu.ops.gemm.rungs.few_rows import FewRows, MmaFewRows
from gpuedu.ops.gemm.rungs.mma import MmaPipelined, MmaSwizzled
from gpuedu.ops.gemm.rungs.pipelined import WarpTilePipelined
from gpuedu.ops.gemm.rungs.rung import Rung
from gpuedu.ops.gemm.rungs.scalar import RegisterTile
from gpuedu.ops.gemm.rungs.vector import WarpTile
from gpuedu.ops.gemm.rungs.wgmma import CLUSTERS, SPLITS, WgmmaPersistent, WgmmaSplitK

_TILES = [
    *product([64], (32, 64, 96, 128, 192, 256)),
    *product([128], range(32, 257, 32)),
    *product([192], range(64, 193, 32)),
    *product([256], (64, 96, 128)),
]
_CLUSTERED = [
    *product(_TILES, CLUSTERS),
    *product([(64, 192), (128, 192), *product((128, 192), (64, 96, 128, 160))], [(2, 2)]),
    *product([(128, 64), (192, 64), (256, 64), (192, 96)], [(1, 4)]),
    *product([(64, 96), (64, 128), (64, 192), (64, 256)], [(4, 1)]),
]
_SPLIT_TILES = [
    *product([64], (32, 64, 128, 256)),
    *product([128], (64, 128, 192, 256)),
    *product([192], (128, 192)),
]

HOPPER: list[Rung] = [
    *(WgmmaPersistent(tile, cluster=cluster) for tile, cluster in _CLUSTERED),
    *(WgmmaSplitK(tile, splits=splits) for tile in _SPLIT_TILES for splits in SPLITS),
    # These have rings short enough to share an SM with another block, or with the kernel before.
    *(
        WgmmaPersistent(tile, stages, (1, 1))
        for tile, stages in [((64, 64), 5), ((64, 96), 5), ((64, 128), 4), ((128, 64), 3)]
    ),
    *(
        WgmmaSplitK(tile, stages, splits)
        for tile, stages in [((64, 64), 6), ((64, 128), 4), ((128, 64), 4)]
        for splits in (2, 4, 8)
    ),
]
AMPERE: list[Rung] = [
    MmaPipelined((256, 128), (64, 64)),
    MmaPipelined((128, 128), (64, 32)),
    MmaPipelined((64, 64), (32, 32)),
]
TURING: list[Rung] = [MmaSwizzled((128, 128), (64, 32)), MmaSwizzled((64, 64), (32, 32))]
FP32: list[Rung] = [
    WarpTile(tile, each)
    for tile, each in [
        ((128, 128), (8, 8)),
        ((64, 128), (8, 8)),
        ((128, 64), (8, 8)),
        ((64, 64), (8, 4)),
        ((32, 128), (8, 4)),
        ((16, 64), (4, 4)),
    ]
]
AMPERE_FP32: list[Rung] = [
    WarpTilePipelined(tile, each)
    for each, tiles in {
        (16, 8): [(128, 128)],
        (12, 8): [(96, 128)],
        (8, 12): [(128, 96)],
        (8, 8): [(64, 128), (128, 64)],
        (12, 4): [(96, 64)],
        (8, 4): [(64, 64), (32, 128), (128, 32)],
        (4, 4): [(32, 64), (16, 64)],
    }.items()
    for tile in tiles
]
FP64: list[Rung] = [RegisterTile((64, 64), (4, 4)), RegisterTile((32, 32), (2, 2))]

# These join a family where A has few rows, and B lies by columns.
FEW_HALVES: list[Rung] = [
    MmaFewRows((rows, columns), warps)
    for rows in (8, 16, 32)
    for columns in (16, 32)
    for warps in (4, 8)
]
FEW_FLOATS: list[Rung] = [
    FewRows((rows, columns), warps)
    for rows in (1, 2, 4, 8, 16)
    for columns in (2, 4)
    for warps in (2, 4, 8)
    if (rows, columns, warps) != (4, 4, 2)  # which the forecast overrates
]

FAMILIES: dict[str, list[list[Rung]]] = {
    "fp16": [HOPPER, AMPERE, TURING, FP32],
    "bf16": [HOPPER, AMPERE, FP32],
    "fp8": [HOPPER, AMPERE, FP32],
    "fp32": [AMPERE_FP32, FP32],
    "fp64": [FP64],
}
