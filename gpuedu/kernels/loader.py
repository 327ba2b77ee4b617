"""Compiled kernels, loaded onto the current GPU."""

import hashlib
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from gpuedu.hardware.live import from_device
from gpuedu.kernels import sources
from gpuedu.kernels.compiler import compile_cuda
from gpuedu.kernels.runtime import cupy, current_device


def load(file: str, **defines: object) -> Any:
    """The kernel in one of the package's CUDA files, ready to launch."""
    return _load(file, tuple(defines.items()), cupy().cuda.runtime.getDevice())


@cache
def _load(file: str, defines: tuple[tuple[str, object], ...], device: int) -> Any:
    compiled = compile_cuda(sources.read(file), from_device(current_device()), **dict(defines))
    # CuPy remembers a module by its path, so the path must change whenever the code does.
    path = Path(_folder().name, f"{hashlib.sha256(compiled.cubin).hexdigest()}.cubin")
    path.write_bytes(compiled.cubin)
    return cupy().RawModule(path=str(path)).get_function(compiled.name)


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="gpuedu-")
