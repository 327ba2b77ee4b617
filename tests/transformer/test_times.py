"""`size_model` against layers that were timed on an H100, in benchmarks/model_times."""

from dataclasses import asdict

import numpy as np
import pytest

from benchmarks.model_fit import TIMES, fit, invented, layer_errors, read
from gpuedu import size_model
from gpuedu.models.transformer.rates import Rates
from gpuedu.models.transformer.sources import PRESETS


def layer(size):
    model = size.config.model
    return model.hidden, model.heads, model.kv_heads, model.head_size, model.mlp_width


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
    assert len(rows) == 178 and len({row["model"] for row in rows}) == 31
    assert (np.median(errors), max(errors)) == pytest.approx((0.031, 0.103), abs=0.0005)
