// The orders in which the hardware goes through its SMs: to place the blocks that find it empty, and to number them.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/arch/gpu.hpp"

namespace warpsim {

/// The SM of each of the first `blocks` blocks, which must all fit at once. Each round gives every SM one block, a GPC
/// at a time. A last round that is not full is spread evenly over the GPCs, and in them over the pairs of SMs (TPCs).
///
/// The singletons, which are the first SMs, take their turns more often than the GPCs. So two blocks on one SM are not
/// always as many apart as there are SMs, which decides what they share in a grid of rows.
std::vector<unsigned> place_first_wave(const Gpu& gpu, std::uint64_t blocks);

/// The SM that has each `%smid`. Those ids go round the GPCs a pair at a time, and end with the singletons.
std::vector<unsigned> sms_by_id(const Gpu& gpu);

}  // namespace warpsim
