// Flash-Decoding. A few queries make too few blocks to keep DRAM busy, so the keys are shared out
// too: the grid's y runs over parts of `span` keys. A block is one warp, which waits for no other.
#include "early.cuh"
#include "flash_tiles.cuh"
#include "key_parts.cuh"

// Starts to copy rows `top` onwards, with zeros from row `end`.
template <int ROWS>
__device__ void start_copy(Patch<ROWS, HEAD>& to, const Half* matrix, int pitch, int top, int end) {
    constexpr int ACROSS = HEAD / CHUNK, DOWN = THREADS / ACROSS;
    int row = threadIdx.x / ACROSS, chunk = threadIdx.x % ACROSS;
    const Half* from = matrix + (size_t)(top + row) * pitch + chunk * CHUNK;
    __syncwarp();  // every lane has finished with what was there
    if (top < end)
        #pragma unroll
        for (int i = 0; i < ROWS; i += DOWN, from += (size_t)DOWN * pitch)
            copy_async(to.at(row + i, chunk), from, top + row + i < end);
    close_copy_group();
}

__device__ void store_part(const WarpQueries& warp, Part* parts, int first, const Sizes& sizes) {
    int head = blockIdx.x / ((sizes.queries + BM - 1) / BM);
    #pragma unroll
    for (int row = 0; row < 2; ++row) {
        float sum = across_row(warp.sum[row], [](float a, float b) { return a + b; });
        int query = first + 8 * row + warp.lane / 4, column = warp.lane % 4 * 2;
        if (query >= sizes.queries) continue;
        Part& part = parts[((size_t)head * sizes.queries + query) * gridDim.y + blockIdx.y];
        #pragma unroll
        for (int j = 0; j < HEAD / 8; ++j) {
            const float* pair = &warp.result[0][j][2 * row];
            *(float2*)&part.result[8 * j + column] = {pair[0], pair[1]};
        }
        if (column == 0) *(float2*)&part.top = {warp.top[row], sum};
    }
}

extern "C" __global__ __launch_bounds__(THREADS)
void flash_decoding(const Half* Q, const Half* K, const Half* V, Half* O, Sizes sizes, Part* parts,
                    int span) {
    extern __shared__ Tiles tiles[];
    Head<Half> head(Q, K, V, O, sizes);
    WarpQueries warp;
    int start = blockIdx.y * span, end = start + min(span, sizes.keys - start);

    // The newest copy stays in flight, so there is always a load on its way from DRAM.
    auto wait_for_older_copies = [] {
        wait_for_copy_groups<1>();
        __syncwarp();
    };
    follow_previous_kernel();
    start_copy(tiles->q, head.q, sizes.q.row, head.first, sizes.queries);
    start_copy(tiles->k, head.k, sizes.k.row, start, end);
    start_copy(tiles->v, head.v, sizes.v.row, start, end);
    for (int key = start; key < end; key += BN) {
        WarpQueries::Scores scores = {};
        wait_for_older_copies();
        warp.score(scores, *tiles);
        start_copy(tiles->k, head.k, sizes.k.row, key + BN, end);
        warp.mask(scores, head.first, key, sizes);
        warp.weigh(scores);

        wait_for_older_copies();
        warp.gather(scores, *tiles);
        start_copy(tiles->v, head.v, sizes.v.row, key + BN, end);
    }
    if (gridDim.y == 1) warp.store(head, sizes);
    else store_part(warp, parts, head.first, sizes);
}
