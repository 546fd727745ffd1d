#include "sim/engine/sampling/numbers/levelling.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace warpsim::sampling {

Levelling::Levelling(const Launch& launch, const Ledger& ledger, const Counts& example) : factors_(ledger.size(), 1) {
  const auto kind_of = [&](std::uint32_t row) {
    const Site& site = launch.sites[ledger.row(row).site];
    return std::pair(site.space, site.op);
  };
  const std::vector<double> sizes = example.sizes_of_rows();
  std::map<std::pair<Space, Operation>, double> of_kind;
  double largest = 0;
  for (std::uint32_t row = 0; row < sizes.size(); ++row) {
    if (sizes[row] > 0) largest = std::max(largest, of_kind[kind_of(row)] += sizes[row]);
  }
  for (std::uint32_t row = Ledger::kEarlierLaunches + 1; row < factors_.size(); ++row) {
    if (const double size = of_kind[kind_of(row)]; size > 0)
      factors_[row] = std::ldexp(1.0, std::ilogb(largest / size));
  }
}

void Levelling::undo(Counts& counts) const {
  std::vector<double> inverses = factors_;
  for (double& factor : inverses) factor = 1 / factor;
  counts.scale_rows(inverses);
}

bool Levelling::slights_some_of(const Levelling& other) const {
  constexpr double kMostTimes = 4;
  for (std::size_t row = 0; row < other.factors_.size(); ++row) {
    if (other.factors_[row] > kMostTimes * (row < factors_.size() ? factors_[row] : 1)) return true;
  }
  return false;
}

}  // namespace warpsim::sampling
