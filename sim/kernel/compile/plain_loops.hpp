// Finds the loops whose trips differ only by a constant in each address, as those of a dot product do.
#pragma once

#include "sim/kernel/compile/program.hpp"

namespace warpsim::ir {

/// Fills Program::plain_loops, and gives their waits Form::kPlainLoop. The program's steps are laid out.
void find_plain_loops(Program& program);

}  // namespace warpsim::ir
