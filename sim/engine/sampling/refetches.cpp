#include "sim/engine/sampling/refetches.hpp"

namespace warpsim::sampling {
namespace {

/// As count_refetches(), for the `sectors` of each array's traffic that cross to DRAM.
std::vector<double> count_repeats(const Gpu& gpu, const Census& census, const KernelResult& estimate, double share,
                                  double (*sectors)(const Traffic&)) {
  const std::vector<double> extents = extents_of(gpu, census);
  const double through_l2 = bytes_through_l2(estimate), room = share * real(gpu.l2.size) / gpu.l2.partitions;
  std::vector<double> times(extents.size(), 1);
  for (std::size_t array = 0; array < extents.size(); ++array) {
    const Traffic own =
        estimate.total_if([&](const Site&, const SiteTraffic& entry) { return entry.allocation == array; });
    const double bytes = sectors(own) * kSectorBytes;
    if (extents[array] > 0 && bytes > extents[array] && through_l2 * extents[array] / bytes < room)
      times[array] = bytes / extents[array];
  }
  return times;
}

void drop_repeats(const Gpu& gpu, const Census& census, KernelResult& estimate) {
  const std::vector<double> fetched = count_refetches(gpu, census, estimate, 1);
  const std::vector<double> written =
      count_repeats(gpu, census, estimate, 1, [](const Traffic& own) { return real(own.dram_writes); });
  for (SiteTraffic& entry : estimate.sites) {
    if (!entry.allocation) continue;
    RealTraffic traffic(entry.traffic);
    if (entry.traffic.l2_reads > 0) keep_read_misses(traffic, 1 / fetched[*entry.allocation]);
    traffic[&Traffic::dram_writes] /= written[*entry.allocation];
    entry.traffic = traffic.rounded();
  }
}

}  // namespace

double bytes_through_l2(const KernelResult& estimate) {
  const Traffic total = estimate.total();
  return real(total.dram_reads + total.dram_writes) * kSectorBytes;
}

std::vector<double> count_refetches(const Gpu& gpu, const Census& census, const KernelResult& estimate, double share) {
  return count_repeats(gpu, census, estimate, share,
                       [](const Traffic& own) { return real(own.dram_reads) - real(own.dram_fills); });
}

void fetch_once_what_fits(const Gpu& gpu, const Census& census, KernelResult& estimate) {
  // One array's repeats seem to push the others out.
  for (std::size_t pass = 0; pass < estimate.launch.allocations.size(); ++pass) {
    const double before = bytes_through_l2(estimate);
    drop_repeats(gpu, census, estimate);
    if (bytes_through_l2(estimate) == before) break;
  }
}

}  // namespace warpsim::sampling
