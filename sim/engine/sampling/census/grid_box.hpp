// A box of a grid's blocks, whose counts are foretold by those of its corners.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "sim/engine/sampling/census/axis_scan.hpp"

namespace warpsim::sampling {

inline constexpr unsigned kAxes = 3, kCorners = 1 << kAxes;

struct GridBox {
  /// Some consecutive members of a class.
  struct Side {
    const IndexClass* indices = nullptr;
    std::uint32_t first = 0, count = 1;
  };

  std::array<Side, kAxes> sides;
  /// Bit i of the index is set at the far end of axis i. Corners with equal counts point to the same ones.
  std::array<const Counts*, kCorners> corners{};

  [[nodiscard]] Dim3 shape() const { return {sides[0].count, sides[1].count, sides[2].count}; }
  [[nodiscard]] double volume() const { return real(shape().count()); }
  /// The block so many steps from the first corner.
  [[nodiscard]] Dim3 block_at(Dim3 steps) const;
  [[nodiscard]] Dim3 corner(unsigned which) const;
  /// Without their corners.
  [[nodiscard]] std::array<GridBox, 2> halves(unsigned axis) const;

  /// Adds its sum, if its counts are linear along each axis.
  void add_foretold(Counts& sum) const;
  /// The counts of a random block, less what the corners foretell for it. Empty if they are right.
  [[nodiscard]] std::optional<Counts> draw_surprise(const GridCounters& counters, unsigned counter,
                                                    std::uint64_t& random) const;
  [[nodiscard]] bool corners_are_equal() const { return std::ranges::count(corners, corners[0]) == kCorners; }
  [[nodiscard]] bool corners_differ_along(unsigned axis) const;
  /// How far the corners' sizes are from lying in a plane.
  [[nodiscard]] double twist() const;
};

}  // namespace warpsim::sampling
