"""Times one layer in plain PyTorch under a CUDA graph, beside `size_model`'s prediction.

    python benchmarks/model_layer.py [--seed N] [--seconds N]   # on a GPU: real models, at random
    python benchmarks/model_layer.py --invented                 # made-up models, to fit to
    python benchmarks/model_layer.py --invented --long          # only decoding, with long contexts
    python benchmarks/model_layer.py --check   # anywhere: tiny layers against transformers'

It needs PyTorch 2.10 or later, and prints a line of JSON for each case. `model_fit.py` reads them.
"""

import argparse
import json

import torch

from gpuedu import find_gpu, size_model
from gpuedu.lab.transformer import EPSILON, Layer, drawn_cases, preset, timed_layers

KINDS = "gpt2", "llama", "llama", "qwen2", "qwen3", "gemma", "gemma2", "qwen3_moe", "qwen3_moe"
LONG = 4096  # tokens of context


def invented(random):
    """One layer of a model that nobody has made, so that every real one is left to test with."""
    kind = random.choice(KINDS)
    hidden = 128 * round(2 ** random.uniform(2.5, 6.3))
    if kind == "gpt2":
        heads = random.choice([10, 14, 18, 22, 28, 32])
        return {"model_type": kind, "n_layer": 1, "n_embd": 64 * heads, "n_head": heads}
    size = 256 if kind.startswith("gemma") else random.choice([64, 128, 128, 128])
    group = random.choice([1, 2, 3, 4, 4, 7, 8, 16])
    kv_heads = max(round(hidden / size / group), 1)
    config = {"model_type": kind, "num_hidden_layers": 1, "hidden_size": hidden, "head_dim": size}
    config |= {"num_attention_heads": kv_heads * group, "num_key_value_heads": kv_heads}
    config["intermediate_size"] = 256 * round(hidden * random.uniform(2.5, 6) / 256)
    if kind == "qwen3_moe":
        count, chosen = random.choice([(8, 2), (16, 2), (32, 4), (64, 6), (128, 8)])
        width = 128 * round(min(hidden, 4096) * random.uniform(20, 40) / count / 128)
        config |= {"num_experts": count, "num_experts_per_tok": chosen}
        config["moe_intermediate_size"] = max(width, 256)
    return config


def check():
    """Given the same weights, a layer must give what transformers' does, in both passes."""
    import transformers

    batch, context = 2, 9
    sizes = {"num_hidden_layers": 1, "hidden_size": 64, "num_attention_heads": 4}
    grouped = {"num_key_value_heads": 2, "head_dim": 8, "intermediate_size": 80}
    grouped |= {"rms_norm_eps": EPSILON, "rope_theta": 10000.0}
    for kind in "gpt2", "llama", "qwen2", "qwen3", "mixtral":
        more = {"layer_norm_epsilon": EPSILON} if kind == "gpt2" else grouped
        config = transformers.AutoConfig.for_model(kind, **sizes, **more)
        theirs = transformers.AutoModel.from_config(config).eval()
        model = size_model("H100", config).config.model
        ours = Layer(model, batch, context, device="cpu", dtype=torch.float32)
        lend(ours, theirs)
        x = torch.randn(batch, context, 64)
        expected = theirs(inputs_embeds=x).last_hidden_state
        x = x + theirs.wpe.weight[:context] if kind == "gpt2" else x
        torch.testing.assert_close(ours.norm(ours(x)), expected, atol=1e-4, rtol=0)
        torch.testing.assert_close(ours.norm(ours(x[:, -1:])), expected[:, -1:], atol=1e-4, rtol=0)
        print(f"{kind}: prefill and a decode step agree with transformers")


def lend(ours, theirs):
    """Puts our matrices, and their biases, into their first layer."""
    names = "c_attn", "attn.c_proj", "c_fc", "mlp.c_proj"
    if ours.model.gated:
        names = ("q_proj", "k_proj", "v_proj"), "o_proj", ("gate_proj", "up_proj"), "down_proj"
    matrices = dict(zip(names, (ours.qkv, ours.out, ours.up, ours.down), strict=True))
    if ours.model.experts.layers:
        experts = theirs.layers[0].mlp.experts
        experts.gate_up_proj.copy_(ours.up[0])
        experts.down_proj.copy_(ours.down[0])
        matrices["mlp.gate"] = ours.router
    for name, (weight, bias) in matrices.items():
        start = 0
        for part in (part for path, part in theirs.named_modules() if path.endswith(name)):
            rows = part.weight if ours.model.gated else part.weight.T
            rows.copy_(weight[start : start + len(rows)])
            if bias is not None:
                part.bias.copy_(bias[start : start + len(rows)])
            start += len(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--invented", action="store_true")
    parser.add_argument("--long", action="store_true")
    parser.add_argument("--check", action="store_true")
    asked = parser.parse_args()
    if asked.check:
        torch.manual_seed(0)
        with torch.no_grad():
            check()
    elif torch.cuda.is_available():
        name, config = torch.cuda.get_device_name(), invented if asked.invented else preset
        versions = {"torch": torch.__version__, "cudnn": torch.backends.cudnn.version()}
        print(json.dumps({"gpu": name, **versions, "seed": asked.seed}))
        cases = drawn_cases(find_gpu(name), asked.seed, config)
        if asked.long:
            cases = (each for each in cases if each[2] == "decode" and each[1].context >= LONG)
        for row in timed_layers(cases, asked.seconds, operations=asked.invented):
            print(json.dumps(row), flush=True)
    else:
        parser.exit(1, "This needs a GPU, and a PyTorch that was built for CUDA.\n")
