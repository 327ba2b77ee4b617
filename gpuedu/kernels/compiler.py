"""CUDA source to machine code for any architecture. NVRTC needs no GPU and no driver."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from gpuedu.hardware import find_gpu
from gpuedu.kernels.runtime import INSTALL, Unavailable, bindings


class CompileError(ValueError):
    """The compiler refused the source. The message is its log."""


@dataclass(frozen=True)
class Compiled:
    """One kernel, and what the compiler says that it takes."""

    name: str
    registers: int
    shared: int  # static bytes
    barriers: int
    spilled: int  # bytes of registers stored to memory for want of room
    cubin: bytes = field(repr=False)


def nvrtc_version() -> tuple[int, int]:
    nvrtc = bindings("nvrtc")
    try:
        _, major, minor = nvrtc.nvrtcVersion()
    except RuntimeError:  # the bindings are there, and the library is not
        raise Unavailable(f"This needs NVRTC, NVIDIA's run-time compiler. {INSTALL}") from None
    return major, minor


def compile_cuda(source: str, gpu: object, **defines: object) -> Compiled:
    """Compile the one kernel in `source` for `gpu`, with each keyword as a macro."""
    options = tuple(f"-D{name}={value}" for name, value in defines.items())
    return _compile(source, (f"-arch=sm_{find_gpu(gpu).arch.number}", *options))


@lru_cache(maxsize=512)
def _compile(source: str, options: tuple[str, ...]) -> Compiled:
    # From 12.9 NVRTC keeps a cache, and a hit leaves the resource report out of the log.
    fresh = ["--no-cache"] if nvrtc_version() >= (12, 9) else []
    flags = [flag.encode() for flag in (*options, *fresh, "-std=c++17", "--ptxas-options=-v")]
    nvrtc = bindings("nvrtc")
    _, program = nvrtc.nvrtcCreateProgram(source.encode(), b"kernel.cu", 0, [], [])
    try:
        (status,) = nvrtc.nvrtcCompileProgram(program, len(flags), flags)
        log = _fetch(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog)
        text = log.rstrip(b"\0").decode(errors="replace")
        if status != nvrtc.nvrtcResult.NVRTC_SUCCESS:
            raise CompileError(f"NVRTC could not compile with {' '.join(options)}:\n{text}")
        return _read_log(text, _fetch(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN))
    finally:
        nvrtc.nvrtcDestroyProgram(program)


def _fetch(program: Any, size_of: Any, copy: Any) -> bytes:
    buffer = bytes(size_of(program)[1])
    copy(program, buffer)
    return buffer


def _read_log(log: str, cubin: bytes) -> Compiled:
    names = re.findall(r"Compiling entry function '(\w+)'", log)
    if len(names) != 1:
        raise CompileError(f"source must hold one __global__ function, and it has {len(names)}")

    def number(pattern: str) -> int:
        match = re.search(pattern, log)
        return int(match[1]) if match else 0

    return Compiled(
        name=names[0],
        registers=number(r"Used (\d+) registers"),
        shared=number(r"(\d+) bytes smem"),
        barriers=number(r"used (\d+) barriers"),
        spilled=number(r"(\d+) bytes spill stores"),
        cubin=cubin,
    )
