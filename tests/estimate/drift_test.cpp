// Block slots keep their speeds through the waves that a sample leaves out, and drift as far in shortened loops.
#include "sim/engine/sampling/drift.hpp"

#include <gtest/gtest.h>

#include "sim/engine/pace.hpp"
#include "sim/engine/sampling/assembly.hpp"
#include "sim/engine/sampling/scale_model.hpp"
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

TEST(Drift, ALeadOfWholeBlocksIsNone) { EXPECT_NEAR(two_slots().take_lead(0, 100, 115), 0.3, 1e-9); }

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

/// From the DRAM reads of the first and the last window, each of 1000 reads from L2.
bool drifts_slowly(std::uint64_t before, std::uint64_t after) {
  const auto window = [](std::uint64_t from_dram) {
    return sampling::RealTraffic({.crossbar_reads = 1000, .dram_reads = from_dram});
  };
  return sampling::Estimate{.trend = {.earliest = window(before), .latest = window(after)}}.drifts_slowly();
}

TEST(Drift, IsSlowIfDramReadsRiseByAThird) {
  EXPECT_TRUE(drifts_slowly(100, 140));
  EXPECT_FALSE(drifts_slowly(100, 130));
  EXPECT_FALSE(drifts_slowly(140, 100));
}

TEST(Drift, IsSlowIfTheOtherReadsFallAsMuch) {
  EXPECT_TRUE(drifts_slowly(700, 800));
  EXPECT_FALSE(drifts_slowly(700, 760));
  EXPECT_FALSE(drifts_slowly(980, 995));  // they were too few to matter
}

}  // namespace
}  // namespace warpsim::test
