// What an SM sends to L2.
#pragma once

#include <cstdint>

#include "sim/memory/line.hpp"

namespace warpsim {

/// SM cycles since the launch.
using Cycle = std::uint64_t;

/// Sectors of one L2 line. Every packet goes from one core's cache to another's, so it is kept to 16 bytes.
struct Packet {
  enum Flag : unsigned {
    kWrite = 1 << 4,
    kAtomic = 1 << 5,
    kSystem = 1 << 6,
    kEvictFirst = 1 << 7,
    kMasked = 1 << 8,     ///< Not all bytes of its sectors are meant: see PacketPage.
    kWholeLine = 1 << 9,  ///< A read whose miss fetches all of the line.
    kPrefetch = 1 << 10,  ///< Brings the line to its home partition, and gets no reply.
    /// Both: the other line of a 256-byte fetch, which costs nothing if it is there already.
    kPartner = kWholeLine | kPrefetch,
  };
  static constexpr unsigned kNearShift = 12, kTagShift = 16;

  /// From the top: the tag, the SM's partition, the flags and the sectors.
  std::uint64_t header;
  std::uint32_t row;  ///< In the Ledger.
  /// A read's ticket from ReadTickets. A write also stands for its site's later ones to that line from that SM in this
  /// epoch, which are sure to find it: this counts them all in its upper half, and their sectors in the lower.
  std::uint32_t detail;

  static constexpr std::uint32_t kOneWrite = 1 << 16;

  [[nodiscard]] std::uint64_t tag() const { return header >> kTagShift; }
  [[nodiscard]] unsigned near() const { return static_cast<std::uint16_t>(header) >> kNearShift; }
  [[nodiscard]] bool is(unsigned flags) const { return (header & flags) != 0; }
  [[nodiscard]] SectorMask sectors() const { return header & kAllSectors; }
  [[nodiscard]] unsigned writes() const { return detail / kOneWrite; }
  [[nodiscard]] unsigned written_sectors() const { return detail % kOneWrite; }
};

}  // namespace warpsim
