#include "sim/engine/sampling/error_range.hpp"

#include <algorithm>
#include <cmath>

#include "sim/engine/sampling/numbers/figures.hpp"

namespace warpsim::sampling {
namespace {

ErrorRange gap_between(const Figures& other, const Figures& best) {
  const auto [l1_hits, l2_hits, l2, dram] = best.change_to(other, best);
  return {.hit_rates = std::max(std::abs(l1_hits), std::abs(l2_hits)),
          .l2_traffic = std::abs(l2),
          .dram_traffic = std::abs(dram)};
}

/// What all the windows may get wrong alike. Data that is only streamed leaves little room for error. Reuse between
/// blocks depends on how closely they keep step, which a shortened loop or a brief warm-up changes, and the more that a
/// cache serves, the more a slip in its hit rate means to the traffic behind it.
ErrorRange allowance_for(const Plan& plan, const ScaleModel& model, std::uint64_t wave, const RealTraffic& total) {
  constexpr ErrorRange kAlways{.hit_rates = 1, .l2_traffic = 4, .dram_traffic = 2};
  constexpr double kL1Points = 0.75, kShareOfL1Hits = 0.03, kL2Points = 4, kDramPercent = 16;
  constexpr double kPercentOfL1Misses = 7, kRateOfSharing = 15, kShareOfRefetches = 0.25, kPercentMerged = 7;
  const double l1_hits = total[&Traffic::l1_hits], reads = std::max(total[&Traffic::crossbar_reads], 1.0);
  const double reuse = std::clamp(2 * (1 - total[&Traffic::dram_reads] / reads), 0.0, 1.0);
  const bool changes_step = plan.shortens_loops() || plan.blocks.front().count < 3 * wave;
  const double weight = changes_step ? 1 : 0.25;
  const Figures figures(total);
  const double l1_rate = figures.l1_hit_rate;
  // How far apart an SM's blocks may be and still share a line does not shrink quite as their loops do.
  const double l1_misses = changes_step ? kPercentOfL1Misses * std::min(1.0, l1_rate / kRateOfSharing) : 0;
  // Nor do SMs read the same sectors at the same time just as often, which is when their reads merge.
  const double merged = changes_step ? kPercentMerged * reuse : 0;
  // Where loops differ in length, their data can outgrow L2 anywhere between two windows.
  const double l2_weight = plan.shortens_uneven_loops() ? 3 * weight : weight;
  // Shared data that does not stay in L2 is fetched again as often as the blocks fall out of each other's reach.
  const double dram_reads = std::max(total[&Traffic::dram_reads], 1.0);
  const double refetched = model.shrunken_bytes > 0 ? dram_reads - model.shrunken_bytes / kSectorBytes : 0;
  const double doubtful_reads = kShareOfRefetches * reuse * std::max(refetched, 0.0);
  // A line that is written in parts goes to DRAM again if its writers are far apart.
  constexpr double kShareOfWritesInParts = 0.25;
  const bool in_parts =
      plan.leaves_out_trips() && writes_lines_in_parts(total[&Traffic::l2_write_requests], total[&Traffic::l2_writes]);
  const double doubtful_writes = in_parts ? kShareOfWritesInParts * total[&Traffic::dram_writes] : 0;
  return {.hit_rates = kAlways.hit_rates + kShareOfL1Hits * l1_rate + l1_misses * (1 - l1_rate / 100) +
                       l2_weight * kL2Points * reuse + (100 - figures.l2_hit_rate) * doubtful_reads / dram_reads,
          .l2_traffic = kAlways.l2_traffic + std::max(l1_misses, merged) +
                        weight * kL1Points * l1_hits / (reads + total[&Traffic::crossbar_writes]),
          .dram_traffic = kAlways.dram_traffic + l2_weight * kDramPercent * reuse +
                          Figures::percent(doubtful_reads + doubtful_writes, figures.dram_sectors)};
}

}  // namespace

ErrorRange spread_of_windows(const Gpu& gpu, const Census& census, const Plan& plan, const SampleRun& run,
                             const FetchBounds& bounds, const Extrapolation& estimate) {
  const Figures best(estimate.total());
  const auto gap_of = [&](WindowSet windows) {
    return gap_between(Figures(extrapolate(gpu, census, plan, run, bounds, windows).total()), best);
  };
  constexpr unsigned kManyWindows = 6;
  const unsigned windows = plan.roles() - kWindow;
  ErrorRange spread;
  for (unsigned window = 0; window < windows; ++window) {
    const WindowSet alone = WindowSet{1} << window;
    const ErrorRange gap = gap_of(windows < kManyWindows ? alone : ~alone);
    for (const auto figure : {&ErrorRange::hit_rates, &ErrorRange::l2_traffic, &ErrorRange::dram_traffic}) {
      // A few windows show only part of how much waves differ. With many, leaving out one at a time (the jackknife)
      // gives a standard error, of which this is three.
      spread.*figure = windows < kManyWindows
                           ? std::max(spread.*figure, 2 * gap.*figure)
                           : std::hypot(spread.*figure, 3 * std::sqrt(1 - 1.0 / windows) * gap.*figure);
    }
  }
  return spread;
}

ErrorRange error_range_of(const Census& census, const Plan& plan, const ScaleModel& model,
                          const Extrapolation& estimate, const ErrorRange& spread) {
  const RealTraffic total = estimate.total();
  const Figures best(total);
  const ErrorRange allowance = allowance_for(plan, model, census.wave, total);
  const auto unseen = [&](double sectors) { return Figures::percent(estimate.unseen_sectors, sectors); };
  const double counts = 100 * census.error;
  // The fuller sets write lines back before L2 is full, which a sample that leaves it emptier does not see.
  constexpr double kShareOfDirty = 0.05;
  const double dirty = Figures::percent(kShareOfDirty * estimate.l2_full * estimate.dirty_left, best.dram_sectors);
  return {.counts = counts,
          .hit_rates = std::min(100.0, allowance.hit_rates + spread.hit_rates + unseen(best.l2_sectors)),
          .l2_traffic = counts + allowance.l2_traffic + spread.l2_traffic + unseen(best.l2_sectors),
          .dram_traffic = counts + allowance.dram_traffic + spread.dram_traffic + unseen(best.dram_sectors) + dirty};
}

bool is_small(const ErrorRange& gap) {
  return gap.hit_rates <= kPointsInAgreement && std::max(gap.l2_traffic, gap.dram_traffic) <= kPercentInAgreement;
}

bool agree(const Traffic& one, const Traffic& other) {
  return is_small(gap_between(Figures(RealTraffic(one)), Figures(RealTraffic(other))));
}

void widen_by_misfit(ErrorRange& range, double times) {
  range.hit_rates = 100;
  range.l2_traffic += 100 * times;
  range.dram_traffic += 100 * times;
}

void widen_by_change(ErrorRange& range, const Traffic& before, const Traffic& after, double share) {
  const ErrorRange gap = gap_between(Figures(RealTraffic(before)), Figures(RealTraffic(after)));
  range.hit_rates = std::min(100.0, range.hit_rates + share * gap.hit_rates);
  range.l2_traffic += share * gap.l2_traffic;
  range.dram_traffic += share * gap.dram_traffic;
}

}  // namespace warpsim::sampling
