// What happens once is not scaled, and a shortened loop neither gains nor loses reuse.
#include <gtest/gtest.h>

#include "sim/arch/gpu_config.hpp"
#include "sim/engine/sampling/sample/trial.hpp"
#include "sim/pattern/pattern.hpp"
#include "tests/estimate/small_gpu.hpp"

namespace warpsim::test {
namespace {

/// Every block of 1024 reads all of `b`, a row at a time, and then writes 1 KiB of its own.
KernelResult sweep_rows(int rows, const SimulationOptions& options = estimating()) {
  return run_pattern("const int ROWS = " + std::to_string(rows) + R"(;
    launch grid(1024), block(256);
    float b[ROWS][32], c[1024 * 256];
    for (int k = 0; k < ROWS; ++k) __ldcg(&b[k][lane]);
    c[tid] = 0;)",
                     options);
}

TEST(Caches, DataThatStaysInL2IsFetchedOnce) {
  // The table comes round every 8 blocks, so the SMs of both partitions keep their copies of it in use.
  const KernelResult result = run_pattern(R"(
    launch grid(1 << 20), block(256);
    float stream[1 << 28], table[1 << 11];
    stream[tid];
    __ldcg(&table[tid % (1 << 11)]);)");
  EXPECT_TRUE(result.estimated);
  expect_within(traffic_to(result, "table").dram_reads, (1 << 11) / 8.0, 5);
  expect_within(traffic_to(result, "stream").dram_reads, (1 << 28) / 8.0, 0.1);
}

TEST(Caches, WhatAPipelineReadsBeforeItsLoopIsFetchedToo) {
  const KernelResult result = run_pattern(R"(
    launch grid(128), block(256);
    float rows[4096][128 * 256];
    for (int stage = 0; stage < 3; ++stage) __ldcg(&rows[stage][tid]);
    for (int k = 3; k < 4096; ++k) __ldcg(&rows[k][tid]);)");
  EXPECT_TRUE(result.estimated);
  expect_within(result.sites.at(0).traffic.dram_reads, 3 * 128 * 256 / 8.0, 1);
}

TEST(Caches, DirtyDataIsLeftOnce) {
  const KernelResult result = run_pattern("launch grid(1 << 20), block(256); float out[1 << 28]; out[tid] = 0;");
  EXPECT_GT(result.dirty_sectors_left, 0);
  EXPECT_LE(result.dirty_sectors_left, kMiB / kSectorBytes);
  expect_within(result.total().dram_writes + result.dirty_sectors_left, (1 << 28) / 8.0, 0.001);
}

TEST(Caches, DataThatIsWrittenAgainAndAgainNeverReachesDram) {
  const KernelResult result = run_pattern(R"(
    launch grid(1 << 20), block(256);
    float in[1 << 28], bins[1024];
    atomicAdd(&bins[tid % 1024], in[tid]);)");
  EXPECT_EQ(traffic_to(result, "bins").dram_writes, 0);
  EXPECT_EQ(result.dirty_sectors_left, 1024 / 8);
}

TEST(Caches, ShortenedLoopKeepsReuseBetweenWaves) {
  // 256 KiB, which fits in each partition. At this threshold the launch is too long for a second, larger sample.
  const KernelResult result = sweep_rows(2048, estimating(0.03));
  EXPECT_LT(result.simulated_share, 0.1);
  expect_within(traffic_to(result, "b").dram_reads, 2048 * 4, 5);
}

TEST(Caches, ShortenedLoopInventsNoReuseBetweenWaves) {
  const KernelResult result = sweep_rows(65536);  // 8 MiB, so each of the 32 waves fetches it at least once
  EXPECT_LT(result.simulated_share, 0.01);
  EXPECT_GT(traffic_to(result, "b").dram_reads, 0.95 * 32 * 65536 * 4);
}

TEST(Caches, SharedDataThatOutgrowsL2HasAWiderRange) {
  const auto range_of = [](int rows) { return sweep_rows(rows, estimating(0.03)).error_range.dram_traffic; };
  EXPECT_GT(range_of(65536), 1.5 * range_of(2048));
}

TEST(Caches, DataThatEveryTripUsesIsFetchedOnce) {
  const KernelResult result = run_pattern(R"(
    launch grid(32), block(256);
    float stream[1 << 28], own[8192];
    for (int i = tid; i < 1 << 28; i += 8192) own[tid] += stream[i];)");
  expect_within(traffic_to(result, "own").dram_reads, 8192 / 8.0, 25);
  // L2 now and then evicts a line that is in use, as it does in an exact run; each of 32,768 trips writes them all.
  EXPECT_LT(traffic_to(result, "own").dram_writes, 8192 / 8);
  expect_within(traffic_to(result, "stream").dram_reads, (1 << 28) / 8.0, 0.1);
}

/// Each thread reads its own mass in this way, and then all 128 KiB of them.
KernelResult sum_masses(const std::string& own) {
  return run_pattern("launch grid(128), block(256); float mass[32768], sum = " + own +
                     "; for (int j = 0; j < 32768; ++j) sum += mass[j];");
}

TEST(Caches, DataThatIsReadBeforeALoopAndInItIsFetchedOnce) {
  const KernelResult result = sum_masses("mass[tid]");
  EXPECT_TRUE(result.estimated);
  expect_within(result.total().dram_reads, 32768 / 8.0, 5);
  expect_within(result.total().crossbar_reads, 4 * 32768 / 8.0, 5);  // it stays in each SM's L1
}

TEST(Caches, DataThatIsReadPastL1BeforeALoopIsFetchedOnce) {
  const KernelResult result = sum_masses("__ldcg(&mass[tid])");
  EXPECT_TRUE(result.estimated);
  expect_within(result.total().dram_reads, 32768 / 8.0, 5);
}

/// One wave of `blocks`, in which each thread reads its own body and then the first 8192.
std::unique_ptr<Workload> attract_bodies(int blocks) {
  return load_pattern("const int BLOCKS = " + std::to_string(blocks) + R"(;
    launch grid(BLOCKS), block(128);
    float4 body[BLOCKS * 128];
    float sum = body[tid].x;
    for (int j = 0; j < 8192; ++j) sum += body[j].x;)",
                      "test.warp");
}

TEST(Caches, DataThatTheFirstWaveReadsBeforeALoopIsFetchedThere) {
  const KernelResult result = Simulator(small_gpu(), estimating(0.02)).run(*attract_bodies(64));
  EXPECT_TRUE(result.estimated);
  expect_within(result.sites.front().traffic.dram_reads, 8192 * 16 / 32.0, 1);
  expect_within(result.total().dram_reads, 8192 * 16 / 32.0, 1);
}

TEST(Caches, ReadsOfOneWaveMergeAsInTheWholeLoop) {
  const Gpu gpu = load_gpu("h100", {"sm.count=32", "sm.per_gpc=16", "l2.size=8MiB", "l2.slices=32"}).gpu;
  for (const int blocks : {128, 512}) {
    const KernelResult estimate = Simulator(gpu, estimating(0.03)).run(*attract_bodies(blocks));
    EXPECT_TRUE(estimate.estimated);
    expect_within(estimate.total().l2_reads, Simulator(gpu).run(*attract_bodies(blocks)).total().l2_reads, 5);
  }
}

TEST(Caches, BlocksOfOneWaveDriftOutOfEachOthersReachInL1) {
  const std::string tiles = R"(
    launch grid(32), block(128);
    float4 body[1 << 17];
    __shared__ float4 tile[128];
    float sum = 0;
    for (int start = 0; start < 1 << 17; start += 128) {
      tile[threadIdx.x] = body[start + threadIdx.x];
      __syncthreads();
      for (int j = 0; j < 32; ++j) sum += tile[j].x * tile[j].y + tile[j].z;
      __syncthreads();
    })";
  SimulationOptions one_sample = estimating(0.08);
  one_sample.keep_l2 = true;
  const KernelResult estimate = run_pattern(tiles, one_sample);
  EXPECT_LT(estimate.simulated_share, 0.1);
  // In step, the 8 blocks of an SM would read each tile once between them, which is a fifth as much.
  expect_within(estimate.total().crossbar_reads, run_pattern(tiles, {}).total().crossbar_reads, 10);
}

TEST(Caches, ATableThatAllBlocksReadKeepsItsRoomInL1) {
  // The misses are rare, and a sample of 4 SMs sees too few of them to tell their rate.
  const Gpu gpu = load_gpu("h100", {"sm.count=16", "sm.per_gpc=4", "l2.size=4MiB"}).gpu;
  const auto pattern = load_pattern(R"(
    launch grid(4224), block(256);
    float table[64][256];
    float4 stream[64][4224 * 256];
    for (int k = 0; k < 64; ++k) { float4 four = stream[k][tid]; table[k][threadIdx.x] * four.x; })",
                                    "test.warp");
  const KernelResult result = Simulator(gpu, estimating(0.05)).run(*pattern);
  EXPECT_TRUE(result.estimated);
  // In table_and_stream_64k_shared0k, an H100 reads the table once for each SM and misses 0.5% of its other reads.
  const Traffic table = traffic_to(result, "table");
  const double missed_again = static_cast<double>(table.crossbar_reads) - 16 * 64 * 256 / 8.0;
  EXPECT_NEAR(missed_again / static_cast<double>(table.sectors), 0.005, 0.003);
}

TEST(Caches, DataThatAllWarpsShareDoesNotStayInASmallerL1) {
  const KernelResult result = run_pattern(R"(
    launch grid(128), block(256);
    float4 body[65536];
    float sum = 0;
    for (int j = 0; j < 65536; ++j) sum += body[j].x;)");
  EXPECT_TRUE(result.estimated);
  // L1 can keep at most a quarter of this MiB, so each of the 4 SMs asks for the rest in each of 4 waves.
  EXPECT_GT(result.total().crossbar_reads, 4 * 4 * 0.75 * kMiB / 32);
}

TEST(Caches, TilesThatAllBlocksShareDoNotStayInASmallerL1) {
  const KernelResult result = run_pattern(R"(
    launch grid(1024), block(128);
    float body[1 << 18], sum = 0;
    __shared__ float tile[128];
    for (int start = 0; start < 1 << 18; start += 256) {
      tile[threadIdx.x] = body[start + threadIdx.x] + body[start + 128 + threadIdx.x];
      __syncthreads();
      for (int j = 0; j < 128; ++j) sum += tile[j];
      __syncthreads();
    })");
  EXPECT_TRUE(result.estimated);
  // As above, in 16 waves.
  EXPECT_GT(result.total().crossbar_reads, 4 * 16 * 0.75 * kMiB / 32);
}

TEST(Caches, SharedDataBesideAStreamDoesNotStayInASmallerL1) {
  const KernelResult result = run_pattern(R"(
    const int N = 1 << 18;
    launch grid(1024), block(256);
    float rows[1024][N], gain[N], out[1024][N];
    for (int i = threadIdx.x; i < N; i += 256) rows[blockIdx.x][i];
    for (int i = threadIdx.x; i < N; i += 256) out[blockIdx.x][i] = rows[blockIdx.x][i] * gain[i];)");
  EXPECT_TRUE(result.estimated);
  // As above, in 32 waves.
  EXPECT_GT(traffic_to(result, "gain").crossbar_reads, 4 * 32 * 0.75 * kMiB / 32);
}

TEST(Caches, ShortenedLoopThatLeavesRoomInL2PushesOutNoOlderData) {
  Gpu gpu = small_gpu();
  gpu.l2.background_dirty_sectors = 1024;
  // 256 KiB in each partition of 512.
  const KernelResult result = Simulator(gpu, estimating())
                                  .run(*load_pattern(R"(
    launch grid(4096), block(256);
    float b[2048][32];
    for (int k = 0; k < 2048; ++k) __ldcg(&b[k][lane]);)",
                                                     "test.warp"));
  EXPECT_TRUE(result.estimated);
  EXPECT_EQ(result.background.dram_writes, 0);
}

/// Against an exact run: within the targets, and within its own range.
void expect_on_target(const std::string& pattern, const SimulationOptions& options, const Gpu& gpu = small_gpu()) {
  const KernelResult estimate = run_pattern(pattern, options, gpu);
  ASSERT_TRUE(estimate.estimated);
  const Traffic ours = estimate.total(), exact = run_pattern(pattern, {.threads = 1}, gpu).total();
  const ErrorRange& range = estimate.error_range;

  expect_within(ours.requests, exact.requests, std::min(0.1, range.counts));
  expect_within(ours.sectors, exact.sectors, std::min(0.1, range.counts));
  EXPECT_NEAR(l1_hit_rate(ours), l1_hit_rate(exact), std::min(2.0, range.hit_rates));
  expect_within(ours.l2_reads + ours.l2_writes, exact.l2_reads + exact.l2_writes, std::min(5.0, range.l2_traffic));
  expect_within(ours.dram_reads + ours.dram_writes, exact.dram_reads + exact.dram_writes,
                std::min(5.0, range.dram_traffic));
}

std::string product(int size) {
  return "const int N = " + std::to_string(size) + R"(;
    launch grid(N / 32, N / 8), block(32, 8);
    float a[N][N], b[N][N], c[N][N];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    for (int k = 0; k < N; ++k) a[y][k] * b[k][x];
    c[y][x] = 0;)";
}

TEST(Caches, ATableThatIsReadAtRandomKeepsAllOfL1) {
  expect_on_target(R"(
    launch grid(128), block(256);
    float table[3000][32];
    for (int i = 0; i < 4096; ++i) {
      unsigned hash = (i * 1024 + tid / 32) * 2654435761;
      table[(hash ^ hash >> 15) * 2246822519u % 3000][lane];
    })",
                   estimating(0.02));
}

TEST(Caches, SharedDataAtTheEdgeOfL2IsSeenInWholeWaves) {
  Gpu gpu = small_gpu();
  gpu.l2.hash = IndexHash::kSpread;
  gpu.l2.victim_window = 2;
  expect_on_target(product(384), estimating(0.03), gpu);
}

TEST(Caches, SharedDataAtTheEdgeOfL2IsOnTargetOnAverage) {
  // At this size, a few cycles of latency move even the exact DRAM traffic by as much as the target allows.
  Gpu gpu = small_gpu();
  Traffic ours, exact;
  for (gpu.dram.latency = 824; gpu.dram.latency <= 845; gpu.dram.latency += 3) {
    const KernelResult estimate = run_pattern(product(384), estimating(0.03), gpu);
    ASSERT_TRUE(estimate.estimated);
    ours += estimate.total();
    exact += run_pattern(product(384), {.threads = 1}, gpu).total();
  }
  expect_within(ours.l2_reads + ours.l2_writes, exact.l2_reads + exact.l2_writes, 5);
  expect_within(ours.dram_reads + ours.dram_writes, exact.dram_reads + exact.dram_writes, 5);
}

TEST(Caches, BlocksThatStartTogetherStayAsCloseInShortenedLoops) {
  const std::string pattern = R"(
    const int N = 1568;
    launch grid(N / 32, N / 8), block(32, 8);
    float a[N][N], b[N][N], c[N][N];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    float sum = 0;
    for (int k = y; k < N; ++k) sum += a[y][k] * b[k][x];
    c[y][x] = sum;)";
  const std::vector<std::string> eighth{"sm.count=16",  "sm.per_gpc=4", "sm.block_launch_cycles=11.2",
                                        "l2.size=6MiB", "l2.slices=10", "dram.bandwidth_gbs=419"};
  const Gpu gpu = load_gpu("h100", eighth).gpu;
  const KernelResult estimate = run_pattern(pattern, estimating(0.625), gpu);
  ASSERT_TRUE(estimate.estimated);
  // Half of the target: blocks that are left to scatter fetch 3 to 7% too much.
  expect_within(estimate.total().dram_reads, run_pattern(pattern, {.threads = 1}, gpu).total().dram_reads, 2.5);
}

TEST(Caches, AShrunkenL1HasAPrimeNumberOfSetsAndNoMoreData) {
  L1Spec l1 = small_gpu().l1;
  sampling::shrink_l1(l1, {.l1_bytes = 128 * kKiB}, 1.0 / 8);
  EXPECT_EQ(l1.size, 67 * 4 * kLineBytes);  // for 64 of 512
  EXPECT_EQ(l1.size - l1.reserved, 16 * kKiB);
}

TEST(Caches, RowsThatFitL2StillFitWhenAWindowTakesPartOfEach) {
  const std::string pattern = R"(
    const int N = 416;
    launch grid(N / 16, N / 16), block(16, 16);
    float a[N][N], b[N][N], c[N][N];
    int row = blockIdx.x * 16 + threadIdx.x, column = blockIdx.y * 16 + threadIdx.y;
    for (int k = 0; k < N; ++k) a[row][k] * b[k][column];
    c[row][column] = 0;)";
  Gpu gpu = small_gpu();
  gpu.l2.size = 2 << 20;
  const KernelResult estimate = run_pattern(pattern, estimating(), gpu);
  ASSERT_TRUE(estimate.estimated);
  const Traffic ours = estimate.total(), exact = run_pattern(pattern, {.threads = 1}, gpu).total();
  expect_within(ours.dram_reads + ours.dram_writes, exact.dram_reads + exact.dram_writes, 5);
}

TEST(Caches, BlocksThatDriftSlowlyAreNotJudgedByTheirFirstWaves) { expect_on_target(product(512), estimating(0.04)); }

TEST(Caches, BlocksWhoseLoopsDifferALittleDriftApart) {
  expect_on_target(R"(
    const int N = 896, ROWS = 200;
    launch grid(N / 32, ROWS / 8), block(32, 8);
    float a[N][N], b[N][N], c[N][N];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    for (int k = y; k < N; ++k) a[y][k] * b[k][x];
    c[y][x] = 0;)",
                   estimating());
}

TEST(Caches, BlocksThatWorkOnTilesShareMostInTheirFirstTrips) {
  expect_on_target(R"(
    launch grid(32), block(256);
    float x[512][256], y[512][256], z[512][256];
    __shared__ float tile[256];
    for (int k = 0; k < 512; ++k) {
      tile[threadIdx.x] = x[k][threadIdx.x] + y[k][threadIdx.x] + z[k][threadIdx.x];
      __syncthreads();
      for (int j = 0; j < 64; ++j) tile[j];
      __syncthreads();
    })",
                   estimating(0.05));
}

TEST(Caches, DataThatOnlySomeLaterBlocksShareIsFetchedOnce) {
  const KernelResult result = run_pattern(R"(
    launch grid(352), block(256);
    float first[2048][32], second[2048][32];
    if (blockIdx.x / 64 != 4) for (int k = 0; k < 2048; ++k) __ldcg(&first[k][lane]);
    else for (int k = 0; k < 2048; ++k) __ldcg(&second[k][lane]);)",
                                          estimating(0.06));
  EXPECT_TRUE(result.estimated);
  expect_within(traffic_to(result, "second").dram_reads, 2048 * 4, 5);
}

TEST(Caches, FirstBlocksThatStreamDoNotSpeakForLaterOnesThatShare) {
  const KernelResult result = run_pattern(R"(
    launch grid(512), block(256);
    float b[256][4096][32];
    for (int k = 0; k < 4096; k += 4) __ldcg(&b[blockIdx.x < 256 ? blockIdx.x : 0][k][lane]);)",
                                          estimating(0.05));
  EXPECT_TRUE(result.estimated);
  expect_within(result.total().dram_reads, 256 * 1024 * 4, 5);
}

class AgainstExact : public testing::TestWithParam<const char*> {};

TEST_P(AgainstExact, MeetsTheTargetsAndItsOwnRange) { expect_on_target(GetParam(), estimating()); }

INSTANTIATE_TEST_SUITE_P(Caches, AgainstExact,
                         testing::Values(R"(
    const int N = 3501;
    launch grid((N + 31) / 32, (N + 7) / 8), block(32, 8);
    float in[N][N], out[N][N];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    if (x <= y && y < N) out[x][y] = in[y][x];)",
                                         R"(
    const int N = 256;
    launch grid(N / 32, N / 8, N), block(32, 8);
    float in[N + 2][N + 2][N], out[N][N][N];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, z = blockIdx.z;
    out[z][y][x] = in[z][y + 1][x] + in[z + 1][y][x] + in[z + 1][y + 2][x] + in[z + 2][y + 1][x];)",
                                         R"(
    const int ROWS = 1024, N = 49152;
    launch grid(ROWS / 8), block(256);
    float a[ROWS][N], x[N], y[ROWS];
    for (int k = lane; k < N; k += 32) a[tid / 32][k] * x[k];
    if (lane == 0) y[tid / 32] = 0;)",
                                         R"(
    const int ROWS = 8192, N = 4096;
    launch grid(ROWS), block(256);
    float in[ROWS][N], out[ROWS][N], sum = 0;
    for (int i = threadIdx.x; i < N; i += 256) sum += in[blockIdx.x][i];
    __syncthreads();
    for (int i = threadIdx.x; i < N; i += 256) out[blockIdx.x][i] = in[blockIdx.x][i] * sum;)"));

}  // namespace
}  // namespace warpsim::test
