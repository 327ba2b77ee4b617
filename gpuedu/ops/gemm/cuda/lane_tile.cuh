// A lane's TM x TN sums, as 4x4 patches that are spread over its warp's tile.
#include "float_copies.cuh"

struct LaneTile : Sums {
    static constexpr int DOWN = 4, ACROSS = 8;  // a warp's lanes, as a rectangle
    static constexpr int WM = DOWN * TM, WN = ACROSS * TN;

    // Shared memory serves a 16-byte load in half the passes if lanes ask for the same place in
    // pairs. So they zigzag: lanes 0 and 1 share their columns, and lanes 0 and 2 their rows.
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const int down = lane / 16 * 2 + lane % 2, across = lane / 2 % ACROSS;
    const int warp_y = warp / (BN / WN) * WM, warp_x = warp % (BN / WN) * WN;

    // In the warp's tile: row `i` of the lanes that are `down` from the top, and our column `j`.
    __device__ static int row(int i, int down) { return i / 4 * 4 * DOWN + 4 * down + i % 4; }
    __device__ int column(int j) const { return j * ACROSS + 4 * across; }

    __device__ void load(Inputs& in, Slice& slice, int k) const {
        for (int i = 0; i < TM; i += 4) four(in.a[i]) = four(slice.As[k][warp_y + row(i, down)]);
        for (int j = 0; j < TN; j += 4) four(in.b[j]) = four(slice.Bs[k][warp_x + column(j)]);
    }

    // Where C's rows are not aligned, the sums pass through the idle ring, so that the lanes can
    // store them side by side.
    __device__ void store(float* C, int M, int N, const Layout& at, int top, int left, void* ring) {
        using Box = float[DOWN][WN + 16];  // each row starts half-way round the banks from the last
        Box& box = static_cast<Box*>(ring)[warp];
        top += warp_y, left += warp_x;
        auto place = [&](int y, int x) { return C + (size_t)(top + y) * at.c_pitch + left + x; };
        auto inside = [&](int y, int x) { return top + y < M && left + x < N; };
        if (!C_ALIGNED) __syncthreads();
        #pragma unroll
        for (int i = 0; i < TM; ++i) {
            for (int j = 0; j < TN; j += 4) {
                const float *s = &sum[i][j], by = at.scale;
                float4 scaled = {s[0] * by, s[1] * by, s[2] * by, s[3] * by};
                int y = row(i, down), x = column(j);
                if (!C_ALIGNED) four(box[down][x]) = scaled;
                else if (inside(y, x)) four(*place(y, x)) = scaled;
            }
            if (C_ALIGNED) continue;
            __syncwarp();
            #pragma unroll
            for (int y = 0; y < DOWN; ++y)
                #pragma unroll
                for (int run = 0; run < WN; run += 32) {
                    float value = box[y][run + lane];
                    if (inside(row(i, y), run + lane)) *place(row(i, y), run + lane) = value;
                }
            __syncwarp();
        }
    }
};
