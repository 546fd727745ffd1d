// cp.async.bulk and cp.reduce.async.bulk, between global memory and the block's own shared memory.
#include "sim/kernel/arithmetic.hpp"
#include "sim/ptx/lower/memory_barrier.hpp"

namespace warpsim::ptx {
namespace {

void refuse_other_forms(const Lowering& out) {
  if (out.has("tensor")) throw Unsupported{"copies through a tensor map are not modelled"};
  if (out.has("multicast::cluster") || !out.has("global")) throw Unsupported{"clusters are not modelled"};
  if (out.has("cp_mask") || out.has("ignore_oob"))
    throw Unsupported{"bulk copies that leave bytes out are not modelled"};
}

void check_length(Lowering& out, ir::Operand bytes) {
  // The machine instruction counts units in 16 bits.
  constexpr std::uint64_t kLengthBits = 0xffff * kBulkUnitBytes;
  const ir::Operand excess = out.compute(Op::kAnd, Type::kU32, {bytes, immediate(~kLengthBits)});
  out.trap_if(out.compare(Type::kU32, excess, ir::kNotEqual, immediate(0)),
              "the length of a bulk copy is a multiple of 16 bytes, under 1 MiB");
}

/// A loop of accesses that make no requests. Unless the values decide an address or a branch, they are pruned.
void move_values(Lowering& out, const Place& from, const Place& to, ir::Operand bytes) {
  const bool reduces = out.has("reduce");
  const Type type = reduces ? out.type() : Type::kU64;
  const ir::Register done = out.kernel().new_register();
  const ir::Label next = out.kernel().new_label(), end = out.kernel().new_label();
  out.skip_unless_guard_holds(end);
  out.emit(Op::kMove, Type::kU32, {done}, {immediate(0)});
  out.place(next);
  out.branch(end, out.compare(Type::kU32, done, ir::kLess, bytes), false);

  const auto onward = [&](Place place) {
    place.base = out.compute(Op::kAdd, Type::kU64, {place.base, done});
    return place;
  };
  Place source = onward(from), target = onward(to);
  for (unsigned offset = 0; offset < kBulkUnitBytes; offset += ir::bytes_of(type)) {
    const ir::Register value = out.kernel().new_register();
    emit_access(out, Op::kLoad, type, source, {value});
    emit_access(out, reduces ? Op::kAtomic : Op::kStore, type, target, {}, {value});
    if (reduces) out.last().combine = combine_of(out);
    source.access.offset += ir::bytes_of(type);
    target.access.offset += ir::bytes_of(type);
  }
  out.emit(Op::kAdd, Type::kU32, {done}, {done, immediate(kBulkUnitBytes)});
  out.branch(next, immediate(1), true);
  out.place(end);
}

void lower_transfer(Lowering& out) {
  refuse_other_forms(out);
  const bool loads = !out.has("bulk_group");
  if (loads && out.has("reduce")) out.fail("a bulk reduction into global memory completes by .bulk_group");
  const Place shared = shared_place_of(out, out.operand(loads ? 0 : 1));
  const Place global = global_place_of(out, out.operand(loads ? 1 : 0));
  const ir::Operand bytes = out.read(2, Type::kU32);
  check_length(out, bytes);

  const ir::Operand tile = whole_address(out, shared, Type::kU32);
  Step& copy = emit_access(out, Op::kBulkCopy, Type::kU32, global, {}, {tile, bytes});
  const Operation op = loads ? Operation::kLoad : out.has("reduce") ? Operation::kReduction : Operation::kStore;
  copy.counted = {op, kBulkUnitBytes, CacheOperator::kBulk};
  copy.fence = copy.fixed = true;

  move_values(out, loads ? global : shared, loads ? shared : global, bytes);
  if (loads) MemoryBarrier(out, out.operand(3)).complete_load(bytes);
}

void lower_bulk_prefetch(Lowering& out) {
  if (out.has("tensor")) return out.note(std::string(kHintsAreIgnored));
  Place place = global_place_of(out, out.operand(0));
  place.access.unchecked = true;
  const ir::Operand bytes = out.read(1, Type::kU32);
  check_length(out, bytes);
  // With no shared side, its rows are the lines themselves.
  const ir::Operand rows = whole_address(out, place, Type::kU64);
  Step& step = emit_access(out, Op::kBulkCopy, Type::kU32, place, {}, {rows, bytes});
  step.counted = {Operation::kLoad, kBulkUnitBytes, CacheOperator::kBulk, {.prefetch = true}};
  step.fence = step.fixed = true;
}

}  // namespace

bool lower_bulk_copy(Lowering& out) {
  if (out.opcode() != "cp" || !out.has("bulk")) return false;
  if (out.has("prefetch")) {
    lower_bulk_prefetch(out);
  } else if (out.has("commit_group") || out.has("wait_group")) {
    // These groups hold only stores, which no warp waits for, and are apart from those of cp.async.
    out.emit(Op::kOpaque, Type::kU32).fence = true;
  } else {
    lower_transfer(out);
  }
  note_ignored_hints(out);
  return true;
}

}  // namespace warpsim::ptx
