// How SMs are wired to the crossbar and to L2.
#pragma once

#include <algorithm>
#include <bit>

#include "sim/arch/gpu.hpp"
#include "sim/memory/mixing.hpp"

namespace warpsim {

/// Bytes that a slice of L2 gets before the next one has its turn.
inline constexpr unsigned kSliceGranule = 512;

/// SMs are numbered in the order in which they get blocks, which goes through one GPC after another. Which GPCs share
/// a partition differs from chip to chip; here they alternate in pairs.
class Topology {
 public:
  explicit Topology(const Gpu& gpu)
      : sms_(gpu.sm.count),
        gpcs_(std::max(1U, (gpu.sm.count + gpu.sm.per_gpc / 2) / gpu.sm.per_gpc)),
        partitions_(gpu.l2.partitions),
        granule_shift_(static_cast<unsigned>(std::countr_zero(gpu.l2.partition_granule / gpu.l2.line))) {}

  /// As TagArray::assume().
  void assume_partitions(unsigned partitions) { partitions_ = partitions; }

  [[nodiscard]] unsigned gpcs() const { return gpcs_; }
  /// GPCs have whole pairs of SMs, and the last ones a pair more.
  [[nodiscard]] unsigned gpc_of(unsigned sm) const {
    const unsigned unit = sms_ % 2 == 0 && sms_ >= 2 * gpcs_ ? 2 : 1, units = sms_ / unit, least = units / gpcs_;
    const unsigned small = gpcs_ - units % gpcs_;
    return sm / unit < small * least ? sm / unit / least : (sm / unit + small) / (least + 1);
  }
  [[nodiscard]] unsigned partition_of(unsigned sm) const {
    return gpcs_ < 2 * partitions_ ? sm * partitions_ / sms_ : gpc_of(sm) / 2 % partitions_;
  }

  /// The partition that owns an L2 line.
  [[nodiscard]] unsigned home_of(std::uint64_t tag) const {
    const std::uint64_t granule = tag >> granule_shift_;
    return partitions_ <= 2 ? side_of(granule) & (partitions_ - 1) : spread(granule, partitions_);
  }

 private:
  unsigned sms_, gpcs_, partitions_, granule_shift_;
};

}  // namespace warpsim
