"""`size_model` against layers that were timed on an H100, in benchmarks/model_times."""

from dataclasses import asdict

import numpy as np
import pytest

from benchmarks.model_fit import TIMES, fit, invented, layer, layer_errors, read
from gpuedu import find_gpu, size_model
from gpuedu.models.transformer.costs import Costs
from gpuedu.models.transformer.rates import Rates
from gpuedu.models.transformer.sources import PRESETS


@pytest.mark.slow
def test_the_rates_are_the_fit_to_invented_models():
    fitted = fit(invented())
    assert asdict(Rates()) == pytest.approx(asdict(fitted), 0.02), "run benchmarks/model_fit.py"


def test_no_invented_layer_is_a_real_one():
    real = {layer(size_model("H100", name)) for name in PRESETS}
    made_up = {layer(row["size"]) for row in invented()}
    assert len(made_up) > 300 and not made_up & real


@pytest.mark.slow
def test_the_errors_on_real_models_are_those_that_the_docs_give():
    rows = [*read(TIMES / "real.jsonl")]
    errors = layer_errors(rows)
    assert len(rows) == 320 and len({row["model"] for row in rows}) == 31
    assert (np.median(errors), max(errors)) == pytest.approx((0.019, 0.122), abs=0.0005)


def one_step(gpu, caches, size):
    return Costs(find_gpu(gpu), "bf16").attention(caches, 1, 1, size, 1, 16_384).seconds


def test_too_few_caches_to_split_and_too_few_to_fill_the_gpu_are_slow():
    assert one_step("H100", 67, 64) > 1.1 * one_step("H100", 66, 64)
    assert one_step("A100", 55, 64) < 1.02 * one_step("A100", 54, 64)  # only Hopper's were timed


def test_one_wide_head_too_many_starts_another_wave():
    assert one_step("H100", 133, 256) > 1.4 * one_step("H100", 132, 256)
