// Counts of kernels in which a few blocks or trips, spread all over the launch, do something else than the rest.
#include <gtest/gtest.h>

#include "sim/engine/sampling/census/cycle.hpp"
#include "tests/estimate/small_gpu.hpp"

namespace warpsim::test {
namespace {

void expect_exactly(const sampling::Census& census, const std::string& array, std::uint64_t requests) {
  EXPECT_EQ(traffic_to(census.result, array).requests, requests);
  EXPECT_EQ(census.error, 0);
}

TEST(Borders, ThoseOfImagesStackedAlongAnAxisAreExact) {
  expect_exactly(count_pattern(R"(
    launch grid(80, 224 * 250), block(32);
    float a[32];
    if (blockIdx.y % 224 >= 3 && blockIdx.y % 224 < 221) a[lane];)"),
                 "a", 80ULL * 218 * 250);
}

TEST(Borders, ThoseOfTwoAxesMultiply) {
  expect_exactly(count_pattern(R"(
    launch grid(64, 50 * 30, 96 * 20), block(32);
    float a[32];
    if (blockIdx.y % 50 != 7 && blockIdx.z % 96 != 95) a[lane];)"),
                 "a", 64ULL * (49 * 30) * (95 * 20));
}

TEST(Borders, ThoseOfAVolumeWithAFlatIndexAreExact) {
  // Its first plane starts with a row that is a border in every plane.
  const sampling::Census census = count_pattern(R"(
    const int N = 512;
    launch grid(N * N * N / 64), block(64);
    float a[N * N * N];
    int y = tid / N % N, z = tid / N / N;
    if (y > 0 && y < N - 1 && z > 0 && z < N - 1) a[tid];)");
  EXPECT_EQ(census.result.total().requests, 510ULL * 510 * 512 / 32);
}

TEST(Borders, RowsThatEndInTheMiddleOfBlocksAreExact) {
  // 25 rows are 53 blocks.
  const sampling::Census census = count_pattern(R"(
    const int W = 212;
    launch grid(53 * 100000), block(100);
    float a[W];
    if (tid % W >= 6) a[tid % W];)");
  EXPECT_EQ(census.result.total().lanes, 206ULL * 25 * 100000);
  EXPECT_EQ(census.error, 0);
}

// A box is left whole when its draws miss these blocks, so those draws alone would count too few of them.
constexpr const char* kScattered = R"(
    launch grid(3000, 3000), block(32);
    float a[32];
    if ((blockIdx.y * 3000 + blockIdx.x) % 100003 >= 1000) a[lane];)";

TEST(Borders, BlocksThatFollowNoAxisAreWithinTheRange) {
  const sampling::Census census = count_pattern(kScattered);
  constexpr double kBusy = 9e6 - 90 * 1000;
  EXPECT_NEAR(census.result.total().requests, kBusy, kBusy * census.error);
  EXPECT_LT(census.error, 0.001);
}

TEST(Borders, ThreadsChangeNoCount) {
  const sampling::Census alone = count_pattern(kScattered, 1e5, 1), shared = count_pattern(kScattered, 1e5, 5);
  EXPECT_GT(alone.error, 0);
  EXPECT_EQ(alone.error, shared.error);
  EXPECT_EQ(alone.result.total().requests, shared.result.total().requests);
}

TEST(Borders, TheRangeHoldsForStoresThatFewBlocksMake) {
  const sampling::Census census = count_pattern(R"(
    launch grid(2000, 2000), block(32);
    float a[32], b[32];
    a[lane];
    if (blockIdx.x / 20 == blockIdx.y / 20) b[lane] = 0;)");
  expect_within(traffic_to(census.result, "b").requests, 100 * 20 * 20, 100 * census.error);
  EXPECT_LT(census.error, 0.01);
}

TEST(Borders, AStoreInEveryThousandthTripIsExact) {
  expect_exactly(count_pattern(R"(
    launch grid(1056), block(64);
    float a[32], b[32];
    for (int step = 0; step < 30000; ++step) {
      a[lane];
      if (step % 1000 == 500) b[lane] = 0;
    })"),
                 "b", 1056ULL * 2 * 30);
}

TEST(Cycle, MustComeRoundTwice) {
  std::vector<std::uint64_t> items(100);
  EXPECT_EQ(sampling::find_cycle(items), 1);
  items[50] = 1;
  EXPECT_EQ(sampling::find_cycle(items), std::nullopt);
  items[10] = items[90] = 1;
  EXPECT_EQ(sampling::find_cycle(items), 40);
}

}  // namespace
}  // namespace warpsim::test
