#include "sim/engine/packet_queue.hpp"

#include <algorithm>

#include "sim/core/prefetch.hpp"

namespace warpsim {

void PacketQueues::reset(std::size_t queues) {
  for (std::size_t queue = 0; queue < ends_.size(); ++queue) pages_[queue].clear();
  if (pages_.size() < queues) pages_.resize(queues);
  ends_.assign(queues, {});
  used_ = 0;
}

void PacketQueues::turn_page(End& end) {
  constexpr std::size_t kPagesAtOnce = 32;
  if (used_ == stock_.size()) {
    for (PacketPage& page : std::span(arena_->allocate<PacketPage>(kPagesAtOnce), kPagesAtOnce))
      stock_.push_back(&page);
  }
  PacketPage* const page = stock_[used_++];
  // A queue that has just had a byte mask will soon have more.
  if (end.next != nullptr && end.next[-1].is(Packet::kMasked)) prefetch_for_writing(&page->masks, sizeof page->masks);
  pages_[&end - ends_.data()].push_back(page);
  end = {page->packets.data(), page->packets.data() + PacketPage::kPackets};
  if (used_ < stock_.size()) prefetch_for_writing(&stock_[used_]->packets, sizeof page->packets);
}

void PacketQueues::list(std::size_t queue, std::size_t first, std::size_t end,
                        std::vector<std::span<Packet>>& stretches) const {
  while (first < end) {
    const std::size_t offset = first % PacketPage::kPackets,
                      count = std::min(end - first, PacketPage::kPackets - offset);
    stretches.emplace_back(&pages_[queue][first / PacketPage::kPackets]->packets[offset], count);
    first += count;
  }
}

}  // namespace warpsim
