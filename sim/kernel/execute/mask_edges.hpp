// Foretells the next trip in which one of a loop's masks changes.
#pragma once

#include <cstdint>

#include "sim/kernel/compile/masks.hpp"
#include "sim/kernel/execute/value.hpp"

namespace warpsim::ir {

/// For a warp between two trips: how many from the next one on, up to `most`, come before a mask changes in one of the
/// `lanes`. It leaves a trip to spare on either side of the change.
std::uint64_t trips_before_edge(const Masks& masks, const Banks& banks, LaneMask lanes, std::uint64_t most);

}  // namespace warpsim::ir
