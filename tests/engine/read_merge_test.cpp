// Which reads of one GPC become one look-up in L2.
#include <gtest/gtest.h>

#include <string_view>

#include "sim/memory/line.hpp"
#include "tests/engine/rig.hpp"

namespace warpsim::test {
namespace {

const Site kPastL1{.cache = CacheOperator::kGlobal};

/// Two SMs of one GPC.
const Rig kNeighbours{.gpu = "h100", .sites = {kPastL1}, .set = {"sm.count=2", "l2.partitions=1"}, .blocks = 2};

Script& read_sectors(Script& script, SectorMask sectors) {
  LaneMask lanes = 0;
  for_each_bit(sectors, [&](unsigned sector) { lanes |= 0xffU << 8 * sector; });
  return script.access(0, kArray, 4, lanes);
}

/// The sectors that L2 looks up when one warp reads, back to back, those that each digit is a mask of.
std::uint64_t lookups_of(std::string_view masks) {
  Script script;
  for (const char digit : masks) read_sectors(script, static_cast<SectorMask>(digit - '0'));
  return Rig{.gpu = "h100", .sites = {kPastL1}}.total(script).l2_reads;
}

TEST(ReadMerge, UpToFourSmsOfAGpcShareOneLookUp) {
  // Two GPCs of 6 SMs each make a look-up for four and another for two.
  const Rig rig{.gpu = "h100", .set = {"sm.count=12", "sm.per_gpc=6"}, .blocks = 12};
  const Traffic traffic = rig.total(Script().access(0, kArray, 4));
  EXPECT_EQ(traffic.crossbar_reads, 48);
  EXPECT_EQ(traffic.l2_reads, 16);
  EXPECT_EQ(traffic.l2_read_requests, 4);
}

// Measured on an H100, as are those of the next test. In traces/corpus/h100/read_merging.jsonl the reads are further
// apart, so that a sixth sometimes comes after the reply.
TEST(ReadMerge, TakesJustTheSameSectors) {
  EXPECT_EQ(lookups_of("77"), 3);
  EXPECT_EQ(lookups_of("55"), 2);
  EXPECT_EQ(lookups_of("31"), 3);
  EXPECT_EQ(lookups_of("13"), 3);
  EXPECT_EQ(lookups_of("11111"), 2);
}

TEST(ReadMerge, AReadOfOtherSectorsEndsItAndStartsNone) {
  EXPECT_EQ(lookups_of("121"), 3);
  EXPECT_EQ(lookups_of("122"), 3);
  EXPECT_EQ(lookups_of("1222"), 3);
  EXPECT_EQ(lookups_of("1244"), 3);
  EXPECT_EQ(lookups_of("112211"), 5);
  EXPECT_EQ(lookups_of("111122"), 2);
}

TEST(ReadMerge, GoesByTimeAndNotByTheOrderOfTheSms) {
  // Each read is back before the next. An instruction takes 5 cycles.
  Script script;
  read_sectors(read_sectors(script, 1).compute(120), 4);
  EXPECT_EQ(kNeighbours.total(script).l2_reads, 2);
}

TEST(ReadMerge, LastsUntilTheReplyWhichIsSoonerForAHit) {
  const auto reads_with_lag = [](unsigned cycles, bool hits) {
    const ScriptedWorkload workload = kNeighbours.workload([=](Script& script, std::uint64_t block, unsigned) {
      script.compute(block * cycles / 5).access(0, kArray, 4);
    });
    Simulator simulator(load_gpu(kNeighbours.gpu, kNeighbours.set).gpu, {.keep_l2 = true});
    if (hits) simulator.run(workload);
    return simulator.run(workload).total().l2_reads;
  };
  EXPECT_EQ(reads_with_lag(250, false), 4);
  EXPECT_EQ(reads_with_lag(1000, false), 8);
  EXPECT_EQ(reads_with_lag(50, true), 4);
  EXPECT_EQ(reads_with_lag(250, true), 8);
}

}  // namespace
}  // namespace warpsim::test
