// The steps that make a value from other values. Regular operands take a few scalar instructions; the rest fall back
// on the lane loops. A result that needs a row is put in `out`, which may be an operand's.
#pragma once

#include "sim/kernel/compile/binary.hpp"
#include "sim/kernel/execute/lane_loops.hpp"

namespace warpsim::ir {

/// Whether two linear values rise and fall together, so that their sum and difference are linear too.
inline bool in_step(const Value& a, const Value& b) { return a.row == b.row || a.uniform() || b.uniform(); }

/// The step's sum, not wrapped, if all of its terms are affine. Most steps need no more than this.
[[gnu::always_inline]] inline bool affine_sum(const Step& step, const Banks& banks, Value& sum) {
  sum = {step.constant};
  unsigned shapes = Value::kAffine;
  for (std::size_t at = 0; at < Sum::kMaxTerms && (at == 0 || at < step.terms_used); ++at) {
    const Value& term = banks[step.terms[at]];
    sum.base += term.base * step.scales[at];
    sum.stride += term.stride * step.scales[at];
    shapes |= term.shape;
  }
  return shapes == Value::kAffine;
}

/// The same if it is linear at all.
[[gnu::always_inline]] inline bool linear_sum(const Step& step, const Banks& banks, Value& sum) {
  const Value &a = banks[step.terms[0]], &b = banks[step.terms[1]], &c = banks[step.terms[2]];
  sum = {step.constant + a.base * step.scales[0] + b.base * step.scales[1] + c.base * step.scales[2],
         a.stride * step.scales[0] + b.stride * step.scales[1] + c.stride * step.scales[2]};
  const unsigned shapes = a.shape | b.shape | c.shape;
  if (shapes == Value::kAffine) [[likely]] {
    return true;
  }
  const Value& patterned = a.row != nullptr ? a : b.row != nullptr ? b : c;
  sum = patterned.with(sum.base, sum.stride);
  return shapes == Value::kPatterned && in_step(a, patterned) && in_step(b, patterned) && in_step(c, patterned);
}

/// Wraps the linear sum of a Code::kSum to its type. It stays linear only if its lanes all wrap alike.
[[gnu::always_inline]] inline bool wrap_linear(const Step& step, Value& sum) {
  if (step.type == Type::kS64) return true;
  sum.base = ((sum.base - step.first) & step.span) + step.first;
  return sum.stride == 0 || (sum.monotonic() && sum.far_end() - step.first <= step.span);
}

/// The sum of a step that is not a Code::kSum.
inline Value address_of(const Step& step, const Banks& banks, Lanes& out) {
  Value sum;
  return linear_sum(step, banks, sum) ? sum : sum_lanes(step, banks, out);
}

/// kLess, kEqual or kGreater if the ends show that it holds for every lane; otherwise kUnordered.
[[gnu::always_inline]] inline std::uint8_t common_order(Type type, const Value& a, const Value& b) {
  if (a.uniform() && b.uniform()) return order_of(a.base, b.base, type);
  if (type == Type::kU64 || !a.monotonic() || !b.monotonic() || !in_step(a, b)) return kUnordered;
  const std::uint8_t order = order_of(a.base, b.base, Type::kS64);
  return order == order_of(a.far_end(), b.far_end(), Type::kS64) ? order : std::uint8_t{kUnordered};
}

[[gnu::always_inline]] inline LaneMask compare(std::uint8_t comparison, Type type, const Value& a, const Value& b) {
  const std::uint8_t order = common_order(type, a, b);
  if (order != kUnordered) return (order & comparison) != 0 ? kAllLanes : 0;
  if (a.shape == Value::kBits && comparison == kNotEqual && b == Value{}) return static_cast<LaneMask>(a.base);
  return compare_lanes(comparison, type, a, b);
}

/// The lanes that are not 0.
inline LaneMask lanes_set(const Value& value) {
  if (value.uniform()) return value.base != 0 ? kAllLanes : 0;
  return value.shape == Value::kBits ? static_cast<LaneMask>(value.base)
                                     : compare_lanes(kNotEqual, Type::kS64, value, {});
}

inline Value copy_of(const Value& value, Lanes& out) {
  if (value.shape != Value::kRow) return value;
  if (value.row != &out) out = *value.row;
  return Value::of(out);
}

/// `yes` in the lanes of `mask`, and `no` in the other `active` ones.
Value blend(LaneMask mask, LaneMask active, const Value& yes, const Value& no, Lanes& out);

/// Any pure step but Code::kSpecial, and the exchanges between lanes.
Value compute(const Program& program, const Step& step, const Banks& banks, LaneMask active, Lanes& out);

}  // namespace warpsim::ir
