// The epilogue when A and B have changed places, so that the sums are C's transpose. A warp then
// has only 16 values of each of C's rows, so its warpgroup fills the boxes together, and stmatrix
// turns the sums round on the way in. Needs OUTBOXES, each warpgroup's boxes: two or more.

constexpr int OUTBOX_WARPS = 4;

struct alignas(1024) Outbox {
    using Part = Half[8][64];  // what one warp hands to the copy engine: eight rows of C
    Part boxes[OUTBOXES][OUTBOX_WARPS];

    __device__ void send(const Output& C, const TensorMap& C_boxes, Corner tile, Band& sum) {
        int lane = threadIdx.x % 32, warp = threadIdx.x / 32 % 4, group = threadIdx.x / 128;
        int chunk = (2 * warp + lane / 8 % 2) ^ lane % 8;  // swizzled, as TMA expects
        C.scale(sum);
        wait_for_stores<0>();
        wait_at<128>(1 + group);
        #pragma unroll
        for (int first = 0; first < BN / 8; first += OUTBOX_WARPS) {
            Part* box = boxes[first / OUTBOX_WARPS % OUTBOXES];
            #pragma unroll
            for (int part = 0; part < OUTBOX_WARPS && first + part < BN / 8; ++part)
                stmatrix_transposed(&box[part][lane % 8][chunk * CHUNK], &sum[4 * (first + part)]);
            show_to_tma();
            wait_for_stores<OUTBOXES - 2>();  // so that past the barrier, the next box is free too
            wait_at<128>(1 + group);
            Corner corner = {tile.item, tile.left + 8 * (first + warp), tile.top + 64 * group};
            if (lane == 0 && first + warp < BN / 8) tma_store(C_boxes, corner, box[warp]);
        }
    }
};
