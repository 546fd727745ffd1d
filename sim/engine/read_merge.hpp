// Reads of the same sectors from the SMs of one GPC, close in time, become one look-up in L2.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "sim/engine/topology.hpp"
#include "sim/memory/line.hpp"

namespace warpsim {

/// Others can join a read until its reply comes, which takes longer if the line is still on its way from DRAM. The one
/// reply is multicast to them all.
///
/// A line's stamp holds, from the top: the epoch and GPC of its latest read; whether it was filled in that epoch; the
/// time of that read; and, in two bits for each sector, how many more may join.
class ReadMerge {
 public:
  explicit ReadMerge(const Gpu& gpu)
      : joiners_(gpu.l2.merged_reads - 1),
        epoch_shift_(kGpcShift + static_cast<unsigned>(std::bit_width(Topology(gpu).gpcs() - 1))),
        hit_ticks_(gpu.l2.merge_hit_cycles / kCyclesPerTick),
        fill_ticks_(gpu.l2.merge_cycles / kCyclesPerTick) {}

  /// For ticket().
  [[nodiscard]] std::uint32_t reader(std::uint64_t epoch, unsigned gpc) const {
    return static_cast<std::uint32_t>(epoch << epoch_shift_ | gpc << kGpcShift);
  }
  /// Says who reads, and when.
  static std::uint32_t ticket(std::uint32_t reader, std::uint64_t cycles_into_epoch) {
    return reader | static_cast<std::uint32_t>(std::min<std::uint64_t>(cycles_into_epoch / kCyclesPerTick, kLastTick))
                        << kTickShift;
  }

  /// The stamp of a line that this read has brought in.
  [[nodiscard]] std::uint32_t first(std::uint32_t ticket, SectorMask sectors) const {
    return ticket | kFilling | joiners_ * kTwoBitsEach[sectors];
  }

  /// Whether a read joins those in `stamp`; if not, it becomes one of them. For `in_step`, see Packet.
  bool joins(std::uint32_t& stamp, std::uint32_t ticket, SectorMask sectors, bool in_step, bool missed) const {
    const unsigned wanted = kTwoBitsEach[sectors];
    // The epoch is a toss-up, so this takes no branch.
    const unsigned filling =
        kFilling * unsigned{missed} | (stamp & kFilling * unsigned{(stamp ^ ticket) >> epoch_shift_ == 0});
    unsigned room = 0;
    if ((stamp ^ ticket) >> kGpcShift == 0) {
      const unsigned tick = ticket >> kTickShift & kLastTick, earlier = stamp >> kTickShift & kLastTick;
      // An SM that walks along the line has left the time of its last step only.
      const unsigned steps = std::max(1U, count_sectors((stamp | stamp >> 1) & 0x55) / count_sectors(sectors));
      const unsigned window = (filling != 0 ? fill_ticks_ : hit_ticks_) * (in_step ? 2 : 1) * steps;
      if (std::max(tick, earlier) - std::min(tick, earlier) <= window) room = stamp & 0xff;
      // A read of three sectors has not been seen to merge.
      if (((room | room >> 1) & wanted) == wanted && !missed && count_sectors(sectors) != 3) {
        stamp -= wanted;
        return true;
      }
      room &= ~(3 * wanted);
    }
    stamp = ticket | filling | room | joiners_ * wanted;
    return false;
  }

 private:
  static constexpr unsigned kCyclesPerTick = 16, kTickShift = 8, kLastTick = 511, kFilling = 1 << 17, kGpcShift = 18;
  static constexpr std::array<std::uint8_t, 16> kTwoBitsEach = {0x00, 0x01, 0x04, 0x05, 0x10, 0x11, 0x14, 0x15,
                                                                0x40, 0x41, 0x44, 0x45, 0x50, 0x51, 0x54, 0x55};
  unsigned joiners_, epoch_shift_, hit_ticks_, fill_ticks_;
};

}  // namespace warpsim
