#include "sim/engine/sampling/refetches.hpp"

namespace warpsim::sampling {

double bytes_through_l2(const KernelResult& estimate) {
  const Traffic total = estimate.total();
  return real(total.dram_reads + total.dram_writes) * kSectorBytes;
}

std::vector<double> count_refetches(const Gpu& gpu, const Census& census, const KernelResult& estimate, double share) {
  const std::vector<double> extents = extents_of(gpu, census);
  const double through_l2 = bytes_through_l2(estimate), room = share * real(gpu.l2.size) / gpu.l2.partitions;
  std::vector<double> times(extents.size(), 1);
  for (std::size_t array = 0; array < extents.size(); ++array) {
    const Traffic own =
        estimate.total_if([&](const Site&, const SiteTraffic& entry) { return entry.allocation == array; });
    const double fetched = (real(own.dram_reads) - real(own.dram_fills)) * kSectorBytes;
    if (extents[array] > 0 && fetched > extents[array] && through_l2 * extents[array] / fetched < room)
      times[array] = fetched / extents[array];
  }
  return times;
}

void fetch_once_what_fits(const Gpu& gpu, const Census& census, KernelResult& estimate) {
  const std::vector<double> times = count_refetches(gpu, census, estimate, 1);
  for (SiteTraffic& entry : estimate.sites) {
    if (!entry.allocation || entry.traffic.l2_reads == 0 || times[*entry.allocation] == 1) continue;
    RealTraffic traffic(entry.traffic);
    const double kept = 1 / times[*entry.allocation];
    traffic[&Traffic::l2_read_hits] += (1 - kept) * (traffic[&Traffic::l2_reads] - traffic[&Traffic::l2_read_hits]);
    scale_read_misses(traffic, kept);
    entry.traffic = traffic.rounded();
  }
}

}  // namespace warpsim::sampling
