#include "sim/engine/sampling/census/axis_scan.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "sim/engine/sampling/census/cycle.hpp"

namespace warpsim::sampling {
namespace {

constexpr std::uint32_t kLongestAlignment = 32, kFewestChecks = 8;
constexpr std::array kAxisOf{&Dim3::x, &Dim3::y, &Dim3::z};

/// Consecutive blocks.
struct Line {
  std::uint32_t first = 0;
  std::vector<double> sizes;
  std::vector<std::uint64_t> kinds;  ///< Fingerprints.

  [[nodiscard]] std::uint32_t length() const { return static_cast<std::uint32_t>(kinds.size()); }
};

struct Alignment {
  std::uint32_t period = 1;
  double fit = 0;  ///< The share of the blocks that lie on a straight line with those one and two periods before.
};

/// The power of two that fits best; 1 if none fits half of the line.
Alignment find_alignment(const std::vector<double>& sizes, std::uint32_t longest) {
  Alignment best{.fit = 0.5};
  for (std::uint32_t period = 1; period <= std::min(longest, kLongestAlignment); period *= 2) {
    if (sizes.size() < 2 * period + std::max(period, kFewestChecks)) break;
    std::uint64_t straight = 0;
    for (std::size_t at = 2 * period; at < sizes.size(); ++at)
      straight += sizes[at] + sizes[at - 2 * period] == 2 * sizes[at - period] ? 1 : 0;
    const double fit = real(straight) / real(sizes.size() - 2 * period);
    if (fit > best.fit) best = {period, fit};
  }
  return best;
}

std::size_t count_kinds(std::vector<std::uint64_t> kinds) {
  std::ranges::sort(kinds);
  return static_cast<std::size_t>(std::unique(kinds.begin(), kinds.end()) - kinds.begin());
}

class AxisScan {
 public:
  AxisScan(const GridCounters& counters, unsigned axis, Dim3 busy, ScanLimits limits)
      : counters_(counters), axis_(kAxisOf.at(axis)), busy_(busy), limits_(limits) {}

  /// Of the indices from 1 to `inner_`.
  std::vector<IndexClass> run() {
    if (inner_ <= kFewestChecks) return by_alignment(1);
    const auto longest =
        static_cast<std::uint32_t>(std::min(std::max(limits_.blocks, 3.0 * kLongestAlignment), real(inner_)));
    // Away from the ends, whose borders would hide a cycle.
    const std::uint32_t spare = inner_ - longest;
    line_.first = 1 + std::clamp(busy_.*axis_ - std::min(busy_.*axis_, longest / 2), spare / 8, spare - spare / 8);

    const bool affords_all = limits_.blocks >= inner_;
    for (std::uint32_t length = affords_all ? longest : std::max(longest / 4, 2 * kFewestChecks);; length *= 2) {
      extend_to(std::min(length, longest));
      const Alignment alignment = find_alignment(line_.sizes, limits_.classes);
      if (alignment.fit == 1) return by_alignment(alignment.period);
      const std::optional<std::uint32_t> cycle = line_.length() == inner_ ? inner_ : find_cycle(line_.kinds);
      // Random blocks never repeat. Where alignments are all that may be told apart, longer ones are still looked for.
      const bool hopeless = line_.length() >= 3 * kLongestAlignment && count_kinds(line_.kinds) > limits_.classes;
      if (!cycle && !hopeless && line_.length() < longest) continue;
      std::vector<IndexClass> classes = cycle ? by_kind(*cycle, alignment.period) : std::vector<IndexClass>();
      return !classes.empty() && classes.size() <= limits_.classes ? classes : by_alignment(alignment.period);
    }
  }

 private:
  void extend_to(std::uint32_t length) {
    const std::uint32_t done = line_.length();
    line_.sizes.resize(length);
    line_.kinds.resize(length);
    counters_.share(length - done, [&](unsigned counter, std::uint64_t index) {
      const auto at = static_cast<std::uint32_t>(done + index);
      Dim3 block = busy_;
      block.*axis_ = line_.first + at;
      const Counts& counts = counters_.count(counter, block);
      line_.sizes[at] = counts.size();
      line_.kinds[at] = counts.fingerprint();
    });
  }

  [[nodiscard]] std::vector<IndexClass> by_alignment(std::uint32_t period) const {
    std::vector<IndexClass> classes;
    for (std::uint32_t first = 1; first <= std::min(period, inner_); ++first)
      classes.push_back({{first}, period, (inner_ - first) / period + 1});
    return classes;
  }

  /// Blocks of one kind on this line can differ on others, by their alignment.
  [[nodiscard]] std::vector<IndexClass> by_kind(std::uint32_t cycle, std::uint32_t alignment) const {
    std::vector<IndexClass> classes;
    std::map<std::pair<std::uint64_t, std::uint32_t>, std::size_t> class_of;
    for (std::uint32_t index = 1; index <= cycle; ++index) {
      const std::uint64_t kind = line_.kinds[(index + cycle - line_.first % cycle) % cycle];
      const auto [found, is_new] = class_of.try_emplace({kind, index % alignment}, classes.size());
      if (is_new) classes.push_back({.period = cycle, .count = 0});
      classes[found->second].offsets.push_back(index);
      classes[found->second].count += (inner_ - index) / cycle + 1;
    }
    return classes;
  }

  const GridCounters& counters_;
  std::uint32_t Dim3::*axis_;
  Dim3 busy_;
  ScanLimits limits_;
  std::uint32_t inner_ = std::max(counters_.grid.*axis_, 2U) - 2;
  Line line_;
};

}  // namespace

std::vector<IndexClass> scan_axis(const GridCounters& counters, unsigned axis, Dim3 busy, ScanLimits limits) {
  std::vector<IndexClass> classes = AxisScan(counters, axis, busy, limits).run();
  classes.push_back({{0}});
  if (const std::uint32_t last = counters.grid.*kAxisOf.at(axis) - 1; last > 0) classes.push_back({{last}});
  return classes;
}

}  // namespace warpsim::sampling
