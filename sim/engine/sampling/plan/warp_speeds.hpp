// How fast the warps of long-lived blocks get ahead of each other.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace warpsim::sampling {

/// A block slot of the GPU.
struct Seat {
  unsigned sm = 0, slot = 0;
};

/// Nothing brings the warps of a grid-stride loop together again, as the end of a block would. Those that the
/// schedulers prefer, or whose addresses are served sooner, gain a few per cent all the time, and end many rounds
/// ahead. SMs, the blocks of an SM and the warps of a block each differ in their own way.
class WarpSpeeds {
 public:
  /// The share of a block's life by which the warp is ahead of the mean, when the slot's earlier blocks have lived so
  /// many `lives` and this one is so far `into` its own. 0 for a warp that was not watched.
  [[nodiscard]] double lead(Seat seat, unsigned warp, double lives, double into) const;
  /// Gives the warps of each block one lead, as a barrier does.
  void tie_warps() { growth_.back() = {}; }

 private:
  friend class SpeedWatch;

  /// The variance of the leads after one life: from lasting differences in speed, and from chance.
  struct Growth {
    double lasting = 0, chance = 0;

    [[nodiscard]] double variance(double lives) const { return (lasting * lives + chance) * lives; }
  };
  /// Among SMs, among an SM's blocks, and among a block's warps.
  static constexpr std::size_t kTiers = 3;

  [[nodiscard]] std::size_t first_of(Seat seat) const { return (std::size_t{seat.sm} * slots_ + seat.slot) * warps_; }
  [[nodiscard]] double variance(std::size_t tier, double lives, double into) const;

  unsigned slots_ = 0, warps_ = 0;
  std::array<Growth, kTiers> growth_{};
  std::vector<std::array<double, kTiers>> places_;  ///< By warp of the GPU: its lead, in standard deviations.
};

/// Follows the first block of each slot through one run.
class SpeedWatch {
 public:
  SpeedWatch(unsigned sms, unsigned slots, unsigned warps);

  /// Where the block's warps count their requests. Each SM's are written by one thread.
  [[nodiscard]] std::span<std::uint64_t> counters_of(Seat seat);
  void end_epoch();

  /// For a launch whose blocks do so many times the sample's work. Chance then averages out as much more.
  [[nodiscard]] WarpSpeeds speeds(double times_longer) const;

 private:
  using Counts = std::vector<std::uint64_t>;  ///< By warp of the GPU.

  WarpSpeeds shape_;
  Counts counts_;
  std::vector<Counts> snapshots_;  ///< One in each `stride_` epochs.
  std::uint64_t epochs_ = 0, stride_ = 1;
};

}  // namespace warpsim::sampling
