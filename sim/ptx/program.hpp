// A kernel between lowering and the executor: IR instructions, each with what the assembler's passes need to know.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/kernel/kernel.hpp"

namespace warpsim::ptx {

/// What an access will count as. Passes change it freely; it becomes a Site at the end.
struct Counted {
  Operation op = Operation::kLoad;
  unsigned width = 4;
  CacheOperator cache = CacheOperator::kDefault;
  CacheHints hints;
  bool spill = false, warpgroup = false;
};

struct Step {
  ir::Instruction code;
  std::uint32_t line = 0;          ///< In the PTX.
  std::optional<Counted> counted;  ///< Without it, an access moves values and makes no request.

  bool launch_value = false;  ///< A parameter or the launch's shape: known here, but not to the assembler.
  bool fixed = false;         ///< An access that the assembler leaves as it is: volatile, ordered, or part of a wmma.
  bool fence = false;         ///< No access moves across it: a memory fence, or a branch in its machine code.
  bool no_unroll = false;     ///< For the label of a loop.
  /// In an unrolled loop, which of how many copies of the body it belongs to.
  std::uint16_t copy = 0, copies = 1;

  [[nodiscard]] bool is(ir::Op op) const { return code.op == op; }
  /// Whether accesses stay on their own side of it.
  [[nodiscard]] bool ends_block() const {
    return fence || is(ir::Op::kAsyncWait) || (code.op >= ir::Op::kLabel && code.op <= ir::Op::kBarrierCount);
  }
};

struct Program {
  ir::Kernel kernel;  ///< All but the code and the sites.
  std::vector<Step> steps;
  std::uint64_t array_bytes = 0;  ///< The kernel's own local variables, which come first in its stack frame.
};

/// Appends steps that stand for one PTX instruction. They weigh nothing until the caller says otherwise.
class Emitter {
 public:
  Emitter(ir::Kernel& kernel, std::vector<Step>& steps) : kernel_(kernel), steps_(steps) {}

  /// Later steps take their line, origin and guard from `like`.
  void imitate(const Step& like);

  /// A guarded step. The reference is valid until the next is added.
  Step& emit(ir::Op op, ir::Type type, std::vector<ir::Register> results = {}, std::vector<ir::Operand> operands = {});
  /// Into a new register. Arithmetic that cannot fault needs no guard, and has none.
  ir::Operand compute(ir::Op op, ir::Type type, std::vector<ir::Operand> operands);
  ir::Operand convert(ir::Operand value, ir::Type from, ir::Type to, ir::Rounding rounding = ir::Rounding::kNearest);
  ir::Operand compare(ir::Type type, ir::Operand left, std::uint8_t comparison, ir::Operand right);
  /// The lanes that are active and pass the guard.
  ir::Operand active_lanes();
  /// A mask of the lanes below the thread's own.
  ir::Operand lower_lanes();

  void place(ir::Label label);
  /// To `label` if the predicate equals `when`, whatever the guard.
  void branch(ir::Label label, ir::Operand predicate, bool when);

  ir::Instruction& last() { return steps_.back().code; }
  ir::Kernel& kernel() { return kernel_; }

 private:
  ir::Kernel& kernel_;
  std::vector<Step>& steps_;
  Step blank_;
};

/// Gives each counted access its site, and hands the code over.
ir::Kernel finish(Program program);

}  // namespace warpsim::ptx
