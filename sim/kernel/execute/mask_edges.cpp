#include "sim/kernel/execute/mask_edges.hpp"

#include <algorithm>
#include <vector>

#include "sim/kernel/compile/binary.hpp"

namespace warpsim::ir {
namespace {

/// A value in the next trip, and what each trip adds to it, modulo 2^64.
struct Course {
  std::uint64_t value = 0, slope = 0;
};

/// The number that is nearest to 0 and has the same bits in this `type`.
std::uint64_t nearest_zero(std::uint64_t value, Type type) {
  const unsigned spare = 64 - bits_of(type);
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(value << spare) >> spare);
}

class EdgeFinder {
 public:
  EdgeFinder(const Masks& masks, const Banks& banks, std::uint64_t most) : masks_(masks), banks_(banks), trips_(most) {
    courses_.reserve(masks.size());
  }

  [[nodiscard]] std::uint64_t trips() const { return trips_; }

  void look_at(unsigned lane) {
    courses_.clear();
    for (std::size_t at = 0; at < masks_.size() && trips_ > 0; ++at) courses_.push_back(follow(masks_[at], lane));
  }

 private:
  Course follow(const MaskNode& node, unsigned lane) {
    if (node.code == Code::kMove) return {banks_[node.ref][lane]};
    if (node.code == Code::kPhi) return {banks_[node.ref][lane], add_up(node).value};
    if (node.code == Code::kSum) {
      // One unsigned comparison can test both ends of a range, the lower by wrapping round.
      const Course sum = add_up(node);
      if (!is_signed(node.type)) meet(sum, {});
      return {extend(sum.value, node.type), sum.slope};
    }
    const Course a = courses_[node.operands[0]], b = courses_[node.operands[1]];
    if (node.code == Code::kMultiply) return {a.value * b.value, a.value * b.slope + a.slope * b.value};
    meet(a, b);
    if (node.type == Type::kU64) meet(a, {});
    const bool is_less = order_of(a.value, b.value, node.type) == kLess;
    return is_less == (node.code == Code::kMinimum) ? a : b;
  }

  [[nodiscard]] Course add_up(const MaskNode& node) const {
    Course sum{node.sum.constant};
    for (const Term& term : node.sum.terms) {
      sum.value += term.scale * courses_[term.node].value;
      sum.slope += term.scale * courses_[term.node].slope;
    }
    return {nearest_zero(sum.value, node.type), nearest_zero(sum.slope, node.type)};
  }

  void meet(Course a, Course b) {
    if (a.slope == b.slope) return;
    const auto real = [](std::uint64_t number) { return static_cast<double>(static_cast<std::int64_t>(number)); };
    const double trip = real(b.value - a.value) / real(a.slope - b.slope);
    if (trip >= -1 && trip - 1 < static_cast<double>(trips_))
      trips_ = static_cast<std::uint64_t>(std::max(trip - 1, 0.0));
  }

  const Masks& masks_;
  const Banks& banks_;
  std::uint64_t trips_;
  std::vector<Course> courses_;  ///< By node, for one lane.
};

}  // namespace

std::uint64_t trips_before_edge(const Masks& masks, const Banks& banks, LaneMask lanes, std::uint64_t most) {
  if (masks.empty()) return most;
  const bool lanes_agree = std::ranges::all_of(masks, [&](const MaskNode& node) { return banks[node.ref].uniform(); });
  EdgeFinder finder(masks, banks, most);
  for_each_bit(lanes_agree ? lanes & -lanes : lanes, [&](unsigned lane) { finder.look_at(lane); });
  return finder.trips();
}

}  // namespace warpsim::ir
