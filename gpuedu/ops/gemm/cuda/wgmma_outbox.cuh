// The epilogue. A warp's results leave through shared memory, so that the copy engine can write
// whole rows of them while the warp gets on with its next tile. Needs OUTBOXES, the boxes that each
// warp has.

constexpr int OUTBOX_WARPS = 1;
constexpr int BOX = side_by_side(BN);  // columns

struct alignas(1024) Outbox {
    using Box = Half[16][BOX];
    Box boxes[OUTBOXES];

    // Swizzled, as TMA expects.
    __device__ static Half* at(Box& box, int row, int chunk) {
        return &box[row][(chunk ^ (row * BOX / 64 % (BOX / CHUNK))) * CHUNK];
    }

    __device__ void send(const Output& C, const TensorMap& C_boxes, Corner tile, Band& sum) {
        int lane = threadIdx.x % 32;
        C.scale(sum);
        #pragma unroll
        for (int n = 0; n * BOX < BN; ++n) {
            int left = min(n * BOX, BN - BOX);  // a last box that would overhang slides back
            Box& box = boxes[n % OUTBOXES];
            if (n == 0) wait_for_stores<0>();
            else wait_for_stores<OUTBOXES - 1>();
            __syncwarp();  // only lane 0 has stores to wait for
            #pragma unroll
            for (int col = 0; col < BOX; col += 16)
                stmatrix(at(box, lane % 16, col / CHUNK + lane / 16), &sum[(left + col) / 2]);
            if (C_ALIGNED) show_to_tma();
            __syncwarp();
            Corner corner = {tile.item, tile.top + warp_row(), tile.left + left};
            if (!C_ALIGNED) carry(C, corner, box);
            else if (lane == 0) tma_store(C_boxes, corner, box);
        }
    }

    // TMA cannot write rows that are not aligned, so the warp does, with its lanes side by side.
    __device__ static void carry(const Output& C, Corner corner, Box& box) {
        #pragma unroll
        for (int left = 0; left < BOX; left += 32) {
            int col = left + threadIdx.x % 32;
            int rows = corner.left + col < C.N ? C.M - corner.top : 0;
            Half* to = C.at(corner.top, corner.left + col);
            #pragma unroll 4
            for (int row = 0; row < 16; ++row, to += C.layout.c_pitch) {
                Half value = at(box, row, col / CHUNK)[col % CHUNK];
                if (row < rows) *to = value;
            }
        }
    }
};
