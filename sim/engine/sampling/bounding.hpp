// Finds bounds on each array's fetches, from a survey of the grid.
//
// Windows show those fetches only if they come evenly, from block to block and from trip to trip. In a batch of
// products, one row of blocks fetches a whole matrix and the next hundred fetch none of it. Under a sliding filter, a
// block's later trips fetch nothing that its neighbours have not.
#pragma once

#include "sim/engine/sampling/assembly.hpp"

namespace warpsim::sampling {

/// For a `run` that began with L2 empty, and the `estimate` that it gave with no bounds. A survey of about so much
/// `work` is taken only if the fetches of some array are in doubt.
FetchBounds find_fetch_bounds(const Gpu& gpu, const Workload& workload, const Census& census, const SampleRun& run,
                              const Estimate& estimate, double work, ThreadTeam& team);

}  // namespace warpsim::sampling
