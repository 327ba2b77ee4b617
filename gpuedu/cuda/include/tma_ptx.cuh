// Hopper's copy engine (TMA), the barriers that it signals, and clusters of blocks.
#include "early.cuh"
#include "half.cuh"

// Made on the host: where a batch of matrices lies, and the size of the box that one copy moves.
struct alignas(64) TensorMap {
    unsigned char opaque[128];
};
#define MAP const __grid_constant__ TensorMap

// Where a box starts: which matrix of the batch, and where in that matrix.
struct Corner {
    int item, top, left;
};

// A barrier in shared memory. A phase ends when `arrivals` have come and all expected bytes too.
struct Barrier {
    unsigned long long state;

    __device__ void init(int arrivals) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;"
                     : : "r"(shared_address(this)), "r"(arrivals) : "memory");
    }
    __device__ void arrive_expecting(int bytes) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                     : : "r"(shared_address(this)), "r"(bytes) : "memory");
    }
    __device__ void arrive() {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];"
                     : : "r"(shared_address(this)) : "memory");
    }
    // At the same barrier in another block of the cluster.
    __device__ void arrive_in(int rank) {
        asm volatile("{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1;"
                     "  mbarrier.arrive.shared::cluster.b64 _, [there]; }"
                     : : "r"(shared_address(this)), "r"(rank) : "memory");
    }
    // Phases alternate between even and odd. Waits until the latest of this parity has ended.
    __device__ void wait(int parity) {
        asm volatile("{ .reg .pred over; AGAIN:"
                     "  mbarrier.try_wait.parity.shared::cta.b64 over, [%0], %1;"
                     "  @!over bra AGAIN; }"
                     : : "r"(shared_address(this)), "r"(parity) : "memory");
    }
};

// Starts a copy of the box at a corner. Whatever lies outside the matrix arrives as zeros. The
// box is read once, and delivered to the same place in each of BLOCKS blocks of the cluster, which
// have a bit each in `ranks`.
template <int BLOCKS>
__device__ void tma_load(void* to, const TensorMap& map, Corner at, Barrier& done,
                         unsigned short ranks) {
    #define LOAD "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
    unsigned box = shared_address(to), barrier = shared_address(&done);
    if (BLOCKS == 1)
        asm volatile(LOAD " [%0], [%1, {%2, %3, %4}], [%5];"
                     : : "r"(box), "l"(&map), "r"(at.left), "r"(at.top), "r"(at.item), "r"(barrier)
                     : "memory");
    else
        asm volatile(LOAD ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;"
                     : : "r"(box), "l"(&map), "r"(at.left), "r"(at.top), "r"(at.item), "r"(barrier),
                         "h"(ranks) : "memory");
}

// Starts a copy out of shared memory. Whatever lies outside the matrix is dropped.
__device__ inline void tma_store(const TensorMap& map, Corner at, const void* from) {
    asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
                 "cp.async.bulk.commit_group;"
                 : : "l"(&map), "r"(at.left), "r"(at.top), "r"(at.item), "r"(shared_address(from))
                 : "memory");
}

// Waits until all but the last PENDING stores have finished with their shared memory.
template <int PENDING>
__device__ void wait_for_stores() {
    asm volatile("cp.async.bulk.wait_group.read %0;" : : "n"(PENDING) : "memory");
}

// The copy engine sees this thread's writes to shared memory only after this.
__device__ inline void show_to_tma() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// True in one lane of the warp. The copy engine takes orders from one at a time, so without this
// the compiler wraps each order in a loop over the lanes that might be there.
__device__ inline bool elected() {
    int chosen;
    asm volatile("{ .reg .pred me; elect.sync _|me, ~0; selp.b32 %0, 1, 0, me; }" : "=r"(chosen));
    return chosen;
}

__device__ inline void prefetch(const TensorMap& map) {
    asm volatile("prefetch.tensormap [%0];" : : "l"(&map));
}

// A block has 16 barriers, and __syncthreads() is number 0. One opens when THREADS have come to it,
// whether they wait there or only pass by.
template <int THREADS>
__device__ void wait_at(int barrier) {
    asm volatile("bar.sync %0, %1;" : : "r"(barrier), "n"(THREADS) : "memory");
}

template <int THREADS>
__device__ void pass_by(int barrier) {
    asm volatile("bar.arrive %0, %1;" : : "r"(barrier), "n"(THREADS) : "memory");
}

// __syncthreads() for every block of the cluster, but without its slow fence: the others are sure
// to see nothing but new barriers.
__device__ inline void meet_cluster() {
    asm volatile("fence.mbarrier_init.release.cluster;"
                 "barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

// Stores at the same place in another block's shared memory, and tells its barrier of the bytes.
__device__ inline void write_to(int rank, float4* mine, float4 four, Barrier& done) {
    asm volatile("{ .reg .b32 there, told; mapa.shared::cluster.u32 there, %0, %2;"
                 "  mapa.shared::cluster.u32 told, %1, %2;"
                 "  st.async.shared::cluster.mbarrier::complete_tx::bytes.v4.f32"
                 "      [there], {%3, %4, %5, %6}, [told]; }"
                 : : "r"(shared_address(mine)), "r"(shared_address(&done)), "r"(rank), "f"(four.x),
                     "f"(four.y), "f"(four.z), "f"(four.w) : "memory");
}
