"""Recordings: what experiments returned on a real GPU, as versioned JSON."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Any

from gpuedu.hardware.live import DeviceReport
from gpuedu.kernels.compiler import nvrtc_version
from gpuedu.kernels.runtime import bindings, cupy, current_device
from gpuedu.lab import fingerprint

FORMAT = 1
FOLDER = Path(__file__).parent / "recordings"

Row = dict[str, Any]


@dataclass(frozen=True)
class Origin:
    """Where and when something ran. A compile-only experiment has no device."""

    date: str
    cuda: str  # the version of NVRTC
    device: DeviceReport | None = None
    driver: str | None = None
    cupy: str | None = None


@dataclass(frozen=True)
class Run:
    experiment: str
    fingerprint: str
    kernels: dict[str, str]  # the digest of each of the package's kernels that it used
    origin: Origin
    rows: list[Row]

    def changed_kernels(self) -> list[str]:
        return [key for key, was in self.kernels.items() if fingerprint.of_kernel(key) != was]


def here(on_gpu: bool) -> Origin:
    today, cuda = date.today().isoformat(), "{}.{}".format(*nvrtc_version())
    if not on_gpu:
        return Origin(today, cuda)
    return Origin(today, cuda, current_device(), _driver(), cupy().__version__)


def _driver() -> str:
    """The newest CUDA that the driver supports, as nvidia-smi shows it."""
    major, minor = divmod(bindings("driver").cuDriverGetVersion()[1] // 10, 100)
    return f"CUDA {major}.{minor}"


def read(path: Path) -> list[Run]:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == FORMAT:
            return [_run(run) for run in stored["runs"]]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ValueError(
            f"{path} is damaged or is not a recording ({error!r}). Restore it, or make it again "
            "with gpuedu record."
        ) from None
    raise ValueError(
        f"{path} is a recording in format {stored['format']!r}, and this gpuedu reads format "
        f"{FORMAT}. Use a newer gpuedu."
    )


def _run(stored: dict[str, Any]) -> Run:
    device = stored["origin"]["device"]
    origin = Origin(**stored["origin"] | {"device": device and DeviceReport(**device)})
    rows = [dict(row) for row in stored["rows"]]
    return Run(stored["experiment"], stored["fingerprint"], dict(stored["kernels"]), origin, rows)


def write(path: Path, runs: Iterable[Run]) -> None:
    """Replace `path` in one step, so that a failure leaves the old recording whole."""
    text = json.dumps({"format": FORMAT, "runs": [asdict(run) for run in runs]}, indent=1)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".partial")
    draft.write_text(text + "\n", encoding="utf-8")
    draft.replace(path)


def runs_of(experiment: str) -> list[Run]:
    """Every recorded run under this name, whatever its code was."""
    paths = sorted(FOLDER.glob("*.json"))
    return [run for path in paths for run in read(path) if run.experiment == experiment]
