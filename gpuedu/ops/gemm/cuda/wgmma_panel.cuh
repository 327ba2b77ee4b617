// One operand's part of a slice: WIDTH rows of A or columns of B, BK deep. It is staged as it lies
// in memory, and wgmma is told which way that is, so a transposed matrix costs nothing.
#include "cluster.cuh"

constexpr int SLICE_BYTES = 128;  // along K: the widest row that TMA swizzles
constexpr int BK = SLICE_BYTES / (FP8 ? 1 : 2), WGMMAS = SLICE_BYTES / 32;

// A box is 32 or 64 values across. This is the wider, unless the narrower would waste less.
__device__ constexpr int side_by_side(int width) { return (width + 31) / 32 % 2 ? 32 : 64; }

// ALONG_K ("K-major"): neighbours in memory are neighbours along K, and one box has a row for each
// of the WIDTH. Otherwise each box has a row for each k, with a RUN of the WIDTH in it.
template <int WIDTH, bool ALONG_K, int BLOCKS>
struct alignas(1024) Panel {
    static constexpr int RUN = side_by_side(WIDTH);
    static constexpr int BOXES = ALONG_K ? 1 : (WIDTH + RUN - 1) / RUN, ROWS = ALONG_K ? WIDTH : BK;
    static constexpr int ROW_BYTES = ALONG_K ? SLICE_BYTES : 2 * RUN;
    static constexpr int STEP = ALONG_K ? 2 : ROW_BYTES;  // a descriptor's, from wgmma to wgmma
    unsigned char boxes[BOXES][ROWS][ROW_BYTES];

    // TMA is slow at making zeros, so the box of a short matrix is only as tall as the matrix. The
    // rows below it hold rubbish, which reaches only sums that are never stored.
    __device__ static int bytes(int side) {
        return ALONG_K && BLOCKS == 1 ? min(side, WIDTH) * ROW_BYTES : sizeof(boxes);
    }

    // Blocks that share an operand each fetch their part of its rows, for all of them.
    __device__ void fetch(const TensorMap& map, int item, int first, int k0, Sharing sharing,
                          Barrier& full) {
        int row = sharing.part * (ROWS / BLOCKS);
        for (int box = 0; box < BOXES; ++box) {
            Corner along = {item, first + row, k0}, across = {item, k0 + row, first + box * RUN};
            tma_load<BLOCKS>(boxes[box][row], map, ALONG_K ? along : across, full, sharing.ranks);
        }
    }

    // Tells wgmma to start at the `first` of the WIDTH.
    __device__ Descriptor from(int first) const {
        if (ALONG_K) return describe<ROW_BYTES>(boxes[0][first], 0);
        return describe<ROW_BYTES>(boxes[first / RUN], sizeof(boxes[0]));
    }

    // What to add to that, to start so many further on: a multiple of 64.
    __device__ static constexpr int past(int count) { return count * SLICE_BYTES / 16; }
};
