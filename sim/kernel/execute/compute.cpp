#include "sim/kernel/execute/compute.hpp"

#include <optional>
#include <utility>

namespace warpsim::ir {
namespace {

bool is_predicate(const Value& value) { return value.shape == Value::kBits || (value.uniform() && value.base <= 1); }

/// The result, if the operands are regular enough for it to follow from their ends.
std::optional<Value> binary_of_ends(const Step& step, const Value& a, const Value& b, LaneMask active) {
  switch (step.code) {
    case Code::kMultiply:
      if (a.linear() && b.uniform()) return a.with(a.base * b.base, a.stride * b.base);
      if (b.linear() && a.uniform()) return b.with(a.base * b.base, a.base * b.stride);
      break;
    case Code::kMinimum:
    case Code::kMaximum:
      if (const std::uint8_t order = common_order(step.type, a, b); order != kUnordered) {
        return (order == kLess) == (step.code == Code::kMinimum) ? a : b;
      }
      break;
    case Code::kAnd:
    case Code::kOr:
    case Code::kXor:
      if (!is_predicate(a) || !is_predicate(b)) break;
      return Value::of_bits(static_cast<LaneMask>(apply(step.code, step.type, lanes_set(a), lanes_set(b))), active);
    case Code::kDivide:
    case Code::kShiftRight:
      if (step.type == Type::kS64 && a.monotonic() && b.uniform()) {
        const std::uint64_t first = apply(step.code, step.type, a.base, b.base);
        if (first == apply(step.code, step.type, a.far_end(), b.base)) return Value{first};
      }
      break;
    default:
      break;
  }
  return std::nullopt;
}

Value binary(const Step& step, const Value& a, const Value& b, LaneMask active, Lanes& out) {
  if (a.uniform() && b.uniform()) return {apply(step.code, step.type, a.base, b.base)};
  const std::optional<Value> regular = binary_of_ends(step, a, b, active);
  return regular ? *regular : binary_lanes(step.code, step.type, a, b, out);
}

template <class Function>
Value for_active_lanes(LaneMask active, Lanes& out, Function function) {
  Lanes result{};
  for_each_bit(active, [&](unsigned lane) { result[lane] = function(lane); });
  return settle(out = result);
}

Value evaluate_lanes(const Instruction& instruction, const Step& step, const Banks& banks, LaneMask active,
                     Lanes& out) {
  const Value &a = banks[step.operands[0]], &b = banks[step.operands[1]];
  const Value &c = banks[step.operands[2]], &d = banks[step.operands[3]];
  const auto one_lane = [&](unsigned lane) { return evaluate(instruction, a[lane], b[lane], c[lane], d[lane]); };
  if (a.uniform() && b.uniform() && c.uniform() && d.uniform()) return {one_lane(0)};
  if (has_float_lanes(instruction)) return float_lanes(instruction, a, b, c, out);
  return for_active_lanes(active, out, one_lane);
}

/// `result(lane, partners)` is given the active lanes among that lane's members.
template <class Result>
Value among_members(const Value& members, LaneMask active, Lanes& out, Result result) {
  return for_active_lanes(active, out,
                          [&](unsigned lane) { return result(lane, static_cast<LaneMask>(members[lane]) & active); });
}

Value exchange(const Program& program, const Step& step, const Value& value, const Value& other, LaneMask active,
               Lanes& out) {
  switch (step.code) {
    case Code::kShuffle:
      if (value.uniform() || other.uniform()) return {value[other[0] % kWarpSize]};
      return for_active_lanes(active, out, [&](unsigned lane) { return value[other[lane] % kWarpSize]; });
    case Code::kBallot: {
      const LaneMask votes = lanes_set(value);
      if (other.uniform()) return {votes & active & other.base};
      return among_members(other, active, out, [&](unsigned, LaneMask partners) { return votes & partners; });
    }
    case Code::kMatch:
      return among_members(other, active, out, [&](unsigned lane, LaneMask partners) {
        return compare(kEqual, Type::kS64, value, {value[lane]}) & partners;
      });
    default:
      return among_members(
          other, active, out, [&, known = LaneMask{0}, total = std::uint64_t{0}](unsigned, LaneMask partners) mutable {
            if (std::exchange(known, partners) == partners) return total;
            std::optional<std::uint64_t> joined;
            for_each_bit(partners, [&](unsigned lane) {
              joined = joined ? combine(program.node(step).instruction->combine, step.type, *joined, value[lane])
                              : value[lane];
            });
            return total = joined.value_or(0);
          });
  }
}

}  // namespace

Value blend(LaneMask mask, LaneMask active, const Value& yes, const Value& no, Lanes& out) {
  if ((mask & active) == 0) return copy_of(no, out);
  if ((~mask & active) == 0) return copy_of(yes, out);
  if (is_predicate(yes) && is_predicate(no))
    return Value::of_bits((lanes_set(yes) & mask) | (lanes_set(no) & ~mask), active);
  if (yes.linear() && yes == no) return yes;
  return blend_lanes(mask, yes, no, out);
}

Value compute(const Program& program, const Step& step, const Banks& banks, LaneMask active, Lanes& out) {
  const Value &a = banks[step.operands[0]], &b = banks[step.operands[1]];
  switch (step.code) {
    case Code::kConstant:
      return {step.constant};
    case Code::kMove:
      return copy_of(a, out);
    case Code::kSum: {
      Value sum;
      return linear_sum(step, banks, sum) && wrap_linear(step, sum) ? sum : sum_lanes(step, banks, out);
    }
    case Code::kCompare:
      return Value::of_bits(compare(step.compare, step.type, a, b), active);
    case Code::kSelect:
      return blend(lanes_set(a), active, b, banks[step.operands[2]], out);
    case Code::kEvaluate:
      return evaluate_lanes(*program.node(step).instruction, step, banks, active, out);
    default:
      return is_pure(step.code) ? binary(step, a, b, active, out) : exchange(program, step, a, b, active, out);
  }
}

}  // namespace warpsim::ir
