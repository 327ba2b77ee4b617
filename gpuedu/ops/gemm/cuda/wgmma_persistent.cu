// One block stays on each SM and takes tile after tile, so the next tile's slices arrive while this
// one is stored. The blocks of a cluster share their loads of A, of B, or of both.
#include "wgmma_ring.cuh"
#include "tile_order.cuh"
#if C_TRANSPOSED
#include "wgmma_swapped_outbox.cuh"
#else
#include "wgmma_outbox.cuh"
#endif

// Two bands, or FP8's two sets of sums, can need more than an even share of the registers, and the
// producer needs few. REGISTERS is what each consumer then gets, or 0 if there is no need to trade.
constexpr int PRODUCER_REGISTERS = 32;

struct Shared {
    Outbox outboxes[CONSUMERS / 32 / OUTBOX_WARPS];
    Ring ring;
};

extern "C" __global__ __launch_bounds__(THREADS, 1) __cluster_dims__(SHARERS)
void wgmma_persistent(MAP A, MAP B, Half* C, int M, int N, int K, Layout layout, MAP C_boxes) {
    extern __shared__ Shared shared[];
    auto& [outboxes, ring] = *shared;
    if (C_ALIGNED && threadIdx.x == 0) prefetch(C_boxes);
    TileOrder order(M, N);
    ring.init(A, B);
    int steps = ceil_div(K, BK), first = blockIdx.x / SHARERS, clusters = gridDim.x / SHARERS;
    int tiles = order.in_matrix.value * layout.batch, warp = warp_index();
    Cursor at;

    if (warp < CONSUMERS / 32) {
        if constexpr (REGISTERS > 0) take_registers<REGISTERS>();
        for (int index = first; index < tiles; index += clusters) {
            Corner tile = order.corner(index);
            Sums sum = {};
            ring.consume(at, sum, warp, steps);
            Outbox& outbox = outboxes[warp / OUTBOX_WARPS];
            #pragma unroll
            for (int band = 0; band < BANDS; ++band, tile.top += BAND_HEIGHT)
                outbox.send({C, M, N, layout, tile.item}, C_boxes, tile, band_of(sum, band));
        }
        wait_for_stores<0>();
    } else {
        if constexpr (REGISTERS > 0) give_registers<PRODUCER_REGISTERS>();
        if (warp > CONSUMERS / 32 || !elected()) return;
        for (int index = first; index < tiles; index += clusters)
            ring.produce(at, {A, B, M, N, order.corner(index)}, 0, steps);
        if (SHARERS > 1) ring.drain(at);  // stay until the others have stopped signalling us
    }
}
