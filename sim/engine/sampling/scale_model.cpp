#include "sim/engine/sampling/scale_model.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "sim/engine/launch_run.hpp"
#include "sim/engine/sampling/random.hpp"
#include "sim/engine/sampling/sample.hpp"

namespace warpsim::sampling {
namespace {

/// The bytes of one cache that a wave's data takes up.
struct Occupation {
  double fixed = 0;                              ///< What does not grow with the trips.
  double in_trip = 0, in_sample = 0, whole = 0;  ///< What does: in one trip, the planned ones and all of them.

  [[nodiscard]] bool grows() const { return in_sample > 0 && whole > 2 * fixed; }

  Occupation& operator+=(const Occupation& other) {
    fixed += other.fixed;
    in_trip += other.in_trip;
    in_sample += other.in_sample;
    whole += other.whole;
    return *this;
  }

  /// The size at which a cache treats the sample's data as one of `bytes` treats the whole.
  [[nodiscard]] double scaled(double bytes) const {
    // A thread that walks along its words takes so many trips to use up a 64-byte fetch, however long the loop is.
    constexpr double kTripsKept = 16;
    if (in_sample == 0 || fixed >= bytes) return bytes;
    const double least = std::min(kTripsKept * in_trip, in_sample / 8);
    return std::min(bytes, fixed + std::max((bytes - fixed) * in_sample / whole, least));
  }
};

/// Notes each line's first look-up, in some of the L1s and for some of the lines of one L2 partition.
class FirstTouches final : public Observer {
 public:
  FirstTouches(const Gpu& gpu, unsigned blocks_per_sm, const Sample& sample, const Plan& trial, const Plan& plan)
      : l2(sample.launch().allocations.size()),
        gpu_(gpu),
        blocks_per_sm_(blocks_per_sm),
        sample_(sample),
        trial_(trial),
        plan_(plan) {}

  void on_lookup(const CacheEvent& event) override {
    constexpr unsigned kSmsPerWatched = 16, kLinesPerWatched = 8;
    if (event.level == CacheLevel::kL1 && event.unit % kSmsPerWatched == 0) {
      if (!in_l1_.insert(mix(event.line) + event.unit).second) return;
      sms_.insert(event.unit);
      // Only one of an SM's blocks at a time is before or after its loop.
      const bool in_loop = plan_.loop_of[sample_.label_of(event.site).site].has_value();
      add(l1_, event.site, gpu_.l1.line / (in_loop ? 1.0 : blocks_per_sm_));
    } else if (event.level == CacheLevel::kL2 && event.unit == 0 && event.allocation) {
      if (mix(event.line) % kLinesPerWatched != 0 || !in_l2_.insert(event.line).second) return;
      add(l2[*event.allocation], event.site, gpu_.l2.line * kLinesPerWatched);
    }
  }

  [[nodiscard]] Occupation l1() const {
    const double sms = std::max<double>(1, static_cast<double>(sms_.size()));
    return {std::max(l1_.fixed, 0.0) / sms, l1_.in_trip / sms, l1_.in_sample / sms, l1_.whole / sms};
  }
  [[nodiscard]] std::size_t l2_lines() const { return in_l2_.size(); }

  std::vector<Occupation> l2;  ///< By allocation.

 private:
  void add(Occupation& occupation, std::uint32_t site, double bytes) const {
    const Label label = sample_.label_of(site);
    if (!label.steady) {
      occupation.fixed += bytes;
      return;
    }
    const unsigned loop = *plan_.loop_of[label.site];
    const TripWindows &tried = *trial_.loops[loop], &planned = *plan_.loops[loop];
    const double per_trip = bytes / static_cast<double>(tried.steady);
    occupation.fixed -= per_trip * static_cast<double>(tried.length - tried.steady);
    occupation.in_trip += per_trip;
    occupation.in_sample += per_trip * static_cast<double>(planned.length);
    occupation.whole += per_trip * static_cast<double>(planned.period);
  }

  const Gpu& gpu_;
  unsigned blocks_per_sm_;
  const Sample& sample_;
  const Plan &trial_, &plan_;
  std::unordered_set<std::uint64_t> in_l1_, in_l2_, sms_;
  Occupation l1_;
};

struct Trial {
  Occupation l1;
  std::vector<Occupation> l2;
  std::size_t l2_lines = 0;
};

/// By allocation, the bytes from its lowest address in use to its highest.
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

/// The lines of a few requests from each warp of an SM, which L1 must hold however short the loops are.
double bytes_in_flight(const Census& census) {
  constexpr double kRequestsPerWarp = 3;
  const KernelResult& counted = census.result;
  const Traffic cached =
      counted.total_if([](const Site&, const SiteTraffic& entry) { return entry.route == Route::kL1; });
  const double lines = static_cast<double>(cached.lines) / std::max(static_cast<double>(cached.requests), 1.0);
  return kRequestsPerWarp * counted.occupancy.blocks_per_sm * counted.launch.warps_per_block() * lines * kLineBytes;
}

std::vector<bool> find_muted(const Census& census, const Plan& plan, const std::vector<bool>& shrinks) {
  const std::vector<Site>& sites = census.result.launch.sites;
  std::vector<bool> read_in_loop(shrinks.size()), muted(sites.size());
  const auto reads_shrunk = [&](const SiteTraffic& entry) {
    const Operation op = sites[entry.site].op;
    return (op == Operation::kLoad || op == Operation::kAsyncCopy) && entry.allocation && shrinks[*entry.allocation];
  };
  for (const SiteTraffic& entry : census.result.sites) {
    if (reads_shrunk(entry) && plan.loop_of[entry.site]) read_in_loop[*entry.allocation] = true;
  }
  for (const SiteTraffic& entry : census.result.sites) {
    muted[entry.site] = reads_shrunk(entry) && !plan.loop_of[entry.site] && read_in_loop[*entry.allocation];
  }
  return muted;
}

/// After the first waves, blocks are at any point of their loops, and reads that hit merge only by chance. Shorter
/// loops would crowd those points together. The warps of one block do keep step, and their reads merge if they bypass
/// L1.
unsigned scaled_merge_cycles(const Gpu& gpu, const Census& census, const Plan& plan) {
  constexpr std::uint64_t kWavesInStep = 4;
  const Launch& launch = census.result.launch;
  const bool bypass = std::ranges::any_of(census.result.sites, [&](const SiteTraffic& entry) {
    return plan.loop_of[entry.site] && entry.route == Route::kBypass &&
           launch.sites[entry.site].op == Operation::kLoad && launch.sites[entry.site].space == Space::kGlobal;
  });
  if (bypass || launch.grid.count() <= kWavesInStep * census.wave) return gpu.l2.merge_hit_cycles;
  double shortening = 1;
  for (const std::optional<TripWindows>& windows : plan.loops) {
    if (windows) shortening = std::max(shortening, windows->shortening());
  }
  return static_cast<unsigned>(gpu.l2.merge_hit_cycles / shortening);
}

void line_up_with_end(Plan& plan, bool from_end) {
  for (std::optional<TripWindows>& windows : plan.loops) {
    if (windows) windows->from_end = from_end;
  }
}

}  // namespace

ScaleModel make_scale_model(const Gpu& gpu, const SimulationOptions& options, const Workload& workload,
                            const Census& census, ThreadTeam& team, Plan& plan) {
  const Launch& launch = workload.launch();
  ScaleModel model{.gpu = gpu};
  model.thinned.resize(launch.allocations.size());
  model.muted.resize(launch.sites.size());
  if (!plan.shortens_loops()) return model;

  const Occupancy& occupancy = census.result.occupancy;
  const auto run_trial = [&](bool from_end) {
    Plan trial = make_trial(census, plan);
    line_up_with_end(trial, from_end);
    const Sample sample(workload, trial, model.muted);
    FirstTouches touches(gpu, occupancy.blocks_per_sm, sample, trial, plan);
    L2 l2(gpu);
    SimulationOptions quiet = options;
    quiet.progress = {};
    LaunchRun(gpu, quiet, sample, &touches, l2, team).run();
    return Trial{touches.l1(), touches.l2, touches.l2_lines()};
  };
  Trial trial = run_trial(false);
  if (plan.uneven_trips) {
    // Visits line up at the end at which they have most data in common.
    if (Trial other = run_trial(true); other.l2_lines * 11 < trial.l2_lines * 10) {
      trial = std::move(other);
      line_up_with_end(plan, true);
    }
  }

  const std::vector<double> extents = extents_of(gpu, census);
  std::vector<bool> shrinks(extents.size());
  Occupation shrinking;
  for (std::size_t index = 0; index < extents.size(); ++index) {
    // Data that would soon outgrow its array is a table that is being gone over again and again.
    Occupation& data = trial.l2[index];
    shrinks[index] = data.grows() && data.whole < 2 * extents[index];
    data.fixed = 0;
    if (shrinks[index]) shrinking += data;
  }
  model.muted = find_muted(census, plan, shrinks);

  model.gpu.l2.merge_hit_cycles = scaled_merge_cycles(gpu, census, plan);

  const auto l1_bytes = static_cast<double>(occupancy.l1_bytes);
  model.gpu.l1.reserved += static_cast<std::uint64_t>(
      l1_bytes - std::min(l1_bytes, std::max(trial.l1.scaled(l1_bytes), bytes_in_flight(census))));

  const std::uint64_t set = std::uint64_t{gpu.l2.line} * gpu.l2.ways, partition = gpu.l2.size / gpu.l2.partitions;
  const auto sets = static_cast<std::uint64_t>(shrinking.scaled(static_cast<double>(partition))) / set;
  model.gpu.l2.size = std::min(partition, std::max<std::uint64_t>(sets, 1) * set) * gpu.l2.partitions;
  model.l2_scale = static_cast<double>(gpu.l2.size) / static_cast<double>(model.gpu.l2.size);
  for (std::size_t index = 0; index < extents.size(); ++index) {
    model.thinned[index] = !shrinks[index] && extents[index] > static_cast<double>(model.gpu.l2.size) / 32;
  }
  return model;
}

}  // namespace warpsim::sampling
