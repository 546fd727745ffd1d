// An SM's warps, by the time at which each can next issue.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "sim/core/prefetch.hpp"
#include "sim/engine/packet.hpp"

namespace warpsim {

/// With so few warps, a vectorised scan for the minimum beats a heap. A key is a time above the warp's slot.
class ReadyQueue {
 public:
  static constexpr Cycle kNever = std::numeric_limits<Cycle>::max();

  struct Entry {
    Cycle ready = kNever;
    unsigned slot = 0;
  };

  /// Up to 256 slots.
  explicit ReadyQueue(unsigned slots)
      : rows_(round_up(divide_up(slots, kRowKeys), kRowsAtOnce), Row{Keys{} | kAbsent}) {}

  /// For a slot that is not in the queue. `ready` is not before the latest rebase().
  void add(unsigned slot, Cycle ready) {
    if (ready - base_ > kHorizon) [[unlikely]]
      put_off(slot, ready);
    const std::uint32_t key = key_for(ready) | slot;
    put(slot, key);
    // With a branch, the processor goes on to the next turn before it knows this one's times.
    if (key < least_) [[unlikely]] {
      least_ = key;
      asm volatile("");
    }
  }
  void prefetch() const { prefetch_memory(rows_.data(), rows_.size() * sizeof(Row)); }

  /// A time that is millions of cycles ahead shows as an earlier one, until a rebase() comes near it.
  [[nodiscard]] Entry earliest() const {
    return least_ == kAbsent ? Entry{} : Entry{base_ + (least_ >> kSlotBits), least_ % (1U << kSlotBits)};
  }
  /// find_earliest() must follow, before any add(). Other work in between lets the processor finish this narrow store,
  /// which it cannot pass on to the wide loads of the scan.
  void remove_earliest() { put(least_ % (1U << kSlotBits), kAbsent); }
  void find_earliest() {
    Keys lowest = least_of(rows_.data());
    for (const Row* row = rows_.data() + kRowsAtOnce; row != rows_.data() + rows_.size(); row += kRowsAtOnce)
      [[unlikely]] lowest = lesser(lowest, least_of(row));
    lowest = lesser(lowest, __builtin_shufflevector(lowest, lowest, 4, 5, 6, 7, 0, 1, 2, 3));
    lowest = lesser(lowest, __builtin_shufflevector(lowest, lowest, 2, 3, 0, 1, 6, 7, 4, 5));
    least_ = lesser(lowest, __builtin_shufflevector(lowest, lowest, 1, 0, 3, 2, 5, 4, 7, 6))[0];
  }

  /// Keeps the keys small. Call as `now` advances; it keeps the order of all but long-overdue warps.
  void rebase(Cycle now) {
    if (now < base_ + kHorizon / 2) return;
    const Cycle shift = now - kHorizon / 4 - base_;
    for (Row& row : rows_) {
      for (unsigned i = 0; i < kRowKeys; ++i) {
        const std::uint32_t key = row.keys[i];
        if (key != kAbsent)
          row.keys[i] = key - (static_cast<std::uint32_t>(std::min<Cycle>(shift, key >> kSlotBits)) << kSlotBits);
      }
    }
    base_ += shift;
    for (const Entry& entry : std::exchange(beyond_horizon_, {})) add(entry.slot, std::max(entry.ready, base_));
    find_earliest();
  }

 private:
  static constexpr unsigned kSlotBits = 8, kRowKeys = 8, kRowsAtOnce = 8;
  static constexpr Cycle kHorizon = (1U << (32 - kSlotBits)) - 2;
  static constexpr std::uint32_t kAbsent = ~0U;

  using Keys [[gnu::vector_size(4 * kRowKeys)]] = std::uint32_t;
  struct alignas(32) Row {
    Keys keys;
  };

  static Keys lesser(const Keys& a, const Keys& b) { return a < b ? a : b; }
  static Keys least_of(const Row* rows) {
    const auto pair = [&](unsigned first) { return lesser(rows[first].keys, rows[first + 1].keys); };
    return lesser(lesser(pair(0), pair(2)), lesser(pair(4), pair(6)));
  }

  [[nodiscard]] std::uint32_t key_for(Cycle time) const {
    return static_cast<std::uint32_t>(std::min(time - base_, kHorizon)) << kSlotBits;
  }

  /// Keeps a time that its key cannot hold.
  [[gnu::cold, gnu::noinline]] void put_off(unsigned slot, Cycle ready) { beyond_horizon_.push_back({ready, slot}); }

  void put(unsigned slot, std::uint32_t key) { reinterpret_cast<std::uint32_t*>(rows_.data())[slot] = key; }

  std::vector<Row> rows_;
  Cycle base_ = 0;
  std::uint32_t least_ = kAbsent;
  std::vector<Entry> beyond_horizon_;
};

}  // namespace warpsim
