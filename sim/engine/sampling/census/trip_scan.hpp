// Finds loops that do something every so many trips, as under `if (step % 100 == 0)`.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/workload.hpp"

namespace warpsim::sampling {

/// By counted loop: the trips after which the first warp of this `block` uses the same sites and lanes again, or 1 if
/// that is not seen. Each loop may take up to about so many `requests`.
std::vector<unsigned> scan_trips(const Launch& launch, const Outline& outline, Replay& replay, std::uint64_t block,
                                 double requests);

}  // namespace warpsim::sampling
