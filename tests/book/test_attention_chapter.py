"""Chapter 15's own code, and what it takes for granted about the package's attention kernels."""

import ast
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpuedu import find_gpu
from gpuedu.cuda.sources import bare
from gpuedu.lab import recording
from gpuedu.lab.references import check_attention
from gpuedu.ops.attention import LADDER, rebuild
from gpuedu.ops.attention.heads import source
from gpuedu.ops.attention.rungs import runnable
from tests.book.prose import notebook

TEXT = [cell.source for cell in notebook(15)[1].cells]


def launches(experiment, gpu):
    """Each request of an experiment, with the launch that would do its work on this GPU."""
    [run] = recording.runs_of(experiment)
    assert run.uses
    return [(use.request, rebuild(find_gpu(gpu), use.request)[-1]) for use in run.uses]


@pytest.fixture(scope="module")
def flash_block():
    [cell] = (text for text in TEXT if text.startswith("def flash_block"))
    names = {"np": np}
    exec(ast.unparse(ast.parse(cell).body[0]), names)
    return names["flash_block"]


@settings(max_examples=30)
@given(st.integers(1, 80), st.integers(1, 40), st.sampled_from([1, 1000]), st.integers(0, 99))
def test_the_numpy_version_is_attention_for_any_tile(flash_block, length, keys, scale, seed):
    q, k, v = np.random.default_rng(seed).standard_normal((3, length, 8))
    result = flash_block(scale * q, k, v, keys).astype(np.float32)
    check_attention(*(x[None, None] for x in (result, scale * q, k, v)))


def test_the_listing_is_the_kernels_loop():
    [listing] = re.findall(r"```cuda\n(.*?)```", "\n".join(TEXT), re.DOTALL)
    shown, kernel = ("".join(bare(code).split()) for code in (listing, source("flash")))
    assert re.search(re.escape(shown).replace(r"\.\.\.", "[^;]+"), kernel)


@pytest.mark.parametrize(("gpu", "queries"), [("H100", 128), ("A100", 128), ("T4", 64)])
def test_the_masks_gain_is_counted_with_the_kernels_own_tile(gpu, queries):
    for _, launch in launches("causal_gain", gpu):
        macros = dict(launch.kernel.macros)
        assert macros["BM"] == queries and queries % macros["BN"] == 0


def test_one_user_has_a_block_for_each_key_head_unless_the_keys_are_shared_out():
    last = {request["kernel"]: launch for request, launch in launches("one_long_context", "H100")}
    assert last["flash_wgmma"].grid == (8, 1, 1) and last["best"].kernel.name == "join_parts"


def test_a_t4_runs_the_first_two_rungs():
    assert runnable(find_gpu("T4"), "fp16") == [*LADDER[:2]]
