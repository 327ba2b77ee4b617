// Moving FP32 values four at a time, whichever way a matrix lies. Needs BM, BN, BK, TM and TN.
#include "float_sums.cuh"
#include "layout.cuh"

// Four values that are GAP apart, with zeros for any that are `room` or more past the first. Where
// rows are not aligned, four small loads still cost less than a copy of the matrix.
template <bool ALIGNED, int GAP>
__device__ float4 load_four(const float* from, int room) {
    if (ALIGNED) return room > 0 ? __ldg((const float4*)from) : float4{};
    auto one = [&](int i) { return i * GAP < room ? __ldg(from + i * GAP) : 0.f; };
    return {one(0), one(1), one(2), one(3)};
}

template <int GAP>
__device__ void store_four(float* to, int room, const float* sum, float scale) {
    constexpr bool WHOLE = C_ALIGNED && GAP == 1;
    float4 scaled = {sum[0] * scale, sum[1] * scale, sum[2] * scale, sum[3] * scale};
    if (WHOLE && room > 0) four(*to) = scaled;
    for (int i = 0; i < 4; ++i)
        if (!WHOLE && i * GAP < room) to[i * GAP] = sum[i] * scale;
}

// One thread's share of BK steps along K, for WIDTH rows of A or columns of B. The matrix has
// `side` of those, and the block's start at `first`. Past the edge, a thread reads the last ones
// again: those sums are never stored, and the main loop is spared the test.
template <int WIDTH, bool ALONG_K, bool ALIGNED>
struct Share;

// Neighbours in memory are neighbours along K, as in a row-major A. They are turned on the way in.
template <int WIDTH, bool ALIGNED>
struct Share<WIDTH, true, ALIGNED> {
    static constexpr int ACROSS = BK / 4, DOWN = THREADS / ACROSS, LOADS = WIDTH / DOWN;
    static_assert(WIDTH % DOWN == 0, "the threads must share a slice evenly");
    const int line = threadIdx.x / ACROSS, k = threadIdx.x % ACROSS * 4;
    const float* from[LOADS];
    float4 held[LOADS];

    static constexpr int GAP = 1;
    __device__ static int line_at(int place) { return place; }

    __device__ Share(const float* matrix, int side, int pitch, int first) {
        for (int i = 0; i < LOADS; ++i)
            from[i] = matrix + (size_t)min(first + line + i * DOWN, side - 1) * pitch + k;
    }

    __device__ void fetch(int k_left) {
        for (int i = 0; i < LOADS; ++i) {
            held[i] = load_four<ALIGNED, 1>(from[i], k_left - k);
            from[i] += BK;
        }
    }

    template <int PADDED>
    __device__ void store(float (&slice)[BK][PADDED]) const {
        for (int i = 0; i < LOADS; ++i) {
            const float values[4] = {held[i].x, held[i].y, held[i].z, held[i].w};
            for (int j = 0; j < 4; ++j) slice[k + j][line + i * DOWN] = values[j];
        }
    }
};

// Neighbours in memory have the same k, as in a row-major B. They go in as they are.
template <int WIDTH, bool ALIGNED>
struct Share<WIDTH, false, ALIGNED> {
    static constexpr int ACROSS = WIDTH / 4, DOWN = THREADS / ACROSS, LOADS = BK / DOWN;
    static_assert(BK % DOWN == 0, "the threads must share a slice evenly");
    const int k = threadIdx.x / ACROSS, place = threadIdx.x % ACROSS * 4, pitch;
    int room;
    const float* from;
    float4 held[LOADS];

    // Small loads and stores coalesce only if neighbouring lanes take neighbouring values. So then
    // a thread's four are spread out, and the slice, and the sums, hold the lines in that order.
    static constexpr int GAP = ALIGNED ? 1 : ACROSS;
    __device__ static int line_at(int place) {
        return ALIGNED ? place : place / 4 + place % 4 * GAP;
    }

    __device__ Share(const float* matrix, int side, int pitch, int first) : pitch(pitch) {
        int start = min(first + line_at(place), side - (ALIGNED ? 4 : 1));
        room = ALIGNED ? 4 : side - start;
        from = matrix + (size_t)k * pitch + start;
    }

    __device__ void fetch(int k_left) {
        for (int i = 0; i < LOADS; ++i) {
            held[i] = load_four<ALIGNED, GAP>(from, k + i * DOWN < k_left ? room : 0);
            from += (size_t)DOWN * pitch;
            // Hides how `from` was made, or the compiler works it out afresh for each small load.
            if (!ALIGNED) asm("" : "+l"(from));
        }
    }

    template <int PADDED>
    __device__ void store(float (&slice)[BK][PADDED]) const {
        for (int i = 0; i < LOADS; ++i) four(slice[k + i * DOWN][place]) = held[i];
    }
};
