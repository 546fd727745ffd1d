// Which reads of one line become one look-up in L2. A hexadecimal digit is a mask of the line's four sectors.
#include "common.cuh"

constexpr int kLines = 200;

// Predicated, since a branch would make the warp wait for its earlier loads.
__device__ inline float read_if(const float* from, int wanted) {
  float value = 0;
  asm volatile("{.reg .pred p; setp.ne.s32 p, %2, 0; @p ld.global.cg.f32 %0, [%1];}"
               : "+f"(value)
               : "l"(from), "r"(wanted)
               : "memory");
  return value;
}

// One warp reads each of its lines up to seven times, lowest digit first, without waiting. A loop of `pause` trips
// keeps the loads in order and apart: two that come within a few cycles can spoil each other's merging.
KERNEL read_in_sequence(const float* data, float* out, int masks, int pause) {
  float sum = 0;
#pragma unroll 1
  for (int line = 0; line < kLines; ++line) {
    const float* own = data + (blockIdx.x * kLines + line) * 32 + threadIdx.x;
    float values[7];
#pragma unroll
    for (int k = 0; k < 7; ++k) {
      int trips = 0;
#pragma unroll 1
      do asm volatile("add.s32 %0, %0, 1;" : "+r"(trips));
      while (trips < pause);
      values[k] = read_if(own + trips - pause, masks >> (4 * k + threadIdx.x / 8) & 1);
    }
#pragma unroll
    for (int k = 0; k < 7; ++k) sum += values[k];
    if (sum != 0) *out = sum;
  }
}

// Two neighbouring blocks of one warp read the same lines, each with one digit.
KERNEL read_in_pairs(const float* data, float* out, int masks) {
  float sum = 0;
#pragma unroll 1
  for (int line = 0; line < kLines; ++line) {
    const int wanted = masks >> (blockIdx.x % 2 * 4 + threadIdx.x / 8) & 1;
    sum += read_if(data + (blockIdx.x / 2 * kLines + line) * 32 + threadIdx.x, wanted);
    if (sum != 0) *out = sum;
  }
}
