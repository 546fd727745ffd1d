#include "sim/engine/sampling/loop_planner.hpp"

#include <algorithm>

#include "sim/engine/sampling/work.hpp"

namespace warpsim::sampling {

LoopPlanner::LoopPlanner(const Census& census) : census_(census), loops_(census.outline.loops), work_(loops_.size()) {
  std::vector<Traffic> by_site(census.result.launch.sites.size());
  for (const SiteTraffic& entry : census.result.sites) by_site[entry.site] += entry.traffic;
  for (std::size_t loop = 0; loop < loops_.size(); ++loop) {
    for (const std::uint32_t site : loops_[loop].sites) {
      work_[loop] += work_of(real(by_site[site].instructions), real(by_site[site].lines));
    }
  }
}

double LoopPlanner::shorten(double wanted, Plan& plan) const {
  double saved = 0, in_loops = 0;
  for (const unsigned loop : choose(wanted)) {
    in_loops += work_[loop];
    const TripWindow& window = plan.loops[loop].emplace(window_for(loop, wanted));
    for (const std::uint32_t site : loops_[loop].sites) plan.loop_of[site] = loop;
    saved += work_[loop] * (1 - 1 / window.shortening());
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
  return work_[loop] > 0 ? real(trips(loop)) / real(shortest_window(loop)) : 0;
}

std::vector<unsigned> LoopPlanner::choose(double wanted) const {
  constexpr double kLeastShortening = 1.5;
  std::vector<double> saved_inside(loops_.size());
  std::vector<bool> best(loops_.size());
  for (auto loop = static_cast<unsigned>(loops_.size()); loop-- > 0;) {
    const double shortening = std::min(wanted, most_shortening(loop));
    const double saved = shortening < kLeastShortening ? 0 : work_[loop] * (1 - 1 / shortening);
    best[loop] = saved > 0 && saved >= saved_inside[loop] * (1 - 1e-9);
    if (const auto outer = loops_[loop].outer) saved_inside[*outer] += std::max(saved, saved_inside[loop]);
  }
  std::vector<unsigned> chosen;
  std::vector<bool> covered(loops_.size());
  for (unsigned loop = 0; loop < loops_.size(); ++loop) {
    const bool inside = loops_[loop].outer && covered[*loops_[loop].outer];
    if (best[loop] && !inside) chosen.push_back(loop);
    covered[loop] = best[loop] || inside;
  }
  return chosen;
}

TripWindow LoopPlanner::window_for(unsigned loop, double wanted) const {
  const std::uint64_t period = loops_[loop].period;
  const auto kept = static_cast<std::uint64_t>(real(trips(loop)) / wanted);
  TripWindow window{.trips = round_up(trips(loop), period), .uneven = uneven(loop)};
  window.leads = !window.uneven && census_.result.launch.grid.count() <= kWavesInStep * census_.wave;
  if (window.leads) window.place = 0;
  window.set_length(std::max(shortest_window(loop), kept / period * period), period);
  return window;
}

}  // namespace warpsim::sampling
