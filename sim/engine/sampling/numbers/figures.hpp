// The figures by which estimates are compared with each other, and that an error range is about.
#pragma once

#include <algorithm>
#include <array>

#include "sim/engine/sampling/numbers/counts.hpp"

namespace warpsim::sampling {

/// Estimates agree if their hit rates are within so many points, and their traffic within so many per cent.
inline constexpr double kPointsInAgreement = 2, kPercentInAgreement = 5;

struct Figures {
  double l1_hit_rate = 0, l2_hit_rate = 0, l2_sectors = 0, dram_sectors = 0;

  explicit Figures(const RealTraffic& traffic) {
    const auto sum = [&](auto... fields) { return (traffic[fields] + ...); };
    l2_sectors = sum(&Traffic::l2_reads, &Traffic::l2_writes, &Traffic::l2_atomics, &Traffic::fabric_reads,
                     &Traffic::fabric_writes, &Traffic::fabric_atomics, &Traffic::dram_fills);
    dram_sectors = sum(&Traffic::dram_reads, &Traffic::dram_writes);
    const double l2_hits = sum(&Traffic::l2_read_hits, &Traffic::l2_write_hits, &Traffic::l2_atomic_hits,
                               &Traffic::fabric_read_hits, &Traffic::fabric_write_hits, &Traffic::fabric_atomic_hits);
    l1_hit_rate = percent(traffic[&Traffic::l1_hits], traffic[&Traffic::l1_lookups]);
    l2_hit_rate = percent(l2_hits, l2_sectors);
  }

  /// To `other`: in points for the hit rates, and for the traffic in per cent of the `usual`.
  [[nodiscard]] std::array<double, 4> change_to(const Figures& other, const Figures& usual) const {
    return {other.l1_hit_rate - l1_hit_rate, other.l2_hit_rate - l2_hit_rate,
            percent(other.l2_sectors - l2_sectors, usual.l2_sectors),
            percent(other.dram_sectors - dram_sectors, usual.dram_sectors)};
  }

  static double percent(double part, double whole) { return 100 * part / std::max(whole, 1.0); }
};

}  // namespace warpsim::sampling
