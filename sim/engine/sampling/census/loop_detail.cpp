#include "sim/engine/sampling/census/loop_detail.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "sim/engine/sampling/numbers/levelling.hpp"

namespace warpsim::sampling {
namespace {

/// Cheapest first. The last is the judge of the others.
constexpr std::array<LoopDetail, 5> kLoopDetails{{{1, false}, {1, true}, {8, true}, {64, true}, {251, true}}};

using Testimony = std::vector<Counts>;  ///< By witness.

Testimony hear(BlockCounter& counter, const Witnesses& blocks, LoopDetail detail) {
  counter.detail = detail;
  Testimony counts;
  for (const std::uint64_t block : blocks) counts.push_back(counter.count(block));
  return counts;
}

/// From the cheapest on.
std::vector<Testimony> try_details(BlockCounter& counter, const Witnesses& blocks, double effort) {
  constexpr double kFewestBlocks = 256;
  std::vector<Testimony> tried;
  for (const LoopDetail detail : kLoopDetails) {
    const double before = counter.effort();
    try {
      tried.push_back(hear(counter, blocks, detail));
    } catch (const BlockCounter::TooLong&) {
      // In a nest, the effort grows with each level.
      if (tried.size() < 2) throw;
      break;
    }
    if (tried.size() > 2 && (counter.effort() - before) / real(blocks.size()) > effort / kFewestBlocks) break;
  }
  return tried;
}

/// As a share of a block's counts.
double worst_distance(const Launch& launch, const Ledger& ledger, Testimony counted, Testimony finest) {
  double worst = 0;
  for (std::size_t block = 0; block < finest.size(); ++block) {
    const Levelling levelling(launch, ledger, finest[block]);
    levelling.apply(counted[block]);
    levelling.apply(finest[block]);
    worst = std::max(worst, counted[block].distance_to(finest[block]) / std::max(finest[block].size(), 1.0));
  }
  return worst;
}

}  // namespace

double choose_loop_detail(BlockCounter& counter, const Launch& launch, const Ledger& ledger, const Witnesses& blocks,
                          double effort) {
  const std::vector<Testimony> tried = try_details(counter, blocks, effort);
  double error = std::numeric_limits<double>::infinity();
  for (std::size_t index = 0; index + 1 < tried.size() && error > 0; ++index) {
    counter.detail = kLoopDetails[index];
    error = worst_distance(launch, ledger, tried[index], tried.back());
  }
  if (error == 0 || tried.size() > 2) return error;
  // Whole periods were the finest within reach, and are judged by other pieces of their own.
  return worst_distance(launch, ledger, hear(counter, blocks, kLoopDetails[tried.size() - 1]), tried.back());
}

}  // namespace warpsim::sampling
