"""A GPU made from what a device says about itself, whether or not the table lists it."""

from dataclasses import dataclass, replace

from gpuedu.hardware.catalog import ARCHITECTURES, listed
from gpuedu.hardware.specs import GPU, KIB, MIB, Architecture


@dataclass(frozen=True)
class DeviceReport:
    """The driver's answers. Recordings keep them, so a replay models the same device."""

    name: str
    cc: str
    sms: int
    clock_khz: int
    memory_clock_khz: int
    memory_bus_bits: int
    memory_bytes: int
    l2_bytes: int
    threads_per_sm: int
    blocks_per_sm: int
    registers_per_sm: int
    shared_per_sm: int
    shared_per_block: int
    shared_reserve: int


def from_device(device: DeviceReport) -> GPU:
    """The table's row if the device is that very card, else figures worked out from its report."""
    card = listed(device.name)
    if card and (card.arch.cc, card.sms) == (device.cc, device.sms):
        return card
    arch = ARCHITECTURES.get(device.cc) or _unlisted_architecture(device)
    fmas = {name: arch.lanes[name] for name in ("fp32", "fp64")}
    if "GTX" not in device.name:  # those have the SM of their generation, less its tensor cores
        suffix = "_geforce" if "GeForce" in device.name else ""
        for dtype, name in (("fp16", "fp16"), ("tf32", "tf32"), ("fp64", "fp64_tensor")):
            if dtype in arch.tensor_fmas:
                fmas[name] = arch.tensor_fmas.get(dtype + suffix, arch.tensor_fmas[dtype])
    sm_clocks = device.sms * device.clock_khz * 1e3
    peaks = {name: 2 * count * sm_clocks / 1e12 for name, count in fmas.items() if sm_clocks}
    transfers = 2 * device.memory_clock_khz * 1e3  # on both edges of the clock
    return GPU(
        name=device.name,
        arch=arch,
        sms=device.sms,
        clock_mhz=device.clock_khz / 1e3,
        bandwidth=transfers * device.memory_bus_bits / 8 / 1e9 or None,
        l2_mib=device.l2_bytes / MIB,
        peaks=peaks,
        derived=("bandwidth", *peaks),
        note="Not in the GPU table: its peaks are SMs × lanes × the clock that it reports.",
    )


def _unlisted_architecture(device: DeviceReport) -> Architecture:
    """The device's own limits, with the rounding rules and lanes of its nearest relative."""
    number = int(device.cc.replace(".", ""))
    nearest = min(ARCHITECTURES.values(), key=lambda arch: abs(arch.number - number))
    largest = device.shared_per_sm // KIB
    return replace(
        nearest,
        cc=device.cc,
        name=f"Like {nearest.name}",
        threads_per_sm=device.threads_per_sm,
        blocks_per_sm=device.blocks_per_sm,
        registers_per_sm=device.registers_per_sm,
        shared_per_sm=device.shared_per_sm,
        shared_per_block=device.shared_per_block,
        shared_reserve=device.shared_reserve,
        carveouts_kib=(*(size for size in nearest.carveouts_kib if size < largest), largest),
        note=f"Rounding rules and lane counts are assumed to be those of {nearest.cc}.",
    )
