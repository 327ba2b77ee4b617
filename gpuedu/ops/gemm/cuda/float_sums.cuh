// What the FP32 tiles have in common: a thread's TM x TN sums, and one step of them along K.

constexpr int THREADS = (BM / TM) * (BN / TN);
constexpr int PAD = 4;  // staggers a slice's rows over the banks, and keeps them 16-byte aligned

__device__ inline float4& four(float& first) { return reinterpret_cast<float4&>(first); }

struct Sums {
    struct alignas(16) Inputs {
        float a[TM], b[TN];
    };
    float sum[TM][TN] = {};

    __device__ void multiply(const Inputs& in) {
        for (int i = 0; i < TM; ++i)
            for (int step = 0; step < TN; ++step) {
                // To and fro, so that each multiply-add shares an input with the one before it.
                int j = i % 2 ? TN - 1 - step : step;
                sum[i][j] += in.a[i] * in.b[j];
            }
    }
};
