// Hopper's tensor cores work in the background, so the softmax need not hold them up. A warpgroup
// starts one tile's scores and the last tile's product with v, and takes the exponentials while
// that product runs. The warpgroups also take turns to start: one multiplies while another weighs.
#include "hopper_order.cuh"
#include "hopper_queries.cuh"

// The producer needs few registers, and the consumers share what it gives up.
constexpr int PRODUCER_REGISTERS = GROUPS == 2 ? 24 : 32, REGISTERS = GROUPS == 2 ? 240 : 160;

struct Rings {
    Ring<BM, 2> q;
    Ring<BN, STAGES> k, v;
};

// As many as the last of a tile's queries can see.
__device__ int keys_for(Place at, const Sizes& sizes) {
    return keys_seen_by(min(at.row + BM, sizes.queries) - 1, sizes);
}

__device__ void produce(Rings& rings, const TensorMap& Q, const TensorMap& K, const TensorMap& V,
                        const Sizes& sizes, Order order, int* taken) {
    unsigned job = 0, step = 0;
    for (int index = blockIdx.x;; index = order.next(taken, sizes)) {
        Place at = order.at(index, sizes);
        rings.q.produce(job++, at.row == NO_MORE ? nullptr : &Q, at);
        if (at.row == NO_MORE) return;
        #pragma unroll 1
        for (int key = 0; key < keys_for(at, sizes); key += BN, ++step) {
            Place keys = {at.item, at.head / sizes.group, key};
            rings.k.produce(step, &K, keys);
            rings.v.produce(step, &V, keys);
        }
    }
}

__device__ void consume(Rings& rings, const TensorMap& O, const Sizes& sizes) {
    GroupQueries mine;
    Softmax softmax;
    unsigned job = 0, step = 0;  // tiles of queries, and of keys
    Place at = rings.q.place_of(job);

    // A turn is a named barrier, at which one warpgroup waits until the one before it passes by.
    constexpr int PAIR = 2 * 128;
    int group = mine.warp / 4;
    auto wait_for_turn = [&] { if (GROUPS > 1) wait_at<PAIR>(1 + group); };
    auto end_turn = [&] { if (GROUPS > 1) pass_by<PAIR>(1 + (group + 1) % GROUPS); };
    if (group == GROUPS - 1) end_turn();

    // Weighs the tile at `key`, while the tile before it is gathered if there is one.
    auto advance = [&](int key, bool gathering) {
        rings.k.wait_for(step);
        wait_for_turn();
        mine.start_scoring(rings.q[job], rings.k[step]);
        if (gathering) {
            rings.v.wait_for(step - 1);
            mine.start_gathering(rings.v[step - 1]);
        }
        end_turn();
        gathering ? wait_for_wgmma_groups<1>() : wait_for_wgmma_groups<0>();
        pin(mine.scores);
        rings.k.release(step);
        mine.mask(at.row, key, sizes);
        softmax.weigh(mine.scores);
        pin(mine.scores);
        wait_for_wgmma_groups<0>();
        pin(mine.result);
        if (gathering) rings.v.release(step - 1);
        mine.round_weights();
        ++step;
    };

    advance(0, false);
    while (true) {
        int keys = keys_for(at, sizes);
        #pragma unroll 1
        for (int key = BN; key < keys; key += BN) {
            advance(key, true);
            if (softmax.fading) mine.scale(softmax.fade);
        }
        // These queries' last product runs beside the next ones' first scores.
        Place done = at;
        Softmax finished = softmax;
        at = rings.q.place_of(++job);
        softmax = {};
        if (at.row != NO_MORE) {
            advance(0, true);
        } else {
            wait_for_turn();
            rings.v.wait_for(step - 1);
            mine.start_gathering(rings.v[step - 1]);
            end_turn();
            wait_for_wgmma_groups<0>();
            pin(mine.result);
        }
        mine.store(finished, rings.q[job - 1], O, done);
        wait_for_stores<0>();
        if (at.row == NO_MORE) return;
        rings.q.release(job - 1);
    }
}

extern "C" __global__ __launch_bounds__(CONSUMERS + 128, 1)
void flash_wgmma(MAP Q, MAP K, MAP V, MAP O, Sizes sizes, Order order, int* taken) {
    extern __shared__ Rings rings[];
    if (threadIdx.x == CONSUMERS) {
        prefetch(Q), prefetch(K), prefetch(V), prefetch(O);
        rings->q.init(), rings->k.init(), rings->v.init();
        show_to_tma();
    }
    __syncthreads();
    follow_previous_kernel();

    if (warp_index() < CONSUMERS / 32) {
        if constexpr (GROUPS > 1) take_registers<REGISTERS>();
        consume(*rings, O, sizes);
    } else {
        if constexpr (GROUPS > 1) give_registers<PRODUCER_REGISTERS>();
        if (threadIdx.x == CONSUMERS) produce(*rings, Q, K, V, sizes, order, taken);
    }
}
