// Each block writes a row that starts inside a sector, so that neighbouring warps share a sector of each store.
#include "common.cuh"

template <int kStores>
__device__ void store_row(const float* in, float* out, int sync) {
  const int first = blockIdx.x * (kStores * blockDim.x + 8) + 3 + threadIdx.x;
  const float value = in[global_x()];
  if (sync != 0) {
    if (__syncthreads_or(value < 0) != 0) out[0] = 1;
  }
#pragma unroll
  for (int i = 0; i < kStores; ++i) out[first + i * blockDim.x] = value + i;
}

#define STORE_ROW(N) \
  KERNEL store_row##N(const float* in, float* out, int sync) { store_row<N>(in, out, sync); }
STORE_ROW(1)
STORE_ROW(2)
STORE_ROW(4)
STORE_ROW(8)
STORE_ROW(16)
