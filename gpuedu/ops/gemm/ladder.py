"""The rungs that `gemm` knows by name, in the order in which the book climbs them."""

from gpuedu.hardware import find_dtype
from gpuedu.hardware.arguments import unknown
from gpuedu.ops.gemm.rungs.few_rows import FewRows, MmaFewRows
from gpuedu.ops.gemm.rungs.mma import MmaPipelined, MmaPlain, MmaSwizzled
from gpuedu.ops.gemm.rungs.parts import WgmmaParts
from gpuedu.ops.gemm.rungs.pipelined import WarpTilePipelined
from gpuedu.ops.gemm.rungs.rung import Rung
from gpuedu.ops.gemm.rungs.scalar import Naive, RegisterTile, SharedTile, Uncoalesced
from gpuedu.ops.gemm.rungs.swapped import SwappedParts, SwappedPersistent, SwappedSplitK
from gpuedu.ops.gemm.rungs.vector import VectorLoads, WarpTile
from gpuedu.ops.gemm.rungs.wgmma import WgmmaPersistent, WgmmaSpecialised, WgmmaSplitK, WgmmaTma


def _named(*rungs: Rung) -> dict[str, Rung]:
    return {rung.name: rung for rung in rungs}


_SCALAR = Uncoalesced(), Naive(), SharedTile()
_FP32 = _named(*_SCALAR, RegisterTile(), VectorLoads(), WarpTile())
_TENSOR = _named(
    MmaPlain(),
    MmaSwizzled(),
    MmaPipelined(),
    WgmmaTma(),
    WgmmaSpecialised(),
    WgmmaPersistent(),
    WgmmaSplitK(),
)

CLASSES = {type(rung).__name__: type(rung) for rung in [*_FP32.values(), *_TENSOR.values()]}
_ON_NO_LADDER = (
    FewRows,
    MmaFewRows,
    WarpTilePipelined,
    SwappedPersistent,
    SwappedSplitK,
    SwappedParts,
    WgmmaParts,
)
CLASSES |= {kind.__name__: kind for kind in _ON_NO_LADDER}

_LADDERS = {
    "fp16": _FP32 | _TENSOR,
    "bf16": _FP32 | _TENSOR,
    "fp8": _FP32 | _TENSOR,
    "fp32": _FP32,
    "fp64": _named(*_SCALAR, RegisterTile((64, 64), (4, 4))),  # a double is two registers
}


def ladder(dtype: object) -> dict[str, Rung]:
    name = find_dtype(dtype)
    if name not in _LADDERS:
        raise ValueError(
            f"dtype must be fp8, bfloat16, float16, float32 or float64 here, not {name}"
        )
    return _LADDERS[name]


def find_rung(name: object, dtype: object) -> Rung:
    rungs = ladder(dtype)
    if not isinstance(name, str) or name not in rungs:
        raise unknown(f"{find_dtype(dtype)} kernel", name, ["best", *rungs])
    return rungs[name]
