#include "sim/engine/sampling/probe.hpp"

#include <algorithm>

#include "sim/engine/sampling/refetches.hpp"
#include "sim/engine/sampling/sample/sample_run.hpp"

namespace warpsim::sampling {
namespace {

/// A misfit counts if it is of so many times, and of this share of all that is fetched.
constexpr double kLeastMisfit = 1.25, kLeastShare = 0.02;
/// Where warps contend for the caches, a window can fetch over six times too much, which one block cannot show.
constexpr double kMisfitOfContention = 8;

double misfit(double shown, double real, double all_fetched) {
  const auto [less, more] = std::minmax(shown, real);
  const double times = more / std::max(less, 1.0);
  return times > kLeastMisfit && more - less > kLeastShare * all_fetched ? times : 1;
}

/// Of one block and one array, scaled up to whole loops. A block alone has room in L2, so it fetches each sector once.
struct Use {
  double sectors = 0, fetched = 0;
};
using Uses = std::vector<Use>;  ///< By allocation.

void add_uses(const SampleRun& run, const Plan& plan, Uses& uses) {
  for (const auto& [key, row] : run.rows) {
    if (!key.allocation) continue;
    const RealTraffic traffic = row.total(plan.weight_of(key.site));
    uses[*key.allocation].sectors += traffic[&Traffic::sectors];
    uses[*key.allocation].fetched += traffic[&Traffic::dram_reads] + traffic[&Traffic::dram_writes];
  }
}

/// Over the arrays for which `matters(index)`. One that is not shown is taken to miss, as it would be in the estimate.
double worst_misfit(const Uses& shown, const Uses& real, const auto& matters) {
  double all_fetched = 0, worst = 1;
  for (const Use& use : real) all_fetched += use.fetched;
  for (std::size_t array = 0; array < real.size(); ++array) {
    const double rate = shown[array].sectors > 0 ? shown[array].fetched / shown[array].sectors : 1;
    if (matters(array)) worst = std::max(worst, misfit(rate * real[array].sectors, real[array].fetched, all_fetched));
  }
  return worst;
}

/// A loop may be busy only in some of its trips, as under a sliding mask. A window that holds those keeps more of the
/// block's data than the shrunken caches allow for.
double misfit_of_activity(const Uses& shown, const Uses& everywhere, unsigned places) {
  constexpr double kMostTimes = 2;
  double in_window = 0, on_average = 0;
  for (const Use& use : shown) in_window += use.sectors;
  for (const Use& use : everywhere) on_average += use.sectors / places;
  return on_average > 0 && in_window > kMostTimes * on_average ? in_window / on_average : 1;
}

/// The trips for which so much room in a cache can keep a line.
double reach(double bytes, double new_in_trip) { return new_in_trip > 0 ? std::max(bytes, 0.0) / new_in_trip : 0; }

/// Whether every trip reads the same data again, L1 can hold that of some of an SM's warps but not of all, and L2 is
/// about full. At first the warps push out each other's lines. Some then begin to hit, run ahead and end early, which
/// leaves room in both caches to the rest. That can take hundreds of trips to start, and lasts as long as the loop.
bool warps_contend_for_caches(const Gpu& gpu, const Census& census, const Plan& plan, const Trial& trial) {
  constexpr double kMostGrowth = 0.1, kMostTimesL1 = 3, kLeastTimesL2 = 0.5, kMostTimesL2 = 2;
  const bool reads = std::ranges::any_of(census.result.sites, [&](const SiteTraffic& entry) {
    return plan.loop_of[entry.site] && entry.route == Route::kL1 &&
           census.result.launch.sites[entry.site].op == Operation::kLoad;
  });
  const double in_l1 = trial.l1.used_throughout();
  double in_l2 = 0;
  for (const Occupation& data : trial.l2) in_l2 += data.used_throughout() * gpu.l2.partitions;
  const double times_l1 = in_l1 / static_cast<double>(census.result.occupancy.l1_bytes);
  const double times_l2 = in_l2 / static_cast<double>(gpu.l2.size);
  return reads && trial.l1.whole < kMostGrowth * in_l1 && times_l1 > 1 && times_l1 < kMostTimesL1 &&
         times_l2 > kLeastTimesL2 && times_l2 < kMostTimesL2;
}

class Probe {
 public:
  Probe(const Gpu& gpu, const SimulationOptions& options, const Workload& workload, const Census& census, double work,
        ThreadTeam& team)
      : gpu_(gpu), options_(options), workload_(workload), census_(census), work_(work), team_(team) {
    options_.progress = {};
  }

  static constexpr unsigned kPlaces = 8;

  /// How many times over one block can run these windows.
  [[nodiscard]] double affordable(const Plan& plan) const {
    return work_ * plan.shortening() * plan.rounds.count() / census_.busiest_block;
  }

  [[nodiscard]] double against_other_places(const Plan& plan) const {
    std::vector<Plan> elsewhere;
    elsewhere.reserve(kPlaces);
    for (unsigned place = 0; place < kPlaces; ++place)
      elsewhere.push_back(move_windows(census_, plan, (place + 0.5) / kPlaces));
    const Uses shown = uses_in({plan}), everywhere = uses_in(elsewhere);
    return std::max(worst_misfit(shown, everywhere, every_array), misfit_of_activity(shown, everywhere, kPlaces));
  }

  [[nodiscard]] double against_longer_warm_up(const Plan& plan, const Trial& trial) const {
    if (affordable(plan) < 2) return 1;
    const double in_l1 =
        reach(static_cast<double>(census_.result.occupancy.l1_bytes) - trial.l1.used_throughout(), trial.l1.in_trip);
    double new_to_l2 = 0;
    for (const Occupation& data : trial.l2) new_to_l2 += data.in_trip;
    const double in_l2 = reach(static_cast<double>(gpu_.l2.size), new_to_l2);

    const Uses shown = uses_in({plan});
    const auto warmed_for = [&](double trips) {
      return uses_in({warm_up_for(census_, plan, trips, affordable(plan))});
    };
    // A wave can have been all over an array long before one of its blocks has.
    const std::vector<double> extents = extents_of(gpu_, census_);
    const auto still_new = [&](std::size_t array) {
      const Occupation& data = trial.l2[array];
      return data.fixed < std::min(data.whole, extents[array] / 2);
    };
    return std::max(worst_misfit(shown, warmed_for(in_l1), every_array),
                    in_l2 > in_l1 ? worst_misfit(shown, warmed_for(in_l2), still_new) : 1);
  }

 private:
  static bool every_array(std::size_t /*index*/) { return true; }

  [[nodiscard]] Uses uses_in(const std::vector<Plan>& plans) const {
    const ScaleModel model = full_scale(gpu_, workload_.launch());
    Uses uses(workload_.launch().allocations.size());
    for (const Plan& plan : plans) {
      L2 l2(gpu_);
      add_uses(run_sample(model, options_, workload_, middle_block(census_, plan), l2, team_), plan, uses);
    }
    return uses;
  }

  const Gpu& gpu_;
  SimulationOptions options_;
  const Workload& workload_;
  const Census& census_;
  double work_;
  ThreadTeam& team_;
};

}  // namespace

double misfit_of_windows(const Gpu& gpu, const SimulationOptions& options, const Workload& workload,
                         const Census& census, const Plan& plan, const ScaleModel& model, double work,
                         ThreadTeam& team) {
  if (!plan.shortens_loops()) return 1;
  if (warps_contend_for_caches(gpu, census, plan, model.trial)) return kMisfitOfContention;
  const Probe probe(gpu, options, workload, census, work, team);
  const Plan brief = make_trial(census, plan, 0);
  // Caches shrink by what the trial's windows show, so those must be long enough too.
  return std::max(probe.against_other_places(probe.affordable(plan) >= Probe::kPlaces ? plan : brief),
                  probe.against_longer_warm_up(model.is_smaller_than(gpu) ? brief : plan, model.trial));
}

double misfit_of_fetches(const Gpu& gpu, const Census& census, const KernelResult& estimate) {
  // Uneven sets lose some lines before a partition is full.
  constexpr double kSurelyKept = 0.5;
  const std::vector<double> extents = extents_of(gpu, census);
  const std::vector<double> times = count_refetches(gpu, census, estimate, kSurelyKept);
  const double through_l2 = bytes_through_l2(estimate);
  double worst = 1;
  for (std::size_t array = 0; array < extents.size(); ++array)
    worst = std::max(worst, misfit(times[array] * extents[array], extents[array], through_l2));
  return worst;
}

}  // namespace warpsim::sampling
