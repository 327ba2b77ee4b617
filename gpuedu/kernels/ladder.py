"""The rungs that `gemm` knows by name, slowest first."""

from gpuedu.hardware import find_dtype
from gpuedu.hardware.arguments import unknown
from gpuedu.kernels.rungs import Naive, RegisterTile, Rung, SharedTile

_FP32 = {"naive": Naive(), "shared_tile": SharedTile(), "register_tile": RegisterTile()}

_LADDERS: dict[str, dict[str, Rung]] = {
    "fp16": _FP32,  # widened to FP32 on the way in
    "fp32": _FP32,
    "fp64": _FP32 | {"register_tile": RegisterTile((64, 64), (4, 4))},  # a double is two registers
}


def ladder(dtype: object) -> dict[str, Rung]:
    name = find_dtype(dtype)
    if name not in _LADDERS:
        raise ValueError(f"dtype must be float16, float32 or float64 for gemm, not {name}")
    return _LADDERS[name]


def find_rung(name: object, dtype: object) -> Rung:
    rungs = ladder(dtype)
    rungs = rungs | {"best": [*rungs.values()][-1]}
    if not isinstance(name, str) or name not in rungs:
        raise unknown("kernel", name, rungs)
    return rungs[name]
