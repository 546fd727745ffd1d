#include "sim/engine/sampling/block_ranges.hpp"

#include <algorithm>
#include <bit>

#include "sim/engine/sampling/counts.hpp"

namespace warpsim::sampling {
namespace {

/// Up to `blocks`, and a power of two of the grid's layers or rows if it holds any: what caches do repeats with those.
std::uint64_t whole_rows(std::uint64_t blocks, Dim3 grid) {
  const std::uint64_t layer = std::uint64_t{grid.x} * grid.y;
  const std::uint64_t row = blocks >= layer ? layer : blocks >= grid.x ? grid.x : 1;
  const std::uint64_t rows = blocks / row,
                      group = std::max<std::uint64_t>(std::bit_floor(rows) / (rows < 16 ? 1 : 4), 1);
  return rows / group * group * row;
}

}  // namespace

std::vector<BlockRange> block_windows(Dim3 grid, std::uint64_t wave, double affordable, bool finish_lines,
                                      unsigned most_windows) {
  const std::uint64_t blocks = grid.count();
  const std::uint64_t row = grid.z > 1 ? std::uint64_t{grid.x} * grid.y : grid.y > 1 ? grid.x : 1;
  const unsigned per_window = finish_lines ? 3 : 2;
  // Fewer windows, where that lets a warm-up cover the rows that share lines with a window, or a few waves.
  const double ample = real(std::max(finish_lines ? kSectorsPerLine * row : row, 3 * wave));
  const double spare_ranges = affordable / ample - 2;
  const auto windows = static_cast<unsigned>(std::clamp(spare_ranges / per_window, 2.0, real(most_windows)));
  const unsigned ranges = windows * per_window + 2;
  const std::uint64_t least = std::max(wave, real(row) <= affordable / 3 ? row : 0);
  const std::uint64_t size = std::max(least, static_cast<std::uint64_t>(std::min(affordable, real(blocks)) / ranges));
  if (real(size * ranges) > kMostShareInWindows * real(blocks)) return {{0, blocks, kWindow}};

  const std::uint64_t whole = whole_rows(size, grid), measured = whole >= wave ? whole : size;
  const std::uint64_t before = 2 * size - measured, after = finish_lines ? size : 0;
  const std::uint64_t part = (blocks - 2 * size) / windows;
  const std::uint64_t long_row = grid.x > size && grid.x < blocks ? grid.x : row;
  std::vector<BlockRange> plan{{0, size, kStart}};
  for (unsigned window = 0; window < windows; ++window) {
    std::uint64_t first = size + window * part + std::max(before, (part - measured) / 2);
    if (const std::uint64_t span = before + measured + after; long_row >= windows * span) {
      const std::uint64_t share = long_row / windows;
      const std::uint64_t moved = first / long_row * long_row + window * share + (share - span) / 2;
      if (moved >= plan.back().first + plan.back().count && moved + span <= size + (window + 1) * part)
        first = moved + before;
    }
    const std::uint64_t left_out = first - before - std::min(first - before, plan.back().first + plan.back().count);
    plan.push_back({first - before, before, kWarmUp, real(left_out) / real(wave)});
    plan.push_back({first, measured, kWindow + window});
    if (after > 0) plan.push_back({first + measured, after, kWarmUp});
  }
  plan.push_back({blocks - size, size, kWarmUp});
  return plan;
}

std::vector<BlockRange> waves_apart(std::uint64_t blocks, std::uint64_t wave) {
  if (blocks <= 2 * wave) return {{0, blocks, kWindow}};
  const std::uint64_t half = blocks / 2, first = (half - wave) / 2;
  return {{first, wave, kWindow}, {first + half, wave, kWindow + 1}};
}

}  // namespace warpsim::sampling
