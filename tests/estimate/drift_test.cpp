// Block slots keep their speeds through the waves that a sample leaves out, and drift as far in shortened loops.
#include "sim/engine/sampling/sample/drift.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "sim/engine/pace.hpp"
#include "sim/engine/sampling/assembly.hpp"
#include "sim/engine/sampling/plan/planning.hpp"
#include "sim/engine/sampling/sample/scale_model.hpp"
#include "sim/pattern/pattern.hpp"
#include "tests/estimate/small_gpu.hpp"

namespace warpsim::test {
namespace {

/// Slot 0 has made 1010 requests since both were filled, and slot 1 990: it gains 2% of a block in each wave.
sampling::Drift two_slots() {
  sampling::Drift drift;
  const unsigned first = drift.add_slot(), second = drift.add_slot();
  drift.count(first, 500);
  drift.count(second, 990);
  drift.count(first, 1010);
  return drift;
}

TEST(Drift, ALeadGrowsWithTheWavesLeftOutAndIsGivenOnce) {
  sampling::Drift drift = two_slots();
  EXPECT_EQ(drift.take_lead(1, 100, 10), 0);
  EXPECT_NEAR(drift.take_lead(0, 100, 10), 0.2, 1e-9);
  EXPECT_EQ(drift.take_lead(0, 100, 10), 0);
  EXPECT_NEAR(drift.take_lead(0, 200, 5), 0.1, 1e-9);
}

TEST(Drift, ALeadOfWholeBlocksIsNone) { EXPECT_NEAR(two_slots().take_lead(0, 100, 65), 0.3, 1e-9); }

/// Starts a block in each slot, oldest first, and lets them make so many requests.
void run_wave(sampling::Drift& drift, const std::vector<std::uint64_t>& requests) {
  for (unsigned slot = 0; slot < requests.size(); ++slot) {
    drift.start(slot, 0);
    drift.count(slot, 0);
  }
  for (unsigned slot = 0; slot < requests.size(); ++slot) drift.count(slot, requests[slot]);
}

sampling::Drift after_first_wave(const std::vector<std::uint64_t>& requests) {
  sampling::Drift drift;
  for (std::size_t slot = 0; slot < requests.size(); ++slot) drift.add_slot();
  run_wave(drift, requests);
  return drift;
}

TEST(Drift, OlderBlocksGainOnlyUntilTheSlotsAreEvenlySpaced) {
  // Each is 2% behind the next older one, and so needs another 23% to be a quarter behind.
  sampling::Drift drift = after_first_wave({1000, 980, 960, 940});
  for (unsigned slot = 0; slot < 4; ++slot) EXPECT_NEAR(drift.take_lead(slot, 100, 70), 0.23 * (3 - slot), 1e-9);
  run_wave(drift, {1000, 750, 500, 250});
  for (unsigned slot = 0; slot < 4; ++slot) EXPECT_NEAR(drift.take_lead(slot, 200, 1), 0, 1e-9);
}

TEST(Drift, SpeedsThatDoNotComeFromAgeGoOn) {
  EXPECT_NEAR(after_first_wave({1010, 990, 990, 1010}).take_lead(0, 100, 115), 0.3, 1e-9);
}

/// The largest of many slots' leads.
double widest_lead(sampling::Drift& drift, std::uint64_t resumed_at, double waves) {
  double widest = 0;
  for (unsigned slot = 0; slot < 200; ++slot) widest = std::max(widest, drift.take_lead(slot, resumed_at, waves));
  return widest;
}

TEST(Drift, IdleBlocksScatterTheOthersInTenWaves) {
  sampling::Drift drift;
  drift.leave_to_chance(1);
  for (unsigned slot = 0; slot < 200; ++slot) drift.add_slot();
  EXPECT_NEAR(widest_lead(drift, 100, 2), 0.2, 0.01);
  EXPECT_NEAR(widest_lead(drift, 200, 3), 0.5, 0.02);
  EXPECT_NEAR(widest_lead(drift, 300, 50), 1, 0.04);
}

/// Long after the start, with all of the first wave still at work.
Cycle next_epoch(Pace& pace) { return pace.after({.start = 99'000, .end = 100'000}, {.started = 32}, {}, 0); }

TEST(Drift, EpochsShrinkWithTheLoopsDownToTheShortest) {
  Pace pace(small_gpu(), false, false);
  const Cycle whole = next_epoch(pace);
  pace.shorten(2);
  EXPECT_EQ(2 * next_epoch(pace), whole);
  pace.shorten(1000);
  EXPECT_EQ(next_epoch(pace), Pace::kShortest);
}

TEST(Drift, OnlyShortenedBlocksWaitAWholeEpochForAUsedSlot) {
  Pace pace(small_gpu(), false, false);
  next_epoch(pace);
  EXPECT_EQ(pace.restart_of(99'250), 0);
  pace.shorten(2);
  EXPECT_EQ(pace.restart_of(99'250), 100'250);
  EXPECT_EQ(pace.restart_of(0), 0);
}

/// The sample's share of the time in which a block's warps start, for loops an eighth as long in so many of 16 blocks.
double share_of_start_time(int working) {
  const Gpu gpu = small_gpu();
  const auto workload = load_pattern("const int WORKING = " + std::to_string(working) + R"(;
    launch grid(16, 64), block(256);
    float b[8192][16][32];
    if (blockIdx.x < WORKING) for (int k = 0; k < 8192; ++k) b[k][blockIdx.x][lane];)",
                                     "test.warp");
  ThreadTeam team(1);
  const sampling::Census census = sampling::take_census(gpu, {}, *workload, team, {.effort = 1e5}).value();
  sampling::Plan plan = sampling::make_plan(census, census.work / 8, 3, sampling::Loops::kShortened).value();
  return 1.0 * make_scale_model(gpu, {}, *workload, census, team, plan).gpu.sm.warp_start_cycles /
         gpu.sm.warp_start_cycles;
}

TEST(Drift, IdleBlocksPassAsMuchSoonerAsLoopsAreShorter) {
  EXPECT_NEAR(share_of_start_time(8), 1.0 / 8, 0.01);
  EXPECT_EQ(share_of_start_time(16), 1);
}

/// Of 48 cycles, for loops a sixth as long, and a sample of these blocks from waves of 10.
unsigned merge_cycles(unsigned waves, const std::vector<sampling::BlockRange>& blocks) {
  Gpu gpu;
  gpu.l2.merge_hit_cycles = 48;
  sampling::Census census{.wave = 10};
  census.result.launch.grid = {10 * waves};
  const sampling::TripWindow sixth{.trips = 600, .length = 100};
  return sampling::scaled_merge_cycles(gpu, census, {.blocks = blocks, .loops = {sixth}});
}

TEST(Drift, TheTimeToMergeShrinksForAllButTheFirstFourWaves) {
  EXPECT_EQ(merge_cycles(4, {{0, 40}}), 48);
  EXPECT_EQ(merge_cycles(12, {{0, 120}}), (4 * 48 + 8 * 8) / 12);
  EXPECT_EQ(merge_cycles(12, {{0, 10}, {60, 10}}), 8);  // its window stands for the later waves
}

/// From the DRAM reads of the first and the last window, of 1000 reads from L2 and of so many.
bool drifts_slowly(std::uint64_t before, std::uint64_t after, std::uint64_t reads_after = 1000) {
  const sampling::RealTraffic first({.crossbar_reads = 1000, .dram_reads = before});
  const sampling::RealTraffic last({.crossbar_reads = reads_after, .dram_reads = after});
  return sampling::Estimate{.trend = {.earliest = first, .latest = last}}.drifts_slowly();
}

TEST(Drift, IsSlowIfDramReadsRiseByAThird) {
  EXPECT_TRUE(drifts_slowly(100, 140));
  EXPECT_FALSE(drifts_slowly(100, 130));
  EXPECT_FALSE(drifts_slowly(140, 100));
}

TEST(Drift, IsSlowIfTheOtherReadsFallAsMuch) {
  EXPECT_TRUE(drifts_slowly(700, 800));
  EXPECT_FALSE(drifts_slowly(700, 760));
  EXPECT_FALSE(drifts_slowly(980, 995));         // they were too few to matter
  EXPECT_FALSE(drifts_slowly(980, 1095, 1100));  // and it is L1 that misses more
}

}  // namespace
}  // namespace warpsim::test
