"""What every chapter has, and that the kernels printed in them compile and are gemm's own."""

import ast
import re
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest

from gpuedu.cuda import compile_cuda
from gpuedu.cuda.sources import bare
from gpuedu.explorers import EXPLORERS
from gpuedu.explorers.controls import Menu
from gpuedu.lab import recording
from gpuedu.models.levels import RUNGS
from gpuedu.notebook.mime import SPEC, WIDGET
from gpuedu.ops.gemm import RegisterTile
from gpuedu.ops.gemm.sources import read
from gpuedu.questions import QUESTIONS

PATHS = sorted((Path(__file__).parents[2] / "chapters").glob("[0-9]*.ipynb"))
BOOK = {path.stem: nbformat.read(path, 4) for path in PATHS}


def text(name, kind):
    return "\n\n".join(cell.source for cell in BOOK[name].cells if cell.cell_type == kind)


def outputs(name):
    return [out.get("data", {}) for cell in BOOK[name].cells for out in cell.get("outputs", [])]


def shown(name, kind):
    return [data[SPEC][kind] for data in outputs(name) if kind in data.get(SPEC, {})]


PRINTED = [
    (name, node.targets[0].id, node.value.value)
    for name in BOOK
    for node in ast.parse(text(name, "code")).body
    if isinstance(node, ast.Assign) and "__global__" in str(getattr(node.value, "value", ""))
]
KERNELS = {variable: code for _, variable, code in PRINTED if variable != "source"}
del KERNELS["SUM"]  # it needs a tree: see test_sums.py
EDITABLE = {chapter: code for chapter, variable, code in PRINTED if variable == "source"}
MACROS = {
    "SHARED_TILE": {"TILE": 32},
    "REGISTER_TILE": RegisterTile((256, 128), (16, 8)).macros(),
    "CENSUS": {"REGISTERS": 255, "BARRIERS": 8},
    "PUZZLE": {"REAL": "double", "REPEATS": "repeats", "LIMIT": "__maxnreg__(40)"},
    "CHAINS": dict.fromkeys(["FFMA", "DFMA", "IMAD", "SHF", "MUFU", "ILP", "STEPS"], 1),
}


@pytest.mark.parametrize("name", BOOK)
def test_a_chapter_follows_the_pattern(name):
    prose = text(name, "markdown")
    assert 1500 <= len(prose.split()) <= 2500
    for part in ("Things to try", "Nsight Compute's words", "Where the model fails", "Takeaway."):
        assert part in prose
    first, *rest = (QUESTIONS[question].title for question in shown(name, "question"))
    assert first == "Predict" and rest[-1] == "Exercise" and 3 <= rest.count("Exercise") <= 5
    controls = [c for explorer in shown(name, "explorer") for c in EXPLORERS[explorer].controls]
    assert not all(isinstance(control, Menu) for control in controls)
    assert shown(name, "plot")


@pytest.mark.parametrize("name", BOOK)
def test_a_chapter_is_clean_in_jupyter_and_in_git(name):
    assert not re.search(r"```\{|:::|\{\w+\}`|\[\^", text(name, "markdown")), "MyST shows as junk"
    assert "widgets" not in BOOK[name].metadata
    assert not [data for data in outputs(name) if WIDGET in data]
    assert "earlier release" not in str(outputs(name)), "run make record"
    assert "Measured on" not in str(outputs(name)), "run make outputs"
    assert (recording.FOLDER / f"{name}.json").exists()


@pytest.mark.parametrize(("kind", "bank"), [("explorer", EXPLORERS), ("question", QUESTIONS)])
def test_everything_is_used(kind, bank):
    pages = "".join(page.read_text("utf-8") for page in PATHS[0].parent.glob("*.md"))
    tools = re.findall(r"```\{tool\} (\S+)", pages) if kind == "explorer" else []
    assert {item for name in BOOK for item in shown(name, kind)}.union(tools) == set(bank)


@pytest.mark.nvrtc
@pytest.mark.parametrize("arch", ["sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "sm_120"])
@pytest.mark.parametrize("name", KERNELS)
def test_every_printed_kernel_compiles(name, arch):
    if name == "REPEAT_MMA" and arch == "sm_75":
        arch = "sm_80"  # its experiment says that it needs that
    assert compile_cuda(KERNELS[name], arch, **MACROS.get(name, {})).name == name.lower()


@pytest.mark.nvrtc
@pytest.mark.parametrize("name", EDITABLE)
def test_a_kernel_that_runs_in_the_page_compiles_for_a_gpu_too(name):
    assert compile_cuda(EDITABLE[name], "T4").registers > 0


@pytest.mark.parametrize("name", ["NAIVE", "SHARED_TILE", "REGISTER_TILE"])
def test_gemm_runs_the_kernels_that_the_chapters_print(name):
    packaged = read(f"{name.lower()}.cu").replace("REAL", "float")
    assert bare(KERNELS[name]).split() == bare(packaged).split()


def listings(name, language):
    return re.findall(rf"```{language}\n(.*?)```", text(name, "markdown"), re.DOTALL)


FLOAT4_HEADERS = "".join(map(read, ["float_sums.cuh", "float4_loads.cuh", "float4_tiles.cuh"]))


def is_quoted_from(source, lines):
    """Whether each line is in the source, but for its spacing and for "..." at either end."""
    whole = "".join(bare(source).split())
    return all("".join(bare(line).split()).strip(".") in whole for line in lines)


def test_chapter_8_shows_each_rung_as_its_difference_from_the_last():
    def has(rung, diff, sign):
        source = read(f"{rung}.cu").replace("REAL", "float")
        lines = (line[1:] for line in diff.splitlines() if line.startswith(sign))
        return is_quoted_from(source + FLOAT4_HEADERS * (rung in RUNGS[4:]), lines)

    diffs = listings("08-the-fp32-ladder", "diff")
    steps = [
        next((old for old, new in pairwise(RUNGS) if has(old, d, "-") and has(new, d, "+")), d)
        for d in diffs
    ]
    assert [*dict.fromkeys(steps)] == [*RUNGS[:-1]]


def test_chapter_8_shows_the_helpers_that_its_diffs_call():
    shown = bare("".join(listings("08-the-fp32-ladder", "cuda")))
    called = re.findall(r"\.(\w+)\(", "".join(listings("08-the-fp32-ladder", "diff")))
    assert called and all(f"void {helper}(" in " ".join(shown.split()) for helper in called)
    assert is_quoted_from(FLOAT4_HEADERS, shown.splitlines())


def test_chapter_10_adds_only_lines_that_its_kernels_have():
    source = read("wgmma_persistent.cu") + read("wgmma_split_k.cu")
    lines = "".join(listings("10-hopper", "diff")).splitlines()
    pieces = [piece for line in lines if line.startswith("+") for piece in line[1:].split("...")]
    assert len(pieces) > 12 and not [x for x in pieces if not is_quoted_from(source, [x])]


def test_chapter_11_asks_about_all_three_mysteries_before_it_answers_any():
    cells = BOOK["11-reading-the-profiler"].cells
    [spoilers] = (cell for cell in cells if "MYSTERY_A =" in cell.source)
    assert spoilers.metadata.jupyter.source_hidden and "hide-input" in spoilers.metadata.tags
    before, _ = "\n".join(cell.source for cell in cells).split("## Kernel A")
    assert re.findall(r'ask\("mystery-(.)"\)', before) == ["a", "b", "c"]
