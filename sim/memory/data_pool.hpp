// The data lines of a cache that has more tags than it can fill, as L1 has when shared memory takes part of its array.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>

#include "sim/memory/hopper_index.hpp"
#include "sim/memory/sectored_cache.hpp"

namespace warpsim {

/// Any set may take a free line. When there is none, the sets give one up in turn.
///
/// As in the hardware, look-ups may overdraw the pool a little, and settle() then frees several lines at once.
class DataPool {
 public:
  explicit DataPool(const SectoredCache& cache)
      : free_(cache.lines() < cache.tags().capacity() ? static_cast<std::int64_t>(cache.lines()) : kPlenty),
        spare_(std::min(kMostSpare, static_cast<std::int64_t>(cache.lines() / kLinesPerSpare))),
        sets_(cache.tags().used_sets()),
        step_(spread(1, sets_)) {
    free_ += spare_ / 2;
    while (std::gcd(step_, sets_) != 1) ++step_;
  }

  /// After each look-up.
  void count(const Lookup& lookup) { free_ -= lookup.lines_gained(); }
  [[nodiscard]] bool overdrawn() const { return free_ < 0; }

  /// Calls `leaves(Slot)` for each line that it is about to remove.
  template <class Leaves>
  void settle(const TagArray& tags, Leaves&& leaves) {
    DataPool pool = *this;  // for the processor's registers
    while (pool.free_ < spare_) {
      if (const TagArray::Slot slot = tags.oldest(pool.next_set())) [[likely]] {
        leaves(slot);
        TagArray::remove_oldest(slot);
        ++pool.free_;
      }
    }
    *this = pool;
  }

 private:
  static constexpr std::int64_t kPlenty = std::numeric_limits<std::int32_t>::max();
  /// Each of Hopper's four banks frees five lines when it is three over its share. The smallest pools here free fewer.
  static constexpr std::int64_t kMostSpare = 19, kLinesPerSpare = 16;

  /// Always in the same order, in which neighbouring lines are far apart: Hopper's own, if there are as many sets.
  unsigned next_set() {
    if (sets_ == kHopperSets) return set_ ^= hopper_sweep_step(++turn_);
    set_ += step_;
    return set_ -= set_ >= sets_ ? sets_ : 0;
  }

  std::int64_t free_, spare_;
  unsigned sets_, step_, set_ = 0, turn_ = 0;
};

}  // namespace warpsim
