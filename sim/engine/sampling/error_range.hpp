// How far an estimate may be from the exact result.
#pragma once

#include "sim/engine/sampling/extrapolation.hpp"

namespace warpsim::sampling {

/// How far off the estimate may be for the choice of its windows of blocks, from how much they differ.
ErrorRange spread_of_windows(const Gpu& gpu, const Census& census, const Plan& plan, const SampleRun& run,
                             const Extrapolation& estimate);

/// Adds to that the doubt of the census, and an allowance for what all the windows get wrong alike. The allowance
/// comes from the comparison in docs/estimates.md.
ErrorRange error_range_of(const Census& census, const Plan& plan, const ScaleModel& model,
                          const Extrapolation& estimate, const ErrorRange& spread);

/// An estimate that moved when its sample grew may have further to go.
void widen_by_change(ErrorRange& range, const Traffic& before, const Traffic& after);

/// See probe.hpp.
void widen_by_misfit(ErrorRange& range, double times);

}  // namespace warpsim::sampling
