// The blocks of a survey, one after the other, on a cache that keeps whatever was used last.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/engine/sampling/survey/survey.hpp"

namespace warpsim::sampling {

/// What a survey leaves out, in sectors.
struct SurveyScale {
  std::vector<double> for_line;  ///< By allocation: the data that each of its lines stands for.
  double for_block = 0;          ///< What each block moves of other arrays.
};

class SurveyCache {
 public:
  /// It holds so many `sectors`, and besides them all that the first `free_blocks` use after a line was read.
  SurveyCache(const Survey& survey, const SurveyScale& scale, double sectors, std::uint64_t free_blocks,
              std::uint64_t wave);

  /// The sectors of an array that the first so many `blocks` fetch.
  [[nodiscard]] double fetched(std::size_t array, std::uint64_t blocks) const {
    return fetched_[blocks * arrays_ + array];
  }
  [[nodiscard]] bool fetches_again(std::size_t array) const { return fetches_again_[array]; }
  /// The distinct sectors that all blocks use, and the most that a wave of them does.
  [[nodiscard]] double used_by_all() const { return used_by_all_; }
  [[nodiscard]] double used_by_wave() const { return used_by_wave_; }

 private:
  std::size_t arrays_;
  std::vector<double> fetched_;
  std::vector<bool> fetches_again_;
  double used_by_all_ = 0, used_by_wave_ = 0;
};

}  // namespace warpsim::sampling
