// Intervals of register values, read as signed. They prove that an index cannot wrap or leave its array.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "sim/kernel/ir.hpp"

namespace warpsim::ir {

/// Both ends belong to it. The default is every value, which is also the result of arithmetic that may overflow.
struct Range {
  std::int64_t low = std::numeric_limits<std::int64_t>::min(), high = std::numeric_limits<std::int64_t>::max();

  static constexpr Range point(std::uint64_t value) {
    return {static_cast<std::int64_t>(value), static_cast<std::int64_t>(value)};
  }
  static constexpr Range of(Type type) {
    if (bits_of(type) == 64) return {};
    const std::int64_t count = std::int64_t{1} << bits_of(type);
    return is_signed(type) ? Range{-count / 2, count / 2 - 1} : Range{0, count - 1};
  }

  [[nodiscard]] constexpr bool within(Range other) const { return low >= other.low && high <= other.high; }
  [[nodiscard]] constexpr Range hull(Range other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
  /// Ranges with nothing in common describe code that never runs; the result is then this one.
  [[nodiscard]] constexpr Range meet(Range other) const {
    const Range common{std::max(low, other.low), std::min(high, other.high)};
    return common.low <= common.high ? common : *this;
  }
  friend constexpr bool operator==(Range, Range) = default;
};

inline Range operator+(Range a, Range b) {
  Range sum;
  return __builtin_add_overflow(a.low, b.low, &sum.low) || __builtin_add_overflow(a.high, b.high, &sum.high) ? Range{}
                                                                                                             : sum;
}

inline Range operator*(Range a, Range b) {
  Range product{Range{}.high, Range{}.low};
  for (const std::int64_t x : {a.low, a.high}) {
    for (const std::int64_t y : {b.low, b.high}) {
      std::int64_t corner = 0;
      if (__builtin_mul_overflow(x, y, &corner)) return {};
      product = product.hull({corner, corner});
    }
  }
  return product;
}

}  // namespace warpsim::ir
