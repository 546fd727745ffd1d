#include "sim/ptx/program.hpp"

#include <map>
#include <tuple>

#include "sim/kernel/arithmetic.hpp"

namespace warpsim::ptx {

void Emitter::imitate(const Step& like) {
  blank_ = {.line = like.line, .copy = like.copy, .copies = like.copies};
  blank_.code.origin = like.code.origin;
  blank_.code.guard = like.code.guard;
  blank_.code.guard_negated = like.code.guard_negated;
  blank_.code.weight = 0;
}

Step& Emitter::emit(ir::Op op, ir::Type type, std::vector<ir::Register> results, std::vector<ir::Operand> operands) {
  Step& step = steps_.emplace_back(blank_);
  step.code.op = op;
  step.code.type = type;
  step.code.results = std::move(results);
  step.code.operands = std::move(operands);
  return step;
}

ir::Operand Emitter::compute(ir::Op op, ir::Type type, std::vector<ir::Operand> operands) {
  const ir::Register result = kernel_.new_register();
  ir::Instruction& code = emit(op, type, {result}, std::move(operands)).code;
  if (ir::is_arithmetic(op) && op != ir::Op::kDivide && op != ir::Op::kRemainder) code.guard.reset();
  return result;
}

ir::Operand Emitter::convert(ir::Operand value, ir::Type from, ir::Type to, ir::Rounding rounding) {
  const ir::Operand result = compute(ir::Op::kConvert, to, {value});
  last().from = from;
  last().rounding = rounding;
  return result;
}

ir::Operand Emitter::compare(ir::Type type, ir::Operand left, std::uint8_t comparison, ir::Operand right) {
  const ir::Operand result = compute(ir::Op::kCompare, type, {left, right});
  last().compare = comparison;
  return result;
}

ir::Operand Emitter::active_lanes() {
  return compute(ir::Op::kBallot, ir::Type::kU32, {ir::immediate(1), ir::immediate(kAllLanes)});
}

ir::Operand Emitter::lower_lanes() {
  const ir::Operand own = compute(ir::Op::kShiftLeft, ir::Type::kU32, {ir::immediate(1), ir::Special::kLane});
  return compute(ir::Op::kSubtract, ir::Type::kU32, {own, ir::immediate(1)});
}

void Emitter::place(ir::Label label) {
  emit(ir::Op::kLabel, ir::Type::kU32).code.label = label;
  last().guard.reset();
}

void Emitter::branch(ir::Label label, ir::Operand predicate, bool when) {
  emit(ir::Op::kBranch, ir::Type::kU32).code.label = label;
  last().guard = predicate;
  last().guard_negated = !when;
}

ir::Kernel finish(Program program) {
  ir::Kernel kernel = std::move(program.kernel);
  // Unrolling copies an instruction, and one line may hold many spills: each such set is one site.
  using Key = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, Space, Operation, unsigned, CacheOperator>;
  std::map<Key, std::uint32_t> sites;
  kernel.code.reserve(program.steps.size());
  for (Step& step : program.steps) {
    ir::Instruction& code = step.code;
    if (const std::optional<Counted>& counted = step.counted) {
      const Key key{counted->spill ? 0 : step.line,
                    code.origin.file,
                    code.origin.line,
                    code.access.space,
                    counted->op,
                    counted->width,
                    counted->cache};
      const auto [site, first] = sites.try_emplace(key);
      if (first) {
        site->second = kernel.add_site({.space = code.access.space,
                                        .op = counted->op,
                                        .cache = counted->cache,
                                        .width = static_cast<std::uint8_t>(counted->width),
                                        .file = kernel.files[code.origin.file],
                                        .line = code.origin.line,
                                        .text = code.text,
                                        .spill = counted->spill,
                                        .warpgroup = counted->warpgroup,
                                        .hints = counted->hints});
      }
      code.access.site = site->second;
    }
    kernel.code.push_back(std::move(code));
  }
  return kernel;
}

}  // namespace warpsim::ptx
