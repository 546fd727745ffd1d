// Recognises counted loops, so that the executor can tell how long one has left without running it.
#pragma once

#include "sim/kernel/compile/graph.hpp"

namespace warpsim::ir {

/// Makes each branch test its comparison itself, unless that is computed less often than the branch.
void fuse_comparisons(Graph& graph);

/// In each loop that is left only when one of some counters reaches its bound, puts a Code::kCounter first for
/// each. Its sum is the step and its operands are (counter, bound [, lead]): the loop goes on while the counter plus
/// the lead, as `type`, stands to the bound as `compare` says. Without a lead, it is one step.
void find_counters(Graph& graph);

}  // namespace warpsim::ir
