// Which part of a launch is simulated: windows of consecutive blocks, and windows of the trips of long loops.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "sim/engine/sampling/plan/block_ranges.hpp"
#include "sim/engine/sampling/plan/rounds.hpp"
#include "sim/engine/sampling/plan/trip_window.hpp"
#include "sim/engine/sampling/plan/warp_speeds.hpp"

namespace warpsim::sampling {

struct Census;

/// Blocks begin together, and fall out of step over about so many waves.
inline constexpr std::uint64_t kWavesInStep = 4;

/// Starts each warp where its speed would have brought it during the rounds and the waves that are left out.
struct Leads {
  WarpSpeeds speeds;
  double requests_in_round = 0;  ///< Of a warp, in the sample.
};

struct Plan {
  std::vector<BlockRange> blocks;                ///< In the grid's order.
  std::vector<std::optional<TripWindow>> loops;  ///< By counted loop. None that is shortened lies in another.
  std::vector<std::optional<unsigned>> loop_of;  ///< By site: the shortened loop that it is in.
  std::vector<bool> left_out;                    ///< By site: it touches nothing, and is taken to fare as its like do.
  bool keeps_step = false;                       ///< Whether the blocks of each wave are made to start together.
  /// Whether most of the work is in shortened loops of even length, which many blocks leave out.
  bool has_idle_blocks = false;
  Rounds rounds;  ///< Of the loops around the shortened ones, or around whole ones.
  bool watches_speeds = false;
  std::optional<Leads> leads;

  /// Not for a trial, whose one range is a wave.
  [[nodiscard]] bool runs_every_block() const { return blocks.size() == 1; }
  /// Whether it jumps from window to window, with warm-ups that are too short for the blocks to settle down.
  [[nodiscard]] bool is_brief(std::uint64_t wave) const {
    return !runs_every_block() && blocks[1].role == kWarmUp && blocks.front().count < 3 * wave;
  }
  [[nodiscard]] bool shortens_loops() const;
  [[nodiscard]] bool leaves_out_trips() const { return shortens_loops() || rounds.leaves_some_out(); }
  [[nodiscard]] bool leaves_out_trips_of(unsigned loop) const { return loops[loop] || rounds.holds_loop(loop); }
  [[nodiscard]] bool shortens_uneven_loops() const;
  /// Of the loop that is shortened most; 1 if none is.
  [[nodiscard]] double shortening() const;
  [[nodiscard]] double shortening_of(std::uint32_t site) const {
    return loop_of[site] ? loops[*loop_of[site]]->shortening() : 1;
  }
  [[nodiscard]] unsigned roles() const;
  [[nodiscard]] std::uint64_t blocks_kept() const;
  /// The range of the `nth` block that is kept, and the block's place in it.
  [[nodiscard]] std::pair<const BlockRange*, std::uint64_t> locate(std::uint64_t nth) const;
  /// How many trips each steady one of this site stands for.
  [[nodiscard]] double weight_of(std::uint32_t site) const {
    return loop_of[site] ? loops[*loop_of[site]]->weight() : 1;
  }
};

/// Of the grid's blocks.
double share_kept(const Census& census, const Plan& plan);

/// Whether a warp runs a shortened loop many times in a row. Chance then parts warps that the launch keeps together.
bool repeats_shortened_loops(const Census& census, const Plan& plan);

/// For a plan that leaves out rounds, when its windows are settled.
void set_leads(const Census& census, const WarpSpeeds& speeds, Plan& plan);

/// Makes each window of trips up to `factor` times as long, but no more than half of its loop.
void lengthen_loops(const Census& census, double factor, Plan& plan);

/// For caches that shrink with the loops. A window is then the whole loop in small, and its first third stands for the
/// loop's, in which blocks are closer together than later. Only its very first trips stand for themselves.
void weigh_trips_evenly(const Census& census, Plan& plan);

/// One wave, with the shortest windows of the same loops. Its `place` in the grid goes from 0 to 1.
Plan make_trial(const Census& census, Plan plan, double place);

/// Only a block near the middle of the grid, with the same windows and one round. The very middle one would find its
/// own data in a window in the middle of a loop over everyone's, which few blocks do.
Plan middle_block(const Census& census, Plan plan);
/// Puts the windows of uneven loops where those end, or else where they start.
void line_up(const Census& census, bool with_end, Plan& plan);
/// For `place`, see TripWindow.
Plan move_windows(const Census& census, Plan plan, double place);
/// With windows whose warm-up lasts so many `trips`, but that are no more than `most` times as long. A loop that would
/// lose less than half of its trips runs whole.
Plan warm_up_for(const Census& census, Plan plan, double trips, double most);

}  // namespace warpsim::sampling
