// Some values that a trip hands to the next have no formula: a random state, a ring's index, buffers that change
// places. To pass over such trips, a warp *skims* them: it runs only the steps that those values need.
#pragma once

#include <optional>
#include <vector>

#include "sim/kernel/compile/dependences.hpp"
#include "sim/kernel/compile/program.hpp"

namespace warpsim::ir {

struct Skim {
  unsigned code = 0;           ///< Its place in SkimCode.
  std::vector<Index> outputs;  ///< The slots that it moves on.
  /// All that they depend on, unless that includes memory or other lanes.
  std::optional<std::vector<Ref>> inputs;
};

/// Copies of Program::steps in which some loops have no exit, no requests and no weight. Loops of one depth share one.
/// The constant of such a loop's Code::kRepeat is the number of operations that it has left.
using SkimCode = std::vector<std::vector<Step>>;

class SkimMaker {
 public:
  SkimMaker(const Program& program, SkimCode& code) : program_(program), dependences_(program.graph), code_(code) {}

  /// For these `phis` of a counted loop's `header`. Empty if they depend on other warps.
  std::optional<Skim> make(Index header, const std::vector<Index>& phis);

 private:
  /// The nodes of the loop that they need, but for its exits, which are not taken.
  [[nodiscard]] std::vector<bool> needed_by(Index header, const std::vector<Index>& phis) const;
  [[nodiscard]] std::optional<std::vector<Ref>> inputs_of(Index header, const std::vector<bool>& needed) const;
  void reduce(Index header, const std::vector<bool>& needed, std::vector<Step>& steps) const;
  /// The side of a block's branch that stays in the loop, if the other leaves it.
  [[nodiscard]] std::optional<unsigned> staying_side(Index block, Index header) const;

  const Program& program_;
  Dependences dependences_;
  SkimCode& code_;
};

}  // namespace warpsim::ir
