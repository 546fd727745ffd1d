// A long stretch of the grid with no caches and no clock, which shows how soon each line is read again.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "sim/engine/sampling/census/census.hpp"

namespace warpsim::sampling {

/// Lines of one array that a block reads, and that the same block was the last to read before.
struct LinesRead {
  static constexpr std::uint32_t kNoBlock = std::numeric_limits<std::uint32_t>::max();

  std::uint32_t array = 0;  ///< Index in Launch::allocations.
  std::uint32_t last_reader = kNoBlock;
  std::uint32_t lines = 0;

  [[nodiscard]] bool are_new() const { return last_reader == kNoBlock; }
};

/// Where the grid goes on to addresses above those of a survey.
struct Onward {
  std::uint64_t block = 0;
  Address line = 0;  ///< The lowest of them that it reads.
};

/// What all of the blocks read of one array.
struct ArrayRead {
  Span<Address> lines;
  double sectors = 0;      ///< Distinct ones.
  double widest_wave = 0;  ///< The most sectors from a wave's lowest line to its highest.
  std::optional<Onward> onward;
};

struct Survey {
  std::vector<std::vector<LinesRead>> blocks;  ///< From the first of the grid on, in whole waves or up to its end.
  std::vector<ArrayRead> arrays;               ///< By allocation.
};

/// From the start of the lowest line to the end of the highest.
inline double sectors_among(Span<Address> lines) {
  return lines.empty() ? 0 : real(lines.high - lines.low + kLineBytes) / kSectorBytes;
}

/// Of the global `arrays` that are marked, for about so much `work`. The counted `loops` that are marked run only their
/// first trip and their last two, of which one may only find that the loop is over.
Survey take_survey(const Workload& workload, const Census& census, const std::vector<bool>& loops,
                   const std::vector<bool>& arrays, double work, ThreadTeam& team);

}  // namespace warpsim::sampling
