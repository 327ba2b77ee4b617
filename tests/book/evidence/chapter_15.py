from gpuedu.models import attention as model
from tests.book.evidence.shared import column, off, recorded


def check(page):
    for section in three_steps, tiles, ladder, masks, decoding, profile, peers:
        section(page)


def three_steps(page):
    runs = recorded("three_steps")
    roofs = (model.three_steps(runs.gpu, row["tokens"], row["head size"]) for row in runs)
    shares = [row["TFLOP/s"] / roof.tflops for row, roof in zip(runs, roofs, strict=True)]
    small, large = (max(runs.where(**{"head size": size})["TFLOP/s"]) for size in (64, 128))
    page.says(
        "reach {} of that roof at every length…The best is {} TFLOP/s…head gets {} of that",
        shares,
        large,
        small / large,
    )
    page.says("Answer: {} TFLOP/s", large)


def tiles(page):
    runs = recorded("attention_tiles")
    rows = {(row["queries"], row["keys"]): row for row in runs}
    blocks = {tile: model.flash(runs.gpu, 128, tile) for tile in rows}
    speed = {tile: row["TFLOP/s"] for tile, row in rows.items()}
    ceiling = {tile: block.ceiling(3072) for tile, block in blocks.items()}
    spilled = {tile: row["spilled"] for tile, row in rows.items()}
    fitting = [tile for tile in rows if not spilled[tile]]

    agrees = fitting == [tile for tile in rows if not blocks[tile].spills]
    page.holds("agrees with the compiler on which tiles spill", agrees, spilled)
    best = max(fitting, key=ceiling.get)
    page.says("predict that {} queries by {} keys wins…for {} tiles", *best, len(rows))
    page.holds("it does win", max(speed, key=speed.get) == best, speed)
    page.says("it does win, at {} TFLOP/s", speed[best])
    fullest = max(fitting, key=lambda tile: blocks[tile].blocks(rows[tile]["registers"]))
    page.holds("most blocks is the slowest", fullest == min(fitting, key=speed.get), speed)
    small, large = (speed[tile] / speed[best] for tile in [(128, 64), (256, 32)])
    page.holds(
        "A small spill costs a little, and a large one is ruin", small > 0.85 > 3 * large, speed
    )

    page.says("reaches only {} of its own", speed[best] / ceiling[best])
    warps = blocks[best].blocks(rows[best]["registers"]) * model.WARPS
    page.says("its scheduler has only {} other warp", warps / 4 - 1)
    thin = 128, 16
    ahead = [tile for tile in rows if speed[tile] > speed[thin] and ceiling[tile] < ceiling[thin]]
    page.holds("128×16 loses to tiles whose ceilings are lower", len(ahead) > 1, speed)


def ladder(page):
    climb = column("attention_ladder", "kernel", "TFLOP/s")
    plain = climb.pop("three steps")
    page.says("gpuedu.attention has {} rungs", len(climb))
    page.says("the first rung is {} times slower", plain / climb["warp_per_query"])
    gains = (climb[name] / plain for name in ("flash_pipelined", "flash_wgmma"))
    page.says("we are {} as fast as the three steps, and on the last rung {} times", *gains)

    gpu = recorded("attention_ladder").gpu
    scores = gpu.flops_per_second("fp16") / gpu.sms / (gpu.clock_mhz * 1e6) / model.flops(1, 128)
    powers = gpu.arch.lanes["sfu"]
    page.says("SM does {} of those a clock", powers)
    page.holds("products for 8 scores a clock", off(scores, 8) < 0.1, scores)  # at a lower clock
    page.says("If they took turns, {} of the time", 8 / (8 + powers))


def masks(page):
    gain = column("causal_gain", "tokens", "times faster")
    page.says("makes 8,192 tokens {} times as fast", gain[8192])
    share = [times * (n + 128) / (2 * n) for n, times in gain.items()]
    page.holds("Short texts fall further below it", share == sorted(share), share)
    page.holds("256 tokens gain next to nothing", gain[256] < 1.03, gain)
    short = model.fused(recorded("causal_gain").gpu, 256, 128)
    page.holds("back under the ridge", short.bound == "memory", short.intensity)


def decoding(page):
    gpu = recorded("decoding").gpu
    own, shared = (column("decoding", "batch", "µs", **{"key heads": n}) for n in (32, 8))

    def share(batch, key_heads, us):
        return model.decode(gpu, batch, 32, key_heads, 4096).seconds * 1e6 / us

    large = 8, 16, 32
    page.says(
        "twice the users take {} the time, and the cache streams in at {} of the data sheet's",
        [own[2 * n] / own[n] for n in large[:-1]],
        [share(n, 32, own[n]) for n in large],
    )
    alike = all(off(shared[4 * n], own[n]) < 0.05 for n in large)
    page.holds("the same time serves four times the users", alike, shared)
    page.says("Answer: {} times as long", own[32] / own[8])
    page.holds("smallest batches lie far above", share(1, 8, shared[1]) < 0.3, shared)
    page.says("keeps 8 SMs busy, out of {}", gpu.sms)

    alone = column("one_long_context", "kernel", "µs")
    page.says(
        "the roofline allows {} µs. Sharing out the keys makes us {} times as fast",
        model.decode(gpu, 1, 32, 8, 32_768).seconds * 1e6,
        alone["our last rung"] / alone["our keys in parts"],
    )
    ahead = alone["our keys in parts"] < alone["FlashAttention-2"]
    page.holds("puts us ahead of PyTorch's", ahead, alone)


def profile(page):
    launches = recorded("attention_profile")
    steps = launches.where(run="three steps")
    rungs = launches.where(lambda row: row["kernel"].startswith("flash"))
    assert (len(steps), len(rungs)) == (3, 2), "The table's columns have changed."
    page.says("each keeps DRAM {} busy", [busy / 100 for busy in steps["DRAM busy %"]])
    moved = sum(steps["DRAM bytes"])
    page.says("move {} times as much as either", [moved / each for each in rungs["DRAM bytes"]])
    page.holds("DRAM is nearly idle", max(rungs["DRAM busy %"]) < 12, rungs["DRAM busy %"])


def peers(page):
    small, large = (
        column("against_pytorch", "kernel", "TFLOP/s", case=f"size {size}") for size in (64, 128)
    )
    ahead = all(speed["ours"] > speed["cuDNN"] for speed in (small, large))
    page.holds("we are ahead of cuDNN here", ahead, [small, large])
    page.says("both of us lose {} of our", [1 - small[x] / large[x] for x in ("ours", "cuDNN")])
    ours = column("attention_ladder", "kernel", "TFLOP/s")["flash_pipelined"]
    alike = off(ours, large["FlashAttention-2"]) < 0.1
    page.holds("about as fast as our rung that does", alike, [ours, large])
