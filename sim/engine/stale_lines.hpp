// Stands in, in a sample's L1, for the blocks that the sample leaves out.
#pragma once

#include "sim/memory/data_pool.hpp"

namespace warpsim {

/// Under Replacement::kFreshFirst, lines that have hit stay until others like them come, so they gather
/// over the whole of a launch, however few there are. For each that a sample gains, this adds those of the blocks left
/// out, which nothing will read.
class StaleLines {
 public:
  /// Between epochs. `blocks_left_out` is for each block that runs. What L1 holds at the first call is not multiplied:
  /// a table that all blocks read comes in once, and must find the room that it would in the whole launch.
  void top_up(const SectoredCache& l1, DataPool& pool, double blocks_left_out);

 private:
  bool begun_ = false;
  double lines_ = 0;  ///< The most that top_up() has left in L1.
  std::uint64_t added_ = 0;
};

}  // namespace warpsim
