#include "sim/engine/sampling/plan/loop_planner.hpp"

#include <algorithm>

#include "sim/engine/sampling/numbers/work.hpp"

namespace warpsim::sampling {

namespace {

/// The work of one warp in one visit to a loop, above which a dozen visits are more than a sample can afford.
constexpr double kLongVisit = 4000;

}  // namespace

LoopWork::LoopWork(const Census& census)
    : of_site(census.result.launch.sites.size()),
      of_loop(census.outline.loops.size()),
      of_visit(of_loop.size()),
      matters(of_loop.size()),
      holds_loops(of_loop.size()) {
  for (const SiteTraffic& entry : census.result.sites)
    of_site[entry.site] += work_of(real(entry.traffic.instructions), real(entry.traffic.lines));
  const auto is_cached = [&](std::uint32_t site) {
    return of_site[site] > 0 && census.result.launch.sites[site].space != Space::kShared;
  };
  for (auto loop = static_cast<unsigned>(of_loop.size()); loop-- > 0;) {
    const CountedLoop& counted = census.outline.loops[loop];
    for (const std::uint32_t site : counted.sites) of_loop[loop] += of_site[site];
    of_visit[loop] = of_loop[loop] / real(census.result.warps) / std::max(census.extremes.visits[loop], 1.0);
    matters[loop] = census.extremes.trips[loop].high > 0 &&
                    (std::ranges::any_of(counted.sites, is_cached) || of_visit[loop] > kLongVisit);
    if (counted.outer && (matters[loop] || holds_loops[loop])) holds_loops[*counted.outer] = true;
  }
}

LoopPlanner::LoopPlanner(const Census& census) : census_(census), loops_(census.outline.loops), work_(census) {}

double LoopPlanner::shorten(double wanted, Plan& plan) const { return apply(choose(wanted), wanted, false, plan); }

double LoopPlanner::shorten_inner(double wanted, Plan& plan) const {
  return apply(choose_inner(wanted), wanted, true, plan);
}

double LoopPlanner::apply(const std::vector<unsigned>& chosen, double wanted, bool in_rounds, Plan& plan) const {
  double saved = 0, in_loops = 0;
  for (const unsigned loop : chosen) {
    in_loops += work_.of_loop[loop];
    const TripWindow& window = plan.loops[loop].emplace(window_for(loop, wanted, in_rounds && loops_[loop].outer));
    for (const std::uint32_t site : loops_[loop].sites) plan.loop_of[site] = loop;
    saved += work_.of_loop[loop] * (1 - 1 / window.shortening());
  }
  plan.has_idle_blocks = !census_.blocks_are_even() && in_loops > census_.work / 2 && !plan.shortens_uneven_loops();
  return saved;
}

std::uint64_t LoopPlanner::shortest_window(unsigned loop, double brevity) const {
  // Blocks that live much less than this drift out of step sooner than long ones do, and then share less in L2.
  constexpr double kLeastWarpWork = 1000, kLeastTrips = 16;
  constexpr std::uint64_t kSmallestWindow = 6;
  const std::uint64_t period = loops_[loop].period;
  const double working = uneven(loop) || census_.blocks_are_even() ? 1 : census_.working_share();
  const double share = std::min(1.0, kLeastWarpWork * working * real(census_.result.warps) / census_.work);
  const double wanted = std::max(kLeastTrips, share * real(trips(loop))) / brevity;
  // The shorter visits of an uneven loop need some periods too.
  const std::uint64_t least = (uneven(loop) ? 4 : 1) * std::max(kSmallestWindow, 2 * period);
  return round_up(std::max(least, static_cast<std::uint64_t>(wanted)), period);
}

double LoopPlanner::most_shortening(unsigned loop) const {
  return work_.of_loop[loop] > 0 ? real(trips(loop)) / real(shortest_window(loop)) : 0;
}

std::vector<unsigned> LoopPlanner::choose(double wanted) const {
  std::vector<double> saved_inside(loops_.size());
  std::vector<bool> best(loops_.size());
  for (auto loop = static_cast<unsigned>(loops_.size()); loop-- > 0;) {
    const double shortening = std::min(wanted, most_shortening(loop));
    const double saved = shortening < kLeastShortening ? 0 : work_.of_loop[loop] * (1 - 1 / shortening);
    best[loop] = saved > 0 && saved >= saved_inside[loop] * (1 - 1e-9);
    if (const auto outer = loops_[loop].outer) saved_inside[*outer] += std::max(saved, saved_inside[loop]);
  }
  return outermost(best);
}

std::vector<unsigned> LoopPlanner::choose_inner(double wanted) const {
  std::vector<double> taken_inside(loops_.size());
  std::vector<bool> best(loops_.size());
  for (auto loop = static_cast<unsigned>(loops_.size()); loop-- > 0;) {
    // If even the shortest window of an outer loop is long, its trips are rounds.
    const bool has_rounds = taken_inside[loop] >= work_.of_loop[loop] / 2 ||
                            (work_.holds_loops[loop] && work_.of_visit[loop] > kLongVisit * most_shortening(loop));
    best[loop] = work_.matters[loop] && !has_rounds && std::min(wanted, most_shortening(loop)) >= kLeastShortening;
    if (const auto outer = loops_[loop].outer)
      taken_inside[*outer] += best[loop] ? work_.of_loop[loop] : taken_inside[loop];
  }
  return outermost(best);
}

std::vector<unsigned> LoopPlanner::outermost(const std::vector<bool>& best) const {
  std::vector<unsigned> chosen;
  std::vector<bool> covered(loops_.size());
  for (unsigned loop = 0; loop < loops_.size(); ++loop) {
    const bool inside = loops_[loop].outer && covered[*loops_[loop].outer];
    if (best[loop] && !inside) chosen.push_back(loop);
    covered[loop] = best[loop] || inside;
  }
  return chosen;
}

TripWindow LoopPlanner::window_for(unsigned loop, double wanted, bool in_rounds) const {
  const std::uint64_t period = loops_[loop].period;
  const auto kept = static_cast<std::uint64_t>(real(trips(loop)) / wanted);
  TripWindow window{.trips = round_up(trips(loop), period), .uneven = uneven(loop)};
  window.leads = !window.uneven && !in_rounds && census_.result.launch.grid.count() <= kWavesInStep * census_.wave;
  if (window.leads) window.place = 0;
  window.set_length(std::max(shortest_window(loop), kept / period * period), period);
  return window;
}

}  // namespace warpsim::sampling
