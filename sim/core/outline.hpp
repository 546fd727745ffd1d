// What a workload can tell of its work without doing it, and how it passes over the trips of a loop.
// Only estimates use this: a workload that offers none of it is always simulated in full.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "sim/core/request.hpp"

namespace warpsim {

enum class BlockWork : std::uint8_t {
  kUnknown,   ///< It depends on other blocks or on data, so only running the launch shows it.
  kRecorded,  ///< Each block can be played alone, but says nothing of the others.
  kComputed,  ///< It follows from the block's index, so blocks that lie together do much the same.
};

/// A loop that knows how many trips it has left, and can go straight to any of them.
struct CountedLoop {
  std::vector<std::uint32_t> sites;  ///< Those of its inner loops included.
  std::optional<unsigned> outer;     ///< The nearest counted loop around it.
  unsigned period = 1;               ///< Trips after which its addresses have the same place in their lines again.
  /// Whether an address moves on by less than a line in each trip, so that only some trips of a period use new data.
  bool creeps = false;
  bool has_barrier = false;
  /// Whether a global address may jump about from trip to trip, so that some trips say little of the data of the rest.
  bool scatters = false;
};

struct Outline {
  BlockWork blocks = BlockWork::kUnknown;
  std::vector<CountedLoop> loops;  ///< Outer ones first.
};

/// A warp between two trips of a counted loop.
struct LoopPosition {
  unsigned warp = 0;
  unsigned loop = 0;       ///< Index in Outline::loops.
  std::uint64_t done = 0;  ///< Trips since it entered, those skipped included.
  /// Trips before the one in which the first lane leaves, and before the one in which the last does.
  std::uint64_t left = 0, most_left = 0;
  /// Trips in which no test of its counter, such as `if (k <= row)`, is known to turn out otherwise than in the next.
  std::uint64_t alike = std::numeric_limits<std::uint64_t>::max();
};

/// Together at most LoopPosition::left.
struct Leap {
  std::uint64_t skip = 0, run = 0;
};

/// Chooses the trips that the warps of one stream run.
class LoopGuide {
 public:
  virtual ~LoopGuide() = default;

  [[nodiscard]] virtual bool guides(unsigned loop) const = 0;
  /// Whether LoopPosition::alike is worth working out.
  [[nodiscard]] virtual bool heeds_masks() const { return false; }
  /// Called after a loop's first trip, and then, while the warp is in it, after each run, or one trip if that is 0.
  /// `burst` holds what the warp has issued so far.
  virtual Leap next_leap(const LoopPosition& position, Burst& burst) = 0;
  /// Some loops hand on values that have no formula, so that a skipped trip still costs some `operations`.
  virtual void note_skimmed_trip(unsigned /*operations*/) {}
};

}  // namespace warpsim
