// Adding up the parts of a split K. A thread has four sums in each run of eight columns.
#include "wgmma_tiles.cuh"

constexpr int RUNS = BN / 8;
using TileSums = float4[RUNS][CONSUMERS];

__device__ inline float4 run_of(const Sums& sum, int run) {
    return {sum[4 * run], sum[4 * run + 1], sum[4 * run + 2], sum[4 * run + 3]};
}

// `sums_of(part)` gives this thread's four. The order is fixed, so that results repeat bit for bit.
template <typename SumsOf>
__device__ void store_total(const Output& C, Corner tile, int run, int parts, SumsOf sums_of) {
    float total[4] = {};
    #pragma unroll 8
    for (int part = 0; part < parts; ++part) {
        float4 four = sums_of(part);
        total[0] += four.x, total[1] += four.y, total[2] += four.z, total[3] += four.w;
    }
    C.store_16x8(tile.top + warp_row(), tile.left + 8 * run, total);
}
