// L2, its partitions, and the device and system memory behind it.
#pragma once

#include "sim/core/thread_team.hpp"
#include "sim/engine/context.hpp"

namespace warpsim {

/// An SM looks in its own partition. Every line also has a home partition, the only one that talks to its memory:
/// a miss on a line from the other side crosses the fabric, and leaves a copy in both.
class L2 {
 public:
  explicit L2(const Gpu& gpu);

  [[nodiscard]] const SectoredCache& cache() const { return cache_; }

  /// Into how many ranges the sets are best divided, for an epoch with about so many packets.
  [[nodiscard]] unsigned ranges_for(std::size_t packets) const;
  /// Different ranges may be served at once.
  void serve(const LaunchContext& context, const Ledger& ledger, Delivery delivery, Worker& worker);

  /// Before the contents serve another launch, so that its reads join none of this one's.
  void forget_reads();
  /// Fills in `dirty_sectors_left` and `background`, and hands the dirty lines over to later launches.
  void end_launch(KernelResult& result, ThreadTeam& team);

 private:
  const Gpu& gpu_;
  Arena arena_;
  SectoredCache cache_;
  std::uint64_t foreign_dirty_sectors_;
};

}  // namespace warpsim
