// A short way to write kernels in the IR, and to see what running one gives.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "sim/kernel/workload.hpp"

namespace warpsim::ir {

/// An operand, or an integer for an immediate.
struct Arg : Operand {
  Arg(Operand operand) : Operand(operand) {}
  Arg(Register reg) : Operand(reg) {}
  Arg(Special special) : Operand(special) {}
  Arg(BufferId buffer) : Operand(buffer) {}
  Arg(std::int64_t number) : Operand(immediate(static_cast<std::uint64_t>(number))) {}
};

/// Arrays hold ints. Each instruction gets the line `line` of the file `test.warp`.
class KernelWriter {
 public:
  using Body = std::function<void()>;

  KernelWriter(Dim3 grid, Dim3 block);

  Kernel kernel;
  std::uint32_t line = 1;

  BufferId array(const std::string& name, std::uint64_t ints, Contents contents = {}, Space space = Space::kGlobal);

  Instruction& emit(Op op, Type type = Type::kS32, const std::vector<Arg>& operands = {}, unsigned results = 0);
  Register op(Op op, const std::vector<Arg>& operands, Type type = Type::kS32);
  Register test(Arg a, std::uint8_t comparison, Arg b, Type type = Type::kS32);
  void set(Register reg, Arg value, Type type = Type::kS32);
  Register variable(Arg value) { return op(Op::kMove, {value}); }

  /// The address of `array[index]`.
  Register element(BufferId array, Arg index);
  Instruction& access(Op op, Site site, const std::vector<Arg>& operands, unsigned results = 0);
  Register load(BufferId array, Arg index, CacheOperator cache = CacheOperator::kDefault);
  void store(BufferId array, Arg index, Arg value);
  Register atomic(Combine how, BufferId array, Arg index, Arg value, Arg swap = 0);
  /// A request whose address is the value itself.
  void show(Arg value);
  void barrier() { emit(Op::kBarrier, Type::kU32, {0, 0}); }

  void place(Label label) { emit(Op::kLabel).label = label; }
  void jump(Label label) { emit(Op::kBranch).label = label; }
  void jump_if(Arg condition, bool wanted, Label label);
  void when(Arg condition, const Body& body);
  void loop_while(const std::function<Register()>& condition, const Body& body);
  /// for (i = first; i `comparison` bound; i += step)
  void count(Arg first, std::uint8_t comparison, Arg bound, Arg step, const std::function<void(Register)>& body,
             Type type = Type::kS32);
};

struct SeenRequest {
  std::uint64_t block = 0;
  unsigned warp = 0;
  std::uint32_t site = 0;
  LaneMask mask = 0, extra_mask = 0;
  bool regular = false;
  Lanes addresses{}, extra{};
};

struct Outcome {
  Launch launch;  ///< Annotated.
  bool communicates = false;
  std::vector<SeenRequest> requests;
  /// For warp 0 of block 0: L, S or A for each load, store or atomic, `.` for a wait and `|` for a barrier.
  std::string rhythm;
  std::uint64_t instructions = 0;

  /// What KernelWriter::show() showed, in order, for every active lane.
  [[nodiscard]] std::vector<std::int64_t> shown() const;
};

/// Skips as many of a loop's trips as `choose` says, given how many it could.
struct Skipper final : LoopGuide {
  explicit Skipper(std::function<std::uint64_t(std::uint64_t)> how_many) : choose(std::move(how_many)) {}

  [[nodiscard]] bool guides(unsigned /*loop*/) const override { return true; }
  Leap next_leap(const LoopPosition& position, Burst& /*burst*/) override {
    const std::uint64_t trips = choose(position.left);
    skipped += trips;
    return {.skip = trips};
  }
  void note_skimmed_trip(unsigned /*operations*/) override { ++skimmed; }

  std::function<std::uint64_t(std::uint64_t)> choose;
  std::uint64_t skipped = 0, skimmed = 0;
};

Outcome run(const KernelWriter& writer, Bounds bounds = Bounds::kError, LoopGuide* guide = nullptr);
/// The text of the InputError that running gives; empty if there is none.
std::string error_of(const KernelWriter& writer);
std::vector<std::int32_t> values_after(const KernelWriter& writer, BufferId array);

}  // namespace warpsim::ir
