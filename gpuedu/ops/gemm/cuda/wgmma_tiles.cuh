// Slices and tiles for wgmma. Needs BM and BN, and SHARE_A and SHARE_B: how many blocks of a
// cluster receive each load of A, and of B. Compile with FP8 as 1 for one-byte inputs.
#include "half_output.cuh"
#include "tma_ptx.cuh"

#ifndef FP8
#define FP8 0
#endif

// FP8 needs a second set of sums, which for the widest tile leaves room for half of it at a time.
#if FP8 && BN == 256
#define WGMMA_N 128
#else
#define WGMMA_N BN
#endif

#if A_TRANSPOSED
#define WGMMA_ACROSS_K "1, " B_ACROSS_K
#else
#define WGMMA_ACROSS_K "0, " B_ACROSS_K
#endif
#if B_TRANSPOSED
#define B_ACROSS_K "0"
#else
#define B_ACROSS_K "1"
#endif
#include "wgmma_ptx.cuh"
#include "wgmma_panel.cuh"

// A wgmma has 64 rows. Four warpgroups would each have too few registers for a wide one, so the
// largest tiles are two BANDS, one above the other, and a warpgroup has 64 rows of each.
#ifndef BANDS
#define BANDS 1
#endif
constexpr int BAND_HEIGHT = BM / BANDS;
constexpr int CONSUMERS = BAND_HEIGHT / 64 * 128;  // threads

using Band = float[BN / 2];
using Sums = float[BANDS * BN / 2];

__device__ inline Band& band_of(Sums& sum, int band) { return (Band&)sum[band * BN / 2]; }

// Where a tile's slices come from.
struct Source {
    const TensorMap &A, &B;
    int M, N;
    Corner tile;
};

struct Slice {
    Panel<BM, !A_TRANSPOSED, SHARE_A> a;
    Panel<BN, B_TRANSPOSED, SHARE_B> b;

    // One thread asks for the whole slice.
    __device__ void fetch(const Source& from, int k0, Barrier& full) {
        full.arrive_expecting(a.bytes(from.M) + b.bytes(from.N));
        a.fetch(from.A, from.tile.item, from.tile.top, k0, sharing_of_a(), full);
        b.fetch(from.B, from.tile.item, from.tile.left, k0, sharing_of_b(), full);
    }

    __device__ void multiply(Sums& sum, int warp);
};

#if FP8
#include "wgmma_fp8.cuh"
#else
// A warpgroup starts on its 64 rows.
__device__ inline void Slice::multiply(Sums& sum, int warp) {
    Descriptor first_a = a.from(warp / 4 * 64), first_b = b.from(0);
    open_wgmma_group();
    #pragma unroll
    for (int k = 0; k < WGMMAS; ++k)
        for (int band = 0; band < BANDS; ++band)
            wgmma(band_of(sum, band), first_a + a.past(band * BAND_HEIGHT) + k * a.STEP,
                  first_b + k * b.STEP);
    close_wgmma_group();
}
#endif

// Each warp has 16 rows of the block tile.
__device__ inline int warp_row() { return threadIdx.x / 32 * 16; }

__device__ inline void store_directly(const Output& C, Corner tile, const Sums& sum) {
    #pragma unroll
    for (int j = 0; j < BN / 8; ++j)
        C.store_16x8(tile.top + warp_row(), tile.left + 8 * j, &sum[4 * j]);
}

__device__ inline int ceil_div(int amount, int unit) { return (amount + unit - 1) / unit; }
