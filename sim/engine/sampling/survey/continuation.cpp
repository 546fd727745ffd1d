#include "sim/engine/sampling/survey/continuation.hpp"

#include <algorithm>

namespace warpsim::sampling {

Continuation::Continuation(Dim3 grid, std::uint64_t surveyed) : blocks_(grid.count()), stretch_(blocks_) {
  for (const std::uint64_t blocks : {std::uint64_t{grid.x}, std::uint64_t{grid.x} * grid.y}) {
    if (2 * blocks <= surveyed) period_ = blocks;
    if (2 * blocks > surveyed && surveyed < blocks_) stretch_ = std::min(stretch_, blocks);
  }
  end_ = std::min(surveyed, stretch_) / period_ * period_;
  first_ = end_ - std::max<std::uint64_t>(2 * end_ / 3 / period_, 1) * period_;
}

double Continuation::least(const SurveyCache& cache, std::size_t array) const {
  const Rate rate = rate_of(cache, array);
  return cache.fetched(array, end_) + (rate.mean - rate.doubt) * real(blocks_ - end_);
}

double Continuation::most(const SurveyCache& cache, std::size_t array) const {
  const Rate rate = rate_of(cache, array);
  return real(blocks_ / stretch_) * (cache.fetched(array, end_) + (rate.mean + rate.doubt) * real(stretch_ - end_));
}

Continuation::Rate Continuation::rate_of(const SurveyCache& cache, std::size_t array) const {
  const double mean = (cache.fetched(array, end_) - cache.fetched(array, first_)) / real(end_ - first_);
  // A burst takes the fetches from as far behind their mean as they get to as far ahead.
  Span<double> ahead;
  for (std::uint64_t block = first_; block <= end_; block += period_)
    ahead.include(cache.fetched(array, block) - cache.fetched(array, first_) - mean * real(block - first_));
  return {mean, (ahead.high - ahead.low) / real(end_ - first_)};
}

}  // namespace warpsim::sampling
