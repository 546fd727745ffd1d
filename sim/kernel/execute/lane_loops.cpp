#include "sim/kernel/execute/lane_loops.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "sim/kernel/compile/binary.hpp"
#include "sim/kernel/floats.hpp"

// Where the toolchain can, each loop is built for three generations of CPU and chosen when the program starts.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#define WARPSIM_LANE_LOOP __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#else
#define WARPSIM_LANE_LOOP
#endif

namespace warpsim::ir {
namespace {

constexpr Lanes kLaneNumbers = [] {
  Lanes numbers{};
  for (unsigned lane = 0; lane < kWarpSize; ++lane) numbers[lane] = lane;
  return numbers;
}();

template <class Function>
void fill(Lanes& lanes, Function function) {
  for (std::size_t lane = 0; lane < kWarpSize; ++lane) lanes[lane] = function(lane);
}

/// By adding, since few processors can multiply vectors of 64 bits.
void fill_affine(Lanes& lanes, std::uint64_t base, std::uint64_t stride) {
  for (std::uint64_t& lane : lanes) lane = std::exchange(base, base + stride);
}

template <class Predicate>
LaneMask lanes_where(Predicate holds) {
  std::uint64_t mask = 0;
  for (std::size_t lane = 0; lane < kWarpSize; ++lane) mask |= std::uint64_t{holds(lane)} << kLaneNumbers[lane];
  return static_cast<LaneMask>(mask);
}

/// The value's own row, or `spare` filled with it.
const Lanes& spread(const Value& value, Lanes& spare) {
  if (value.shape == Value::kRow) return *value.row;
  const std::uint64_t base = value.base, stride = value.stride;
  if (value.shape == Value::kBits) {
    fill(spare, [&](std::size_t lane) { return base >> kLaneNumbers[lane] & 1; });
  } else if (value.shape == Value::kAffine) {
    fill_affine(spare, base, stride);
  } else {
    const Lanes& pattern = *value.row;
    fill(spare, [&](std::size_t lane) { return base + pattern[lane] * stride; });
  }
  return spare;
}

bool is_affine(const Lanes& lanes) {
  const std::uint64_t base = lanes[0], stride = lanes[1] - base;
  if (lanes[kWarpSize - 1] != base + (kWarpSize - 1) * stride) return false;
  std::uint64_t difference = 0;
  for (std::size_t lane = 0; lane < kWarpSize; ++lane) difference |= lanes[lane] ^ (base + kLaneNumbers[lane] * stride);
  return difference == 0;
}

Value keep(const Lanes& lanes, Lanes& out) {
  if (is_affine(lanes)) return {lanes[0], lanes[1] - lanes[0]};
  fill(out, [&](std::size_t lane) { return lanes[lane]; });
  return Value::of(out);
}

template <Code kCode>
void apply_lanes(Type type, const Lanes& a, const Lanes& b, Lanes& result) {
  if (type == Type::kU64)
    return fill(result, [&](std::size_t lane) { return apply(kCode, Type::kU64, a[lane], b[lane]); });
  fill(result, [&](std::size_t lane) { return apply(kCode, Type::kS64, a[lane], b[lane]); });
}

/// CPUs have vector division only for floating point, which is exact for small enough numbers.
void divide_lanes(Code code, Type type, const Lanes& a, const Lanes& b, Lanes& result) {
  std::uint64_t bits = 0;
  for (std::size_t lane = 0; lane < kWarpSize; ++lane) bits |= a[lane] | (b[lane] - 1);
  if (bits >> 52 != 0) return fill(result, [&](std::size_t lane) { return apply(code, type, a[lane], b[lane]); });
  fill(result, [&](std::size_t lane) {
    return static_cast<std::int64_t>(static_cast<double>(as_signed(a[lane])) / static_cast<double>(as_signed(b[lane])));
  });
  if (code == Code::kRemainder) fill(result, [&](std::size_t lane) { return a[lane] - result[lane] * b[lane]; });
}

using Floats = std::array<float, kWarpSize>;

void spread_floats(const Value& value, Floats& floats) {
  alignas(64) Lanes spare;
  const Lanes& lanes = spread(value, spare);
  for (std::size_t lane = 0; lane < kWarpSize; ++lane)
    floats[lane] = std::bit_cast<float>(static_cast<std::uint32_t>(lanes[lane]));
}

template <class Function>
void fill_floats(Lanes& lanes, Function function) {
  constexpr std::uint32_t kMagnitude = 0x7FFFFFFF, kInfinity = 0x7F800000;
  fill(lanes, [&](std::size_t lane) {
    const auto bits = std::bit_cast<std::uint32_t>(function(lane));
    return (bits & kMagnitude) > kInfinity ? kMagnitude : bits;  // The GPU has one NaN.
  });
}

void round_floats(Rounding rounding, Floats& floats) {
  const auto each = [&](auto round) { std::ranges::transform(floats, floats.begin(), round); };
  if (rounding == Rounding::kZero) each([](float value) { return std::trunc(value); });
  if (rounding == Rounding::kDown) each([](float value) { return std::floor(value); });
  if (rounding == Rounding::kUp) each([](float value) { return std::ceil(value); });
  if (rounding == Rounding::kNearest) each([](float value) { return std::rint(value); });
}

/// Of 32 bits or more. Indices are small, so the clamping is left to the general code.
void floats_to_integers(const Instruction& instruction, Floats& floats, Lanes& result) {
  constexpr float kLimit = 0x1p31F;
  const float least = is_signed(instruction.type) ? -kLimit : -1;
  if (instruction.rounding != Rounding::kZero) round_floats(instruction.rounding, floats);
  unsigned in_range = 0;
  for (const float value : floats) in_range += unsigned{value > least} & unsigned{value < kLimit};
  if (in_range == kWarpSize)
    return fill(result, [&](std::size_t lane) { return static_cast<std::int32_t>(floats[lane]); });
  fill(result,
       [&](std::size_t lane) { return convert_float(instruction, std::bit_cast<std::uint32_t>(floats[lane])); });
}

/// For Op::kConvert and Op::kRound.
void convert_floats(const Instruction& instruction, Floats& x, Lanes& result) {
  if (instruction.op == Op::kRound) {
    round_floats(instruction.rounding, x);
    fill_floats(result, [&](std::size_t lane) { return x[lane]; });
  } else if (instruction.from == Type::kS32) {
    fill_floats(result, [&](std::size_t lane) { return static_cast<float>(std::bit_cast<std::int32_t>(x[lane])); });
  } else if (instruction.from == Type::kU32) {
    fill_floats(result, [&](std::size_t lane) { return static_cast<float>(std::bit_cast<std::uint32_t>(x[lane])); });
  } else {
    floats_to_integers(instruction, x, result);
  }
}

}  // namespace

bool has_float_lanes(const Instruction& instruction) {
  if (instruction.saturate || instruction.flush) return false;
  if (instruction.op == Op::kConvert && instruction.from == Type::kF32)
    return !is_float(instruction.type) && bits_of(instruction.type) >= 32;
  if (instruction.type != Type::kF32) return false;
  if (instruction.rounding != Rounding::kNearest || instruction.op == Op::kRound) return instruction.op == Op::kRound;
  return (instruction.op >= Op::kAdd && instruction.op <= Op::kDivide) || instruction.op == Op::kCompare ||
         (instruction.op == Op::kConvert && (instruction.from == Type::kS32 || instruction.from == Type::kU32));
}

WARPSIM_LANE_LOOP Value float_lanes(const Instruction& instruction, const Value& a, const Value& b, const Value& c,
                                    Lanes& out) noexcept {
  alignas(64) Floats x, y, z;
  alignas(64) Lanes result;
  spread_floats(a, x);
  if (instruction.op == Op::kConvert || instruction.op == Op::kRound) {
    convert_floats(instruction, x, result);
    return keep(result, out);
  }
  spread_floats(b, y);
  switch (instruction.op) {
    case Op::kAdd:
      fill_floats(result, [&](std::size_t lane) { return x[lane] + y[lane]; });
      break;
    case Op::kSubtract:
      fill_floats(result, [&](std::size_t lane) { return x[lane] - y[lane]; });
      break;
    case Op::kMultiply:
      fill_floats(result, [&](std::size_t lane) { return x[lane] * y[lane]; });
      break;
    case Op::kMultiplyAdd:
      spread_floats(c, z);
      fill_floats(result, [&](std::size_t lane) { return std::fma(x[lane], y[lane], z[lane]); });
      break;
    case Op::kDivide:
      fill_floats(result, [&](std::size_t lane) { return x[lane] / y[lane]; });
      break;
    default:
      fill(result, [&, wanted = unsigned{instruction.compare}](std::size_t lane) {
        const unsigned order =
            (x[lane] < y[lane]) * kLess + (x[lane] == y[lane]) * kEqual + (x[lane] > y[lane]) * kGreater;
        return ((order + (order == 0) * kUnordered) & wanted) != 0;
      });
  }
  return keep(result, out);
}

WARPSIM_LANE_LOOP Value settle(const Lanes& lanes) noexcept {
  return is_affine(lanes) ? Value{lanes[0], lanes[1] - lanes[0]} : Value::of(lanes);
}

WARPSIM_LANE_LOOP const Lanes& spread_lanes(const Value& value, Lanes& out) noexcept {
  alignas(64) Lanes spare;
  const Lanes& lanes = spread(value, spare);
  if (&lanes != &out) out = lanes;
  return out;
}

WARPSIM_LANE_LOOP void scale_lanes(std::uint64_t base, std::uint64_t stride, const Lanes& __restrict pattern,
                                   Lanes& __restrict out) noexcept {
  if (!std::has_single_bit(stride)) return fill(out, [&](std::size_t lane) { return base + pattern[lane] * stride; });
  const auto shift = static_cast<std::uint64_t>(std::countr_zero(stride));
  fill(out, [&](std::size_t lane) { return base + (pattern[lane] << shift); });
}

WARPSIM_LANE_LOOP Value sum_lanes(const Step& step, const Banks& banks, Lanes& out) noexcept {
  std::uint64_t base = step.constant, stride = 0;
  for (std::size_t at = 0; at < Sum::kMaxTerms; ++at) {
    const Value& term = banks[step.terms[at]];
    if (term.shape != Value::kAffine) continue;
    base += term.base * step.scales[at];
    stride += term.stride * step.scales[at];
  }
  alignas(64) Lanes total, spare;
  fill_affine(total, base, stride);
  for (std::size_t at = 0; at < Sum::kMaxTerms; ++at) {
    if (banks[step.terms[at]].shape == Value::kAffine) continue;
    const Lanes& term = spread(banks[step.terms[at]], spare);
    const std::uint64_t scale = step.scales[at];
    if (std::has_single_bit(scale)) {
      const auto shift = static_cast<std::uint64_t>(std::countr_zero(scale));
      fill(total, [&](std::size_t lane) { return total[lane] + (term[lane] << shift); });
    } else {
      fill(total, [&](std::size_t lane) { return total[lane] + term[lane] * scale; });
    }
  }
  if (step.code == Code::kSum && step.type != Type::kS64) {
    fill(total, [&](std::size_t lane) { return ((total[lane] - step.first) & step.span) + step.first; });
  }
  return keep(total, out);
}

WARPSIM_LANE_LOOP Value binary_lanes(Code code, Type type, const Value& a, const Value& b, Lanes& out) noexcept {
  alignas(64) Lanes spare_a, spare_b, result;
  const Lanes& x = spread(a, spare_a);
  if (code == Code::kShiftRight && b.uniform() && b.base < 64) {
    // Few processors can shift vectors of 64 bits with their sign.
    const std::uint64_t shift = b.base, sign = type == Type::kU64 ? 0 : std::uint64_t{1} << 63;
    fill(result, [&](std::size_t lane) { return ((x[lane] ^ sign) >> shift) - (sign >> shift); });
    return keep(result, out);
  }
  const Lanes& y = spread(b, spare_b);
  switch (code) {
    case Code::kMultiply:
      apply_lanes<Code::kMultiply>(type, x, y, result);
      break;
    case Code::kMinimum:
      apply_lanes<Code::kMinimum>(type, x, y, result);
      break;
    case Code::kMaximum:
      apply_lanes<Code::kMaximum>(type, x, y, result);
      break;
    case Code::kAnd:
      apply_lanes<Code::kAnd>(type, x, y, result);
      break;
    case Code::kOr:
      apply_lanes<Code::kOr>(type, x, y, result);
      break;
    case Code::kXor:
      apply_lanes<Code::kXor>(type, x, y, result);
      break;
    case Code::kShiftLeft:
      apply_lanes<Code::kShiftLeft>(type, x, y, result);
      break;
    case Code::kShiftRight:
      apply_lanes<Code::kShiftRight>(type, x, y, result);
      break;
    default:
      divide_lanes(code, type, x, y, result);
  }
  return keep(result, out);
}

WARPSIM_LANE_LOOP Value blend_lanes(LaneMask mask, const Value& yes, const Value& no, Lanes& out) noexcept {
  alignas(64) Lanes spare_yes, spare_no, result;
  const Lanes &x = spread(yes, spare_yes), &y = spread(no, spare_no);
  fill(result, [&](std::size_t lane) {
    const std::uint64_t chosen = -(std::uint64_t{mask} >> kLaneNumbers[lane] & 1);
    return (x[lane] & chosen) | (y[lane] & ~chosen);
  });
  return keep(result, out);
}

WARPSIM_LANE_LOOP LaneMask compare_lanes(std::uint8_t comparison, Type type, const Value& a, const Value& b) noexcept {
  alignas(64) Lanes spare_a, spare_b;
  const Lanes &x = spread(a, spare_a), &y = spread(b, spare_b);
  const std::uint64_t flip = type == Type::kU64 ? std::uint64_t{1} << 63 : 0;
  const auto less = [&](const Lanes& left, const Lanes& right) {
    return lanes_where([&](std::size_t lane) { return as_signed(left[lane] ^ flip) < as_signed(right[lane] ^ flip); });
  };
  // Any comparison is one of three, or the opposite of one.
  const bool inverted = std::popcount(comparison) == 2;
  const unsigned tested = inverted ? comparison ^ (kLess | kEqual | kGreater) : comparison;
  const LaneMask mask = tested == kLess      ? less(x, y)
                        : tested == kGreater ? less(y, x)
                                             : lanes_where([&](std::size_t lane) { return x[lane] == y[lane]; });
  return inverted ? ~mask : mask;
}

WARPSIM_LANE_LOOP LaneMask invalid_lanes(const Value& address, Address first, std::uint64_t span,
                                         unsigned width) noexcept {
  alignas(64) Lanes spare;
  const Lanes& lanes = spread(address, spare);
  const std::uint64_t low_bits = width - 1;
  return lanes_where(
      [&](std::size_t lane) { return (std::uint64_t{lanes[lane] - first > span} | (lanes[lane] & low_bits)) != 0; });
}

}  // namespace warpsim::ir
