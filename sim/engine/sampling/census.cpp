#include "sim/engine/sampling/census.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <utility>

#include "sim/engine/launch_run.hpp"
#include "sim/engine/sampling/grid_sum.hpp"
#include "sim/engine/sampling/plan.hpp"
#include "sim/engine/sampling/random.hpp"
#include "sim/engine/sampling/work.hpp"

namespace warpsim::sampling {
namespace {

/// Cheapest first. The last is the judge of the others.
constexpr std::array<LoopDetail, 5> kLoopDetails{{{1, false}, {1, true}, {8, true}, {64, true}, {251, true}}};

/// Standard errors in the range that is reported, and the range to work for.
constexpr double kCoverage = 6, kWantedError = 0.0005;
/// How many times the usual effort a grid may get that is not regular.
constexpr double kMostOvertime = 8;

/// The counts of a few blocks, by which a LoopDetail is judged.
constexpr std::size_t kWitnesses = 3;
using Witnesses = std::array<Counts, kWitnesses>;

/// As a share of a block's counts.
double worst_distance(const Witnesses& counted, const Witnesses& finest) {
  double worst = 0;
  for (std::size_t block = 0; block < kWitnesses; ++block)
    worst = std::max(worst, counted[block].distance_to(finest[block]) / std::max(finest[block].size(), 1.0));
  return worst;
}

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

  /// The launch's work, from a block in each of some equal parts of the grid: never more than 1 in 64 of them.
  double rough_work(double most_effort_per_block) {
    constexpr std::uint64_t kMostParts = 64;
    const std::uint64_t parts = std::clamp<std::uint64_t>(blocks_ / 64, 1, kMostParts), part = blocks_ / parts;
    counter().most_effort = most_effort_per_block;
    double work = 0;
    std::uint64_t random = 0;
    for (std::uint64_t index = 0; index < parts; ++index) {
      const std::uint64_t block = index * part + draw_below(part, random);
      work += seen_.emplace_back(counter().count(block).work(), block).first;
    }
    std::ranges::sort(seen_, std::greater{});
    return work / static_cast<double>(parts) * static_cast<double>(blocks_) + warp_work();
  }

  Census take(ThreadTeam& team, double effort) {
    const double loop_error = choose_loop_detail(effort);
    const double before = counter().effort();
    counter().count(seen_.front().second);
    const double for_every_block = (counter().effort() - before) * static_cast<double>(blocks_);

    std::optional<GridSum> few;
    const bool every_block_in_reach = for_every_block <= kMostOvertime * effort;
    if (outline_.blocks == BlockWork::kComputed && for_every_block > effort) {
      few = count_few(effort / 2, every_block_in_reach ? effort / 2 : kMostOvertime * effort);
    }
    const GridSum sum = few && (few->error == 0 || !every_block_in_reach) ? *few : count_every_block(team);

    Census census{.outline = outline_,
                  .result = result_of(sum.counts),
                  .error = kCoverage * std::hypot(sum.error, loop_error / std::sqrt(blocks_counted_)),
                  .work = sum.counts.work() + warp_work(),
                  .busiest_block = seen_.front().first + warp_work() / static_cast<double>(blocks_),
                  .wave = std::uint64_t{context_.gpu.sm.count} * context_.occupancy.blocks_per_sm,
                  .extremes = counter().extremes()};
    for (const BlockCounter& other : counters_) census.extremes.include(other.extremes());
    return census;
  }

 private:
  BlockCounter& counter() { return counters_.front(); }

  void add_counter() {
    const auto number = static_cast<unsigned>(counters_.size());
    counters_.emplace_back(context_, outline_, l2_.cache(), ledger_, *replay_, number);
    counters_.back().detail = counter().detail;
  }

  [[nodiscard]] double warp_work() const {
    return kWorkPerWarp * launch_.warps_per_block() * static_cast<double>(blocks_);
  }

  /// Takes the cheapest detail that gives some busy blocks the counts that the finest does, or failing that the finest
  /// that `effort` allows. Returns how far off it is for one block, as a share.
  double choose_loop_detail(double effort) {
    if (outline_.loops.empty()) return 0;
    const std::vector<Witnesses> tried = try_details(effort);
    double error = std::numeric_limits<double>::infinity();
    for (std::size_t index = 0; index + 1 < tried.size() && error > 0; ++index) {
      counter().detail = kLoopDetails[index];
      error = worst_distance(tried[index], tried.back());
    }
    if (error == 0 || tried.size() > 2) return error;
    // Whole periods were the finest within reach, and are judged by other pieces of their own.
    return worst_distance(count_witnesses(kLoopDetails[tried.size() - 1]), tried.back());
  }

  /// From the cheapest on.
  std::vector<Witnesses> try_details(double effort) {
    constexpr double kFewestBlocks = 256;
    std::vector<Witnesses> tried;
    for (const LoopDetail detail : kLoopDetails) {
      const double before = counter().effort();
      try {
        tried.push_back(count_witnesses(detail));
      } catch (const BlockCounter::TooLong&) {
        // In a nest, the effort grows with each level.
        if (tried.size() < 2) throw;
        break;
      }
      if (tried.size() > 2 && (counter().effort() - before) / kWitnesses > effort / kFewestBlocks) break;
    }
    return tried;
  }

  Witnesses count_witnesses(LoopDetail detail) {
    counter().detail = detail;
    return {counter().count(seen_[0].second), counter().count(seen_[seen_.size() / 4].second),
            counter().count(blocks_ - 1)};
  }

  /// In parts that do not depend on the number of threads, so that neither does the result.
  GridSum count_every_block(ThreadTeam& team) {
    constexpr std::uint64_t kParts = 16;
    while (counters_.size() < std::min(kParts, blocks_)) add_counter();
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

  GridSum count_few(double least_effort, double most_effort) {
    const double start = counter().effort();
    // A store after a long loop must be counted as accurately as the loads in it.
    const std::uint64_t busy = seen_.front().second;
    std::vector<double> factors = counter().count(busy).levelling_factors();
    Counts levelled;
    const auto count = [&](Dim3 block) -> const Counts& {
      ++blocks_counted_;
      levelled = counter().count(launch_.grid.index_of(block));
      levelled.scale_rows(factors);
      return levelled;
    };
    GridSum sum = sum_grid(launch_.grid, launch_.grid.position_of(busy), count, [&](double error) {
      return counter().effort() - start > (kCoverage * error <= kWantedError ? least_effort : most_effort);
    });
    for (double& factor : factors) factor = 1 / factor;
    sum.counts.scale_rows(factors);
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
  double blocks_counted_ = 0;
};

}  // namespace

std::optional<Census> take_census(const Gpu& gpu, const SimulationOptions& options, const Workload& workload,
                                  ThreadTeam& team, double least_work, double effort) {
  const Launch& launch = workload.launch();
  check_launch_shape(launch.grid, launch.block);
  Outline outline = workload.outline();
  if (outline.blocks == BlockWork::kUnknown) return std::nullopt;
  const std::uint64_t wave = std::uint64_t{gpu.sm.count} * occupancy(gpu, launch, options.carveout).blocks_per_sm;
  if (outline.loops.empty() && launch.grid.count() < kFewestWaves * wave) return std::nullopt;

  try {
    CensusTaker taker(gpu, options, workload, std::move(outline));
    if (taker.rough_work(effort) < 0.75 * least_work) return std::nullopt;
    Census census = taker.take(team, effort);
    return census.work < least_work ? std::nullopt : std::optional(std::move(census));
  } catch (const BlockCounter::TooLong&) {
    return std::nullopt;
  }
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
    if (entry.allocation) spans[*entry.allocation].include(census.extremes.addresses[entry.site]);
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
