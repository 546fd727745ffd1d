#include "sim/engine/sampling/sample/scale_model.hpp"

#include <algorithm>
#include <utility>

namespace warpsim::sampling {
namespace {

/// Data that would soon outgrow its array is a table that is being gone over again and again.
bool is_table(const Occupation& data, double extent) { return data.whole > 0 && data.whole >= 2 * extent; }

/// Whether most of what a wave uses of an array grows with the trips.
bool shrinks_with_loops(const Occupation& data, double extent) {
  // If the loops go over nearly all of the array, what is used outside them is their data too. But what is read before
  // them is fetched whatever their length, and they find it in L2.
  const double fixed = data.whole > 0.75 * extent && !data.starts_outside ? data.used_throughout() : data.fixed;
  return data.in_sample > 0 && data.whole > 2 * fixed && !is_table(data, extent);
}

/// The size at which a cache treats the sample's data as one of `bytes` treats the whole. It keeps room for the lines
/// that are still in use, each for `trips_in_use` if that is known: more would hold data from one pass to the next.
double scaled_size(double bytes, const Occupation& data, double trips_in_use) {
  // A thread that walks along its words takes so many trips to use up a 64-byte fetch, however long the loop is.
  constexpr double kMostTripsKept = 16, kLeastShareKept = 1.0 / 64, kMostShareKept = 1.0 / 8;
  if (data.in_sample == 0 || data.fixed >= bytes) return bytes;
  const double in_use = trips_in_use > 0 ? trips_in_use * data.in_trip : data.in_sample;
  const double least = std::min(kMostTripsKept * data.in_trip,
                                std::clamp(in_use, kLeastShareKept * data.in_sample, kMostShareKept * data.in_sample));
  return std::min(bytes, data.fixed + std::max((bytes - data.fixed) * data.in_sample / data.whole, least));
}

/// How often a warp enters a shortened loop in a trial, at most.
double count_visits(const Census& census, const Plan& plan) {
  double most = 1;
  for (unsigned loop = 0; loop < plan.loops.size(); ++loop) {
    if (plan.loops[loop]) most = std::max(most, census.extremes.visits[loop] / plan.rounds.count_around(loop));
  }
  return most;
}

/// The lines of a few requests from each warp of an SM, which L1 must hold however short the loops are. Warps that
/// all read the same data need fewer, since none stays on a line for more trips than it has 16-bit words.
double bytes_in_flight(const Census& census, const Occupation& data) {
  constexpr double kRequestsPerWarp = 3, kMostTripsOnLine = 64;
  // A warp that copies tiles to shared memory waits for its loads, and then spends much of its time there.
  constexpr double kRequestsPerTilingWarp = 0.5;
  const KernelResult& counted = census.result;
  const Traffic cached = through_l1(counted);
  const double lines = static_cast<double>(cached.lines) / std::max(static_cast<double>(cached.requests), 1.0);
  const unsigned warps = counted.occupancy.blocks_per_sm * counted.launch.warps_per_block();
  const double requests = works_on_tiles(counted) ? kRequestsPerTilingWarp : kRequestsPerWarp;
  return std::min(requests * warps * lines * kLineBytes, data.fixed + kMostTripsOnLine * data.in_trip);
}

/// How many times as long the loops must be for their data to outgrow the lines in flight, if the whole of it outgrows
/// L1. Otherwise the smallest workable L1 would keep it from wave to wave. Where those lines fill most of the real L1,
/// longer loops cost more and come no closer.
double lengthening_for_l1(const Census& census, const Occupation& data) {
  constexpr double kOutgrown = 2;
  const auto l1_bytes = static_cast<double>(census.result.occupancy.l1_bytes);
  const double in_flight = bytes_in_flight(census, data);
  if (data.in_sample == 0 || data.whole < l1_bytes || kOutgrown * in_flight > l1_bytes) return 1;
  return kOutgrown * std::min(1.0, (in_flight - data.fixed) / data.in_sample);
}

/// By site: whether it reads, outside the loops, data that they go over. A pipeline's first stages lie before theirs.
std::vector<bool> find_rereads(const Census& census, const Plan& plan, const std::vector<bool>& shrinks) {
  const std::vector<Site>& sites = census.result.launch.sites;
  std::vector<Span<Address>> read_in_loop(shrinks.size());
  std::vector<bool> rereads(sites.size());
  const auto reads_shrunk = [&](const SiteTraffic& entry) {
    const Operation op = sites[entry.site].op;
    return (op == Operation::kLoad || op == Operation::kAsyncCopy) && entry.allocation && shrinks[*entry.allocation];
  };
  for (const SiteTraffic& entry : census.result.sites) {
    if (reads_shrunk(entry) && plan.loop_of[entry.site])
      read_in_loop[*entry.allocation].include(census.extremes.addresses_of(entry));
  }
  for (const SiteTraffic& entry : census.result.sites) {
    rereads[entry.site] = reads_shrunk(entry) && !plan.loop_of[entry.site] &&
                          read_in_loop[*entry.allocation].contains(census.extremes.addresses_of(entry));
  }
  return rereads;
}

/// For an L1 that keeps all that the loops read: reading it outside them in the same way costs nothing more.
void leave_out_rereads_in_l1(const Census& census, const std::vector<bool>& rereads, Plan& plan) {
  const std::vector<Site>& sites = census.result.launch.sites;
  for (const SiteTraffic& entry : census.result.sites) {
    if (!rereads[entry.site] || entry.route != Route::kL1) continue;
    plan.left_out[entry.site] = std::ranges::any_of(census.result.sites, [&](const SiteTraffic& other) {
      return plan.loop_of[other.site] && other.allocation == entry.allocation && other.route == entry.route &&
             sites[other.site].op == sites[entry.site].op;
    });
  }
}

bool has_one_leading_window(const Plan& plan) {
  const auto shortened = [](const std::optional<TripWindow>& window) { return window.has_value(); };
  return std::ranges::count_if(plan.loops, shortened) == 1 && (*std::ranges::find_if(plan.loops, shortened))->leads;
}

/// Whether the sample is just how the launch begins: one wave, in a leading window of one loop, which it enters once.
/// No later wave or pass could then find the data in L1. Blocks that queue for L1 keep step, but those that work on
/// tiles drift apart, and in a shortened loop would stay within the reach of a whole L1.
bool passes_once_in_step(const Census& census, const Plan& plan) {
  return census.is_one_wave() && has_one_leading_window(plan) && count_visits(census, plan) == 1 &&
         !works_on_tiles(census.result);
}

/// Whether the loops' data in an L1 would soon outgrow their arrays, which are then tables that do not shrink.
bool goes_over_tables(const Trial& trial, const std::vector<double>& extents) {
  double in_loops = 0;
  for (std::size_t index = 0; index < extents.size(); ++index) {
    if (trial.l2[index].whole > 0 || trial.l2[index].fixed > trial.l2[index].outside) in_loops += extents[index];
  }
  return is_table(trial.l1, in_loops);
}

bool fills_table(const Trial& trial, const std::vector<double>& extents) {
  for (std::size_t index = 0; index < extents.size(); ++index) {
    if (is_table(trial.l2[index], extents[index])) return true;
  }
  return false;
}

bool fits_l1(const Census& census, const Trial& trial) {
  return trial.l1.fixed + trial.l1.whole < static_cast<double>(census.result.occupancy.l1_bytes);
}

double share_of_l1_kept(const Census& census, const Plan& plan, const Trial& trial) {
  const auto bytes = static_cast<double>(census.result.occupancy.l1_bytes);
  // The trial adds up all of a warp's visits to a loop, and one is under way at a time.
  const double uses_in_visit = trial.uses_of_line / count_visits(census, plan);
  // L1's few ways need twice the room.
  return std::max(scaled_size(bytes, trial.l1, 2 * uses_in_visit), bytes_in_flight(census, trial.l1)) / bytes;
}

/// The trips for which L2 must keep a line; 0 if that is not known. L1's look-ups do not show a line that other SMs
/// finish writing.
double trips_in_l2(const Census& census, const Plan& plan, const Trial& trial) {
  const Traffic stores = census.result.total_if([&](const Site& site, const SiteTraffic& entry) {
    return site.op == Operation::kStore && plan.loop_of[entry.site];
  });
  return writes_lines_in_parts(real(stores.lines), real(stores.sectors)) ? 0 : trial.uses_of_line;
}

/// From the model's trial. Returns, by allocation, whether its use shrinks with the loops.
std::vector<bool> scale_l2(const std::vector<double>& extents, double trips_in_use, ScaleModel& model) {
  std::vector<bool> shrinks(extents.size());
  Occupation shrinking;
  for (std::size_t index = 0; index < extents.size(); ++index) {
    const Occupation& data = model.trial.l2[index];
    shrinks[index] = shrinks_with_loops(data, extents[index]);
    if (!shrinks[index]) continue;
    model.shrunken_bytes += extents[index];
    shrinking.in_trip += data.in_trip;
    shrinking.in_sample += data.in_sample;
    shrinking.whole += data.whole;
  }

  auto& l2 = model.gpu.l2;
  const std::uint64_t whole = l2.size, set = std::uint64_t{l2.line} * l2.ways, partition = whole / l2.partitions;
  const auto bytes = static_cast<double>(partition);
  const auto sets = static_cast<std::uint64_t>(scaled_size(bytes, shrinking, trips_in_use)) / set;
  l2.size = std::min(partition, std::max<std::uint64_t>(sets, 1) * set) * l2.partitions;
  // A window takes a few lines of rows that the whole loop takes whole, so shuffling would fill the sets less evenly.
  if (l2.size < whole && l2.hash == IndexHash::kShuffled) l2.hash = IndexHash::kPrime;
  model.l2_scale = static_cast<double>(whole) / static_cast<double>(l2.size);
  model.reach = bytes / std::max(bytes, shrinking.whole);
  for (std::size_t index = 0; index < extents.size(); ++index)
    model.thinned[index] = !shrinks[index] && extents[index] > static_cast<double>(l2.size) / 32;
  return shrinks;
}

/// An even share of the arrays that the shortened loops go over.
double bytes_of_wave(const Gpu& gpu, const Census& census, const Plan& plan) {
  const std::vector<double> extents = extents_of(gpu, census);
  double bytes = 0;
  for (std::size_t array = 0; array < extents.size(); ++array) {
    const Traffic used = census.result.total_if(
        [&](const Site&, const SiteTraffic& entry) { return entry.allocation == array && plan.loop_of[entry.site]; });
    bytes += std::min(extents[array], real(used.sectors) * kSectorBytes);
  }
  return bytes / census.waves();
}

/// A slot passes through several idle blocks between two that work, and the time that those take sets the working
/// blocks apart. So it shrinks with them.
void scale_dispatch(double shortening, SmSpec& sm) {
  sm.block_launch_cycles /= shortening;
  sm.warp_start_cycles = static_cast<unsigned>(sm.warp_start_cycles / shortening);
}

/// Visits of an uneven loop line up at the end at which they have most data in common.
Trial try_loops(const Gpu& gpu, const SimulationOptions& options, const Workload& workload, const Census& census,
                ThreadTeam& team, Plan& plan) {
  const auto lined_up = [&](bool with_end) {
    line_up(census, with_end, plan);
    return run_trial(gpu, options, workload, census, plan, team);
  };
  Trial from_start = lined_up(false);
  if (!plan.shortens_uneven_loops()) return from_start;
  if (Trial from_end = lined_up(true); 1.02 * from_end.l2_lines < from_start.l2_lines) return from_end;
  line_up(census, false, plan);
  return from_start;
}

}  // namespace

bool streams_through_l2(const Gpu& gpu, const Census& census, const Plan& plan, const ScaleModel& model) {
  if (!has_one_leading_window(plan) || !census.blocks_are_even()) return false;
  double in_every_trip = 0, in_window = 0;
  for (const Occupation& data : model.trial.l2) {
    in_every_trip += data.used_throughout();
    in_window += data.in_sample;
  }
  // The trial has only the first trips, which may all skip a border.
  if (in_window == 0) in_window = bytes_of_wave(gpu, census, plan) / plan.shortening();
  const double partition = real(gpu.l2.size) / gpu.l2.partitions;
  return in_every_trip > partition || (in_window > 2 * partition && 2 * model.l2_scale <= plan.shortening());
}

unsigned scaled_merge_cycles(const Gpu& gpu, const Census& census, const Plan& plan) {
  const Launch& launch = census.result.launch;
  const bool bypass = std::ranges::any_of(census.result.sites, [&](const SiteTraffic& entry) {
    return plan.loop_of[entry.site] && entry.route == Route::kBypass &&
           launch.sites[entry.site].op == Operation::kLoad && launch.sites[entry.site].space == Space::kGlobal;
  });
  const double early = static_cast<double>(kWavesInStep * census.wave) / static_cast<double>(launch.grid.count());
  if (bypass || early >= 1) return gpu.l2.merge_hit_cycles;
  const double in_step = plan.runs_every_block() ? early : 0;
  return static_cast<unsigned>(gpu.l2.merge_hit_cycles * (in_step + (1 - in_step) / plan.shortening()));
}

ScaleModel full_scale(const Gpu& gpu, const Launch& launch) {
  return {.gpu = gpu,
          .thinned = std::vector<bool>(launch.allocations.size()),
          .rereads = std::vector<bool>(launch.sites.size())};
}

ScaleModel make_scale_model(const Gpu& gpu, const SimulationOptions& options, const Workload& workload,
                            const Census& census, ThreadTeam& team, Plan& plan) {
  ScaleModel model = full_scale(gpu, workload.launch());
  if (!plan.shortens_loops()) return model;

  Trial& trial = model.trial = try_loops(gpu, options, workload, census, team, plan);
  if (const double factor = lengthening_for_l1(census, trial.l1); factor > 1) {
    lengthen_loops(census, factor, plan);
    trial.extrapolate(plan);
  }

  const std::vector<double> extents = extents_of(gpu, census);
  const std::vector<bool> shrinks = scale_l2(extents, trips_in_l2(census, plan, trial), model);
  model.gpu.l2.merge_hit_cycles = scaled_merge_cycles(gpu, census, plan);
  model.rereads = find_rereads(census, plan, shrinks);
  if (fits_l1(census, trial)) leave_out_rereads_in_l1(census, model.rereads, plan);
  if (plan.has_idle_blocks) scale_dispatch(plan.shortening(), model.gpu.sm);

  // Of uneven loops, the trial has not seen the longest.
  const bool keeps_l1 = (fits_l1(census, trial) && !plan.shortens_uneven_loops()) ||
                        passes_once_in_step(census, plan) || goes_over_tables(trial, extents);
  if (!keeps_l1) shrink_l1(model.gpu.l1, census.result.occupancy, share_of_l1_kept(census, plan, trial));
  // In a whole L1 the first trips settle how far apart blocks stay, and a table takes its own time to arrive in L2.
  if (model.is_smaller_than(gpu) && !keeps_l1 && !fills_table(trial, extents)) weigh_trips_evenly(census, plan);
  return model;
}

}  // namespace warpsim::sampling
