import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gpuedu import attention, find_gpu, occupancy, ops
from gpuedu.cuda import Unavailable, usage
from gpuedu.cuda.compiler import compile_kernel
from gpuedu.hardware import WARP
from gpuedu.lab.checking import WrongResult
from gpuedu.lab.references import check_attention
from gpuedu.ops.attention import LADDER, decoding, hopper
from gpuedu.ops.attention.rungs import Heads, plan, runnable

# The simulator has no wgmma, so the last rung runs only on a GPU.
every_rung = pytest.mark.parametrize(
    ("machine", "kernel"),
    [pytest.param("simulated", name, marks=pytest.mark.slow) for name in LADDER[:-1]]
    + [pytest.param("live", name, marks=pytest.mark.gpu) for name in LADDER],
    indirect=["machine"],
)
HOPPER_TILES = [(size, tile) for size, tiles in hopper.TILES.items() for tile in tiles]


def drawn(queries, keys, size=64, dtype="float16", batch=1, heads=1, key_heads=1):
    rng = np.random.default_rng(0)
    shapes = (batch, heads, queries, size), *[(batch, key_heads, keys, size)] * 2
    return [rng.normal(size=shape).astype(dtype) for shape in shapes]


def run(machine, arrays, causal=False, kernel="best", view=lambda x: x):
    try:
        y = machine.get(attention(*(view(machine.put(x)) for x in arrays), causal, kernel))
    except Unavailable as error:  # on a real GPU that is too old for this rung
        pytest.skip(str(error))
    check_attention(y, *map(view, arrays), causal)
    assert not np.isnan(y).any()


@pytest.mark.parametrize(
    ("size", "dtype", "causal"), [(64, "float16", True), (128, "bfloat16", False)]
)
@every_rung
def test_ragged_lengths(machine, kernel, size, dtype, causal):
    queries = 6 if kernel == "warp_per_query" else 70
    run(machine, drawn(queries, 75, size, dtype), causal, kernel)


@pytest.mark.slow
@pytest.mark.parametrize("size", [64, 128])
def test_the_wide_tile(simulated, size):
    simulated.be("A100", sms=1)
    run(simulated, drawn(133, 133, size), causal=True)
    assert simulated.runs[-1].grid == (2, 1, 1)


@every_rung
def test_batches_and_grouped_heads(machine, kernel):
    run(machine, drawn(3, 5, batch=2, heads=4, key_heads=2), kernel=kernel)


@every_rung
def test_huge_scores_and_a_whole_tile_of_minus_infinity(machine, kernel):
    q, k, v = drawn(3, 70)
    q[0, 0, 1] *= 4000
    q[..., 0], k[:, :, :64, 0] = 1, -np.inf
    run(machine, (q, k * np.float16(4000), v), kernel=kernel)


@pytest.mark.parametrize(
    "view",
    [lambda x: x.swapaxes(1, 2)[..., :64], lambda x: x[..., 1:65], lambda x: x[..., ::2]],
    ids=["length before heads", "misaligned", "every other"],
)
def test_views(machine, view):
    run(machine, drawn(3, 3, 128, heads=2, key_heads=2), causal=True, view=view)


@pytest.mark.gpu
@pytest.mark.parametrize("machine", ["live"], indirect=True)
@pytest.mark.parametrize("causal", [False, True])
@pytest.mark.parametrize(("size", "tile"), HOPPER_TILES, ids=repr)
def test_each_of_hoppers_tiles(machine, monkeypatch, size, tile, causal):
    monkeypatch.setitem(hopper.TILES, size, (tile,))
    batch = 1 + HOPPER_TILES.index((size, tile)) % 3  # or the last tile's plan would be used again
    for queries, keys, heads, dtype in (
        (1, 333, 6, "float16"),
        (333, 1, 6, "bfloat16"),
        (700, 450, 6, "float16"),
        (201, 203, 78, "bfloat16"),  # several tiles for each SM
    ):
        q, k, v = drawn(queries, keys, size, dtype, batch, heads, heads // 3)
        rising = np.linspace(1, 30, keys)[:, None].astype(dtype)  # so that the maximum moves
        run(machine, (q, k * rising, v), causal, "flash_wgmma")


@given(st.integers(1, 64), st.integers(1, 40_000), st.sampled_from([64, 128]), st.booleans())
def test_hopper_has_at_most_a_block_for_each_sm_and_each_tile(heads, length, size, causal):
    work = Heads("bf16", 1, heads, heads, length, length, size, causal, ((0, 0, 0),) * 4)
    *reset, launch = plan(gpu := find_gpu("H100"), "flash_wgmma", work).launches
    tiles = work.tiles(dict(launch.kernel.macros)["BM"])
    assert launch.grid[0] == min(tiles, gpu.sms) and len(reset) == (tiles > gpu.sms)
    assert launch.kernel.shared <= gpu.arch.shared_per_block


@pytest.mark.slow
@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 80), st.integers(1, 140))
def test_any_two_lengths_under_a_causal_mask(simulated, queries, keys):
    run(simulated, drawn(queries, keys), causal=True)


@pytest.mark.slow
def test_decoding_reads_a_group_s_cache_once(simulated):
    run(simulated, arrays := drawn(1, 64, batch=2, heads=8, key_heads=2))
    assert simulated.runs[-1].counts.load_sectors * 32 == sum(x.nbytes for x in arrays)


@pytest.mark.parametrize(
    ("queries", "keys", "size", "dtype", "shape"),
    [
        (1, 333, 64, "float16", (2, 6, 2)),  # grouped heads, and a short last part
        (1, 1100, 128, "bfloat16", (1, 3, 1)),  # several lanes join each chunk
        (19, 130, 64, "bfloat16", (1, 2, 1)),  # a second tile of queries
    ],
)
def test_a_few_queries_share_out_their_keys(machine, queries, keys, size, dtype, shape):
    q, k, v = drawn(queries, keys, size, dtype, *shape)
    rising = np.linspace(1, 30, keys)[:, None].astype(dtype)  # so that each part has its own top
    run(machine, (q, k * rising, v))


def test_a_whole_part_of_minus_infinity(machine):
    q, k, v = drawn(2, 200)
    q[..., 0], k[:, :, 64:128, 0] = 1, -np.inf
    run(machine, (q, k, v))


@pytest.mark.slow
@pytest.mark.parametrize(("heads", "grids"), [(1, [(1, 3, 1), (2, 1, 1)]), (3, [(3, 1, 1)])])
def test_a_part_of_several_tiles(simulated, heads, grids):
    simulated.be("A100", sms=1)
    run(simulated, drawn(2, 330, heads=heads, key_heads=heads))
    assert [each.grid for each in simulated.runs] == grids


@pytest.mark.slow
def test_a_join_that_does_not_fade_does_not_pass(simulated):
    simulated.damage = "theirs[i] * their_fade", "theirs[i]"
    with pytest.raises(WrongResult):
        run(simulated, drawn(1, 200))


@given(
    st.integers(1, 3000), st.integers(1, 16), st.integers(1, 2 * 10**9), st.sampled_from([64, 128])
)
def test_the_parts_cover_the_keys_and_are_joined_by_whole_warps(heads, queries, keys, size):
    work = Heads("bf16", 1, heads, heads, queries, keys, size, False, ((0, 0, 0),) * 4)
    launch, *join = plan(gpu := find_gpu("H100"), "best", work).launches
    (tiles, parts, _), span = launch.grid, launch.arguments[-1]
    assert (parts - 1) * span < keys <= parts * span < 2**31 and span % decoding.KEYS == 0
    assert tiles * parts >= gpu.sms or span == decoding.KEYS
    assert len(join) == (parts > 1)
    assert all(WARP % x == 0 and x * y % WARP == 0 for x, y, _ in (j.kernel.block for j in join))


@pytest.mark.slow
def test_no_bank_conflicts(simulated):
    run(simulated, drawn(64, 64, 128), kernel="flash")
    counts = simulated.runs[-1].counts
    assert counts.shared_load_passes == 4 * counts.shared_loads  # ldmatrix moves 512 bytes
    assert counts.shared_store_passes == 4 * counts.shared_stores


@pytest.mark.slow
def test_a_damaged_kernel_does_not_pass(simulated):
    simulated.damage = "min(query + 1,", "min(query + 2,"
    with pytest.raises(WrongResult):
        run(simulated, drawn(70, 75), causal=True)
    simulated.damage = "wait_for_copy_groups<0>();", ""
    with pytest.raises(AssertionError, match="before"):
        run(simulated, drawn(5, 5), kernel="flash_pipelined")


Q, K, V = drawn(4, 6, heads=4, key_heads=2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: attention(Q[0], K[0], V[0]), "batch × heads × length × size"),
        (lambda: attention(*drawn(4, 4, dtype="float32")), "one of float16, bfloat16"),
        (lambda: attention(Q, K.astype("bfloat16"), V), "k is bfloat16 and q is float16"),
        (lambda: attention(*drawn(4, 4, 96)), "must be 64 or 128"),
        (lambda: attention(Q, K, V[:, :, :5]), "v has shape"),
        (lambda: attention(Q, K[..., :32], V[..., :32]), "and their last"),
        (lambda: attention(Q[:, :3], K, V), "must be a multiple of k's"),
        (lambda: attention(Q, K[:, :, :0], V[:, :, :0]), "at least one key"),
        (lambda: attention(Q, K, V, causal="yes"), "causal must be True or False"),
        (lambda: attention(Q, K, V, kernel="flash2"), "Did you mean 'flash'"),
        (lambda: attention(Q, K, V, out=Q), "out overlaps q"),
        (lambda: attention(Q, K, V, out=np.asfortranarray(Q)), "rows must be unbroken"),
    ],
)
def test_bad_input_is_refused_before_any_launch(simulated, call, message):
    with pytest.raises(ValueError, match=message):
        call()
    assert simulated.runs == []


def test_what_a_t4_runs(simulated, monkeypatch):
    monkeypatch.setattr("gpuedu.cuda.calls.driver.queue", lambda *_: None)
    simulated.be("T4")
    for dtype, best in ("float16", "flash"), ("bfloat16", "warp_per_query"):
        with usage.watch() as used:
            attention(*drawn(4, 4, dtype=dtype))
        (use,) = used.values()
        assert use.kernels == best
        stored = replace(use, request=json.loads(json.dumps(use.request)))
        assert ops.unchanged(stored, simulated.target.gpu)
    with pytest.raises(
        Unavailable, match=r"needs compute capability 8\.0 .* warp_per_query, flash"
    ):
        attention(Q, K, V, kernel="flash_pipelined")


@pytest.mark.nvrtc
@pytest.mark.parametrize("name", ["T4", "A100", "H100", "RTX 5090"])
def test_they_compile_and_fit(name):
    gpu = find_gpu(name)
    work = Heads("fp16", 8, 32, 8, 4096, 4096, 128, True, ((0, 0, 0),) * 4)
    step = replace(work, queries=1, causal=False)
    rungs = (plan(gpu, kernel, work).launches[-1] for kernel in runnable(gpu, "fp16"))
    for launch in *rungs, *plan(gpu, "best", step).launches:
        code = compile_kernel(launch.kernel, gpu)
        assert occupancy(gpu, launch.kernel.block[0], code.registers, launch.kernel.shared).blocks
        assert code.spilled == 0 or name != "H100"
