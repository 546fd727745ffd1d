#include "sim/kernel/execute/loop_watch.hpp"

#include <algorithm>

#include "sim/kernel/compile/algebra.hpp"
#include "sim/kernel/compile/binary.hpp"

namespace warpsim::ir {
namespace {

/// Any counter, seen as one that rises from 0 to `ones`.
struct Rising {
  Rising(Type type, std::uint64_t step)
      : ones(~std::uint64_t{0} >> (64 - bits_of(type))),
        falls((step & ones) > ones / 2),
        size((falls ? -step : step) & ones),
        flip((is_signed(type) ? ones / 2 + 1 : 0) ^ (falls ? ones : 0)) {}

  [[nodiscard]] std::uint64_t of(std::uint64_t value) const { return (value ^ flip) & ones; }

  std::uint64_t ones;
  bool falls;
  std::uint64_t size, flip;
};

}  // namespace

std::optional<std::uint64_t> count_trips(Type type, std::uint8_t comparison, std::uint64_t first, std::uint64_t step,
                                         std::uint64_t bound) {
  first = extend(first, type);
  if ((order_of(first, bound, type) & comparison) == 0) return 0;
  const Rising rising(type, step);
  if (rising.size == 0 || extend(bound, type) != bound) return std::nullopt;
  if (comparison == kEqual) return 1;

  const std::uint64_t from = rising.of(first), to = rising.of(bound);
  if (rising.falls) comparison = mirrored(comparison);
  if (comparison == kNotEqual) {
    const std::uint64_t distance = (to - from) & rising.ones;
    return distance % rising.size == 0 ? std::optional(distance / rising.size) : std::nullopt;
  }
  if ((comparison & kLess) != 0) return (to - from - ((comparison & kEqual) != 0 ? 0 : 1)) / rising.size + 1;
  // `for (unsigned i = n - 1; i < n; --i)` ends by wrapping, and is meant to.
  constexpr std::uint64_t kLongestCountdown = 1 << 30;
  const std::uint64_t until_wrap = trips_to_wrap(type, first, step);
  return !is_signed(type) && rising.falls && until_wrap <= kLongestCountdown ? std::optional(until_wrap) : std::nullopt;
}

std::uint64_t trips_to_wrap(Type type, std::uint64_t first, std::uint64_t step) {
  const Rising rising(type, step);
  return rising.size == 0 ? kMostTrips + 1 : std::min((rising.ones - rising.of(first)) / rising.size, kMostTrips) + 1;
}

}  // namespace warpsim::ir
