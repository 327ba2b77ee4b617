"""Fits `size_model`'s rates to the layers that model_layer.py timed, or scores it against them.

    python benchmarks/model_fit.py         # prints the fields of models/transformer/rates.py
    python benchmarks/model_fit.py FILE    # the errors on those times, such as real.jsonl

It fits only to model_times/invented-*.jsonl, so every real model is held out. It needs no GPU.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from gpuedu import size_model
from gpuedu.models.transformer.costs import Costs
from gpuedu.models.transformer.operations import Walk
from gpuedu.models.transformer.rates import Rates
from gpuedu.models.transformer.sources import PRESETS

TIMES = Path(__file__).with_name("model_times")
SHORT = 300  # µs. In a longer layer the clock's drift hides what the events cost.
NOISE = 0.15  # an error past this counts by its size, and not by its square
WHOLE = 3  # the weight of a layer's time, beside that of one of its operations


def read(path):
    """Each case with its `size_model`. A case that failed to run is reported, and left out."""
    header, *rows = map(json.loads, Path(path).read_text(encoding="utf-8").splitlines())
    for row in rows:
        if "error" in row:
            print("Failed:", row, file=sys.stderr)
        else:
            size = size_model(header["gpu"], row["model"], row["batch"], row["context"])
            yield row | {"size": size}


def layer(size):
    model = size.config.model
    return model.hidden, model.heads, model.kv_heads, model.head_size, model.mlp_width


def invented():
    """Less any that has a real model's sizes, by chance."""
    real = {layer(size_model("H100", name)) for name in PRESETS}
    rows = (row for path in sorted(TIMES.glob("invented-*.jsonl")) for row in read(path))
    return [row for row in rows if layer(row["size"]) not in real]


def an_event(rows):
    """The µs that each event between two operations adds."""
    marked = [(np.sum([*row["operations"].values()], 0), row["µs"]) for row in rows]
    return np.median([(total - plain) / n for (n, total), plain in marked if plain < SHORT])


def predicted(row, rates):
    size = row["size"]
    new = size.context if row["pass"] == "prefill" else 1
    costs = Costs(size.gpu, "bf16", rates)
    walk = Walk(costs, size.config.model, "bf16", size.batch, new, size.context)
    return {each.name: each.seconds * 1e6 for each in walk.operations() if each.in_layer}


def errors(rows, rates, event):
    """An operation counts for more, the larger its share of the layer."""
    for row in rows:
        ours = predicted(row, rates)
        yield WHOLE * np.log(sum(ours.values()) / row["µs"])
        for name, (events, marked) in row["operations"].items():
            measured = marked - events * event
            yield np.log(ours[name] / measured) * (measured / row["µs"]) ** 0.5


def fit(rows):
    event, start = an_event(rows), np.log([*asdict(Rates()).values()])
    found = least_squares(
        lambda logs: [*errors(rows, Rates(*np.exp(logs)), event)],
        start,
        ftol=1e-5,
        loss="soft_l1",
        f_scale=NOISE,
    )
    return Rates(*(float(f"{value:.3g}") for value in np.exp(found.x)))


def layer_errors(rows):
    ours = [getattr(row["size"], row["pass"]).layer_seconds * 1e6 for row in rows]
    return abs(np.array(ours) / [row["µs"] for row in rows] - 1)


def score(rows):
    groups = {
        "All": rows,
        "Prefill": [row for row in rows if row["pass"] == "prefill"],
        "Decode": [row for row in rows if row["pass"] == "decode"],
        "With experts": [row for row in rows if row["size"].config.model.experts.layers],
    }
    print("| Layers | Cases | Median error | Within 5% | Within 15% | Worst |")
    for name, group in groups.items():
        if group:
            off = layer_errors(group)
            within = f"{np.mean(off <= 0.05):.0%} | {np.mean(off <= 0.15):.0%}"
            print(f"| {name} | {len(off)} | {np.median(off):.1%} | {within} | {max(off):.1%} |")


if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            for field, value in asdict(fit(invented())).items():
                print(f"{field}: float = {value:g}")
        case [file] if Path(file).is_file():
            score([*read(file)])
        case _:
            sys.exit(__doc__)
