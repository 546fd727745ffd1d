// A streaming multiprocessor: its resident blocks, and the order in which their warps issue.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "sim/core/workload.hpp"
#include "sim/engine/age_priority.hpp"
#include "sim/engine/dispatcher.hpp"
#include "sim/engine/load_store_unit.hpp"
#include "sim/engine/ready_queue.hpp"

namespace warpsim {

/// The warp that has been ready longest takes a turn, and is ready again when its own instructions, and any
/// loads that it waits for, are done; a young warp somewhat later. The clock is only as fine as that order needs.
class alignas(64) Sm {
 public:
  Sm(const LaunchContext& context, unsigned index, const Dispatcher& dispatcher, const SectoredCache& l2);

  struct FreeSlot {
    unsigned slot = 0;
    Cycle since = 0;
  };

  /// Oldest first.
  [[nodiscard]] const std::vector<FreeSlot>& free_slots() const { return free_; }
  [[nodiscard]] unsigned resident_blocks() const { return static_cast<unsigned>(blocks_.size() - free_.size()); }
  /// When it next has something to do, if it has a block.
  [[nodiscard]] Cycle next_event() const { return next_event_; }
  [[nodiscard]] Cycle last_exit() const { return last_exit_; }
  /// The blocks that its last run() took from the dispatcher's reserve.
  [[nodiscard]] unsigned taken() const { return taken_; }
  SmCaches& caches() { return unit_.caches(); }

  /// Between epochs. Requires a free slot.
  void accept(Replay& replay, const Dispatcher::Order& order);
  /// Runs to the end of the context's epoch. `next_sm`, if not null, is the one that the thread will probably run next.
  void run(Worker& worker, const Sm* next_sm);
  /// Between epochs: BlockStream::publish() for each block that ran in the last.
  void publish();

 private:
  struct BarrierState {
    std::uint8_t arrived = 0, expected = 0;
    std::uint32_t waiting = 0;  ///< A bit for each warp of the block.
  };
  struct Block {
    std::unique_ptr<BlockStream> stream;
    unsigned slot = 0, live_warps = 0, waiting_warps = 0;
    unsigned older_warps = 0;  ///< Those of the blocks that started before it, and still run.
    bool advanced = false;
    Cycle last_exit = 0;
    std::array<BarrierState, 16> barriers;
  };
  struct Arrival {
    unsigned slot = 0;
    std::uint64_t block = 0;
    Cycle start = 0;
  };
  struct Warp : Issuer {
    Block* home = nullptr;
  };
  struct Turn {
    Cycle end = 0;  ///< Of its last request.
    std::uint64_t instructions = 0;
  };

  void prefetch() const;
  void open_streams(Replay& replay, unsigned needed);
  void start(const Arrival& arrival);
  void issue_turns(Worker& worker);
  void issue_turns_widely(Worker& worker);
  void issue_turn(Warp& warp, Worker& worker);
  void make_ready(const Warp& warp, Cycle when);
  [[gnu::noinline]] Turn prolong(Turn turn, Warp& warp, Worker& worker);
  /// Returns when the load/store unit is free again.
  Cycle issue_burst(Warp& warp, Worker& worker, Cycle now);
  /// Before a store that comes `gap` instructions after another of its burst.
  [[gnu::noinline]] void follow_store(unsigned gap);
  void arrive(const Warp& warp, const Barrier& barrier, Cycle when);
  void retire(const Warp& warp, Cycle when);
  [[gnu::noinline]] void replace_block(unsigned slot, Cycle finished);
  [[gnu::noinline]] void open_if_complete(Block& block, BarrierState& barrier, Cycle when);
  [[gnu::noinline]] void check_for_deadlock(const Warp& warp) const;

  const LaunchContext& context_;
  const Dispatcher& dispatcher_;
  unsigned index_, warps_per_block_, slots_, taken_ = 0;
  unsigned started_warps_ = 0;  ///< Those of the blocks that run.
  std::vector<Block> blocks_;
  std::vector<Warp> warps_;
  std::vector<FreeSlot> free_;
  std::vector<Arrival> arrivals_;
  ReadyQueue ready_;
  LoadStoreUnit unit_;
  /// When the schedulers can next issue, and how long an instruction takes them, in 1/kIssueSteps of a cycle.
  std::uint64_t issue_free_ = 0, issue_cost_;
  Cycle instruction_latency_;
  AgePriority priority_;
  bool has_locals_;
  Cycle epoch_end_ = 0, now_ = 0, next_event_ = 0, last_exit_ = 0;
  Cycle ready_since_ = 0;  ///< Of the warp whose turn it is.
};

}  // namespace warpsim
