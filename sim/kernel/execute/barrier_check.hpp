// Catches a __syncthreads() that only part of a block reaches: see Kernel::strict_barriers.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/kernel/execute/faults.hpp"

namespace warpsim::ir {

class BarrierCheck {
 public:
  explicit BarrierCheck(const Faults& faults) : faults_(faults) {}

  void start_block();
  /// The `active` lanes come to the barrier, while the `parked` ones are somewhere else.
  void arrive(const Step& barrier, unsigned warp, LaneMask active, LaneMask parked);
  /// The lanes run off the end of the kernel.
  void finish(unsigned warp, LaneMask lanes);

 private:
  struct Record {
    std::uint64_t arrivals = 0;
    LaneMask absent = 0;  ///< Lanes that missed the barrier `missed`; all that is left for them is to return.
    const Step* missed = nullptr;
  };
  [[noreturn]] void fail(const Step& barrier, unsigned warp, LaneMask lanes) const;

  const Faults& faults_;
  std::vector<Record> warps_;   ///< Empty until start_block(), which most kernels never need.
  std::uint64_t arrivals_ = 0;  ///< Of the warp that is furthest on, which came to `latest_`.
  const Step* latest_ = nullptr;
  unsigned finished_warp_ = 0;
  LaneMask finished_lanes_ = 0;
};

}  // namespace warpsim::ir
