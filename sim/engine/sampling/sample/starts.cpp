#include "sim/engine/sampling/sample/starts.hpp"

#include <algorithm>

namespace warpsim::sampling {

void Starts::note(Cycle time, std::uint64_t started) {
  if (counts_.empty() || started > counts_.back().started) counts_.push_back({time, started});
}

double Starts::time_of(std::uint64_t block) const {
  return static_cast<double>(std::ranges::upper_bound(counts_, block, {}, &Count::started)->time);
}

std::optional<double> Starts::scatter(const Plan& plan, std::uint64_t wave, double blocks_for_each) const {
  const auto blocks = static_cast<double>(wave);
  const std::uint64_t last = plan.blocks_kept() - 1;
  double sum = 0, waves = 0;
  for (std::uint64_t first = 0; wave > 1 && !counts_.empty() && first + wave < counts_.back().started; first += wave) {
    const double middle = (static_cast<double>(first) + blocks / 2) * blocks_for_each;
    if (plan.locate(std::min(static_cast<std::uint64_t>(middle), last)).first->role < kWindow) continue;
    const double taken = time_of(first + wave - 1) - time_of(first);
    sum += std::min(1.0, taken * blocks / (blocks - 1) / std::max(time_of(first + wave) - time_of(first), 1.0));
    ++waves;
  }
  return waves > 0 ? std::optional(sum / waves) : std::nullopt;
}

}  // namespace warpsim::sampling
