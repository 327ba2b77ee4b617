// What follows wgmma_parts.cu, with the same x in its grid. A thread adds up one run of the sums
// that its namesake had in each part.
#include "wgmma_totals.cuh"
#include "tile_order.cuh"

extern "C" __global__
void wgmma_add_parts(const TileSums* parts, Half* C, int M, int N, int count, Layout layout) {
    Corner tile = TileOrder(M, N).corner(blockIdx.x / (SHARE_A * SHARE_B));
    int run = blockIdx.y;
    follow_previous_kernel();
    store_total({C, M, N, layout, tile.item}, tile, run, count, [&](int part) {
        return parts[part * gridDim.x + blockIdx.x][run][threadIdx.x];
    });
}
