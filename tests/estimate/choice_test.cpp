// When a launch is estimated, and what the user is told.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "sim/core/scratch_folder.hpp"
#include "sim/pattern/pattern.hpp"
#include "sim/trace/open.hpp"
#include "sim/trace/write.hpp"
#include "tests/estimate/small_gpu.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scripted_workload.hpp"

namespace warpsim::test {
namespace {

using testing::HasSubstr;

constexpr const char* kLongCopy =
    "launch grid(1 << 16), block(256); float in[1 << 24], out[1 << 24]; out[tid] = in[tid];";

/// So that launches of a few hundred thousand requests are long.
SimulationOptions eager() { return estimating(0.0033); }

TEST(Choice, ShortLaunchesAreExact) {
  const KernelResult result = run_pattern("launch grid(4096), block(256); float a[1 << 20]; a[tid];");
  EXPECT_FALSE(result.estimated);
  EXPECT_EQ(result.simulated_share, 1);
}

TEST(Choice, ARequestLimitIsNeverScaledUp) {
  SimulationOptions options = estimating();
  options.request_limit = 1000;
  const KernelResult result = run_pattern(kLongCopy, options);
  EXPECT_FALSE(result.estimated);
  EXPECT_LT(result.total().requests, 10'000);
}

TEST(Choice, BlocksThatCommunicateRunExactlyAndReportProgress) {
  SimulationOptions options = eager();
  std::vector<double> shares;
  options.progress = [&](double share) { shares.push_back(share); };
  const KernelResult result = run_pattern(R"(
    launch grid(2048), block(256);
    int next[1];
    float out[1 << 24];
    out[atomicAdd(&next[0], 1) * 32] = 0;)",
                                          options);
  EXPECT_FALSE(result.estimated);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_THAT(shares, testing::Contains(testing::DoubleNear(0.5, 0.1)));
}

TEST(Choice, DataMayChooseAddressesButNotTheWork) {
  const std::string arrays = "launch grid(4096), block(256); int n[1 << 20] = random(8); float a[1024];";
  EXPECT_TRUE(run_pattern(arrays + "a[n[tid]];", eager()).estimated);
  EXPECT_FALSE(run_pattern(arrays + "for (int k = 0; k < n[tid]; ++k) a[k];", eager()).estimated);
}

TEST(Choice, JustOverTheThresholdSharedDataThatOutgrowsL2RunsExactly) {
  // The same work, over 12 KiB or 12 MiB that the rows of blocks share. A partition of L2 holds 512 KiB.
  const std::string sweep = R"(
    launch grid(12, 16), block(32, 8);
    float b[8192][384];
    for (int k = 0; k < 8192; k += 8) __ldcg(&b[k * STEP + threadIdx.y][blockIdx.x * 32 + threadIdx.x]);)";
  EXPECT_TRUE(run_pattern("const int STEP = 0;" + sweep, estimating(0.04)).estimated);
  EXPECT_FALSE(run_pattern("const int STEP = 1;" + sweep, estimating(0.04)).estimated);
}

TEST(Choice, AWorkloadWithoutAnOutlineRunsExactly) {
  const ScriptedWorkload workload({.grid = {4096}, .block = {256}, .sites = {Site{}}},
                                  [](Script& script, std::uint64_t, unsigned) { script.access(0, 0, 128); });
  EXPECT_FALSE(Simulator(small_gpu(), eager()).run(workload).estimated);
}

TEST(Choice, EveryBlockOfATraceIsCounted) {
  const ScratchFolder folder;
  const std::string path = folder.path("uneven.trace");
  TraceWriter writer(path, TraceForm::kBinary);
  writer.add(*load_pattern(R"(
    launch grid(16384), block(256);
    float a[1 << 22];
    a[tid];
    if (blockIdx.x == 777) a[0];)",
                           "test.warp"),
             [](const Workload& workload) { Simulator(small_gpu()).run(workload); });
  writer.commit();

  const KernelResult result = Simulator(small_gpu(), eager()).run(*open_trace(path)->next());
  EXPECT_TRUE(result.estimated);
  EXPECT_EQ(result.total().requests, 16384 * 8 + 8);
}

void expect_threads_to_change_nothing(const std::string& pattern, SimulationOptions options) {
  const KernelResult one = run_pattern(pattern, options);
  options.threads = 3;
  const KernelResult three = run_pattern(pattern, options);
  EXPECT_TRUE(one.estimated);
  EXPECT_EQ(one.total(), three.total());
  EXPECT_EQ(one.cycles, three.cycles);
  EXPECT_EQ(one.error_range.dram_traffic, three.error_range.dram_traffic);
}

TEST(Choice, ThreadsChangeNothing) {
  const std::string pattern = R"(
    const int N = 1000;
    launch grid(32, N / 8), block(32, 8);
    float a[N][N], b[N][1024], c[N][1024];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    for (int k = 0; k <= y; ++k) a[y][k] * b[k][x];
    c[y][x] = 0;)";
  expect_threads_to_change_nothing(pattern, estimating(0.05));
}

TEST(Choice, ThreadsChangeNothingInASampleOfEveryBlock) {
  const std::string pattern = R"(
    launch grid(16, 12), block(256);
    float b[16384][16][32];
    for (int k = 0; k < 16384; ++k) b[k][blockIdx.x][lane];)";
  expect_threads_to_change_nothing(pattern, estimating(0.05));
}

TEST(Choice, ThreadsChangeNothingInASurvey) {
  const std::string pattern = R"(
    launch grid(6, 24, 64), block(32, 8);
    float b[64][192][192];
    for (int k = 0; k < 192; ++k) b[blockIdx.z][k][blockIdx.x * 32 + threadIdx.x];)";
  expect_threads_to_change_nothing(pattern, estimating(0.02));
}

TEST(Choice, ReportsGiveTheShareAndTheRange) {
  const std::vector<std::string> command{"run", "-", "--gpu=k20", "--estimate-above=0.02", "--no-advice"};
  const nlohmann::json kernel = run_warpsim_json(command, kLongCopy)["kernels"][0];
  EXPECT_EQ(kernel["estimated"], true);
  EXPECT_THAT(kernel["simulated_share"].get<double>(), testing::AllOf(testing::Gt(0), testing::Lt(0.5)));
  EXPECT_GT(kernel["error_range"]["dram_traffic_percent"], 0);
  EXPECT_THAT(run_warpsim(command, kLongCopy).out, testing::AllOf(HasSubstr("(estimated)"), HasSubstr("±")));
}

TEST(Choice, ExactTurnsItOff) {
  const auto report = run_warpsim_json({"run", "-", "--gpu=k20", "--estimate-above=0.02", "--exact"}, kLongCopy);
  EXPECT_EQ(report["kernels"][0]["estimated"], false);
  EXPECT_TRUE(report["kernels"][0]["error_range"].is_null());
}

TEST(Choice, TheThresholdMustBeSeconds) {
  const ProcessResult result = run_warpsim({"run", "-", "--estimate-above=soon"}, kLongCopy);
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("--estimate-above takes seconds"));
}

}  // namespace
}  // namespace warpsim::test
