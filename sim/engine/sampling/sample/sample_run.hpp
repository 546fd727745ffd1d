// Simulates a sample on its scale model, and sorts what the engine counted by what it stands for.
#pragma once

#include <map>
#include <vector>

#include "sim/engine/l2.hpp"
#include "sim/engine/sampling/sample/scale_model.hpp"
#include "sim/engine/sampling/sample/starts.hpp"

namespace warpsim::sampling {

/// The traffic of one site to one allocation, in the blocks of one role. Every line that was left dirty counts as
/// written to DRAM, as it would have been had the launch gone on.
struct Observed {
  RealTraffic edge;    ///< What stands for itself: all but the steady trips of a shortened loop.
  RealTraffic steady;  ///< As simulated, not yet weighted.

  /// With the steady trips at this weight.
  [[nodiscard]] RealTraffic total(double weight) const {
    RealTraffic sum = edge;
    sum.add(steady, weight);
    return sum;
  }
};

struct ObservedRow {
  std::vector<Observed> roles;
  double dirty_left = 0;  ///< Sectors, in an L2 of the real size.

  /// Of all roles, with the steady trips at this weight.
  [[nodiscard]] RealTraffic total(double weight) const {
    RealTraffic sum;
    for (const Observed& observed : roles) sum.add(observed.total(weight));
    return sum;
  }
};

struct SampleRun {
  std::map<Ledger::Row, ObservedRow> rows;
  KernelResult result;  ///< As the engine gave it.
  Starts starts;
  WarpSpeeds speeds;  ///< All alike, unless the plan watches them.
  MemoryLoad load;    ///< Of all epochs.
  /// The shares of L2's lines that are in use at the end, and that are dirty.
  double l2_full = 0, l2_dirty = 0;
  double l2_intake = 0;  ///< The DRAM traffic that would fill as large a share of the real L2, in sectors.

  /// Null if the sample never came to it.
  [[nodiscard]] const ObservedRow* find(const SiteTraffic& entry) const {
    const auto row = rows.find({entry.site, entry.allocation});
    return row != rows.end() ? &row->second : nullptr;
  }
};

/// `l2` is of the model's GPU.
SampleRun run_sample(const ScaleModel& model, const SimulationOptions& options, const Workload& workload,
                     const Plan& plan, L2& l2, ThreadTeam& team);

/// What becomes of the packets of a whole GPU's SMs, which a few of them cannot show.
struct PacketFates {
  double unmerged = 1;      ///< The share of the reads that L2 looks up.
  double missing = 0;       ///< The share of those that miss.
  double dram_sectors = 0;  ///< For each look-up.
};

/// Runs the sample on only so many `sms`, whose reads take as long as those of all of them would with these `fates`.
/// The rows are scaled up to the whole GPU. Only what the SMs count is of use.
SampleRun run_on_few_sms(const ScaleModel& model, const SimulationOptions& options, const Workload& workload,
                         const Plan& plan, unsigned sms, const PacketFates& fates, ThreadTeam& team);

}  // namespace warpsim::sampling
