// Carries what the SMs send during one epoch to L2.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/core/prefetch.hpp"
#include "sim/engine/packet_queue.hpp"

namespace warpsim {

/// The packets of the SMs that one thread ran, in a queue for each range of L2's sets. Ranges share nothing, so they
/// are served on different threads and in any order, and how many there are changes no result.
class Outbox {
 public:
  explicit Outbox(Arena& arena) : queues_(arena) {}

  /// For this set of L2. The caller fills it in.
  Packet& add(unsigned set) { return queues_.add(set * scale_ >> 32); }

  /// Only for an observer, with which there is one range: each packet's RequestEvent::serial.
  std::vector<std::uint64_t> requests;

 private:
  friend class Crossbar;

  std::uint64_t round_ = 0, scale_ = 0;  ///< The crossbar's, when it was last connected.
  PacketQueues queues_;
  // A batch is the packets of SMs that follow each other in the order.
  std::vector<std::size_t> first_places_;  ///< By batch.
  std::vector<std::size_t> starts_;        ///< In the queues, by batch and range.
  std::optional<std::size_t> next_place_;  ///< Of the SM that would join the last batch.
};

/// The packets for one range of sets, in SM order: stretches that each lie within a page.
using Delivery = std::span<const std::span<Packet>>;

/// Walks through a delivery, and asks ahead for its pages.
class PacketCursor {
 public:
  explicit PacketCursor(Delivery delivery) : rest_(delivery) {}

  /// Null after the last.
  Packet* take() {
    while (next_ == end_) [[unlikely]] {
        if (rest_.empty()) return nullptr;
        next_ = rest_.front().data();
        end_ = next_ + rest_.front().size();
        rest_ = rest_.subspan(1);
        if (!rest_.empty()) prefetch_for_now(rest_.front().data(), rest_.front().size_bytes());
      }
    return next_++;
  }

 private:
  Delivery rest_;
  Packet *next_ = nullptr, *end_ = nullptr;
};

/// Puts the threads' packets back into SM order.
class Crossbar {
 public:
  /// Starts an epoch in which the `sets` of a partition are divided into so many ranges. All outboxes count as empty.
  void reset(unsigned ranges, unsigned sets);
  [[nodiscard]] unsigned ranges() const { return ranges_; }

  /// What the outbox gets next is from the SM that has this place in the epoch's order. Only if it is kept `apart`
  /// can sent_by() find its packets. Thread-safe.
  void connect(std::size_t place, Outbox& outbox, bool apart = false) const;
  /// After the SMs have run. The outbox stays as it is until reset().
  void collect(const Outbox& outbox);
  /// These two are thread-safe.
  void deliver(std::size_t range, std::vector<std::span<Packet>>& delivery) const;
  void sent_by(std::size_t place, std::vector<std::span<Packet>>& sent) const;

 private:
  struct Batch {
    std::size_t first_place = 0;
    const Outbox* outbox = nullptr;
    std::size_t number = 0;  ///< In its outbox.
  };

  void list(const Batch& batch, std::size_t range, std::vector<std::span<Packet>>& stretches) const;

  std::uint64_t round_ = 0;
  unsigned ranges_ = 1;
  std::uint64_t scale_ = 0;     ///< Ranges for each set, in parts of 2^32.
  std::vector<Batch> batches_;  ///< In SM order.
};

}  // namespace warpsim
