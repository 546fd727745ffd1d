// Launches whose blocks stay for many rounds of an outer loop, as in grid-stride kernels.
#include <gtest/gtest.h>

#include "sim/engine/sampling/numbers/counts.hpp"
#include "tests/estimate/small_gpu.hpp"

namespace warpsim::test {
namespace {

using sampling::real;

Traffic exactly(const std::string& pattern) { return run_pattern(pattern, {.threads = 1, .exact = true}).total(); }

TEST(Nests, TwoLongLoopsAreBothCutShort) {
  const KernelResult result = run_pattern(R"(
    launch grid(32), block(256);
    float a[1 << 12][1 << 12][32 * 256], sums[1 << 12][32 * 256];
    for (int i = 0; i < 1 << 12; ++i) {
      for (int j = 0; j < 1 << 12; ++j) a[i][j][tid];
      sums[i][tid] = 0;
    })");
  constexpr double kSums = 4096.0 * 32 * 256 / 8;
  // One loop alone would keep 16 trips of 4096.
  EXPECT_LT(result.simulated_share, 0.001);
  EXPECT_EQ(real(traffic_to(result, "a").sectors), 4096 * kSums);
  EXPECT_NEAR(real(traffic_to(result, "a").dram_reads), 4096 * kSums, 4 * kSums);
  expect_within(traffic_to(result, "sums").dram_writes, kSums, 2);
}

TEST(Nests, ANestIsCountedWithTheDetailThatItCanAfford) {
  // Each loop has a period of 32 trips, so eight pieces of each would be too many for the count.
  const KernelResult result = run_pattern(R"(
    launch grid(1), block(64);
    float a[2 * 8192 + 32];
    for (int i = 0; i < 8192; ++i)
      for (int j = 0; j < 8192; ++j) a[i + j + lane];)");
  constexpr double kRequests = 2.0 * 8192 * 8192;
  EXPECT_TRUE(result.estimated);
  EXPECT_EQ(real(result.total().requests), kRequests);
  EXPECT_EQ(real(result.total().sectors), kRequests * (5 - 1 / 8.0));  // one in eight is aligned
}

TEST(Nests, ATableThatFitsL2IsFetchedOnceByAllWaves) {
  // Each wave of the sample takes other rows, and finds none of them in L2.
  const KernelResult result = run_pattern(R"(
    launch grid(4096), block(256);
    float table[64][64][16];
    for (int row = 0; row < 64; ++row)
      for (int k = 0; k < 64; ++k)
        for (int again = 0; again < 8; ++again) __ldcg(&table[row][k][lane % 16]);)");
  constexpr double kSectors = 64 * 64 * 2;
  EXPECT_LT(result.error_range.hit_rates, 100);
  expect_within(result.total().dram_reads, kSectors, 5);
}

TEST(Nests, AnArrayThatFitsL2IsWrittenBackOnceAtMost) {
  const KernelResult result = run_pattern(R"(
    launch grid(32), block(256);
    float sums[32 * 256], tiles[512][32];
    for (int step = 0; step < 1000; ++step)
      for (int pass = 0; pass < 200; ++pass) {
        for (int k = 0; k < 512; ++k) __ldcg(&tiles[k][lane]);
        sums[tid] = 0;
      })");
  EXPECT_LE(real(result.total().dram_writes), 1.01 * 32 * 256 / 8);
}

TEST(Nests, TheWarpsOfABlockAreCountedAtTheSameBarriers) {
  // The inner loop's length depends on which trip of the outer one is drawn.
  const KernelResult result = run_pattern(R"(
    launch grid(400), block(256);
    float a[1 << 20];
    for (int i = 0; i < 200; ++i)
      for (int j = i % 4; j < 200; ++j) {
        a[i * 4096 + j * 32 + tid];
        __syncthreads();
      })");
  constexpr double kRequests = 400.0 * 8 * 200 * (200 - 1.5);
  EXPECT_TRUE(result.estimated);
  expect_within(result.total().requests, kRequests, 1);
}

TEST(Nests, AWalkAlongRowsKeepsAWholePeriodOfRounds) {
  // Each line of a row serves 32 columns.
  const KernelResult result = run_pattern(R"(
    launch grid(32), block(256);
    float a[1024][1 << 16];
    for (int column = 0; column < 1 << 16; ++column)
      for (int row = 0; row < 1024; ++row) __ldcg(&a[row][column]);)");
  constexpr double kSectors = 1024.0 * (1 << 16) / 8;
  expect_within(result.total().dram_reads, kSectors, 5);
}

TEST(Nests, EachVisitToALongLoopOfRoundsBeginsCold) {
  const KernelResult result = run_pattern(R"(
    launch grid(32), block(256);
    float tiles[1000][512][32];
    for (int tile = 0; tile < 1000; ++tile)
      for (int pass = 0; pass < 200; ++pass)
        for (int k = 0; k < 512; ++k) __ldcg(&tiles[tile][k][lane]);)");
  constexpr double kSectors = 1000 * 512 * 4;
  expect_within(result.total().dram_reads, kSectors, 5);
}

/// A tiled product by eight blocks, of which the older on each SM gains on the younger all the time.
std::string persistent_tiles(int size) {
  return "const int N = " + std::to_string(size) + R"(, TILES = N / 32;
    launch grid(8), block(32, 32);
    float a[N][N], b[N][N], c[N][N];
    __shared__ float as[32][32], bs[32][32];
    for (int tile = blockIdx.x; tile < TILES * TILES; tile += 8) {
      int y = tile / TILES * 32 + threadIdx.y, x = tile % TILES * 32 + threadIdx.x;
      for (int k = 0; k < N; k += 32) {
        as[threadIdx.y][threadIdx.x] = a[y][k + threadIdx.x];
        bs[threadIdx.y][threadIdx.x] = b[k + threadIdx.y][x];
        __syncthreads();
        for (int j = 0; j < 32; ++j) bs[j][threadIdx.x];
        __syncthreads();
      }
      c[y][x] = 0;
    })";
}

TEST(Nests, TrafficThatHangsOnLeadsIsSimulatedWholeIfThereIsTime) {
  EXPECT_FALSE(run_pattern(persistent_tiles(1024)).estimated);
}

TEST(Nests, BlocksThatWouldBeRoundsApartDoNotShareL1) {
  const KernelResult estimate = run_pattern(persistent_tiles(1536));
  ASSERT_TRUE(estimate.estimated);
  EXPECT_NEAR(l1_hit_rate(estimate.total()), l1_hit_rate(exactly(persistent_tiles(1536))), 2);
}

TEST(Nests, AStreamThatOutgrowsL2InItsWindowRunsOnWholeCaches) {
  // Other SMs finish each line in later trips, if L2 still has it.
  constexpr const char* kTranspose = R"(
    const long long N = 600, ROWS = 150000;
    launch grid(32), block(256);
    float in[ROWS * N], out[N][ROWS];
    for (long long i = tid; i < ROWS * N; i += 32 * 256) out[i % N][i / N] = in[i];)";
  const KernelResult estimate = run_pattern(kTranspose);
  EXPECT_TRUE(estimate.estimated);
  const double exact = real(exactly(kTranspose).dram_writes);
  expect_within(estimate.total().dram_writes, exact, 5);
}

TEST(Nests, TheResultIsTheSameOnAnyNumberOfThreads) {
  SimulationOptions options = estimating();
  const KernelResult alone = run_pattern(persistent_tiles(1536), options);
  ASSERT_TRUE(alone.estimated);
  options.threads = 3;
  EXPECT_EQ(run_pattern(persistent_tiles(1536), options).total(), alone.total());
}

}  // namespace
}  // namespace warpsim::test
