// Bulk copies, which Hopper's tensor memory accelerator makes between global and shared memory.
#include <cooperative_groups.h>

#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>

#include "common.cuh"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace ptx = cuda::ptx;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

extern __shared__ __align__(128) char stage[];

__device__ inline void start_barrier(Barrier& barrier, int arrivals) {
  if (threadIdx.x == 0 && threadIdx.y == 0) {
    init(&barrier, arrivals);
    ptx::fence_proxy_async(ptx::space_shared);
  }
  __syncthreads();
}

__device__ inline void bulk_load(void* to, const void* from, int bytes, Barrier& barrier) {
  cuda::memcpy_async(to, from, cuda::aligned_size_t<16>(bytes), barrier);
}

__device__ inline void bulk_store(void* to, const void* from, int bytes) {
  ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, to, from, bytes);
  ptx::cp_async_bulk_commit_group();
}

__device__ inline void finish_stores() { ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>()); }

// Probes, in which each thread makes `trips` copies of `bytes`. They lie `pitch` apart from `offset` on, and repeat
// after `places`.
__device__ inline size_t place_of(int trip, int pitch, int offset, int places) {
  return size_t(trip * grid_threads() + global_x()) % places * pitch + offset;
}

KERNEL loads(const char* in, int bytes, int pitch, int offset, int places, int trips) {
  __shared__ Barrier barrier;
  start_barrier(barrier, blockDim.x);
  for (int trip = 0; trip < trips; ++trip) {
    bulk_load(stage + threadIdx.x * bytes, in + place_of(trip, pitch, offset, places), bytes, barrier);
    barrier.arrive_and_wait();
  }
}

KERNEL stores(char* out, int bytes, int pitch, int offset, int places, int trips) {
  for (int trip = 0; trip < trips; ++trip) {
    bulk_store(out + place_of(trip, pitch, offset, places), stage + threadIdx.x * bytes, bytes);
  }
  finish_stores();
}

KERNEL sums(char* out, int bytes, int pitch, int offset, int places, int trips) {
  for (int trip = 0; trip < trips; ++trip) {
    ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add,
                              reinterpret_cast<float*>(out + place_of(trip, pitch, offset, places)),
                              reinterpret_cast<float*>(stage + threadIdx.x * bytes), bytes);
    ptx::cp_async_bulk_commit_group();
  }
  finish_stores();
}

// In and out again, at an offset in global memory and another in shared memory.
KERNEL skewed(const char* in, char* out, int bytes, int offset, int shared_offset) {
  __shared__ Barrier barrier;
  start_barrier(barrier, 1);
  const int place = blockIdx.x * 4096 + offset;
  bulk_load(stage + shared_offset, in + place, bytes, barrier);
  barrier.arrive_and_wait();
  bulk_store(out + place, stage + shared_offset, bytes);
  finish_stores();
}

// Whether a bulk load (mode 0) or store (mode 1) of a block's tile leaves the tile in L1.
KERNEL around_l1(float* data, float* out, int mode) {
  __shared__ Barrier barrier;
  start_barrier(barrier, blockDim.x);
  float* const tile = data + blockIdx.x * blockDim.x;
  const float before = __ldca(tile + threadIdx.x);
  reinterpret_cast<float*>(stage)[threadIdx.x] = before;
  ptx::fence_proxy_async(ptx::space_shared);
  __syncthreads();
  if (threadIdx.x == 0 && mode == 0) bulk_load(stage, tile, 4 * blockDim.x, barrier);
  if (threadIdx.x == 0 && mode == 1) {
    bulk_store(tile, stage, 4 * blockDim.x);
    ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
  }
  barrier.arrive_and_wait();
  out[global_x()] = before + __ldca(tile + threadIdx.x);
}

// Everyday kernels.

// In and out again, with a tile of 4 floats for each thread.
KERNEL scale_tiles(const float* in, float* out) {
  __shared__ Barrier barrier;
  start_barrier(barrier, blockDim.x);
  const int count = 4 * blockDim.x;
  float* const tile = reinterpret_cast<float*>(stage);
  if (threadIdx.x == 0) bulk_load(tile, in + blockIdx.x * count, 4 * count, barrier);
  barrier.arrive_and_wait();
  for (int i = threadIdx.x; i < count; i += blockDim.x) tile[i] *= 2;
  ptx::fence_proxy_async(ptx::space_shared);
  __syncthreads();
  if (threadIdx.x != 0) return;
  bulk_store(out + blockIdx.x * count, tile, 4 * count);
  finish_stores();
}

// The collective form, with nothing said about alignment.
KERNEL smooth_batches(const float* in, float* out, int batches) {
  __shared__ Barrier barrier;
  start_barrier(barrier, blockDim.x);
  const auto block = cooperative_groups::this_thread_block();
  float* const tile = reinterpret_cast<float*>(stage);
  for (int batch = 0; batch < batches; ++batch) {
    const int first = (batch * gridDim.x + blockIdx.x) * blockDim.x;
    cuda::memcpy_async(block, reinterpret_cast<float4*>(tile), reinterpret_cast<const float4*>(in + first),
                       4 * (blockDim.x + 4), barrier);
    barrier.arrive_and_wait();
    out[first + threadIdx.x] = tile[threadIdx.x] + tile[threadIdx.x + 2] + tile[threadIdx.x + 4];
    block.sync();
  }
}

// A product of 32 x 32 tiles, two stages deep. Each lane of one warp copies a row of both.
KERNEL product_by_rows(const float* a, const float* b, float* c, int n) {
  __shared__ alignas(128) float left[2][32][32], right[2][32][32];
  __shared__ Barrier full[2];
  for (Barrier& barrier : full) start_barrier(barrier, 256);
  const int x = threadIdx.x, y = threadIdx.y;
  const auto fetch = [&](int k) {
    if (y != 0 || k >= n / 32) return;
    bulk_load(left[k % 2][x], a + (blockIdx.y * 32 + x) * n + k * 32, 128, full[k % 2]);
    bulk_load(right[k % 2][x], b + (k * 32 + x) * n + blockIdx.x * 32, 128, full[k % 2]);
  };
  float sum[4] = {};
  fetch(0);
  for (int k = 0; k < n / 32; ++k) {
    fetch(k + 1);
    full[k % 2].arrive_and_wait();
    for (int i = 0; i < 32; ++i) {
      for (int row = 0; row < 4; ++row) sum[row] += left[k % 2][y + 8 * row][i] * right[k % 2][i][x];
    }
    __syncthreads();
  }
  for (int row = 0; row < 4; ++row) c[(blockIdx.y * 32 + y + 8 * row) * n + blockIdx.x * 32 + x] = sum[row];
}

// The indices come by bulk copy, so its values decide addresses.
KERNEL gather_staged(const int* index, const float* table, float* out) {
  __shared__ Barrier barrier;
  start_barrier(barrier, blockDim.x);
  if (threadIdx.x == 0) bulk_load(stage, index + blockIdx.x * blockDim.x, 4 * blockDim.x, barrier);
  barrier.arrive_and_wait();
  out[global_x()] = table[reinterpret_cast<int*>(stage)[threadIdx.x]];
}

// Each lane of the first warp fetches one row of an embedding table, and the block adds them up.
KERNEL pool_rows(const int* rows, const float* table, float* out) {
  __shared__ Barrier barrier;
  start_barrier(barrier, blockDim.x);
  float* const tile = reinterpret_cast<float*>(stage);
  if (threadIdx.x < 32) {
    const int row = rows[blockIdx.x * 32 + threadIdx.x];
    bulk_load(tile + threadIdx.x * blockDim.x, table + size_t(row) * blockDim.x, 4 * blockDim.x, barrier);
  }
  barrier.arrive_and_wait();
  float sum = 0;
  for (int row = 0; row < 32; ++row) sum += tile[row * blockDim.x + threadIdx.x];
  out[global_x()] = sum;
}

// The last warp fills a ring of four 4 KiB stages, and the others empty it.
KERNEL producer_and_consumers(const float* in, float* out, int tiles) {
  constexpr int kStages = 4, kCount = 1024;
  __shared__ Barrier full[kStages], empty[kStages];
  const int consumers = blockDim.x - 32;
  for (Barrier& barrier : full) start_barrier(barrier, 1);
  for (Barrier& barrier : empty) start_barrier(barrier, consumers);
  float* const ring = reinterpret_cast<float*>(stage);
  if (threadIdx.x == consumers) {
    for (int tile = 0; tile < tiles; ++tile) {
      const int slot = tile % kStages;
      if (tile >= kStages) empty[slot].wait_parity((tile / kStages - 1) % 2);
      (void)cuda::device::barrier_arrive_tx(full[slot], 1, 4 * kCount);
      cuda::device::memcpy_async_tx(ring + slot * kCount, in + (size_t(tile) * gridDim.x + blockIdx.x) * kCount,
                                    cuda::aligned_size_t<16>(4 * kCount), full[slot]);
    }
  } else if (threadIdx.x < consumers) {
    float sum = 0;
    for (int tile = 0; tile < tiles; ++tile) {
      const int slot = tile % kStages;
      full[slot].wait_parity(tile / kStages % 2);
      for (int i = threadIdx.x; i < kCount; i += consumers) sum += ring[slot * kCount + i];
      (void)empty[slot].arrive();
    }
    out[blockIdx.x * consumers + threadIdx.x] = sum;
  }
}

// Each block counts its keys in shared memory, and adds its 1024 bins to the whole with one bulk reduction.
KERNEL count_keys(const unsigned* keys, unsigned* bins, int count) {
  unsigned* const own = reinterpret_cast<unsigned*>(stage);
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) own[i] = 0;
  __syncthreads();
  for (int i = global_x(); i < count; i += grid_threads()) atomicAdd(own + keys[i], 1);
  ptx::fence_proxy_async(ptx::space_shared);
  __syncthreads();
  if (threadIdx.x != 0) return;
  ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add, bins, own, 4096);
  ptx::cp_async_bulk_commit_group();
  finish_stores();
}
