// The queue between L1 and the crossbar. A store to a line that is still waiting in it joins that line's packet.
#pragma once

#include <algorithm>
#include <memory>

#include "sim/arch/gpu.hpp"
#include "sim/engine/packet.hpp"

namespace warpsim {

/// Packets go into the outbox at once, in order with the reads, and are amended there.
class WriteBuffer {
 public:
  /// The latest write to one line in this epoch.
  struct Entry {
    Packet* packet;
    Cycle leaves;
    std::uint32_t serial;
    SectorMask sectors;
  };

  explicit WriteBuffer(const WriteBufferSpec& spec) : spec_(spec) {}

  [[nodiscard]] bool merges() const { return spec_.lines > 0; }

  /// The lines of one store, on their way in. The buffer learns of them at its end.
  class Store {
   public:
    /// The engine issues a warp's stores back to back, where the hardware would interleave them with those of other
    /// schedulers; `sharers` counts all that take up the buffer.
    Store(WriteBuffer& buffer, Cycle now, unsigned sharers)
        : buffer_(buffer),
          now_(now),
          held_until_(now + buffer.spec_.hold_cycles),
          port_free_(std::max(buffer.port_free_, now)),
          serial_(buffer.serial_),
          sharers_(sharers) {}
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    ~Store() {
      buffer_.serial_ = serial_;
      buffer_.port_free_ = port_free_;
      buffer_.full_until_ = port_free_ - std::min(port_free_, Cycle{buffer_.spec_.lines} * kSectorsPerLine);
    }

    enum class Stage : std::uint8_t {
      kHeld,
      /// Still going into L1's data array, so that another store cannot use its line. The stores of other schedulers
      /// would take up that time.
      kCommitting,
      kGone,
    };

    [[nodiscard]] Stage stage_of(const Entry& entry) const {
      constexpr unsigned kDepthInBuffers = 3;
      const WriteBufferSpec& spec = buffer_.spec_;
      const unsigned later = serial_ - entry.serial;
      if (later >= kDepthInBuffers * spec.lines || entry.serial <= buffer_.drained_) return Stage::kGone;
      if (later * sharers_ < spec.lines && entry.leaves > now_) return Stage::kHeld;
      if (entry.leaves + spec.commit_cycles <= now_) return Stage::kGone;
      const bool commits = sharers_ == 1 && spec.commit_cycles > 0;
      return commits ? Stage::kCommitting : Stage::kGone;
    }

    /// Takes in a write, pushing out the oldest if there is no room.
    void add(Entry& entry, SectorMask sectors) {
      port_free_ += count_sectors(sectors);
      entry.serial = ++serial_;
      entry.leaves = std::max(port_free_, held_until_);
      entry.sectors = sectors;
    }
    [[nodiscard]] unsigned added() const { return serial_ - buffer_.serial_; }

   private:
    WriteBuffer& buffer_;
    Cycle now_, held_until_, port_free_;
    std::uint32_t serial_;
    unsigned sharers_;
  };

  /// The crossbar takes a sector a cycle, and the SM stalls when the buffer's worth of them is waiting.
  [[nodiscard]] Cycle accepts_from(Cycle now) const { return std::max(now, full_until_); }

  /// Lets everything leave.
  void drain() { drained_ = serial_; }
  void start_epoch() { drained_ = serial_ = 0; }

 private:
  WriteBufferSpec spec_;
  std::uint32_t serial_ = 0, drained_ = 0;
  Cycle port_free_ = 0, full_until_ = 0;
};

/// The entries of one SM in one epoch, numbered from 1. L1 keeps the number with the line, where it outlives the entry.
class WriteLog {
 public:
  /// Before each SM's epoch. The memory is first taken here, so that each thread waits only for its own.
  void clear() {
    if (!entries_) entries_ = std::make_unique_for_overwrite<WriteBuffer::Entry[]>(kCapacity);
    count_ = 0;
  }

  /// Returns the new entry's number.
  unsigned add() { return count_++ % kCapacity + 1; }
  WriteBuffer::Entry& operator[](unsigned number) { return entries_[number - 1]; }
  [[nodiscard]] bool has(unsigned number) const { return number - 1 < count_; }

 private:
  /// More than the crossbar takes from an SM in an epoch.
  static constexpr unsigned kCapacity = 16384;

  std::uint32_t count_ = 0;
  std::unique_ptr<WriteBuffer::Entry[]> entries_;
};

}  // namespace warpsim
