#include "sim/engine/sampling/plan/round_planner.hpp"

#include <algorithm>

namespace warpsim::sampling {
namespace {

class RoundPlanner {
 public:
  RoundPlanner(const Census& census, const Plan& plan)
      : census_(census), plan_(plan), loops_(census.outline.loops), work_(census) {}

  /// Whether it is a loop of the right kind that the plan leaves whole.
  [[nodiscard]] bool has_rounds(unsigned loop) const {
    const bool counts = work_.holds_loops[loop] || (plan_.rounds.kind == RoundsIn::kAnyLoop && work_.matters[loop]);
    return !plan_.loops[loop] && counts && census_.extremes.trips[loop].high > 0;
  }

  /// From the `outermost` loop inwards, until the rounds are small enough to keep 1 in `wanted`.
  [[nodiscard]] std::vector<unsigned> choose_nest(unsigned outermost, double wanted) const {
    std::vector<unsigned> nest{outermost};
    while (kLeastShortening * window_for(nest, wanted).shortening() < wanted) {
      const std::optional<unsigned> inner = main_loop_in(nest.back());
      if (!inner) break;
      nest.push_back(*inner);
    }
    return nest;
  }

  [[nodiscard]] TripWindow window_for(const std::vector<unsigned>& nest, double wanted) const {
    // The first round can be passed over for a lead, the next warms the caches, and the last keeps the others company.
    constexpr std::uint64_t kLeastEdge = 3;
    double rounds = 1;
    for (const unsigned loop : nest) rounds *= real(census_.extremes.trips[loop].high + 1);
    // A round has so many requests that its alignment matters little.
    const std::uint64_t period = loops_[nest.back()].creeps ? loops_[nest.back()].period : 1;
    // With every block in the sample, the halves of the window are the only two to compare.
    const std::uint64_t parts = plan_.runs_every_block() ? 2 : 1;
    const std::uint64_t kept = round_count(rounds / wanted), edge = std::max(kept / 2, kLeastEdge);
    const std::uint64_t steady = std::max((kept - std::min(kept, edge)) / period * period, round_up(parts, period));
    return {.trips = round_count(rounds),
            .length = edge + steady,
            .steady = steady,
            .late = parts > 1 ? steady / parts / period * period : 0};
  }

  /// With the plan's windows of trips.
  [[nodiscard]] double work_in(unsigned loop) const {
    double work = 0;
    for (const std::uint32_t site : loops_[loop].sites) work += work_.of_site[site] / plan_.shortening_of(site);
    return work;
  }

 private:
  /// The one that does nearly all of its work. A window of that one's rounds may never come to the rest.
  [[nodiscard]] std::optional<unsigned> main_loop_in(unsigned outer) const {
    constexpr double kNearlyAll = 0.9;
    std::vector<unsigned> found;
    for (unsigned loop = outer + 1; loop < loops_.size(); ++loop) {
      if (loops_[loop].outer == outer && has_rounds(loop) && work_.of_loop[loop] >= kNearlyAll * work_.of_loop[outer])
        found.push_back(loop);
    }
    // The copies of an unrolled loop each claim the work of all.
    return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
  }

  const Census& census_;
  const Plan& plan_;
  const std::vector<CountedLoop>& loops_;
  LoopWork work_;
};

}  // namespace

double leave_out_rounds(const Census& census, double wanted, Plan& plan) {
  const RoundPlanner planner(census, plan);
  const std::vector<CountedLoop>& loops = census.outline.loops;
  std::vector<bool> covered(loops.size());
  double saved = 0;
  for (unsigned loop = 0; loop < loops.size(); ++loop) {
    covered[loop] = plan.loops[loop] || (loops[loop].outer && covered[*loops[loop].outer]);
    // A window lies between the first trip and the last.
    if (covered[loop] || !planner.has_rounds(loop) || census.extremes.trips[loop].high < 2) continue;
    const std::vector<unsigned> nest = planner.choose_nest(loop, wanted);
    const TripWindow window = planner.window_for(nest, wanted);
    if (window.shortening() < kLeastShortening) continue;
    covered[loop] = true;
    plan.rounds.add(census, nest, window);
    saved += planner.work_in(loop) * (1 - 1 / window.shortening());
  }
  return saved;
}

}  // namespace warpsim::sampling
