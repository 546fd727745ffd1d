// The stretches of the grid that a sample runs.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/launch.hpp"

namespace warpsim::sampling {

/// Of the grid. Beyond it, every block runs.
inline constexpr double kMostShareInWindows = 0.6;

/// What a simulated block's counts are used for.
enum Role : unsigned {
  kStart,   ///< It runs while the caches are cold, which happens once: it stands for itself.
  kWarmUp,  ///< Nothing: it only brings the caches into the state that the next blocks would find.
  kWindow,  ///< They stand for the blocks that are not simulated. Each window has its own role, from this one up.
};

struct BlockRange {
  std::uint64_t first = 0, count = 0;
  unsigned role = kStart;
  double waves_left_out = 0;  ///< Just before it, if it is the warm-up for a window.
};

/// The start, then a window near the middle of each equal part of the rest, then the end, which takes over the
/// lines that are written again and again and shows how much is left dirty. Blocks before a window warm the caches. If
/// `finish_lines`, blocks after it complete the lines that it began, as it did those of the blocks before.
std::vector<BlockRange> block_windows(Dim3 grid, std::uint64_t wave, double affordable, bool finish_lines,
                                      unsigned most_windows);

/// For blocks that live for many rounds, which warm the caches themselves: a wave in the middle of each half.
std::vector<BlockRange> waves_apart(std::uint64_t blocks, std::uint64_t wave);

}  // namespace warpsim::sampling
