#include "sim/engine/sampling/assembly.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/engine/sampling/error_range.hpp"
#include "sim/engine/sampling/numbers/figures.hpp"
#include "sim/engine/sampling/refetches.hpp"

namespace warpsim::sampling {
namespace {

double ratio(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
}

/// As L2::end_launch() finds it for a launch that ran whole.
Background background_of(const Gpu& gpu, const SampleRun& run, const Extrapolation& estimate, bool keeps_l2) {
  Background background = run.result.background;
  if (keeps_l2) return background;
  const double room = (1 - estimate.l2_full) * static_cast<double>(gpu.l2.size) / kSectorBytes;
  background.dram_writes = round_count(gpu.l2.background_dirty_sectors - room);
  return background;
}

/// How often the data that matters comes from DRAM.
double count_fetches(const Gpu& gpu, const Census& census, const ScaleModel& model, const Traffic& whole) {
  const std::vector<double> extents = extents_of(gpu, census);
  const double bytes = model.l2_scale > 1 ? model.shrunken_bytes : std::reduce(extents.begin(), extents.end());
  return static_cast<double>(whole.dram_reads) * kSectorBytes / std::max(bytes, 1.0);
}

/// If data is fetched again, a few per cent are enough: so little is left of much sharing when a sample has put its
/// blocks too far apart.
bool shares_in_l2(const Traffic& whole, double fetches) {
  return ratio(whole.dram_reads, whole.crossbar_reads) < (fetches > 1.5 ? 0.97 : 0.9);
}

/// In a shortened loop. The window's last trip then leaves only one of them dirty, and a steady trip the other.
bool arrays_change_places(const Census& census, const Plan& plan) {
  return std::ranges::any_of(census.result.sites, [&](const SiteTraffic& entry) {
    return plan.loop_of[entry.site] && census.extremes.addresses[entry.site].size() > 1;
  });
}

}  // namespace

bool Estimate::windows_agree() const { return is_small(spread); }

bool Estimate::drifts_slowly() const {
  constexpr double kRise = 4.0 / 3;
  const double before = trend.earliest[&Traffic::dram_reads], after = trend.latest[&Traffic::dram_reads];
  // Where most reads go to DRAM they have little room to rise, and the change shows in the rest.
  const double shared_before = trend.earliest[&Traffic::crossbar_reads] - before;
  const double shared_after = trend.latest[&Traffic::crossbar_reads] - after;
  // DRAM reads also rise when L1 misses more, so the rest must have fallen by enough to matter themselves.
  const double lost = std::min(after - before, shared_before - shared_after);
  return after > kRise * before ||
         (shared_before > kRise * shared_after && Figures::percent(lost, before) > kPercentInAgreement);
}

Estimate assemble(const Gpu& gpu, const SimulationOptions& options, const Census& census, const Plan& plan,
                  const ScaleModel& model, const SampleRun& run, const FetchBounds& bounds) {
  const Extrapolation estimate = extrapolate(gpu, census, plan, run, bounds);
  KernelResult result = census.result;
  for (std::size_t index = 0; index < result.sites.size(); ++index) {
    result.sites[index].traffic = estimate.sites[index].rounded();
  }
  if (plan.rounds.leaves_some_out() || arrays_change_places(census, plan)) fetch_once_what_fits(gpu, census, result);
  result.dirty_sectors_left = round_count(estimate.dirty_left);
  result.background = background_of(gpu, run, estimate, options.keep_l2);

  const Traffic whole = result.total(), simulated = run.result.total();
  const auto scaled = [](std::uint64_t count, double by) { return round_count(static_cast<double>(count) * by); };
  result.cycles = scaled(run.result.cycles, ratio(result.instructions, run.result.instructions));
  result.hottest_atomic_sectors =
      scaled(run.result.hottest_atomic_sectors, ratio(whole.l2_atomics, simulated.l2_atomics));

  result.estimated = true;
  result.simulated_share = std::min(
      1.0, whole.requests > 0 ? ratio(simulated.requests, whole.requests) : ratio(run.result.warps, result.warps));
  const ErrorRange spread = spread_of_windows(gpu, census, plan, run, bounds, estimate);
  result.error_range = error_range_of(census, plan, model, estimate, spread);
  const auto by = [&](unsigned window) {
    return extrapolate(gpu, census, plan, run, bounds, WindowSet{1} << window).total();
  };
  const double fetches = count_fetches(gpu, census, model, whole);
  const bool shares = shares_in_l2(whole, fetches);
  return {.result = std::move(result),
          .plan = plan,
          .model = model,
          .scatter = run.starts.scatter(plan, census.wave, 1),
          .speeds = run.speeds,
          .fates = {.unmerged = ratio(whole.l2_reads, whole.crossbar_reads),
                    .missing = ratio(run.load.read_misses, run.load.reads),
                    .dram_sectors = ratio(run.load.dram_sectors, run.load.reads + run.load.writes)},
          .spread = spread,
          .trend = {.earliest = by(0), .latest = by(plan.roles() - kWindow - 1)},
          .unseen_sectors = estimate.unseen_sectors,
          .hangs_on_step = shares && plan.shortens_loops(),
          .hangs_on_drift = shares && fetches > 3};
}

void blend(KernelResult& result, const KernelResult& other, double share) {
  for (std::size_t index = 0; index < result.sites.size(); ++index) {
    const RealTraffic own(result.sites[index].traffic);
    RealTraffic traffic = own;
    traffic.add(own, -share, RealTraffic::kByAddress);
    traffic.add(RealTraffic(other.sites[index].traffic), share, RealTraffic::kByAddress);
    result.sites[index].traffic = traffic.rounded();
  }
}

}  // namespace warpsim::sampling
