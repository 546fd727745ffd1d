// Chooses the nests whose rounds a sample leaves out, and their windows.
#pragma once

#include "sim/engine/sampling/plan/loop_planner.hpp"

namespace warpsim::sampling {

/// Keeps about 1 in `wanted` of each nest's rounds, and returns the work that this saves in the whole grid. The plan
/// has its shortened loops.
double leave_out_rounds(const Census& census, double wanted, Plan& plan);

}  // namespace warpsim::sampling
