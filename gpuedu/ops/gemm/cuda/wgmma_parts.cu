// A split K whose parts meet in global memory. That takes a second kernel, but the parts need not
// be neighbours, so there can be enough of them for every SM, and a cluster is free to share its
// loads. The grid's y runs over the parts, and each has at least one slice.
#include "wgmma_ring.cuh"
#include "wgmma_totals.cuh"
#include "tile_order.cuh"

extern "C" __global__ __launch_bounds__(THREADS) __cluster_dims__(SHARERS)
void wgmma_parts(MAP A, MAP B, TileSums* parts, int M, int N, int K) {
    extern __shared__ Ring ring[];
    Corner tile = TileOrder(M, N).corner(blockIdx.x / SHARERS);
    unsigned steps = ceil_div(K, BK);
    int first = steps * blockIdx.y / gridDim.y, last = steps * (blockIdx.y + 1) / gridDim.y;
    ring->init(A, B);
    int warp = warp_index();
    Cursor at;

    if (warp < CONSUMERS / 32) {
        Sums sum = {};
        ring->consume(at, sum, warp, last - first);
        TileSums& mine = parts[blockIdx.y * gridDim.x + blockIdx.x];
        #pragma unroll
        for (int run = 0; run < RUNS; ++run) mine[run][threadIdx.x] = run_of(sum, run);
    } else if (elected()) {
        ring->produce(at, {A, B, M, N, tile}, first, last);
        if (SHARERS > 1) ring->drain(at);
    }
}
