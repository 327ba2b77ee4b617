// A ring of STAGES slices between one producer thread and the consumer warps.
// Needs PRODUCERS: a warp, or a warpgroup.
#include "wgmma_tiles.cuh"

constexpr int THREADS = CONSUMERS + PRODUCERS;  // of the producers, only one thread works
constexpr int SHARERS = SHARE_A * SHARE_B;

// A place in the ring. The producer and each consumer keep their own.
struct Cursor {
    int stage = 0, lap = 0;  // lap is even or odd, like a barrier's phase

    __device__ void advance() {
        if (++stage < STAGES) return;
        stage = 0;
        lap ^= 1;
    }
};

struct Ring {
    Slice slices[STAGES];
    Barrier full[STAGES], empty[STAGES];
    Barrier delivered[CONSUMERS / 32];  // split-K's, for each warp's sums from the other blocks

    __device__ void init(const TensorMap& A, const TensorMap& B) {
        if (threadIdx.x == CONSUMERS) prefetch(A), prefetch(B);
        if (threadIdx.x < STAGES) {
            full[threadIdx.x].init(1);
            empty[threadIdx.x].init(CONSUMERS / 32 * SHARERS);
            show_to_tma();
        }
        __syncthreads();
        if (SHARERS > 1) meet_cluster();
    }

    // Fetches slices `first` to `last` - 1, each as soon as there is room for it. Consumers store
    // nothing until one has come, so only the producer need wait for the kernel before.
    __device__ void produce(Cursor& at, const Source& from, int first, int last) {
        #pragma unroll 1
        for (int step = first; step < last; ++step, at.advance()) {
            empty[at.stage].wait(at.lap ^ 1);  // on the first lap this passes at once
            if (step == first) follow_previous_kernel();  // here, all the setting up is behind us
            slices[at.stage].fetch(from, step * BK, full[at.stage]);
        }
    }

    // Waits until every consumer, in this block and the others, has released every stage.
    __device__ void drain(Cursor& at) {
        for (int stage = 0; stage < STAGES; ++stage, at.advance()) empty[at.stage].wait(at.lap ^ 1);
    }

    // Multiplies the next `steps` slices. Each starts before the last ends, to leave no gap.
    __device__ void consume(Cursor& at, Sums& sum, int warp, int steps) {
        int previous = 0;
        pin(sum);
        #pragma unroll 1
        for (int step = 0; step < steps; ++step, previous = at.stage, at.advance()) {
            full[at.stage].wait(at.lap);
            slices[at.stage].multiply(sum, warp);
            wait_for_wgmma_groups<1>();
            if (FP8) release(at.stage);  // which waits for its own sums
            else if (step > 0) release(previous);
        }
        wait_for_wgmma_groups<0>();
        pin(sum);
        if (steps > 0 && !FP8) release(previous);
    }

    // Tells every producer that writes to this stage that this warp has finished with it.
    __device__ void release(int stage) {
        int lane = threadIdx.x % 32;
        if (SHARERS == 1 && lane == 0) empty[stage].arrive();
        if (SHARERS > 1 && lane < SHARERS) empty[stage].arrive_in(lane);
    }
};
