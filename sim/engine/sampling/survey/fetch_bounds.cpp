#include "sim/engine/sampling/survey/fetch_bounds.hpp"

#include <algorithm>

namespace warpsim::sampling {

std::vector<RealTraffic> sum_by_array(const Census& census, const std::vector<RealTraffic>& sites) {
  std::vector<RealTraffic> arrays(census.result.launch.allocations.size());
  for (std::size_t index = 0; index < census.result.sites.size(); ++index) {
    if (const auto array = census.result.sites[index].allocation) arrays[*array].add(sites[index]);
  }
  return arrays;
}

void keep_within(const FetchBounds& bounds, const Census& census, const std::vector<RealTraffic>& seen,
                 std::vector<RealTraffic>& sites) {
  if (bounds.empty()) return;
  const std::vector<RealTraffic> whole = sum_by_array(census, sites), all_seen = sum_by_array(census, seen);
  for (std::size_t index = 0; index < sites.size(); ++index) {
    const auto array = census.result.sites[index].allocation;
    if (!array) continue;
    const auto [least, most] = bounds[*array];
    const double fetched = whole[*array][&Traffic::dram_reads], in_seen = all_seen[*array][&Traffic::dram_reads];
    if (fetched > most) keep_read_misses(sites[index], most / fetched);
    if (fetched < least && in_seen > 0) add_read_misses(sites[index], seen[index], (least - fetched) / in_seen);
  }
}

void keep_first_fetches(const Gpu& gpu, const Census& census, const std::vector<RealTraffic>& before,
                        std::vector<RealTraffic>& sites) {
  const std::vector<double> extents = extents_of(gpu, census);
  const std::vector<RealTraffic> arrays = sum_by_array(census, before);
  FetchBounds bounds(arrays.size());
  for (std::size_t array = 0; array < arrays.size(); ++array)
    bounds[array].least = std::min(arrays[array][&Traffic::dram_reads], extents[array] / kSectorBytes);
  keep_within(bounds, census, before, sites);
}

}  // namespace warpsim::sampling
