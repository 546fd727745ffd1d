#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <list>
#include <random>

#include "sim/analysis/reuse_distance.hpp"
#include "tests/analysis/simulated.hpp"

namespace warpsim::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// One warp reads these lines of `a` in order, whole, and then again.
std::string two_passes(int lines, int step) {
  return fmt::format(R"(launch grid(1), block(32); float a[64][32];
      for (int pass = 0; pass < 2; ++pass)
        for (int i = 0; i < {}; ++i) a[i * {}][lane];)",
                     lines, step);
}

LevelStudy l1_study(const std::string& pattern) {
  return study_caches(Simulated(pattern, teaching_gpu()).subject()).levels.at(0);
}

TEST(ReuseDistances, EqualPositionsInAnLruStack) {
  std::mt19937 random(1);
  analysis::ReuseDistances distances;
  std::list<unsigned> stack;
  std::vector<analysis::ReuseDistances::Use> last_use(300);
  for (int use = 0; use < 5000; ++use) {
    const unsigned line = random() % last_use.size();
    if (const auto place = std::ranges::find(stack, line); place != stack.end()) {
      ASSERT_EQ(distances.retire(last_use[line]), std::distance(stack.begin(), place));
      stack.erase(place);
    }
    stack.push_front(line);
    last_use[line] = distances.add_use();
  }
}

TEST(MissCauses, LinesThatAPooledL1HadToFreeAreNotColdWhenReadAgain) {
  // 160 KiB pass through the 52 that 190 KiB of shared memory leave. The tags alone could keep them all.
  const Simulated launch(R"(launch grid(1), block(32); __shared__ float tile[190 * 256]; float a[1280][32];
      for (int pass = 0; pass < 2; ++pass)
        for (int i = 0; i < 1280; ++i) a[i][lane] + tile[lane];)",
                         load_gpu("h100").gpu);
  const LevelStudy study = study_caches(launch.subject()).levels.at(0);
  EXPECT_EQ(study.bytes, 52 * kKiB);
  EXPECT_EQ(study.total.cold, 4 * 1280);
  EXPECT_EQ(study.total.conflict, 0);
  EXPECT_GT(study.total.capacity, 4 * (1280 - 416));
  EXPECT_GT(study.evictions.at(0).lines, 2 * (1280 - 416));
}

TEST(MissCauses, LinesThatFitMissOnceAndCold) {
  EXPECT_EQ(l1_study(two_passes(8, 1)).total, (MissCauses{.hits = 32, .cold = 32}));
}

TEST(MissCauses, ThreeLinesInOneSetOfTwoWaysConflict) {
  EXPECT_EQ(l1_study(two_passes(3, 4)).total, (MissCauses{.cold = 12, .conflict = 12}));
}

TEST(MissCauses, MoreLinesThanTheCacheHoldsMissForCapacity) {
  EXPECT_EQ(l1_study(two_passes(12, 1)).total, (MissCauses{.cold = 48, .capacity = 48}));
}

TEST(MissCauses, ANewSectorOfACachedLineIsCold) {
  EXPECT_EQ(l1_study("launch grid(1), block(32); float a[32]; a[0]; a[8]; a[0];").total,
            (MissCauses{.hits = 1, .cold = 2}));
}

TEST(MissCauses, ASectorIsLostForCapacityEvenIfItsLineHasComeBack) {
  // Sector 0 of line 0 goes when eight other lines follow. Reading sector 1 brings back the line, but not sector 0.
  const LevelStudy study = l1_study(R"(launch grid(1), block(32); float a[9][32];
      for (int i = 0; i < 9; ++i) a[i][0];
      a[0][8]; a[0][0];)");
  EXPECT_EQ(study.total, (MissCauses{.cold = 10, .capacity = 1}));
}

TEST(CacheStudy, SaysWhichArrayEvictedWhichAndWhetherThatMattered) {
  // Every line falls in set 0. The stream's second line evicts `table`, which is then missed and evicts its first.
  const LevelStudy study = l1_study(R"(launch grid(1), block(32);
      float table[4][32], stream[8][32];
      table[0][lane];
      stream[0][lane]; stream[4][lane];
      table[0][lane];)");
  std::vector<std::string> evictions;
  evictions.reserve(study.evictions.size());
  for (const Eviction& eviction : study.evictions) {
    evictions.push_back(
        fmt::format("{}>{} {} {}", eviction.by, eviction.victim, eviction.lines, eviction.missed_again));
  }
  EXPECT_THAT(evictions, ::testing::UnorderedElementsAre("stream>table 1 1", "table>stream 1 0"));
  EXPECT_EQ(study.by_array.at(0).array, "table");
  EXPECT_EQ(study.by_array.at(0).causes, (MissCauses{.cold = 4, .conflict = 4}));
  EXPECT_EQ(study.by_line.back().line, 5);
  EXPECT_EQ(study.by_line.back().causes, (MissCauses{.conflict = 4}));
}

TEST(CacheStudy, TheCurveStepsUpWhereTheLinesStartToFit) {
  const LevelStudy study = l1_study(two_passes(16, 1));
  EXPECT_EQ(study.bytes, 1024);
  for (const HitRatePoint& point : study.curve) EXPECT_EQ(point.percent, point.bytes >= 2048 ? 50 : 0) << point.bytes;
  EXPECT_GT(study.curve.back().bytes, 2048);
}

TEST(CacheStudy, TheCurvePredictsAFullyAssociativeCacheOfAnotherSize) {
  const std::string gather =
      "launch grid(1), block(32); float a[1024]; int at[6400] = random(1024);"
      "for (int i = 0; i < 200; ++i) a[at[i * 32 + lane]];";
  const std::vector<HitRatePoint> curve = l1_study(gather).curve;
  const Traffic larger = Simulated(gather, teaching_gpu({"l1.size=2KiB", "l1.ways=16"})).result().total();
  EXPECT_DOUBLE_EQ(std::ranges::find(curve, 2048, &HitRatePoint::bytes)->percent,
                   100.0 * static_cast<double>(larger.l1_hits) / static_cast<double>(larger.l1_lookups));
}

/// 1,200 warps with four loads each.
const char* const kGathers = R"(launch grid(300), block(128); float a[1 << 16]; int at[38400] = random(1 << 16);
    a[at[tid]]; __ldg(&a[at[tid] / 2]);)";

TEST(CacheStudy, AgreesWithTheEnginesCounts) {
  const Simulated run(kGathers);
  const CacheStudy study = study_caches(run.subject());
  const Traffic total = run.result().total();
  EXPECT_FALSE(study.partial);
  EXPECT_EQ(study.levels.at(0).total.hits, total.l1_hits);
  EXPECT_EQ(study.levels.at(0).total.lookups(), total.l1_lookups);
  EXPECT_EQ(study.levels.at(1).total.hits, total.l2_read_hits + total.fabric_read_hits);
  EXPECT_EQ(study.levels.at(1).total.lookups(), total.l2_reads + total.fabric_reads);
}

TEST(CacheStudy, KeplersReadOnlyLoadsAreStudiedInTheTextureCache) {
  std::vector<std::string> names;
  const Simulated run(kGathers, load_gpu("k40").gpu);
  for (const LevelStudy& level : study_caches(run.subject()).levels) names.push_back(level.name);
  EXPECT_THAT(names, ElementsAre("texture cache", "L2"));
}

TEST(CacheStudy, StopsAtItsBudgetAndSaysSo) {
  const CacheStudy study = study_caches(Simulated(kGathers, teaching_gpu()).subject(), 4000);
  EXPECT_THAT(study.partial.value_or(""), HasSubstr("of 4,800 requests"));
  EXPECT_LT(study.levels.at(0).total.lookups(), 8000);
}

}  // namespace
}  // namespace warpsim::test
