#include "tools/cupti_trace/cache_flush.hpp"

#include <array>

#include "sim/core/units.hpp"
#include "tools/cupti_trace/helper_kernel.hpp"

namespace warpsim::record {
namespace {

constexpr unsigned kBlockThreads = 1024, kBufferInL2Sizes = 4;

/// Each thread reads one sector in every `stride` bytes. The load is volatile, or the assembler would drop it.
constexpr const char* kFlushPtx = R"(
.version 6.0
.target sm_70
.address_size 64
.entry read_sectors(.param .u64 buffer, .param .u64 stride, .param .u64 buffer_end) {
  .reg .pred more;
  .reg .u32 block, threads, thread, word;
  .reg .u64 address, step, end;
  ld.param.u64 address, [buffer];
  ld.param.u64 step, [stride];
  ld.param.u64 end, [buffer_end];
  mov.u32 block, %ctaid.x;
  mov.u32 threads, %ntid.x;
  mov.u32 thread, %tid.x;
  mad.lo.u32 thread, block, threads, thread;
  mad.wide.u32 address, thread, 32, address;
next:
  ld.volatile.global.u32 word, [address];
  add.u64 address, address, step;
  setp.lt.u64 more, address, end;
  @more bra next;
  ret;
})";

}  // namespace

CacheFlush::CacheFlush()
    : blocks_(static_cast<unsigned>(device_attribute(current_device(), CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT))),
      stride_(std::uint64_t{blocks_} * kBlockThreads * kSectorBytes) {
  const auto l2_bytes =
      static_cast<std::uint64_t>(device_attribute(current_device(), CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE));
  bytes_ = round_up(kBufferInL2Sizes * l2_bytes, stride_);
  check(cuMemAlloc(&buffer_, bytes_), "cuMemAlloc, for flushing the caches");
}

CacheFlush::~CacheFlush() { cuMemFree(buffer_); }

void CacheFlush::run() const {
  // Loading code is what makes the driver empty the instruction caches.
  const HelperKernel reader(kFlushPtx, "read_sectors");
  std::array<std::uint64_t, 3> values = {buffer_, stride_, buffer_ + bytes_};
  std::array<void*, 3> arguments = {values.data(), &values[1], &values[2]};
  // The largest GPCs take turns at getting a launch's first blocks. After two, it is the same one's turn as in Nsight
  // Compute.
  for (int launch = 0; launch < 2; ++launch) reader.run(blocks_, kBlockThreads, arguments.data());
}

}  // namespace warpsim::record
