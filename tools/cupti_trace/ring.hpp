// The ring through which warps hand records to the host while their kernel runs. A warp that finds it full waits, so
// no record is ever dropped.
#pragma once

#include <cstdint>

#include "sim/trace/record/protocol.hpp"

namespace warpsim::record {

inline constexpr std::uint64_t kRingSlots = 1 << 16;
inline constexpr unsigned kBulkLengthBits = 16;

struct alignas(64) Slot {
  std::uint64_t addresses[32];
  /// Of a copy. A bulk copy has its length here, in units of 16 bytes, and above that its shared address's low bits.
  std::uint32_t destinations[32];
  Record record;
  std::uint64_t grid;       ///< %gridid, which tells a graph's kernels apart.
  std::uint64_t published;  ///< The ticket that filled the slot, plus 1. It is written last.
};

/// In pinned host memory.
struct Ring {
  std::uint64_t drained;  ///< Every ticket below it has been read.
  Slot slots[kRingSlots];
};

/// In device memory, where atomics are quick. Each patch gets it as its user data.
struct RingWriter {
  unsigned long long next_ticket;
  unsigned long long known_drained;  ///< A copy of Ring::drained, which saves crossing the bus.
  Ring* ring;
};

}  // namespace warpsim::record
