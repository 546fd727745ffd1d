// The interpreter: runs the warps of one resident block, a burst at a time.
// stream.cpp has the main loop, stream_memory.cpp the accesses, stream_control.cpp barriers, loops and spinning,
// stream_plain_loops.cpp the copying of trips, and stream_leaps.cpp the skipping of them.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "sim/core/workload.hpp"
#include "sim/kernel/compile/leaps.hpp"
#include "sim/kernel/execute/barrier_check.hpp"
#include "sim/kernel/execute/block_memory.hpp"
#include "sim/kernel/execute/compute.hpp"
#include "sim/kernel/execute/divergence.hpp"
#include "sim/kernel/execute/loop_watch.hpp"
#include "sim/kernel/execute/skim_memory.hpp"

namespace warpsim::ir {

class KernelStream : public BlockStream {
 public:
  KernelStream(const Executable& executable, GlobalState& global, Findings& findings, unsigned sm);

  void start(std::uint64_t block) override;
  void advance(unsigned index, Burst& burst) override;
  void publish() override;
  void prefetch() const override;

  /// From now on `guide` chooses the trips of counted loops. Both outlive the stream.
  void follow(const Leaps& leaps, LoopGuide& guide);

 private:
  /// A loop is looked at once in so many trips. A prime, so that the looks do not keep falling on one inner loop.
  static constexpr std::uint8_t kTripsPerLook = 61;

  /// What every burst touches.
  struct alignas(64) Warp {
    Index next = 0;
    std::uint8_t trips_to_look = kTripsPerLook;
    std::uint8_t waits_skipped = 0;
    std::uint8_t copy_groups = 0;  ///< Committed since the last wait.
    bool loading = false;          ///< Whether there is anything to wait for.
    Divergence lanes;
    Banks banks;
    Value* slots = nullptr;  ///< Its own bank, to write to.

    void start(LaneMask threads) {
      next = 0;
      trips_to_look = kTripsPerLook;
      finish_waiting();
      lanes.start(threads);
    }
    void finish_waiting() {
      waits_skipped = copy_groups = 0;
      loading = false;
    }
  };

  /// How far a warp has come with bulk copies that did not fit into a burst.
  struct BulkProgress {
    LaneMask lanes = 0;
    unsigned requests = 0;  ///< Of the next lane.
  };

  /// What only loops, synchronisation and bulk copies touch.
  struct History {
    std::uint64_t trips = 0;
    std::uint64_t changes = 0;  ///< To memory, by this warp.
    CycleWatch cycles;
    std::uint64_t progress_seen = 0;
    unsigned idle_spins = 0;                ///< Since anything else was seen to happen.
    unsigned idle_bursts = 0;               ///< How many more of its bursts are taken to be part of a spin.
    std::optional<std::uint64_t> voted_at;  ///< The barrier that is still to be counted.
    std::array<int, 2> votes{};             ///< Threads that said yes, and all threads.
    BulkProgress bulk;
  };

  struct Guidance {
    struct Visit {
      std::uint64_t done = 0, to_run = 0;  ///< Trips so far, and until the guide is asked again.
    };
    const Leaps& leaps;
    LoopGuide& guide;
    std::vector<std::optional<unsigned>> numbers;  ///< As Leaps::numbers, for the loops that are guided.
    std::vector<Visit> visits;                     ///< By loop and warp.
    Index skimmed = kNone;                         ///< The loop that the running warp is skimming,
    std::uint64_t to_skim = 0;                     ///< and the trips that are left of that.
    SkimMemory skims;
  };

  /// The warp that is running.
  struct Cursor {
    unsigned index;
    Warp& warp;
    const Banks& banks;
  };

  Cursor cursor_of(Warp& warp) { return {static_cast<unsigned>(&warp - warps_.data()), warp, warp.banks}; }
  [[nodiscard]] static LaneMask lanes_of(const Step& step, const Warp& warp);
  /// Stores `make(row)` in the running lanes of a slot.
  template <class Make>
  void assign(const Cursor& at, Index slot, Make make);
  /// Interprets steps up to the warp's next stop.
  [[gnu::noinline]] void run(Warp& warp, Burst& burst);
  [[nodiscard]] bool exits_plainly(const Warp& warp) const {
    return warp.lanes.parked() == 0 && !program_.checks_barriers;
  }
  Index jump(Warp& warp, Index target) const;
  Index branch(const Step& step, Warp& warp) const;
  [[gnu::noinline]] Index branch_by_lane(const Step& step, Warp& warp) const;
  /// These do nothing and return false unless the values are regular and nothing else is out of the ordinary.
  template <Form kForm>
  static bool request_in_form(const Step& step, Warp& warp, Burst& burst);
  static bool request_quickly(const Step& step, Warp& warp, Burst& burst);
  static bool calculate_quickly(Code code, const Step& step, Warp& warp);
  [[gnu::noinline]] void calculate(const Step& step, Warp& warp, LaneMask lanes);
  /// At a wait of Form::kPlainLoop: runs whole trips, as far as it can, up to the same wait in the trip that makes it.
  [[gnu::noinline]] void copy_trips(const Step& wait, Warp& warp, Burst& burst) const;
  /// Any step that is too rare to be worth inlining. It may change Warp::next.
  [[gnu::noinline]] std::optional<Stop> run_other(const Step& step, Warp& warp, Burst& burst);

  [[gnu::noinline]] void request(const Step& step, Warp& warp, Burst& burst);
  void request_copy(const Step& step, const Cursor& at, Burst& burst);
  std::optional<Stop> request_bulk(const Step& step, const Cursor& at, Burst& burst);
  static void request_image(const Step& step, const Cursor& at, Burst& burst);
  std::optional<Stop> move_values(const Step& step, const Cursor& at);
  void touch_memory(const Step& step, const Cursor& at);

  std::optional<Stop> barrier(const Step& step, const Cursor& at, Burst& burst);
  void count_votes(std::optional<std::uint64_t> id);
  std::optional<Stop> exit(const Step& step, const Cursor& at);
  std::optional<Stop> converge(const Step& step, const Cursor& at);
  std::optional<Stop> look_at_loop(const Step& step, const Cursor& at, Burst& burst);
  [[nodiscard]] std::uint64_t trips_left(const Loop& loop, const Cursor& at, unsigned lane) const;
  void follow_counters(const Loop& loop, const Cursor& at, Burst& burst);
  /// The guide may have thrown in the middle of the last block.
  void reset_guidance();
  /// Returns whether the loop is guided.
  bool follow_guide(const Step& repeat, const Cursor& at, Burst& burst);
  void count_trips_left(const Loop& loop, const Cursor& at, LoopPosition& position) const;
  void move_inductions(const Carried& carried, const Cursor& at, std::uint64_t trips);
  /// Moves on all that a loop carries, by so many `trips`.
  void skip_trips(Index loop, const Cursor& at, std::uint64_t trips, Burst& burst);
  /// Leaves the loop's inductions undefined.
  void skim(Index loop, const Skim& skim, const Cursor& at, std::uint64_t trips, Burst& burst);
  /// At the end of a skimmed trip, or of an inner loop's. Returns whether the skim is over.
  bool go_on_skimming(const Step& repeat, const Cursor& at);
  [[nodiscard]] std::uint64_t state_of(const Loop& loop, const Cursor& at) const;
  void count_progress(History& history);
  std::optional<Stop> spin(const Loop& loop, const Cursor& at);
  static std::optional<Stop> run_other_lanes(Warp& warp);
  [[noreturn]] void fail_too_long(const Loop& loop, unsigned thread, bool may_end) const;

  // What every burst touches comes first and lies together: an SM's state is cold at each of its turns.
  const Executable& executable_;
  const Program& program_;
  const Step* steps_;  ///< These two are the program's, except in a skim.
  bool polls_;
  std::unique_ptr<Guidance> guidance_;
  SlotFile slots_;  ///< The block's bank, then each warp's.
  unsigned warp_count_, sm_;
  Faults faults_;
  std::vector<Warp> warps_;

  GlobalState& global_;
  Influence& influence_;
  std::vector<History> histories_;
  std::vector<unsigned> waiting_atomics_;  ///< Warps whose last step is a global atomic that publish() will run.
  std::uint64_t progress_ = 0, progress_published_ = 0;
  BlockMemory memory_;
  BarrierCheck barrier_check_{faults_};
};

/// Whether the two ends show every lane to be aligned and in bounds.
inline bool plainly_valid(const Step& step, const Value& address) {
  return address.monotonic() && address.base - step.first <= step.span && address.far_end() - step.first <= step.span &&
         ((address.base | address.stride) & (step.width - 1U)) == 0;
}

inline LaneMask KernelStream::lanes_of(const Step& step, const Warp& warp) {
  return step.guarded ? warp.lanes.active() & lanes_set(warp.banks[step.guard]) : warp.lanes.active();
}

template <class Make>
void KernelStream::assign(const Cursor& at, Index slot, Make make) {
  Value& value = at.warp.slots[slot];
  Lanes& row = slots_.row(static_cast<std::size_t>(&value - slots_.values()));
  const Divergence& lanes = at.warp.lanes;
  if ((lanes.held() & slot_bit(slot)) == 0) {
    // Field by field: the processor could not pass the narrow stores that made it on to a wide copy.
    const Value made = make(row);
    value.base = made.base;
    value.stride = made.stride;
    value.row = made.row;
    value.top = made.top;
    value.shape = made.shape;
  } else {
    alignas(64) Lanes fresh;
    value = blend(lanes.active(), lanes.active() | lanes.parked(), make(fresh), value, row);
  }
}

}  // namespace warpsim::ir
