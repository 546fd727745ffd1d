// Finds the global stores whose data the kernel never reads back.
#pragma once

#include "sim/kernel/compile/program.hpp"

namespace warpsim::ir {

/// Sets Site::unread where that is certain, which takes Bounds::kError. The program's steps are laid out.
void mark_unread_stores(Program& program);

}  // namespace warpsim::ir
