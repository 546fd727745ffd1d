// Makes the plan of each kind of sample, for the work that it may take.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/engine/sampling/plan/plan.hpp"

namespace warpsim::sampling {

enum class Loops : std::uint8_t {
  kWhole,
  kShortenedIfNeeded,  ///< Only if the work would pay for too few waves of whole ones. Rounds can be left out too.
  kShortened,          ///< Before any block is left out, so that slow drift is followed through the grid.
};

/// Aims at about `work`. Empty if that would leave out too little to be worth the error.
std::optional<Plan> make_plan(const Census& census, double work, unsigned most_windows, Loops loops);

/// For loops that run on whole caches: their trips are taken as rounds.
std::optional<Plan> make_plan_of_streams(const Census& census, double work);

/// A plan of the same kind as the `first`, for more `work`. Empty also if it would have no more blocks or trips.
std::optional<Plan> make_larger_plan(const Census& census, const Plan& first, double work);

/// For about `work`, loops as long as a dozen waves can have, and then as many waves as can be afforded.
Plan make_deep_plan(const Census& census, double work);
/// The same with a dozen rounds in all, then inner loops as long as can be afforded, and then more rounds.
Plan make_deep_plan_of_rounds(const Census& census, double work, RoundsIn kind);

/// The first waves of the grid, just as the whole launch runs them: those that `work` pays for, but enough for their
/// blocks to fall out of step, which takes more if the traffic `hangs_on_drift`. Empty if those are more than
/// `most_work`, or if some blocks do much less than others.
std::optional<Plan> make_opening(const Census& census, double work, double most_work, bool hangs_on_drift);

}  // namespace warpsim::sampling
