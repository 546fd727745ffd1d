// Chooses the loops that a sample shortens, and their windows.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/engine/sampling/census.hpp"
#include "sim/engine/sampling/plan.hpp"

namespace warpsim::sampling {

class LoopPlanner {
 public:
  explicit LoopPlanner(const Census& census);

  /// Shortens one loop of each nest by up to `wanted`, and returns the work that this saves.
  double shorten(double wanted, Plan& plan) const;

  /// Long enough to start and to settle, and to leave a warp enough work if every loop keeps the same share.
  [[nodiscard]] std::uint64_t shortest_window(unsigned loop, double brevity = 1) const;

 private:
  [[nodiscard]] std::uint64_t trips(unsigned loop) const { return census_.extremes.trips[loop].high; }
  [[nodiscard]] bool uneven(unsigned loop) const { return census_.extremes.trips[loop].low < trips(loop) * 19 / 20; }
  [[nodiscard]] double most_shortening(unsigned loop) const;
  /// A loop is taken unless shortening those inside it saves more.
  [[nodiscard]] std::vector<unsigned> choose(double wanted) const;
  [[nodiscard]] TripWindow window_for(unsigned loop, double wanted) const;

  const Census& census_;
  const std::vector<CountedLoop>& loops_;
  std::vector<double> work_;  ///< By loop.
};

}  // namespace warpsim::sampling
