#include "tests/kernel/random_kernel.hpp"

#include <random>

namespace warpsim::ir {
namespace {

class KernelGenerator {
 public:
  KernelGenerator(std::uint64_t seed, Loops loops)
      : random_(seed),
        counted_(loops == Loops::kCounted),
        out_(pick<Dim3>({{1}, {3}, {2, 2}, {1, 2, 2}}), pick<Dim3>({{1}, {32}, {33}, {64}, {16, 4}, {5, 3, 3}})),
        jumps_anywhere_(below(4) == 0 && !counted_),
        table_(out_.array("table", kTableInts, Contents::random(Type::kS32, kTableInts, -9, 99, seed))),
        own_{out_.array("global", kOwnInts * kMostThreads), out_.array("local", kOwnInts, {}, Space::kLocal),
             out_.array("shared", kOwnInts * 64, {}, Space::kShared)} {}

  KernelWriter generate() {
    fuel_ = out_.variable(0);
    for (int index = 0; index < 5; ++index) variables_.push_back(out_.variable(below(3) == 0 ? number() : special()));
    statements(0, 4 + below(12));
    for (const Label label : forward_) out_.place(label);
    for (const Register variable : variables_) out_.show(variable);
    return out_;
  }

 private:
  static constexpr std::int64_t kTableInts = 64, kOwnInts = 4, kMostThreads = 256;

  unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }
  template <class Choice>
  Choice pick(const std::vector<Choice>& choices) {
    return choices[below(choices.size())];
  }

  Arg number() {
    if (below(4) != 0)
      return pick<std::int64_t>({0, 1, 1, 2, 3, 4, 5, 7, 8, 16, 31, 32, 33, 64, 255, 256, -1, -4, -32});
    return pick<std::int64_t>({INT32_MAX, INT32_MAX - 20, INT32_MIN, UINT32_MAX, 0xFFFFFFE0, 2654435761, 1 << 30,
                               1 << 27, 65535, 1LL << 32, 1LL << 59, INT64_MAX, INT64_MAX - 9, INT64_MIN});
  }
  Arg special() { return static_cast<Special>(below(static_cast<unsigned>(Special::kSm))); }
  Type type() {
    if (below(4) == 0) return static_cast<Type>(below(static_cast<unsigned>(Type::kS64) + 1));
    return pick<Type>({Type::kS32, Type::kS32, Type::kU32, Type::kS64, Type::kU64});
  }
  std::uint8_t comparison() { return static_cast<std::uint8_t>(1 + below(6)); }

  Arg value(unsigned depth = 0) {
    const unsigned choice = below(depth < 2 ? 9 : 6);
    if (choice < 3) return pick(below(3) == 0 && !counters_.empty() ? counters_ : variables_);
    return choice < 5 ? number() : choice == 5 ? special() : Arg(expression(depth + 1));
  }

  Register condition() {
    const std::vector<Arg> sides{value(1), value(1)};
    const std::uint8_t how = comparison();
    const Register holds = out_.test(sides[0], how, sides[1], type());
    return below(4) == 0 ? out_.op(pick<Op>({Op::kAnd, Op::kOr, Op::kXor}), {holds, condition()}, Type::kPred) : holds;
  }

  Register float_expression(unsigned depth) {
    std::vector<Arg> operands;
    while (operands.size() < 3) {
      const Arg bits = value(depth);
      Instruction& cast = out_.emit(Op::kConvert, Type::kF32, {bits}, 1);
      cast.from = pick<Type>({Type::kS32, Type::kS32, Type::kU32});
      operands.push_back(below(4) == 0 ? bits : Arg(cast.results[0]));
    }
    const Op op = pick<Op>({Op::kAdd, Op::kSubtract, Op::kMultiply, Op::kMultiplyAdd, Op::kDivide, Op::kCompare});
    Instruction& instruction = out_.emit(op, Type::kF32, operands, 1);
    instruction.compare = static_cast<std::uint8_t>(below(16));
    const Register result = instruction.results[0];
    if (below(2) == 0) return result;
    const bool stays_float = below(4) == 0;
    Instruction& cast =
        out_.emit(stays_float ? Op::kRound : Op::kConvert, stays_float ? Type::kF32 : type(), {result}, 1);
    cast.from = Type::kF32;
    cast.rounding = pick<Rounding>({Rounding::kNearest, Rounding::kZero, Rounding::kDown, Rounding::kUp});
    return cast.results[0];
  }

  Register expression(unsigned depth) {
    if (below(12) == 0) return float_expression(depth);
    const Op op = below(2) == 0 ? pick<Op>({Op::kAdd, Op::kMultiply, Op::kAnd, Op::kShiftRight, Op::kConvert})
                                : static_cast<Op>(below(static_cast<unsigned>(Op::kPermuteBytes) + 1));
    const Type result = type();
    std::vector<Arg> operands{value(depth), below(2) == 0 ? number() : value(depth), value(2), value(2)};
    if (op == Op::kDivide || op == Op::kRemainder) {
      operands[1] = out_.op(Op::kSelect, {out_.test(operands[1], kEqual, 0, result), 1, operands[1]}, result);
    }
    Instruction& instruction = out_.emit(op, result, operands, 1);
    instruction.from = type();
    instruction.compare = comparison();
    instruction.saturate = below(20) == 0;
    return instruction.results[0];
  }

  /// Makes the last instruction write a variable, perhaps under a guard.
  void keep_result(std::optional<Register> guard) {
    out_.kernel.code.back().results = {pick(variables_)};
    if (guard) out_.kernel.code.back().guard = *guard;
    out_.kernel.code.back().guard_negated = guard && below(2) == 0;
  }

  void touch_own_memory(std::optional<Register> guard) {
    const unsigned which = below(own_.size());
    const Register thread = out_.op(Op::kMultiplyAdd, {Special::kWarp, kWarpSize, Special::kLane});
    const Arg owner = std::vector<Arg>{Special::kGridThread, 0, thread}[which];
    const Register index = out_.op(Op::kMultiplyAdd, {owner, kOwnInts, out_.op(Op::kAnd, {value(), kOwnInts - 1})});
    if (below(2) == 0) return out_.store(own_[which], index, value());
    out_.load(own_[which], index);
    keep_result(guard);
  }

  /// Every loop burns fuel, so that it ends.
  void leave_when_spent(Label after) {
    out_.emit(Op::kAdd, Type::kS32, {fuel_, 1}).results = {fuel_};
    out_.jump_if(out_.test(fuel_, kGreater, 24), true, after);
  }

  void loop(unsigned depth) {
    const Label top = out_.kernel.new_label(), next = out_.kernel.new_label(), after = out_.kernel.new_label();
    const Type counted = type();
    const Register counter = out_.op(Op::kMove, {value(2)}, counted);
    const Arg bound = value(2), step = below(2) == 0 ? 1 : value(2);
    const std::uint8_t goes_on = below(2) == 0 ? std::uint8_t{kLess} : comparison();
    const bool tests_first = below(2) == 0;

    out_.place(top);
    if (tests_first) out_.jump_if(out_.test(counter, goes_on, bound, counted), false, after);
    counters_.push_back(counter);
    escapes_.insert(escapes_.end(), {next, after});
    statements(depth + 1, 1 + below(4));
    escapes_.resize(escapes_.size() - 2);
    out_.place(next);
    out_.emit(Op::kAdd, counted, {counter, step}).results = {counter};
    leave_when_spent(after);
    out_.jump_if(tests_first ? Arg(1) : Arg(out_.test(counter, goes_on, bound, counted)), true, top);
    out_.place(after);
  }

  /// It has one or two exits, anywhere in its trip, each of which tests the counter plus something.
  void counted_loop(unsigned depth) {
    const Label top = out_.kernel.new_label(), after = out_.kernel.new_label();
    const auto small = [&] { return below(2) == 0 ? Arg(below(6)) : Arg(out_.op(Op::kAnd, {value(2), 3})); };
    const Register counter = out_.variable(0);
    const std::vector<Arg> limits{small(), small(), small(), small()};
    out_.place(top);
    counters_.push_back(counter);
    for (unsigned exit = below(2); exit < 2; ++exit) {
      statements(depth + 1, below(3));
      const Register tested = out_.op(Op::kSubtract, {counter, limits[exit]});
      out_.jump_if(out_.test(tested, kLess, limits[exit + 2]), false, after);
    }
    statements(depth + 1, below(3));
    out_.emit(Op::kAdd, Type::kS32, {counter, 1 + below(2)}).results = {counter};
    out_.jump(top);
    out_.place(after);
  }

  void jump() {
    const Register taken = condition();
    if (jumps_anywhere_ && !forward_.empty() && below(2) == 0) {
      out_.place(forward_.back());
      forward_.pop_back();
    } else if (jumps_anywhere_) {
      out_.jump_if(taken, true, forward_.emplace_back(out_.kernel.new_label()));
    } else if (!escapes_.empty()) {
      out_.jump_if(taken, true, pick(escapes_));
    } else if (below(3) == 0) {
      out_.emit(Op::kExit).guard = taken;
    }
  }

  void choose(unsigned depth) {
    const Label after = out_.kernel.new_label();
    out_.when(condition(), [&] {
      statements(depth + 1, 1 + below(3));
      out_.jump(after);
    });
    statements(depth + 1, below(3));
    out_.place(after);
  }

  void statements(unsigned depth, unsigned count) {
    for (unsigned done = 0; done < count; ++done) {
      const std::optional<Register> guard = below(5) == 0 ? std::optional(condition()) : std::nullopt;
      switch (below(depth < 3 ? 11 : 8)) {
        case 0:
        case 1:
          out_.show(value());
          if (guard) out_.kernel.code.back().guard = *guard;
          break;
        case 2:
          out_.load(table_, out_.op(Op::kAnd, {value(), kTableInts - 1}));
          keep_result(guard);
          break;
        case 3:
          touch_own_memory(guard);
          break;
        case 4:
          counted_&& depth < 3 ? counted_loop(depth) : jump();
          break;
        case 8:
          counted_&& below(4) != 0 ? counted_loop(depth) : loop(depth);
          break;
        case 9:
        case 10:
          choose(depth);
          break;
        default:
          expression(0);
          keep_result(guard);
      }
    }
  }

  std::mt19937_64 random_;
  bool counted_;
  KernelWriter out_;
  bool jumps_anywhere_;
  BufferId table_;
  std::vector<BufferId> own_;
  Register fuel_{};
  std::vector<Register> variables_, counters_;
  std::vector<Label> escapes_, forward_;
};

}  // namespace

KernelWriter random_kernel(std::uint64_t seed, Loops loops) { return KernelGenerator(seed, loops).generate(); }

}  // namespace warpsim::ir
