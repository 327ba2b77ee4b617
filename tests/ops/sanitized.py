"""Every kernel on awkward matrices, for compute-sanitizer to watch. See `make sanitize`."""

import numpy as np

from gpuedu import attention, gemm, kernel_names, lab, rms_norm, softmax
from gpuedu.lab import cp, references
from gpuedu.ops.attention.rungs import runnable as attention_rungs
from gpuedu.ops.gemm import FewRows, MmaFewRows, WarpTile, WgmmaPersistent, WgmmaSplitK
from gpuedu.ops.gemm.rungs.pipelined import WarpTilePipelined
from gpuedu.ops.gemm.rungs.swapped import SwappedParts, SwappedPersistent, SwappedSplitK
from gpuedu.ops.rows.rungs import runnable as row_rungs

cp.cuda.set_allocator(None)  # a pool would hide an overrun inside its own large blocks
rng = np.random.default_rng(0)
fp32 = kernel_names("float32")
fp16 = [name for name in kernel_names("float16") if name not in fp32] + [MmaFewRows()]
fp32 += [WarpTile((64, 64), (8, 4), splits=3), FewRows()]
if "mma_pipelined" in fp16:
    fp32 += [WarpTilePipelined(), WarpTilePipelined((96, 64), (12, 4), splits=3)]
if "wgmma_tma" in fp16:
    fp16 += [WgmmaPersistent((256, 136)), SwappedPersistent((256, 152), cluster=(1, 2))]
    fp16 += [SwappedParts((64, 72), cluster=(2, 2), splits=3)]
    fp16 += [WgmmaPersistent((192, 160), cluster=(2, 2)), WgmmaSplitK((64, 64), 6, splits=3)]
    fp16 += [SwappedPersistent((128, 72), cluster=(2, 1)), SwappedSplitK((64, 24), splits=2)]
for dtype, kernels in (("float32", fp32), ("float16", fp16)):
    for kernel in kernels:
        for m, n, k, order in [(5, 8, 8, "C"), (152, 136, 328, "F"), (67, 45, 99, "C")]:
            a, b = (rng.normal(size=shape).astype(dtype, order) for shape in [(m, k), (k, n)])
            lab.check(gemm(cp.asarray(a), cp.asarray(b), kernel).get(), a, b)
        print(dtype, kernel, flush=True)

for shape in (9, 301), (3, 4096), (2, 50_257), (1, 300_001):
    x = cp.asarray(rng.normal(size=shape).astype("float16"))
    for kernel in row_rungs(lab.device(), "softmax"):
        references.check_softmax(softmax(x, kernel), x)
    for kernel in row_rungs(lab.device(), "rms_norm"):
        references.check_rms_norm(rms_norm(x, x[0], kernel=kernel), x, x[0])
    print("rows", shape, flush=True)

for kernel in attention_rungs(lab.device(), "fp16"):
    for shape in (1, 2, 70, 64), (1, 140, 133, 128):
        qkv = rng.normal(size=(3, *shape)).astype("float16")  # checked here, where nothing watches
        references.check_attention(attention(*cp.asarray(qkv), True, kernel).get(), *qkv, True)
    print("attention", kernel, flush=True)

for heads, queries, keys, size in (2, 3, 1100, 64), (40, 19, 333, 128), (300, 1, 130, 64):
    lengths = queries, keys, keys
    qkv = [rng.normal(size=(1, heads, length, size)).astype("float16") for length in lengths]
    references.check_attention(attention(*map(cp.asarray, qkv)).get(), *qkv)
    print("decoding", heads, flush=True)
