// Makes one sample into a result for the whole launch, with the signs of how far to trust it.
#pragma once

#include "sim/engine/sampling/sample/sample_run.hpp"
#include "sim/engine/sampling/survey/fetch_bounds.hpp"
#include "sim/engine/sampling/trend.hpp"

namespace warpsim::sampling {

struct Estimate {
  KernelResult result;
  Plan plan;
  ScaleModel model;
  std::optional<double> scatter;  ///< See Starts.
  WarpSpeeds speeds;              ///< See SampleRun.
  PacketFates fates;
  ErrorRange spread;
  Trend trend;
  double unseen_sectors = 0;  ///< See Extrapolation.
  /// Whether blocks share data in L2 from loops that were shortened, in which they keep step differently.
  bool hangs_on_step = false;
  /// Whether data comes from DRAM several times, though blocks share it in L2. How often then depends on when the
  /// blocks drift out of each other's reach, which a sample can miss even if its windows agree. For a sample
  /// of rounds: whether its warps fare differently with their leads than without.
  bool hangs_on_drift = false;

  [[nodiscard]] bool windows_agree() const;
  /// Whether blocks share much less in the last window than in the first. No part of the grid then stands for the rest.
  [[nodiscard]] bool drifts_slowly() const;
};

Estimate assemble(const Gpu& gpu, const SimulationOptions& options, const Census& census, const Plan& plan,
                  const ScaleModel& model, const SampleRun& run, const FetchBounds& bounds);

/// Takes this `share` of what the caches did, site by site, from another estimate of the launch.
void blend(KernelResult& result, const KernelResult& other, double share);

}  // namespace warpsim::sampling
