// Holds an estimate to what must come from DRAM of each array, and to what can.
#pragma once

#include <limits>
#include <vector>

#include "sim/engine/sampling/census/census.hpp"

namespace warpsim::sampling {

struct FetchRange {
  double least = 0, most = std::numeric_limits<double>::infinity();  ///< Sectors.
};

/// By allocation, or empty if nothing is known.
using FetchBounds = std::vector<FetchRange>;

/// By allocation, of `sites` in the order of the census.
std::vector<RealTraffic> sum_by_array(const Census& census, const std::vector<RealTraffic>& sites);

/// Turns misses in L2 into hits, or hits into misses like those `seen`, until each array is within its bounds. Both
/// lists are in the order of the census.
void keep_within(const FetchBounds& bounds, const Census& census, const std::vector<RealTraffic>& seen,
                 std::vector<RealTraffic>& sites);

/// For `sites` that fetch less than they did `before` because fewer of their reads reach L2. That saves no array its
/// first fetch.
void keep_first_fetches(const Gpu& gpu, const Census& census, const std::vector<RealTraffic>& before,
                        std::vector<RealTraffic>& sites);

}  // namespace warpsim::sampling
