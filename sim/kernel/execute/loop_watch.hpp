// Tells a loop that is long from one that never ends.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/kernel/ir.hpp"

namespace warpsim::ir {

/// The most trips that one warp may make round its loops. A GPU needs many seconds for as many.
inline constexpr std::uint64_t kMostTrips = 3'000'000'000;

/// How many of `first`, `first + step`... in `type` stand to `bound` as `comparison` says, before one does not.
/// Empty if the counter never gets there, or only by running the wrong way round most of its type.
std::optional<std::uint64_t> count_trips(Type type, std::uint8_t comparison, std::uint64_t first, std::uint64_t step,
                                         std::uint64_t bound);

/// How many of the same numbers come before the first that has wrapped. Until then, a counter that never gets to its
/// bound is sure not to.
std::uint64_t trips_to_wrap(Type type, std::uint64_t first, std::uint64_t step);

/// Sees a state come round again, whatever the length of the cycle (Brent's method).
class CycleWatch {
 public:
  bool repeats(std::uint64_t state) {
    const bool repeated = samples_ > 0 && (state == landmark_ || state == previous_);
    previous_ = state;
    if (std::has_single_bit(++samples_)) landmark_ = state;
    return repeated;
  }

 private:
  std::uint64_t samples_ = 0, landmark_ = 0, previous_ = 0;
};

}  // namespace warpsim::ir
