// Where local memory lies.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/core/launch.hpp"
#include "sim/engine/flight.hpp"

namespace warpsim {

/// Each warp slot of the GPU has its own stack, which the slot's next warp reuses. They lie side by side, with the
/// sizes measured on an H100 in a process that has run no kernel with a larger frame.
class LocalStacks {
 public:
  explicit LocalStacks(const Launch& launch) : frame_(round_up(std::min(launch.local_bytes, kLargestFrame), 4)) {}

  /// The start of a slot's frame, for an access at `offset` in each thread's. One beyond the frame meets no other
  /// slot's.
  [[nodiscard]] Address area_of(std::uint64_t slot, Address offset) const {
    if (offset >= frame_) return 2 * kLocalBase + slot * kLargestFrame * kWarpSize;
    const std::uint64_t stack = std::max(kLeastStack, round_up(frame_, 16));
    return kLocalBase + (slot * (stack + kDriverBytes) + stack - frame_) * kWarpSize;
  }

  /// Of an address in some slot's area, from the start of the first slot's.
  [[nodiscard]] Address offset_of(Address address) const {
    return address - area_of(0, address >= 2 * kLocalBase ? frame_ : 0);
  }

 private:
  /// For a thread. The driver enlarges the stack to fit the frame, and keeps some bytes of its own above it.
  static constexpr std::uint64_t kLeastStack = kKiB, kDriverBytes = 576, kLargestFrame = 16 * kMiB;

  std::uint64_t frame_;
};

}  // namespace warpsim
