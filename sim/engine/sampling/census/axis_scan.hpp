// Sorts the indices along one axis of a grid into classes whose blocks do alike, by counting a line of blocks.
//
// Counts repeat with the alignment, every 32 blocks at most. A kernel that takes an index apart, as with
// `i / width % height`, also meets a border every so many blocks, which can be thousands and any number.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/engine/sampling/census/grid_counters.hpp"

namespace warpsim::sampling {

/// Rising indices: `offsets`, and then the same again every `period`.
struct IndexClass {
  std::vector<std::uint32_t> offsets;
  std::uint32_t period = 1;
  std::uint32_t count = 1;

  [[nodiscard]] std::uint32_t operator[](std::uint32_t nth) const {
    const auto in_period = static_cast<std::uint32_t>(offsets.size());
    return nth / in_period * period + offsets[nth % in_period];
  }
};

struct ScanLimits {
  double blocks = 0;     ///< To count. It takes fewer where they soon repeat, and a few dozen if need be.
  unsigned classes = 1;  ///< Besides the first index and the last, which each have their own.
};

/// Along the line through the block `busy`. Every index is in one class.
std::vector<IndexClass> scan_axis(const GridCounters& counters, unsigned axis, Dim3 busy, ScanLimits limits);

}  // namespace warpsim::sampling
