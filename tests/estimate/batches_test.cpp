// Launches whose blocks fetch their data in bursts, which brief windows would miss or multiply.
#include <gtest/gtest.h>

#include "sim/engine/sampling/plan/block_ranges.hpp"
#include "tests/estimate/small_gpu.hpp"

namespace warpsim::test {
namespace {

/// At over 20 times the threshold, so that there is one sample.
KernelResult estimate_briefly(const std::string& text) {
  KernelResult result = run_pattern(text, estimating(0.04));
  EXPECT_TRUE(result.estimated);
  return result;
}

/// A layer of the grid for each of 64 products. Its matrices, of which `b` has so many rows, fit L2 together.
std::string products(int rows_of_b) {
  return "const int N = 192, ROWS = " + std::to_string(rows_of_b) + R"(;
    launch grid(N / 32, N / 8, 64), block(32, 8);
    float a[64][N][N], b[64][ROWS][N];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    for (int k = 0; k < N; ++k) a[blockIdx.z][y][k] * b[blockIdx.z][k][x];)";
}
constexpr double kSectorsOfMatrices = 64 * 192 * 192 / 8.0;

TEST(Batches, EachMatrixIsFetchedOnce) {
  const KernelResult result = estimate_briefly(products(192));
  expect_within(traffic_to(result, "a").dram_reads, kSectorsOfMatrices, 5);
  expect_within(traffic_to(result, "b").dram_reads, kSectorsOfMatrices, 5);
}

TEST(Batches, TheGapsBetweenMatricesAreNotFetched) {
  expect_within(traffic_to(estimate_briefly(products(1000)), "b").dram_reads, kSectorsOfMatrices, 5);
}

TEST(Batches, AFlatGridHasThemToo) {
  const KernelResult result = estimate_briefly(R"(
    const int N = 192;
    launch grid(64 * N * N / 256), block(256);
    float a[64][N][N], b[64][N][N];
    int z = tid / (N * N), y = tid / N % N, x = tid % N;
    for (int k = 0; k < N; ++k) a[z][y][k] * b[z][k][x];)");
  expect_within(traffic_to(result, "b").dram_reads, kSectorsOfMatrices, 5);
}

TEST(Batches, AFlatGridThatComesBackToItsMatricesFetchesThemAgain) {
  const KernelResult result = estimate_briefly(R"(
    const int N = 192;
    launch grid(96 * N * N / 256), block(256);
    float b[32][N][N];
    for (int k = 0; k < N; ++k) b[tid / (N * N) % 32][k][tid % N];)");
  expect_within(result.total().dram_reads, 96 * 192 * 192 / 8.0, 15);  // a burst is a seventh of what the survey sees
}

TEST(Batches, ASlidingFilterFetchesItsImageOnce) {
  const KernelResult result = estimate_briefly(R"(
    launch grid(4, 4096), block(32, 8);
    float image[32768 + 256][128];
    for (int k = 0; k < 256; ++k) image[blockIdx.y * 8 + threadIdx.y + k][blockIdx.x * 32 + threadIdx.x];)");
  expect_within(result.total().dram_reads, (32768 + 255) * 128 / 8.0, 1);
}

TEST(Batches, MatricesThatOutgrowL2AreStillFetchedAgain) {
  const KernelResult result = estimate_briefly(R"(
    launch grid(128, 8, 8), block(32, 8);
    float b[8][256][4096];
    for (int k = 0; k < 256; ++k) b[blockIdx.z][k][blockIdx.x * 32 + threadIdx.x];)");
  // Each row of blocks reads 4 MiB, and finds nothing left of the row before.
  expect_within(result.total().dram_reads, 8 * 8 * 256 * 4096 / 8.0, 5);
}

/// The windows of a sample that can afford ten waves of 32 blocks.
std::vector<sampling::BlockRange> windows_in(Dim3 grid) {
  std::vector<sampling::BlockRange> ranges = sampling::block_windows(grid, 32, 320, false, 3);
  std::erase_if(ranges, [](const sampling::BlockRange& range) { return range.role < sampling::kWindow; });
  EXPECT_EQ(ranges.size(), 2);
  return ranges;
}

TEST(Batches, WindowsDoNotAllLieWhereABatchBegins) {
  constexpr std::uint64_t kBatch = 4096;
  const auto is_at_start = [](const sampling::BlockRange& window) { return (window.first + 128) % kBatch < 256; };
  for (const unsigned batches : {4U, 16U, 64U, 256U})
    EXPECT_FALSE(std::ranges::all_of(windows_in({batches * 4096}), is_at_start)) << batches;
}

TEST(Batches, EachWindowHasItsOwnShareOfALongRow) {
  const std::vector<sampling::BlockRange> windows = windows_in({4000, 64});
  EXPECT_NEAR(static_cast<double>(windows.at(0).first % 4000), 1000, 64);
  EXPECT_NEAR(static_cast<double>(windows.at(1).first % 4000), 3000, 64);
}

}  // namespace
}  // namespace warpsim::test
