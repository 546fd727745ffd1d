// What threads do together: shuffles, votes, barriers and fences.
#include <set>

#include "sim/ptx/lower/lowering.hpp"

namespace warpsim::ptx {
namespace {

/// The lane mask of a .sync form, which is its last operand.
ir::Operand members_of(Lowering& out) {
  return out.has("sync") ? out.read(out.operand_count() - 1, Type::kU32) : immediate(kAllLanes);
}

void lower_shuffle(Lowering& out) {
  const Op op = out.has("up")     ? Op::kShuffleUp
                : out.has("down") ? Op::kShuffleDown
                : out.has("bfly") ? Op::kShuffleXor
                                  : Op::kShuffleIndex;
  std::vector<ir::Register> results = out.targets(out.operand(0));
  if (results.size() > 2) out.fail("expected a register, or a register and a predicate");
  out.emit(op, Type::kU32, std::move(results),
           {out.read(1, Type::kU32), out.read(2, Type::kU32), out.read(3, Type::kU32)});
}

void lower_vote(Lowering& out) {
  const ir::Operand predicate = out.read(1, Type::kPred), members = members_of(out);
  const ir::Operand ayes = out.compute(Op::kBallot, Type::kU32, {predicate, members});
  if (out.has("ballot")) return out.write(out.operand(0), Type::kU32, ayes);
  if (out.has("any"))
    return out.write(out.operand(0), Type::kPred, out.compare(Type::kU32, ayes, ir::kNotEqual, immediate(0)));

  const ir::Operand voters = out.compute(Op::kBallot, Type::kU32, {immediate(1), members});
  ir::Operand agreed = out.compare(Type::kU32, ayes, ir::kEqual, voters);
  if (out.has("uni"))
    agreed = out.compute(Op::kOr, Type::kPred, {agreed, out.compare(Type::kU32, ayes, ir::kEqual, immediate(0))});
  out.write(out.operand(0), Type::kPred, agreed);
}

void lower_match(Lowering& out) {
  const ir::Operand members = members_of(out);
  const ir::Operand peers = out.compute(Op::kMatch, out.type(), {out.read(1, out.type()), members});
  if (out.has("any")) return out.write(out.operand(0), Type::kU32, peers);

  const ir::Operand voters = out.compute(Op::kBallot, Type::kU32, {immediate(1), members});
  const ir::Operand agreed = out.compare(Type::kU32, peers, ir::kEqual, voters);
  const std::vector<Operand> results = out.elements(out.operand(0));
  out.write(results[0], Type::kU32, out.compute(Op::kSelect, Type::kU32, {agreed, peers, immediate(0)}));
  if (results.size() > 1) out.write(results[1], Type::kPred, agreed);
}

void lower_warp_reduction(Lowering& out) {
  using enum ir::Combine;
  const ir::Operand result = out.compute(Op::kWarpReduce, out.type(), {out.read(1, out.type()), members_of(out)});
  for (const auto& [name, combine] :
       {std::pair{"min", kMinimum}, {"max", kMaximum}, {"and", kAnd}, {"or", kOr}, {"xor", kXor}}) {
    if (out.has(name)) out.last().combine = combine;
  }
  out.write(out.operand(0), out.type(), result);
}

void lower_elect(Lowering& out) {
  const std::vector<Operand> results = out.elements(out.operand(0));
  const ir::Operand leader = out.compute(Op::kWarpReduce, Type::kU32, {ir::Special::kLane, members_of(out)});
  out.last().combine = ir::Combine::kMinimum;
  out.write(results.back(), Type::kPred, out.compare(Type::kU32, leader, ir::kEqual, ir::Special::kLane));
  if (results.size() > 1) out.write(results[0], Type::kU32, leader);
}

void lower_barrier_reduction(Lowering& out) {
  const bool counted = out.operand_count() > 3;
  const ir::Register ayes = out.kernel().new_register(), voters = out.kernel().new_register();
  out.emit(Op::kBarrierCount, Type::kU32, {ayes, voters},
           {out.read(1, Type::kU32), counted ? out.read(2, Type::kU32) : immediate(0),
            out.read(counted ? 3 : 2, Type::kPred)});
  if (out.has("popc")) return out.write(out.operand(0), Type::kU32, ayes);
  out.write(out.operand(0), Type::kPred,
            out.has("and") ? out.compare(Type::kU32, ayes, ir::kEqual, voters)
                           : out.compare(Type::kU32, ayes, ir::kNotEqual, immediate(0)));
}

void lower_barrier(Lowering& out) {
  if (out.has("cluster")) throw Unsupported{"clusters are not modelled"};
  if (out.has("red")) return lower_barrier_reduction(out);
  const ir::Operand threads = out.operand_count() > 1 ? out.read(1, Type::kU32) : immediate(0);
  out.emit(out.has("arrive") ? Op::kBarrierArrive : Op::kBarrier, Type::kU32, {}, {out.read(0, Type::kU32), threads});
}

}  // namespace

bool lower_synchronisation(Lowering& out) {
  static const std::set<std::string_view> kWithoutEffect = {"nanosleep", "setmaxnreg", "griddepcontrol", "pmevent",
                                                            "brkpt"};
  const std::string& opcode = out.opcode();
  if (opcode == "membar" || opcode == "fence") {
    out.emit(Op::kOpaque, Type::kU32).fence = true;
  } else if (opcode == "bar" && out.has("warp")) {
    out.emit(Op::kWarpBarrier, Type::kU32).fence = true;
  } else if (opcode == "bar" || opcode == "barrier") {
    lower_barrier(out);
  } else if (opcode == "shfl") {
    lower_shuffle(out);
  } else if (opcode == "vote") {
    lower_vote(out);
  } else if (opcode == "activemask") {
    out.write(out.operand(0), Type::kU32, out.active_lanes());
  } else if (opcode == "match") {
    lower_match(out);
  } else if (opcode == "redux") {
    lower_warp_reduction(out);
  } else if (opcode == "elect") {
    lower_elect(out);
  } else {
    return kWithoutEffect.contains(opcode);
  }
  return true;
}

}  // namespace warpsim::ptx
