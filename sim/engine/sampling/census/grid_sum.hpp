// Adds up the counts of a grid's blocks from a few of them.
//
// Where addresses are affine, counts are constant between a grid's borders or, under a loop whose bound is the block's
// index, linear. So the grid is cut into boxes of blocks that do alike, and a box's sum is its volume times the mean of
// its corners. A few blocks drawn from inside it check that, and a box that fails is cut in two, worst first.
// Those draws cannot also correct the sum: a box is left whole just when they have missed its odd blocks. An *audit*
// of all boxes with new draws does that, and gives the error.
#pragma once

#include "sim/engine/sampling/census/grid_counters.hpp"

namespace warpsim::sampling {

struct GridSum {
  Counts counts;
  double error =
      0;  ///< The standard error, as a share of Counts::size(): 0 in a regular grid, else the wanted one at best.
};

struct GridBudget {
  double usual = 0, most = 0;  ///< Blocks to count. It goes beyond the usual only to reach the `wanted_error`.
  double wanted_error = 0;
};

/// `busy` is a block with work to do, through which each axis is scanned.
GridSum sum_grid(const GridCounters& counters, Dim3 busy, GridBudget budget);

}  // namespace warpsim::sampling
