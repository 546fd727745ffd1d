// Launches for which a sample does not stand are simulated whole, or the report disowns their estimate.
#include <gmock/gmock.h>

#include "tests/estimate/small_gpu.hpp"
#include "tests/support/program.hpp"

namespace warpsim::test {
namespace {

/// Each warp makes 4096 trips, in which `i` counts.
std::string loop(int blocks, const std::string& arrays, const std::string& trip) {
  return "launch grid(" + std::to_string(blocks) + "), block(256); float " + arrays +
         "; for (int i = 0; i < 4096; ++i) " + trip + ";";
}

/// Four waves, and 9 times the threshold for each load. A window has about 500 trips, and the trial's a quarter of
/// that.
Traffic of_four_waves(const std::string& arrays, const std::string& trip) {
  return run_pattern(loop(128, arrays, trip), estimating(0.02)).total();
}

TEST(Misfit, ARingThatIsLongerThanTheSampleIsFetchedOnce) {
  const Traffic total = of_four_waves("ring[500][32]", "ring[i % 500][lane]");
  EXPECT_EQ(total.dram_reads, 500 * 4);
  EXPECT_EQ(total.crossbar_reads, 4 * 500 * 4);  // once for each SM
}

TEST(Misfit, ARingThatIsLongerOnlyThanTheTrialStaysInL1) {
  const Traffic total = of_four_waves("rings[128][80][32]", "rings[blockIdx.x][i % 80][lane]");
  EXPECT_LT(total.crossbar_reads, 2 * 128 * 80 * 4);  // of 51 laps
}

TEST(Misfit, DataThatIsUsedAgainMuchLaterIsFetchedOnce) {
  EXPECT_EQ(of_four_waves("rows[4600][16]", "rows[i][lane / 2] + rows[i + 504][lane / 2]").dram_reads, 4600 * 2);
}

TEST(Misfit, ALoopThatStartsSlowlyFetchesAllThatItUses) {
  EXPECT_EQ(of_four_waves("rows[128][4096][32]", "rows[blockIdx.x][i < 1024 ? 0 : i][lane]").dram_reads,
            128 * (1 + 3072) * 4);
}

TEST(Misfit, ManyWavesAreStillSampledWithWholeLoops) {
  const KernelResult result = run_pattern(loop(1024, "ring[500][32]", "ring[i % 500][lane]"), estimating(0.05));
  EXPECT_TRUE(result.estimated);
  EXPECT_LT(result.error_range.hit_rates, 100);
  EXPECT_EQ(result.total().crossbar_reads, 4 * 500 * 4);
}

TEST(Misfit, ABlocksOwnDataInALoopOverEveryonesIsNone) {
  const KernelResult result = run_pattern(R"(
    launch grid(1024), block(128);
    float mass[1 << 17], sum = mass[tid];
    __shared__ float tile[128];
    for (int start = 0; start < 1 << 17; start += 128) {
      tile[threadIdx.x] = mass[start + threadIdx.x];
      __syncthreads();
      for (int j = 0; j < 128; ++j) sum += tile[j];
      __syncthreads();
    })");
  EXPECT_TRUE(result.estimated);
  EXPECT_LT(result.error_range.hit_rates, 100);
}

TEST(Misfit, ARingThatTheSampleGoesRoundIsEstimated) {
  const KernelResult result = run_pattern(loop(128, "ring[4][32]", "ring[i % 4][lane]"), estimating(0.015));
  EXPECT_TRUE(result.estimated);
  EXPECT_EQ(result.total().dram_reads, 4 * 4);
}

TEST(Misfit, LanesThatEachWalkARowOfTheirOwnAreEstimated) {
  EXPECT_TRUE(run_pattern("launch grid(1 << 15), block(256); float rows[32][8192]; rows[lane][blockIdx.x / 4];",
                          estimating(0.03))
                  .estimated);
}

TEST(Misfit, DataThatDistantBlocksShareIsFetchedOnce) {
  const KernelResult result =
      run_pattern("launch grid(1 << 18), block(256); float table[1 << 15]; table[(blockIdx.x + lane) % (1 << 15)];",
                  estimating(0.015));
  EXPECT_EQ(result.total().dram_reads, (1 << 15) / 8);
}

/// Each of the four SMs makes `passes` over so many KiB of its own. Its L1 holds 216 KiB, and L2 1024.
KernelResult of_passes(int passes, int kib, const std::string& load = "__ldca") {
  return run_pattern("const int N = 4 * 64 * " + std::to_string(kib) +
                         "; launch grid(32), block(256); float4 data[N]; for (int pass = 0; pass < " +
                         std::to_string(passes) + "; ++pass) for (int i = tid; i < N; i += 32 * 256) " + load +
                         "(&data[i]);",
                     estimating(0.02));
}

TEST(Misfit, PassesOverALittleMoreThanTheCachesHoldRunExactlyOrAreDisowned) {
  EXPECT_FALSE(of_passes(200, 288).estimated);
  EXPECT_EQ(of_passes(20'000, 288).error_range.hit_rates, 100);
}

TEST(Misfit, PassesThatL1HoldsOrCannotHelpWithAreEstimated) {
  for (const KernelResult& result : {of_passes(600, 128), of_passes(200, 1024), of_passes(600, 288, "__ldcg")}) {
    EXPECT_TRUE(result.estimated);
    EXPECT_LT(result.error_range.hit_rates, 100);
  }
}

TEST(Misfit, AReportDisownsAnEstimateThatWouldTakeTooLongToMend) {
  const auto report = [](const std::string& trip) {
    return run_warpsim({"run", "-", "--estimate-above=0.05", "--no-advice"}, loop(4096, "rows[4096][32]", trip)).out;
  };
  EXPECT_THAT(report("rows[i % 1000][lane]"), testing::HasSubstr("trust"));
  EXPECT_THAT(report("rows[i][lane]"),
              testing::AllOf(testing::HasSubstr("±"), testing::Not(testing::HasSubstr("trust"))));
}

}  // namespace
}  // namespace warpsim::test
