// What simulating one launch gives.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/arch/occupancy.hpp"
#include "sim/core/launch.hpp"
#include "sim/engine/traffic.hpp"

namespace warpsim {

/// The cache in the SM that a site's requests look in.
enum class Route : std::uint8_t { kBypass, kL1, kTextureCache, kConstantCache, kSharedMemory };

/// One real request, kept so that a report can draw it.
struct WarpSample {
  std::uint64_t block = 0;
  unsigned warp = 0;
  LaneMask mask = 0;
  Lanes addresses{};  ///< As the hardware sees them: interleaved for local memory, laid out for a texture.
};

/// The traffic of one site to one allocation.
struct SiteTraffic {
  std::uint32_t site = 0;                   ///< Index in Launch::sites.
  std::optional<std::uint32_t> allocation;  ///< Index in Launch::allocations.
  Route route = Route::kBypass;
  Traffic traffic;
  WarpSample sample;  ///< The first request of the lowest block and warp that made one.
};

/// L2 and DRAM sectors that the hardware counts during a launch although the kernel did not ask for them.
struct Background {
  std::uint64_t l2_sectors = 0;  ///< All hits.
  std::uint64_t dram_reads = 0, dram_writes = 0;
};

/// How far an estimate may be from the exact result, either way.
struct ErrorRange {
  double counts = 0;     ///< Percent, of what follows from addresses alone.
  double hit_rates = 0;  ///< Points, in L1 and in L2. At 100, no figure of the caches can be trusted.
  double l2_traffic = 0, dram_traffic = 0;  ///< Percent, of reads and writes together.
};

struct KernelResult {
  Launch launch;
  Occupancy occupancy;
  std::vector<SiteTraffic> sites;  ///< Those that executed, by site and then allocation.
  Background background;

  std::uint64_t warps = 0;
  std::uint64_t instructions = 0;            ///< Warp instructions of every kind.
  std::uint64_t dirty_sectors_left = 0;      ///< Written, and still in L2 at the end, so missing from the DRAM writes.
  std::uint64_t cycles = 0;                  ///< On the scheduler's coarse clock, for the time model.
  std::uint64_t hottest_atomic_sectors = 0;  ///< Atomic sectors that had to run one after another in L2.

  bool estimated = false;      ///< Whether the counts were scaled up from part of the launch.
  double simulated_share = 1;  ///< From 0 to 1: of the requests if estimated, else of the blocks.
  ErrorRange error_range;

  /// The sum over the entries of `sites` for which `chosen(const Site&, const SiteTraffic&)` holds.
  template <class Predicate>
  [[nodiscard]] Traffic total_if(Predicate chosen) const {
    Traffic sum;
    for (const SiteTraffic& entry : sites) {
      if (chosen(launch.sites[entry.site], entry)) sum += entry.traffic;
    }
    return sum;
  }
  [[nodiscard]] Traffic total() const {
    return total_if([](const Site&, const SiteTraffic&) { return true; });
  }
};

}  // namespace warpsim
