// The memory barriers that end a launch, on a GPU whose SMs send them only to the slices of L2 that they have used.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "sim/engine/context.hpp"
#include "sim/memory/sectored_cache.hpp"

namespace warpsim {

/// Where SMs send them to every slice, they are the same in each launch, and part of `l2.background_sectors`.
class ExitBarriers {
 public:
  ExitBarriers(const LaunchContext& context, const Ledger& ledger, const SectoredCache& l2);

  /// Whether the SM's further packets can add to lookups().
  [[nodiscard]] bool watches(unsigned sm) const { return !sms_.empty() && sms_[sm].count < context_.gpu.l2.slices; }
  /// For an SM that it watches. Different SMs' packets may be noted at once.
  void note(unsigned sm, Delivery sent);
  [[nodiscard]] std::uint64_t lookups() const;

 private:
  struct UsedSlices {
    std::bitset<kMostSlices> which;
    unsigned count = 0;
  };

  const LaunchContext& context_;
  const Ledger& ledger_;
  const SectoredCache& l2_;
  std::vector<UsedSlices> sms_;  ///< Empty without `l2.barrier_sectors`.
};

}  // namespace warpsim
