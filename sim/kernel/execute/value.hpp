// One value for each lane of a warp, in the most compact form that is exact.
#pragma once

#include <cstdint>
#include <memory>

#include "sim/core/units.hpp"
#include "sim/kernel/compile/program.hpp"

namespace warpsim::ir {

/// Lanes that were not active when it was computed may hold anything.
struct alignas(32) Value {
  enum Shape : std::uint8_t {
    kAffine = 0,  ///< Lane i holds base + i * stride, modulo 2^64.
    /// Lane i holds base + row[i] * stride, where the row is a fixed pattern of numbers from 0 to `top`. Whatever is
    /// linear in the thread indices of a 16x16 block, or in a swizzled index, stays in this shape.
    kPatterned = 1,
    kBits = 2,  ///< Lane i holds bit i of base.
    kRow = 4,
  };
  static constexpr std::uint32_t kHighestTop = 1 << 24;

  std::uint64_t base = 0, stride = 0;
  const Lanes* row = nullptr;
  std::uint32_t top = kWarpSize - 1;
  Shape shape = kAffine;

  static Value of(const Lanes& lanes) { return {.row = &lanes, .shape = kRow}; }
  /// 1 in the lanes of `set`.
  static Value of_bits(LaneMask set, LaneMask active) {
    set &= active;
    return set == 0 || set == active ? Value{set != 0 ? 1U : 0U} : Value{.base = set, .shape = kBits};
  }
  /// This linear value's pattern, with another base and stride.
  [[nodiscard]] Value with(std::uint64_t new_base, std::uint64_t new_stride) const {
    return {new_base, new_stride, row, top, shape};
  }

  [[nodiscard]] bool uniform() const { return (shape | stride) == 0; }
  [[nodiscard]] bool linear() const { return shape <= kPatterned; }
  /// Whether it is linear and far from overflow, so that every lane lies between `base` and far_end().
  [[nodiscard]] bool monotonic() const {
    constexpr std::uint64_t kBase = std::uint64_t{1} << 61, kStride = kBase / kHighestTop;
    return linear() && base + kBase < 2 * kBase && stride + kStride < 2 * kStride;
  }
  [[nodiscard]] std::uint64_t far_end() const { return base + top * stride; }

  [[nodiscard]] std::uint64_t operator[](unsigned lane) const {
    if (linear()) return base + (shape == kAffine ? lane : (*row)[lane]) * stride;
    return shape == kRow ? (*row)[lane] : base >> lane & 1;
  }
  friend bool operator==(const Value&, const Value&) = default;
};

/// Slots, each with a row of its own. Many kernels have only regular values, so rows are made when one is asked for.
class SlotFile {
 public:
  explicit SlotFile(std::size_t slots) : values_(std::make_unique<Value[]>(slots)), size_(slots) {}

  [[nodiscard]] Value* values() { return values_.get(); }
  [[nodiscard]] const Value* values() const { return values_.get(); }
  [[nodiscard]] Lanes& row(std::size_t slot) {
    if (!rows_) [[unlikely]]
      rows_ = std::make_unique_for_overwrite<AlignedRow[]>(size_);
    return rows_[slot].lanes;
  }

 private:
  struct alignas(64) AlignedRow {
    Lanes lanes;
  };
  std::unique_ptr<Value[]> values_;
  std::unique_ptr<AlignedRow[]> rows_;
  std::size_t size_;
};

/// What one warp's steps can read.
struct Banks {
  std::array<const Value*, 3> first{};  ///< By Bank.
  const Value& operator[](Ref ref) const { return first[ref.bank][ref.slot]; }
};

}  // namespace warpsim::ir
