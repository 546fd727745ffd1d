// Shifts, bit fields and byte permutations.
#include <array>

#include "sim/ptx/lower/lowering.hpp"

namespace warpsim::ptx {
namespace {

ir::Operand word(Lowering& out, Op op, ir::Operand a, ir::Operand b) { return out.compute(op, Type::kU32, {a, b}); }

/// A bit position or count under .wrap or .clamp.
ir::Operand bit_count(Lowering& out, std::size_t index) {
  const ir::Operand count = out.read(index, Type::kU32);
  return out.has("wrap") ? word(out, Op::kAnd, count, immediate(31)) : word(out, Op::kMinimum, count, immediate(32));
}

ir::Operand funnel_shift(Lowering& out) {
  const ir::Operand both = out.compute(
      Op::kInsertBits, Type::kU64, {out.read(2, Type::kU32), out.read(1, Type::kU32), immediate(32), immediate(32)});
  const ir::Operand count = bit_count(out, 3);
  const ir::Operand right = out.has("l") ? word(out, Op::kSubtract, immediate(32), count) : count;
  return out.convert(out.compute(Op::kShiftRight, Type::kU64, {both, right}), Type::kU64, Type::kU32);
}

/// The truth table's bit 4a + 2b + c says whether that combination of inputs gives a one.
ir::Operand three_input_logic(Lowering& out) {
  if (out.operand(0).kind == Operand::Kind::kPair) throw Unsupported{"it also sets a predicate"};
  const std::uint64_t table = out.operand(4).value;
  std::array<std::array<ir::Operand, 2>, 3> inputs;
  for (unsigned i = 0; i < 3; ++i) {
    inputs[i][1] = out.read(i + 1, Type::kU32);
    inputs[i][0] = out.compute(Op::kNot, Type::kU32, {inputs[i][1]});
  }
  ir::Operand result = immediate(0);
  for_each_bit(table & 0xff, [&](unsigned row) {
    const ir::Operand first_two = word(out, Op::kAnd, inputs[0][row >> 2], inputs[1][row >> 1 & 1]);
    result = word(out, Op::kOr, result, word(out, Op::kAnd, first_two, inputs[2][row & 1]));
  });
  return result;
}

/// Each mode is a table of four selectors, picked by the operand's low two bits.
ir::Operand permute_bytes(Lowering& out) {
  static const std::map<std::string_view, std::uint64_t> kModes = {
      {"f4e", 0x6543'5432'4321'3210}, {"b4e", 0x0123'7012'6701'5670}, {"rc8", 0x3333'2222'1111'0000},
      {"ecl", 0x3333'3222'3211'3210}, {"ecr", 0x3210'2210'1110'0000}, {"rc16", 0x3232'1010'3232'1010}};
  ir::Operand selector = out.read(3, Type::kU32);
  for (const auto& [mode, table] : kModes) {
    if (!out.has(mode)) continue;
    const ir::Operand at = word(out, Op::kMultiply, word(out, Op::kAnd, selector, immediate(3)), immediate(16));
    selector = out.compute(Op::kExtractBits, Type::kU64, {immediate(table), at, immediate(16)});
  }
  return out.compute(Op::kPermuteBytes, Type::kU32, {out.read(1, Type::kU32), out.read(2, Type::kU32), selector});
}

/// The highest bit that differs from the sign, or all ones if there is none.
ir::Operand find_highest_bit(Lowering& out) {
  const Type type = out.type(), plain = unsigned_type(ir::bytes_of(type));
  const unsigned top = ir::bits_of(type) - 1;
  ir::Operand value = out.read(1, type);
  if (ir::is_signed(type)) {
    value = out.compute(Op::kXor, plain, {value, out.compute(Op::kShiftRight, type, {value, immediate(top)})});
  }
  const ir::Operand zeros = out.compute(Op::kLeadingZeros, plain, {value});
  if (!out.has("shiftamt")) return word(out, Op::kSubtract, immediate(top), zeros);
  const ir::Operand none = out.compare(plain, value, ir::kEqual, immediate(0));
  return out.compute(Op::kSelect, Type::kU32, {none, immediate(UINT32_MAX), zeros});
}

/// fns: the n-th set bit counting up from a position, or down if n is negative, found by bisection.
ir::Operand find_nth_bit(Lowering& out) {
  const auto pick = [&](ir::Operand condition, ir::Operand a, ir::Operand b) {
    return out.compute(Op::kSelect, Type::kU32, {condition, a, b});
  };
  const ir::Operand mask = out.read(1, Type::kU32), base = out.read(2, Type::kU32), offset = out.read(3, Type::kS32);
  const ir::Operand down = out.compare(Type::kS32, offset, ir::kLess, immediate(0));
  const ir::Operand start = pick(down, word(out, Op::kSubtract, immediate(31), base), base);
  ir::Operand ahead =
      word(out, Op::kShiftRight, pick(down, out.compute(Op::kReverseBits, Type::kU32, {mask}), mask), start);
  const ir::Operand stay = out.compare(Type::kS32, offset, ir::kEqual, immediate(0));
  ahead = pick(stay, word(out, Op::kAnd, ahead, immediate(1)), ahead);
  const ir::Operand wanted = pick(stay, immediate(1), out.compute(Op::kAbsolute, Type::kS32, {offset}));

  const auto fewer_than_wanted = [&](ir::Operand bits) {
    return out.compare(Type::kU32, out.compute(Op::kPopulationCount, Type::kU32, {bits}), ir::kLess, wanted);
  };
  ir::Operand distance = immediate(0);
  for (unsigned step = 16; step > 0; step /= 2) {
    const ir::Operand further = word(out, Op::kAdd, distance, immediate(step));
    distance = pick(fewer_than_wanted(out.compute(Op::kExtractBits, Type::kU32, {ahead, immediate(0), further})),
                    further, distance);
  }
  const ir::Operand found = pick(down, word(out, Op::kSubtract, base, distance), word(out, Op::kAdd, base, distance));
  out.weigh(20);
  return pick(fewer_than_wanted(ahead), immediate(UINT32_MAX), found);
}

ir::Operand bit_mask(Lowering& out) {
  const ir::Operand ones =
      word(out, Op::kSubtract, word(out, Op::kShiftLeft, immediate(1), bit_count(out, 2)), immediate(1));
  return word(out, Op::kShiftLeft, ones, bit_count(out, 1));
}

/// An instruction that the IR has too: `values` operands of its type, then `counts` of kU32.
ir::Operand direct(Lowering& out, Op op, unsigned values, unsigned counts) {
  const Type type = out.type();
  if (ir::is_float(type)) out.fail("this instruction does not take that type");
  std::vector<ir::Operand> operands;
  operands.reserve(values + counts);
  for (unsigned i = 0; i < values + counts; ++i) operands.push_back(out.read(i + 1, i < values ? type : Type::kU32));
  return out.compute(op, type, operands);
}

}  // namespace

std::optional<ir::Operand> bit_operation(Lowering& out) {
  const std::string& opcode = out.opcode();
  if (opcode == "shl") return direct(out, Op::kShiftLeft, 1, 1);
  if (opcode == "shr") return direct(out, Op::kShiftRight, 1, 1);
  if (opcode == "popc") return direct(out, Op::kPopulationCount, 1, 0);
  if (opcode == "clz") return direct(out, Op::kLeadingZeros, 1, 0);
  if (opcode == "brev") return direct(out, Op::kReverseBits, 1, 0);
  if (opcode == "bfe") return direct(out, Op::kExtractBits, 1, 2);
  if (opcode == "bfi") return direct(out, Op::kInsertBits, 2, 2);
  if (opcode == "shf") return funnel_shift(out);
  if (opcode == "lop3") return three_input_logic(out);
  if (opcode == "prmt") return permute_bytes(out);
  if (opcode == "bfind") return find_highest_bit(out);
  if (opcode == "fns") return find_nth_bit(out);
  if (opcode == "bmsk") return bit_mask(out);
  if (opcode == "szext") {
    return out.compute(Op::kExtractBits, out.type(), {out.read(1, out.type()), immediate(0), bit_count(out, 2)});
  }
  if (opcode == "cnot") return out.compare(out.type(), out.read(1, out.type()), ir::kEqual, immediate(0));
  if (opcode == "copysign") {
    const Type type = out.type();
    return out.compute(Op::kInsertBits, unsigned_type(ir::bytes_of(type)),
                       {out.read(2, type), out.read(1, type), immediate(0), immediate(ir::bits_of(type) - 1)});
  }
  return std::nullopt;
}

}  // namespace warpsim::ptx
