// Carries on a change that is still under way when an opening ends.
//
// Blocks can take longer to fall out of step than the opening lasts. Those of the first sample, with its shortened
// loops, have done so, and it shows where the change leads.
#pragma once

#include "sim/engine/sampling/numbers/counts.hpp"
#include "sim/engine/sampling/plan/plan.hpp"

namespace warpsim::sampling {

/// The launch's traffic, if all of it that follows the start were like the earliest window, or like the latest.
struct Trend {
  RealTraffic earliest, latest;
};

/// The share of the grid's `blocks` that is taken to fare as in the `first` sample, and not as in the `opening`. The
/// change from window to window goes on at its pace until it gets there. 0 if it leads elsewhere.
double share_after_trend(const Plan& opening, std::uint64_t blocks, const Trend& trend, const RealTraffic& first);

}  // namespace warpsim::sampling
