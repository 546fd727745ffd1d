#include "sim/ptx/assembler/values.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>

#include "sim/kernel/arithmetic.hpp"

namespace warpsim::ptx {
namespace {

using ir::Op;

/// No access is wider than 32 bytes, but a shift right uses up known bits.
constexpr unsigned kTrackedBits = 16;
constexpr unsigned kMaxRounds = 32;

Value with_low_bits(Value value, unsigned known_bits, std::uint64_t low_bits) {
  value.known_bits = std::min(known_bits, kTrackedBits);
  value.low_bits = low_bits & ((std::uint64_t{1} << value.known_bits) - 1);
  return value;
}

Value constant_value(std::uint64_t bits) {
  return with_low_bits({.offset = static_cast<std::int64_t>(bits), .uniform = true}, kTrackedBits, bits);
}

unsigned known_zeros(const Value& value) {
  return std::min<unsigned>(value.known_bits, std::countr_zero(value.low_bits));
}

/// What holds for both. The base and offset are left to the caller.
Value either(const Value& a, const Value& b) {
  const unsigned agreed = std::countr_zero(a.low_bits ^ b.low_bits);
  return with_low_bits({.uniform = a.uniform && b.uniform}, std::min({a.known_bits, b.known_bits, agreed}), a.low_bits);
}

/// Numbers values within a block. A register that several instructions write is a fresh unknown in each block, with
/// the facts that hold at the end of every block that writes it; rounds repeat until those settle.
class ValueAnalysis {
 public:
  explicit ValueAnalysis(const Program& program)
      : program_(program), registers_(program.kernel.registers), accesses_(program.steps.size()) {
    label_places_.resize(program.kernel.labels);
    for (std::size_t i = 0; i < program.steps.size(); ++i) {
      const ir::Instruction& code = program.steps[i].code;
      if (code.op == Op::kLabel) label_places_[static_cast<std::size_t>(code.label)] = i;
      for (const ir::Register result : code.results) ++registers_[static_cast<std::size_t>(result)].writers;
    }
    divergent_.resize(program.steps.size());
  }

  std::vector<AccessValues> run() {
    changed_ = true;
    for (unsigned round = 0; changed_ && round < kMaxRounds; ++round) {
      changed_ = false;
      numbers_.clear();
      for (std::size_t i = 0; i < program_.steps.size(); ++i) visit(i);
      end_block();
    }
    return std::move(accesses_);
  }

 private:
  struct RegisterState {
    unsigned writers = 0;
    Value value;
    std::uint64_t block = 0;  ///< In which `value` was set; 0 before that.
    std::optional<Value> always;
  };

  std::uint32_t number(std::vector<std::uint64_t> key) {
    const auto [entry, first] = numbers_.try_emplace(std::move(key), unknowns_ + 1);
    unknowns_ += first ? 1 : 0;
    return entry->second;
  }

  Value read(ir::Operand operand) {
    if (operand.is_immediate()) return constant_value(operand.value);
    if (operand.kind == ir::Operand::Kind::kBuffer) {
      const Allocation& allocation = program_.kernel.buffers[operand.value].allocation;
      if (address_space(allocation.space) != Space::kGlobal) return constant_value(allocation.base);
    }
    if (!operand.is_register()) {
      const auto special = static_cast<ir::Special>(operand.value);
      const bool per_block = special >= ir::Special::kBlockX && special <= ir::Special::kBlockZ;
      return {.base = number({static_cast<std::uint64_t>(operand.kind), operand.value}),
              .uniform = per_block || operand.kind == ir::Operand::Kind::kBuffer};
    }
    RegisterState& state = registers_[operand.value];
    if (state.block == block_ || (state.writers == 1 && state.block != 0)) return state.value;
    // A register that no earlier step writes, such as one set at the foot of a loop, gets its facts next round.
    state.value = state.always.value_or(constant_value(0));
    state.value.base = ++unknowns_;
    state.value.offset = 0;
    state.block = block_;
    return state.value;
  }

  Value sum(const Value& a, const Value& b) {
    Value result{.base = a.base + b.base, .uniform = a.uniform && b.uniform};
    result.offset = static_cast<std::int64_t>(static_cast<std::uint64_t>(a.offset) + b.offset);
    if (a.base != 0 && b.base != 0) result.base = number({0, 0, std::min(a.base, b.base), std::max(a.base, b.base)});
    return with_low_bits(result, std::min(a.known_bits, b.known_bits), a.low_bits + b.low_bits);
  }

  Value product(Value a, Value b) {
    if (a.is_constant()) std::swap(a, b);
    const auto factor = static_cast<std::uint64_t>(b.offset);
    if (a.is_constant()) return constant_value(a.offset * factor);
    Value result{.uniform = a.uniform && b.uniform};
    if (b.is_constant()) {
      result.base = factor == 1 ? a.base : number({0, a.base, factor});
      result.offset = static_cast<std::int64_t>(a.offset * factor);
    } else {
      result.base = number({0, a.base, static_cast<std::uint64_t>(a.offset), b.base, factor});
    }
    return with_low_bits(result, std::min(a.known_bits + known_zeros(b), b.known_bits + known_zeros(a)),
                         a.low_bits * b.low_bits);
  }

  /// Operations that keep a value a sum of an unknown and a constant.
  std::optional<Value> linear(const ir::Instruction& code, const std::vector<Value>& in) {
    if (code.op == Op::kMove) return in[0];
    if (ir::is_float(code.type) || code.saturate) return std::nullopt;
    switch (code.op) {
      case Op::kConvert:
        return ir::is_float(code.from) || std::min(ir::bits_of(code.type), ir::bits_of(code.from)) < 32
                   ? std::nullopt
                   : std::optional(in[0]);
      case Op::kAdd:
        return sum(in[0], in[1]);
      case Op::kSubtract:
        return sum(in[0], product(in[1], constant_value(UINT64_MAX)));
      case Op::kMultiply:
        return product(in[0], in[1]);
      case Op::kMultiplyAdd:
        return sum(product(in[0], in[1]), in[2]);
      case Op::kShiftLeft:
        if (!in[1].is_constant() || static_cast<std::uint64_t>(in[1].offset) >= 64) return std::nullopt;
        return product(in[0], constant_value(std::uint64_t{1} << in[1].offset));
      case Op::kOr:  // Compilers write a sum this way when no carry can arise.
        if (!in[1].is_constant() || static_cast<std::uint64_t>(in[1].offset) >> in[0].known_bits != 0 ||
            (in[0].low_bits & in[1].offset) != 0) {
          return std::nullopt;
        }
        return sum(in[0], in[1]);
      default:
        return std::nullopt;
    }
  }

  static Value with_bits_of(Value result, const ir::Instruction& code, const std::vector<Value>& in) {
    if (ir::is_float(code.type) || in.size() < 2) return result;
    const unsigned common = std::min(in[0].known_bits, in[1].known_bits);
    switch (code.op) {
      case Op::kAnd:
        return with_low_bits(result, std::max({common, known_zeros(in[0]), known_zeros(in[1])}),
                             in[0].low_bits & in[1].low_bits);
      case Op::kOr:
        return with_low_bits(result, common, in[0].low_bits | in[1].low_bits);
      case Op::kXor:
        return with_low_bits(result, common, in[0].low_bits ^ in[1].low_bits);
      case Op::kShiftLeft:
        return with_low_bits(result, known_zeros(in[0]), 0);
      case Op::kShiftRight:
        if (!in[1].is_constant() || static_cast<std::uint64_t>(in[1].offset) >= in[0].known_bits) return result;
        return with_low_bits(result, in[0].known_bits - in[1].offset, in[0].low_bits >> in[1].offset);
      case Op::kInsertBits:
        return with_low_bits(result, std::min<std::uint64_t>(in[1].known_bits, in[2].is_constant() ? in[2].offset : 0),
                             in[1].low_bits);
      case Op::kMinimum:
      case Op::kMaximum:
      case Op::kSelect: {
        const Value both = either(in[in.size() - 2], in.back());
        return with_low_bits(result, both.known_bits, both.low_bits);
      }
      default:
        return result;
    }
  }

  Value result_of(const Step& step, const std::vector<Value>& in) {
    const ir::Instruction& code = step.code;
    const bool uniform = std::ranges::all_of(in, &Value::uniform);
    if (step.launch_value) return {.base = number({1, 1, 1, 1, 1, code.operands[0].value}), .uniform = true};
    if (!ir::is_arithmetic(code.op)) {
      const bool broadcast =
          code.op == Op::kBallot || code.op == Op::kWarpReduce || (code.op == Op::kShuffleIndex && in[1].uniform);
      return {.base = ++unknowns_,
              .uniform = broadcast || (code.op == Op::kLoad && uniform && code.access.space != Space::kLocal)};
    }
    if (std::optional<Value> value = linear(code, in)) {
      if (ir::bits_of(code.type) == 32) value->offset = static_cast<std::int32_t>(value->offset);
      return *value;
    }
    std::vector<std::uint64_t> key{static_cast<std::uint64_t>(code.op), static_cast<std::uint64_t>(code.type),
                                   static_cast<std::uint64_t>(code.from), static_cast<std::uint64_t>(code.rounding),
                                   code.compare};
    std::array<std::uint64_t, 4> bits{};
    for (std::size_t i = 0; i < in.size(); ++i) {
      key.insert(key.end(), {in[i].base, bits.at(i) = in[i].offset});
    }
    if (std::ranges::all_of(in, &Value::is_constant))
      return constant_value(ir::evaluate(code, bits[0], bits[1], bits[2], bits[3]));
    return with_bits_of({.base = number(std::move(key)), .uniform = uniform}, code, in);
  }

  void visit(std::size_t index) {
    const Step& step = program_.steps[index];
    const ir::Instruction& code = step.code;
    std::vector<Value> in;
    in.reserve(code.operands.size());
    for (const ir::Operand operand : code.operands) in.push_back(read(operand));
    const Value guard = code.guard ? read(*code.guard) : constant_value(1);
    if (step.counted) {
      accesses_[index] = {sum(in[0], constant_value(code.access.offset)), in.size() > 1 ? in[1] : Value{}, guard};
    }
    for (const ir::Register result : code.results) {
      RegisterState& state = registers_[static_cast<std::size_t>(result)];
      Value value = result_of(step, in);
      if (code.guard && state.writers > 1) {
        value = either(value, read(result));
        value.base = ++unknowns_;
        value.uniform &= guard.uniform;
      }
      state.value = value;
      state.block = block_;
      if (state.writers > 1) written_.emplace_back(&state, divergent_[index]);
    }
    if (code.op == Op::kBranch && !guard.uniform)
      mark_divergent(index, label_places_[static_cast<std::size_t>(code.label)]);
    if (code.op == Op::kLabel || code.op == Op::kBranch) end_block();
  }

  /// Lanes may disagree on whether, or how often, the steps between a branch and its target run.
  void mark_divergent(std::size_t branch, std::size_t target) {
    for (std::size_t i = std::min(branch, target); i < std::max(branch, target); ++i) {
      changed_ |= !divergent_[i];
      divergent_[i] = true;
    }
  }

  void end_block() {
    for (const auto& [state, divergent] : written_) {
      Value facts = either(state->value, state->always.value_or(state->value));
      facts.uniform &= !divergent;
      changed_ |=
          !state->always || facts.known_bits != state->always->known_bits || facts.uniform != state->always->uniform;
      state->always = facts;
    }
    written_.clear();
    ++block_;
  }

  const Program& program_;
  std::vector<RegisterState> registers_;
  std::vector<AccessValues> accesses_;
  std::vector<std::size_t> label_places_;
  std::vector<bool> divergent_;
  std::map<std::vector<std::uint64_t>, std::uint32_t> numbers_;
  std::vector<std::pair<RegisterState*, bool>> written_;
  std::uint32_t unknowns_ = 0;
  std::uint64_t block_ = 1;
  bool changed_ = false;
};

}  // namespace

std::vector<AccessValues> analyse_values(const Program& program) { return ValueAnalysis(program).run(); }

}  // namespace warpsim::ptx
