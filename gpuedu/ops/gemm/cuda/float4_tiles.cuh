// FP32 tiles that move four values at a time. Needs BM, BN, BK, TM and TN.
#include "float4_loads.cuh"

// A is stored transposed, so that a thread's values for one k are side by side, as B's are.
struct alignas(16) Slice {
    float As[BK][BM + PAD], Bs[BK][BN + (B_TRANSPOSED ? PAD : 0)];
};

using ShareOfA = Share<BM, !A_TRANSPOSED, A_ALIGNED>;
using ShareOfB = Share<BN, B_TRANSPOSED, B_ALIGNED>;

// One thread's share of the next slice, on its way from global to shared memory.
struct Fetcher {
    ShareOfA a;
    ShareOfB b;

    __device__ Fetcher(const float* A, const float* B, int M, int N, const Layout& at, int top,
                       int left)
        : a(A, M, at.a_pitch, top), b(B, N, at.b_pitch, left) {}

    // `k_left` is how much of K is left. Past its end, the values are zeros.
    __device__ void fetch(int k_left) {
        a.fetch(k_left);
        b.fetch(k_left);
    }

    __device__ void store(Slice& slice) const {
        a.store(slice.As);
        b.store(slice.Bs);
    }
};

// A thread's outputs, as 4x4 patches that are ROW_GAP and COL_GAP apart. Its neighbours' patches
// fill the gaps, so a warp reads shared memory in unbroken runs, with no bank conflicts.
template <int ROW_GAP, int COL_GAP>
struct ThreadTile : Sums {
    int y, x;  // the first patch, in the block tile

    __device__ ThreadTile(int y, int x) : y(y), x(x) {}

    __device__ void load(Inputs& in, Slice& slice, int k) const {
        for (int i = 0; i < TM; i += 4) four(in.a[i]) = four(slice.As[k][y + i / 4 * ROW_GAP]);
        for (int j = 0; j < TN; j += 4) four(in.b[j]) = four(slice.Bs[k][x + j / 4 * COL_GAP]);
    }

    __device__ void store(float* C, int M, int N, const Layout& at, int top, int left) const {
        C += blockIdx.z * at.c_next;
        #pragma unroll
        for (int i = 0; i < TM; ++i)
            for (int j = 0; j < TN; j += 4) {
                int row = top + ShareOfA::line_at(y + i / 4 * ROW_GAP + i % 4);
                int col = left + ShareOfB::line_at(x + j / 4 * COL_GAP);
                float* to = C + (size_t)row * at.c_pitch + col;
                if (row < M) store_four<ShareOfB::GAP>(to, N - col, &sum[i][j], at.scale);
            }
    }
};
