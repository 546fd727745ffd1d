// How long each epoch is. Longer ones are cheaper to simulate, but a free block slot waits for the next.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "sim/engine/context.hpp"

namespace warpsim {

class Pace {
 public:
  static constexpr Cycle kShortest = 512;

  struct Blocks {
    std::uint64_t started = 0, finished = 0;
    bool all_started = false;
  };

  /// Blocks that communicate see each other's writes only between epochs, and must start strictly in order. Those that
  /// are `placed` each have their SM. Neither kind can be reserved.
  Pace(const Gpu& gpu, bool communicating, bool placed)
      : sms_(gpu.sm.count), l2_sectors_(gpu.l2.size / kSectorBytes), communicating_(communicating), placed_(placed) {}

  /// For a sample whose blocks live so many times less than the launch's. While a slot waits for the next epoch, the
  /// SM's other blocks catch up with it. Epochs must shrink with the blocks, or that would keep them in step long after
  /// the launch's have drifted apart. That ends when the last block has started: short epochs merge more reads in L2.
  void shorten(double times) {
    shortened_ = times > 1;
    long_ = std::max(kShortest, static_cast<Cycle>(kLong / times));
  }

  /// The earliest start of a block in a slot that became free at this time. Shortened blocks are scattered more by
  /// chance than whole ones, so their slots all wait equally long.
  [[nodiscard]] Cycle restart_of(Cycle free_since) const {
    return shortened_ && free_since > 0 ? free_since + last_length_ : 0;
  }

  /// For the dispatcher, in the next epoch.
  [[nodiscard]] unsigned reserved_sweeps() const { return reserved_sweeps_; }

  /// The length of the epoch after this one, in which a read will take about `latency`, queues included.
  Cycle after(const Epoch& epoch, const Blocks& blocks, const MemoryLoad& load, Cycle latency) {
    last_length_ = epoch.end - epoch.start;
    // L2 serves an epoch one SM after another, so little of it may turn over in that time.
    const Cycle most = std::max(kShortest, last_length_ * (l2_sectors_ / 8) / (load.dram_sectors + 1));
    // Anything shorter than a trip to memory will do, and that grows when memory is saturated.
    const Cycle trip = std::clamp(latency * 3 / 4, kShortest, std::min(kLongestTrip, most));
    if (communicating_) return std::min(trip, kLong);
    if (blocks.all_started) long_ = kLong;

    const std::uint64_t lately = blocks.finished - std::exchange(finished_, blocks.finished);
    const auto for_each_sm_in = [&](Cycle cycles) { return lately * cycles / last_length_ / sms_; };
    // Blocks as short as this share little with those of other SMs, whenever they run.
    const Cycle longest = std::clamp(!placed_ && for_each_sm_in(long_) > 1 ? 2 * long_ : long_, trip, most);
    const std::uint64_t for_each_sm = for_each_sm_in(longest);
    reserved_sweeps_ = placed_ || for_each_sm == 0 ? 0 : static_cast<unsigned>(2 * for_each_sm + 2);
    // No slot waits now. The first epochs stay short, while the latency settles.
    if (reserved_sweeps_ > 0 || blocks.all_started) return std::clamp(epoch.end / 2, trip, longest);

    const std::uint64_t resident = blocks.started - blocks.finished;
    const Cycle block_life = epoch.end * resident / std::max(blocks.finished, resident + 1);
    return std::clamp(block_life / 8, trip, longest);
  }

 private:
  static constexpr Cycle kLong = 2048, kLongestTrip = 8192;

  unsigned sms_;
  std::uint64_t l2_sectors_;
  bool communicating_, placed_;
  bool shortened_ = false;
  Cycle long_ = kLong, last_length_ = 0;
  std::uint64_t finished_ = 0;
  unsigned reserved_sweeps_ = 0;
};

}  // namespace warpsim
