// How far an estimate may be from the exact result.
#pragma once

#include "sim/engine/sampling/extrapolation.hpp"

namespace warpsim::sampling {

/// How far off the estimate may be for the choice of its windows of blocks, from how much they differ.
ErrorRange spread_of_windows(const Gpu& gpu, const Census& census, const Plan& plan, const SampleRun& run,
                             const FetchBounds& bounds, const Extrapolation& estimate);

/// Adds to that the doubt of the census, and an allowance for what all the windows get wrong alike. The allowance
/// comes from the comparison in docs/estimates.md.
ErrorRange error_range_of(const Census& census, const Plan& plan, const ScaleModel& model,
                          const Extrapolation& estimate, const ErrorRange& spread);

/// An estimate that moved when its sample grew may have further to go. Where either sample can be the better one, the
/// range takes in the whole change.
inline constexpr double kHalfChange = 0.5, kWholeChange = 1;
void widen_by_change(ErrorRange& range, const Traffic& before, const Traffic& after, double share = kHalfChange);

/// See probe.hpp.
void widen_by_misfit(ErrorRange& range, double times);

/// Whether a `gap` between estimates is within what they aim at.
bool is_small(const ErrorRange& gap);
bool agree(const Traffic& one, const Traffic& other);

}  // namespace warpsim::sampling
