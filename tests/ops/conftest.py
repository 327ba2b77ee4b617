"""A test that takes `machine` runs twice: in the simulator, on NumPy arrays, and on a GPU."""

import struct
from dataclasses import replace

import ml_dtypes  # noqa: F401  (teaches NumPy the name of bfloat16)
import numpy as np
import pytest

from gpuedu import find_gpu, simulate
from gpuedu.cuda import arrays, calls, loader
from gpuedu.cuda.kernel import Packed, Pointer
from gpuedu.cuda.runtime import cupy
from gpuedu.hardware import DTYPES

NAN_BYTE = 0xFF  # in every type, so that a value that no thread stores cannot pass


class Simulated(arrays.CuPy):
    """NumPy's arrays have what the checks read from CuPy's."""

    def __init__(self):
        self.memory, self.runs, self.damage = {}, [], ("", "")
        self.be("A100")

    def be(self, gpu, **figures):
        self.target = loader.Target(find_gpu(gpu, **figures), through_ptx=False)

    def put(self, array):
        return array.copy()

    def get(self, array):
        return array

    def read(self, name, array):
        address = array.ctypes.data
        self.memory[address] = array
        return address, (array.shape, array.strides, array.dtype, 0, address % arrays.WIDEST_ACCESS)

    def empty(self, shape, dtype, device):
        array = np.empty(shape, DTYPES[dtype].long_name)
        array.reshape(-1).view("uint8")[:] = NAN_BYTE
        return array, self.read("", array)[0]

    def stream(self, device):
        return 0

    def bytes_at(self, address):
        """From the array's first element to its last, so that one step further is a fault."""
        array = self.memory[address]
        size = self.layout("", self.read("", array)[1]).reach[1]
        first = array[(slice(1),) * array.ndim].reshape(1).view("uint8")
        return np.lib.stride_tricks.as_strided(first, (size,), (1,))

    def queue(self, plan, target, stream, addresses):
        def value(argument):
            if isinstance(argument, Pointer):
                return self.bytes_at(addresses[argument.array])
            if isinstance(argument, int):
                return argument
            assert isinstance(argument, Packed)
            one = len(argument.values) == 1
            return argument.values[0] if one else struct.pack(argument.format, *argument.values)

        for launch in plan.launches:
            assert launch.kernel.shared <= target.gpu.arch.shared_per_block
            kernel = replace(launch.kernel, source=launch.kernel.source.replace(*self.damage))
            self.runs.append(simulate(kernel, launch.grid, None, [*map(value, launch.arguments)]))
            assert [fault.sentence for fault in self.runs[-1].faults] == []


class Live:
    def put(self, array):
        return cupy().asarray(array)

    def get(self, array):
        return array.get()


@pytest.fixture
def simulated(monkeypatch):
    machine = Simulated()
    monkeypatch.setattr(calls.loader, "target", lambda: machine.target)
    monkeypatch.setattr(calls, "library_of", lambda kind: machine)
    monkeypatch.setattr(calls.driver, "queue", machine.queue)
    return machine


@pytest.fixture(
    params=[
        pytest.param("simulated", marks=pytest.mark.slow),
        pytest.param("live", marks=pytest.mark.gpu),
    ]
)
def machine(request):
    return Live() if request.param == "live" else request.getfixturevalue("simulated")
