"""Number types, under every name that people use for them."""

from gpuedu.hardware.arguments import unknown

BYTES = {"fp16": 2, "bf16": 2, "tf32": 4, "fp32": 4, "fp64": 8}

_NAMES = {name: name for name in BYTES} | {
    "float16": "fp16",
    "half": "fp16",
    "bfloat16": "bf16",
    "float32": "fp32",
    "single": "fp32",
    "float64": "fp64",
    "double": "fp64",
}


def find_dtype(dtype: object) -> str:
    """The short name of a type given as "fp16", "float16", `np.float16` or an array's dtype."""
    name = str(getattr(dtype, "__name__", dtype)).strip().lower().removeprefix("torch.")
    if name not in _NAMES:
        raise unknown("dtype", name, _NAMES)
    return _NAMES[name]
