// Chooses the loops that a sample shortens, and their windows.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/engine/sampling/census/census.hpp"
#include "sim/engine/sampling/plan/plan.hpp"

namespace warpsim::sampling {

/// Less is not worth the error.
inline constexpr double kLeastShortening = 1.5;

/// Where a launch's work is done. Loops that share a site each claim its work.
struct LoopWork {
  std::vector<double> of_site, of_loop;
  std::vector<double> of_visit;  ///< By loop, for one warp.
  /// By loop: whether it goes over data in the caches, or is long. A short pass over a tile in shared memory is just a
  /// part of the trip that it is in.
  std::vector<bool> matters;
  std::vector<bool> holds_loops;  ///< By loop: whether one inside it matters.

  explicit LoopWork(const Census& census);
};

class LoopPlanner {
 public:
  explicit LoopPlanner(const Census& census);

  /// Shortens one loop of each nest by up to `wanted`, and returns the work that this saves.
  double shorten(double wanted, Plan& plan) const;
  /// The same for a plan that will leave out rounds: it takes the innermost loops that are long enough.
  double shorten_inner(double wanted, Plan& plan) const;

  /// Long enough to start and to settle, and to leave a warp enough work if every loop keeps the same share.
  [[nodiscard]] std::uint64_t shortest_window(unsigned loop, double brevity = 1) const;

 private:
  [[nodiscard]] std::uint64_t trips(unsigned loop) const { return census_.extremes.trips[loop].high; }
  [[nodiscard]] bool uneven(unsigned loop) const { return census_.extremes.trips[loop].low < trips(loop) * 19 / 20; }
  [[nodiscard]] double most_shortening(unsigned loop) const;
  /// A loop is taken unless shortening those inside it saves more.
  [[nodiscard]] std::vector<unsigned> choose(double wanted) const;
  [[nodiscard]] std::vector<unsigned> choose_inner(double wanted) const;
  /// Those of the `best` that lie in no other.
  [[nodiscard]] std::vector<unsigned> outermost(const std::vector<bool>& best) const;
  /// With the work that this saves.
  double apply(const std::vector<unsigned>& chosen, double wanted, bool in_rounds, Plan& plan) const;
  [[nodiscard]] TripWindow window_for(unsigned loop, double wanted, bool in_rounds) const;

  const Census& census_;
  const std::vector<CountedLoop>& loops_;
  LoopWork work_;
};

}  // namespace warpsim::sampling
