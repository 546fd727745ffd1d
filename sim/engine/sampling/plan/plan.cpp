#include "sim/engine/sampling/plan/plan.hpp"

#include <algorithm>

#include "sim/engine/sampling/census/census.hpp"
#include "sim/engine/sampling/plan/loop_planner.hpp"

namespace warpsim::sampling {
namespace {

/// A trial only has to show how the data grows.
constexpr double kTrialBrevity = 4;

}  // namespace

bool Plan::shortens_loops() const {
  return std::ranges::any_of(loops, [](const auto& window) { return window.has_value(); });
}

bool Plan::shortens_uneven_loops() const {
  return std::ranges::any_of(loops, [](const auto& window) { return window && window->uneven; });
}

double Plan::shortening() const {
  double most = 1;
  for (const std::optional<TripWindow>& window : loops) {
    if (window) most = std::max(most, window->shortening());
  }
  return most;
}

unsigned Plan::roles() const {
  const bool late = std::ranges::any_of(loops, [](const auto& window) { return window && window->late > 0; });
  return std::ranges::max(blocks, {}, &BlockRange::role).role + (late || rounds.has_late_part() ? 2 : 1);
}

std::uint64_t Plan::blocks_kept() const {
  std::uint64_t kept = 0;
  for (const BlockRange& range : blocks) kept += range.count;
  return kept;
}

std::pair<const BlockRange*, std::uint64_t> Plan::locate(std::uint64_t nth) const {
  auto range = blocks.begin();
  for (; nth >= range->count; ++range) nth -= range->count;
  return {&*range, nth};
}

double share_kept(const Census& census, const Plan& plan) {
  return real(plan.blocks_kept()) / real(census.result.launch.grid.count());
}

bool repeats_shortened_loops(const Census& census, const Plan& plan) {
  for (unsigned loop = 0; loop < plan.loops.size(); ++loop) {
    if (plan.loops[loop] && census.extremes.visits[loop] > real(kWavesInStep)) return true;
  }
  return false;
}

void set_leads(const Census& census, const WarpSpeeds& speeds, Plan& plan) {
  double requests = 0;
  for (const SiteTraffic& entry : census.result.sites)
    requests += real(entry.traffic.instructions) / plan.shortening_of(entry.site);
  plan.leads = {speeds, requests / real(census.result.warps) / plan.rounds.count()};
  const auto has_barrier = [&](const Nest& nest) { return census.outline.loops[nest.loops.front()].has_barrier; };
  if (std::ranges::any_of(plan.rounds.nests, has_barrier)) plan.leads->speeds.tie_warps();
}

void lengthen_loops(const Census& census, double factor, Plan& plan) {
  for (unsigned loop = 0; loop < plan.loops.size(); ++loop) {
    if (plan.loops[loop]) plan.loops[loop]->lengthen(factor, census.outline.loops[loop].period);
  }
}

void weigh_trips_evenly(const Census& census, Plan& plan) {
  constexpr std::uint64_t kMostEdgeTrips = 6;
  for (unsigned loop = 0; loop < plan.loops.size(); ++loop) {
    if (std::optional<TripWindow>& window = plan.loops[loop])
      window->set_edge(kMostEdgeTrips, census.outline.loops[loop].period);
  }
}

Plan make_trial(const Census& census, Plan plan, double place) {
  const std::uint64_t blocks = census.result.launch.grid.count();
  const std::uint64_t wave = std::min(census.wave, blocks);
  plan.blocks = {{static_cast<std::uint64_t>(place * real(blocks - wave)), wave, kStart}};
  plan.rounds.keep_one();
  const LoopPlanner planner(census);
  for (unsigned loop = 0; loop < plan.loops.size(); ++loop) {
    if (plan.loops[loop])
      plan.loops[loop]->set_length(planner.shortest_window(loop, kTrialBrevity), census.outline.loops[loop].period);
  }
  return plan;
}

Plan middle_block(const Census& census, Plan plan) {
  const Dim3 grid = census.result.launch.grid;
  const auto near_middle = [](std::uint32_t blocks) { return blocks / 2 - blocks / 32; };
  plan.blocks = {{grid.index_of({near_middle(grid.x), near_middle(grid.y), near_middle(grid.z)}), 1, kStart}};
  plan.left_out.assign(plan.left_out.size(), false);
  plan.rounds.keep_one();
  return plan;
}

void line_up(const Census& census, bool with_end, Plan& plan) {
  for (unsigned loop = 0; loop < plan.loops.size(); ++loop) {
    if (std::optional<TripWindow>& window = plan.loops[loop]; window && window->uneven)
      window->set_place(with_end ? 1 : 0, census.outline.loops[loop].period);
  }
}

Plan move_windows(const Census& census, Plan plan, double place) {
  for (unsigned loop = 0; loop < plan.loops.size(); ++loop) {
    if (!plan.loops[loop]) continue;
    plan.loops[loop]->leads = false;
    plan.loops[loop]->set_place(place, census.outline.loops[loop].period);
  }
  return plan;
}

Plan warm_up_for(const Census& census, Plan plan, double trips, double most) {
  for (unsigned loop = 0; loop < plan.loops.size(); ++loop) {
    if (!plan.loops[loop]) continue;
    TripWindow& window = *plan.loops[loop];
    const double factor = std::min(trips / real(window.warm_up()), most);
    if (factor <= window.shortening() / 2) {
      window.lengthen(factor, census.outline.loops[loop].period);
    } else {
      plan.loops[loop].reset();
      std::ranges::replace(plan.loop_of, loop, std::nullopt);
    }
  }
  return plan;
}

}  // namespace warpsim::sampling
