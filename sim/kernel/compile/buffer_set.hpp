// The buffers that a value may point into.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

#include "sim/kernel/ir.hpp"

namespace warpsim::ir {

/// A bit for each of the first buffers, one for all the rest, one for the mbarriers, and one for a value that came out
/// of memory.
class BufferSet {
 public:
  static constexpr unsigned kGroups = 63;

  BufferSet() = default;
  explicit BufferSet(BufferId id) : bits_(std::uint64_t{1} << std::min(static_cast<unsigned>(id), kRest)) {}
  /// See Access::mbarrier.
  static BufferSet mbarriers() { return from_bits(std::uint64_t{1} << (kRest + 1)); }
  /// A loaded value: it may be an index, or a pointer to anything.
  static BufferSet loaded() { return from_bits(kLoaded); }

  [[nodiscard]] bool empty() const { return bits_ == 0; }
  /// Whether the value is known to derive from the addresses of its buffers.
  [[nodiscard]] bool known() const { return bits_ != 0 && (bits_ & kLoaded) == 0; }
  [[nodiscard]] bool contains(BufferId id) const { return !(*this & BufferSet(id)).empty(); }
  [[nodiscard]] std::optional<BufferId> only() const {
    const auto first = static_cast<unsigned>(std::countr_zero(bits_));
    return std::has_single_bit(bits_) && first < kRest ? std::optional(BufferId{first}) : std::nullopt;
  }

  /// For a sum of two values: what was loaded and then added to a pointer is an index.
  [[nodiscard]] BufferSet plus(BufferSet other) const {
    const std::uint64_t both = bits_ | other.bits_;
    return from_bits(known() || other.known() ? both & ~kLoaded : both);
  }

  /// Calls `visit(group)`, where group < kGroups, for each bit that stands for buffers.
  template <class Visit>
  void for_each_group(Visit&& visit) const {
    for (std::uint64_t left = bits_ & ~kLoaded; left != 0; left &= left - 1) {
      visit(static_cast<unsigned>(std::countr_zero(left)));
    }
  }

  friend BufferSet operator|(BufferSet a, BufferSet b) { return from_bits(a.bits_ | b.bits_); }
  friend BufferSet operator&(BufferSet a, BufferSet b) { return from_bits(a.bits_ & b.bits_); }
  BufferSet& operator|=(BufferSet other) { return *this = *this | other; }
  friend bool operator==(BufferSet, BufferSet) = default;

 private:
  static constexpr unsigned kRest = kGroups - 2;
  static constexpr std::uint64_t kLoaded = std::uint64_t{1} << kGroups;
  static BufferSet from_bits(std::uint64_t bits) {
    BufferSet set;
    set.bits_ = bits;
    return set;
  }

  std::uint64_t bits_ = 0;
};

}  // namespace warpsim::ir
