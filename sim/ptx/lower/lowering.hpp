// The state that the files of this folder share while they lower one kernel, and the family that each of them handles.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/ptx/lower/arguments.hpp"
#include "sim/ptx/lower/lower.hpp"
#include "sim/ptx/lower/symbols.hpp"

namespace warpsim::ptx {

using ir::immediate;
using ir::Op;
using ir::Type;

/// A type of PTX: `f16x2` is two kF16 in one register.
struct PackedType {
  Type element = Type::kU32;
  unsigned count = 1;
};
std::optional<PackedType> packed_type(std::string_view name);
Type unsigned_type(unsigned bytes);

/// One inlined call, or the kernel itself.
struct Frame {
  const Function* function = nullptr;
  const Frame* caller = nullptr;
  std::optional<ir::Origin> called_from;
  std::optional<ir::Label> return_label;
  /// How many more statements recursion below this frame may unfold into.
  std::uint64_t recursion_budget = 0;

  std::map<std::string, ir::Register> registers;
  std::map<std::string, ir::Label> labels;
  std::map<std::string, ir::BufferId> buffers;  ///< Local variables, and parameters whose address is taken.
  /// `.param` variables live in registers, a piece for each store.
  std::map<std::string, Pieces> parameters;
  /// Registers that only ever hold the address of a parameter.
  std::map<std::string, std::string> parameter_pointers;
};

/// Thrown by a family at a form that it cannot model.
struct Unsupported {
  std::string reason;
};

/// Reads the operands of the current statement and emits its steps. Malformed operands are InputErrors.
class Lowering : public Emitter {
 public:
  Lowering(const Module& module, Program& program, SourceMap& sources, const Symbols& symbols);

  /// Lowers the body of `frame.function` in place.
  void lower_body(Frame& frame);

  [[nodiscard]] const Statement& statement() const { return *statement_; }
  [[nodiscard]] const std::string& opcode() const { return statement_->opcode; }
  [[nodiscard]] bool has(std::string_view modifier) const { return statement_->has(modifier); }
  /// The statement's type modifiers, in order.
  [[nodiscard]] PackedType packed(std::size_t index = 0) const;
  [[nodiscard]] Type type(std::size_t index = 0) const { return packed(index).element; }
  [[nodiscard]] std::size_t type_count() const;
  [[nodiscard]] std::size_t operand_count() const { return statement_->operands.size(); }
  [[nodiscard]] const Operand& operand(std::size_t index) const;
  /// The members of `{a, b}`, `a|b` or a vector register; or the operand alone.
  [[nodiscard]] std::vector<Operand> elements(const Operand& whole) const;
  [[nodiscard]] bool is_predicate(const Operand& named) const;

  ir::Operand read(const Operand& source, Type as);
  ir::Operand read(std::size_t index, Type as) { return read(operand(index), as); }
  /// Leaves the offset of `[name+8]` out.
  ir::Operand read_name(const std::string& name);
  ir::Register target(const Operand& named);
  std::vector<ir::Register> targets(const Operand& whole);
  void write(const Operand& named, Type as, ir::Operand value);
  ir::Label label(const Operand& named);

  /// Every register of `whole`, if it names any, gets a value that is not computed. The statement's other registers
  /// count as used.
  void write_opaque(const Operand& whole);
  void trap(const std::string& message);
  /// Whether `predicate` and the statement's own guard both hold.
  ir::Operand and_guard(ir::Operand predicate);
  /// For the threads that also pass the statement's guard.
  void trap_if(ir::Operand predicate, const std::string& message);
  /// Goes before a loop or a call, whose own branches take no notice of the guard.
  void skip_unless_guard_holds(ir::Label end);
  /// How many machine instructions the statement stands for; one unless this is called.
  void weigh(unsigned instructions) { weight_ = instructions; }
  void note(const std::string& sentence);
  [[noreturn]] void fail(const std::string& message) const;

  Frame& frame() { return *frame_; }
  [[nodiscard]] const Module& module() const { return module_; }
  [[nodiscard]] const Symbols& symbols() const { return symbols_; }
  [[nodiscard]] ir::Origin origin() const { return origin_; }
  Step& last_step() { return program_.steps.back(); }
  /// The buffer of a local variable, which calls at the same depth of recursion share.
  ir::BufferId local_buffer(const Variable& variable, unsigned recursion, bool hidden);
  /// The carry of add.cc and addc.
  [[nodiscard]] ir::Register carry() const { return carry_; }
  /// One more than the address of the mbarrier that the thread's latest bulk load reports to; 0 once it has landed.
  [[nodiscard]] ir::Register latest_barrier() const { return latest_barrier_; }
  /// Memory that the driver provides, made when its name is first asked for.
  ir::BufferId driver_buffer(const Allocation& allocation);

 private:
  void lower_statement(const Statement& statement);
  void begin(const Statement& statement);
  [[nodiscard]] const Variable* declaration(const std::string& name) const;

  const Module& module_;
  Program& program_;
  SourceMap& sources_;
  const Symbols& symbols_;
  Frame* frame_ = nullptr;
  const Statement* statement_ = nullptr;
  ir::Origin origin_;
  unsigned weight_ = 1;
  ir::Register carry_, latest_barrier_;
  std::uint32_t first_temporary_ = 0;
  std::map<std::pair<const Variable*, unsigned>, ir::BufferId> local_buffers_;
  std::map<std::string, ir::BufferId> driver_buffers_;
};

// Each family lowers the current statement and returns true, or returns false if the opcode is not its own.
bool lower_arithmetic(Lowering& out);
bool lower_comparison(Lowering& out);
bool lower_conversion(Lowering& out);
bool lower_bulk_copy(Lowering& out);
bool lower_memory_barrier(Lowering& out);
bool lower_memory(Lowering& out);  ///< After those two, which take some forms of `cp`.
bool lower_matrix(Lowering& out);
bool lower_image(Lowering& out);
bool lower_synchronisation(Lowering& out);
bool lower_control(Lowering& out);

/// `%tid.x` and its kin.
std::optional<ir::Operand> special_register(Lowering& out, const std::string& name);

/// Bit manipulation, which lower_arithmetic hands on: the value for the first operand, or none if it is not one.
std::optional<ir::Operand> bit_operation(Lowering& out);

/// .relu, which keeps a NaN.
ir::Operand without_negatives(Lowering& out, Type type, ir::Operand value);

/// ld.param and st.param on a named parameter; false if the address is anything else.
bool access_parameter(Lowering& out);
/// Gives a parameter memory, because its address is taken.
ir::BufferId parameter_buffer(Lowering& out, const std::string& name);

/// The operation of an atomic or a reduction.
ir::Combine combine_of(const Lowering& out);

inline constexpr std::string_view kHintsAreIgnored =
    "Some hints to the caches are ignored, such as L2's eviction policies.";
/// Of an access.
void note_ignored_hints(Lowering& out);

/// The base of `[base+offset]`, and an Access with the offset and the space that the statement names.
struct Place {
  ir::Operand base;
  ir::Access access;
};
Place place_of(Lowering& out, const Operand& address);
/// The same for an instruction that reaches only shared memory, even through a generic address.
Place shared_place_of(Lowering& out, const Operand& address);
/// And for the global side of a copy, whose statement names both spaces.
Place global_place_of(Lowering& out, const Operand& address);
/// Its base plus its offset, as one value.
ir::Operand whole_address(Lowering& out, const Place& place, Type type);
/// An access at `place` with the statement's text. Its first operand is the address; `operands` follow.
Step& emit_access(Lowering& out, Op op, Type type, const Place& place, std::vector<ir::Register> results = {},
                  std::vector<ir::Operand> operands = {});

}  // namespace warpsim::ptx
