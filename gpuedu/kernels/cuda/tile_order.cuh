// The order in which tiles of C are taken. A cluster's tiles count as one.

constexpr int BAND_ROWS = 2048;  // a wave of the largest tiles is then about square

// Going down a band of BAND_ROWS rows before going across keeps the tiles that run together in a
// compact patch, so that they find each other's loads in L2.
struct TileOrder {
    static constexpr int HEIGHT = BM * SHARE_B, WIDTH = BN * SHARE_A, BAND = BAND_ROWS / HEIGHT;
    int down, across;

    __device__ TileOrder(int M, int N) : down(ceil_div(M, HEIGHT)), across(ceil_div(N, WIDTH)) {}

    __device__ int count() const { return down * across; }

    // The top and left, in C, of this block's part of a tile.
    __device__ int2 corner(int tile) const {
        int band = tile / (BAND * across), place = tile % (BAND * across);
        int rows = min(BAND, down - band * BAND), column = place / rows;
        if (band % 2) column = across - 1 - column;  // turn round, where B is still in L2
        int top = (band * BAND + place % rows) * HEIGHT + blockIdx.x % SHARE_B * BM;
        return {top, column * WIDTH + (int)blockIdx.x % SHARE_A * BN};
    }
};
