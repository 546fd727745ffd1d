#include "sim/engine/sampling/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/engine/sampling/census.hpp"
#include "sim/engine/sampling/loop_planner.hpp"

namespace warpsim::sampling {
namespace {

/// A trial only has to show how the data grows.
constexpr double kTrialBrevity = 4;
/// Of the grid. Beyond it, every block runs.
constexpr double kMostShareInWindows = 0.6;

/// Up to `blocks`, and a power of two of the grid's layers or rows if it holds any: what caches do repeats with those.
std::uint64_t whole_rows(std::uint64_t blocks, Dim3 grid) {
  const std::uint64_t layer = std::uint64_t{grid.x} * grid.y;
  const std::uint64_t row = blocks >= layer ? layer : blocks >= grid.x ? grid.x : 1;
  const std::uint64_t rows = blocks / row,
                      group = std::max<std::uint64_t>(std::bit_floor(rows) / (rows < 16 ? 1 : 4), 1);
  return rows / group * group * row;
}

/// Whether a warp's store mostly leaves its lines for other warps to finish.
bool writes_lines_in_parts(const KernelResult& counted) {
  const Traffic stores =
      counted.total_if([](const Site& site, const SiteTraffic&) { return site.op == Operation::kStore; });
  return 3 * stores.lines > stores.sectors;
}

/// The start, then a window in the middle of each equal part of the rest, then the end, which takes over the lines
/// that are written again and again and shows how much is left dirty. Blocks before a window warm the caches. If
/// `finish_lines`, blocks after it complete the lines that it began, as it did those of the blocks before.
std::vector<BlockRange> block_windows(Dim3 grid, std::uint64_t wave, double affordable, bool finish_lines,
                                      unsigned most_windows) {
  const std::uint64_t blocks = grid.count();
  const std::uint64_t row = grid.z > 1 ? std::uint64_t{grid.x} * grid.y : grid.y > 1 ? grid.x : 1;
  const unsigned per_window = finish_lines ? 3 : 2;
  // Fewer windows, where that lets a warm-up cover the rows that share lines with a window, or a few waves.
  const double ample = real(std::max(finish_lines ? kSectorsPerLine * row : row, 3 * wave));
  const double spare_ranges = affordable / ample - 2;
  const auto windows = static_cast<unsigned>(std::clamp(spare_ranges / per_window, 2.0, real(most_windows)));
  const unsigned ranges = windows * per_window + 2;
  const std::uint64_t least = std::max(wave, real(row) <= affordable / 3 ? row : 0);
  const std::uint64_t size = std::max(least, static_cast<std::uint64_t>(std::min(affordable, real(blocks)) / ranges));
  if (real(size * ranges) > kMostShareInWindows * real(blocks)) return {{0, blocks, kWindow}};

  const std::uint64_t whole = whole_rows(size, grid), measured = whole >= wave ? whole : size;
  const std::uint64_t before = 2 * size - measured, after = finish_lines ? size : 0;
  const std::uint64_t part = (blocks - 2 * size) / windows;
  std::vector<BlockRange> plan{{0, size, kStart}};
  for (unsigned window = 0; window < windows; ++window) {
    const std::uint64_t first = size + window * part + std::max(before, (part - measured) / 2);
    const std::uint64_t left_out = first - before - std::min(first - before, plan.back().first + plan.back().count);
    plan.push_back({first - before, before, kWarmUp, real(left_out) / real(wave)});
    plan.push_back({first, measured, kWindow + window});
    if (after > 0) plan.push_back({first + measured, after, kWarmUp});
  }
  plan.push_back({blocks - size, size, kWarmUp});
  return plan;
}

/// The stretch of the grid that fills the GPU with blocks that work.
std::uint64_t working_wave(const Census& census, const Plan& plan) {
  return plan.has_idle_blocks ? round_count(real(census.wave) / census.working_share()) : census.wave;
}

Plan whole_loops(const Census& census) {
  Plan plan;
  plan.loops.resize(census.outline.loops.size());
  plan.loop_of.resize(census.result.launch.sites.size());
  plan.left_out.resize(census.result.launch.sites.size());
  return plan;
}

}  // namespace

bool Plan::shortens_loops() const {
  return std::ranges::any_of(loops, [](const auto& window) { return window.has_value(); });
}

bool Plan::shortens_uneven_loops() const {
  return std::ranges::any_of(loops, [](const auto& window) { return window && window->uneven; });
}

double Plan::shortening() const {
  double most = 1;
  for (const std::optional<TripWindow>& window : loops) {
    if (window) most = std::max(most, window->shortening());
  }
  return most;
}

unsigned Plan::roles() const {
  const bool late = std::ranges::any_of(loops, [](const auto& window) { return window && window->late > 0; });
  return std::ranges::max(blocks, {}, &BlockRange::role).role + (late ? 2 : 1);
}

std::uint64_t Plan::blocks_kept() const {
  std::uint64_t kept = 0;
  for (const BlockRange& range : blocks) kept += range.count;
  return kept;
}

std::pair<const BlockRange*, std::uint64_t> Plan::locate(std::uint64_t nth) const {
  auto range = blocks.begin();
  for (; nth >= range->count; ++range) nth -= range->count;
  return {&*range, nth};
}

std::optional<Plan> make_plan(const Census& census, double work, unsigned most_windows, Loops loops) {
  // With fewer waves than this to spend, a warm-up would not renew L2.
  constexpr double kAmpleWaves = 32;
  const Launch& launch = census.result.launch;
  const double blocks = real(launch.grid.count()), waves = std::max(1.0, blocks / real(census.wave));
  Plan plan = whole_loops(census);

  double remaining = census.work;
  const bool needed = census.work / waves * kAmpleWaves > work;
  if (loops == Loops::kShortened || (loops == Loops::kShortenedIfNeeded && needed)) {
    // Loops that share a site each claim its work.
    remaining = std::max(census.work - LoopPlanner(census).shorten(census.work / work, plan), work);
  }
  // Without long loops more of the look-ups miss, which makes them dearer to simulate, and less is needed.
  if (!plan.shortens_loops()) work /= 2;
  plan.blocks = block_windows(launch.grid, working_wave(census, plan), blocks * work / remaining,
                              writes_lines_in_parts(census.result), most_windows);

  return remaining * real(plan.blocks_kept()) / blocks <= 0.75 * census.work ? std::optional(plan) : std::nullopt;
}

std::optional<Plan> make_larger_plan(const Census& census, const Plan& first, double work) {
  constexpr unsigned kMostWindows = 12;
  std::optional<Plan> plan =
      make_plan(census, work, kMostWindows, first.shortens_loops() ? Loops::kShortened : Loops::kWhole);
  if (plan) plan->keeps_step = first.keeps_step;
  if (plan && plan->blocks_kept() <= first.blocks_kept() && plan->shortening() >= first.shortening()) plan.reset();
  return plan;
}

Plan make_deep_plan(const Census& census, double work) {
  constexpr double kWaves = 12;
  constexpr unsigned kMostWindows = 3;
  const Dim3 grid = census.result.launch.grid;
  const double blocks = real(grid.count()), least = kWaves * real(census.wave) / blocks;
  // Windows would not show the few SMs enough of an uneven grid.
  const double share = least > kMostShareInWindows || !census.blocks_are_even() ? 1 : least;
  Plan plan = whole_loops(census);
  const double remaining = std::max(census.work - LoopPlanner(census).shorten(share * census.work / work, plan), work);
  plan.blocks = block_windows(grid, census.wave, blocks * work / remaining, false, kMostWindows);
  return plan;
}

std::optional<Plan> make_opening(const Census& census, double work, double most_work, bool hangs_on_drift) {
  constexpr double kFewestOpeningWaves = 5;
  const double blocks = real(census.result.launch.grid.count()), block_work = census.work / blocks;
  double fewest = kFewestOpeningWaves * real(census.wave);
  // Drift can take twice as long to show, which matters if most of the launch is still to come.
  if (hangs_on_drift) fewest = std::clamp(blocks / 3, fewest, 2 * fewest);
  if (!census.blocks_are_even() || fewest * block_work > most_work) return std::nullopt;

  // The last wave only keeps the second window company.
  const auto end = static_cast<std::uint64_t>(std::max(fewest, std::min(work, most_work) / block_work)) - census.wave;
  const std::uint64_t window = end / 4, start = end - 2 * window;
  Plan plan = whole_loops(census);
  plan.blocks = {
      {0, start, kStart}, {start, window, kWindow}, {start + window, window, kWindow + 1}, {end, census.wave, kWarmUp}};
  return plan;
}

void lengthen_loops(const Census& census, double factor, Plan& plan) {
  for (unsigned loop = 0; loop < plan.loops.size(); ++loop) {
    if (plan.loops[loop]) plan.loops[loop]->lengthen(factor, census.outline.loops[loop].period);
  }
}

void weigh_trips_evenly(const Census& census, Plan& plan) {
  constexpr std::uint64_t kMostEdgeTrips = 6;
  for (unsigned loop = 0; loop < plan.loops.size(); ++loop) {
    if (std::optional<TripWindow>& window = plan.loops[loop])
      window->set_edge(kMostEdgeTrips, census.outline.loops[loop].period);
  }
}

Plan make_trial(const Census& census, Plan plan, double place) {
  const std::uint64_t blocks = census.result.launch.grid.count();
  const std::uint64_t wave = std::min(census.wave, blocks);
  plan.blocks = {{static_cast<std::uint64_t>(place * real(blocks - wave)), wave, kStart}};
  const LoopPlanner planner(census);
  for (unsigned loop = 0; loop < plan.loops.size(); ++loop) {
    if (plan.loops[loop])
      plan.loops[loop]->set_length(planner.shortest_window(loop, kTrialBrevity), census.outline.loops[loop].period);
  }
  return plan;
}

Plan middle_block(const Census& census, Plan plan) {
  const Dim3 grid = census.result.launch.grid;
  const auto near_middle = [](std::uint32_t blocks) { return blocks / 2 - blocks / 32; };
  plan.blocks = {{grid.index_of({near_middle(grid.x), near_middle(grid.y), near_middle(grid.z)}), 1, kStart}};
  plan.left_out.assign(plan.left_out.size(), false);
  return plan;
}

void line_up(const Census& census, bool with_end, Plan& plan) {
  for (unsigned loop = 0; loop < plan.loops.size(); ++loop) {
    if (std::optional<TripWindow>& window = plan.loops[loop]; window && window->uneven)
      window->set_place(with_end ? 1 : 0, census.outline.loops[loop].period);
  }
}

Plan move_windows(const Census& census, Plan plan, double place) {
  for (unsigned loop = 0; loop < plan.loops.size(); ++loop) {
    if (!plan.loops[loop]) continue;
    plan.loops[loop]->leads = false;
    plan.loops[loop]->set_place(place, census.outline.loops[loop].period);
  }
  return plan;
}

Plan warm_up_for(const Census& census, Plan plan, double trips, double most) {
  for (unsigned loop = 0; loop < plan.loops.size(); ++loop) {
    if (!plan.loops[loop]) continue;
    TripWindow& window = *plan.loops[loop];
    const double factor = std::min(trips / real(window.warm_up()), most);
    if (factor <= window.shortening() / 2) {
      window.lengthen(factor, census.outline.loops[loop].period);
    } else {
      plan.loops[loop].reset();
      std::ranges::replace(plan.loop_of, loop, std::nullopt);
    }
  }
  return plan;
}

}  // namespace warpsim::sampling
