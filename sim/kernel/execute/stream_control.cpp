// The stream's barriers and exits, and its watch on loops: one whose state comes round again is either spinning until
// another thread acts, or never ends.
#include <fmt/core.h>

#include <bit>

#include "sim/core/quantity.hpp"
#include "sim/kernel/execute/stream.hpp"

namespace warpsim::ir {
namespace {

// Counts of spins, one an epoch, during which nothing else happened anywhere.
constexpr unsigned kSpinsBeforeOtherLanes = 32;  ///< Perhaps it waits for lanes of its own warp.
constexpr unsigned kSpinsBeforeGoingOn = 128;    ///< Perhaps a shuffle or vote was not meant to wait for it.
constexpr unsigned kSpinsBeforeFailing = 512;

/// A spin may take several bursts.
constexpr unsigned kBurstsPerSpin = 16;
/// A burst's count of instructions has 32 bits, and the engine should hear from a long loop now and then.
constexpr std::uint32_t kMostInstructions = 1 << 24;

unsigned leader_of(LaneMask lanes) { return static_cast<unsigned>(std::countr_zero(lanes)); }

}  // namespace

std::optional<Stop> KernelStream::barrier(const Step& step, const Cursor& at, Burst& burst) {
  const LaneMask lanes = lanes_of(step, at.warp);
  const std::uint64_t id = at.banks[step.operands[0]][leader_of(lanes)];
  const Value& second = at.banks[step.operands[1]];
  if (step.code == Code::kBarrierVote) {
    histories_[at.index].voted_at = id;
    histories_[at.index].votes = {std::popcount(lanes & lanes_set(second)), std::popcount(lanes)};
    return std::nullopt;
  }
  if (step.code == Code::kBarrierCount) {
    count_votes(histories_[at.index].voted_at);
    assign(at, step.result,
           [&](Lanes&) { return Value{static_cast<std::uint64_t>(histories_[at.index].votes.at(second.base))}; });
    return std::nullopt;
  }
  constexpr unsigned kBarriers = 16;
  const std::uint64_t warps = divide_up(second[leader_of(lanes)], kWarpSize);
  if (id >= kBarriers)
    faults_.fail(step, at.index, lanes, fmt::format("there is no barrier {}: they go from 0 to 15", id));
  if (warps > warp_count_)
    faults_.fail(step, at.index, lanes, "this barrier waits for more threads than the block has");
  if (program_.checks_barriers && warps == 0) {
    barrier_check_.arrive(step, at.index, lanes, at.warp.lanes.parked() | (at.warp.lanes.active() & ~lanes));
  }
  burst.barrier = {static_cast<std::uint8_t>(id), static_cast<std::uint8_t>(warps),
                   program_.node(step).instruction->op == Op::kBarrierArrive};
  return Stop::kBarrier;
}

/// The first warp to leave a barrier counts for all that were there.
void KernelStream::count_votes(std::optional<std::uint64_t> id) {
  if (!id) return;
  std::array<int, 2> total{};
  for (const History& history : histories_) {
    if (history.voted_at == id) total = {total[0] + history.votes[0], total[1] + history.votes[1]};
  }
  for (History& history : histories_) {
    if (history.voted_at != id) continue;
    history.voted_at.reset();
    history.votes = total;
  }
}

/// For when the running lanes have been parked or have exited. If all the others sleep, they wake in the next epoch.
std::optional<Stop> KernelStream::run_other_lanes(Warp& warp) {
  const bool all_asleep = warp.lanes.join() == kNone;
  if (all_asleep) warp.lanes.wake_all();
  warp.next = warp.lanes.resume();
  return all_asleep ? std::optional(Stop::kYield) : std::nullopt;
}

std::optional<Stop> KernelStream::exit(const Step& step, const Cursor& at) {
  if (program_.checks_barriers && step.constant == 0) barrier_check_.finish(at.index, at.warp.lanes.active());
  return at.warp.lanes.parked() == 0 ? Stop::kExit : run_other_lanes(at.warp);
}

std::optional<Stop> KernelStream::converge(const Step& step, const Cursor& at) {
  Divergence& lanes = at.warp.lanes;
  if (!program_.polls || lanes.parked() == 0) return std::nullopt;
  const Index here = at.warp.next - 1;
  const bool waits =
      lanes.has_sleepers() && (step.constant != 0 || histories_[at.index].idle_spins < kSpinsBeforeGoingOn);
  if (!waits && lanes.join() > here) return std::nullopt;
  lanes.park(lanes.active(), here, ~SlotSet{0}, waits);
  return run_other_lanes(at.warp);
}

std::uint64_t KernelStream::state_of(const Loop& loop, const Cursor& at) const {
  const LaneMask lanes = at.warp.lanes.active();
  std::uint64_t state = scramble(scramble(histories_[at.index].changes) + at.warp.next) + lanes;
  for (const Index slot : loop.steering) {
    const Value& value = at.banks[{kWarpBank, slot}];
    if (value.shape == Value::kAffine) {
      state = scramble(scramble(state) + value.base) + value.stride;
    } else {
      state = scramble(state);
      for_each_bit(lanes, [&](unsigned lane) { state = (std::rotl(state, 23) + value[lane]) * kGoldenRatio; });
    }
  }
  return state;
}

/// Throws if there are too many.
std::uint64_t KernelStream::trips_left(const Loop& loop, const Cursor& at, unsigned lane) const {
  std::optional<std::uint64_t> fewest;
  std::uint64_t sure = kMostTrips + 1;
  for (const Step& counter : loop.counters) {
    Lanes row;
    const std::uint64_t step = address_of(counter, at.banks, row)[lane];
    const std::uint64_t lead = program_.node(counter).operands.size() > 2 ? at.banks[counter.operands[2]][lane] : step;
    const std::uint64_t first = at.banks[counter.operands[0]][lane] + lead;
    const auto trips = count_trips(counter.type, counter.compare, first, step, at.banks[counter.operands[1]][lane]);
    if (!trips) sure = std::min(sure, trips_to_wrap(counter.type, first, step));
    if (trips && (!fewest || *trips < *fewest)) fewest = trips;
  }
  if (fewest) fewest = std::min(*fewest, sure);
  if (!fewest || *fewest > kMostTrips) fail_too_long(loop, at.index * kWarpSize + lane, fewest.has_value());
  return *fewest;
}

/// Refuses a counted loop that cannot end, and skips most of one that does nothing else.
void KernelStream::follow_counters(const Loop& loop, const Cursor& at, Burst& burst) {
  const LaneMask active = at.warp.lanes.active();
  std::uint64_t fewest = trips_left(loop, at, leader_of(active));
  if (!loop.idle_weight) return;
  for_each_bit(active, [&](unsigned lane) { fewest = std::min(fewest, trips_left(loop, at, lane)); });
  if (fewest < 2) return;

  const std::uint64_t skipped = std::min<std::uint64_t>(fewest - 1, 16 * kMostInstructions / (*loop.idle_weight + 1));
  burst.instructions += static_cast<std::uint32_t>(skipped * *loop.idle_weight);
  histories_[at.index].trips += skipped;
  const Step& counter = loop.counters.front();
  Lanes row;
  const Value steps = address_of(counter, at.banks, row), values = at.banks[counter.operands[0]];
  assign(at, counter.operands[0].slot, [&](Lanes& out) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      out[lane] = extend(values[lane] + skipped * steps[lane], loop.counter_type);
    }
    return settle(out);
  });
}

std::optional<Stop> KernelStream::look_at_loop(const Step& step, const Cursor& at, Burst& burst) {
  const Loop& loop = program_.loops[step.node];
  if (guidance_ && guidance_->to_skim > 0) {
    if (go_on_skimming(step, at)) return Stop::kFull;
  } else if (guidance_ && follow_guide(step, at, burst)) {
    // A look that falls due passes to the next loop that is not guided.
    at.warp.trips_to_look = std::max<std::uint8_t>(at.warp.trips_to_look, 1);
    return burst.instructions > kMostInstructions ? std::optional(Stop::kFull) : std::nullopt;
  }
  if (at.warp.trips_to_look != 0 && !step.slow) return std::nullopt;
  History& history = histories_[at.index];
  if (at.warp.trips_to_look == 0) {
    at.warp.trips_to_look = kTripsPerLook;
    history.trips += kTripsPerLook;
    if (history.trips > kMostTrips) fail_too_long(loop, at.index * kWarpSize + leader_of(at.warp.lanes.active()), true);
    if (!loop.counters.empty()) follow_counters(loop, at, burst);
  }
  if (history.cycles.repeats(state_of(loop, at))) return spin(loop, at);
  return burst.instructions > kMostInstructions ? std::optional(Stop::kFull) : std::nullopt;
}

void KernelStream::fail_too_long(const Loop& loop, unsigned thread, bool may_end) const {
  const std::string limit = fmt::format(", or not within the limit of {} trips", format_integer(kMostTrips));
  faults_.fail(loop.back_edge, thread, "this loop never ends" + (may_end ? limit : ""), loop.test);
}

void KernelStream::count_progress(History& history) {
  if (history.idle_bursts == 0) {
    ++progress_;
  } else {
    --history.idle_bursts;
  }
}

std::optional<Stop> KernelStream::spin(const Loop& loop, const Cursor& at) {
  History& history = histories_[at.index];
  const std::uint64_t progress = progress_ + global_.progress;
  history.idle_spins = std::exchange(history.progress_seen, progress) == progress ? history.idle_spins + 1 : 0;
  history.idle_bursts = kBurstsPerSpin;
  Divergence& lanes = at.warp.lanes;
  if (!program_.polls || history.idle_spins > kSpinsBeforeFailing) {
    fail_too_long(loop, at.index * kWarpSize + leader_of(lanes.active()), false);
  }
  // Lanes that run ahead may never join the rest again, so they are let go only if they may be what is waited for.
  if (!loop.locks && history.idle_spins < kSpinsBeforeOtherLanes && !lanes.has_sleepers()) return Stop::kYield;
  lanes.park(lanes.active(), at.warp.next, program_.live[at.warp.next], true);
  return run_other_lanes(at.warp);
}

}  // namespace warpsim::ir
