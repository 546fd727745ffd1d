#include "sim/engine/sm.hpp"

#include <fmt/core.h>

#include <utility>

#include "sim/core/error.hpp"
#include "sim/core/instruction_set.hpp"

namespace warpsim {
namespace {

constexpr std::uint64_t kIssueSteps = 256;
/// How long a warp with local memory stays favoured, fitted to the L1 hits of kernels that spill.
constexpr unsigned kMostBurstsInTurn = 4;
/// Cycles past the epoch's end, which keeps its packets within bounds.
constexpr unsigned kMostOverrun = 1024;
/// A part of the time that a read's ticket can tell.
constexpr Cycle kMostSkew = 2048;

}  // namespace

Sm::Sm(const LaunchContext& context, unsigned index, const Dispatcher& dispatcher, const SectoredCache& l2)
    : context_(context),
      dispatcher_(dispatcher),
      index_(index),
      warps_per_block_(context.launch.warps_per_block()),
      slots_(context.occupancy.blocks_per_sm * warps_per_block_),
      blocks_(context.occupancy.blocks_per_sm),
      warps_(slots_),
      ready_(slots_),
      unit_(context, index, l2),
      issue_cost_(kIssueSteps / context.gpu.sm.schedulers),
      instruction_latency_(context.gpu.sm.instruction_latency),
      priority_(context.gpu.sm.age_priority),
      has_locals_(context.launch.local_bytes > 0) {
  for (unsigned slot = 0; slot < blocks_.size(); ++slot) {
    blocks_[slot].slot = slot;
    free_.push_back({slot, 0});
  }
  for (unsigned slot = 0; slot < warps_.size(); ++slot) {
    warps_[slot] = {{.warp = static_cast<std::uint8_t>(slot % warps_per_block_),
                     .slot = static_cast<std::uint8_t>(slot),
                     .favour = caches().port().favour_of(slot),
                     // SMs are alike, so the order is the same in all.
                     .start_delay = static_cast<std::uint16_t>(scatter(slot, context.gpu.sm.warp_start_cycles))},
                    &blocks_[slot / warps_per_block_]};
  }
}

void Sm::accept(Replay& replay, const Dispatcher::Order& order) {
  next_event_ = resident_blocks() == 0 ? order.start : std::min(next_event_, order.start);
  const unsigned slot = free_.front().slot;
  free_.erase(free_.begin());
  if (!blocks_[slot].stream) open_streams(replay, slot);
  arrivals_.push_back({slot, order.block, order.start});
}

// Streams that are opened together lie together, and cost less to bring back into the processor's caches.
void Sm::open_streams(Replay& replay, unsigned needed) {
  const std::uint64_t likely = context_.launch.grid.count() / context_.gpu.sm.count;
  for (Block& block : blocks_) {
    if (!block.stream && (block.slot == needed || block.slot < likely)) block.stream = replay.open(index_);
  }
}

void Sm::start(const Arrival& arrival) {
  Block& block = blocks_[arrival.slot];
  block.stream->start(arrival.block);
  block.live_warps = warps_per_block_;
  block.barriers = {};
  block.older_warps = std::exchange(started_warps_, started_warps_ + warps_per_block_);
  const Cycle start = arrival.start;
  for (Warp& warp : std::span(warps_).subspan(std::size_t{arrival.slot} * warps_per_block_, warps_per_block_)) {
    warp.block = arrival.block;
    warp.arrival = 0;
    make_ready(warp, start + warp.start_delay);
  }
}

void Sm::prefetch() const {
  prefetch_memory(this, sizeof *this);
  prefetch_memory(warps_.data(), warps_.size() * sizeof(Warp));
  prefetch_memory(blocks_.data(), blocks_.size() * sizeof(Block));
  ready_.prefetch();
  for (const Block& block : blocks_) prefetch_memory(block.stream.get());
}

void Sm::run(Worker& worker, const Sm* next_sm) {
  const Epoch& epoch = context_.epoch;
  prefetch();
  unit_.caches().start_epoch(worker, next_sm != nullptr ? &next_sm->unit_.caches() : nullptr);
  for (const Block& block : blocks_) {
    if (block.stream) block.stream->prefetch();
  }
  ready_.rebase(epoch.start);
  priority_.settle(unit_.take_shared_cycles());
  for (const Arrival& arrival : arrivals_) start(arrival);
  arrivals_.clear();
  taken_ = 0;
  now_ = std::max(now_, epoch.start);
  epoch_end_ = epoch.end;
  has_wide_vectors() ? issue_turns_widely(worker) : issue_turns(worker);
}

WARPSIM_WIDE_VECTORS void Sm::issue_turns_widely(Worker& worker) { issue_turns(worker); }

void Sm::issue_turns(Worker& worker) {
  for (;;) {
    ReadyQueue::Entry next = ready_.next();
    const Cycle begin = std::max(now_, next.ready);
    if (begin >= epoch_end_) {
      next_event_ = begin;
      return;
    }
    now_ = begin;
    ready_since_ = next.ready;
    ready_.remove_next();
    worker.next_tags.step();
    issue_turn(warps_[next.slot], worker);
  }
}

// Schedulers favour the warp that is running. That matters to the reuse of its own local memory, and is followed only
// then: data that warps share fares as if they took turns.
Sm::Turn Sm::prolong(Turn turn, Warp& warp, Worker& worker) {
  for (unsigned bursts = 1; bursts < kMostBurstsInTurn && turn.end < epoch_end_ + kMostOverrun; ++bursts) {
    if (worker.burst.stop != Stop::kFull) break;
    turn.end = issue_burst(warp, worker, turn.end);
    turn.instructions += worker.burst.instructions;
  }
  return turn;
}

void Sm::issue_turn(Warp& warp, Worker& worker) {
  const Burst& burst = worker.burst;
  warp.home->advanced = true;
  const Cycle waited = now_ - ready_since_;
  // Here every SM takes its warps in one order. Real ones do not, so a turn's time is as unsure as its wait was long.
  warp.skew = scatter(now_ << 8 | index_, std::min(waited, kMostSkew));
  Turn turn{issue_burst(warp, worker, now_), burst.instructions};
  if (has_locals_) [[unlikely]]
    turn = prolong(turn, warp, worker);
  const Cycle begin = now_;
  worker.instructions += turn.instructions;
  issue_free_ = std::max(issue_free_, begin * kIssueSteps) + turn.instructions * issue_cost_;
  now_ = std::max({turn.end, issue_free_ / kIssueSteps, begin + 1});
  priority_.count_turn(now_ - begin, turn.end - begin);

  // One warp's instructions mostly depend on each other, so alone it runs far below the SM's issue rate.
  const Cycle own = turn.instructions * instruction_latency_;
  const Cycle done = std::max(now_, begin + own);
  if (burst.stop == Stop::kWait) {
    make_ready(warp, std::max(done, warp.arrival + own));
  } else if (burst.stop == Stop::kExit) {
    retire(warp, std::max(done, warp.arrival));
  } else if (burst.stop == Stop::kBarrier) {
    arrive(warp, burst.barrier, done);
  } else {
    make_ready(warp, burst.stop == Stop::kYield ? std::max({done, warp.arrival, epoch_end_}) : done);
  }
}

void Sm::make_ready(const Warp& warp, Cycle when) {
  ready_.add(warp.slot, when, priority_.lead_of(slots_ - warp.home->older_warps - warp.warp));
}

Cycle Sm::issue_burst(Warp& warp, Worker& worker, Cycle now) {
  Burst& burst = worker.burst;
  burst.clear();
  warp.home->stream->advance(warp.warp, burst);
  ready_.find_next(now);
  const Request* last_store = nullptr;
  const auto issued_after = [&](const Request* request) {
    return burst.issued_after(static_cast<unsigned>(request - burst.requests().data()));
  };
  for (const Request& request : burst.requests()) {
    Channel& channel = worker.tally.channel_of(request.site);
    if (channel.path.buffered) {
      if (last_store == nullptr) {
        caches().port().write_buffer().start_run(ready_since_ + issued_after(&request) * instruction_latency_);
      } else {
        follow_store(issued_after(&request) - issued_after(last_store));
      }
      last_store = &request;
    }
    now = unit_.issue(request, channel, warp, worker, now);
  }
  caches().end_burst(warp);
  return now;
}

void Sm::follow_store(unsigned gap) {
  StoreRun& run = caches().port().write_buffer().run();
  // A few instructions fit into the time that a store takes to issue.
  if (const Cycle pause = gap * instruction_latency_; pause > context_.gpu.l1.write_buffer.hold_cycles)
    run.pause(pause);
  run.interpose(resident_blocks() * warps_per_block_ - 1, now_ - ready_since_);
}

void Sm::arrive(const Warp& warp, const Barrier& barrier, Cycle when) {
  Block& block = *warp.home;
  BarrierState& state = block.barriers[barrier.id % block.barriers.size()];
  ++state.arrived;
  state.expected = barrier.warps;
  if (barrier.arrive_only) {
    make_ready(warp, when);
  } else {
    state.waiting |= 1U << warp.warp;
    ++block.waiting_warps;
  }
  open_if_complete(block, state, when);
  check_for_deadlock(warp);
}

void Sm::retire(const Warp& warp, Cycle when) {
  Block& block = *warp.home;
  block.last_exit = std::max(block.last_exit, when);
  if (--block.live_warps == 0) {
    replace_block(block.slot, block.last_exit);
  } else if (block.waiting_warps > 0) {
    for (BarrierState& state : block.barriers) open_if_complete(block, state, when);
    check_for_deadlock(warp);
  }
}

void Sm::replace_block(unsigned slot, Cycle finished) {
  last_exit_ = std::max(last_exit_, finished);
  started_warps_ -= warps_per_block_;
  for (const unsigned place = blocks_[slot].older_warps; Block & other : blocks_)
    other.older_warps -= other.older_warps > place ? warps_per_block_ : 0;
  const std::optional<Dispatcher::Order> order = dispatcher_.reserved(index_, taken_);
  if (!order) return free_.push_back({slot, now_});
  ++taken_;
  start({slot, order->block, std::max(order->start, now_ + context_.dispatch_latency)});
}

void Sm::open_if_complete(Block& block, BarrierState& barrier, Cycle when) {
  // Warps that have exited count as having arrived.
  const bool everyone = barrier.expected == 0 || barrier.expected >= warps_per_block_;
  if (barrier.arrived < (everyone ? block.live_warps : barrier.expected)) return;
  for_each_bit(barrier.waiting, [&](unsigned warp) { make_ready(warps_[block.slot * warps_per_block_ + warp], when); });
  block.waiting_warps -= std::popcount(barrier.waiting);
  barrier = {};
}

void Sm::check_for_deadlock(const Warp& warp) const {
  const Block& block = *warp.home;
  if (block.waiting_warps < block.live_warps) return;
  const Dim3 at = context_.launch.grid.position_of(warp.block);
  throw InputError(
      fmt::format("kernel '{}' deadlocks: every warp of block ({}, {}, {}) waits at a barrier that too few reach",
                  context_.launch.name, at.x, at.y, at.z));
}

void Sm::publish() {
  for (Block& block : blocks_) {
    if (std::exchange(block.advanced, false)) block.stream->publish();
  }
}

}  // namespace warpsim
