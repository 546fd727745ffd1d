// What a few SMs with long loops are given to run, and what an estimate takes from them.
#include "sim/engine/sampling/deep_sample.hpp"

#include <gtest/gtest.h>

#include "sim/arch/gpu_config.hpp"
#include "sim/engine/sampling/sample/few_sms.hpp"
#include "sim/pattern/pattern.hpp"
#include "tests/estimate/small_gpu.hpp"

namespace warpsim::test {
namespace {

using sampling::RealTraffic;

TEST(FewSms, GetTheirOwnFirstBlocksAndThenTheirShareOfTheRestInOrder) {
  const auto whole = load_pattern("launch grid(1001), block(256); float a[1]; a[0];", "test.warp");
  const sampling::FewSms few(*whole, small_gpu(), 8, 2);
  ASSERT_EQ(few.launch().grid.count(), 501);
  // The four SMs get the first 32 blocks in turn, and these two are the second and the fourth.
  for (std::uint64_t block = 0; block < 16; ++block) EXPECT_EQ(few.block_of(block), 2 * block + 1);
  for (std::uint64_t block = 17; block < 501; ++block) {
    EXPECT_GT(few.block_of(block), few.block_of(block - 1));
    EXPECT_NEAR(static_cast<double>(few.block_of(block)), 2.0 * static_cast<double>(block), 10);
  }
  EXPECT_LT(few.block_of(500), 1001);
}

TEST(FewSms, StandForNoMoreBlocksThanASmallGridHas) {
  const Gpu gpu = load_gpu("h100").gpu;
  EXPECT_EQ(sampling::blocks_for_each(gpu, 2, 1320), 66);
  EXPECT_EQ(sampling::blocks_for_each(gpu, 2, 100), 50);
  EXPECT_EQ(sampling::blocks_for_each(gpu, 2, 3), 3);
}

/// Waves of 4 blocks, 1000 cycles apart. The blocks of each start so many cycles after each other.
sampling::Starts waves_with_gaps(const std::vector<Cycle>& gaps) {
  sampling::Starts starts;
  for (std::uint64_t block = 0; block < 4 * gaps.size(); ++block)
    starts.note(block / 4 * 1000 + block % 4 * gaps[block / 4], block + 1);
  return starts;
}

TEST(Starts, ScatterIsTheShareOfAWavesTimeInWhichItsBlocksStart) {
  const sampling::Plan all{.blocks = {{0, 12, sampling::kWindow}}};
  EXPECT_EQ(waves_with_gaps({0, 0, 0}).scatter(all, 4, 1), 0);
  EXPECT_EQ(waves_with_gaps({250, 250, 250}).scatter(all, 4, 1), 1);
  EXPECT_DOUBLE_EQ(waves_with_gaps({25, 75, 250}).scatter(all, 4, 1).value(), 0.2);  // no wave follows the last
  EXPECT_FALSE(waves_with_gaps({25}).scatter(all, 4, 1));
}

TEST(Starts, OnlyTheWavesOfWindowsCount) {
  const sampling::Plan plan{.blocks = {{0, 40}, {100, 40, sampling::kWindow}, {200, 40, sampling::kWarmUp}}};
  EXPECT_DOUBLE_EQ(waves_with_gaps({25, 75, 250}).scatter(plan, 4, 10).value(), 0.3);
}

/// Of ten waves whose loops differ in length.
double scatter_of_uneven_blocks(bool keeps_step) {
  const auto workload = load_pattern(R"(
    launch grid(320), block(256);
    float a[1024][32];
    for (int k = 0; k < 100 + blockIdx.x * 37 % 200; ++k) a[k][lane];)",
                                     "test.warp");
  const Gpu gpu = small_gpu();
  const sampling::Plan plan{.blocks = {{0, 320, sampling::kWindow}},
                            .loop_of = {std::nullopt},
                            .left_out = {false},
                            .keeps_step = keeps_step};
  L2 l2(gpu);
  ThreadTeam team(1);
  const sampling::SampleRun run =
      run_sample(sampling::full_scale(gpu, workload->launch()), {}, *workload, plan, l2, team);
  return run.starts.scatter(plan, 32, 1).value();
}

TEST(DeepSample, ASampleCanBeHeldInStep) {
  EXPECT_GT(scatter_of_uneven_blocks(false), 0.7);
  EXPECT_LT(scatter_of_uneven_blocks(true), 0.05);
}

TEST(DeepSample, StepIsInDoubtIfBlocksThatShareDriftBeyondWhatL2Holds) {
  EXPECT_TRUE(has_lost_step(sampling::Estimate{.model = {.reach = 0.3}, .scatter = 0.8, .hangs_on_step = true}));
  EXPECT_FALSE(has_lost_step(sampling::Estimate{.model = {.reach = 0.9}, .scatter = 0.8, .hangs_on_step = true}));
  EXPECT_FALSE(has_lost_step(sampling::Estimate{.model = {.reach = 0.3}, .scatter = 0.8}));
}

TEST(DeepSample, BlocksKeepStepIfTheFewSmsStayWithinThat) {
  const auto in_step = [](std::optional<double> scatter, double reach) {
    return sampling::keeps_step({.scatter = scatter}, {.model = {.reach = reach}});
  };
  EXPECT_TRUE(in_step(0.2, 0.3));
  EXPECT_FALSE(in_step(0.2, 0.1));
  EXPECT_FALSE(in_step(0.4, 0.6));
  EXPECT_FALSE(in_step(std::nullopt, 0.3));
}

/// Of 1000 look-ups, 400 missed. Half of those merged, and of the other 200, 80 came from DRAM.
Traffic with_l1_misses(std::uint64_t misses) {
  const RealTraffic estimate({.l1_lookups = 1000,
                              .l1_hits = 600,
                              .crossbar_reads = 400,
                              .l2_read_requests = 50,
                              .l2_reads = 200,
                              .l2_read_hits = 120,
                              .dram_reads = 80});
  return with_l1_figures(estimate,
                         RealTraffic({.l1_lookups = 1000, .l1_hits = 1000 - misses, .crossbar_reads = misses}))
      .rounded();
}

TEST(DeepSample, MoreMissesInL1AreMoreHitsInL2) {
  const Traffic traffic = with_l1_misses(800);
  EXPECT_EQ(traffic.l1_hits, 200);
  EXPECT_EQ(traffic.l2_read_requests, 100);
  EXPECT_EQ(traffic.l2_reads, 400);
  EXPECT_EQ(traffic.l2_read_hits, 320);
  EXPECT_EQ(traffic.dram_reads, 80);
}

TEST(DeepSample, FewerMissesComeOffTheHitsFirstAndThenOffDram) {
  EXPECT_EQ(with_l1_misses(200).l2_read_hits, 20);
  EXPECT_EQ(with_l1_misses(200).dram_reads, 80);
  EXPECT_EQ(with_l1_misses(80).l2_read_hits, 0);
  EXPECT_EQ(with_l1_misses(80).dram_reads, 40);
}

/// The L1 misses of an estimate that had 400, and ran these of 100 blocks, once a few SMs have shown so many.
std::uint64_t misses_after(std::uint64_t seen, std::uint64_t wave, const std::vector<sampling::BlockRange>& blocks) {
  const auto with_misses = [](std::uint64_t misses) {
    return Traffic{.l1_lookups = 1000, .l1_hits = 1000 - misses, .crossbar_reads = misses};
  };
  sampling::Census census{.wave = wave};
  census.result.launch.grid = {100};
  const sampling::TripWindow eighth{.trips = 800, .length = 100};
  sampling::Estimate estimate{.plan = {.blocks = blocks, .loops = {eighth}, .loop_of = {0}}};
  estimate.result.launch.sites.resize(1);
  estimate.result.sites = {{.traffic = with_misses(400)}};
  mend_l1(census, {.sites = {RealTraffic(with_misses(seen))}}, estimate);
  return estimate.result.total().crossbar_reads;
}

TEST(DeepSample, OverrulesASampleOfEveryBlockOnlyByMoreThanChance) {
  EXPECT_EQ(misses_after(388, 10, {{0, 100}}), 400);
  EXPECT_EQ(misses_after(360, 10, {{0, 100}}), 360);
  EXPECT_EQ(misses_after(440, 10, {{0, 100}}), 440);
  EXPECT_EQ(misses_after(388, 10, {{0, 10}, {50, 10}}), 388);
  EXPECT_EQ(misses_after(388, 100, {{0, 100}}), 388);  // one wave leaves nothing to chance
}

TEST(DeepSample, IsWantedWhereWindowsAreBriefAndL1ServesMostReads) {
  const auto doubts = [](const std::vector<sampling::BlockRange>& blocks, std::uint64_t hits) {
    sampling::Census census{.wave = 10};
    census.result.launch.grid = {1000};
    sampling::Estimate estimate{.plan = {.blocks = blocks, .loop_of = {std::nullopt}}};
    estimate.result.launch.sites.resize(1);
    estimate.result.sites = {{.traffic = {.sectors = 100, .l1_lookups = 100, .l1_hits = hits}}};
    return doubts_l1(census, estimate);
  };
  using sampling::kWarmUp, sampling::kWindow;
  EXPECT_TRUE(doubts({{0, 10}, {500, 10, kWarmUp}, {510, 10, kWindow}}, 95));
  EXPECT_FALSE(doubts({{0, 10}, {500, 10, kWarmUp}, {510, 10, kWindow}}, 50));
  EXPECT_FALSE(doubts({{0, 50}, {500, 50, kWarmUp}, {550, 50, kWindow}}, 95));
  EXPECT_FALSE(doubts({{0, 20}, {20, 20, kWindow}}, 95));  // an opening is the launch's own beginning
}

TEST(DeepSample, SeesL1FillOverMorePassesThanAWindowHas) {
  const auto workload = load_pattern(R"(
    const int N = 28 << 15;
    launch grid(64), block(256);
    float in[N], out[N], table[1024];
    for (int pass = 0; pass < 128; ++pass)
      for (int i = tid; i < N; i += 64 * 256) out[i] = in[i] * table[i % 1024];)",
                                     "test.warp");
  const Gpu gpu = load_gpu("h100", {"sm.count=16", "sm.per_gpc=4", "l2.size=1MiB"}).gpu;
  const KernelResult estimate = Simulator(gpu, estimating()).run(*workload);
  ASSERT_TRUE(estimate.estimated);
  EXPECT_NEAR(l1_hit_rate(estimate.total()), l1_hit_rate(Simulator(gpu).run(*workload).total()), 1);
}

}  // namespace
}  // namespace warpsim::test
