// A *mask* is a test of a loop's counter that decides what a trip does, as `if (k <= row)` or a clamped index does.
// Between the trips in which one changes, a loop is as regular as if it had none.
#pragma once

#include <array>
#include <vector>

#include "sim/kernel/compile/program.hpp"

namespace warpsim::ir {

/// A value that changes by the same amount in each trip, at least piece by piece, or a comparison of two.
struct MaskNode {
  /// kMove for a value from outside the loop, kPhi for an induction, or kSum, kMultiply, kMinimum, kMaximum, kCompare.
  Code code = Code::kMove;
  Type type = Type::kS64;
  Ref ref;  ///< Of the first two kinds.
  Sum sum;  ///< For an induction, what a trip adds.
  std::array<Index, 2> operands{};
};

/// Each node comes after its inputs, which it names by their places here.
using Masks = std::vector<MaskNode>;

/// `inductions` are those phis of the loop's `header` whose next value is a sum of their own and of fixed ones.
Masks find_masks(const Program& program, Index header, const std::vector<Index>& inductions);

}  // namespace warpsim::ir
