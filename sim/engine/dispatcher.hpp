// Hands a launch's blocks to SMs as they have room.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sim/engine/context.hpp"

namespace warpsim {

/// Blocks go out in order, at the rate that the GPU can launch them, in sweeps over the SMs that have room: one block
/// each, a GPC at a time, and at first as place_first_wave() says. A recording that is replayed on its own GPU keeps
/// its own placement.
///
/// That happens between epochs, which is too seldom for short blocks. For those, the next sweeps are reserved: an SM
/// takes its own from them as its blocks finish, and what is left goes back into line.
class Dispatcher {
 public:
  struct Order {
    std::uint64_t block = 0;
    Cycle start = 0;
  };
  using Place = std::function<void(unsigned sm, const Order& order)>;

  Dispatcher(const Gpu& gpu, const Launch& launch, unsigned blocks_per_sm);

  /// These two leave out what has been taken from the reserve since it was made.
  [[nodiscard]] std::uint64_t dispatched() const { return next_ - returned_.size(); }
  [[nodiscard]] bool done() const { return dispatched() == blocks_; }
  [[nodiscard]] bool follows_recording() const { return !recorded_.empty(); }

  /// Announces the `nth` free slot of an SM, oldest first, for the next dispatch(). One that has never been used is
  /// free since 0.
  void offer(unsigned sm, unsigned nth, unsigned slot, Cycle free_since);
  /// Fills the slots on offer, and then reserves some sweeps. Those need !follows_recording().
  void dispatch(const Epoch& epoch, const Place& place, unsigned reserved_sweeps);

  /// The SM's block of that sweep, if it has one that can start in this epoch. Thread-safe.
  [[nodiscard]] std::optional<Order> reserved(unsigned sm, unsigned sweep) const;
  /// Ends the reserve. `taken` has the number of sweeps that each SM used.
  void take_back(std::span<const unsigned> taken);

 private:
  struct Offer {
    std::uint64_t sweep = 0;
    unsigned sm = 0;
  };

  /// Of those still to go out. It may lie beyond the grid.
  [[nodiscard]] std::uint64_t block_in_line(std::size_t place) const {
    return place < returned_.size() ? returned_[place] : next_ + (place - returned_.size());
  }
  void remove_first(std::size_t count);
  /// Where a reserved sweep begins in `shuffled_`.
  [[nodiscard]] unsigned turn_of(unsigned sweep) const;

  std::uint64_t blocks_, next_ = 0;
  std::vector<std::uint64_t> returned_;  ///< Blocks before `next_` that have not gone out, in order.
  double cycles_per_block_, clock_ = 0;
  /// By SM and slot: its place in the first wave, unless the grid leaves it empty.
  std::vector<std::vector<unsigned>> first_turns_;
  unsigned first_wave_ = 0;
  std::vector<Offer> offers_;
  std::vector<std::deque<std::uint64_t>> recorded_;  ///< By SM.

  Epoch epoch_;
  unsigned reserved_sweeps_ = 0;
  /// The slots of a busy GPU free up in no order. These are the SMs in such an order, and each SM's place in it.
  std::vector<unsigned> shuffled_, places_;
};

}  // namespace warpsim
