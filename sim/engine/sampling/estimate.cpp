#include "sim/engine/sampling/estimate.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/engine/launch_run.hpp"
#include "sim/engine/sampling/assembly.hpp"
#include "sim/engine/sampling/bounding.hpp"
#include "sim/engine/sampling/deep_sample.hpp"
#include "sim/engine/sampling/error_range.hpp"
#include "sim/engine/sampling/numbers/work.hpp"
#include "sim/engine/sampling/plan/planning.hpp"
#include "sim/engine/sampling/probe.hpp"

namespace warpsim::sampling {
namespace {

/// Of the work above which a launch is estimated: what goes into its sample, its count, a probe and a survey.
constexpr double kSampleShare = 0.3, kCensusShare = 0.025, kProbeShare = 0.03, kSurveyShare = 0.05;
/// The sample of a launch beyond kLongestFallback, which is a speck of it either way.
constexpr double kHugeSampleShare = 0.2;
/// A deep sample. A shorter launch may give it a quarter of what its second sample could take.
constexpr double kDeepSampleShare = 0.1;

/// Work that counts or samples badly is simulated, unless that would take so many times the threshold.
constexpr double kLongestFallback = 20;

/// The second sample of such a launch: a share of its own work, up to so many times the threshold. A launch that is no
/// longer than that, and whose first sample is not trusted, is simulated whole unless the second has more windows and
/// whole loops.
constexpr double kSecondSampleShare = 0.5, kLongestSecondSample = 3;
constexpr unsigned kWindows = 3;

double threshold_of(const SimulationOptions& options) { return options.estimate_above_seconds * kWorkPerSecond; }

/// Of one launch that has been counted. Each step that returns nothing leaves the launch to be simulated whole.
class Estimator {
 public:
  Estimator(const Gpu& gpu, const SimulationOptions& options, const Workload& workload, const Census& census,
            std::unique_ptr<L2>& l2, ThreadTeam& team)
      : gpu_(gpu), options_(options), workload_(workload), census_(census), l2_(l2), team_(team) {}

  std::optional<KernelResult> run() {
    const double work = first_work();
    std::optional<Plan> plan = make_plan(census_, work, kWindows, Loops::kShortenedIfNeeded);
    if (!plan) return std::nullopt;
    const ScaleModel model = make_scale_model(gpu_, options_, workload_, census_, team_, *plan);
    const double misfit =
        misfit_of_windows(gpu_, options_, workload_, census_, *plan, model, kProbeShare * threshold_, team_);
    if (misfit == 1) return finish(sample(*plan, model));

    const std::optional<Plan> whole = make_plan(census_, work, kWindows, Loops::kWhole);
    const double share = whole ? share_kept(census_, *whole) : 1;
    if (too_long(share * census_.work)) {
      const bool in_rounds = plan->rounds.leaves_some_out();
      return disown((in_rounds ? follow_rounds(*plan, model) : follow(*plan, model)).result, misfit);
    }
    return whole ? finish(sample(*whole, full_scale(gpu_, workload_.launch()))) : std::nullopt;
  }

 private:
  [[nodiscard]] bool too_long(double work) const { return work > kLongestFallback * threshold_; }
  /// A second run could not start from the same L2.
  [[nodiscard]] bool can_run_again() const { return !options_.keep_l2 && !too_long(census_.work); }
  [[nodiscard]] double first_work() const {
    return (too_long(census_.work) ? kHugeSampleShare : kSampleShare) * threshold_;
  }
  [[nodiscard]] double second_work() const {
    return std::min(kSecondSampleShare * census_.work, kLongestSecondSample * threshold_);
  }
  void empty_l2() { l2_ = std::make_unique<L2>(gpu_); }
  std::nullopt_t leave_whole() {
    empty_l2();
    return std::nullopt;
  }

  Estimate follow(const Plan& plan, const ScaleModel& model) {
    // Rounds are sampled twice, which could not both start from the launch's L2.
    std::unique_ptr<L2> own;
    if (model.l2_scale != 1 || plan.rounds.leaves_some_out()) {
      empty_l2();
      own = std::make_unique<L2>(model.gpu);
    }
    const SampleRun run = run_sample(model, options_, workload_, plan, own ? *own : *l2_, team_);
    Estimate estimate = assemble(gpu_, options_, census_, plan, model, run, bounds_);
    if (bounds_.empty() && !options_.keep_l2) {
      bounds_ = find_fetch_bounds(gpu_, workload_, census_, run, estimate, kSurveyShare * threshold_, team_);
      if (!bounds_.empty()) estimate = assemble(gpu_, options_, census_, plan, model, run, bounds_);
    }
    if (own && options_.keep_l2)
      estimate.result.launch.notes.emplace_back("This estimate starts with L2 empty, and leaves it empty.");
    return estimate;
  }

  /// From an empty L2. The range allows for how much the result differs from the `first`.
  Estimate follow_again(const Plan& plan, const ScaleModel& model, const Estimate& first) {
    empty_l2();
    Estimate second = follow(plan, model);
    widen_by_change(second.result.error_range, first.result.total(), second.result.total());
    return second;
  }

  /// Taken once at most. Null if it would be no deeper than the estimate.
  const DeepSample* deep_sample(const Estimate& estimate) {
    const double usual = kDeepSampleShare * threshold_;
    const DeepBudget budget{usual, too_long(census_.work) ? usual : std::max(usual, second_work() / 4)};
    if (!deep_) deep_ = take_deep_sample(gpu_, options_, workload_, census_, estimate, budget, team_);
    return deep_ ? &*deep_ : nullptr;
  }

  /// Follows a plan that leaves out rounds: with its warps together, which shows their speeds, and then with each where
  /// that would have brought it.
  Estimate follow_rounds(Plan plan, const ScaleModel& model) {
    plan.watches_speeds = true;
    const Estimate together = follow(plan, model);
    plan.watches_speeds = false;
    set_leads(census_, together.speeds, plan);
    Estimate apart = follow(plan, model);
    widen_by_change(apart.result.error_range, together.result.total(), apart.result.total(), kWholeChange);
    apart.hangs_on_drift = !agree(together.result.total(), apart.result.total());
    return apart;
  }

  /// Empty if the traffic depends on which warps stay together, and there is time for something better.
  std::optional<Estimate> sample_rounds(const Plan& plan, const ScaleModel& model) {
    Estimate estimate = follow_rounds(plan, model);
    const bool trusted = estimate.windows_agree() && !estimate.hangs_on_drift;
    return trusted || !can_run_again() ? std::optional(std::move(estimate)) : std::nullopt;
  }

  /// Follows the plan, and again in step if its blocks drift apart only because their loops are short.
  Estimate follow_first(Plan plan, const ScaleModel& model) {
    Estimate first = follow(plan, model);
    // Uneven blocks do not keep step in any case.
    const bool in_doubt = has_lost_step(first) && census_.blocks_are_even() && !options_.keep_l2;
    const DeepSample* deep = in_doubt ? deep_sample(first) : nullptr;
    if (deep == nullptr || !keeps_step(*deep, first)) return first;
    plan.keeps_step = true;
    return follow_again(plan, model, first);
  }

  /// Follows the plan, and then a larger one if that is called for.
  std::optional<Estimate> sample(const Plan& plan, const ScaleModel& model) {
    if (plan.rounds.leaves_some_out()) return sample_rounds(plan, model);
    const std::optional<Plan> streams =
        streams_through_l2(gpu_, census_, plan, model) ? make_plan_of_streams(census_, first_work()) : std::nullopt;
    if (streams) {
      if (auto estimate = sample_rounds(*streams, full_scale(gpu_, workload_.launch()))) return estimate;
    }
    Estimate first = follow_first(plan, model);
    if (!can_run_again()) return first;

    // Where loops differ in length, the blocks between the windows can be the first to touch some data.
    const bool trusted = !streams && first.windows_agree() && !plan.shortens_uneven_loops() && !first.hangs_on_drift;
    // Windows of shortened loops can agree in being wrong about what blocks share.
    if (trusted && !first.hangs_on_step) return first;
    // A window shows each warp as busy or idle throughout, where in truth it is first one and then the other.
    if (!trusted && census_.has_idle_trips()) return leave_whole();

    const bool stays_estimated = trusted || census_.work > kLongestSecondSample * threshold_;
    // Blocks that work on tiles are as far apart as they will get before an opening ends.
    if (stays_estimated && first.hangs_on_step && (works_on_tiles(census_.result) || !first.drifts_slowly())) {
      if (auto opening = sample_opening(first, trusted ? threshold_ : second_work())) return opening;
    }
    if (first.hangs_on_step && repeats_shortened_loops(census_, plan)) return leave_whole();
    std::optional<Plan> larger = make_larger_plan(census_, first.plan, second_work());
    const bool settles_it = larger && larger->roles() > plan.roles() && !plan.shortens_loops();
    if (larger && (stays_estimated || settles_it)) return sample_again(std::move(*larger), first);
    if (stays_estimated) return first;
    return leave_whole();
  }

  /// A few whole waves, of about this `work`. They cannot speak for later blocks that use other data.
  std::optional<Estimate> sample_opening(const Estimate& first, double work) {
    const std::optional<Plan> opening = make_opening(census_, work, second_work(), first.hangs_on_drift);
    if (!opening || !waves_are_alike(gpu_, options_, workload_, census_, first.plan, team_)) return std::nullopt;
    Estimate second = sample_again(*opening, first);
    if (second.unseen_sectors > first.unseen_sectors) return std::nullopt;
    if (!second.windows_agree()) {
      const RealTraffic drifted(first.result.total());
      blend(second.result, first.result, share_after_trend(*opening, blocks_, second.trend, drifted));
    }
    return second;
  }

  Estimate sample_again(Plan plan, const Estimate& first) {
    const ScaleModel model = make_scale_model(gpu_, options_, workload_, census_, team_, plan);
    return follow_again(plan, model, first);
  }

  /// Checks what the estimate fetches, and mends its L1 figures.
  std::optional<KernelResult> finish(std::optional<Estimate> estimate) {
    if (!estimate) return std::nullopt;
    const double misfit = misfit_of_fetches(gpu_, census_, estimate->result);
    if (misfit == 1) {
      if (const DeepSample* deep = doubts_l1(census_, *estimate) ? deep_sample(*estimate) : nullptr)
        mend_l1(census_, *deep, *estimate);
      return std::move(estimate->result);
    }
    if (!can_run_again()) return disown(std::move(estimate->result), misfit);
    return leave_whole();
  }

  static KernelResult disown(KernelResult result, double misfit) {
    widen_by_misfit(result.error_range, misfit);
    return result;
  }

  const Gpu& gpu_;
  const SimulationOptions& options_;
  const Workload& workload_;
  const Census& census_;
  std::unique_ptr<L2>& l2_;
  ThreadTeam& team_;
  std::optional<DeepSample> deep_;
  FetchBounds bounds_;
  double threshold_ = threshold_of(options_) / census_.slowness();  ///< In the work of requests alone.
  std::uint64_t blocks_ = workload_.launch().grid.count();
};

std::optional<KernelResult> try_estimate(const Gpu& gpu, const SimulationOptions& options, const Workload& workload,
                                         std::unique_ptr<L2>& l2, ThreadTeam& team) {
  const double threshold = threshold_of(options);
  const std::optional<Census> census =
      take_census(gpu, options, workload, team, {threshold, kLongestFallback * threshold, kCensusShare * threshold});
  if (!census) return std::nullopt;
  return Estimator(gpu, options, workload, *census, l2, team).run();
}

}  // namespace

std::optional<KernelResult> estimate(const Gpu& gpu, const SimulationOptions& options, const Workload& workload,
                                     std::unique_ptr<L2>& l2, ThreadTeam& team) {
  try {
    return try_estimate(gpu, options, workload, l2, team);
  } catch (const InputError&) {
    // A faulty kernel is blamed on the thread that an exact run would name, if such a run soon comes to it.
    SimulationOptions brief = options;
    brief.request_limit = static_cast<std::uint64_t>(kSampleShare * threshold_of(options) / work_of(1, 4));
    L2 cold(gpu);
    LaunchRun(gpu, brief, workload, nullptr, cold, team).run();
    throw;
  }
}

}  // namespace warpsim::sampling
