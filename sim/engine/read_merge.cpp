#include "sim/engine/read_merge.hpp"

#include <array>
#include <utility>

namespace warpsim {

ReadMerge::ReadMerge(const Gpu& gpu)
    : tickets_(gpu),
      most_(gpu.l2.merged_reads),
      fetch_bytes_(gpu.l2.fetch),
      hit_ticks_(gpu.l2.merge_hit_cycles / ReadTickets::kCyclesPerTick),
      fill_ticks_(gpu.l2.merge_cycles / ReadTickets::kCyclesPerTick) {}

void ReadMerge::note_repeat(std::uint32_t& stamp, const Packet& packet, std::uint32_t read) {
  const auto bit_of = [](std::uint32_t each) { return static_cast<std::uint16_t>(1U << (each & kAllSectors)); };
  const std::uint32_t before = stamp >= kListed ? lists_[stamp - kListed].stamp : stamp;
  // A line that was only written has no read in its stamp.
  if (most_ == 1 || !ReadTickets::same_reader(before, read) || (before & kAllSectors) == 0) {
    stamp = read | fetched_before(before, read);
    return;
  }
  if (stamp < kListed) {
    stamp = kListed + static_cast<std::uint32_t>(lists_.size());
    lists_.push_back({&stamp, before, static_cast<std::uint32_t>(reads_.size()), bit_of(before), false});
    reads_.push_back({nullptr, before, 0});
  }
  List& list = lists_[stamp - kListed];
  list.stamp |= read & kFetched;
  list.repeats |= (list.masks & bit_of(read)) != 0;
  list.masks |= bit_of(read);
  reads_.push_back({&packet, read, std::exchange(list.last, static_cast<std::uint32_t>(reads_.size()))});
}

std::span<const Packet* const> ReadMerge::settle() {
  merged_.clear();
  for (std::uint32_t index = 0; index < lists_.size(); ++index) {
    const List& list = lists_[index];
    if (*list.place == kListed + index) *list.place = list.stamp;
    if (list.repeats) merge(list);
  }
  lists_.clear();
  reads_.clear();
  return merged_;
}

void ReadMerge::merge(const List& list) {
  in_order_.clear();
  for (std::uint32_t index = list.last;; index = reads_[index].previous) {
    in_order_.push_back(std::uint64_t{ReadTickets::tick_of(reads_[index].stamp)} << 32 | index);
    if (reads_[index].packet == nullptr) break;
  }
  std::ranges::sort(in_order_);

  SectorMask unasked = list.stamp >> kFetchedShift & kAllSectors;
  std::array<unsigned, kSectorsPerLine> arrival{};
  struct {
    SectorMask sectors = 0;
    unsigned reply = 0, members = 0;
    std::uint32_t served_first = 0;  ///< The one member that may have missed.
  } open;
  for (const std::uint64_t key : in_order_) {
    const auto tick = static_cast<unsigned>(key >> 32), index = static_cast<std::uint32_t>(key);
    const SectorMask sectors = reads_[index].stamp & kAllSectors, fetched = unasked & widen(sectors, fetch_bytes_);
    for_each_bit(fetched, [&](unsigned sector) { arrival[sector] = tick + fill_ticks_; });
    unasked &= ~fetched;
    if (open.members == 0 || tick > open.reply) {
      open = {sectors, tick + hit_ticks_, 1, index};
      for_each_bit(sectors, [&](unsigned sector) { open.reply = std::max(open.reply, arrival[sector]); });
    } else if (sectors == open.sectors) {
      merged_.push_back(reads_[std::max(index, open.served_first)].packet);
      open.served_first = std::min(index, open.served_first);
      if (++open.members == most_) open.members = 0;
    } else {
      open.members = 0;
    }
  }
}

}  // namespace warpsim
