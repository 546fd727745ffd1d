// Carries what the blocks of a survey fetched on through the rest of the grid.
#pragma once

#include <cstdint>

#include "sim/engine/sampling/survey/survey_cache.hpp"

namespace warpsim::sampling {

/// It goes by whole layers or rows, if the survey holds two of them, and leaves out the first third, in which L2 fills.
class Continuation {
 public:
  Continuation(Dim3 grid, std::uint64_t surveyed);

  /// In sectors. A layer or row that is too long to go by is taken to begin as cold as the first for the most, and with
  /// no fetches of its own for the least.
  [[nodiscard]] double least(const SurveyCache& cache, std::size_t array) const;
  [[nodiscard]] double most(const SurveyCache& cache, std::size_t array) const;

 private:
  /// For each block. Fetches may come in bursts at any interval, of which the survey holds one too many or too few.
  struct Rate {
    double mean = 0, doubt = 0;
  };

  [[nodiscard]] Rate rate_of(const SurveyCache& cache, std::size_t array) const;

  std::uint64_t blocks_;
  std::uint64_t stretch_;              ///< The shortest row or layer that is too long, or else the grid.
  std::uint64_t period_ = 1;           ///< The longest that is not.
  std::uint64_t first_ = 0, end_ = 0;  ///< The blocks that give the rate.
};

}  // namespace warpsim::sampling
