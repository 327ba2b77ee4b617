import math
from pathlib import Path
from statistics import median

import pytest

from benchmarks.fit_chooser import read
from gpuedu import find_gpu
from gpuedu.ops.gemm.forecasts import MODELS, Setting, corrected, favourites, forecast
from gpuedu.ops.gemm.forecasts.correction import FEATURES
from gpuedu.ops.gemm.matrices import Product
from gpuedu.ops.gemm.rungs.pipelined import WarpTilePipelined


@pytest.fixture(scope="module")
def times():
    return read([Path(__file__).parents[2] / "benchmarks/chooser_times/1006.csv.gz"])


@pytest.mark.slow
@pytest.mark.parametrize("name", FEATURES)
def test_the_correction_still_fits_the_formula_that_it_was_trained_on(times, name):
    """If this fails, the formula or the features have changed: run benchmarks/fit_chooser.py."""
    errors = []
    for (_, problem), rivals in list(times.items())[::5]:
        setting = Setting(find_gpu("H100"), problem.product)
        ours = (rung for rung in rivals if MODELS[type(rung)][1] == name)
        for rung, first in favourites((rung, forecast(setting, rung)) for rung in ours):
            both = first, corrected(setting, rung, first)
            errors.append([abs(math.log(each.cost / rivals[rung])) for each in both])
    formula, better = map(median, zip(*errors, strict=True))
    assert better < 0.75 * formula


def test_what_was_learnt_on_hopper_is_not_applied_elsewhere():
    rung, product = WarpTilePipelined(), Product.plain(1000, 1000, 1000, "fp32")
    for gpu, changed in ("H100", True), ("A100", False):
        setting = Setting(find_gpu(gpu), product)
        first = forecast(setting, rung)
        assert (corrected(setting, rung, first) != first) == changed
