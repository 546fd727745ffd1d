// Counts everything about a launch that follows from its addresses, without simulating it.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "sim/core/thread_team.hpp"
#include "sim/engine/sampling/census/block_counter.hpp"
#include "sim/engine/simulator.hpp"

namespace warpsim::sampling {

/// A launch of fewer waves is not worth leaving blocks out of.
inline constexpr std::uint64_t kFewestWaves = 10;

struct Census {
  Outline outline;
  KernelResult result;       ///< Complete but for what the caches and the clock would add.
  double error = 0;          ///< How far its counts may be off, as a share of them.
  double work = 0;           ///< Of simulating all of it.
  double empty_work = 0;     ///< Roughly, what trips that make no request add to that.
  double busiest_block = 0;  ///< The most work in any of a few blocks from all over the grid.
  std::uint64_t wave = 0;    ///< Blocks that the GPU holds at once.
  Extremes extremes;

  /// How many times longer its `work` takes than the same in a launch with no empty trips.
  [[nodiscard]] double slowness() const { return 1 + empty_work / work; }
  /// The mean block's work, as a share of the busiest one's.
  [[nodiscard]] double busy_share() const {
    return work / static_cast<double>(result.launch.grid.count()) / busiest_block;
  }
  /// Of the blocks, if the others are idle. A sample that followed a much sparser grid would spend its time on those.
  [[nodiscard]] double working_share() const { return std::max(busy_share(), 0.25); }
  [[nodiscard]] bool blocks_are_even() const { return busy_share() >= 0.9; }
  [[nodiscard]] double waves() const { return std::max(1.0, real(result.launch.grid.count()) / real(wave)); }
  [[nodiscard]] bool is_one_wave() const { return result.launch.grid.count() <= wave; }
  /// Whether a mask idles the warps for a tenth of some loop.
  [[nodiscard]] bool has_idle_trips() const {
    return std::ranges::any_of(extremes.idleness, [](const Idleness& loop) { return 10 * loop.masked > loop.trips; });
  }
};

struct CensusLimits {
  double least_work = 0;     ///< A launch of less is not counted; finding that out takes only a few blocks.
  double bearable_work = 0;  ///< One of less is better simulated than counted roughly.
  double effort = 0;         ///< For the count, which takes more if it needs that to be accurate.
};

/// Empty if the launch is to be simulated. Throws what the blocks throw.
std::optional<Census> take_census(const Gpu& gpu, const SimulationOptions& options, const Workload& workload,
                                  ThreadTeam& team, CensusLimits limits);

std::vector<RealTraffic> sites_of(const KernelResult& result);
Traffic through_l1(const KernelResult& counted);
/// Whether it uses shared memory at least as often as L1, however its loads get there.
bool works_on_tiles(const KernelResult& counted);

/// Whether stores to so many `lines` and `sectors` mostly leave their lines for others to finish.
constexpr bool writes_lines_in_parts(double lines, double sectors) { return 3 * lines > sectors; }

/// By allocation, the bytes from its lowest address in use to its highest.
std::vector<double> extents_of(const Gpu& gpu, const Census& census);

}  // namespace warpsim::sampling
