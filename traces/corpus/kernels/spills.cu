// Everyday kernels that need more registers than they are allowed.
#include "common.cuh"

#define WITH_REGISTERS(COUNT) extern "C" __global__ void __maxnreg__(COUNT)

template <int kCount, class T>
__device__ __forceinline__ void load_columns(T (&values)[kCount], const T* in) {
#pragma unroll
  for (int i = 0; i < kCount; ++i) values[i] = in[i * grid_threads() + global_x()];
}

template <int kCount, class T>
__device__ __forceinline__ void store_columns(const T (&values)[kCount], T* out) {
#pragma unroll
  for (int i = 0; i < kCount; ++i) out[i * grid_threads() + global_x()] = values[i];
}

// Gauss-Jordan on an 8 x 8 matrix for each thread, with no pivoting.
WITH_REGISTERS(48) eliminate(const float* in, float* out) {
  float m[64];
  load_columns(m, in);
#pragma unroll
  for (int pivot = 0; pivot < 8; ++pivot) {
    const float scale = __frcp_rz(m[9 * pivot] + 2);
#pragma unroll
    for (int row = 0; row < 8; ++row) {
      const float factor = m[8 * row + pivot] * scale;
#pragma unroll
      for (int column = 0; column < 8; ++column) {
        if (row != pivot && column != pivot) m[8 * row + column] -= factor * m[8 * pivot + column];
      }
    }
  }
  store_columns(m, out);
}

// A bitonic network over 64 keys.
WITH_REGISTERS(40) sort_keys(const int* in, int* out) {
  int keys[64];
  load_columns(keys, in);
#pragma unroll
  for (int size = 1; size <= 6; ++size) {
#pragma unroll
    for (int bit = size - 1; bit >= 0; --bit) {
#pragma unroll
      for (int i = 0; i < 64; ++i) {
        const int other = i ^ 1 << bit;
        if (other < i) continue;
        const int low = min(keys[i], keys[other]), high = max(keys[i], keys[other]);
        const bool rising = (i >> size & 1) == 0;
        keys[i] = rising ? low : high;
        keys[other] = rising ? high : low;
      }
    }
  }
  store_columns(keys, out);
}

// Midpoint steps of 24 coupled species.
WITH_REGISTERS(64) react(const double* in, double* out, int steps) {
  double y[24], middle[24];
  load_columns(y, in);
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int i = 0; i < 24; ++i) middle[i] = y[i] + 0.05 * (y[(i + 5) % 24] * y[(i + 11) % 24] - y[i]);
#pragma unroll
    for (int i = 0; i < 24; ++i) y[i] += 0.1 * (middle[(i + 5) % 24] * middle[(i + 11) % 24] - middle[i]);
  }
  store_columns(y, out);
}

// A query of 32 words for each thread, against keys and values that all threads share.
WITH_REGISTERS(56) attend(const float* queries, const float* keys, const float* values, float* out, int count) {
  float query[32], sum[32] = {};
  load_columns(query, queries);
#pragma unroll 1
  for (int key = 0; key < count; ++key) {
    float score = 0;
#pragma unroll
    for (int i = 0; i < 32; ++i) score += query[i] * keys[32 * key + i];
    const float weight = __expf(score);
#pragma unroll
    for (int i = 0; i < 32; ++i) sum[i] += weight * values[32 * key + i];
  }
  store_columns(sum, out);
}

// A filter of 24 taps for each thread, down a column.
WITH_REGISTERS(32) filter_column(const float* taps, const float* in, float* out, int rows) {
  float tap[24], window[24] = {};
  load_columns(tap, taps);
#pragma unroll 1
  for (int row = 0; row < rows; ++row) {
#pragma unroll
    for (int i = 23; i > 0; --i) window[i] = window[i - 1];
    window[0] = in[row * grid_threads() + global_x()];
    float sum = 0;
#pragma unroll
    for (int i = 0; i < 24; ++i) sum += tap[i] * window[i];
    out[row * grid_threads() + global_x()] = sum;
  }
}

// The butterflies of a Walsh transform of 64 points.
WITH_REGISTERS(32) butterflies(const float* in, float* out) {
  float v[64];
  load_columns(v, in);
#pragma unroll
  for (int bit = 0; bit < 6; ++bit) {
#pragma unroll
    for (int i = 0; i < 64; ++i) {
      if ((i >> bit & 1) != 0) continue;
      const float a = v[i], b = v[i | 1 << bit];
      v[i] = a + b;
      v[i | 1 << bit] = a - b;
    }
  }
  store_columns(v, out);
}

// An 8 x 8 tile of a product for each of 256 threads, through shared memory.
WITH_REGISTERS(64) tile_product(const float* a, const float* b, float* c, int depth) {
  __shared__ float left[8][128], right[8][128];
  float sum[64] = {};
#pragma unroll 1
  for (int start = 0; start < depth; start += 8) {
    for (int i = threadIdx.x; i < 1024; i += 256) {
      left[i / 128][i % 128] = a[start * 128 + i];
      right[i / 128][i % 128] = b[start * 128 + i];
    }
    __syncthreads();
#pragma unroll 1
    for (int k = 0; k < 8; ++k) {
#pragma unroll
      for (int i = 0; i < 64; ++i)
        sum[i] += left[k][threadIdx.x / 16 + i / 8 * 16] * right[k][threadIdx.x % 16 + i % 8 * 16];
    }
    __syncthreads();
  }
  store_columns(sum, c);
}

// Each thread marches a wide stencil along z, with two fields in registers.
WITH_REGISTERS(32) march(const float* first, const float* second, float* out, int planes) {
  float p[17] = {}, q[17] = {};
#pragma unroll 1
  for (int z = 0; z < planes; ++z) {
#pragma unroll
    for (int i = 0; i < 16; ++i) p[i] = p[i + 1], q[i] = q[i + 1];
    p[16] = first[z * grid_threads() + global_x()];
    q[16] = second[z * grid_threads() + global_x()];
    float sum = 0;
#pragma unroll
    for (int i = 1; i <= 8; ++i) sum += (p[8 + i] - p[8 - i]) * (q[8 + i] + q[8 - i]) * (1.0f / i);
    out[z * grid_threads() + global_x()] = sum;
  }
}
