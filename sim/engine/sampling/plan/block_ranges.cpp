#include "sim/engine/sampling/plan/block_ranges.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "sim/engine/sampling/numbers/counts.hpp"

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

/// The first of a window's `span` blocks, with those before and after it, near the middle of its `part` of the grid.
/// The very middle is where a new layer or batch begins, if their number is a power of two.
std::uint64_t place_window(BlockRange part, std::uint64_t span, std::uint64_t row, unsigned window, unsigned windows) {
  const std::uint64_t room = part.count - std::min(span, part.count), play = std::min(room, part.count / 8);
  const double chance = std::fmod(std::numbers::phi * (window + 1), 1.0);
  const std::uint64_t first = part.first + (room - play) / 2 + round_count(chance * real(play));
  // Each window takes its own share of a long row, away from the ends, where two rows' data is in use at once.
  const std::uint64_t share = row / windows;
  if (share < span) return first;
  const std::uint64_t in_row = first / row * row + window * share + (share - span) / 2;
  return in_row >= part.first && in_row <= part.first + room ? in_row : first;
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
    const std::uint64_t first =
        before + place_window({size + window * part, part}, before + measured + after, long_row, window, windows);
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
