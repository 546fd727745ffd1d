// The device functions that the Sanitizer API calls before each patched instruction, for its active lanes.
#include <sanitizer_patching.h>

#include "tools/cupti_trace/ring.hpp"

namespace {

using namespace warpsim::record;

static_assert(kReads == SANITIZER_MEMORY_DEVICE_FLAG_READ && kWrites == SANITIZER_MEMORY_DEVICE_FLAG_WRITE);

__device__ __forceinline__ unsigned linear_thread() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ unsigned this_sm() {
  unsigned sm;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  return sm;
}

__device__ __forceinline__ std::uint64_t this_grid() {
  std::uint64_t grid;
  asm volatile("mov.u64 %0, %%gridid;" : "=l"(grid));
  return grid;
}

__device__ __forceinline__ unsigned long long take_ticket(RingWriter& writer) {
  const unsigned long long ticket = atomicAdd(&writer.next_ticket, 1);
  while (ticket >= *static_cast<volatile unsigned long long*>(&writer.known_drained) + kRingSlots) {
    atomicMax(&writer.known_drained, *static_cast<volatile std::uint64_t*>(&writer.ring->drained));
    __nanosleep(2000);
  }
  return ticket;
}

/// The first active lane reserves one slot for the warp. The lanes leave together, or the patch would split the
/// program's next requests.
__device__ __forceinline__ SanitizerPatchResult record(void* user_data, std::uint64_t pc, Event event,
                                                       std::uint64_t address = 0, unsigned width = 0,
                                                       unsigned flags = 0, unsigned destination = 0) {
  const unsigned mask = __activemask();
  // A launch that is not being recorded has no user data.
  if (user_data == nullptr) return SANITIZER_PATCH_SUCCESS;
  RingWriter& writer = *static_cast<RingWriter*>(user_data);
  const unsigned lane = linear_thread() % 32, leader = __ffs(mask) - 1;
  const unsigned long long ticket = __shfl_sync(mask, lane == leader ? take_ticket(writer) : 0, leader);

  Slot& slot = writer.ring->slots[ticket % kRingSlots];
  slot.addresses[lane] = address;
  if (event == Event::kCopy || event == Event::kBulk) slot.destinations[lane] = destination;
  if (lane == leader) {
    slot.grid = this_grid();
    slot.record = {pc,
                   (std::uint64_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x,
                   mask,
                   static_cast<std::uint16_t>(this_sm()),
                   static_cast<std::uint8_t>(linear_thread() / 32),
                   event,
                   static_cast<std::uint8_t>(width),
                   static_cast<std::uint8_t>(flags & (kReads | kWrites))};
  }
  __syncwarp(mask);
  __threadfence_system();
  if (lane == leader) *static_cast<volatile std::uint64_t*>(&slot.published) = ticket + 1;
  __syncwarp(mask);
  return SANITIZER_PATCH_SUCCESS;
}

__device__ __forceinline__ SanitizerPatchResult record_access(void* user_data, std::uint64_t pc, Event event,
                                                              void* address, unsigned width, unsigned flags) {
  if ((flags & SANITIZER_MEMORY_DEVICE_FLAG_PREFETCH) != 0) return SANITIZER_PATCH_SUCCESS;
  return record(user_data, pc, event, reinterpret_cast<std::uint64_t>(address), width, flags);
}

}  // namespace

#define WARPSIM_PATCH extern "C" __device__ __noinline__ SanitizerPatchResult

WARPSIM_PATCH warpsim_block_start(void* user_data, std::uint64_t pc) {
  return record(linear_thread() < 32 ? user_data : nullptr, pc, Event::kBlockStart);
}

WARPSIM_PATCH warpsim_global(void* user_data, std::uint64_t pc, void* address, unsigned width, unsigned flags,
                             const void*) {
  return record_access(user_data, pc, Event::kGlobal, address, width, flags);
}

WARPSIM_PATCH warpsim_shared(void* user_data, std::uint64_t pc, void* address, unsigned width, unsigned flags,
                             const void*) {
  return record_access(user_data, pc, Event::kShared, address, width, flags);
}

WARPSIM_PATCH warpsim_local(void* user_data, std::uint64_t pc, void* address, unsigned width, unsigned flags,
                            const void*) {
  return record_access(user_data, pc, Event::kLocal, address, width, flags);
}

WARPSIM_PATCH warpsim_matrix(void* user_data, std::uint64_t pc, unsigned address, unsigned, unsigned flags,
                             unsigned matrices, const void*) {
  return record(user_data, pc, Event::kMatrix, address, matrices, flags);
}

WARPSIM_PATCH warpsim_copy(void* user_data, std::uint64_t pc, void* source, unsigned destination, unsigned width) {
  return record(user_data, pc, Event::kCopy, reinterpret_cast<std::uint64_t>(source), width, kReads, destination);
}

// The length shares its word with a multicast's mask.
WARPSIM_PATCH warpsim_bulk_load(void* user_data, std::uint64_t pc, std::uint64_t source, unsigned shared, unsigned,
                                unsigned length, unsigned) {
  return record(user_data, pc, Event::kBulk, source, 16, kReads, shared << kBulkLengthBits | (length & 0xffff));
}

WARPSIM_PATCH warpsim_bulk_store(void* user_data, std::uint64_t pc, std::uint64_t destination, unsigned shared,
                                 unsigned length) {
  return record(user_data, pc, Event::kBulk, destination, 16, kWrites, shared << kBulkLengthBits | length);
}

WARPSIM_PATCH warpsim_bulk_reduction(void* user_data, std::uint64_t pc, std::uint64_t destination, unsigned shared,
                                     unsigned length) {
  return record(user_data, pc, Event::kBulk, destination, 16, kReads | kWrites, shared << kBulkLengthBits | length);
}

WARPSIM_PATCH warpsim_copy_wait(void* user_data, std::uint64_t pc, unsigned) {
  return record(user_data, pc, Event::kCopyWait);
}

WARPSIM_PATCH warpsim_barrier(void* user_data, std::uint64_t pc, unsigned, unsigned, unsigned) {
  return record(user_data, pc, Event::kBarrier);
}
