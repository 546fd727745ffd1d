#include "sim/ptx/lower/memory_barrier.hpp"

namespace warpsim::ptx {

ir::Operand MemoryBarrier::get(ir::Operand state, Field field) {
  const ir::Operand low = out_.compute(Op::kShiftRight, Type::kU64, {state, immediate(field.shift)});
  return out_.compute(Op::kAnd, Type::kU64, {low, immediate((1U << field.bits) - 1)});
}

ir::Operand MemoryBarrier::placed(ir::Operand count, Field field) {
  return out_.compute(Op::kShiftLeft, Type::kU64,
                      {out_.convert(count, Type::kU32, Type::kU64), immediate(field.shift)});
}

ir::Operand MemoryBarrier::load() {
  const ir::Register state = out_.kernel().new_register();
  emit_access(out_, Op::kLoad, Type::kU64, place_, {state}).fixed = true;
  out_.trap_if(out_.compare(Type::kU64, get(state, kPerPhase), ir::kEqual, immediate(0)),
               "a thread uses an mbarrier that was never initialised");
  return state;
}

ir::Operand MemoryBarrier::add(ir::Operand change) {
  const auto compute = [&](Op op, ir::Operand a, ir::Operand b) { return out_.compute(op, Type::kU64, {a, b}); };
  const ir::Register before = out_.kernel().new_register();
  emit_access(out_, Op::kAtomic, Type::kU64, place_, {before}, {change});

  // Every lane of this barrier stores the same. Together they may have ended several phases.
  const ir::Operand state = load(), per_phase = get(state, kPerPhase);
  const ir::Operand landed = out_.compare(Type::kU64, get(state, kBytes), ir::kEqual, immediate(kNoBytes));
  const ir::Operand phases = out_.compute(
      Op::kSelect, Type::kU64, {landed, compute(Op::kDivide, get(state, kArrivals), per_phase), immediate(0)});
  const ir::Operand left = compute(Op::kSubtract, state, placed(compute(Op::kMultiply, phases, per_phase), kArrivals));
  emit_access(out_, Op::kStore, Type::kU64, place_, {}, {compute(Op::kAdd, left, placed(phases, kParity))});
  return before;
}

void MemoryBarrier::initialise(ir::Operand per_phase) {
  const ir::Operand state =
      out_.compute(Op::kAdd, Type::kU64, {placed(per_phase, kPerPhase), immediate(kNoBytes << kBytes.shift)});
  emit_access(out_, Op::kStore, Type::kU64, place_, {}, {state});
}

ir::Operand MemoryBarrier::arrive(ir::Operand count, ir::Operand bytes) {
  const ir::Operand before = add(out_.compute(Op::kAdd, Type::kU64, {placed(count, kArrivals), placed(bytes, kBytes)}));
  const ir::Operand ended = out_.compute(Op::kDivide, Type::kU64, {get(before, kArrivals), get(before, kPerPhase)});
  return out_.compute(Op::kXor, Type::kU64, {get(before, kParity), get(ended, {0, 1})});
}

void MemoryBarrier::expect(ir::Operand bytes) { add(placed(bytes, kBytes)); }

void MemoryBarrier::complete(ir::Operand bytes) { add(out_.compute(Op::kNegate, Type::kS64, {placed(bytes, kBytes)})); }

ir::Operand MemoryBarrier::identity() {
  return out_.compute(Op::kAdd, Type::kU32, {place_.base, immediate(place_.access.offset + 1)});
}

void MemoryBarrier::complete_load(ir::Operand bytes) {
  complete(bytes);
  out_.emit(Op::kMove, Type::kU32, {out_.latest_barrier()}, {identity()});
}

void MemoryBarrier::wait(ir::Operand parity) {
  const ir::Label retry = out_.kernel().new_label(), done = out_.kernel().new_label();
  out_.skip_unless_guard_holds(done);
  // A warp can wait only for all of its loads. With a later stage of a pipeline in flight, this one is taken to be in.
  out_.branch(retry, out_.compare(Type::kU32, out_.latest_barrier(), ir::kEqual, identity()), false);
  out_.emit(Op::kAsyncWait, Type::kU32, {}, {immediate(0)});
  out_.emit(Op::kMove, Type::kU32, {out_.latest_barrier()}, {immediate(0)});
  out_.place(retry);
  out_.branch(retry, out_.compare(Type::kU32, get(load(), kParity), ir::kEqual, parity), true);
  out_.place(done);
}

bool lower_memory_barrier(Lowering& out) {
  if (out.opcode() == "cp" && out.has("mbarrier")) {
    out.emit(Op::kAsyncCommit, Type::kU32);
    out.emit(Op::kAsyncWait, Type::kU32, {}, {immediate(0)});
    if (out.has("noinc")) MemoryBarrier(out, out.operand(0)).arrive(immediate(1));
  } else if (out.opcode() != "mbarrier") {
    return false;
  } else if (out.has("init")) {
    MemoryBarrier(out, out.operand(0)).initialise(out.read(1, Type::kU32));
  } else if (out.has("arrive")) {
    MemoryBarrier barrier(out, out.operand(1));
    const ir::Operand count = out.operand_count() > 2 ? out.read(2, Type::kU32) : immediate(1);
    out.write(out.operand(0), Type::kU32,
              out.has("expect_tx") ? barrier.arrive(immediate(1), count) : barrier.arrive(count));
  } else if (out.has("expect_tx")) {
    MemoryBarrier(out, out.operand(0)).expect(out.read(1, Type::kU32));
  } else if (out.has("complete_tx")) {
    MemoryBarrier(out, out.operand(0)).complete(out.read(1, Type::kU32));
  } else if (out.has("test_wait") || out.has("try_wait")) {
    MemoryBarrier(out, out.operand(1)).wait(out.read(2, Type::kU32));
    out.write(out.operand(0), Type::kPred, immediate(1));
  } else if (!out.has("inval")) {
    throw Unsupported{"only init, arrive, expect_tx, complete_tx, test_wait and try_wait are modelled"};
  }
  return true;
}

}  // namespace warpsim::ptx
