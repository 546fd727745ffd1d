// Which part of a launch is simulated: windows of consecutive blocks, and windows of the trips of long loops.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "sim/engine/sampling/trip_window.hpp"

namespace warpsim::sampling {

struct Census;

/// A launch of fewer waves is not worth leaving blocks out of.
inline constexpr std::uint64_t kFewestWaves = 10;
/// Blocks begin together, and fall out of step over about so many waves.
inline constexpr std::uint64_t kWavesInStep = 4;

/// What a simulated block's counts are used for.
enum Role : unsigned {
  kStart,   ///< It runs while the caches are cold, which happens once: it stands for itself.
  kWarmUp,  ///< Nothing: it only brings the caches into the state that the next blocks would find.
  kWindow,  ///< They stand for the blocks that are not simulated. Each window has its own role, from this one up.
};

struct BlockRange {
  std::uint64_t first = 0, count = 0;
  unsigned role = kStart;
  double waves_left_out = 0;  ///< Just before it, if it is the warm-up for a window.
};

struct Plan {
  std::vector<BlockRange> blocks;                ///< In the grid's order.
  std::vector<std::optional<TripWindow>> loops;  ///< By counted loop. None that is shortened lies in another.
  std::vector<std::optional<unsigned>> loop_of;  ///< By site: the shortened loop that it is in.
  std::vector<bool> left_out;                    ///< By site: it touches nothing, and is taken to fare as its like do.
  bool keeps_step = false;                       ///< Whether the blocks of each wave are made to start together.
  /// Whether most of the work is in shortened loops of even length, which many blocks leave out.
  bool has_idle_blocks = false;

  /// Not for a trial, whose one range is a wave.
  [[nodiscard]] bool runs_every_block() const { return blocks.size() == 1; }
  [[nodiscard]] bool shortens_loops() const;
  [[nodiscard]] bool shortens_uneven_loops() const;
  /// Of the loop that is shortened most; 1 if none is.
  [[nodiscard]] double shortening() const;
  [[nodiscard]] unsigned roles() const;
  [[nodiscard]] std::uint64_t blocks_kept() const;
  /// The range of the `nth` block that is kept, and the block's place in it.
  [[nodiscard]] std::pair<const BlockRange*, std::uint64_t> locate(std::uint64_t nth) const;
  /// How many trips each steady one of this site stands for.
  [[nodiscard]] double weight_of(std::uint32_t site) const {
    return loop_of[site] ? loops[*loop_of[site]]->weight() : 1;
  }
};

enum class Loops : std::uint8_t {
  kWhole,
  kShortenedIfNeeded,  ///< Only if the work would pay for too few waves of whole ones.
  kShortened,          ///< Before any block is left out, so that slow drift is followed through the grid.
};

/// Aims at about `work`. Empty if that would leave out too little to be worth the error.
std::optional<Plan> make_plan(const Census& census, double work, unsigned most_windows, Loops loops);

/// A plan of the same kind as the `first`, for more `work`. Empty also if it would have no more blocks or trips.
std::optional<Plan> make_larger_plan(const Census& census, const Plan& first, double work);

/// For about `work`, loops as long as a dozen waves can have, and then as many waves as can be afforded.
Plan make_deep_plan(const Census& census, double work);

/// The first waves of the grid, just as the whole launch runs them: those that `work` pays for, but enough for their
/// blocks to fall out of step, which takes more if the traffic `hangs_on_drift`. Empty if those are more than
/// `most_work`, or if some blocks do much less than others.
std::optional<Plan> make_opening(const Census& census, double work, double most_work, bool hangs_on_drift);

/// Makes each window of trips up to `factor` times as long, but no more than half of its loop.
void lengthen_loops(const Census& census, double factor, Plan& plan);

/// For caches that shrink with the loops. A window is then the whole loop in small, and its first third stands for the
/// loop's, in which blocks are closer together than later. Only its very first trips stand for themselves.
void weigh_trips_evenly(const Census& census, Plan& plan);

/// One wave, with the shortest windows of the same loops. Its `place` in the grid goes from 0 to 1.
Plan make_trial(const Census& census, Plan plan, double place);

/// Only a block near the middle of the grid, with the same windows. The very middle one would find its own data in a
/// window in the middle of a loop over everyone's, which few blocks do.
Plan middle_block(const Census& census, Plan plan);
/// Puts the windows of uneven loops where those end, or else where they start.
void line_up(const Census& census, bool with_end, Plan& plan);
/// For `place`, see TripWindow.
Plan move_windows(const Census& census, Plan plan, double place);
/// With windows whose warm-up lasts so many `trips`, but that are no more than `most` times as long. A loop that would
/// lose less than half of its trips runs whole.
Plan warm_up_for(const Census& census, Plan plan, double trips, double most);

}  // namespace warpsim::sampling
