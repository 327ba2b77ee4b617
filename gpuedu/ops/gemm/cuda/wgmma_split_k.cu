// With too few tiles to go round the SMs, the SPLITS blocks of a cluster share one. Each sums part
// of the way along K, and they add up through each other's shared memory, in a fixed order.
#include "wgmma_ring.cuh"
#include "wgmma_totals.cuh"
#include "tile_order.cuh"

// Each block adds up its own share of the tile's runs.
constexpr int SHARE = (RUNS + SPLITS - 1) / SPLITS;
using Partials = float4[SPLITS][SHARE][CONSUMERS];
static_assert(sizeof(Partials) <= STAGES * sizeof(Slice), "the sums must fit where the ring was");

extern "C" __global__ __launch_bounds__(THREADS) __cluster_dims__(SPLITS)
void wgmma_split_k(MAP A, MAP B, Half* C, int M, int N, int K, Layout layout) {
    extern __shared__ Ring ring[];
    Corner tile = TileOrder(M, N).corner(blockIdx.x / SPLITS);
    ring->init(A, B);
    int rank = blockIdx.x % SPLITS, steps = ceil_div(K, BK);
    int first = steps * rank / SPLITS, last = steps * (rank + 1) / SPLITS;
    int warp = warp_index();
    Cursor at;

    // A warp waits for its own sums alone, by counting their bytes: a barrier for the whole cluster
    // would need a slow fence.
    bool has_rows = warp < CONSUMERS / 32 && tile.top + warp_row() < M;
    int runs = max(min(RUNS - rank * SHARE, SHARE), 0);
    if (has_rows && elected()) {
        ring->delivered[warp].init(1);
        ring->delivered[warp].arrive_expecting((SPLITS - 1) * runs * sizeof(float4[32]));
    }

    Sums sum = {};
    if (warp < CONSUMERS / 32) ring->consume(at, sum, warp, last - first);
    else if (elected()) ring->produce(at, {A, B, M, N, tile}, first, last);
    __syncwarp();
    meet_cluster();  // every block has finished with its ring
    if (!has_rows) return;

    // Sums are sent and not fetched, because a store need not wait for an answer.
    Partials& partials = reinterpret_cast<Partials&>(ring->slices);
    #pragma unroll
    for (int run = 0; run < RUNS; ++run) {
        float4* place = &partials[rank][run % SHARE][threadIdx.x];
        if (run / SHARE == rank) *place = run_of(sum, run);
        else write_to(run / SHARE, place, run_of(sum, run), ring->delivered[warp]);
    }
    ring->delivered[warp].wait(0);

    #pragma unroll
    for (int j = 0; j < SHARE && j < runs; ++j)
        store_total({C, M, N, layout, tile.item}, tile, rank * SHARE + j, SPLITS,
                    [&](int other) { return partials[other][j][threadIdx.x]; });
}
