// Which launches can be sampled by their first waves, and how many of those run.
#include <gtest/gtest.h>

#include "sim/engine/sampling/census.hpp"
#include "sim/engine/sampling/plan.hpp"

namespace warpsim::test {
namespace {

/// 100 waves of 10 blocks, which average one unit of work.
sampling::Census hundred_waves(double busiest_block = 1) {
  sampling::Census census{.work = 1000, .busiest_block = busiest_block, .wave = 10};
  census.result.launch.grid = {1000};
  return census;
}

/// Fails unless they follow each other from block 0.
std::uint64_t blocks_of_opening(double work, double most_work, bool hangs_on_drift = false) {
  const sampling::Plan plan = sampling::make_opening(hundred_waves(), work, most_work, hangs_on_drift).value();
  std::uint64_t next = 0;
  for (const sampling::BlockRange& range : plan.blocks) {
    EXPECT_EQ(range.first, next);
    next += range.count;
  }
  return next;
}

TEST(Opening, HasTheBlocksThatItsWorkPaysFor) {
  EXPECT_EQ(blocks_of_opening(123, 500), 123);
  EXPECT_EQ(blocks_of_opening(900, 500), 500);
}

TEST(Opening, HasFiveWavesOrNone) {
  EXPECT_EQ(blocks_of_opening(1, 50), 50);
  EXPECT_FALSE(sampling::make_opening(hundred_waves(), 1, 49, false));
}

TEST(Opening, HasTenIfTheTrafficHangsOnDrift) {
  EXPECT_EQ(blocks_of_opening(1, 100, true), 100);
  EXPECT_FALSE(sampling::make_opening(hundred_waves(), 1, 99, true));
}

TEST(Opening, DoesNotStandForATriangle) { EXPECT_FALSE(sampling::make_opening(hundred_waves(2), 500, 500, false)); }

}  // namespace
}  // namespace warpsim::test
