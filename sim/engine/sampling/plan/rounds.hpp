// Leaves out trips of the outer loops of a nest. Such a trip is a *round*: in a grid-stride loop over tiles, it is what
// a wave of blocks would be without that loop.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/core/outline.hpp"
#include "sim/engine/sampling/plan/trip_window.hpp"

namespace warpsim::sampling {

struct Census;

/// Outer loops, each in the one before. The trips of the last are the rounds, numbered on through all of its visits.
struct Nest {
  std::vector<unsigned> loops;
  std::vector<std::uint64_t> rounds_in_trip;  ///< Of each of them.
  TripWindow window;                          ///< Of rounds. Its offset counts from the second trip of the first loop.
  std::uint64_t places = 1;  ///< Its possible offsets, up to the last trip of that loop's shortest visit.
  /// How often the window's cold start stands for one of the launch's. Each visit to the last loop is taken to begin
  /// with new data, if the window lies within one.
  double cold_starts = 1;
};

enum class RoundsIn : std::uint8_t { kOuterLoops, kAnyLoop };

/// Which rounds run; by default, all.
struct Rounds {
  RoundsIn kind = RoundsIn::kOuterLoops;
  std::vector<Nest> nests;
  std::vector<std::optional<unsigned>> of_loop, of_site;  ///< The nest that it is in.
  std::uint64_t wave = 1;

  /// The `window`'s trips are the product of those of the `loops`.
  void add(const Census& census, const std::vector<unsigned>& loops, const TripWindow& window);

  [[nodiscard]] bool leaves_some_out() const { return !nests.empty(); }
  [[nodiscard]] bool holds(std::uint32_t site) const { return leaves_some_out() && of_site[site].has_value(); }
  [[nodiscard]] bool holds_loop(unsigned loop) const { return leaves_some_out() && of_loop[loop].has_value(); }
  /// See TripWindow::late.
  [[nodiscard]] bool has_late_part() const;
  /// Of the nest with the most rounds, which is taken to be a block's life: their number, how many times those of the
  /// sample that is, and the share of them before its window.
  [[nodiscard]] double count() const;
  [[nodiscard]] double shortening() const;
  [[nodiscard]] double before_window() const;
  /// Of the nest that this inner loop is in.
  [[nodiscard]] double count_around(unsigned loop) const;
  /// How many rounds each one of this site stands for. See TripWindow::steady.
  [[nodiscard]] double weight_of(std::uint32_t site, bool steady) const;

  /// For a trial: one round, in which a wave uses the data that it has in the caches at one time.
  void keep_one();
};

/// Takes the warps of one block through their windows of rounds. Each wave takes the rounds after those of the one
/// before: it would otherwise find their data in the caches, which the rounds left out would have pushed out.
class RoundGuide {
 public:
  RoundGuide(const Rounds& rounds, unsigned warps) : rounds_(rounds), warps_(rounds.leaves_some_out() ? warps : 0) {}

  /// For the `nth` block of the sample.
  void start(std::uint64_t nth);
  /// After start(): puts the warp ahead by this share of a block's life, which takes it to other rounds. Returns the
  /// share of its first round that the caller is to pass over, which is half with no lead.
  double lead(unsigned warp, double share);

  /// Empty for a loop that is in no nest, and for an inner one in a round that runs.
  std::optional<Leap> next_leap(const LoopPosition& position);
  /// Returns what the warp's round stands for, or kEdge for a site that is in none.
  Trip note_request(unsigned warp, std::uint32_t site);

 private:
  /// A warp's way through one nest.
  struct Way {
    std::optional<unsigned> nest;
    std::uint64_t first = 0;  ///< The round that it starts with.
    std::size_t reached = 0;  ///< How many of the nest's loops have come to that round's trip.
    std::uint64_t begun = 0;  ///< Rounds since then.
    Trip round = Trip::kOutside;
    bool issued = false;   ///< Anything, in this round.
    bool repeats = false;  ///< Whether this round takes the place of an empty one.
  };
  struct Warp {
    double lead = 0;
    Way way;
  };

  [[nodiscard]] std::uint64_t first_round(const Nest& nest, double lead) const;
  /// For the nest's loop at this `depth`.
  static Leap go_on(const Nest& nest, std::size_t depth, const LoopPosition& position, Way& way);

  const Rounds& rounds_;
  std::uint64_t waves_before_ = 0;
  std::vector<Warp> warps_;
};

}  // namespace warpsim::sampling
