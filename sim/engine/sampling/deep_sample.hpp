// A few SMs with much longer loops than a sample of the whole GPU can have.
//
// An L1 is its SM's own, and it is mostly within an SM that blocks hold each other in step or drift apart. So two SMs
// of 132 show both, and can run loops 66 times as long for the same work. They cannot show what SMs share in L2.
#pragma once

#include <optional>
#include <vector>

#include "sim/engine/sampling/assembly.hpp"

namespace warpsim::sampling {

struct DeepSample {
  double shortening = 1;
  std::uint64_t blocks = 0;       ///< Those of its plan, of which the few SMs ran their share.
  std::optional<double> scatter;  ///< See Starts. Empty for one SM, which cannot show whether SMs drift apart.
  /// In the order of the census, for the whole launch: what the SMs counted of the sites that they ran.
  std::vector<std::optional<RealTraffic>> sites;
};

struct DeepBudget {
  double usual = 0;  ///< Work within which the sample takes more SMs, if they can run all of their blocks whole.
  double most = 0;   ///< Work that the fewest may take.
};

/// Empty unless it would be deeper than the `estimate`: with loops twice as long, with twice as much work as brief
/// windows, or with no leads where that has them.
std::optional<DeepSample> take_deep_sample(const Gpu& gpu, const SimulationOptions& options, const Workload& workload,
                                           const Census& census, const Estimate& estimate, DeepBudget budget,
                                           ThreadTeam& team);

/// Whether the estimate's blocks, which share data in L2, drifted out of each other's reach there.
bool has_lost_step(const Estimate& estimate);
/// Whether they only did so because their loops were short.
bool keeps_step(const DeepSample& deep, const Estimate& estimate);

/// Whether a few SMs would do better for L1: it serves loops that were much shortened, or most of brief windows.
bool doubts_l1(const Census& census, const Estimate& estimate);
/// Gives those loops the L1 figures of the few SMs, if those were deeper and differ by more than chance.
void mend_l1(const Census& census, const DeepSample& deep, Estimate& estimate);

/// `traffic` with the L1 figures of `seen`. Blocks that share a line in L1 would otherwise have shared it in L2, so the
/// reads that come or go are hits there, for as long as there are any. If warps were put `far_apart`, the
/// reads that go had fared like the others.
RealTraffic with_l1_figures(RealTraffic traffic, const RealTraffic& seen, bool far_apart = false);

}  // namespace warpsim::sampling
