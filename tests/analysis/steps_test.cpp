#include <gmock/gmock.h>

#include <map>
#include <tuple>

#include "sim/analysis/step_sentence.hpp"
#include "tests/analysis/simulated.hpp"

namespace warpsim::test {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;

std::vector<std::string> sentences(const std::string& body, const Gpu& gpu = teaching_gpu()) {
  std::vector<std::string> told;
  const Simulated run("launch grid(1), block(32);\n" + body, gpu);
  for (const Step& step : step_through(run.subject(), 100).steps) told.push_back(step.sentence);
  return told;
}

TEST(Steps, TellHitsMissesAndEvictions) {
  EXPECT_THAT(sentences("float a[512]; a[lane]; a[0]; a[128]; a[256]; a[lane];"),
              ElementsAre("Warp 0 of block 0 loads `a[lane]`, 4 sectors of a+0: L1 misses (cold); L2 misses (cold), "
                          "so DRAM is read.",
                          EndsWith("1 sector of a+0: L1 hits."), EndsWith("so DRAM is read."),
                          EndsWith("of a+1024: L1 misses (cold), evicting a+0; L2 misses (cold), so DRAM is read."),
                          EndsWith("of a+0: L1 misses (conflict), evicting a+512; L2 hits.")));
}

TEST(Steps, TellStoresAtomicsAndBanks) {
  EXPECT_THAT(
      sentences("float a[32]; __shared__ float s[64]; a[lane] = 1; atomicAdd(&a[lane], 1); s[2 * lane];"),
      ElementsAre(EndsWith("L1 keeps a copy; L2 takes the write."), EndsWith("L2 does the arithmetic in 1 pass."),
                  EndsWith("shared memory needs 2 wavefronts instead of 1.")));
}

TEST(Steps, TellWhenALoadBypassesL1) {
  EXPECT_THAT(sentences("float a[32]; a[lane]; a[lane];", load_gpu("gtx680").gpu).at(1),
              EndsWith("it bypasses L1; L2 hits."));
}

TEST(Steps, TellAPrefetchFromALoad) {
  EXPECT_EQ(analysis::step_sentence({.mask = kAllLanes}, {.text = "a[i]", .hints = {.prefetch = true}}, {}),
            "Warp 0 of block 0 prefetches `a[i]`: its whole lines come to L2, and no further.");
}

TEST(Steps, TellWhichLinesAFullPoolGivesUp) {
  const Simulated run("launch grid(1), block(32); float a[160]; a[0]; a[32]; a[64]; a[96]; a[128];",
                      teaching_gpu({"l1.pooled=true", "l1.reserved=512"}));  // room for four lines
  const std::vector<Step> steps = step_through(run.subject(), 5).steps;
  EXPECT_TRUE(steps.at(3).freed.empty());
  ASSERT_EQ(steps.at(4).freed.size(), 1);
  EXPECT_THAT(steps[4].sentence, EndsWith("is read. L1 is full, and gives up " + steps[4].freed[0] + "."));
  EXPECT_TRUE(step_through(run.subject(), 4).steps.back().freed.empty());
}

TEST(Steps, StopAtTheCountAndSayWhetherMoreFollow) {
  const Simulated run("launch grid(2), block(64); float a[128]; a[tid];", teaching_gpu());
  EXPECT_EQ(step_through(run.subject(), 3).steps.size(), 3);
  EXPECT_FALSE(step_through(run.subject(), 3).complete);
  EXPECT_TRUE(step_through(run.subject(), 4).complete);
}

TEST(Steps, PlayedInOrderEachEvictsWhatItsWayHeld) {
  const Simulated run(
      "launch grid(8), block(64); float a[8192], b[512]; int at[512] = random(8192);"
      "b[tid] = a[at[tid]];",
      teaching_gpu());
  const StepThrough through = step_through(run.subject(), 40);
  ASSERT_EQ(through.caches.size(), 2);
  EXPECT_EQ(std::tuple(through.caches[0].sets, through.caches[0].ways), std::tuple(4, 2));

  std::map<std::tuple<CacheLevel, unsigned, unsigned>, std::string> ways;
  int evictions = 0;
  for (const Step& step : through.steps) {
    for (const StepLookup& lookup : step.lookups) {
      std::string& held = ways[{lookup.level, lookup.set, lookup.way.value()}];
      EXPECT_EQ(lookup.evicted, held == lookup.label ? "" : held);
      evictions += lookup.evicted.empty() ? 0 : 1;
      held = lookup.label;
    }
  }
  EXPECT_GT(evictions, 100);
}

}  // namespace
}  // namespace warpsim::test
