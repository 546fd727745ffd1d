// The stores of one burst, timed as the hardware issues them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "sim/engine/packet.hpp"
#include "sim/memory/mixing.hpp"

namespace warpsim {

/// The engine issues a run back to back, and before the arithmetic that leads up to it. The hardware lets the accesses
/// of other schedulers in between, which decides whether its stores merge. So a run has a clock of its own, from 0.
class StoreRun {
 public:
  StoreRun(unsigned sm, unsigned schedulers) : draws_(std::uint64_t{sm} << 48), schedulers_(schedulers) {}

  /// Begins the next run, whose warp alone would come to its first store at `due`.
  void start(Cycle due) {
    if (std::exchange(due_, due) != due || ++place_ == schedulers_) place_ = 0;
    own_time_ = due;
    clock_ = 0;
  }

  /// For arithmetic between two stores.
  void pause(Cycle cycles) {
    constexpr Cycle kLongest = 1024;  // keeps the clock within 16 bits
    own_time_ += cycles;
    clock_ += static_cast<unsigned>(std::min(cycles, kLongest));
  }

  /// Before each store but the first. Each other scheduler may get an access in, taken to be as long as the run's
  /// latest store. That is likelier the longer the warp has `waited` for its turn. The chances are fitted.
  void interpose(unsigned other_warps, Cycle waited) {
    constexpr unsigned kCertain = 2048, kLeastChance = 300, kLongestWait = 512;
    const Cycle chance = kLeastChance + std::min<Cycle>(waited, kLongestWait);
    for (unsigned other = 0; other < std::min(schedulers_ - 1, other_warps); ++other) {
      clock_ += scatter(++draws_, kCertain) < chance ? store_cycles_ : 0;
    }
  }

  /// Before each store.
  void store(unsigned lines) { clock_ += store_cycles_ = std::max(kIssueCycles, lines); }

  /// The SM's time, if that stopped for the warp's arithmetic.
  [[nodiscard]] Cycle own_time() const { return own_time_; }
  /// When the latest store ends.
  [[nodiscard]] std::uint16_t clock() const { return static_cast<std::uint16_t>(clock_); }
  /// From the end of an earlier store of the run to the start of the latest.
  [[nodiscard]] unsigned cycles_since(std::uint16_t end) const { return clock_ - store_cycles_ - end; }

  /// Runs that are due together, as after a barrier, go side by side, one on each scheduler. This is the first of them.
  [[nodiscard]] bool leads() const { return place_ == 0; }
  /// Whether the latest store is so short that those beside it are still in the write buffer.
  [[nodiscard]] bool store_is_short() const { return store_cycles_ == kIssueCycles; }

 private:
  /// A warp issues a store every 4 cycles, and L1 takes one of its lines a cycle.
  static constexpr unsigned kIssueCycles = 4;

  Cycle due_ = 0, own_time_ = 0;
  std::uint64_t draws_;
  unsigned schedulers_, place_ = 0, clock_ = 0, store_cycles_ = 0;
};

}  // namespace warpsim
