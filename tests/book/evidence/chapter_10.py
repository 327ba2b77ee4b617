from statistics import geometric_mean

from tests.book.evidence.shared import (
    column,
    off,
    recorded,
)


def check(page):
    ring = recorded("ring_sizes")
    multiply = 2 * 128 * 64 * 64 * ring.gpu.sms / ring.gpu.flops_per_second("fp16") * 1e9
    page.says("a fetch takes {} a microsecond", (ring.one(stages=2)["ns a slice"] - multiply) / 1e3)
    climb = column("hopper_ladder", "rung", "of cuBLAS")
    page.says("It reaches {} of cuBLAS", climb["mma_pipelined"])
    page.holds("alone gain nothing", climb["wgmma_tma"] < 1.03 * climb["mma_pipelined"], climb)
    top = climb["wgmma_persistent"]
    page.says("takes them to {} of cuBLAS…on the SM to {}.", climb["wgmma_specialised"], top)
    page.holds("The cluster adds nothing", top < 1.02 * climb["with no cluster"], climb)

    suite = recorded("ten_shapes")
    page.says("one tile falls as low as {} of cuBLAS", min(suite["one tile"]))
    page.holds("level with it on the large shapes", min(suite["best"]) > 0.96, suite["best"])
    mean = geometric_mean(recorded("unseen_shapes")["best"])
    page.holds("further ahead on these", mean > geometric_mean(suite["best"]) > 1, mean)

    profile = recorded("hopper_profile")
    ours = profile.one(Metric="persistent")
    page.says("find L2 only {} busy", profile.one(Metric="tma")["L2 busy %"] / 100)
    page.says("with {} occupancy and an IPC of {}.", ours["Occupancy %"] / 100, ours["IPC"])
    tidy, _, odd = recorded("awkward_rows")
    dearer = [odd[who] / tidy[who] for who in ("ours, µs", "cuBLAS, µs")]
    page.says("The third takes us {} times as long…older kernel, {} times", *dearer)

    ways = recorded("stored_three_ways")
    in_place, copied = ways["in place, µs"], ways["copied, µs"][1]
    spread = max(in_place) / min(in_place) - 1
    page.says("layouts are {} of each other…take {} times as long", spread, copied / in_place[1])
    half, byte = (column("one_layer", "rows", "µs", type=name) for name in ("FP16", "FP8"))
    page.holds("64 rows cost about the same as one", off(half[64], half[1]) < 0.05, half)
    shares = [byte[rows] / half[rows] for rows in half]
    page.says("FP8 takes {} to {} of the time", min(shares), max(shares))
