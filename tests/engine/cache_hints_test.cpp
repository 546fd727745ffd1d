// Fetch sizes, priorities in L1 and prefetches. The rules are those that traces/corpus/h100/hints.jsonl shows.
#include <gtest/gtest.h>

#include "tests/engine/rig.hpp"

namespace warpsim::test {
namespace {

constexpr std::uint32_t kPlain = 0, kHinted = 1;

Rig with(CacheHints hints, CacheOperator cache = CacheOperator::kGlobal) {
  return {.gpu = "h100", .sites = {{.cache = cache}, {.cache = cache, .hints = hints}}};
}

/// A sector of every other line in two 4 KiB granules, so that 16 of the 32 lines have their home in each partition.
Script& read_even_lines(Script& script, std::uint32_t site, Address offset = 0) {
  return script.access(site, kArray + offset, std::int64_t{2} * kLineBytes);
}

Traffic total_of(const Rig& rig, std::initializer_list<std::pair<std::uint32_t, Address>> reads) {
  Script script;
  for (const auto& [site, offset] : reads) read_even_lines(script, site, offset).wait();
  return rig.total(script);
}

TEST(FetchSize, AMissOf128BytesBringsTheWholeLineToBothPartitions) {
  const Traffic traffic = total_of(with({.l2_fetch = 128}), {{kHinted, 0}, {kPlain, 96}});
  EXPECT_EQ(traffic.l2_reads, 64);
  EXPECT_EQ(traffic.l2_read_hits, 32);
  EXPECT_EQ(traffic.fabric_reads, 16 * 4);
  EXPECT_EQ(traffic.dram_reads, 32 * 4);
}

TEST(FetchSize, AMissOf256BytesBringsTheOtherLineToItsHomeOnly) {
  const Rig rig = with({.l2_fetch = 256});
  const Traffic alone = total_of(rig, {{kHinted, 0}});
  EXPECT_EQ(alone.crossbar_reads, 32);
  EXPECT_EQ(alone.l2_reads, 32 + 16 * 4);
  EXPECT_EQ(alone.dram_reads, 32 * 8);

  const Traffic both = total_of(rig, {{kHinted, 0}, {kPlain, kLineBytes}});
  EXPECT_EQ(both.l2_read_hits, 16);
  EXPECT_EQ(both.dram_reads, 32 * 8);
}

TEST(FetchSize, AHitFetchesNothing) {
  EXPECT_EQ(total_of(with({.l2_fetch = 128}), {{kPlain, 0}, {kHinted, 32}}).dram_reads, 32 * 2);
}

TEST(Prefetch, BringsWholeLinesToTheirHomeAndNothingToTheSm) {
  const Rig rig = with({.prefetch = true}, CacheOperator::kDefault);
  const Traffic alone = total_of(rig, {{kHinted, 0}});
  EXPECT_EQ(alone.dram_reads, 32 * 4);
  EXPECT_EQ(alone.crossbar_reads, 0);

  const Traffic used = total_of(rig, {{kHinted, 0}, {kPlain, 96}});
  EXPECT_EQ(used.l1_hits, 0);
  EXPECT_EQ(used.l2_read_hits, 16);
  EXPECT_EQ(used.fabric_read_hits, 16 * 2);
  EXPECT_EQ(used.dram_reads, 32 * 4);
}

TEST(Prefetch, CoversALineOfAnL2WhoseOwnLinesAreShorter) {
  Rig rig = with({.prefetch = true});
  rig.gpu = "k40";
  EXPECT_EQ(total_of(rig, {{kHinted, 0}}).dram_reads, 32 * 4);
}

TEST(PriorityInL1, NoAllocateFindsALineButLeavesNone) {
  const Rig rig = with({.l1 = L1Priority::kNoAllocate}, CacheOperator::kDefault);
  EXPECT_EQ(total_of(rig, {{kPlain, 0}, {kHinted, 0}}).l1_hits, 32);
  const Traffic unkept = total_of(rig, {{kHinted, 0}, {kHinted, 0}, {kPlain, 0}});
  EXPECT_EQ(unkept.l1_lookups, 3 * 32);
  EXPECT_EQ(unkept.l1_hits, 0);
}

TEST(PriorityInL1, EvictLastOutlastsAStream) {
  const auto hits = [](std::uint32_t site) {
    Script script;
    read_even_lines(script, site).wait();
    for (Address at = kMiB; at < 2 * kMiB; at += kLineBytes) script.access(kPlain, kArray + at, 4).wait();
    return with({.l1 = L1Priority::kEvictLast}, CacheOperator::kDefault).total(read_even_lines(script, kPlain)).l1_hits;
  };
  EXPECT_EQ(hits(kPlain), 0);
  EXPECT_EQ(hits(kHinted), 32);
}

}  // namespace
}  // namespace warpsim::test
