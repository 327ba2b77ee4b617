// FP32 slices by cp.async. A copy can be of one value, so a matrix may lie either way, with any
// alignment, and is turned round on the way in. Needs BM, BN, BK, TM, TN and PARTS.
#include "float_sums.cuh"
#include "layout.cuh"
#include "mma_ptx.cuh"

struct alignas(16) Slice {
    float As[BK][BM + PAD], Bs[BK][BN + PAD];
};

// Small copies go by way of L1, where the rest of a line waits for the next of them.
template <int VALUES>
__device__ void copy_floats(float* to, const float* from, bool inside) {
    if (VALUES == 4) return copy_async((Half*)to, (const Half*)from, inside);
    asm volatile("{ .reg .pred zeros; setp.eq.u32 zeros, %2, 0;"
                 "  cp.async.ca.shared.global [%0], [%1], 4, zeros; }"
                 : : "r"(shared_address(to)), "l"(from), "r"((int)inside) : "memory");
}

// One thread's share of each slice, for WIDTH rows of A or columns of B. The matrix has `side` of
// those, and the block's start at `first`. Rows and columns below are as they lie in memory.
template <int WIDTH, bool ALONG_K, bool ALIGNED>
struct Copier {
    static constexpr int ROWS = ALONG_K ? WIDTH : BK, COLUMNS = ALONG_K ? BK : WIDTH;
    static constexpr int VALUES = ALIGNED && !ALONG_K ? 4 : 1;  // in one copy
    // Along K, a warp takes eight values from each of four rows, which land in all 32 banks.
    static constexpr int ACROSS = ALONG_K || COLUMNS / VALUES % 16 ? 8 : VALUES == 4 ? 16 : 32;
    static constexpr int DOWN = THREADS / ACROSS, RUNS = COLUMNS / VALUES / ACROSS;
    static constexpr int COPIES = ROWS / DOWN * RUNS;
    static_assert(ROWS % DOWN == 0, "the threads must share a slice evenly");

    const int row = threadIdx.x / ACROSS, column = threadIdx.x % ACROSS * VALUES, pitch;
    const int k = ALONG_K ? column : row, line = ALONG_K ? row : column;
    int room;  // lines from this thread's first to the matrix's edge, past which it copies zeros
    const float* from;

    __device__ Copier(const float* matrix, int side, int pitch, int first, int k0)
        : pitch(pitch), room(side - first - line) {
        long long top = ALONG_K ? first : k0, left = ALONG_K ? k0 : first;
        from = matrix + (top + row) * pitch + left + column;
    }

    __device__ void stop() { room = 0; }

    __device__ void start(float (&slice)[BK][WIDTH + PAD], int part, int first_k) {
        #pragma unroll
        for (int copy = COPIES * part / PARTS; copy < COPIES * (part + 1) / PARTS; ++copy) {
            int down = copy / RUNS * DOWN, across = copy % RUNS * ACROSS * VALUES;
            int my_k = k + (ALONG_K ? across : down), further = ALONG_K ? down : across;
            copy_floats<VALUES>(&slice[my_k][line + further], from + across,
                                my_k >= first_k && further < room);
            if (copy % RUNS < RUNS - 1) continue;
            bool back_to_top = ALONG_K && copy == COPIES - 1;
            from += back_to_top ? BK - (long long)down * pitch : (long long)DOWN * pitch;
            asm("" : "+l"(from));  // or the compiler keeps a pointer for each row, and runs short
        }
    }
};
