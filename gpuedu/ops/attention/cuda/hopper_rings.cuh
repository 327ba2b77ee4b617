// Tiles of q, k and v on their way from the copy engine to the warps. Each has a ring of its own.
#include "hopper_ptx.cuh"

constexpr int GROUPS = BM / 64, CONSUMERS = GROUPS * 128;  // a warpgroup for every 64 queries
constexpr int BOX = 64;  // values: the widest row that TMA swizzles

template <int ROWS>
struct alignas(1024) Tile {
    Half boxes[HEAD / BOX][ROWS][BOX];

    // For wgmma: 16 of each row's values, from the row `top` down.
    __device__ Descriptor columns(int top, int left) const {
        int bytes_on = left / BOX * sizeof(boxes[0]) + left % BOX * sizeof(Half);
        return describe<sizeof(Half[BOX])>(boxes[0][top], 0) + bytes_on / 16;
    }

    // And 16 whole rows.
    __device__ Descriptor rows(int top) const {
        return describe<sizeof(Half[BOX])>(boxes, sizeof(boxes[0])) + top * sizeof(Half[BOX]) / 16;
    }
};

// Both ends count the tiles that have gone by. The count gives the stage, and the barriers' phase.
template <int ROWS, int LENGTH>
struct Ring {
    Tile<ROWS> tiles[LENGTH];
    Barrier full[LENGTH], empty[LENGTH];
    Place places[LENGTH];  // where each came from

    __device__ void init() {
        for (int stage = 0; stage < LENGTH; ++stage) {
            full[stage].init(1);
            empty[stage].init(CONSUMERS / 32);
        }
    }

    // With no map nothing is fetched, and only the place is passed on.
    __device__ void produce(unsigned count, const TensorMap* map, Place at) {
        int stage = count % LENGTH;
        empty[stage].wait(count / LENGTH % 2 ^ 1);  // on the first lap this passes at once
        places[stage] = at;
        full[stage].arrive_expecting(map ? sizeof(Tile<ROWS>) : 0);
        for (int left = 0; map && left < HEAD; left += BOX)
            tma_load(tiles[stage].boxes[left / BOX], *map, at, left, full[stage]);
    }

    __device__ Tile<ROWS>& operator[](unsigned count) { return tiles[count % LENGTH]; }

    __device__ void wait_for(unsigned count) { full[count % LENGTH].wait(count / LENGTH % 2); }

    // Lane 0 reads it for the warp, since only that lane's release holds the producer back.
    __device__ Place place_of(unsigned count) {
        wait_for(count);
        return agreed(threadIdx.x % 32 == 0 ? places[count % LENGTH] : Place{});
    }

    __device__ void release(unsigned count) {
        if (threadIdx.x % 32 == 0) empty[count % LENGTH].arrive();
    }
};
