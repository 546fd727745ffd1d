// How the differences between a sample's windows become an error range.
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "sim/engine/sampling/error_range.hpp"
#include "tests/estimate/small_gpu.hpp"

namespace warpsim::test {
namespace {

/// Of the L1 hit rate, for one load whose windows have so many hits in 100 sectors.
double spread_of(const std::vector<std::uint64_t>& hits) {
  sampling::Census census;
  census.result.launch.sites.emplace_back();
  census.result.sites.push_back({.traffic = {.sectors = 100'000}});
  sampling::Plan plan;
  plan.loop_of.emplace_back();
  sampling::SampleRun run;
  std::vector<sampling::Observed>& roles = run.rows[{}].roles;
  roles.resize(sampling::kWindow);
  for (const std::uint64_t count : hits) {
    plan.blocks.push_back({.role = static_cast<unsigned>(roles.size())});
    roles.push_back({.edge = sampling::RealTraffic({.sectors = 100, .l1_lookups = 100, .l1_hits = count})});
  }
  const Gpu gpu = small_gpu();
  return spread_of_windows(gpu, census, plan, run, {}, extrapolate(gpu, census, plan, run)).hit_rates;
}

TEST(Range, FewWindowsGiveTwiceTheLargestGap) { EXPECT_NEAR(spread_of({40, 45, 65}), 2 * 15, 1e-6); }

TEST(Range, ManyWindowsGiveThreeStandardErrors) {
  // Each is 10 from the mean, so the variance of the mean is 6 * 100 / (6 * 5).
  EXPECT_NEAR(spread_of({40, 60, 40, 60, 40, 60}), 3 * std::sqrt(20.0), 1e-6);
}

/// Of the L2 traffic, for shortened loops with no L1 hits, and so many DRAM reads for 1000 from L2.
double allowance_with(std::uint64_t from_dram) {
  const sampling::Plan plan{.blocks = {{0, 100}}, .loops = {sampling::TripWindow{.trips = 600, .length = 100}}};
  const sampling::Extrapolation estimate{
      .sites = {sampling::RealTraffic({.crossbar_reads = 1000, .l2_reads = 1000, .dram_reads = from_dram})}};
  return sampling::error_range_of({.wave = 10}, plan, {}, estimate, {}).l2_traffic;
}

TEST(Range, OnlyReadsThatSmsShareCanMergeMoreOrLessOften) {
  const double streaming = allowance_with(1000), sharing = allowance_with(500);
  EXPECT_GT(sharing, streaming);
  EXPECT_NEAR(allowance_with(750), (streaming + sharing) / 2, 1e-9);
}

TEST(Range, BriefWindowsAreAsDoubtfulAsShortenedLoops) {
  const auto range_of = [](const sampling::Plan& plan) {
    const sampling::RealTraffic shared({.crossbar_reads = 1000, .l2_reads = 1000, .dram_reads = 100});
    return sampling::error_range_of({.wave = 10}, plan, {}, {.sites = {shared}}, {}).l2_traffic;
  };
  const double brief = range_of({.blocks = {{0, 10}, {500, 10}}});
  EXPECT_EQ(brief, allowance_with(100));
  EXPECT_GT(brief, range_of({.blocks = {{0, 30}, {500, 30}}}));
}

TEST(Range, DirtyDataThatIsLeftInAFullL2IsInDoubt) {
  const auto range_of = [](double dirty, double full) {
    const sampling::Extrapolation estimate{
        .sites = {sampling::RealTraffic({.dram_writes = 1000})}, .dirty_left = dirty, .l2_full = full};
    return sampling::error_range_of({.wave = 10}, {.blocks = {{0, 100}}}, {}, estimate, {}).dram_traffic;
  };
  EXPECT_GT(range_of(4000, 1), range_of(4000, 0.1));
  EXPECT_EQ(range_of(4000, 0), range_of(0, 1));
}

}  // namespace
}  // namespace warpsim::test
