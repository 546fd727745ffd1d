// The slow paths of the executor: plain loops over 32 lanes, which the compiler vectorises.
// Each writes `out` only after it has read its operands, which may therefore lie there.
#pragma once

#include "sim/kernel/execute/value.hpp"

namespace warpsim::ir {

/// `lanes`, as base and stride if it can be.
Value settle(const Lanes& lanes) noexcept;

const Lanes& spread_lanes(const Value& value, Lanes& out) noexcept;
/// `out` must not be `pattern`.
void scale_lanes(std::uint64_t base, std::uint64_t stride, const Lanes& pattern, Lanes& out) noexcept;
Value sum_lanes(const Step& step, const Banks& banks, Lanes& out) noexcept;
Value binary_lanes(Code code, Type type, const Value& a, const Value& b, Lanes& out) noexcept;
/// Whether float_lanes() can do the instruction: the plain single-precision ones.
bool has_float_lanes(const Instruction& instruction);
Value float_lanes(const Instruction& instruction, const Value& a, const Value& b, const Value& c, Lanes& out) noexcept;
/// `yes` in the lanes of `mask`, and `no` in the others.
Value blend_lanes(LaneMask mask, const Value& yes, const Value& no, Lanes& out) noexcept;
LaneMask compare_lanes(std::uint8_t comparison, Type type, const Value& a, const Value& b) noexcept;
/// The lanes whose address is not a multiple of `width`, or not from `first` to `first + span`.
LaneMask invalid_lanes(const Value& address, Address first, std::uint64_t span, unsigned width) noexcept;

}  // namespace warpsim::ir
