"""Instructions, the pipes that run them, and how long their results take."""

from dataclasses import dataclass

from gpuedu.hardware import GPU, WARP
from gpuedu.hardware.arguments import unknown

SCHEDULERS = 4
LATENCIES_MEASURED_ON = "9.0"
LONGEST_MIX = 16

# The name of each instruction's lane count in the hardware table, its pipe, its latency in clocks.
_OPS = {
    "ffma": ("fp32", "FP32", 4),
    "dfma": ("fp64", "FP64", 8),
    "imad": ("imad", "IMAD", 4),
    "shf": ("alu", "ALU", 4),
    "mufu": ("sfu", "SFU", 17),
}


@dataclass(frozen=True)
class Op:
    name: str
    pipe: str
    lanes: int  # in the whole SM
    latency: int  # clocks until an instruction that needs the result can issue

    @property
    def interval(self) -> int:
        """Clocks for which one warp instruction occupies its scheduler's share of the pipe."""
        return WARP * SCHEDULERS // self.lanes


def parse_mix(gpu: GPU, op: object) -> tuple[Op, ...]:
    """The instructions of "ffma", or of a mix such as "imad+shf" or "ffma+ffma+mufu"."""
    if gpu.arch.partitions != SCHEDULERS:
        raise ValueError(
            f"gpu must have compute capability 7.0 or later for the issue model, and {gpu} has "
            f"{gpu.arch.cc}: its schedulers work differently"
        )
    names = [name.strip() for name in str(op).lower().split("+", LONGEST_MIX)]
    if len(names) > LONGEST_MIX:
        raise ValueError(f"op may mix at most {LONGEST_MIX} instructions")
    lanes, ops = gpu.arch.lanes, []
    for name in names:
        if name not in _OPS:
            raise unknown("op", name, _OPS, f"Choose from {', '.join(_OPS)}, or join some with +.")
        column, pipe, latency = _OPS[name]
        if name == "imad" and lanes["imad"] == lanes["fp32"]:
            pipe = "FP32"  # an SM with only 64 FP32 lanes multiplies integers on those same lanes
        ops.append(Op(name, pipe, lanes[column], latency))
    return tuple(ops)
