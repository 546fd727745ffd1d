// An SM's warps, in the order in which they issue.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "sim/core/prefetch.hpp"
#include "sim/engine/packet.hpp"

namespace warpsim {

/// Of the warps that are ready, the next is the one whose wait and lead add up to most. If none is, it is the first
/// that will be. With so few warps, a vectorised scan beats a heap. A key is a time above the warp's slot.
class ReadyQueue {
 public:
  static constexpr Cycle kNever = std::numeric_limits<Cycle>::max();

  struct Entry {
    Cycle ready = kNever;
    unsigned slot = 0;
  };

  /// Up to 256 slots.
  explicit ReadyQueue(unsigned slots)
      : rows_(round_up(divide_up(slots, kRowKeys), kRowsAtOnce)), keys_(rows_, {Keys{} | kAbsent}), leads_(rows_) {}

  /// For a slot that is not in the queue. `ready` is not before the latest rebase(). The `lead` counts from the next
  /// find_next() on.
  void add(unsigned slot, Cycle ready, Cycle lead = 0) {
    reinterpret_cast<Key*>(leads_.data())[slot] = key_for(lead);
    enter({ready, slot});
  }
  void prefetch() const {
    prefetch_memory(keys_.data(), keys_.size() * sizeof(Row));
    prefetch_memory(leads_.data(), leads_.size() * sizeof(Row));
  }

  /// A time that is millions of cycles ahead shows as an earlier one, until a rebase() comes near it.
  [[nodiscard]] Entry next() const {
    return least_ == kAbsent ? Entry{} : Entry{base_ + (key_of(next_slot()) >> kSlotBits), next_slot()};
  }
  /// find_next() must follow, before any add(). Other work in between lets the processor finish this narrow store,
  /// which it cannot pass on to the wide loads of the scan.
  void remove_next() { put(next_slot(), kAbsent); }
  void find_next(Cycle now) {
    const Key latest = key_for(now - base_) | kSlotMask;
    Keys lowest = least_of(0, latest);
    for (std::size_t row = kRowsAtOnce; row != rows_; row += kRowsAtOnce)
      [[unlikely]] lowest = lesser(lowest, least_of(row, latest));
    lowest = lesser(lowest, __builtin_shufflevector(lowest, lowest, 4, 5, 6, 7, 0, 1, 2, 3));
    lowest = lesser(lowest, __builtin_shufflevector(lowest, lowest, 2, 3, 0, 1, 6, 7, 4, 5));
    least_ = lesser(lowest, __builtin_shufflevector(lowest, lowest, 1, 0, 3, 2, 5, 4, 7, 6))[0];
  }

  /// Keeps the keys small. Call as `now` advances; it keeps the order of all but long-overdue warps.
  void rebase(Cycle now) {
    if (now < base_ + kHorizon / 2) return;
    const Cycle shift = now - kHorizon / 4 - base_;
    for (unsigned slot = 0; slot < rows_ * kRowKeys; ++slot) {
      if (const Key key = key_of(slot); key != kAbsent)
        put(slot, key - key_for(std::min<Cycle>(shift, key >> kSlotBits)));
    }
    base_ += shift;
    for (const Entry& entry : std::exchange(beyond_horizon_, {})) enter({std::max(entry.ready, base_), entry.slot});
    find_next(now);
  }

 private:
  /// Signed, since a lead can take it below zero.
  using Key = std::int32_t;
  static constexpr unsigned kSlotBits = 8, kRowKeys = 8, kRowsAtOnce = 8;
  static constexpr Key kAbsent = std::numeric_limits<Key>::max(), kSlotMask = (1 << kSlotBits) - 1;
  static constexpr Cycle kHorizon = (kAbsent >> kSlotBits) - 1;

  using Keys [[gnu::vector_size(sizeof(Key) * kRowKeys)]] = Key;
  struct alignas(sizeof(Keys)) Row {
    Keys all{};
  };

  // Always inline: without AVX, GCC and Clang return such wide vectors in different ways.
  [[gnu::always_inline]] static Keys lesser(const Keys& a, const Keys& b) { return a < b ? a : b; }
  /// Keys up to `latest` are ready.
  [[nodiscard, gnu::always_inline]] Keys least_of(std::size_t first_row, Key latest) const {
    const Row *const keys = &keys_[first_row], *const leads = &leads_[first_row];
    const auto row = [&](unsigned at) { return keys[at].all - (leads[at].all & ~(keys[at].all > latest)); };
    const auto pair = [&](unsigned first) { return lesser(row(first), row(first + 1)); };
    return lesser(lesser(pair(0), pair(2)), lesser(pair(4), pair(6)));
  }

  static Key key_for(Cycle cycles) { return static_cast<Key>(std::min(cycles, kHorizon) << kSlotBits); }
  [[nodiscard]] Key key_of(unsigned slot) const { return reinterpret_cast<const Key*>(keys_.data())[slot]; }
  void put(unsigned slot, Key key) { reinterpret_cast<Key*>(keys_.data())[slot] = key; }
  [[nodiscard]] unsigned next_slot() const { return least_ & kSlotMask; }

  void enter(const Entry& entry) {
    Cycle ahead = entry.ready - base_;
    if (ahead > kHorizon) [[unlikely]]
      ahead = put_off(entry);
    const auto key = static_cast<Key>(ahead << kSlotBits | entry.slot);
    put(entry.slot, key);
    // With a branch, the processor goes on to the next turn before it knows this one's times.
    if (key < least_) [[unlikely]] {
      least_ = key;
      asm volatile("");
    }
  }

  /// Keeps a time that its key cannot hold, and returns the furthest that it can.
  [[gnu::cold, gnu::noinline]] Cycle put_off(Entry entry) {
    beyond_horizon_.push_back(entry);
    return kHorizon;
  }

  std::size_t rows_;
  std::vector<Row> keys_, leads_;
  Cycle base_ = 0;
  Key least_ = kAbsent;
  std::vector<Entry> beyond_horizon_;
};

}  // namespace warpsim
