"""The row kernels, and how each is launched. Nothing here needs a GPU."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from gpuedu.cuda import sources
from gpuedu.cuda.arrays import WIDEST_ACCESS
from gpuedu.cuda.kernel import Argument, Kernel, Launch, Packed, Plan, Pointer, starts_early
from gpuedu.cuda.runtime import Unavailable
from gpuedu.cuda.usage import Request, Work
from gpuedu.hardware import BYTES, GPU
from gpuedu.hardware.arguments import unknown
from gpuedu.models.rounding import ceil_div, power_of_two

FOLDER = Path(__file__).parent / "cuda"
LONGEST_SIDE = 2_000_000_000  # the kernels count in ints, and step a block past the end

WARP, SMALLEST_BLOCK = 32, 128  # as in team.cuh
SMALLEST_TEAM, PLAIN_TEAM, LARGEST_TEAM = 16, 256, 1024
USUAL_HELD, MOST_HELD = 4, 8  # chunks in a thread's registers. The largest team has 64 registers.
LARGEST_CLUSTER, FIRST_WITH_CLUSTERS = 8, 90  # blocks, and an architecture
KEPT_FOR_SUMS = 1024  # bytes of shared memory


@dataclass(frozen=True)
class Rows:
    """A call as the kernels see it. Pitches count values."""

    operation: str
    dtype: str
    count: int
    columns: int
    x_pitch: int
    out_pitch: int
    aligned: bool  # whether every row of x and out starts and ends at a multiple of 16 bytes
    weight: str  # its type
    eps: float = 0.0

    @property
    def chunks(self) -> int:
        return self.columns * BYTES[self.dtype] // WIDEST_ACCESS


def three_kernels(gpu: GPU, rows: Rows) -> Plan:
    tops, sums = Pointer(2), Pointer(3)
    steps = [_launch("three_kernels", rows, PLAIN_TEAM, (tops, sums), STEP=n) for n in (1, 2, 3)]
    return Plan(tuple(steps), scratch=(rows.count * BYTES["fp32"],) * 2)


def three_reads(gpu: GPU, rows: Rows) -> Plan:
    return Plan((_launch("three_reads", rows, PLAIN_TEAM, ()),))


def two_reads(gpu: GPU, rows: Rows) -> Plan:
    return _in_chunks(gpu, "two_reads", rows, _team(rows))


def on_chip(gpu: GPU, rows: Rows) -> Plan:
    return _kept(gpu, rows, _team(rows), 1)


def on_cluster(gpu: GPU, rows: Rows) -> Plan:
    """The same kernel, with a long row shared among the small blocks of a cluster."""
    team = _team(rows, LARGEST_CLUSTER * LARGEST_TEAM)
    blocks = min(team // PLAIN_TEAM, LARGEST_CLUSTER) if team >= LARGEST_TEAM else 1
    return _kept(gpu, rows, team, blocks)


def _kept(gpu: GPU, rows: Rows, team: int, blocks: int) -> Plan:
    wanted = max(ceil_div(rows.chunks, team), 1)  # by each thread
    held, stride = min(wanted, MOST_HELD), team // blocks * WIDEST_ACCESS
    stashed = min(wanted - held, (gpu.arch.shared_per_block - KEPT_FOR_SUMS) // stride)
    shared = stashed * stride
    return _in_chunks(gpu, "on_chip", rows, team, blocks, shared, HELD=held, STASHED=stashed * team)


def _team(rows: Rows, largest: int = LARGEST_TEAM) -> int:
    """A power of two. Each thread gets a few chunks, and more where that keeps the team small: an
    SM with several rows can load one while it works on another."""

    def holding(chunks: int) -> int:
        return power_of_two(max(ceil_div(rows.chunks, chunks), SMALLEST_TEAM))

    return min(max(min(holding(USUAL_HELD), PLAIN_TEAM), holding(MOST_HELD)), largest)


def _in_chunks(
    gpu: GPU, name: str, rows: Rows, team: int, blocks: int = 1, shared: int = 0, **macros: object
) -> Plan:
    weighted = rows.operation == "rms_norm"
    weight = Pointer(1 if weighted else 0)  # softmax is given one too, and never reads it
    macros |= {"OPERATION": "RmsNorm" if weighted else "Softmax", "WEIGHT": rows.weight}
    extras = weight, Packed("f", (rows.eps,))
    launch = _launch(name, rows, team, extras, blocks, ALIGNED=int(rows.aligned), **macros)
    kernel = replace(launch.kernel, shared=shared, early=starts_early(gpu))
    return Plan((replace(launch, kernel=kernel),))


def _launch(
    name: str,
    rows: Rows,
    team: int,
    extras: tuple[Argument, ...],
    blocks: int = 1,
    /,
    **macros: object,
) -> Launch:
    threads = team // blocks if team > WARP else SMALLEST_BLOCK
    defined = {"NUMBER": rows.dtype, "TEAM": team, "CLUSTER": blocks, **macros}.items()
    source = sources.read(f"{name}.cu", FOLDER)
    kernel = Kernel(source, name, tuple(defined), (threads, 1, 1), blocks)
    out = Pointer(2 if rows.operation == "rms_norm" else 1)
    sizes = Packed("qqii", (rows.x_pitch, rows.out_pitch, rows.count, rows.columns))
    grid = ceil_div(rows.count * team, threads), 1, 1
    return Launch(kernel, grid, (Pointer(0), out, sizes, *extras))


_RUNGS: dict[str, Callable[[GPU, Rows], Plan]] = {
    rung.__name__: rung for rung in (three_kernels, three_reads, two_reads, on_chip, on_cluster)
}
LADDERS = {"softmax": tuple(_RUNGS), "rms_norm": ("two_reads", "on_chip", "on_cluster")}


def runnable(gpu: GPU, operation: str) -> tuple[str, ...]:
    return LADDERS[operation][: None if gpu.arch.number >= FIRST_WITH_CLUSTERS else -1]


def find_rung(operation: str, name: object) -> str:
    if not isinstance(name, str) or (name != "best" and name not in LADDERS[operation]):
        raise unknown(f"{operation} kernel", name, ["best", *LADDERS[operation]])
    return name


def plan(gpu: GPU, kernel: str, rows: Rows) -> Plan:
    names = runnable(gpu, rows.operation)
    if kernel not in ("best", *names):
        raise Unavailable(
            f"Kernel {kernel} needs compute capability {FIRST_WITH_CLUSTERS / 10} or later, and "
            f"{gpu} has {gpu.arch.cc}. It can run {', '.join(names)}."
        )
    if not (rows.count and rows.columns):
        return Plan(())
    return _RUNGS[names[-1] if kernel == "best" else kernel](gpu, rows)


def rebuild(gpu: GPU, request: Request) -> Work:
    fields = dict(request)
    return plan(gpu, fields.pop("kernel"), Rows(**fields)).launches
