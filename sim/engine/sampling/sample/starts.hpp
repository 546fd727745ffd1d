// When a sample's blocks started, which shows how far they have fallen out of step.
#pragma once

#include <optional>
#include <vector>

#include "sim/engine/packet.hpp"
#include "sim/engine/sampling/plan/plan.hpp"

namespace warpsim::sampling {

class Starts {
 public:
  /// By this `time`, so many blocks have `started`.
  void note(Cycle time, std::uint64_t started);

  /// Of the time from one wave to the next, the share over which its blocks start: 0 if they are in step, and 1 if
  /// they are all over their loops. It is the mean over the waves in the plan's windows, if it has any.
  /// A wave of the sample has so many blocks, and each stands for `blocks_for_each` of the plan's.
  [[nodiscard]] std::optional<double> scatter(const Plan& plan, std::uint64_t wave, double blocks_for_each) const;

 private:
  struct Count {
    Cycle time;
    std::uint64_t started;
  };

  [[nodiscard]] double time_of(std::uint64_t block) const;

  std::vector<Count> counts_;  ///< Both rise.
};

}  // namespace warpsim::sampling
