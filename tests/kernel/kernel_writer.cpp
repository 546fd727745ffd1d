#include "tests/kernel/kernel_writer.hpp"

#include <cstring>

#include "sim/kernel/execute/plain_run.hpp"

namespace warpsim::ir {
namespace {

SeenRequest seen(std::uint64_t block, unsigned warp, const Request& request) {
  SeenRequest result{block, warp, request.site, request.mask, request.extra_mask, request.lanes == nullptr};
  for_each_bit(request.mask, [&](unsigned lane) { result.addresses[lane] = request.address(lane); });
  if (request.extra != nullptr) result.extra = *request.extra;
  return result;
}

class GuidedReplay final : public Replay {
 public:
  GuidedReplay(Replay& inner, LoopGuide* guide) : inner_(inner), guide_(guide) {}

  std::unique_ptr<BlockStream> open(unsigned sm) override {
    return guide_ != nullptr ? inner_.open_guided(sm, *guide_) : inner_.open(sm);
  }
  [[nodiscard]] bool communicates() const override { return inner_.communicates(); }

 private:
  Replay& inner_;
  LoopGuide* guide_;
};

}  // namespace

KernelWriter::KernelWriter(Dim3 grid, Dim3 block) {
  kernel.launch.grid = grid;
  kernel.launch.block = block;
  kernel.files = {"test.warp"};
}

BufferId KernelWriter::array(const std::string& name, std::uint64_t ints, Contents contents, Space space) {
  return kernel.add_buffer({{.name = name, .space = space, .bytes = 4 * ints}, std::move(contents)});
}

Instruction& KernelWriter::emit(Op op, Type type, const std::vector<Arg>& operands, unsigned results) {
  Instruction instruction{.op = op, .type = type, .operands = {operands.begin(), operands.end()}, .origin = {0, line}};
  while (instruction.results.size() < results) instruction.results.push_back(kernel.new_register());
  return kernel.code.emplace_back(instruction);
}

Register KernelWriter::op(Op op, const std::vector<Arg>& operands, Type type) {
  return emit(op, type, operands, 1).results[0];
}

Register KernelWriter::test(Arg a, std::uint8_t comparison, Arg b, Type type) {
  const Register result = op(Op::kCompare, {a, b}, type);
  kernel.code.back().compare = comparison;
  return result;
}

void KernelWriter::set(Register reg, Arg value, Type type) { emit(Op::kMove, type, {value}).results = {reg}; }

Register KernelWriter::element(BufferId array, Arg index) {
  return op(Op::kMultiplyAdd, {index, 4, array}, Type::kS64);
}

Instruction& KernelWriter::access(Op op, Site site, const std::vector<Arg>& operands, unsigned results) {
  site.line = line;
  Instruction& instruction = emit(op, Type::kS32, operands, results);
  instruction.access = {.space = site.space, .site = kernel.add_site(site)};
  return instruction;
}

Register KernelWriter::load(BufferId array, Arg index, CacheOperator cache) {
  return access(Op::kLoad, {kernel.buffer(array).allocation.space, Operation::kLoad, cache}, {element(array, index)}, 1)
      .results[0];
}

void KernelWriter::store(BufferId array, Arg index, Arg value) {
  access(Op::kStore, {kernel.buffer(array).allocation.space, Operation::kStore}, {element(array, index), value});
}

Register KernelWriter::atomic(Combine how, BufferId array, Arg index, Arg value, Arg swap) {
  Instruction& instruction = access(Op::kAtomic, {kernel.buffer(array).allocation.space, Operation::kAtomic},
                                    {element(array, index), value, swap}, 1);
  instruction.combine = how;
  return instruction.results[0];
}

void KernelWriter::show(Arg value) {
  access(Op::kStore, {.op = Operation::kStore, .width = 1, .text = "show"}, {value}).access.unchecked = true;
}

void KernelWriter::jump_if(Arg condition, bool wanted, Label label) {
  jump(label);
  kernel.code.back().guard = condition;
  kernel.code.back().guard_negated = !wanted;
}

void KernelWriter::when(Arg condition, const Body& body) {
  const Label after = kernel.new_label();
  jump_if(condition, false, after);
  body();
  place(after);
}

void KernelWriter::loop_while(const std::function<Register()>& condition, const Body& body) {
  const Label top = kernel.new_label();
  place(top);
  when(condition(), [&] {
    body();
    jump(top);
  });
}

void KernelWriter::count(Arg first, std::uint8_t comparison, Arg bound, Arg step,
                         const std::function<void(Register)>& body, Type type) {
  const Register counter = op(Op::kMove, {first}, type);
  loop_while([&] { return test(counter, comparison, bound, type); },
             [&] {
               body(counter);
               emit(Op::kAdd, type, {counter, step}).results = {counter};
             });
}

std::vector<std::int64_t> Outcome::shown() const {
  std::vector<std::int64_t> values;
  for (const SeenRequest& request : requests) {
    if (launch.sites[request.site].text != "show") continue;
    for_each_bit(request.mask,
                 [&](unsigned lane) { values.push_back(static_cast<std::int64_t>(request.addresses[lane])); });
  }
  return values;
}

Outcome run(const KernelWriter& writer, Bounds bounds, LoopGuide* guide) {
  const std::unique_ptr<Workload> workload = make_workload(writer.kernel, bounds);
  const std::unique_ptr<Replay> replay = workload->replay();
  Outcome outcome{workload->launch(), replay->communicates()};
  GuidedReplay guided(*replay, guide);
  run_plainly(guided, outcome.launch, [&](std::uint64_t block, unsigned warp, const Burst& burst) {
    outcome.instructions += burst.instructions;
    for (const Request& request : burst.requests()) outcome.requests.push_back(seen(block, warp, request));
    if (block != 0 || warp != 0) return;
    for (const Request& request : burst.requests()) {
      const Operation op = outcome.launch.sites[request.site].op;
      outcome.rhythm += op == Operation::kStore ? 'S' : op == Operation::kAtomic ? 'A' : 'L';
    }
    outcome.rhythm += burst.stop == Stop::kWait ? "." : burst.stop == Stop::kBarrier ? "|" : "";
  });
  replay->annotate(outcome.launch);
  return outcome;
}

std::string error_of(const KernelWriter& writer) {
  try {
    const std::unique_ptr<Workload> workload = make_workload(writer.kernel);
    run_plainly(*workload->replay(), workload->launch());
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

std::vector<std::int32_t> values_after(const KernelWriter& writer, BufferId array) {
  const std::vector<std::uint8_t> bytes = run_for_values(writer.kernel, array);
  std::vector<std::int32_t> values(bytes.size() / 4);
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

}  // namespace warpsim::ir
