#include "sim/engine/sampling/census/grid_sum.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <unordered_map>
#include <utility>

#include "sim/engine/sampling/census/grid_box.hpp"
#include "sim/engine/sampling/numbers/random.hpp"

namespace warpsim::sampling {
namespace {

class GridSummer {
 public:
  GridSummer(const GridCounters& counters, GridBudget budget) : counters_(counters), budget_(budget) {}

  void start(Dim3 busy) {
    // Each of the first boxes takes up to a dozen blocks.
    constexpr double kFewestClasses = 64, kMostClasses = 4096, kBlocksForClass = 16;
    auto classes = static_cast<unsigned>(std::clamp(budget_.usual / kBlocksForClass, kFewestClasses, kMostClasses));
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      classes_[axis] = scan_axis(counters_, axis, busy, {2 * budget_.usual, classes});
      classes /= std::max(static_cast<unsigned>(classes_[axis].size()), 3U) - 2;
    }
    for (const IndexClass& z : classes_[2]) {
      for (const IndexClass& y : classes_[1]) {
        for (const IndexClass& x : classes_[0]) add_box({{{{&x, 0, x.count}, {&y, 0, y.count}, {&z, 0, z.count}}}}, 0);
      }
    }
  }

  GridSum finish() {
    constexpr double kMargin = 1.5;
    cut_until(budget_.usual);
    cut_while_it_helps(left() / 2);
    for (double draws = first_draws();;) {
      GridSum sum = audit(draws);
      if (sum.error <= budget_.wanted_error || left() < 2 * draws) return sum;
      const double error = sum.error * cut_while_it_helps(std::min(left() / 2, left() - 2 * draws));
      draws = std::min(draws * std::max(2.0, kMargin * std::pow(error / budget_.wanted_error, 2)), left());
    }
  }

 private:
  static constexpr unsigned kDraws = 4;

  struct Leaf {
    GridBox box;
    double doubt = 0;  ///< Its volume, times about how far its blocks are from what is foretold.
    bool is_cut = false, is_queued = false;
  };

  /// What the draws of one counter have shown.
  struct Findings {
    Counts correction;
    double variance = 0;
  };

  [[nodiscard]] double left() const { return budget_.most - counted_; }
  [[nodiscard]] double blocks() const { return real(counters_.grid.count()); }

  /// Whether every block so far was as foretold.
  [[nodiscard]] bool is_regular() const {
    return std::ranges::none_of(leaves_, [](const Leaf& leaf) { return leaf.doubt > 0; });
  }

  /// Enough to see what a thousandth of the blocks do. Where some boxes have failed, others may have passed by luck.
  [[nodiscard]] double first_draws() const {
    constexpr double kInRegularGrid = 1e4, kInOthers = 3e4;
    const double usual = std::min(budget_.usual / 2, kInRegularGrid), size = foretold().size();
    if (size == 0 || is_regular()) return usual;
    double busiest = 0;
    for (const auto& [print, counts] : kinds_) busiest = std::max(busiest, counts.size());
    return std::max(usual, std::min(kInOthers * busiest * blocks() / size, left() / 4));
  }

  [[nodiscard]] Counts foretold() const {
    Counts sum = whole_boxes_;
    for (const Leaf& leaf : leaves_) {
      if (!leaf.is_cut) leaf.box.add_foretold(sum);
    }
    return sum;
  }

  const Counts& count(Dim3 block) {
    ++counted_;
    return counters_.count(0, block);
  }

  /// With `suspicion` it may be cut even if it passes its own check.
  void add_box(GridBox box, double suspicion) {
    // No box is trusted with more of the grid than this.
    constexpr double kLargestShare = 1.0 / 64;
    if (box.volume() <= kCorners + kDraws) {
      for (std::uint64_t index = 0; index < box.shape().count(); ++index)
        whole_boxes_.add(count(box.block_at(box.shape().position_of(index))));
      return;
    }
    count_corners(box);
    leaves_.push_back({box, doubt_of(box)});
    const bool large = box.volume() > kLargestShare * blocks();
    queue(leaves_.size() - 1, large ? std::numeric_limits<double>::infinity() : suspicion);
  }

  void queue(std::size_t index, double suspicion) {
    Leaf& leaf = leaves_[index];
    const double urgency = std::max(leaf.doubt, suspicion);
    if (urgency > 0 && !std::exchange(leaf.is_queued, true)) to_cut_.emplace(urgency, index);
  }

  void count_corners(GridBox& box) {
    unsigned flat = 0;  // a bit for each axis along which it has one block
    for (unsigned axis = 0; axis < kAxes; ++axis) flat |= box.sides[axis].count == 1 ? 1U << axis : 0;
    for (unsigned corner = 0; corner < kCorners; ++corner) {
      if ((corner & flat) != 0) {
        box.corners[corner] = box.corners[corner & ~flat];
      } else {
        const Counts& counts = count(box.corner(corner));
        box.corners[corner] = &kinds_.try_emplace(counts.fingerprint(), counts).first->second;
      }
    }
  }

  double doubt_of(const GridBox& box) {
    // A step between unequal corners looks like a slope to a few draws that fall beside it.
    const unsigned most_draws = box.corners_are_equal() ? kDraws : 7 * kDraws;
    double worst = 0;
    for (unsigned draw = 0; draw < kDraws || (worst == 0 && draw < most_draws); ++draw, ++counted_) {
      if (const auto surprise = box.draw_surprise(counters_, 0, random_)) worst = std::max(worst, surprise->size());
    }
    return worst > 0 ? box.volume() * std::max(worst, box.twist()) : 0;
  }

  /// Among the axes along which the corners differ, or else among all, the one that spans most of the grid.
  [[nodiscard]] unsigned axis_to_cut(const Leaf& leaf) const {
    const Dim3 first = leaf.box.corner(0), last = leaf.box.corner(kCorners - 1), grid = counters_.grid;
    const std::array spans{real(last.x - first.x) / grid.x, real(last.y - first.y) / grid.y,
                           real(last.z - first.z) / grid.z};
    std::array<std::pair<bool, double>, kAxes> claims{};
    for (unsigned axis = 0; axis < kAxes; ++axis)
      claims[axis] = {leaf.doubt > 0 && leaf.box.corners_differ_along(axis), spans[axis]};
    return static_cast<unsigned>(std::ranges::max_element(claims) - claims.begin());
  }

  void cut_until(double counted) {
    // A boundary that crosses a box can clip a half without touching its corners, so the halves are looked at again.
    constexpr double kInherited = 1.0 / 16;
    while (!to_cut_.empty() && counted_ < counted) {
      const Leaf leaf = leaves_[to_cut_.top().second];
      leaves_[to_cut_.top().second].is_cut = true;
      to_cut_.pop();
      for (const GridBox& half : leaf.box.halves(axis_to_cut(leaf))) add_box(half, kInherited * leaf.doubt);
    }
  }

  [[nodiscard]] double total_doubt() const {
    double doubt = 0;
    for (const Leaf& leaf : leaves_) doubt += leaf.is_cut ? 0 : leaf.doubt;
    return doubt;
  }

  /// Cuts narrow down a boundary, but not noise, for which an audit is the cheaper. Counts up to so many `more`
  /// blocks, and returns the share of the doubt that is left.
  double cut_while_it_helps(double more) {
    constexpr double kLeastGain = 0.9;
    const double limit = counted_ + more, at_first = total_doubt();
    const double harmless = budget_.wanted_error * foretold().size() * std::sqrt(budget_.usual / 2);
    double doubt = at_first;
    while (counted_ < limit && doubt > harmless) {
      cut_until(std::min(2 * counted_, limit));
      if (const double before = std::exchange(doubt, total_doubt()); doubt > kLeastGain * before) break;
    }
    return at_first > 0 ? std::min(doubt / at_first, 1.0) : 1;
  }

  /// With about so many draws: a third shared out by volume, a third by doubt, and a third equally, since small boxes
  /// lie near boundaries. A box in which they find something new is queued to be cut.
  GridSum audit(double draws) {
    std::vector<std::size_t> audited;
    for (std::size_t index = 0; index < leaves_.size(); ++index) {
      if (!leaves_[index].is_cut) audited.push_back(index);
    }
    const double doubt = total_doubt();
    const std::uint64_t seed = draw_below(~std::uint64_t{0}, random_);
    std::array<Findings, GridCounters::kCounters> findings;
    counters_.share(audited.size(), [&](unsigned counter, std::uint64_t nth) {
      Leaf& leaf = leaves_[audited[nth]];
      const double by_volume = leaf.box.volume() / blocks(), by_doubt = doubt > 0 ? leaf.doubt / doubt : by_volume;
      audit(leaf, draws * (by_volume + by_doubt + 1 / real(audited.size())) / 3, mix(seed + nth), counter,
            findings[counter]);
    });
    counted_ += draws;
    for (const std::size_t index : audited) queue(index, 0);

    GridSum sum{foretold()};
    double variance = 0;
    for (const Findings& found : findings) {
      sum.counts.add(found.correction);
      variance += found.variance;
    }
    const double size = sum.counts.size();
    // A few blocks in ten thousand may still do what no draw has shown.
    if (size > 0 && !is_regular()) sum.error = std::max(std::sqrt(variance) / size, budget_.wanted_error);
    return sum;
  }

  void audit(Leaf& leaf, double due, std::uint64_t random, unsigned counter, Findings& found) const {
    // Less than one draw is a chance of one.
    constexpr std::uint64_t kChances = std::uint64_t{1} << 40;
    if (real(draw_below(kChances, random)) >= due * real(kChances)) return;
    const std::uint64_t draws = std::max<std::uint64_t>(round_count(due), 1);
    const double stands_for = leaf.box.volume() / (due < 1 ? due : real(draws));
    Counts surprises;
    double squares = 0;
    for (std::uint64_t draw = 0; draw < draws; ++draw) {
      const std::optional<Counts> surprise = leaf.box.draw_surprise(counters_, counter, random);
      if (!surprise) continue;
      surprises.add(*surprise);
      squares += std::pow(surprise->size(), 2);
    }
    if (squares == 0) return;
    if (leaf.doubt == 0) leaf.doubt = leaf.box.volume() * std::sqrt(squares / real(draws));
    found.correction.add(surprises, stands_for);
    // What its draws have in common is no chance, but a few can agree by chance.
    if (draws >= kDraws) squares = (real(draws) * squares - std::pow(surprises.size(), 2)) / real(draws - 1);
    found.variance += stands_for * stands_for * std::max(squares, 0.0);
  }

  const GridCounters& counters_;
  GridBudget budget_;
  std::array<std::vector<IndexClass>, kAxes> classes_;
  std::unordered_map<std::uint64_t, Counts> kinds_;  ///< Of the corners, by fingerprint.
  std::vector<Leaf> leaves_;
  std::priority_queue<std::pair<double, std::size_t>> to_cut_;  ///< Urgencies, and indices in `leaves_`.
  Counts whole_boxes_;                                          ///< Those small enough to have every block counted.
  std::uint64_t random_ = 0;
  double counted_ = 0;
};

}  // namespace

GridSum sum_grid(const GridCounters& counters, Dim3 busy, GridBudget budget) {
  GridSummer summer(counters, budget);
  summer.start(busy);
  return summer.finish();
}

}  // namespace warpsim::sampling
