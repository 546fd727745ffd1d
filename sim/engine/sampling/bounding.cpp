#include "sim/engine/sampling/bounding.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "sim/engine/sampling/numbers/figures.hpp"
#include "sim/engine/sampling/numbers/work.hpp"
#include "sim/engine/sampling/refetches.hpp"
#include "sim/engine/sampling/survey/continuation.hpp"

namespace warpsim::sampling {
namespace {

/// Of all DRAM traffic. Less is not worth a survey.
constexpr double kLeastDoubt = 0.02;
/// A line stays in L2 while this share of a partition is used, and is gone after so many times all of L2.
constexpr double kShareKept = 0.75, kTimesLost = 1.5;

/// By allocation: whether only loads and copies of global memory use it.
std::vector<bool> find_read_only(const Census& census) {
  std::vector<bool> read(census.result.launch.allocations.size()), others(read.size());
  for (const SiteTraffic& entry : census.result.sites) {
    const Site& site = census.result.launch.sites[entry.site];
    const bool reads = site.op == Operation::kLoad || site.op == Operation::kAsyncCopy;
    if (entry.allocation) (reads && site.space == Space::kGlobal ? read : others)[*entry.allocation] = true;
  }
  for (std::size_t array = 0; array < read.size(); ++array) read[array] = read[array] && !others[array];
  return read;
}

/// By counted loop. A plan that runs them all whole has blocks that are short enough to give them a scale.
std::vector<bool> choose_loops_to_cut(const Census& census, const Plan& plan) {
  constexpr std::uint64_t kFewestTrips = 6;
  std::vector<bool> loops(plan.loops.size());
  for (unsigned loop = 0; loop < loops.size(); ++loop) {
    const bool is_long = census.extremes.trips[loop].high >= kFewestTrips && !census.outline.loops[loop].scatters;
    loops[loop] = plan.leaves_out_trips() ? plan.leaves_out_trips_of(loop) : is_long;
  }
  return loops;
}

std::vector<double> count_new_lines(const Survey& survey, std::uint64_t blocks) {
  std::vector<double> lines(survey.arrays.size());
  for (const std::vector<LinesRead>& reads : std::span(survey.blocks).first(blocks)) {
    for (const LinesRead& read : reads) lines[read.array] += read.are_new() ? read.lines : 0;
  }
  return lines;
}

/// Where most blocks do not, they may be using the array in just the trips that the survey leaves out.
bool most_blocks_read(const Survey& survey, std::size_t array) {
  const auto readers = std::ranges::count_if(survey.blocks, [&](const std::vector<LinesRead>& reads) {
    return std::ranges::find(reads, array, &LinesRead::array) != reads.end();
  });
  return 2 * static_cast<std::size_t>(readers) > survey.blocks.size();
}

class Bounder {
 public:
  Bounder(const Gpu& gpu, const Census& census, const Estimate& estimate)
      : gpu_(gpu),
        census_(census),
        plan_(estimate.plan),
        read_only_(find_read_only(census)),
        extents_(extents_of(gpu, census)),
        whole_(sum_by_array(census, sites_of(estimate.result))),
        all_moved_(bytes_through_l2(estimate.result) / kSectorBytes) {
    for (double& extent : extents_) extent /= kSectorBytes;
  }

  [[nodiscard]] const std::vector<bool>& read_only() const { return read_only_; }

  /// An array that is fetched once from end to end is not in doubt, if the windows agree. Nor is one that is fetched
  /// again by waves that overflow L2, which only their timing explains.
  [[nodiscard]] bool is_in_doubt(const ErrorRange& spread) const {
    const bool waves_fit = all_moved_ / census_.waves() < l2_;
    double doubt = 0;
    for (std::size_t array = 0; array < whole_.size(); ++array) {
      const double excess = whole_[array][&Traffic::dram_reads] - extents_[array];
      if (read_only_[array] && (excess < 0 || waves_fit)) doubt += std::abs(excess);
    }
    return doubt > kLeastDoubt * all_moved_ || (waves_fit && spread.dram_traffic > kPercentInAgreement);
  }

  [[nodiscard]] FetchBounds bounds(const Survey& survey, const SampleRun& run) const {
    const Scales scales = scale(survey, run);
    const std::uint64_t surveyed = survey.blocks.size();
    // Blocks that are this close may be running at once, in any order.
    const std::uint64_t together = 2 * census_.wave;
    const double kept = kShareKept * l2_ / gpu_.l2.partitions, lost = kTimesLost * l2_;
    const SurveyCache small(survey, scales.high, kept, 0, census_.wave);
    const SurveyCache large(survey, scales.low, lost, together, census_.wave);
    const bool waves_fit = small.used_by_wave() + scales.unseen_in_wave < kept;
    // Until L2 has been renewed, later blocks might come back to the survey's data.
    const bool renews_l2 = large.used_by_all() > lost;
    const Continuation grid(census_.result.launch.grid, surveyed);

    FetchBounds bounds(extents_.size());
    for (std::size_t array = 0; array < bounds.size(); ++array) {
      if (scales.first_fetches[array] == 0) continue;
      FetchRange& range = bounds[array];
      range.least =
          std::max(scales.first_fetches[array], renews_l2 && scales.is_known[array] ? grid.least(large, array) : 0);
      if (!waves_fit) continue;
      range.most = grid.most(small, array);
      if (!small.fetches_again(array) && is_one_pass(survey.arrays[array], extents_[array], surveyed)) {
        const double times = real(blocks_) / real(survey.arrays[array].onward.value().block);
        range.most = std::min(range.most, times * small.fetched(array, surveyed));
      }
      range.most = std::max(range.most, range.least);
    }
    return bounds;
  }

 private:
  struct Scales {
    SurveyScale low, high;
    /// By allocation, the fewest distinct sectors of the launch. It is 0 if the survey cannot speak for the grid.
    std::vector<double> first_fetches;
    /// By allocation: whether the trips that are left out use their data as the others do, and not each other's.
    std::vector<bool> is_known;
    double unseen_in_wave = 0;  ///< Sectors that may lie between the trips of a wave, where the scale is not known.
  };

  /// A line stands for no less than its own sectors, and all of them for no more than lies among them.
  [[nodiscard]] Scales scale(const Survey& survey, const SampleRun& run) const {
    constexpr double kSlack = 1.15;
    const std::vector<double> lines = count_new_lines(survey, survey.blocks.size());
    const std::vector<double> measured = measure_lines(survey, run);
    Scales scales;
    scales.low.for_line = scales.high.for_line = scales.first_fetches = std::vector<double>(lines.size());
    scales.is_known.resize(lines.size());
    scales.low.for_block = all_moved_ / real(blocks_);
    for (std::size_t index = 0; index < lines.size(); ++index) {
      if (!read_only_[index] || !most_blocks_read(survey, index)) continue;
      const ArrayRead& array = survey.arrays[index];
      const double dense = sectors_among(array.lines) / lines[index];
      const double low = std::clamp(measured[index], array.sectors / lines[index], dense);
      const bool is_known = measured[index] > 0 && measured[index] < kSlack * dense && even_loops_;
      scales.is_known[index] = is_known;
      scales.low.for_line[index] = low;
      scales.high.for_line[index] = is_known ? std::min(kSlack * low, dense) : dense;
      scales.low.for_block -= whole_[index][&Traffic::dram_reads] / real(blocks_);
      if (!is_known) scales.unseen_in_wave += array.widest_wave;
      if (survey.blocks.size() == blocks_ || measured[index] > 0 || census_.blocks_are_even())
        scales.first_fetches[index] = low * lines[index] * times_in_grid(array, extents_[index]);
    }
    scales.high.for_block = scales.low.for_block;
    return scales;
  }

  /// How many times the survey's data the grid has, if it goes on to new data as often, and leaves the same gaps.
  [[nodiscard]] double times_in_grid(const ArrayRead& array, double extent) const {
    if (!array.onward) return 1;
    const double pitch = real(array.onward->line - array.lines.low) / kSectorBytes;
    return std::min(real(blocks_) / real(array.onward->block), (extent - sectors_among(array.lines)) / pitch + 1);
  }

  /// Whether the grid soon goes on to new data, at a pace that takes it through the array just once.
  [[nodiscard]] bool is_one_pass(const ArrayRead& array, double extent, std::uint64_t surveyed) const {
    constexpr double kSoon = 1.5, kSlack = 1.05;
    return array.onward && real(array.onward->block) < kSoon * real(surveyed) &&
           real(blocks_) / real(array.onward->block) < kSlack * times_in_grid(array, extent);
  }

  /// By allocation, the sectors that the sample's first blocks fetched for each of their lines in the survey. It is 0
  /// if there are none such, or if they do not read the array as much as other blocks.
  [[nodiscard]] std::vector<double> measure_lines(const Survey& survey, const SampleRun& run) const {
    constexpr double kMostDifference = 0.2;
    const BlockRange& first = plan_.blocks.front();
    if (first.role != kStart || first.count > survey.blocks.size()) return std::vector<double>(whole_.size());
    std::vector<RealTraffic> sites;
    for (const SiteTraffic& entry : census_.result.sites) {
      const ObservedRow* row = run.find(entry);
      sites.push_back(row != nullptr ? row->roles[kStart].total(plan_.weight_of(entry.site)) : RealTraffic());
    }
    const std::vector<RealTraffic> start = sum_by_array(census_, sites);
    std::vector<double> sectors = count_new_lines(survey, first.count);
    for (std::size_t array = 0; array < sectors.size(); ++array) {
      const double usual = whole_[array][&Traffic::sectors] * real(first.count) / real(blocks_);
      const bool is_usual = std::abs(start[array][&Traffic::sectors] - usual) < kMostDifference * usual;
      sectors[array] = is_usual && sectors[array] > 0 ? start[array][&Traffic::dram_reads] / sectors[array] : 0;
    }
    return sectors;
  }

  const Gpu& gpu_;
  const Census& census_;
  const Plan& plan_;
  std::uint64_t blocks_ = census_.result.launch.grid.count();
  bool even_loops_ = !plan_.shortens_uneven_loops();
  double l2_ = real(gpu_.l2.size) / kSectorBytes;
  // By allocation.
  std::vector<bool> read_only_;
  std::vector<double> extents_;  ///< Sectors.
  std::vector<RealTraffic> whole_;
  double all_moved_;  ///< Sectors, to and from DRAM.
};

}  // namespace

FetchBounds find_fetch_bounds(const Gpu& gpu, const Workload& workload, const Census& census, const SampleRun& run,
                              const Estimate& estimate, double work, ThreadTeam& team) {
  const std::vector<bool> loops = choose_loops_to_cut(census, estimate.plan);
  for (unsigned loop = 0; loop < loops.size(); ++loop) {
    if (loops[loop] && census.outline.loops[loop].scatters) return {};
  }
  const Bounder bounder(gpu, census, estimate);
  if (census.outline.blocks != BlockWork::kComputed || !bounder.is_in_doubt(estimate.spread)) return {};
  // With a few trips for a window of 16 or more, it then reaches as many blocks as the sample had.
  constexpr double kShareOfSample = 1.0 / 8;
  const Traffic simulated = run.result.total();
  work = std::max(work, kShareOfSample * work_of(real(simulated.instructions), real(simulated.lines)));
  return bounder.bounds(take_survey(workload, census, loops, bounder.read_only(), work, team), run);
}

}  // namespace warpsim::sampling
