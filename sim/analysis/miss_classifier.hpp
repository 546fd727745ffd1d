// Follows the look-ups of one level of caches, and says why each miss happened.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sim/analysis/cache_study.hpp"
#include "sim/analysis/reuse_distance.hpp"
#include "sim/analysis/steps.hpp"
#include "sim/arch/occupancy.hpp"

namespace warpsim::analysis {

class MissClassifier {
 public:
  /// The caller's number for an array.
  using Array = std::uint32_t;
  struct ArrayPair {
    Array by = 0, victim = 0;
    friend bool operator<(ArrayPair left, ArrayPair right) {
      return std::pair(left.by, left.victim) < std::pair(right.by, right.victim);
    }
  };

  struct Verdict {
    MissCauses causes;                   ///< Nothing for a write.
    std::optional<ArrayPair> eviction;   ///< The one that this look-up made.
    std::optional<ArrayPair> regretted;  ///< The earlier one that this is the first miss to pay for.
  };

  MissClassifier(CacheLevel level, const Gpu& gpu, const Occupancy& occupancy);

  /// Takes every look-up of the level, in order.
  Verdict classify(const CacheEvent& event, Array array);
  /// For L1, in order with its look-ups. The eviction is put down to the array of the newest line.
  std::optional<ArrayPair> note_freed(const FreedLineEvent& event);

  [[nodiscard]] const CacheShape& shape() const { return shape_; }
  /// Of one SM's cache, or of all of L2.
  [[nodiscard]] std::uint64_t bytes() const { return bytes_of(sizes_[own_size_]); }
  [[nodiscard]] std::vector<HitRatePoint> curve() const;

 private:
  /// An index in `sizes_`; one past the last stands for no size at all.
  using Size = std::uint8_t;
  static constexpr Array kNoArray = std::numeric_limits<Array>::max();

  struct History {
    ReuseDistances::Use last_use = 0;
    Array array = 0, evicted_by = kNoArray;
    /// For each sector, the smallest fully associative cache that has kept the line since it last had that sector.
    std::array<Size, kSectorsPerLine> kept_by{};
    std::uint8_t held = 0, lost = 0;  ///< Sectors that the real cache has, and that it had until an eviction.
  };

  struct Unit {
    ReuseDistances distances;
    std::unordered_map<Address, History> lines;
    Array newest = 0;  ///< Of the line that came in last.
  };

  static std::optional<ArrayPair> evict(Unit& unit, Address address, Array by);
  History& use_line(Unit& unit, Address address);
  MissCauses count_read(const CacheEvent& event, const History& line);
  [[nodiscard]] Size no_size() const { return static_cast<Size>(sizes_.size()); }
  [[nodiscard]] std::uint64_t bytes_of(std::uint64_t lines) const;

  CacheSpec spec_;
  CacheShape shape_;
  std::vector<std::uint64_t> sizes_;  ///< In lines of one unit, rising.
  Size own_size_ = 0;
  std::vector<std::uint64_t> reads_by_size_;  ///< By the smallest size that would have hit.
  std::vector<Unit> units_;
};

/// One for each CacheLevel, in that order.
std::vector<MissClassifier> classifiers_for(const Gpu& gpu, const Occupancy& occupancy);

}  // namespace warpsim::analysis
