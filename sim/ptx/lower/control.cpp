// Branches, and calls, which are inlined. Parameters travel in registers.
#include <fmt/core.h>

#include <algorithm>

#include "sim/core/text.hpp"
#include "sim/ptx/lower/lowering.hpp"

namespace warpsim::ptx {
namespace {

constexpr unsigned kMaxCallDepth = 128;

struct Call {
  std::vector<Operand> results, arguments;
  Operand callee;
};

bool is_kernel_parameter(const Frame& frame, const std::string& name) {
  return frame.caller == nullptr && std::ranges::count(frame.function->parameters, name, &Variable::name) != 0;
}

Call read_call(Lowering& out) {
  Call call;
  std::size_t next = 0;
  if (out.operand(0).kind == Operand::Kind::kList) call.results = out.operand(next++).parts;
  call.callee = out.operand(next++);
  if (next < out.operand_count() && out.operand(next).kind == Operand::Kind::kList) {
    call.arguments = out.operand(next).parts;
  }
  for (const auto* list : {&call.results, &call.arguments}) {
    for (const Operand& passed : *list) {
      if (!out.frame().parameters.contains(passed.name)) throw Unsupported{"it passes something other than a .param"};
    }
  }
  for (const Operand& result : call.results) {
    if (is_kernel_parameter(out.frame(), result.name)) out.fail("a kernel cannot write its parameters");
  }
  return call;
}

/// The register behind these bytes of a parameter, made on first use.
ir::Register piece_register(Lowering& out, Pieces& pieces, std::uint64_t offset, unsigned bytes) {
  auto piece = std::ranges::find_if(pieces, [&](const Piece& p) { return p.offset == offset && p.bytes == bytes; });
  if (piece == pieces.end()) piece = pieces.insert(piece, {offset, bytes, out.kernel().new_register()});
  return ir::Register(piece->value.value);
}

/// Bytes may be read in other units than they were written in.
ir::Operand gather_bytes(Lowering& out, const Pieces& pieces, std::uint64_t offset, unsigned bytes) {
  ir::Operand value = immediate(0);
  for (const Piece& piece : pieces) {
    if (piece.offset == offset && piece.bytes >= bytes) return piece.value;
    if (piece.offset >= offset + bytes || piece.offset + piece.bytes <= offset) continue;
    const ir::Operand bits = out.convert(piece.value, unsigned_type(piece.bytes), Type::kU64);
    const ir::Operand placed =
        piece.offset < offset ? out.compute(Op::kShiftRight, Type::kU64, {bits, immediate(8 * (offset - piece.offset))})
                              : out.compute(Op::kShiftLeft, Type::kU64, {bits, immediate(8 * (piece.offset - offset))});
    value = out.compute(Op::kOr, Type::kU64, {value, placed});
  }
  return value;
}

void call_runtime(Lowering& out, const Call& call, const std::string& name) {
  if (name == "__assertfail" || name == "__assert_fail") return out.trap("an assert failed");
  if (name != "vprintf") throw Unsupported{fmt::format("'{}' has no body in this file", demangle(name))};
  out.note("The traffic inside printf is not counted.");
  for (const Operand& result : call.results) {
    out.emit(Op::kOpaque, Type::kU32, {piece_register(out, out.frame().parameters[result.name], 0, 4)}).code.text =
        name;
  }
}

void inline_call(Lowering& out, const Call& call, const Function& callee) {
  if (call.arguments.size() != callee.parameters.size() || call.results.size() != callee.results.size()) {
    out.fail(fmt::format("the call does not match the parameters of '{}'", callee.name));
  }
  Frame& caller = out.frame();
  Frame frame{.function = &callee,
              .caller = &caller,
              .called_from = out.origin(),
              .return_label = out.kernel().new_label(),
              .recursion_budget = caller.recursion_budget};
  unsigned depth = 0;
  bool recursive = false;
  for (const Frame* above = &caller; above != nullptr; above = above->caller, ++depth) {
    recursive |= above->function == &callee;
  }
  if (depth > kMaxCallDepth || (recursive && frame.recursion_budget < callee.body.size())) {
    return out.trap(fmt::format("calls to '{}' nest more than {} deep, which is as far as they can be unfolded",
                                demangle(callee.name), depth));
  }
  if (recursive) {
    const auto calls = std::ranges::count(callee.body, "call", &Statement::opcode);
    frame.recursion_budget = (frame.recursion_budget - callee.body.size()) / std::max<std::int64_t>(calls, 1);
  }

  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    frame.parameters[callee.parameters[i].name] = caller.parameters[call.arguments[i].name];
  }
  for (const Variable& result : callee.results) frame.parameters[result.name];
  out.lower_body(frame);
  out.place(*frame.return_label);
  for (std::size_t i = 0; i < call.results.size(); ++i) {
    for (const Piece& piece : frame.parameters[callee.results[i].name]) {
      const ir::Register to = piece_register(out, caller.parameters[call.results[i].name], piece.offset, piece.bytes);
      out.emit(Op::kMove, unsigned_type(piece.bytes), {to}, {piece.value});
    }
  }
}

/// Tries each function whose address the kernel can come by.
void indirect_call(Lowering& out, const Call& call, ir::Label done) {
  const ir::Operand pointer = out.read(call.callee, Type::kU64);
  for (const Function* callee : out.symbols().address_taken()) {
    if (callee->parameters.size() != call.arguments.size() || callee->results.size() != call.results.size()) continue;
    const ir::Label next = out.kernel().new_label();
    const ir::Operand address = *out.symbols().address_of(callee->name, *callee);
    out.branch(next, out.compare(Type::kU64, pointer, ir::kEqual, address), false);
    inline_call(out, call, *callee);
    out.branch(done, immediate(1), true);
    out.last().guard.reset();
    out.place(next);
  }
  out.trap("a call through a pointer that is not the address of any function");
}

void lower_call(Lowering& out) {
  const Call call = read_call(out);
  const Function* callee = out.module().find_function(call.callee.name);
  if (callee != nullptr && !callee->defined) return call_runtime(out, call, callee->name);

  const ir::Label done = out.kernel().new_label();
  out.skip_unless_guard_holds(done);
  if (callee != nullptr) {
    inline_call(out, call, *callee);
  } else {
    indirect_call(out, call, done);
  }
  out.place(done);
}

void lower_switch(Lowering& out) {
  const auto& tables = out.frame().function->branch_targets;
  const auto table = tables.find(out.operand(1).name);
  if (table == tables.end()) out.fail("expected a list of branch targets");
  if (out.statement().guard) throw Unsupported{"it has a guard"};
  const ir::Operand index = out.read(0, Type::kU32);
  for (std::size_t i = 0; i < table->second.size(); ++i) {
    out.branch(out.label(table->second[i]), out.compare(Type::kU32, index, ir::kEqual, immediate(i)), true);
  }
}

}  // namespace

bool access_parameter(Lowering& out) {
  const bool load = out.opcode() != "st";
  const Operand& address = out.operand(load ? 1 : 0);
  if (address.kind != Operand::Kind::kAddress) out.fail("expected an address in brackets");
  Frame& frame = out.frame();
  std::string name = address.parts[0].name;
  if (const auto pointer = frame.parameter_pointers.find(name); pointer != frame.parameter_pointers.end()) {
    name = pointer->second;
  }
  const auto parameter = frame.parameters.find(name);
  if (parameter == frame.parameters.end()) return false;

  const unsigned bytes = ir::bytes_of(out.type()) * out.packed().count;
  const Type type = out.packed().count == 1 ? out.type() : unsigned_type(bytes);
  const bool of_kernel = is_kernel_parameter(frame, name);
  if (of_kernel && !load) out.fail("a kernel cannot write its parameters");
  std::uint64_t offset = address.parts[0].value;
  for (const Operand& element : out.elements(out.operand(load ? 0 : 1))) {
    if (load) {
      const ir::Operand value = gather_bytes(out, parameter->second, offset, bytes);
      out.emit(Op::kMove, type, {out.target(element)}, {value}).launch_value = of_kernel;
    } else {
      const ir::Operand value = out.read(element, type);
      out.emit(Op::kMove, unsigned_type(bytes), {piece_register(out, parameter->second, offset, bytes)}, {value});
    }
    offset += bytes;
  }
  out.weigh(of_kernel ? 1 : 0);
  return true;
}

ir::BufferId parameter_buffer(Lowering& out, const std::string& name) {
  Frame& frame = out.frame();
  const auto declared = std::ranges::find(frame.function->parameters, name, &Variable::name);
  if (declared == frame.function->parameters.end()) throw Unsupported{"it takes the address of a call's parameter"};
  const Pieces& pieces = frame.parameters[name];
  if (frame.caller == nullptr) {
    ir::Buffer buffer;
    buffer.allocation = {.name = "parameters", .space = Space::kConstant, .bytes = declared->bytes};
    buffer.contents = ir::Contents::bytes(bytes_of(pieces, declared->bytes, out.kernel()));
    return frame.buffers[name] = out.kernel().add_buffer(std::move(buffer));
  }
  const ir::BufferId copy = out.local_buffer(*declared, 0, true);
  for (const Piece& piece : pieces) {
    const Place place{copy, {.space = Space::kLocal, .offset = static_cast<std::int64_t>(piece.offset)}};
    emit_access(out, Op::kStore, unsigned_type(piece.bytes), place, {}, {piece.value});
  }
  return copy;
}

bool lower_control(Lowering& out) {
  const std::string& opcode = out.opcode();
  if (opcode == "bra") {
    out.emit(Op::kBranch, Type::kU32).code.label = out.label(out.operand(0));
  } else if (opcode == "ret" && out.frame().return_label) {
    out.emit(Op::kBranch, Type::kU32).code.label = *out.frame().return_label;
  } else if (opcode == "ret" || opcode == "exit") {
    out.emit(Op::kExit, Type::kU32);
  } else if (opcode == "trap") {
    out.trap("the kernel executed 'trap'");
  } else if (opcode == "call") {
    lower_call(out);
  } else if (opcode == "brx") {
    lower_switch(out);
  } else if (opcode == "alloca" || opcode == "stacksave" || opcode == "stackrestore") {
    throw Unsupported{"the stack cannot grow at run time"};
  } else {
    return false;
  }
  return true;
}

}  // namespace warpsim::ptx
