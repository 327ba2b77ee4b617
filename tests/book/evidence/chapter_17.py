from statistics import median

from gpuedu import size_model
from tests.book.evidence.shared import column, off, recorded

MODEL = "Llama-3.1-8B"
SIZE = size_model("H100", MODEL)
PRODUCTS = "QKV", "Attention out", "MLP up", "MLP down", "Output layer"
IN_LAYERS = sum(SIZE.config.model.projections.values())
READ = 2 * (IN_LAYERS + SIZE.config.model.vocabulary * SIZE.config.model.hidden)  # bytes a step


def check(page):
    for section in _reading, _writing, _inside, _profiled, _other_models, _without_a_graph:
        section(page)


def _prefill_floor(tokens):
    multiplying = 2 * IN_LAYERS * tokens / SIZE.gpu.flops_per_second("bf16")
    return max(multiplying, _decode_floor(1, 0))


def _decode_floor(batch, context):
    return (READ + batch * context * SIZE.cache_bytes / SIZE.context) / SIZE.gpu.bytes_per_second()


def _reading(page):
    ms = column("prompts", "tokens", "ms")
    page.holds("64 tokens take hardly longer than 16", ms[64] < 1.05 * ms[16], ms)
    page.holds("each token pays its own way", off(ms[8192], 4 * ms[2048]) < 0.12, ms)
    page.says(
        "size_model is {} at every length",
        [off(size_model("H100", MODEL, 1, n).prefill.seconds * 1e3, ms[n]) for n in ms],
    )
    over = ms[2048] / 1e3 / _prefill_floor(2048)
    page.says("2,048 takes {} ms, which is {} the floor…uses {} of", ms[2048], over, 1 / over)


def _writing(page):
    prompts, steps = column("prompts", "tokens", "ms"), recorded("decode_steps")
    ms = column("decode_steps", "batch", "ms", context=2048)
    page.says(
        "gets {} tokens a second…writes {} tokens. size_model is {} of every point",
        1e3 / ms[1],
        prompts[2048] / ms[1],
        [
            off(size_model("H100", MODEL, r["batch"], r["context"]).decode.seconds * 1e3, r["ms"])
            for r in steps
        ],
    )
    page.holds("Answer: Fewer than ten", prompts[2048] / ms[1] < 10, prompts[2048] / ms[1])
    page.says(
        "throughput is {} times as high, and each still gets {} t",
        64 * ms[1] / ms[64],
        1e3 / ms[64],
    )
    page.says("with 16 such users, a step is only {} longer", ms[16] / ms[1] - 1)
    slower = [steps.one(context=n, batch=16)["ms"] for n in (256, 2048, 16384)]
    page.holds("the longer the context, the sooner", slower == sorted(slower), slower)
    even = READ / (SIZE.cache_bytes / SIZE.context)
    page.says(
        "holds {} tokens in all: {} users at 2,048, or just {} at", even, even / 2048, even / 16384
    )

    over = [time / 1e3 / _prefill_floor(tokens) for tokens, time in prompts.items()]
    over += [row["ms"] / 1e3 / _decode_floor(row["batch"], row["context"]) for row in steps]
    page.says("to within a factor of {}.", max(over))


def _inside(page):
    ms = column("inside_a_step", "operation", "ms")
    forecast = {
        row.name: row.seconds * 1e3 for row in size_model("H100", MODEL, 16).decode.operations
    }
    page.says(
        "each of the five products is {} of its forecast, and so is attention",
        [off(ms[name], forecast[name]) for name in (*PRODUCTS, "Attention")],
    )
    products, whole = sum(ms[name] for name in PRODUCTS), sum(ms.values())
    page.says(
        "The products take {} of this step, and attention {}. The other {} goes",
        products / whole,
        ms["Attention"] / whole,
        1 - (products + ms["Attention"]) / whole,
    )
    share = READ / products * 1e3 / SIZE.gpu.bytes_per_second()
    page.says("read their weights at {} of the data sheet's", share)


def _profiled(page):
    one, prompt = (recorded("one_product").one(Tokens=tokens) for tokens in (1, 2048))
    page.says(
        "compute is at {} and DRAM at {}.…put compute at {}.",
        one["Compute (SM) Throughput"] / 100,
        one["DRAM Throughput"] / 100,
        prompt["Compute (SM) Throughput"] / 100,
    )


def _other_models(page):
    layers = recorded("other_models")
    assert not any("error" in row for row in layers)
    sizes = [size_model("H100", row["model"], row["batch"], row["context"]) for row in layers]
    errors = [
        off(getattr(size, row["pass"]).layer_seconds * 1e6, row["µs"])
        for size, row in zip(sizes, layers, strict=True)
    ]
    page.says(
        "half of the forecasts are {}, and the worst is out by {}", median(errors), max(errors)
    )
    _, size, worst = max(zip(errors, sizes, layers, strict=True), key=lambda each: each[0])
    routed = worst["pass"] == "prefill" and size.config.model.experts.layers > 0
    page.holds("That one is a prefill in a mixture of experts", routed, worst)


def _without_a_graph(page):
    small, middle, large = rows = recorded("without_a_graph")
    sizes = [size_model("H100", row["model"]) for row in rows]
    slower = [row["without, ms"] / row["with a graph, ms"] for row in rows]
    page.says(
        "the smallest model takes {} times as long…one with {} times the weights",
        slower[0],
        sizes[2].parameters / sizes[0].parameters,
    )
    page.holds("hardly faster than one", small["without, ms"] > 0.85 * large["without, ms"], rows)
    page.holds("All three are waiting for Python", min(slower) > 1.2, slower)
    page.holds("goes by the number of kernels", middle["without, ms"] < small["without, ms"], rows)
    page.says(
        "has {} layers, and Llama-3.2-1B only {}.", *(s.config.model.layers for s in sizes[:2])
    )
