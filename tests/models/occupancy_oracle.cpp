// NVIDIA's own occupancy calculator as a filter: a launch on each line in, its limits out.
#include <cstdio>

#include "cuda_occupancy.h"

int main() {
    cudaOccDeviceProp device;
    cudaOccFuncAttributes kernel;
    cudaOccDeviceState state;
    device.maxThreadsPerBlock = kernel.maxThreadsPerBlock = 1024;
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.sharedMemPerBlock = 48 * 1024;
    device.warpSize = 32;
    device.numSms = 1;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;

    int threads;
    size_t shared;
    while (std::scanf("%d.%d %d %zu %zu %zu %d %d %zu %d %d", &device.computeMajor,
                      &device.computeMinor, &device.maxThreadsPerMultiprocessor,
                      &device.sharedMemPerMultiprocessor, &device.sharedMemPerBlockOptin,
                      &device.reservedSharedMemPerBlock, &threads, &kernel.numRegs, &shared,
                      &kernel.numBlockBarriers, &state.carveoutConfig) == 11) {
        kernel.maxDynamicSharedSizeBytes = device.sharedMemPerBlockOptin;
        cudaOccResult r;
        if (cudaOccMaxActiveBlocksPerMultiprocessor(&r, &device, &kernel, &state, threads, shared))
            return 1;
        std::printf("%d %d %d %d %d %d\n", r.activeBlocksPerMultiprocessor, r.blockLimitBlocks,
                    r.blockLimitWarps, r.blockLimitRegs, r.blockLimitSharedMem, r.blockLimitBarriers);
    }
}
