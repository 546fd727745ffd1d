#include "sim/engine/sampling/plan/planning.hpp"

#include <algorithm>
#include <utility>

#include "sim/engine/sampling/plan/loop_planner.hpp"
#include "sim/engine/sampling/plan/round_planner.hpp"

namespace warpsim::sampling {
namespace {

/// The stretch of the grid that fills the GPU with blocks that work.
std::uint64_t working_wave(const Census& census, const Plan& plan) {
  return plan.has_idle_blocks ? round_count(real(census.wave) / census.working_share()) : census.wave;
}

Plan whole_loops(const Census& census) {
  Plan plan;
  plan.loops.resize(census.outline.loops.size());
  plan.loop_of.resize(census.result.launch.sites.size());
  plan.left_out.resize(census.result.launch.sites.size());
  return plan;
}

/// A plan, and the work of following it.
struct Priced {
  Plan plan;
  double work = 0;
};

/// The blocks that `work` pays for, if the plan's loops leave so much work in the `whole_grid`.
std::vector<BlockRange> afford_blocks(const Census& census, const Plan& plan, double whole_grid, double work,
                                      unsigned most_windows) {
  const Dim3 grid = census.result.launch.grid;
  const Traffic stores =
      census.result.total_if([](const Site& site, const SiteTraffic&) { return site.op == Operation::kStore; });
  return block_windows(grid, working_wave(census, plan), real(grid.count()) * work / whole_grid,
                       writes_lines_in_parts(real(stores.lines), real(stores.sectors)), most_windows);
}

Priced plan_one_loop_a_nest(const Census& census, double work, unsigned most_windows, bool shortens) {
  Plan plan = whole_loops(census);
  // Loops that share a site each claim its work.
  const double remaining =
      shortens ? std::max(census.work - LoopPlanner(census).shorten(census.work / work, plan), work) : census.work;
  // Without long loops more of the look-ups miss, which makes them dearer to simulate, and less is needed.
  if (!plan.shortens_loops()) work /= 2;
  plan.blocks = afford_blocks(census, plan, remaining, work, most_windows);
  const double share = share_kept(census, plan);
  return {std::move(plan), remaining * share};
}

double work_of_trial(const Census& census, const Plan& plan) {
  // It runs on one thread, and notes every look-up.
  constexpr double kTimesDearer = 4;
  return plan.shortens_loops() ? kTimesDearer * census.work / census.waves() / make_trial(census, plan, 0).shortening()
                               : 0;
}

/// Shortens the inner loops, then leaves out blocks, and then rounds.
Priced plan_rounds(const Census& census, double work, RoundsIn kind) {
  Plan plan = whole_loops(census);
  plan.rounds.kind = kind;
  const double saved = kind == RoundsIn::kAnyLoop ? 0 : LoopPlanner(census).shorten_inner(census.work / work, plan);
  const double remaining = std::max(census.work - saved, work);
  plan.blocks = census.blocks_are_even() ? waves_apart(census.result.launch.grid.count(), census.wave)
                                         : afford_blocks(census, plan, remaining, work, 2);
  plan.keeps_step = census.blocks_are_even() && !census.is_one_wave();
  const double share = share_kept(census, plan);
  const double in_rounds = remaining - leave_out_rounds(census, share * remaining / work, plan);
  return {std::move(plan), share * in_rounds};
}

}  // namespace

std::optional<Plan> make_plan(const Census& census, double work, unsigned most_windows, Loops loops) {
  // With fewer waves than this to spend, a warm-up would not renew L2.
  constexpr double kAmpleWaves = 32;
  // Leaving out rounds costs accuracy, so it must save a good deal. Blocks that walk over the same tiles at different
  // times find them in L2, which shrunken caches show and a few rounds do not.
  const double least_gain = works_on_tiles(census.result) ? 8 : 2;
  const bool needed = census.work / census.waves() * kAmpleWaves > work;
  const bool shortens = loops == Loops::kShortened || (loops == Loops::kShortenedIfNeeded && needed);
  Priced best = plan_one_loop_a_nest(census, work, most_windows, shortens);
  if (loops == Loops::kShortenedIfNeeded && needed) {
    // Rounds are sampled twice.
    Priced nested = plan_rounds(census, work / 2, RoundsIn::kOuterLoops);
    nested.work = std::max(2 * nested.work, work);
    const bool is_better = least_gain * nested.work < best.work + work_of_trial(census, best.plan) ||
                           repeats_shortened_loops(census, best.plan);
    if (nested.plan.rounds.leaves_some_out() && is_better) best = std::move(nested);
  }
  return best.work <= 0.75 * census.work ? std::optional(std::move(best.plan)) : std::nullopt;
}

std::optional<Plan> make_plan_of_streams(const Census& census, double work) {
  // They are sampled twice, and their look-ups mostly miss, which makes them dearer.
  Priced streams = plan_rounds(census, work / 3, RoundsIn::kAnyLoop);
  if (!streams.plan.rounds.leaves_some_out()) return std::nullopt;
  return std::move(streams.plan);
}

std::optional<Plan> make_larger_plan(const Census& census, const Plan& first, double work) {
  constexpr unsigned kMostWindows = 12;
  std::optional<Plan> plan =
      make_plan(census, work, kMostWindows, first.shortens_loops() ? Loops::kShortened : Loops::kWhole);
  if (plan) plan->keeps_step = first.keeps_step;
  if (plan && plan->blocks_kept() <= first.blocks_kept() && plan->shortening() >= first.shortening()) plan.reset();
  return plan;
}

Plan make_deep_plan(const Census& census, double work) {
  constexpr double kWaves = 12;
  constexpr unsigned kMostWindows = 3;
  const Dim3 grid = census.result.launch.grid;
  const double blocks = real(grid.count()), least = kWaves * real(census.wave) / blocks;
  // Windows would not show the few SMs enough of an uneven grid.
  const double share = least > kMostShareInWindows || !census.blocks_are_even() ? 1 : least;
  Plan plan = whole_loops(census);
  const double remaining = std::max(census.work - LoopPlanner(census).shorten(share * census.work / work, plan), work);
  plan.blocks = block_windows(grid, census.wave, blocks * work / remaining, false, kMostWindows);
  return plan;
}

Plan make_deep_plan_of_rounds(const Census& census, double work, RoundsIn kind) {
  constexpr double kRounds = 12;
  const Plan least = plan_rounds(census, 1, kind).plan;
  const double share = share_kept(census, least), waves = std::max(1.0, real(least.blocks_kept()) / real(census.wave));
  const double by_rounds = std::clamp(least.rounds.count() * waves / kRounds, 1.0, least.rounds.shortening());
  Plan plan = whole_loops(census);
  plan.blocks = least.blocks;
  plan.keeps_step = least.keeps_step;
  plan.rounds.kind = kind;
  const double wanted = kind == RoundsIn::kAnyLoop ? 1 : share * census.work / work / by_rounds;
  const double remaining = census.work - LoopPlanner(census).shorten_inner(wanted, plan);
  leave_out_rounds(census, share * remaining / work, plan);
  return plan;
}

std::optional<Plan> make_opening(const Census& census, double work, double most_work, bool hangs_on_drift) {
  constexpr double kFewestOpeningWaves = 5;
  const double blocks = real(census.result.launch.grid.count()), block_work = census.work / blocks;
  double fewest = kFewestOpeningWaves * real(census.wave);
  // Drift can take twice as long to show, which matters if most of the launch is still to come.
  if (hangs_on_drift) fewest = std::clamp(blocks / 3, fewest, 2 * fewest);
  if (!census.blocks_are_even() || fewest * block_work > most_work) return std::nullopt;

  // The last wave only keeps the second window company.
  const auto end = static_cast<std::uint64_t>(std::max(fewest, std::min(work, most_work) / block_work)) - census.wave;
  const std::uint64_t window = end / 4, start = end - 2 * window;
  Plan plan = whole_loops(census);
  plan.blocks = {
      {0, start, kStart}, {start, window, kWindow}, {start + window, window, kWindow + 1}, {end, census.wave, kWarmUp}};
  return plan;
}

}  // namespace warpsim::sampling
