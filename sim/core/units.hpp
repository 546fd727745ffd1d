// The sizes that every GPU from Kepler on shares, and the small value types built on them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace warpsim {

using Address = std::uint64_t;
/// Global addresses are below this.
inline constexpr Address kGlobalAddressLimit = Address{1} << 48;
/// Bit i stands for lane i.
using LaneMask = std::uint32_t;

inline constexpr unsigned kWarpSize = 32;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};
inline constexpr unsigned kSectorBytes = 32;
inline constexpr unsigned kLineBytes = 128;
inline constexpr unsigned kSectorsPerLine = kLineBytes / kSectorBytes;
inline constexpr std::uint64_t kKiB = 1024, kMiB = 1024 * kKiB, kGiB = 1024 * kMiB;

/// One 64-bit value for each lane of a warp.
using Lanes = std::array<std::uint64_t, kWarpSize>;

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t unit) { return (value + unit - 1) / unit; }
constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) { return divide_up(value, unit) * unit; }

/// Lanes 0 to count - 1.
constexpr LaneMask first_lanes(unsigned count) { return count >= kWarpSize ? kAllLanes : (LaneMask{1} << count) - 1; }

/// Calls `visit(index)` for each set bit, lowest first.
template <class Visit>
constexpr void for_each_bit(std::uint32_t mask, Visit&& visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<unsigned>(std::countr_zero(mask)));
}

/// The shape of a grid or a block, or a position in one. Linear indices run x fastest.
struct Dim3 {
  std::uint32_t x = 1, y = 1, z = 1;

  [[nodiscard]] constexpr std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  [[nodiscard]] constexpr std::uint64_t index_of(Dim3 at) const { return (std::uint64_t{at.z} * y + at.y) * x + at.x; }
  [[nodiscard]] constexpr Dim3 position_of(std::uint64_t index) const {
    return {static_cast<std::uint32_t>(index % x), static_cast<std::uint32_t>(index / x % y),
            static_cast<std::uint32_t>(index / x / y)};
  }
  friend constexpr bool operator==(Dim3, Dim3) = default;
};

}  // namespace warpsim
