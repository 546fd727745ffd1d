// How long a read that leaves an SM takes, from what L2 and DRAM have lately had to do.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "sim/arch/gpu.hpp"
#include "sim/engine/packet.hpp"

namespace warpsim {

struct MemoryLoad {
  std::uint64_t reads = 0, read_misses = 0, writes = 0, prefetches = 0;  ///< Packets.
  std::uint64_t dram_sectors = 0;

  MemoryLoad& operator+=(const MemoryLoad& other) {
    reads += other.reads;
    read_misses += other.read_misses;
    writes += other.writes;
    prefetches += other.prefetches;
    dram_sectors += other.dram_sectors;
    return *this;
  }
};

/// One SM's share of the queue before saturated slices or DRAM, during an epoch. They serve the SMs in turn, so it
/// grows with each packet that this one sends. With the same wait for all, a burst of reads would come back as a burst,
/// and the warps would fall into convoys that swing between reading and writing.
class MemoryQueue {
 public:
  MemoryQueue() = default;
  MemoryQueue(Cycle empty_at, double cycles_per_packet)
      : empty_at_(empty_at * kSteps), per_packet_(static_cast<std::uint64_t>(cycles_per_packet * kSteps)) {}

  [[nodiscard]] unsigned wait_at(Cycle now) const {
    return static_cast<unsigned>(std::max(empty_at_ / kSteps, now) - now);
  }
  /// wait_at() and add(1), after an add() at the same time.
  unsigned wait_of_next(Cycle now) {
    return static_cast<unsigned>(std::exchange(empty_at_, empty_at_ + per_packet_) / kSteps - now);
  }
  void add(unsigned packets, Cycle now) { empty_at_ = std::max(empty_at_, now * kSteps) + packets * per_packet_; }

 private:
  static constexpr std::uint64_t kSteps = 16;  ///< In a cycle.

  std::uint64_t empty_at_ = 0, per_packet_ = 0;
};

/// SMs cannot know during an epoch whether a read will hit in L2, so they use the last epoch's mix of hits and misses,
/// plus the queue that builds up when more is asked than the slices or DRAM can deliver.
class Congestion {
 public:
  explicit Congestion(const Gpu& gpu) : gpu_(gpu), unloaded_(gpu.dram.latency) {}

  /// `load` is that since the last call.
  void take(const MemoryLoad& load, Cycle now) {
    const auto real = [](std::uint64_t count) { return static_cast<double>(count); };
    if (load.reads > 0) {
      unloaded_ = real(gpu_.l2.latency * (load.reads - load.read_misses) + gpu_.dram.latency * load.read_misses) /
                  real(load.reads);
    }
    const double dram = real(load.dram_sectors * kSectorBytes) / gpu_.dram.bandwidth_gbs * gpu_.sm.clock_mhz / 1000;
    const double lookups = real(load.reads + load.prefetches);
    const double slices = (lookups + real(load.writes) * gpu_.l2.write_cycles) / gpu_.l2.slices;
    const double busy = std::max(dram, slices);
    // Real queues are finite: beyond them the SMs stall, which delays every warp alike and changes no order.
    queue_ = std::clamp(queue_ + busy - real(now - last_), 0.0, 10.0 * gpu_.dram.latency);
    cycles_per_packet_ = queue_ > 0 ? busy / std::max(lookups + real(load.writes), 1.0) : 0;
    last_ = now;
  }

  [[nodiscard]] unsigned unloaded_latency() const { return static_cast<unsigned>(unloaded_); }
  [[nodiscard]] unsigned loaded_latency() const { return static_cast<unsigned>(unloaded_ + queue_); }

  /// For each of `sms` that share it, in an epoch that begins at `start`.
  [[nodiscard]] MemoryQueue queue(Cycle start, double sms) const {
    return {start + static_cast<Cycle>(queue_), cycles_per_packet_ * sms};
  }

 private:
  const Gpu& gpu_;
  double unloaded_, queue_ = 0, cycles_per_packet_ = 0;
  Cycle last_ = 0;
};

}  // namespace warpsim
