// One wave with very short loops, which shows how the data in each cache grows with the trips.
#pragma once

#include <map>
#include <vector>

#include "sim/engine/sampling/census/census.hpp"
#include "sim/engine/sampling/plan/plan.hpp"

namespace warpsim::sampling {

/// The bytes of one cache that a wave's data takes up.
struct Occupation {
  double fixed = 0;                              ///< What does not grow with the trips.
  double outside = 0;                            ///< The part of that which is used before or after the loops.
  double in_trip = 0, in_sample = 0, whole = 0;  ///< What does: in one trip, the planned ones and all of them.
  std::map<unsigned, double> in_trip_of;         ///< By shortened loop: its part of `in_trip`.
  bool starts_outside = false;                   ///< Whether its very first use is before the loops.

  /// The part of `fixed` that the loops use.
  [[nodiscard]] double used_throughout() const { return fixed - outside; }
};

struct Trial {
  Occupation l1;
  std::vector<Occupation> l2;  ///< In one partition, by allocation.
  double l2_lines = 0;         ///< Those that the trial itself used there.
  double uses_of_line = 0;     ///< How often one loop looks a line up in an L1, on average. 0 if the loops bypass it.

  /// Sets what grows with the trips, for the windows of `plan`. The trial itself is the same whatever their length.
  void extrapolate(const Plan& plan);
};

/// Leaves a `share` of what the launch has of L1, and about as much of its tags.
void shrink_l1(L1Spec& l1, const Occupancy& occupancy, double share);

/// `plan` shortens some loop. For `place`, see make_trial().
Trial run_trial(const Gpu& gpu, const SimulationOptions& options, const Workload& workload, const Census& census,
                const Plan& plan, ThreadTeam& team, double place = 0.5);

/// Whether the first wave's loops use about as much of each array as those of the middle and the last wave do.
bool waves_are_alike(const Gpu& gpu, const SimulationOptions& options, const Workload& workload, const Census& census,
                     const Plan& plan, ThreadTeam& team);

}  // namespace warpsim::sampling
