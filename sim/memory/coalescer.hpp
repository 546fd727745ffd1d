// Turns the addresses of a warp's lanes into the lines and sectors that they touch.
#pragma once

#include <array>
#include <span>

#include "sim/memory/line.hpp"

namespace warpsim {

/// The lines of one request, in the order of the lanes that first touch them. Each lane adds at most one.
class Footprint {
 public:
  [[nodiscard]] std::span<const LineAccess> lines() const { return {lines_.data(), size_}; }
  [[nodiscard]] unsigned sectors() const { return sectors_; }
  [[nodiscard]] unsigned bytes() const { return bytes_; }

  void clear() { size_ = sectors_ = bytes_ = 0; }

  /// Appends the lines of these lanes. They merge with each other, but not with lines already here.
  void add(const Lanes& addresses, LaneMask mask, unsigned width);

  /// The same for atomics. L2 applies one operation per word in a packet, so each of L1's tag banks makes passes over
  /// its lanes. A pass serves the line of the first that is left, but no lane whose place in its line is that of an
  /// earlier one in the bank, whatever that one's line.
  void add_atomics(const Lanes& addresses, LaneMask mask, unsigned width);

  void move_up(std::uint64_t lines);

 private:
  unsigned size_ = 0, sectors_ = 0, bytes_ = 0;
  std::array<LineAccess, kWarpSize> lines_;
};

/// Whether lanes come back to a line after another. Only then do an atomic's packets depend on its lines' tag banks.
bool lines_interleave(const Lanes& addresses, LaneMask mask);

/// Where a thread's byte of local memory lies in its warp's area: 32-bit words are interleaved by lane, so lanes
/// that use the same offset share one line.
constexpr Address interleave_local(Address offset, unsigned lane) {
  return offset / 4 * kLineBytes + 4 * lane + offset % 4;
}

}  // namespace warpsim
