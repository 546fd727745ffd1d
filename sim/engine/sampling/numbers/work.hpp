// The measure of what a simulation costs. It is counted, not timed, so every machine makes the same choices.
#pragma once

namespace warpsim::sampling {

/// Each request is a unit, and so is each line that it looks up.
constexpr double work_of(double requests, double lines) { return requests + lines; }

/// Starting and ending a warp.
inline constexpr double kWorkPerWarp = 2;

/// A trip of a loop that makes no request.
inline constexpr double kWorkPerEmptyTrip = 1;

/// On two cores: between launches that mostly miss in the caches, which are slower, and those that mostly hit.
inline constexpr double kWorkPerSecond = 45e6;

}  // namespace warpsim::sampling
