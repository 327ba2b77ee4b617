// One warp only fetches and the others only multiply, with a ring of slices between them.
#include "wgmma_ring.cuh"
#include "tile_order.cuh"

extern "C" __global__ __launch_bounds__(THREADS)
void wgmma_specialised(MAP A, MAP B, Half* C, int M, int N, int K, Layout layout) {
    extern __shared__ Ring ring[];
    Corner tile = TileOrder(M, N).corner(blockIdx.x);
    ring->init(A, B);
    int steps = ceil_div(K, BK);
    int warp = warp_index();
    Cursor at;

    if (warp < CONSUMERS / 32) {
        Sums sum = {};
        ring->consume(at, sum, warp, steps);
        store_directly({C, M, N, layout, tile.item}, tile, sum);
    } else if (elected()) {
        ring->produce(at, {A, B, M, N, tile}, 0, steps);
    }
}
