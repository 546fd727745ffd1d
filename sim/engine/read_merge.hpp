// Reads of the same sectors from the SMs of one GPC, close in time, become one look-up in L2.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/engine/packet.hpp"
#include "sim/engine/topology.hpp"

namespace warpsim {

/// Says who reads, and when. From the top: a clear bit, the epoch, the GPC, the tick, and eight clear bits.
class ReadTickets {
 public:
  static constexpr unsigned kCyclesPerTick = 16, kTickShift = 8, kLastTick = 511, kGpcShift = 17;

  explicit ReadTickets(const Gpu& gpu)
      : epoch_shift_(kGpcShift + static_cast<unsigned>(std::bit_width(Topology(gpu).gpcs() - 1))) {}

  /// For ticket().
  [[nodiscard]] std::uint32_t reader(std::uint64_t epoch, unsigned gpc) const {
    return static_cast<std::uint32_t>(epoch << epoch_shift_ | gpc << kGpcShift) & ~0U >> 1;
  }
  static std::uint32_t ticket(std::uint32_t reader, std::uint64_t cycles_into_epoch) {
    return reader | static_cast<std::uint32_t>(std::min<std::uint64_t>(cycles_into_epoch / kCyclesPerTick, kLastTick))
                        << kTickShift;
  }

  static unsigned tick_of(std::uint32_t ticket) { return ticket >> kTickShift & kLastTick; }
  static bool same_reader(std::uint32_t one, std::uint32_t other) { return (one ^ other) >> kGpcShift == 0; }
  [[nodiscard]] bool same_epoch(std::uint32_t one, std::uint32_t other) const {
    return (one ^ other) >> epoch_shift_ == 0;
  }

 private:
  unsigned epoch_shift_;
};

/// A GPC remembers one read of a line until its reply comes, which takes longer if the sectors are on their way from
/// DRAM. Reads of just the same sectors join it, and the one reply is multicast. A read of any others ends that, and is
/// not remembered itself.
///
/// So the order in time decides, but L2 serves an epoch SM by SM. It therefore looks up every read and notes it here,
/// and afterwards takes back those that merged. Most lines are read once by a GPC, and cost only their stamp: the
/// ticket, then the sectors that were fetched in this epoch, then those read. From the second read on, the stamp names
/// a list.
class ReadMerge {
 public:
  explicit ReadMerge(const Gpu& gpu);

  /// `stamp` is the line's, and stays where it is until settle().
  void note(std::uint32_t& stamp, const Packet& packet, bool tag_hit, SectorMask fetched) {
    const std::uint32_t read = packet.detail | fetched << kFetchedShift | packet.sectors();
    if (!tag_hit) {
      stamp = read;
    } else if (stamp >= kListed || ReadTickets::same_reader(stamp, read)) {
      note_repeat(stamp, packet, read);
    } else {
      stamp = read | fetched_before(stamp, read);
    }
  }

  /// Of the reads noted since the last call, those that needed no look-up. All of them hit.
  std::span<const Packet* const> settle();

 private:
  static constexpr std::uint32_t kListed = 1U << 31, kFetchedShift = 4, kFetched = kAllSectors << kFetchedShift;

  struct Read {
    const Packet* packet;    ///< Null for the first of its list, which is never taken back.
    std::uint32_t stamp;     ///< As if it were the first.
    std::uint32_t previous;  ///< In its list.
  };
  /// The reads of one line by one GPC.
  struct List {
    std::uint32_t* place;  ///< Of the line's stamp.
    std::uint32_t stamp;   ///< What that would be without the list.
    std::uint32_t last;
    std::uint16_t masks;  ///< A bit for each SectorMask that has been read.
    bool repeats;         ///< Whether one of those came twice.
  };

  /// The epoch is a toss-up, so this takes no branch.
  [[nodiscard]] std::uint32_t fetched_before(std::uint32_t stamp, std::uint32_t read) const {
    return stamp & kFetched * unsigned{tickets_.same_epoch(stamp, read)};
  }
  void note_repeat(std::uint32_t& stamp, const Packet& packet, std::uint32_t read);
  void merge(const List& list);

  ReadTickets tickets_;
  unsigned most_, fetch_bytes_, hit_ticks_, fill_ticks_;
  std::vector<Read> reads_;
  std::vector<List> lists_;
  std::vector<std::uint64_t> in_order_;  ///< Of one list: the tick, then the index in reads_.
  std::vector<const Packet*> merged_;
};

}  // namespace warpsim
