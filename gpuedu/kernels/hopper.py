"""Launching through the driver, for two things that CuPy lacks: tensor maps and early starts."""

import ctypes
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from gpuedu.kernels.runtime import bindings, cupy

BOX_COLUMNS = 64  # 128 bytes, the widest row that TMA swizzles
MAP_BYTES = 128


class Matrix(NamedTuple):
    """A row-major matrix of two-byte values, which TMA moves `box_rows` rows at a time."""

    address: int
    rows: int
    columns: int
    box_rows: int


def launch_early(
    kernel: Any,
    blocks: int,
    threads: int,
    shared: int,
    matrices: tuple[Matrix | int, ...],
    sizes: tuple[int, ...],
) -> None:
    """Queue a kernel that may start before the one ahead of it ends, and waits for it itself."""
    cuda = cupy().cuda
    cuda.runtime.setDevice(cuda.runtime.getDevice())  # gives a new thread the driver's context
    config = _config(blocks, threads, shared, cuda.get_current_stream().ptr)
    pointers, _keep_alive = _arguments(matrices, sizes)
    _checked(
        bindings("driver").cuLaunchKernelEx(config, kernel.kernel.ptr, pointers.ctypes.data, 0)
    )


@lru_cache(maxsize=256)
def _config(blocks: int, threads: int, shared: int, stream: int) -> Any:
    driver = bindings("driver")
    early = driver.CUlaunchAttribute()
    early.id = driver.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION
    early.value.programmaticStreamSerializationAllowed = 1
    config = driver.CUlaunchConfig()
    config.gridDimX, config.gridDimY, config.gridDimZ = blocks, 1, 1
    config.blockDimX, config.blockDimY, config.blockDimZ = threads, 1, 1
    config.sharedMemBytes, config.hStream = shared, driver.CUstream(stream)
    config.attrs, config.numAttrs = [early], 1
    return config


@lru_cache(maxsize=1024)
def _arguments(matrices: tuple[Matrix | int, ...], sizes: tuple[int, ...]) -> tuple[Any, list[Any]]:
    """An array of pointers to the arguments' bytes, and those bytes."""
    values = [
        _tensor_map(x) if isinstance(x, Matrix) else np.array([x], np.uint64) for x in matrices
    ]
    values += [np.array([size], np.int32) for size in sizes]
    return np.array([value.ctypes.data for value in values], np.uint64), values


@lru_cache(maxsize=1024)  # a map holds only an address and a shape, so it cannot go stale
def _tensor_map(matrix: Matrix) -> Any:
    driver = bindings("driver")
    wide, narrow = driver.cuuint64_t, driver.cuuint32_t
    (encoded,) = _checked(
        driver.cuTensorMapEncodeTiled(
            driver.CUtensorMapDataType.CU_TENSOR_MAP_DATA_TYPE_UINT16,
            2,
            matrix.address,
            [wide(matrix.columns), wide(matrix.rows)],
            [wide(2 * matrix.columns)],
            [narrow(BOX_COLUMNS), narrow(matrix.box_rows)],
            [narrow(1), narrow(1)],
            driver.CUtensorMapInterleave.CU_TENSOR_MAP_INTERLEAVE_NONE,
            driver.CUtensorMapSwizzle.CU_TENSOR_MAP_SWIZZLE_128B,
            driver.CUtensorMapL2promotion.CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
            driver.CUtensorMapFloatOOBfill.CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
        )
    )
    return np.frombuffer(ctypes.string_at(encoded.getPtr(), MAP_BYTES), np.uint8)


def _checked(returned: tuple[Any, ...]) -> tuple[Any, ...]:
    if int(returned[0]):
        raise RuntimeError(f"The CUDA driver refused: {returned[0].name}")
    return returned[1:]
