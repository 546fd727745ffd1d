// Hints to the caches: fetch sizes, priorities in L1 and prefetches.
#include "common.cuh"

#define LOAD(name, instruction)                                                  \
  __device__ inline float name(const float* from) {                              \
    float value;                                                                 \
    asm volatile(instruction " %0, [%1];" : "=f"(value) : "l"(from) : "memory"); \
    return value;                                                                \
  }
#define PREFETCH(name, instruction)                              \
  __device__ inline float name(const float* from) {              \
    asm volatile(instruction " [%0];" : : "l"(from) : "memory"); \
    return 0;                                                    \
  }

LOAD(plain, "ld.global.f32")
LOAD(plain128, "ld.global.L2::128B.f32")
LOAD(past, "ld.global.cg.f32")
LOAD(past64, "ld.global.cg.L2::64B.f32")
LOAD(past128, "ld.global.cg.L2::128B.f32")
LOAD(past256, "ld.global.cg.L2::256B.f32")
LOAD(first, "ld.global.L1::evict_first.f32")
LOAD(last, "ld.global.L1::evict_last.f32")
LOAD(unkept, "ld.global.L1::no_allocate.f32")
PREFETCH(prefetch, "prefetch.global.L2")
PREFETCH(prefetch_l1, "prefetch.global.L1")

using Read = float(const float*);

template <Read read>
__device__ void read_words(const float* data, float* out, int count, int stride) {
  float sum = 0;
#pragma unroll 1
  for (int i = global_x(); i < count; i += grid_threads()) sum += read(data + i * stride);
  if (sum != 0) *out = sum;
  __syncthreads();
}

// Reads `count` words `stride` apart. Once they are there, it reads those `offset` further on, unless that is negative.
#define IN_TURN(one, other)                                                                     \
  KERNEL one##_then_##other(const float* data, float* out, int count, int stride, int offset) { \
    read_words<one>(data, out, count, stride);                                                  \
    if (offset < 0) return;                                                                     \
    __nanosleep(2000);                                                                          \
    read_words<other>(data + offset, out, count, stride);                                       \
  }
IN_TURN(past, past)
IN_TURN(past64, past)
IN_TURN(past128, past)
IN_TURN(past256, past)
IN_TURN(past, past128)
IN_TURN(past, past256)
IN_TURN(past, prefetch)
IN_TURN(plain128, plain)
IN_TURN(prefetch, plain)
IN_TURN(prefetch_l1, plain)
IN_TURN(first, plain)
IN_TURN(unkept, plain)
IN_TURN(plain, unkept)

// Reads a table, then a stream, then the table again.
#define OUTLAST(keep, pass)                                                                                   \
  KERNEL keep##_through_##pass(const float* table, const float* stream, float* out, int entries, int count) { \
    read_words<keep>(table, out, entries, 1);                                                                 \
    read_words<pass>(stream, out, count, 1);                                                                  \
    read_words<plain>(table, out, entries, 1);                                                                \
  }
OUTLAST(plain, plain)
OUTLAST(plain, first)
OUTLAST(plain, unkept)
OUTLAST(last, plain)
OUTLAST(last, last)

// Four loads of one sector, each issued before the others are back.
KERNEL unkept_fields(const float* records, float* out, int stride) {
  const float* own = records + 8 * global_x();
  out[global_x()] = unkept(own) + unkept(own + stride) + unkept(own + 2 * stride) + unkept(own + 3 * stride);
}

// A block walks along 128 rows, `chunks` times 16 bytes of each at a time, as a matrix product loads its tiles.
#define WALK_ROWS(name, instruction)                                                                       \
  KERNEL name(const float4* rows, int length, int chunks) {                                                \
    __shared__ float4 tile[1024];                                                                          \
    const float4* from = rows + (blockIdx.x * 128 + threadIdx.x / chunks) * length + threadIdx.x % chunks; \
    const unsigned to = __cvta_generic_to_shared(tile + threadIdx.x);                                      \
    for (int at = 0; at < length; at += chunks) {                                                          \
      asm volatile(instruction " [%0], [%1], 16;" : : "r"(to), "l"(from + at) : "memory");                 \
      asm volatile("cp.async.wait_all;" : : : "memory");                                                   \
      __syncthreads();                                                                                     \
    }                                                                                                      \
  }
WALK_ROWS(walk_rows, "cp.async.cg.shared.global")
WALK_ROWS(walk_rows128, "cp.async.cg.shared.global.L2::128B")
WALK_ROWS(walk_rows256, "cp.async.cg.shared.global.L2::256B")
WALK_ROWS(walk_rows_cached128, "cp.async.ca.shared.global.L2::128B")

KERNEL copy256(const uint4* in, uint4* out) {
  uint4 value;
  asm("ld.global.nc.L1::no_allocate.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];"
      : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
      : "l"(in + global_x()));
  out[global_x()] = value;
}

// Two passes over each block's row, with the priorities that compilers of tensor programs give them.
KERNEL centre_row(const float* in, float* out, int width) {
  const int row = blockIdx.x * width;
  float sum = 0;
  for (int i = threadIdx.x; i < width; i += blockDim.x) sum += last(in + row + i);
  const float mean = block_sum(sum) / width;
  for (int i = threadIdx.x; i < width; i += blockDim.x) out[row + i] = first(in + row + i) - mean;
}

KERNEL prefetch_ahead(const float* in, float* out, int count) {
  float sum = 0;
  for (int i = global_x(); i < count; i += grid_threads()) {
    if (i + 2 * grid_threads() < count) prefetch(in + i + 2 * grid_threads());
    sum += in[i];
  }
  out[global_x()] = sum;
}

// Each block prefetches `words`, from `skip` words into its part, and then reads the first `count` of its part.
KERNEL prefetch_in_bulk(const float* data, float* out, int skip, int words, int count) {
  const float* part = data + blockIdx.x * 8192;
  if (threadIdx.x == 0)
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" : : "l"(part + skip), "r"(4 * words) : "memory");
  __nanosleep(2000);
  float sum = 0;
  for (int i = threadIdx.x; i < count; i += blockDim.x) sum += part[i];
  if (sum != 0) *out = sum;
}
