// Scales what the caches did in a sample up to the counted traffic of the whole launch, site by site.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/engine/sampling/sample/sample_run.hpp"
#include "sim/engine/sampling/survey/fetch_bounds.hpp"

namespace warpsim::sampling {

struct Extrapolation {
  std::vector<RealTraffic> sites;  ///< In the order of the census.
  double dirty_left = 0;           ///< Sectors.
  double l2_full = 0;              ///< The share of L2's lines that are in use at the end.
  double unseen_sectors = 0;       ///< Of sites like none in the sample, which are taken to miss everywhere.

  [[nodiscard]] RealTraffic total() const;
};

/// A bit for each window of blocks, or for the earlier and the late trips of leading windows.
using WindowSet = std::uint32_t;

/// As if only these `windows` had been simulated.
Extrapolation extrapolate(const Gpu& gpu, const Census& census, const Plan& plan, const SampleRun& run,
                          const FetchBounds& bounds = {}, WindowSet windows = ~WindowSet{0});

}  // namespace warpsim::sampling
