// The caches on which shortened loops are simulated.
//
// A loop that runs a tenth of its trips walks over a tenth of its data, which might then stay in a cache from one wave
// or pass to the next when the whole would not, and its blocks drift a tenth as far apart. So the caches shrink with
// the data. They keep room for the lines in use, and so for the reuse between warps that run together. L1 stays whole
// if it holds all of the data, if the loops only go over tables, or if one wave makes one pass in step.
#pragma once

#include <vector>

#include "sim/engine/sampling/sample/trial.hpp"

namespace warpsim::sampling {

struct ScaleModel {
  Gpu gpu;
  double l2_scale = 1;        ///< The real L2's size over this one's.
  double reach = 1;           ///< The share of a wave's data from the loops that the real L2 holds, up to 1.
  double shrunken_bytes = 0;  ///< The extent of the arrays whose use shrinks with the loops.
  /// By allocation: it is large and does not shrink with the loops, so only 1 in `l2_scale` of its lines reach L2.
  std::vector<bool> thinned;
  /// By site: outside the shortened loops it reads what they walk over. It would fetch from DRAM what they have left
  /// out, so its reads are kept from L2 and count as hits there.
  std::vector<bool> rereads;
  Trial trial;  ///< That it was made from, if loops are shortened.

  [[nodiscard]] bool is_smaller_than(const Gpu& real) const { return l2_scale > 1 || gpu.l1.size < real.l1.size; }
};

/// The GPU as it is.
ScaleModel full_scale(const Gpu& gpu, const Launch& launch);

/// The sample's `l2.merge_hit_cycles`. After the first waves, blocks are at any point of their loops, and reads that
/// hit merge only by chance. Shorter loops would crowd those points together, so the time shrinks with them, but for
/// the share of the sample that those waves are. It stays whole for reads that bypass L1: a block's own warps keep
/// step.
unsigned scaled_merge_cycles(const Gpu& gpu, const Census& census, const Plan& plan);

/// Runs a trial wave to see how the data grows with the trips. Also settles the windows of trips, and Plan::left_out.
ScaleModel make_scale_model(const Gpu& gpu, const SimulationOptions& options, const Workload& workload,
                            const Census& census, ThreadTeam& team, Plan& plan);

/// Whether the plan shortens one loop in a few waves, and each trip, or the window, goes over more data than L2 holds.
/// The lines in use then leave the caches little to shrink by, so the warps would not drift out of each other's reach.
bool streams_through_l2(const Gpu& gpu, const Census& census, const Plan& plan, const ScaleModel& model);

}  // namespace warpsim::sampling
