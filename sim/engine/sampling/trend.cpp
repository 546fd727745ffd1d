#include "sim/engine/sampling/trend.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "sim/engine/sampling/numbers/figures.hpp"

namespace warpsim::sampling {
namespace {

/// Of each figure, in the steps within which it would agree.
using Change = std::array<double, 4>;

Change change_between(const Figures& from, const Figures& to, const Figures& usual) {
  const auto [l1_hits, l2_hits, l2, dram] = from.change_to(to, usual);
  return {l1_hits / kPointsInAgreement, l2_hits / kPointsInAgreement, l2 / kPercentInAgreement,
          dram / kPercentInAgreement};
}

double dot(const Change& a, const Change& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

}  // namespace

double share_after_trend(const Plan& opening, std::uint64_t blocks, const Trend& trend, const RealTraffic& first) {
  constexpr double kLeastCosine = 0.8;
  RealTraffic both;
  both.add(trend.earliest, 0.5);
  both.add(trend.latest, 0.5);
  const Figures middle(both);
  const Change step = change_between(Figures(trend.earliest), Figures(trend.latest), middle);
  const Change way = change_between(middle, Figures(first), middle);
  if (dot(step, way) <= kLeastCosine * std::sqrt(dot(step, step) * dot(way, way))) return 0;

  // The way starts where the two windows meet. Its length, like the places on it, is in blocks.
  const BlockRange& latest = *std::ranges::find(opening.blocks, kWindow + 1, &BlockRange::role);
  const auto window = static_cast<double>(latest.count);
  const double length = window * dot(way, way) / dot(step, way);
  const auto changed_before = [&](double place) {
    return place < length ? place * place / (2 * length) : place - length / 2;
  };
  return (changed_before(static_cast<double>(blocks - latest.first)) - changed_before(window)) /
         static_cast<double>(blocks);
}

}  // namespace warpsim::sampling
