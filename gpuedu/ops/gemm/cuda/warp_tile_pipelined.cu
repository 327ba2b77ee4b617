// The warp tile with a ring of STAGES slices, which cp.async fills. No value waits in a register on
// its way in, so a thread has room for more sums, and a late load holds nobody up. From Ampere.
#include "early.cuh"
#include "float_copies.cuh"
#include "lane_tile.cuh"

extern "C" __global__ __launch_bounds__(THREADS, BLOCKS)
void warp_tile_pipelined(const float* A, const float* B, float* C, int M, int N, int K, Layout at) {
    extern __shared__ Slice slices[];  // STAGES of them
    int top = blockIdx.y * BM, left = blockIdx.x * BN;
    at.find(A, B, K);
    // The short slice comes first, with zeros in front, so the main loop need not look for K's end.
    int steps = (K + BK - 1) / BK, zeros = steps * BK - K;
    Copier<BM, !A_TRANSPOSED, A_ALIGNED> a(A, M, at.a_pitch, top, -zeros);
    Copier<BN, B_TRANSPOSED, B_ALIGNED> b(B, N, at.b_pitch, left, -zeros);
    LaneTile tile;
    LaneTile::Inputs inputs[2];

    // Starts one of the PARTS of the next slice, with zeros before `first_k`.
    auto start_copies = [&](Slice& slice, int part, int first_k) {
        a.start(slice.As, part, first_k);
        b.start(slice.Bs, part, first_k);
        if (part == PARTS - 1) close_copy_group();
    };
    auto stop_copies = [&] {
        a.stop();
        b.stop();
    };
    follow_previous_kernel();
    #pragma unroll
    for (int stage = 0; stage < STAGES - 1; ++stage) {
        if (stage >= steps) stop_copies();
        #pragma unroll
        for (int part = 0; part < PARTS; ++part)
            start_copies(slices[stage], part, stage ? 0 : zeros);
    }
    wait_for_copy_groups<STAGES - 2>();
    __syncthreads();
    Slice *now = slices, *spare = slices + STAGES - 1;
    tile.load(inputs[0], *now, 0);

    #pragma unroll 1
    for (; steps > 0; --steps) {
        if (steps < STAGES) stop_copies();
        #pragma unroll
        for (int k = 0; k < BK; ++k) {
            if (k == BK - 1) {
                wait_for_copy_groups<STAGES - 2>();  // this thread's part of the next slice is in
                __syncthreads();                     // and so is everyone else's
                spare = now;
                now = now == slices + STAGES - 1 ? slices : now + 1;
            }
            tile.load(inputs[(k + 1) % 2], *now, (k + 1) % BK);
            if (k < PARTS) start_copies(*spare, k, 0);  // a few at a time, to delay no load
            tile.multiply(inputs[k % 2]);
        }
    }
    wait_for_copy_groups<0>();  // shared memory must outlive the copies into it
    tile.store(C + blockIdx.z * at.c_next, M, N, at, top, left, slices);
}
