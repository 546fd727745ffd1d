// Chooses how much of each loop a count runs, by trying a few blocks in several ways.
#pragma once

#include <array>
#include <cstdint>

#include "sim/engine/sampling/census/block_counter.hpp"

namespace warpsim::sampling {

/// The blocks that are tried.
using Witnesses = std::array<std::uint64_t, 3>;

/// Gives the `counter` the cheapest detail that counts them as the finest does, or failing that the finest that
/// `effort` allows. Returns how far off that is for one block, as a share.
double choose_loop_detail(BlockCounter& counter, const Launch& launch, const Ledger& ledger, const Witnesses& blocks,
                          double effort);

}  // namespace warpsim::sampling
