#include "sim/ptx/lower/lowering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "sim/core/text.hpp"
#include "sim/kernel/arithmetic.hpp"

namespace warpsim::ptx {
namespace {

constexpr std::uint64_t kRecursionBudget = 20'000;

ir::Operand literal_as(const Operand& literal, Type type) {
  if (literal.kind == Operand::Kind::kInteger) {
    return immediate(type == Type::kPred ? std::uint64_t{literal.value != 0} : ir::extend(literal.value, type));
  }
  const Type written = literal.kind == Operand::Kind::kSingle ? Type::kF32 : Type::kF64;
  if (type == written || !ir::is_float(type)) return immediate(literal.value);
  return immediate(ir::float_bits(ir::float_value(literal.value, written), type));
}

/// nvcc reads a struct parameter through `mov %rd1, param; ld.param [%rd1+8]`.
void find_parameter_pointers(Frame& frame) {
  std::map<std::string, unsigned> writes;
  for (const Statement& statement : frame.function->body) {
    if (statement.operands.empty() || statement.operands[0].kind == Operand::Kind::kAddress) continue;
    for_each_name(statement.operands[0], [&](const Operand& named) { ++writes[named.name]; });
  }
  for (const Statement& statement : frame.function->body) {
    if (statement.opcode != "mov" || statement.operands.size() != 2) continue;
    const Operand &to = statement.operands[0], &from = statement.operands[1];
    if (writes[to.name] == 1 && from.value == 0 && frame.parameters.contains(from.name)) {
      frame.parameter_pointers[to.name] = from.name;
    }
  }
}

}  // namespace

std::optional<PackedType> packed_type(std::string_view name) {
  if (type_bytes(name) == 0 || name == "b128") return std::nullopt;
  if (name == "pred") return PackedType{Type::kPred};
  if (name == "tf32") return PackedType{Type::kF32};
  const bool pair = name.ends_with("x2");
  return PackedType{*ir::parse_type(name.substr(0, name.size() - (pair ? 2 : 0))), pair ? 2U : 1U};
}

Type unsigned_type(unsigned bytes) {
  if (bytes <= 2) return bytes == 2 ? Type::kU16 : Type::kU8;
  return bytes <= 4 ? Type::kU32 : Type::kU64;
}

Lowering::Lowering(const Module& module, Program& program, SourceMap& sources, const Symbols& symbols)
    : Emitter(program.kernel, program.steps),
      module_(module),
      program_(program),
      sources_(sources),
      symbols_(symbols),
      carry_(program.kernel.new_register()),
      latest_barrier_(program.kernel.new_register()) {}

void Lowering::lower_body(Frame& frame) {
  unsigned recursion = 0;
  for (const Frame* above = frame.caller; above != nullptr; above = above->caller) {
    recursion += above->function == frame.function ? 1 : 0;
  }
  for (const Variable& variable : frame.function->variables) {
    if (variable.space == StateSpace::kParameter) frame.parameters[variable.name];
    if (variable.space != StateSpace::kLocal) continue;
    frame.buffers[variable.name] = local_buffer(variable, recursion, false);
    if (frame.caller == nullptr) program_.array_bytes += variable.bytes;
  }
  for (const Statement& statement : frame.function->body) {
    if (statement.opcode.empty()) frame.labels[statement.operands[0].name] = kernel().new_label();
  }
  find_parameter_pointers(frame);

  Frame* const outer = std::exchange(frame_, &frame);
  const Statement* const call = statement_;
  for (const Statement& statement : frame.function->body) lower_statement(statement);
  frame_ = outer;
  if (call != nullptr) begin(*call);
}

void Lowering::begin(const Statement& statement) {
  statement_ = &statement;
  origin_ = sources_.origin_of(statement, frame_->called_from);
  weight_ = 1;
  Step blank{.line = statement.line};
  blank.code.origin = origin_;
  if (statement.guard) {
    blank.code.guard = target(*statement.guard);
    blank.code.guard_negated = statement.guard->negated;
  }
  imitate(blank);
}

void Lowering::lower_statement(const Statement& statement) {
  begin(statement);
  if (program_.steps.size() > kMostInstructions)
    fail("with its calls inlined, the kernel has over a million instructions");
  if (statement.opcode.empty()) {
    place(label(statement.operands[0]));
    last_step().no_unroll = statement.no_unroll;
    return;
  }
  const std::size_t first = program_.steps.size();
  first_temporary_ = kernel().registers;
  try {
    if (!lower_control(*this) && !lower_bulk_copy(*this) && !lower_memory_barrier(*this) && !lower_memory(*this) &&
        !lower_conversion(*this) && !lower_comparison(*this) && !lower_synchronisation(*this) && !lower_matrix(*this) &&
        !lower_image(*this) && !lower_arithmetic(*this)) {
      fail(fmt::format("'{}' is not an instruction that warpsim knows", statement.mnemonic()));
    }
  } catch (const Unsupported& unsupported) {
    trap(fmt::format("'{}' (PTX line {}) is not supported: {}", statement.mnemonic(), statement.line,
                     unsupported.reason));
  }
  if (weight_ == 0) return;
  if (program_.steps.size() == first || last().op == Op::kLabel) emit(Op::kOpaque, Type::kU32);
  last().weight += weight_;
}

PackedType Lowering::packed(std::size_t index) const {
  for (const std::string& modifier : statement_->modifiers) {
    if (modifier == "b128") throw Unsupported{"it uses a 128-bit register"};
    const std::optional<PackedType> found = packed_type(modifier);
    if (found && index-- == 0) return *found;
  }
  fail(fmt::format("'{}' lacks a type", statement_->mnemonic()));
}

std::size_t Lowering::type_count() const { return std::ranges::count_if(statement_->modifiers, type_bytes); }

const Operand& Lowering::operand(std::size_t index) const {
  if (index >= operand_count()) fail(fmt::format("'{}' needs more operands", statement_->mnemonic()));
  return statement_->operands[index];
}

const Variable* Lowering::declaration(const std::string& name) const {
  const auto found = frame_->function->registers.find(std::string_view(name).substr(0, name.find('.')));
  return found == frame_->function->registers.end() ? nullptr : &found->second;
}

std::vector<Operand> Lowering::elements(const Operand& whole) const {
  if (whole.kind == Operand::Kind::kList || whole.kind == Operand::Kind::kPair) {
    if (whole.parts.empty()) fail("a list of operands is empty");
    return whole.parts;
  }
  const Variable* declared = declaration(whole.name);
  if (declared == nullptr || declared->vector == 1 || whole.name.find('.') != std::string::npos) return {whole};
  std::vector<Operand> parts(std::min(declared->vector, 4U), whole);
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i].name += fmt::format(".{}", "xyzw"[i]);
  return parts;
}

bool Lowering::is_predicate(const Operand& named) const {
  const Variable* declared = declaration(named.name);
  return declared != nullptr && declared->type == "pred";
}

ir::Register Lowering::target(const Operand& named) {
  if (named.kind == Operand::Kind::kList && named.parts.size() == 1) return target(named.parts[0]);
  if (named.kind != Operand::Kind::kName) fail("expected a register");
  if (named.name == "_") return kernel().new_register();
  const auto known = frame_->registers.find(named.name);
  if (known != frame_->registers.end()) return known->second;
  if (declaration(named.name) == nullptr) fail(fmt::format("'{}' is not declared", named.name));
  first_temporary_ = kernel().registers + 1;
  return frame_->registers[named.name] = kernel().new_register();
}

std::vector<ir::Register> Lowering::targets(const Operand& whole) {
  std::vector<ir::Register> registers;
  for_each_name(whole, [&](const Operand& named) {
    for (const Operand& element : elements(named)) registers.push_back(target(element));
  });
  if (registers.empty()) fail("expected a register");
  return registers;
}

ir::Operand Lowering::read_name(const std::string& name) {
  if (declaration(name) != nullptr) return target({.kind = Operand::Kind::kName, .name = name});
  if (const auto buffer = frame_->buffers.find(name); buffer != frame_->buffers.end()) return buffer->second;
  if (frame_->parameters.contains(name)) return parameter_buffer(*this, name);
  if (const auto special = special_register(*this, name)) return *special;
  if (const auto address = symbols_.address_of(name, *frame_->function)) return *address;
  fail(fmt::format("'{}' is not declared", name));
}

ir::Operand Lowering::read(const Operand& source, Type as) {
  if (source.kind == Operand::Kind::kList && source.parts.size() == 1) return read(source.parts[0], as);
  if (source.kind > Operand::Kind::kDouble) fail("expected a register or a number");
  ir::Operand value = source.kind == Operand::Kind::kName ? read_name(source.name) : literal_as(source, as);
  if (source.kind == Operand::Kind::kName && source.value != 0) {
    value = compute(Op::kAdd, Type::kU64, {value, immediate(source.value)});
  }
  return source.negated ? compute(Op::kNot, Type::kPred, {value}) : value;
}

void Lowering::write(const Operand& named, Type as, ir::Operand value) {
  const bool fresh = value.is_register() && value.value >= first_temporary_ && !program_.steps.empty() &&
                     last().results.size() == 1 && last().results[0] == ir::Register(value.value);
  const ir::Register result = target(named);
  if (fresh && !statement_->guard) {
    last().results[0] = result;
  } else {
    emit(Op::kMove, as, {result}, {value});
  }
}

ir::Label Lowering::label(const Operand& named) {
  const auto found = frame_->labels.find(named.name);
  if (found == frame_->labels.end()) fail(fmt::format("there is no label '{}'", named.name));
  return found->second;
}

void Lowering::write_opaque(const Operand& whole) {
  std::vector<ir::Operand> sources;
  for (const Operand& source : statement_->operands) {
    if (&source == &whole && opcode() != "wgmma") continue;
    for_each_name(source, [&](const Operand& named) {
      if (declaration(named.name) != nullptr) sources.emplace_back(target(named));
    });
  }
  std::vector<ir::Register> results;
  if (whole.kind != Operand::Kind::kInteger) results = targets(whole);
  emit(Op::kOpaque, Type::kU32, std::move(results), std::move(sources)).code.text =
      fmt::format("{} (PTX line {})", statement_->mnemonic(), statement_->line);
}

void Lowering::trap(const std::string& message) { emit(Op::kTrap, Type::kU32).code.text = message; }

ir::Operand Lowering::and_guard(ir::Operand predicate) {
  if (!statement_->guard) return predicate;
  return compute(Op::kAnd, Type::kPred, {predicate, read(*statement_->guard, Type::kPred)});
}

void Lowering::trap_if(ir::Operand predicate, const std::string& message) {
  predicate = and_guard(predicate);
  trap(message);
  last().guard = predicate;
  last().guard_negated = false;
}

void Lowering::skip_unless_guard_holds(ir::Label end) {
  if (const auto& guard = statement_->guard) branch(end, target(*guard), guard->negated);
}

void Lowering::note(const std::string& sentence) {
  std::vector<std::string>& notes = kernel().launch.notes;
  if (std::ranges::find(notes, sentence) == notes.end()) notes.push_back(sentence);
}

void Lowering::fail(const std::string& message) const {
  throw program_.kernel.error_at({0, statement_->line, 0}, printable(message));
}

ir::BufferId Lowering::local_buffer(const Variable& variable, unsigned recursion, bool hidden) {
  const auto [entry, first] = local_buffers_.try_emplace({&variable, recursion});
  if (first) {
    const Allocation allocation{.name = "per-thread arrays", .space = Space::kLocal, .bytes = variable.bytes};
    entry->second = kernel().add_buffer({.allocation = allocation, .hidden = hidden}, variable.alignment);
  }
  return entry->second;
}

ir::BufferId Lowering::driver_buffer(const Allocation& allocation) {
  const auto [entry, first] = driver_buffers_.try_emplace(allocation.name);
  if (first) entry->second = kernel().add_buffer({.allocation = allocation, .contents = ir::Contents::zeros()});
  return entry->second;
}

Program lower(const Module& module, const Function& entry, const InputFile& input, const LaunchShape& shape,
              const KernelOptions& options) {
  Program program;
  program.kernel.launch.grid = shape.grid;
  program.kernel.launch.block = shape.block;
  SourceMap sources(module, input, program.kernel);
  std::vector<Pieces> arguments = bind_arguments(entry, parameter_names(module, entry, input), options, program.kernel);
  const Symbols symbols(module, entry, options, shape.dynamic_shared, program.kernel);

  Frame frame{.function = &entry, .recursion_budget = kRecursionBudget};
  for (std::size_t i = 0; i < arguments.size(); ++i)
    frame.parameters[entry.parameters[i].name] = std::move(arguments[i]);
  Lowering lowering(module, program, sources, symbols);
  // Every kernel starts by loading its stack pointer and a descriptor of global memory.
  lowering.emit(Op::kOpaque, Type::kU32).code.weight = 2;
  lowering.lower_body(frame);
  return program;
}

}  // namespace warpsim::ptx
