#include "sim/engine/sampling/deep_sample.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/engine/sampling/error_range.hpp"
#include "sim/engine/sampling/numbers/figures.hpp"
#include "sim/engine/sampling/plan/planning.hpp"
#include "sim/engine/sampling/sample/few_sms.hpp"

namespace warpsim::sampling {
namespace {

/// Waves that are made to start together cannot stand for more scatter than this.
constexpr double kMostScatterInStep = 0.25;

bool is_deeper(const Census& census, const DeepSample& deep, const Plan& plan) {
  const double longer = plan.shortening() / deep.shortening, more = real(deep.blocks) / real(plan.blocks_kept());
  return plan.leads || longer >= 2 || (plan.is_brief(census.wave) && longer >= 1 && longer * more >= 2);
}

bool shortens_other_loops(const Plan& plan, const Plan& first) {
  for (std::size_t loop = 0; loop < plan.loops.size(); ++loop) {
    if (plan.loops[loop] && !first.loops[loop]) return true;
  }
  return false;
}

/// Two, for two cores to share, but an eighth of the GPU at most.
unsigned count_sms(const Gpu& gpu, double share) {
  const unsigned most = std::max(gpu.sm.count / 8, 1U);
  return std::clamp(static_cast<unsigned>(std::min(share, 1.0) * gpu.sm.count), std::min(most, 2U), most);
}

bool is_cached_in_loop(const SiteTraffic& entry, const Plan& plan) {
  return (plan.loop_of[entry.site] || plan.rounds.holds(entry.site) || !plan.leaves_out_trips()) &&
         entry.traffic.l1_lookups > 0;
}

/// In a grid of one wave, each SM keeps its blocks, and their addresses can suit its L1 better or worse than most. That
/// shows in how the `chosen` SMs differ from `all` in the same shortened loops, and is taken off their `deep` figures.
void allow_for_choice(const KernelResult& all, const Extrapolation& chosen, Extrapolation& deep) {
  for (std::size_t index = 0; index < deep.sites.size(); ++index) {
    const RealTraffic usual(all.sites[index].traffic);
    RealTraffic& traffic = deep.sites[index];
    const double misses = traffic[&Traffic::l1_lookups] - traffic[&Traffic::l1_hits];
    const double extra_hits = chosen.sites[index][&Traffic::l1_hits] - usual[&Traffic::l1_hits];
    if (extra_hits == 0) continue;
    const double extra_reads = chosen.sites[index][&Traffic::crossbar_reads] - usual[&Traffic::crossbar_reads];
    // No more than leaves the hit rate between none and all.
    const double share = std::clamp(extra_hits, -misses, traffic[&Traffic::l1_hits]) / extra_hits;
    traffic[&Traffic::l1_hits] -= share * extra_hits;
    traffic[&Traffic::crossbar_reads] -= std::min(share * extra_reads, traffic[&Traffic::crossbar_reads]);
  }
}

}  // namespace

std::optional<DeepSample> take_deep_sample(const Gpu& gpu, const SimulationOptions& options, const Workload& workload,
                                           const Census& census, const Estimate& estimate, DeepBudget budget,
                                           ThreadTeam& team) {
  const unsigned sms = count_sms(gpu, budget.usual / census.work);
  const double for_each = blocks_for_each(gpu, sms, census.result.launch.grid.count());
  Plan plan = make_deep_plan(census, budget.most * for_each);
  if (estimate.plan.rounds.leaves_some_out() || shortens_other_loops(plan, estimate.plan))
    plan = make_deep_plan_of_rounds(census, budget.most * for_each, estimate.plan.rounds.kind);
  if (!is_deeper(census, {.shortening = plan.shortening(), .blocks = plan.blocks_kept()}, estimate.plan))
    return std::nullopt;

  const auto run_few = [&](ScaleModel scaled, const Plan& followed) {
    scaled.gpu.l2 = gpu.l2;  // Its size sets the length of the epochs.
    return run_on_few_sms(scaled, options, workload, followed, sms, estimate.fates, team);
  };
  // Its trial has one round, even if the few SMs can run them all.
  Rounds rounds = std::exchange(plan.rounds, estimate.plan.rounds);
  const ScaleModel model = make_scale_model(gpu, options, workload, census, team, plan);
  plan.rounds = std::move(rounds);
  const SampleRun run = run_few(model, plan);
  DeepSample deep{.shortening = plan.shortening(), .blocks = plan.blocks_kept()};
  if (sms > 1) deep.scatter = run.starts.scatter(plan, census.wave / gpu.sm.count * sms, for_each);
  Extrapolation whole = extrapolate(gpu, census, plan, run);
  if (census.is_one_wave() && !estimate.plan.leads)
    allow_for_choice(estimate.result, extrapolate(gpu, census, estimate.plan, run_few(estimate.model, estimate.plan)),
                     whole);
  for (std::size_t index = 0; index < whole.sites.size(); ++index) {
    const ObservedRow* row = run.find(census.result.sites[index]);
    const bool ran = row != nullptr && row->total(1)[&Traffic::sectors] > 0;
    deep.sites.push_back(ran ? std::optional(whole.sites[index]) : std::nullopt);
  }
  return deep;
}

bool has_lost_step(const Estimate& estimate) {
  return estimate.hangs_on_step && estimate.scatter > std::max(estimate.model.reach, kMostScatterInStep);
}

bool keeps_step(const DeepSample& deep, const Estimate& estimate) {
  return deep.scatter && *deep.scatter < std::min(estimate.model.reach, kMostScatterInStep);
}

bool doubts_l1(const Census& census, const Estimate& estimate) {
  // After the first wave, chance decides which blocks meet on the few SMs, and is worth a few per cent of their misses.
  const double harmless_shortening = census.is_one_wave() ? 1 : 3.5;
  // An L1 that serves this much may keep data for longer than a brief warm-up lasts.
  constexpr double kHighHitRate = 80;
  const Plan& plan = estimate.plan;
  const bool unsettled =
      plan.is_brief(census.wave) && Figures(RealTraffic(estimate.result.total())).l1_hit_rate > kHighHitRate;
  const auto in_question = [&](const SiteTraffic& entry) {
    const bool reuses = entry.traffic.l1_hits > 0 || estimate.model.trial.uses_of_line > 1;
    return reuses && is_cached_in_loop(entry, estimate.plan);
  };
  // Leads part the warps that sharing lines in L1 would have kept together, which blocks that work on tiles do not.
  const bool in_doubt =
      plan.leads ? !works_on_tiles(census.result) : plan.shortening() > harmless_shortening || unsettled;
  return in_doubt && std::ranges::any_of(estimate.result.sites, in_question);
}

void mend_l1(const Census& census, const DeepSample& deep, Estimate& estimate) {
  constexpr double kPercentByChance = 5;
  if (!is_deeper(census, deep, estimate.plan)) return;
  KernelResult result = estimate.result;
  std::vector<RealTraffic> mended = sites_of(result);
  for (std::size_t index = 0; index < mended.size(); ++index) {
    const std::optional<RealTraffic>& seen = deep.sites[index];
    if (seen && is_cached_in_loop(result.sites[index], estimate.plan))
      mended[index] = with_l1_figures(mended[index], *seen, estimate.plan.leads.has_value());
  }
  keep_first_fetches(estimate.model.gpu, census, sites_of(result), mended);
  for (std::size_t index = 0; index < mended.size(); ++index) result.sites[index].traffic = mended[index].rounded();
  const Traffic before = estimate.result.total(), after = result.total();
  // The few SMs must guess which blocks meet after the first wave, which a sample of every block has seen.
  const double reads = real(before.crossbar_reads);
  const double change = Figures::percent(std::abs(real(after.crossbar_reads) - reads), reads);
  const bool by_chance = estimate.plan.runs_every_block() && !census.is_one_wave() && change < kPercentByChance;
  if (!by_chance) estimate.result = std::move(result);
  widen_by_change(estimate.result.error_range, before, after, estimate.plan.leads ? kWholeChange : kHalfChange);
}

RealTraffic with_l1_figures(RealTraffic traffic, const RealTraffic& seen, bool far_apart) {
  const auto share = [&](RealTraffic::Field part, RealTraffic::Field whole) {
    return traffic[whole] > 0 ? traffic[part] / traffic[whole] : 1;
  };
  const double reads = seen[&Traffic::crossbar_reads] * share(&Traffic::l2_reads, &Traffic::crossbar_reads);
  const double requests = reads * share(&Traffic::l2_read_requests, &Traffic::l2_reads);
  const double misses = traffic[&Traffic::l2_reads] - traffic[&Traffic::l2_read_hits];
  const double kept_share = far_apart ? std::min(1.0, reads / std::max(traffic[&Traffic::l2_reads], 1.0)) : 1;
  const double kept = std::min(kept_share * misses, reads);
  if (kept < misses) scale_read_misses(traffic, kept / misses);
  for (const auto field : {&Traffic::l1_lookups, &Traffic::l1_hits, &Traffic::crossbar_reads})
    traffic[field] = seen[field];
  traffic[&Traffic::l2_read_requests] = requests;
  traffic[&Traffic::l2_reads] = reads;
  traffic[&Traffic::l2_read_hits] = reads - kept;
  traffic[&Traffic::l2_neighbour_hits] = std::min(
      traffic[&Traffic::l2_neighbour_hits], traffic[&Traffic::l2_read_hits] + traffic[&Traffic::fabric_read_hits]);
  return traffic;
}

}  // namespace warpsim::sampling
