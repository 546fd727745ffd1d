// Counts what one block asks for, with no caches and no clock.
#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "sim/core/workload.hpp"
#include "sim/engine/load_store_unit.hpp"
#include "sim/engine/result.hpp"
#include "sim/engine/sampling/numbers/counts.hpp"

namespace warpsim::sampling {

/// How much of a counted loop runs. Its first and last trips always do, and those in which a mask changes. The rest is
/// cut into `stretches`, and of each a piece runs, at a random place, and stands for all of it.
struct LoopDetail {
  unsigned stretches = 1;
  /// Whether a piece is the loop's period, which is exact where addresses are affine, or a single trip.
  bool whole_periods = true;
};

template <class Number>
struct Span {
  Number low = std::numeric_limits<Number>::max(), high = 0;

  [[nodiscard]] bool empty() const { return low > high; }
  [[nodiscard]] bool contains(Span other) const { return low <= other.low && other.high <= high; }
  void include(Number value) { include({value, value}); }
  void include(Span other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
};

/// Trips of a loop, and those of them that lie in stretches for which a mask leaves the warp nothing to ask for.
struct Idleness {
  std::uint64_t trips = 0, masked = 0;
};

/// What the blocks counted so far have shown besides their counts.
struct Extremes {
  /// By site and allocation, of the first and the last lane. A site's pointer may lead to another array in each trip.
  std::vector<std::map<std::optional<std::uint32_t>, Span<Address>>> addresses;
  std::vector<Span<std::uint64_t>> trips;  ///< By counted loop.
  std::vector<double> visits;              ///< By counted loop: the most that one warp pays it.
  std::vector<Idleness> idleness;          ///< By counted loop.

  void include(const Extremes& other);
  [[nodiscard]] Span<Address> addresses_of(const SiteTraffic& entry) const;
};

class BlockCounter final : private LoopGuide {
 public:
  /// Thrown by count() when a block takes more than `most_effort`.
  struct TooLong {};

  /// `context` is LaunchContext::counts_only. Counters with different numbers may run at once.
  BlockCounter(const LaunchContext& context, const Outline& outline, const SectoredCache& l2, Ledger& ledger,
               Replay& replay, unsigned number);

  LoopDetail detail;
  std::vector<unsigned> periods;  ///< By loop; at first those of the outline.
  double most_effort = std::numeric_limits<double>::infinity();

  /// Valid until the next call.
  const Counts& count(std::uint64_t block);

  /// Of the last block's counted loops, at least so many trips made no request.
  [[nodiscard]] double empty_trips() const { return std::max(trips_ - requests_, 0.0); }
  /// The work that has gone into counting.
  [[nodiscard]] double effort() const { return effort_; }
  [[nodiscard]] const Extremes& extremes() const { return extremes_; }
  /// It has no counts between blocks, only each row's sample.
  Tally& tally() { return worker_.tally; }

 private:
  struct Stretch {
    std::uint64_t pieces = 1;  ///< That the one which is running stands for.
    std::uint64_t trips_after = 0;
    std::uint64_t masked_trips = 0;  ///< All of its trips if its loop has a mask, until it makes a request.
  };
  struct Visits {
    double count = 0;
    bool mask_changes = false;  ///< In the last one.
  };

  [[nodiscard]] bool guides(unsigned /*loop*/) const override { return true; }
  [[nodiscard]] bool heeds_masks() const override { return true; }
  Leap next_leap(const LoopPosition& position, Burst& burst) override;
  void note_skimmed_trip(unsigned operations) override;

  /// LoopPosition::alike. Warps that meet at a barrier must run the same trips, so the first one speaks for all.
  std::uint64_t trips_alike(const LoopPosition& position, double visit);
  /// Counts the part of the burst that is new.
  void take(unsigned warp, const Burst& burst);
  /// Throws TooLong in the middle of a block, but is then ready for the next.
  void spend(double effort);
  /// Moves the tally into `counts_`.
  void settle();

  const Outline& outline_;
  Worker worker_;
  LoadStoreUnit unit_;
  std::vector<std::vector<Stretch>> stretches_;  ///< By warp and loop.
  std::vector<Visits> visits_;                   ///< By warp and loop, in this block.
  /// By loop, visit and trip, in this block.
  std::map<std::tuple<unsigned, double, std::uint64_t>, std::uint64_t> agreed_alike_;
  std::unique_ptr<BlockStream> stream_;

  std::uint64_t block_ = 0;
  std::uint64_t random_;
  std::size_t requests_taken_ = 0;
  std::uint32_t instructions_taken_ = 0;
  double weight_ = 1;                ///< Of what is in the tally.
  double trips_ = 0, requests_ = 0;  ///< Of this block.
  double effort_ = 0, effort_before_block_ = 0;
  Counts counts_;
  Extremes extremes_;
};

}  // namespace warpsim::sampling
