#include "sim/engine/sampling/census/census.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <utility>

#include "sim/engine/launch_run.hpp"
#include "sim/engine/sampling/census/grid_sum.hpp"
#include "sim/engine/sampling/census/loop_detail.hpp"
#include "sim/engine/sampling/census/trip_scan.hpp"
#include "sim/engine/sampling/numbers/levelling.hpp"
#include "sim/engine/sampling/numbers/random.hpp"
#include "sim/engine/sampling/numbers/work.hpp"

namespace warpsim::sampling {
namespace {

/// Standard errors in the range that is reported, the range to work for, and the widest that is good enough.
constexpr double kCoverage = 6, kWantedError = 0.0005, kWorstError = 0.001;
/// How many times the usual effort a grid may get that is not regular; more if it would otherwise be simulated.
constexpr double kMostOvertime = 8, kOvertimeToSaveRun = 32;

LaunchContext counting_context(const Gpu& gpu, const SimulationOptions& options, const Launch& launch) {
  LaunchContext context = context_for(gpu, options, launch, nullptr);
  context.counts_only = true;
  context.limit_shortcuts(kDirect);
  return context;
}

class CensusTaker {
 public:
  CensusTaker(const Gpu& gpu, const SimulationOptions& options, const Workload& workload, Outline outline)
      : launch_(workload.launch()),
        blocks_(launch_.grid.count()),
        outline_(std::move(outline)),
        context_(counting_context(gpu, options, launch_)),
        l2_(gpu),
        ledger_(launch_),
        replay_(workload.replay()) {
    add_counter();
  }

  /// The launch's work, empty trips included, from a block in each of some equal parts of the grid: never more than 1
  /// in 64 of them.
  double rough_work(double most_effort_per_block) {
    constexpr std::uint64_t kMostParts = 64;
    const std::uint64_t parts = std::clamp<std::uint64_t>(blocks_ / 64, 1, kMostParts), part = blocks_ / parts;
    counter().most_effort = most_effort_per_block;
    double work = 0;
    std::uint64_t random = 0;
    for (std::uint64_t index = 0; index < parts; ++index) {
      const std::uint64_t block = index * part + draw_below(part, random);
      work += seen_.emplace_back(counter().count(block).work(), block).first;
      empty_work_ += kWorkPerEmptyTrip * counter().empty_trips() / real(parts) * real(blocks_);
    }
    std::ranges::sort(seen_, std::greater{});
    return work / real(parts) * real(blocks_) + warp_work() + empty_work_;
  }

  /// A grid that is not regular may get so many times the `effort`.
  Census take(ThreadTeam& team, double effort, double overtime) {
    double loop_error = outline_.loops.empty() ? 0 : cut_loops(effort);
    const double before = counter().effort();
    counter().count(busy_block());
    const double affordable = effort / (counter().effort() - before);
    while (counters_.size() < GridCounters::kCounters) add_counter();

    std::optional<GridSum> sum = try_few_blocks(team, affordable, overtime);
    if (!sum) {
      loop_error = cut_loops_finer(loop_error, overtime * affordable / real(blocks_));
      sum = count_every_block(team);
    }
    Census census{.outline = outline_,
                  .result = result_of(sum->counts),
                  .error = kCoverage * std::hypot(sum->error, loop_error / std::sqrt(blocks_counted_)),
                  .work = sum->counts.work() + warp_work(),
                  .empty_work = empty_work_,
                  .busiest_block = seen_.front().first + warp_work() / static_cast<double>(blocks_),
                  .wave = std::uint64_t{context_.gpu.sm.count} * context_.occupancy.blocks_per_sm,
                  .extremes = counter().extremes()};
    for (std::size_t other = 1; other < counters_.size(); ++other) census.extremes.include(counters_[other].extremes());
    return census;
  }

 private:
  BlockCounter& counter() { return counters_.front(); }
  [[nodiscard]] std::uint64_t busy_block() const { return seen_.front().second; }

  void add_counter() {
    const auto number = static_cast<unsigned>(counters_.size());
    counters_.emplace_back(context_, outline_, l2_.cache(), ledger_, *replay_, number);
    counters_.back().detail = counter().detail;
    counters_.back().periods = counter().periods;
  }

  [[nodiscard]] double warp_work() const {
    return kWorkPerWarp * launch_.warps_per_block() * static_cast<double>(blocks_);
  }

  /// Sets the counter's detail and periods. Returns how far off they are for one block, as a share.
  double cut_loops(double effort) {
    const Witnesses witnesses{busy_block(), seen_[seen_.size() / 4].second, blocks_ - 1};
    const double error = choose_loop_detail(counter(), launch_, ledger_, witnesses, effort);
    if (error == 0 && counter().detail.stretches == 1) return 0;

    std::vector<unsigned> periods =
        scan_trips(launch_, outline_, *replay_, busy_block(), effort / real(outline_.loops.size()));
    std::ranges::transform(periods, counter().periods, periods.begin(), std::lcm<unsigned, unsigned>);
    if (periods == std::exchange(counter().periods, periods)) return error;
    return choose_loop_detail(counter(), launch_, ledger_, witnesses, effort);
  }

  /// Into up to so many times as many stretches, if the mean of all blocks would be too far off. Takes and returns the
  /// error of one block.
  double cut_loops_finer(double error, double most_times) {
    // Each level of a nest would multiply the effort.
    if (std::ranges::any_of(outline_.loops, [](const CountedLoop& loop) { return loop.outer.has_value(); }))
      return error;
    const double needed = std::ceil(std::pow(kCoverage * error / kWantedError, 2) / real(blocks_));
    const auto times = static_cast<unsigned>(std::max(std::min({needed, most_times, kMostOvertime}), 1.0));
    for (BlockCounter& each : counters_) each.detail.stretches *= times;
    return error / std::sqrt(times);
  }

  GridSum count_every_block(ThreadTeam& team) {
    const std::uint64_t share = divide_up(blocks_, counters_.size());
    std::vector<Counts> sums(counters_.size());
    team.for_each(counters_.size(), [&](std::size_t part, unsigned /*member*/) {
      for (std::uint64_t block = part * share; block < std::min(blocks_, (part + 1) * share); ++block) {
        sums[part].add(counters_[part].count(block));
      }
    });
    GridSum sum;
    for (const Counts& part : sums) sum.counts.add(part);
    blocks_counted_ = static_cast<double>(blocks_);
    return sum;
  }

  /// Empty if counting every block is better. So many are `affordable` with the usual effort.
  std::optional<GridSum> try_few_blocks(ThreadTeam& team, double affordable, double overtime) {
    const double for_all = real(blocks_) / affordable;
    if (outline_.blocks != BlockWork::kComputed || for_all <= 1) return std::nullopt;
    const bool in_reach = for_all <= kMostOvertime, in_overtime = for_all <= overtime;
    const double most = in_reach ? affordable / 2 : in_overtime ? real(blocks_) / 4 : overtime * affordable;
    const GridBudget budget{affordable / 2, most, kWantedError / kCoverage};

    const Levelling guess(launch_, ledger_, counter().count(busy_block()));
    GridSum sum = count_few_blocks(team, guess, budget);
    // The busy block may have shown nothing of some kind of access.
    if (const Levelling better(launch_, ledger_, sum.counts);
        sum.error > 0 && !in_reach && guess.slights_some_of(better))
      sum = count_few_blocks(team, better, budget);
    if (in_overtime && kCoverage * sum.error > (in_reach ? 0 : kWorstError)) return std::nullopt;
    return sum;
  }

  GridSum count_few_blocks(ThreadTeam& team, const Levelling& levelling, GridBudget budget) {
    struct alignas(64) Latest {
      Counts counts;
      double blocks = 0;
    };
    std::vector<Latest> latest(counters_.size());
    const auto count = [&](unsigned number, Dim3 block) -> const Counts& {
      ++latest[number].blocks;
      Counts& counts = latest[number].counts = counters_[number].count(launch_.grid.index_of(block));
      levelling.apply(counts);
      return counts;
    };
    GridSum sum = sum_grid({launch_.grid, count, team}, launch_.grid.position_of(busy_block()), budget);
    levelling.undo(sum.counts);
    blocks_counted_ = 0;
    for (const Latest& each : latest) blocks_counted_ += each.blocks;
    return sum;
  }

  KernelResult result_of(const Counts& counts) {
    KernelResult result{.launch = launch_, .occupancy = context_.occupancy};
    replay_->annotate(result.launch);
    std::vector<Tally*> tallies;
    tallies.reserve(counters_.size());
    for (BlockCounter& each : counters_) tallies.push_back(&each.tally());
    tallies.front()->cover_all_rows(ledger_.size());
    for (std::uint32_t row = 0; row < ledger_.size(); ++row) (*tallies.front())[row] = counts.rounded(row);
    Tally::collect(ledger_, tallies, result);
    for (SiteTraffic& entry : result.sites) entry.route = context_.paths[entry.site].route;
    result.warps = round_count(static_cast<double>(blocks_) * launch_.warps_per_block());
    result.instructions = round_count(counts.instructions);
    return result;
  }

  const Launch& launch_;
  std::uint64_t blocks_;
  Outline outline_;
  LaunchContext context_;
  L2 l2_;
  Ledger ledger_;
  std::unique_ptr<Replay> replay_;
  std::deque<BlockCounter> counters_;
  std::vector<std::pair<double, std::uint64_t>> seen_;  ///< The work of some blocks, and their indices; most first.
  double empty_work_ = 0;
  double blocks_counted_ = 0;
};

}  // namespace

std::optional<Census> take_census(const Gpu& gpu, const SimulationOptions& options, const Workload& workload,
                                  ThreadTeam& team, CensusLimits limits) {
  const Launch& launch = workload.launch();
  check_launch_shape(launch.grid, launch.block);
  Outline outline = workload.outline();
  if (outline.blocks == BlockWork::kUnknown) return std::nullopt;
  const std::uint64_t wave = std::uint64_t{gpu.sm.count} * occupancy(gpu, launch, options.carveout).blocks_per_sm;
  if (outline.loops.empty() && launch.grid.count() < kFewestWaves * wave) return std::nullopt;

  try {
    CensusTaker taker(gpu, options, workload, std::move(outline));
    const double work = taker.rough_work(limits.effort);
    if (work < 0.75 * limits.least_work) return std::nullopt;
    const bool may_be_bearable = 0.75 * work < limits.bearable_work;
    Census census = taker.take(team, limits.effort, may_be_bearable ? kOvertimeToSaveRun : kMostOvertime);
    const double all_work = census.work + census.empty_work;
    const bool too_rough = census.error > kWorstError && all_work < limits.bearable_work;
    return all_work < limits.least_work || too_rough ? std::nullopt : std::optional(std::move(census));
  } catch (const BlockCounter::TooLong&) {
    return std::nullopt;
  }
}

std::vector<RealTraffic> sites_of(const KernelResult& result) {
  std::vector<RealTraffic> sites;
  sites.reserve(result.sites.size());
  for (const SiteTraffic& entry : result.sites) sites.emplace_back(entry.traffic);
  return sites;
}

Traffic through_l1(const KernelResult& counted) {
  return counted.total_if([](const Site&, const SiteTraffic& entry) { return entry.route == Route::kL1; });
}

bool works_on_tiles(const KernelResult& counted) {
  const Traffic shared =
      counted.total_if([](const Site& site, const SiteTraffic&) { return site.space == Space::kShared; });
  return shared.requests >= through_l1(counted).requests;
}

std::vector<double> extents_of(const Gpu& gpu, const Census& census) {
  const Launch& launch = census.result.launch;
  std::vector<Span<Address>> spans(launch.allocations.size());
  for (const SiteTraffic& entry : census.result.sites) {
    if (entry.allocation) spans[*entry.allocation].include(census.extremes.addresses_of(entry));
  }
  std::vector<double> extents;
  for (std::size_t index = 0; index < spans.size(); ++index) {
    const Allocation& allocation = launch.allocations[index];
    std::uint64_t bytes = allocation.bytes;
    if (allocation.space == Space::kLocal) bytes *= std::uint64_t{gpu.sm.count} * gpu.sm.max_warps * kWarpSize;
    if (allocation.space == Space::kGlobal) bytes = std::min(bytes, spans[index].high - spans[index].low + kLineBytes);
    extents.push_back(spans[index].empty() ? 0 : static_cast<double>(bytes));
  }
  return extents;
}

}  // namespace warpsim::sampling
