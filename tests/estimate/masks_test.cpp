// Loops of even length in which a test of the counter decides what a trip does, against arithmetic.
#include <gtest/gtest.h>

#include "tests/estimate/small_gpu.hpp"

namespace warpsim::test {
namespace {

constexpr std::uint64_t kWarpsInBlock = 8;

/// 1024 blocks make 4096 trips, in which `i` counts. Each block has its `own` trip: 0, 4, 8 and so on.
sampling::Census census_of_trips(const std::string& trip) {
  return count_pattern(
      "launch grid(1024), block(256); float rows[4096][32]; int own = 4 * blockIdx.x;"
      "for (int i = 0; i < 4096; ++i) {" +
      trip + "}");
}

Traffic counted(const std::string& trip) { return census_of_trips(trip).result.total(); }

/// The sum of all blocks' own trips.
constexpr std::uint64_t kOwnTrips = 4 * 1023 * 1024 / 2;

TEST(Masks, ACausalMaskIsCountedExactly) {
  EXPECT_EQ(counted("if (i <= own) rows[i][lane];").requests, kWarpsInBlock * (kOwnTrips + 1024));
}

TEST(Masks, EachLaneMayHaveItsOwnEdge) {
  const Traffic total = counted("if (i <= threadIdx.x * 16) rows[i][lane];");
  EXPECT_EQ(total.lanes, 1024 * (16 * 255 * 256 / 2 + 256));
  // A warp is busy for as long as its last lane, which is thread 31, 63 and so on.
  EXPECT_EQ(total.requests, 1024 * (16 * (32 * 36 - 8) + 8));
}

TEST(Masks, ASlidingWindowIsCountedExactlyHoweverItIsWritten) {
  // The ends of the loop take 32 + 28 + ... + 4 trips from the first blocks, and 4 + 8 + ... + 28 from the last.
  EXPECT_EQ(counted("if (i >= own - 32 && i < own + 32) rows[i][lane];").requests,
            kWarpsInBlock * (1024 * 64 - 144 - 112));
  EXPECT_EQ(counted("if (unsigned(i - own + 32) < 64) rows[i][lane];").requests,
            kWarpsInBlock * (1024 * 64 - 144 - 112));
  EXPECT_EQ(counted("if (abs(i - own) < 32) rows[i][lane];").requests, kWarpsInBlock * (1024 * 63 - 136 - 112));
}

TEST(Masks, AClampedIndexIsCountedExactly) {
  // One sector up to the block's own trip, and four after it.
  EXPECT_EQ(counted("rows[i][min(max(i - own, 0), 1) * lane];").sectors,
            kWarpsInBlock * (kOwnTrips + 1024 + 4 * (1024 * 4095 - kOwnTrips)));
}

TEST(Masks, AMaskOfTheWholeBlockIsCountedExactlyAroundABarrier) {
  for (const char* trip :
       {"if (i <= own) rows[i][lane]; __syncthreads();", "if (i <= own) { rows[i][lane]; __syncthreads(); }"})
    EXPECT_EQ(counted(trip).requests, kWarpsInBlock * (kOwnTrips + 1024)) << trip;
}

TEST(Masks, WarpsWithDifferentEdgesStillMeetAtABarrier) {
  const sampling::Census census = census_of_trips("if (i < threadIdx.x / 32 * 500) rows[i][lane]; __syncthreads();");
  EXPECT_LT(census.error, 0.1);
  expect_within(census.result.total().requests, 1024 * 500 * 28, 100 * census.error);
}

TEST(Masks, OnlyAMaskThatLeavesNothingToAskForIdlesTheWarps) {
  EXPECT_TRUE(census_of_trips("if (i <= own) rows[i][lane];").has_idle_trips());
  EXPECT_FALSE(census_of_trips("if (i != own) rows[i][lane];").has_idle_trips());
  EXPECT_FALSE(census_of_trips("rows[min(i, own)][lane];").has_idle_trips());
  EXPECT_FALSE(census_of_trips("if (i % 100 == 0) rows[i][lane];").has_idle_trips());
}

TEST(Masks, TripsThatAskForNothingAreWork) {
  EXPECT_EQ(census_of_trips("rows[i][lane];").empty_work, 0);
  EXPECT_EQ(census_of_trips("if (i < 96) rows[i][lane];").empty_work, 1024 * kWarpsInBlock * 4000);
}

/// Each of so many `blocks` goes through as many rows of four sectors, and reads those within `reach` of its own.
KernelResult slide(int blocks, int reach) {
  return run_pattern("const int N = " + std::to_string(blocks) + ", REACH = " + std::to_string(reach) + R"(;
    launch grid(N), block(256);
    float rows[N][256];
    int own = blockIdx.x;
    for (int i = 0; i < N; ++i)
      if (i >= own - REACH && i < own + REACH) rows[i][lane];)",
                     estimating(0.02));
}

TEST(Masks, AWindowOfTripsDoesNotStandForASlidingMask) {
  expect_within(slide(4096, 800).total().dram_reads, 4096 * 4, 10);
}

TEST(Masks, ANarrowMaskIsEstimatedThoughItAsksForLittle) {
  const KernelResult result = slide(2048, 4);
  EXPECT_TRUE(result.estimated);
  expect_within(result.total().dram_reads, 2048 * 4, 10);
}

TEST(Masks, AMaskedProductWhoseWindowsDisagreeRunsExactly) {
  const auto product = [](const std::string& loop) {
    return run_pattern(R"(
      const int N = 640;
      launch grid(N / 32, N / 8), block(32, 8);
      float a[N][N], b[N][N];
      int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;)" +
                           loop + " a[y][k] * b[k][x];",
                       estimating(0.05));
  };
  EXPECT_FALSE(product("for (int k = 0; k < N; ++k) if (k <= y)").estimated);
  EXPECT_TRUE(product("for (int k = 0; k <= y; ++k)").estimated);
}

}  // namespace
}  // namespace warpsim::test
