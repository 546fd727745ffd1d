// Runs a block with no clock.
#pragma once

#include <cstdint>

#include "sim/core/request.hpp"

namespace warpsim::sampling {

/// Each of so many `warps` in turn goes on to its next barrier. `advance(warp)` runs a burst and returns its Stop.
void take_turns(unsigned warps, const auto& advance) {
  for (std::uint32_t live = first_lanes(warps); live != 0;) {
    for_each_bit(live, [&](unsigned warp) {
      Stop stop = Stop::kFull;
      while (stop == Stop::kFull || stop == Stop::kWait) stop = advance(warp);
      if (stop == Stop::kExit) live &= ~(1U << warp);
    });
  }
}

}  // namespace warpsim::sampling
