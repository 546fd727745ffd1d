#include "sim/engine/sampling/census/grid_box.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/engine/sampling/numbers/random.hpp"

namespace warpsim::sampling {

Dim3 GridBox::block_at(Dim3 steps) const {
  const auto along = [](const Side& side, std::uint32_t nth) { return (*side.indices)[side.first + nth]; };
  return {along(sides[0], steps.x), along(sides[1], steps.y), along(sides[2], steps.z)};
}

Dim3 GridBox::corner(unsigned which) const {
  const auto steps = [&](unsigned axis) { return (which >> axis & 1) * (sides[axis].count - 1); };
  return block_at({steps(0), steps(1), steps(2)});
}

std::array<GridBox, 2> GridBox::halves(unsigned axis) const {
  GridBox low{sides}, high{sides};
  low.sides[axis].count /= 2;
  high.sides[axis].count -= low.sides[axis].count;
  high.sides[axis].first += low.sides[axis].count;
  return {low, high};
}

void GridBox::add_foretold(Counts& sum) const {
  for (const Counts* counts : corners) sum.add(*counts, volume() / kCorners);
}

std::optional<Counts> GridBox::draw_surprise(const GridCounters& counters, unsigned counter,
                                             std::uint64_t& random) const {
  const Dim3 steps = shape().position_of(draw_below(shape().count(), random));
  const Counts& counted = counters.count(counter, block_at(steps));
  if (corners_are_equal() && counted.fingerprint() == corners[0]->fingerprint()) return std::nullopt;

  const std::array taken{steps.x, steps.y, steps.z};
  Counts surprise = counted;
  double largest = 0;
  for (unsigned which = 0; which < kCorners; ++which) {
    double nearness = 1;
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      const double along = 1.0 * taken[axis] / std::max(sides[axis].count - 1, 1U);
      nearness *= (which >> axis & 1) != 0 ? along : 1 - along;
    }
    if (nearness == 0) continue;
    surprise.add(*corners[which], -nearness);
    largest = std::max(largest, corners[which]->size());
  }
  const double rounding = 1e-6 + 1e-13 * largest;
  if (surprise.size() < rounding && std::abs(surprise.instructions) < rounding) return std::nullopt;
  return surprise;
}

bool GridBox::corners_differ_along(unsigned axis) const {
  for (unsigned which = 0; which < kCorners; ++which) {
    if (corners[which]->size() != corners[which ^ 1U << axis]->size()) return true;
  }
  return false;
}

double GridBox::twist() const {
  std::array<double, kCorners> sizes{};
  std::ranges::transform(corners, sizes.begin(), &Counts::size);
  double most = 0;
  for (unsigned which = 0; which < kCorners; ++which) {
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      const unsigned along = 1U << axis, across = 1U << (axis + 1) % kAxes;
      const double near = sizes[which] - sizes[which ^ along];
      most = std::max(most, std::abs(near - (sizes[which ^ across] - sizes[which ^ across ^ along])));
    }
  }
  return most;
}

}  // namespace warpsim::sampling
