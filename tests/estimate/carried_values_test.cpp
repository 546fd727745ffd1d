// Loops that can be left in several places, or that hand the next trip more than a count.
#include <gmock/gmock.h>

#include "sim/core/error.hpp"
#include "tests/estimate/small_gpu.hpp"

namespace warpsim::test {
namespace {

constexpr double kWarpsOfWave = 32 * 8;

/// In one wave, so that only a shorter loop can save any work.
KernelResult run_wave(const std::string& text) {
  KernelResult result = run_pattern("launch grid(32), block(256);" + text);
  EXPECT_TRUE(result.estimated);
  return result;
}

TEST(CarriedValues, ALoopEndsAtTheEarlierOfItsExits) {
  const KernelResult result = run_wave(R"(
    float a[32], b[32];
    for (int k = 0; k < 3000000; ++k) {
      a[lane];
      if (k == 200000 * (int)blockIdx.x) break;
      b[lane];
    })");
  // Blocks 0 to 14 break, after one more read of a; the other 17 make every trip.
  constexpr double kWholeTrips = 8 * (200000.0 * (14 * 15 / 2.0) + 17 * 3e6);
  EXPECT_EQ(traffic_to(result, "b").requests, kWholeTrips);
  EXPECT_EQ(traffic_to(result, "a").requests, kWholeTrips + 8 * 15);
}

TEST(CarriedValues, ACounterMayBeTestedWithAnotherValueAdded) {
  const KernelResult result = run_wave(R"(
    float a[32];
    for (int k = 0; k + (int)blockIdx.x != 1000000; ++k) a[lane];)");
  EXPECT_EQ(result.total().requests, kWarpsOfWave * 1e6 - 8 * (31 * 32 / 2.0));
}

TEST(CarriedValues, BuffersThatChangePlacesAreEachReadInHalfOfTheTrips) {
  const KernelResult result = run_wave(R"(
    float a[32 * 256], b[32 * 256];
    float *from = a, *to = b;
    for (int step = 0; step < 20000; ++step) {
      from[tid];
      float* old = from;
      from = to;
      to = old;
    })");
  EXPECT_EQ(traffic_to(result, "a").requests, kWarpsOfWave * 10000);
  EXPECT_EQ(traffic_to(result, "b").requests, kWarpsOfWave * 10000);
}

TEST(CarriedValues, BuffersThatChangePlacesAndFitL2StayThere) {
  const KernelResult result = run_wave(R"(
    float a[1 << 30], b[1 << 30];
    float *from = a, *to = b;
    for (int step = 0; step < 10000; ++step) {
      for (int i = threadIdx.x; i < 1024; i += 256) to[blockIdx.x * 1024 + i] = from[blockIdx.x * 1024 + i];
      __syncthreads();
      float* old = from;
      from = to;
      to = old;
    })");
  constexpr std::uint64_t kSectorsInUse = 2 * 32 * 1024 / 8;
  EXPECT_LE(result.total().dram_writes, kSectorsInUse);
}

TEST(CarriedValues, AFlagThatOnlyGuardsALoadStillChanges) {
  const KernelResult result = run_wave(R"(
    float a[32], b[32];
    bool odd = false;
    for (int k = 0; k < 20000; ++k) {
      a[lane];
      if (odd) b[lane];
      odd = !odd;
    })");
  EXPECT_EQ(traffic_to(result, "b").requests, kWarpsOfWave * 10000);
}

TEST(CarriedValues, APlaceThatAnInnerLoopMovesOnIsRightAfterTheNest) {
  const auto run_to = [](const std::string& words) {
    return run_wave("float a[" + words + R"(][32];
      long long at = 0;
      for (int row = 0; row < 5000; ++row)
        for (int k = 0; k < 120; ++k) a[at++][lane];)");
  };
  const KernelResult result = run_to("600000");
  EXPECT_LT(result.simulated_share, 0.05);
  EXPECT_EQ(result.total().requests, kWarpsOfWave * 600000);
  EXPECT_THAT([&] { run_to("599999"); }, testing::ThrowsMessage<InputError>(testing::HasSubstr("index 599999")));
}

TEST(CarriedValues, RandomReadsOfALargeTableNearlyAllMiss) {
  const KernelResult result = run_wave(R"(
    float table[1 << 24];
    unsigned state = tid * 2654435761u;
    for (int k = 0; k < 20000; ++k) {
      state = state * 1664525u + 1013904223u;
      __ldcg(&table[state >> 8]);
    })");
  // L2 holds a 64th of the table at most.
  const Traffic total = result.total();
  expect_within(total.l2_reads, kWarpsOfWave * 32 * 20000, 0.1);
  EXPECT_LT(total.l2_read_hits, total.l2_reads / 64);
  expect_within(total.dram_reads, 2 * kWarpsOfWave * 32 * 20000, 3);  // in fetches of 64 bytes
}

TEST(CarriedValues, ALoopThatWouldTakeLongToSkimRunsExactly) {
  struct Stop {};
  SimulationOptions options = estimating();
  options.progress = [](double) { throw Stop{}; };
  // Counting gives up and the simulation begins, instead of skimming for minutes with nothing shown.
  EXPECT_THROW(run_pattern(R"(
    launch grid(32), block(256);
    float table[256];
    unsigned state = tid;
    for (int k = 0; k < 2000000000; ++k) table[(state = state * 1664525u + 1) >> 24];)",
                           options),
               Stop);
}

}  // namespace
}  // namespace warpsim::test
