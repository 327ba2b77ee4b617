// The second half of Flash-Decoding: fades a query's parts to a common top, and adds them up.
// There can be hundreds, so each chunk of the result has several lanes: a power of two, up to 32.
#include "early.cuh"
#include "half.cuh"
#include "heads.cuh"
#include "key_parts.cuh"

// One chunk of a Part.
struct Piece {
    float top = LOWEST, sum = 0, result[CHUNK] = {};

    __device__ void join(float their_top, float their_sum, const float* theirs) {
        float high = fmaxf(top, their_top);
        float fade = two_to_the((top - high) * SCALE);
        float their_fade = two_to_the((their_top - high) * SCALE);
        top = high;
        sum = sum * fade + their_sum * their_fade;
        for (int i = 0; i < CHUNK; ++i) result[i] = result[i] * fade + theirs[i] * their_fade;
    }
};

// The grid's x runs over the queries, and a block's y over the chunks.
extern "C" __global__ void join_parts(const Part* parts, Half* O, Sizes sizes, int count) {
    int lanes = blockDim.x, column = threadIdx.y * CHUNK;
    parts += (size_t)blockIdx.x * count;
    Piece ours;
    follow_previous_kernel();

    #pragma unroll 4
    for (int i = threadIdx.x; i < count; i += lanes) {
        alignas(16) float theirs[CHUNK];
        for (int n = 0; n < CHUNK; n += 4)
            *(float4*)&theirs[n] = *(const float4*)&parts[i].result[column + n];
        ours.join(parts[i].top, parts[i].sum, theirs);
    }
    for (int gap = lanes / 2; gap > 0; gap /= 2) {
        auto swap = [&](float value) { return __shfl_xor_sync(~0u, value, gap); };
        float theirs[CHUNK];
        for (int n = 0; n < CHUNK; ++n) theirs[n] = swap(ours.result[n]);
        float top = swap(ours.top), sum = swap(ours.sum);
        ours.join(top, sum, theirs);
    }
    if (threadIdx.x > 0) return;

    int query = blockIdx.x % sizes.queries, head = blockIdx.x / sizes.queries;
    O += head / sizes.heads * sizes.out.item + head % sizes.heads * sizes.out.head;
    float share = 1 / ours.sum;
    auto pair = [&](int n) { return pack(ours.result[n] * share, ours.result[n + 1] * share); };
    *(uint4*)(O + query * sizes.out.row + column) = {pair(0), pair(2), pair(4), pair(6)};
}
