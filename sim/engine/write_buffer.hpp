// The queue between L1 and the crossbar. A store to a line that is still waiting in it joins that line's packet.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "sim/arch/gpu.hpp"
#include "sim/engine/packet.hpp"
#include "sim/engine/store_run.hpp"

namespace warpsim {

/// Packets go into the outbox at once, in order with the reads, and are amended there.
class WriteBuffer {
 public:
  /// The latest write to one line in this epoch.
  struct Entry {
    Packet* packet;
    Cycle leaves;
    std::uint32_t serial;
    std::uint16_t written;  ///< StoreRun::clock() of the latest store that it holds.
    SectorMask sectors;
  };

  WriteBuffer(const Gpu& gpu, unsigned sm) : spec_(gpu.l1.write_buffer), run_(sm, gpu.sm.schedulers) {}

  [[nodiscard]] bool merges() const { return spec_.lines > 0; }

  /// Before the first store of a burst. See StoreRun::start().
  void start_run(Cycle due) {
    run_.start(due);
    before_run_ = serial_;
    if (run_.leads()) before_group_ = serial_;
  }
  StoreRun& run() { return run_; }

  /// The lines of one store, on their way in.
  class Store {
   public:
    Store(WriteBuffer& buffer, Cycle now)
        : buffer_(buffer),
          now_(std::max(now, buffer.run_.own_time())),
          held_until_(now_ + buffer.spec_.hold_cycles),
          port_free_(std::max(buffer.port_free_, now)),
          serial_(buffer.serial_),
          written_(buffer.run_.clock()) {}

    /// After the last.
    void finish() const {
      buffer_.serial_ = serial_;
      buffer_.port_free_ = port_free_;
      buffer_.full_until_ = port_free_ - std::min(port_free_, Cycle{buffer_.spec_.lines} * kSectorsPerLine);
    }

    enum class Stage : std::uint8_t {
      kHeld,
      kCommitting,  ///< On its way out of L1's data array, so that another store cannot use its line.
      kGone,
    };

    [[nodiscard]] Stage stage_of(const Entry& entry) const {
      constexpr unsigned kDepthInBuffers = 3;
      const WriteBufferSpec& spec = buffer_.spec_;
      const unsigned later = serial_ - entry.serial;
      if (later >= kDepthInBuffers * spec.lines) return Stage::kGone;
      if (entry.serial > buffer_.before_run_) return stage_in_run(entry, later < spec.lines);
      if (later < spec.lines && entry.leaves > now_) return Stage::kHeld;
      if (entry.serial > buffer_.before_group_ && buffer_.run_.store_is_short()) return Stage::kHeld;
      return spec.commit_cycles > 0 && entry.leaves + spec.commit_cycles > now_ ? Stage::kCommitting : Stage::kGone;
    }

    /// Merges a write into an entry that is held. Returns the sectors that this adds.
    SectorMask join(Entry& entry, SectorMask sectors) const {
      entry.written = written_;
      return sectors & ~std::exchange(entry.sectors, entry.sectors | sectors);
    }

    /// Takes in a write, pushing out the oldest if there is no room.
    void add(Entry& entry, SectorMask sectors) {
      port_free_ += count_sectors(sectors);
      entry.serial = ++serial_;
      entry.leaves = std::max(port_free_, held_until_);
      entry.written = written_;
      entry.sectors = sectors;
    }
    [[nodiscard]] unsigned added() const { return serial_ - buffer_.serial_; }

   private:
    /// On an H100, a line leaves when no store has joined it for about 8 cycles. The SM's clock is too coarse for that,
    /// so between runs the longer WriteBufferSpec::hold_cycles stands for it.
    [[nodiscard]] Stage stage_in_run(const Entry& entry, bool fits) const {
      constexpr unsigned kIdleCycles = 8, kLeavingCycles = 4;
      const WriteBufferSpec& spec = buffer_.spec_;
      const unsigned idle = buffer_.run_.cycles_since(entry.written), held = std::min(kIdleCycles, spec.hold_cycles);
      if (fits && idle < held) return Stage::kHeld;
      return spec.commit_cycles > 0 && idle < held + kLeavingCycles ? Stage::kCommitting : Stage::kGone;
    }

    WriteBuffer& buffer_;
    Cycle now_, held_until_, port_free_;
    std::uint32_t serial_;
    std::uint16_t written_;
  };

  /// The crossbar takes a sector a cycle, and the SM stalls when the buffer's worth of them is waiting.
  [[nodiscard]] Cycle accepts_from(Cycle now) const { return std::max(now, full_until_); }

  void start_epoch() { before_run_ = before_group_ = serial_ = 0; }

 private:
  WriteBufferSpec spec_;
  StoreRun run_;
  std::uint32_t serial_ = 0;
  /// The last entry before this run, and before those that go side by side with it.
  std::uint32_t before_run_ = 0, before_group_ = 0;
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
