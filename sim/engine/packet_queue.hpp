// Where packets wait between an SM and L2.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "sim/engine/packet.hpp"
#include "sim/memory/arena.hpp"

namespace warpsim {

/// Few packets need a byte mask, so the masks lie apart, where they take no room in the processor's caches.
struct alignas(64) PacketPage {
  /// An odd number of the processor's lines, so that pages do not all begin in the same few of its sets.
  static constexpr std::size_t kPackets = 68;

  std::array<Packet, kPackets> packets;
  std::array<ByteMask, kPackets> masks;

  /// Of a packet in a page. It means something only if the packet is Packet::kMasked.
  static ByteMask& mask_of(Packet& packet) {
    static_assert(sizeof(Packet) == sizeof(ByteMask));
    return *reinterpret_cast<ByteMask*>(reinterpret_cast<std::byte*>(&packet) + offsetof(PacketPage, masks));
  }
};

/// Numbered queues of packets, which stay where they are until the next reset().
class PacketQueues {
 public:
  /// `arena` outlives them. Threads share it, since each mapping that is made or undone interrupts them all.
  explicit PacketQueues(Arena& arena) : arena_(&arena) {}

  /// Makes so many empty queues, and keeps the pages for them.
  void reset(std::size_t queues);

  [[nodiscard]] std::size_t size_of(std::size_t queue) const {
    return pages_[queue].size() * PacketPage::kPackets - (ends_[queue].limit - ends_[queue].next);
  }

  /// The caller fills it in.
  Packet& add(std::size_t queue) {
    End& end = ends_[queue];
    if (end.next == end.limit) [[unlikely]]
      turn_page(end);
    return *end.next++;
  }

  /// Appends the queue's packets from `first` up to `end`, a page at a time.
  void list(std::size_t queue, std::size_t first, std::size_t end, std::vector<std::span<Packet>>& stretches) const;

 private:
  /// The room on a queue's last page.
  struct End {
    Packet *next = nullptr, *limit = nullptr;
  };

  [[gnu::cold, gnu::noinline]] void turn_page(End& end);

  std::vector<End> ends_;
  std::vector<std::vector<PacketPage*>> pages_;  ///< By queue.
  Arena* arena_;
  std::vector<PacketPage*> stock_;
  std::size_t used_ = 0;  ///< Of the stock.
};

}  // namespace warpsim
