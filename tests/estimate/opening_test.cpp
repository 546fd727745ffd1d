// Which launches can be sampled by their first waves, how many of those run, and what is taken to come after them.
#include <gtest/gtest.h>

#include "sim/engine/sampling/assembly.hpp"
#include "sim/engine/sampling/census/census.hpp"
#include "sim/engine/sampling/plan/planning.hpp"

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

sampling::RealTraffic reading(std::uint64_t from_dram, std::uint64_t l1_hits = 0) {
  return sampling::RealTraffic({.l1_lookups = 1000, .l1_hits = l1_hits, .dram_reads = from_dram});
}

/// Of 100 blocks. DRAM reads rise from 100 in blocks 20 to 29, to 120 in blocks 30 to 39: by 2 a block, from 110 at 30.
double share_after_rise(const sampling::RealTraffic& first) {
  const sampling::Plan opening{.blocks = {{0, 20}, {20, 10, sampling::kWindow}, {30, 10, sampling::kWindow + 1}}};
  return sampling::share_after_trend(opening, 100, {.earliest = reading(100), .latest = reading(120)}, first);
}

TEST(Opening, AChangeGoesOnAtItsPace) {
  // Blocks 40 to 100 are from 5 to 35% of the way to 510.
  EXPECT_NEAR(share_after_rise(reading(510)), 0.6 * 0.2, 1e-9);
}

TEST(Opening, AChangeEndsWhereTheFirstSampleIs) {
  // Blocks 40 to 70 go from a quarter of the way to all of it, and 30 more follow.
  EXPECT_NEAR(share_after_rise(reading(190)), 0.3 * 0.625 + 0.3, 1e-9);
}

TEST(Opening, AChangeThatLeadsElsewhereIsNotCarriedOn) {
  EXPECT_EQ(share_after_rise(reading(50)), 0);
  EXPECT_EQ(share_after_rise(reading(110)), 0);
  EXPECT_EQ(share_after_rise(reading(120, 500)), 0);
}

TEST(Opening, OnlyWhatTheCachesDidIsTakenFromTheFirstSample) {
  KernelResult opening, first;
  opening.sites.push_back({.traffic = {.sectors = 1000, .dram_reads = 100}});
  first.sites.push_back({.traffic = {.sectors = 2000, .dram_reads = 500}});
  sampling::blend(opening, first, 0.25);
  EXPECT_EQ(opening.sites.front().traffic.sectors, 1000);
  EXPECT_EQ(opening.sites.front().traffic.dram_reads, 200);
}

}  // namespace
}  // namespace warpsim::test
