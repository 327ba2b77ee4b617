// The order in which tiles of C are taken, and where each lies. A cluster's tiles count as one.
#include "divisor.cuh"

constexpr int BAND_ROWS = 2048;  // a wave of the largest tiles is then about square

// Going down a band of rows before going across keeps the tiles that run together in a compact
// patch, so that they find each other's loads in L2.
struct TileOrder {
    static constexpr int HEIGHT = BM * SHARE_B, WIDTH = BN * SHARE_A, BAND = BAND_ROWS / HEIGHT;
    int M, N, down = ceil_div(M, HEIGHT), across = ceil_div(N, WIDTH);
    // The tiles in one matrix of a batch and in a band, and the last band's rows of them.
    Divisor in_matrix{unsigned(down * across)}, in_band{unsigned(BAND * across)};
    Divisor last_rows{unsigned(down - 1) % BAND + 1};

    __device__ TileOrder(int M, int N) : M(M), N(N) {}

    // Where in C this block's part of a tile starts.
    __device__ Corner corner(int index) const {
        auto [item, tile] = in_matrix.into(index);
        auto [band, place] = in_band.into(tile);
        auto [column, row] = ((band + 1) * BAND < down ? Divisor(BAND) : last_rows).into(place);
        if (band % 2) column = across - 1 - column;  // turn round, where B is still in L2
        int top = (band * BAND + row) * HEIGHT + row_in_cluster() * BM;
        int left = column * WIDTH + column_in_cluster() * BN;
        // TMA is slow at making zeros, so a tile that would overhang C slides back inside it. It
        // then overlaps its neighbour, and both store the very same values there.
        return {item, min(top, last_start(M, BM)), min(left, last_start(N, BN))};
    }

    // A box must start at a whole chunk.
    __device__ static int last_start(int side, int tile) {
        return ceil_div(max(side - tile, 0), CHUNK) * CHUNK;
    }
};
