// The passes behind predict_machine_code, in the order in which they run.
#pragma once

#include "sim/ptx/assembler/listing.hpp"
#include "sim/ptx/program.hpp"

namespace warpsim::ptx {

/// Drops loads whose results go unused, narrows vectors that are used in part, and takes an atomic's unused result
/// away.
void remove_dead_loads(Program& program);

/// Adds the spill loads and stores of the listing, each in its loop. Without a listing, adds their static size once.
void place_spills(Program& program, const Listing& listing);

/// Unrolls counted loops of one block. That lets loads of several iterations merge, and regroups the lanes of a warp
/// whose trip counts differ.
void unroll_loops(Program& program, const Listing& listing);

/// Joins neighbouring shared and local accesses into wider ones, drops repeated loads, and lets instructions read
/// constants at fixed addresses as operands.
void merge_accesses(Program& program, const Listing& listing);

/// Lets global loads go ahead of stores that are known not to touch their bytes, so that a warp waits once for them
/// all.
void hoist_loads(Program& program);

/// Counts the arithmetic between a block's global stores before the first of them. ptxas holds them back until all
/// their values are ready, so that they merge in L1.
void cluster_stores(Program& program);

/// Turns atomics into reductions, combines them across the warp, or builds them from compare-and-swap.
void rewrite_atomics(Program& program, const Listing& listing, unsigned compute_capability, bool optimised);

}  // namespace warpsim::ptx
