"""Fits gpuedu/ops/gemm/forecasts to chooser_times/, and rewrites prices.json and correction.json.

    python benchmarks/fit_chooser.py [TIMES ...]

It needs no GPU. What it prints is from the shapes that it was fitted to: publish `gpuedu bench`'s.
"""

import csv
import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from scipy.optimize import least_squares, minimize

from gpuedu import find_gpu
from gpuedu.lab.suites import Problem
from gpuedu.ops.gemm import forecasts
from gpuedu.ops.gemm.forecasts import correction
from gpuedu.ops.gemm.forecasts.common import Setting
from gpuedu.ops.gemm.ladder import CLASSES

GPU = find_gpu("H100")
RANKING = 5  # the weight of a kernel's error beside its rivals', over that of its error alone
SHARPNESS = 1, 20  # the bounds of each overlap
# For each correction: its units, and what a large weight costs in its training.
SIZES = {
    "hopper": (40, 4),
    "warp_tile_pipelined": (24, 1.5),
    "few_rows": (8, 1),
    "mma_few_rows": (8, 1),
}
STEPS = 1000
NOISE = 0.02  # in a time: an error past this counts by its size, and not by its square


def read(paths):
    """The seconds of each rung, for each file's problems. Two cards can differ by 4%."""
    times = defaultdict(dict)
    for path in paths:
        with gzip.open(path, "rt") as file:
            for row in csv.DictReader(file):
                shape = tuple(int(row[side]) for side in "mnk")
                problem = Problem(row["dtype"], shape, row["transposed"], int(row["batch"]))
                if row["kernel"] not in ("cuBLAS", "best"):
                    sizes = json.loads(row["kernel"])
                    rung = CLASSES[sizes.pop("rung")](**sizes)
                    times[path, problem][rung] = float(row["microseconds"]) / 1e6
    return times


class Samples:
    """The times that one model is fitted to. A kernel weighs less, the further it is from best."""

    def __init__(self, name, times):
        self.kernels, rows = [], []
        for number, ((_, problem), rivals) in enumerate(times.items()):
            setting, least = Setting(GPU, problem.product), min(rivals.values())
            for rung, seconds in rivals.items():
                if forecasts.MODELS[type(rung)][1] == name:
                    self.kernels.append((setting, rung))
                    rows.append((number, seconds * setting.clock, (least / seconds) ** 3))
        self.numbers, self.clocks, self.weights = map(np.array, zip(*rows, strict=True))
        self.shares = self.weights / self.among_rivals(self.weights)

    def among_rivals(self, values):
        return np.bincount(self.numbers, values)[self.numbers]

    def beside_rivals(self, error):
        return error - self.among_rivals(error * self.shares)

    def errors(self, model):
        """A function from prices to the logarithm of each forecast over its time."""
        work = model.Work(*np.array([model.count(*each) for each in self.kernels], float).T)
        return lambda prices: np.log(model.clocks(work, SimpleNamespace(**prices)) / self.clocks)


def fit(model, name, samples):
    start, errors = vars(forecasts.PRICES[name]), samples.errors(model)

    def weighted(logs):
        error = errors(dict(zip(start, np.exp(logs), strict=True)))
        return (np.array([error, RANKING * samples.beside_rivals(error)]) * samples.weights).ravel()

    bounds = np.log([SHARPNESS if "overlap" in price else (1e-5, 1e5) for price in start]).T
    first = np.clip(np.log([*start.values()]), bounds[0] + 0.01, bounds[1] - 0.01)
    found = least_squares(weighted, first, bounds=bounds, loss="soft_l1", f_scale=0.1, max_nfev=100)
    prices = {price: float(f"{x:.3g}") for price, x in zip(start, np.exp(found.x), strict=True)}
    median = np.median(abs(errors(prices)))
    print(f"{name}: {len(samples.clocks):,} times, with a median error of {median:.1%}")
    return prices


def train(model, name, samples, prices):
    """The units of correction.py. The same seed gives the same ones, but for rounding."""
    price, missed = SimpleNamespace(**prices), samples.errors(model)(prices)
    count, decay = SIZES[name]
    features = np.array([correction.FEATURES[name](*each, price) for each in samples.kernels])
    mean, spread = features.mean(0), features.std(0)
    spread[spread < 1e-9] = np.inf  # what never varied gets no weight
    mean[-1], spread[-1] = 0, 1  # the last feature is a constant
    inputs = (features - mean) / spread

    def loss_and_slope(flat):
        units = flat.reshape(count, -1)
        hidden = np.tanh(inputs @ units[:, :-1].T)
        error = missed + hidden @ units[:, -1]
        both = np.array([error, samples.beside_rivals(error)])
        sizes, weights = np.hypot(both, NOISE), np.outer([1, RANKING], samples.weights)
        alone, beside = weights * both / sizes
        slope = alone + beside - samples.shares * samples.among_rivals(beside)
        inner = (1 - hidden**2) * np.outer(slope, units[:, -1])
        slopes = np.column_stack([inner.T @ inputs, slope @ hidden]).ravel()
        return (weights * sizes).sum() + decay * flat @ flat, slopes + 2 * decay * flat

    start = np.random.default_rng(0).normal(0, 0.1, count * (len(mean) + 1))
    found = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
    units = found.x.reshape(count, -1)
    units[:, :-1] /= spread  # so that they take the features as they come
    units[:, -2] -= units[:, :-1] @ mean
    return units.round(5).tolist()


if __name__ == "__main__":
    times = read(sys.argv[1:] or sorted(Path(__file__).with_name("chooser_times").glob("*.csv.gz")))
    models = {name: model for model, name in forecasts.MODELS.values()}
    samples = {name: Samples(name, times) for name in models}
    prices = {name: fit(model, name, samples[name]) for name, model in models.items()}
    forecasts.FILE.write_text(json.dumps(prices, indent=1) + "\n")
    units = {name: train(models[name], name, samples[name], prices[name]) for name in SIZES}
    correction.FILE.write_text(json.dumps(units).replace("], ", "],\n") + "\n")
