// A stand-in for the upper address bits in L2's hash, which let no stride crowd into a few sets.
#pragma once

#include <array>
#include <cstdint>

#include "sim/memory/mixing.hpp"

namespace warpsim {

/// Aligned runs of 2^12 lines are each shuffled in their own way.
inline constexpr unsigned kShuffledBits = 12;

/// Another line of the same run, which has the same home if partitions take turns every 32 lines. So whole runs fill
/// the sets as evenly as spread() does, while parts of many runs, such as a few columns of a matrix, fall as if at
/// random.
[[gnu::visibility("hidden")]] inline std::uint64_t shuffle_line(std::uint64_t line) {
  static constexpr auto kKeys = [] {
    constexpr unsigned kGranuleBits = 5;
    std::array<std::uint16_t, 256> keys{};
    for (unsigned run = 0; run < keys.size(); ++run) {
      const unsigned key = scatter(run, 1U << kShuffledBits);
      keys[run] = static_cast<std::uint16_t>(key ^ side_of(key >> kGranuleBits) << kGranuleBits);
    }
    return keys;
  }();
  return line ^ kKeys[(line >> kShuffledBits) % kKeys.size()];
}

}  // namespace warpsim
