// Finds launches for which a sample does not stand: those that use new data faster in some stretches than in others,
// and those that come back to their data after longer than the sample lasts, as a walk round a ring does.
//
// A misfit is how many times too much or too little of some array is fetched, or 1 if that is about right.
#pragma once

#include "sim/engine/sampling/sample/scale_model.hpp"

namespace warpsim::sampling {

/// Runs one block alone with the windows of `plan`, and compares that with windows elsewhere in the loops, and with
/// ones as long as the caches can remember. Each comparison takes up to `work`. `model` is that of `plan`.
/// No window stands for passes over a little more than L1 holds, if L2 is about full too.
double misfit_of_windows(const Gpu& gpu, const SimulationOptions& options, const Workload& workload,
                         const Census& census, const Plan& plan, const ScaleModel& model, double work,
                         ThreadTeam& team);

/// Of an estimate that fetches an array again and again, though too little passes through L2 to push it out.
double misfit_of_fetches(const Gpu& gpu, const Census& census, const KernelResult& estimate);

}  // namespace warpsim::sampling
