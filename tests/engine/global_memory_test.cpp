// The path of global loads, stores and atomics on each generation.
#include <gtest/gtest.h>

#include "sim/memory/coalescer.hpp"
#include "tests/engine/rig.hpp"

namespace warpsim::test {
namespace {

TEST(Kepler, ScatteredLoadsCostAWholeLineEachThroughL1AndAQuarterOfThatPastIt) {
  const Script scattered = Script().access(0, kArray, 128);
  const Traffic cached = Rig{.gpu = "k40", .options = {.default_loads = CacheOperator::kAll}}.total(scattered);
  EXPECT_EQ(cached.transactions, 32);
  EXPECT_EQ(cached.l1_lookups, 32);
  EXPECT_EQ(cached.l1_hits, 0);
  EXPECT_EQ(cached.l2_reads, 128);

  const Traffic bypassing = Rig{.gpu = "k40"}.total(scattered);
  EXPECT_EQ(bypassing.l1_lookups, 0);
  EXPECT_EQ(bypassing.l2_reads, 32);
}

TEST(Kepler, WideWordsSplitTheWarpEvenWhenAllLanesShareOne) {
  for (const std::uint8_t width : {4, 8, 16}) {
    const Rig rig{.gpu = "k40", .sites = {{.width = width}}};
    EXPECT_EQ(rig.total(Script().access(0, kArray, 0)).transactions, width / 4);
  }
}

TEST(Kepler, ReadOnlyLoadsUseTheTextureCacheOfTheirScheduler) {
  // Warps 0 and 4 share a cache, as do 1 and 5, and so on: half of the 8 x 4 sectors hit.
  const Rig rig{.gpu = "k40", .sites = {{.cache = CacheOperator::kReadOnly}}, .warps = 8};
  const KernelResult result = rig.run([](Script& script, std::uint64_t, unsigned) { script.access(0, kArray, 4); });
  EXPECT_EQ(result.sites.at(0).route, Route::kTextureCache);
  EXPECT_EQ(result.total().l1_hits, 16);
  EXPECT_EQ(result.total().l2_reads, 16);
}

TEST(Kepler, TheFirstChipsIgnoreARequestToCacheLoads) {
  const Rig rig{.gpu = "gtx680", .options = {.default_loads = CacheOperator::kAll}};
  EXPECT_EQ(rig.total(Script().access(0, kArray, 4).access(0, kArray, 4)).l2_reads, 8);
}

TEST(Kepler, AStoreDropsItsLineFromL1) {
  const Rig rig{.gpu = "k40", .options = {.default_loads = CacheOperator::kAll}};
  EXPECT_EQ(rig.total(Script().access(0, kArray, 4).access(0, kArray, 4)).l1_hits, 1);
  EXPECT_EQ(rig.total(Script().access(0, kArray, 4).access(1, kArray, 4).access(0, kArray, 4)).l1_hits, 0);
}

TEST(Coalescing, OneContiguousLoadCountsDifferentlyOnEachGeneration) {
  const auto transactions = [](const char* gpu) { return Rig{gpu}.total(Script().access(0, kArray, 4)).transactions; };
  EXPECT_EQ(transactions("k40"), 1);
  EXPECT_EQ(transactions("gtx980"), 8);
  EXPECT_EQ(transactions("gtx1080"), 16);
  EXPECT_EQ(transactions("v100"), 4);
  EXPECT_EQ(transactions("h100"), 4);
}

TEST(Coalescing, AnOffsetOfOneWordAddsASectorAndALine) {
  const Traffic traffic = Rig{"a100"}.total(Script().access(0, kArray + 4, 4));
  EXPECT_EQ(traffic.sectors, 5);
  EXPECT_EQ(traffic.ideal_sectors, 4);
  EXPECT_EQ(traffic.lines, 2);
}

TEST(Coalescing, TheOrderOfLanesDoesNotMatter) {
  const Traffic traffic = Rig{"a100"}.total(Script().access(0, kArray + 124, -4));
  EXPECT_EQ(traffic.sectors, 4);
  EXPECT_EQ(traffic.dram_reads, 4);
}

TEST(Coalescing, AnInstructionWithNoActiveLaneIsNotARequest) {
  const KernelResult result = Rig{.gpu = "h100", .allocations = {{.name = "a", .base = kArray, .bytes = 128}}}.run(
      [](Script& script, std::uint64_t, unsigned) { script.access(0, 0, 0, 0).access(0, kArray, 4); });
  ASSERT_EQ(result.sites.size(), 1);
  EXPECT_EQ(result.total().instructions, 2);
  EXPECT_EQ(result.total().requests, 1);
}

TEST(L1, CacheOperatorsOverrideTheDefault) {
  const Script twice = Script().access(0, kArray, 4).wait().access(0, kArray, 4);
  const auto hits = [&](CacheOperator cache, CacheOperator dlcm) {
    return Rig{.gpu = "v100", .sites = {{.cache = cache}}, .options = {.default_loads = dlcm}}.total(twice).l1_hits;
  };
  EXPECT_EQ(hits(CacheOperator::kDefault, CacheOperator::kDefault), 4);
  EXPECT_EQ(hits(CacheOperator::kDefault, CacheOperator::kGlobal), 0);
  EXPECT_EQ(hits(CacheOperator::kAll, CacheOperator::kGlobal), 4);
  EXPECT_EQ(hits(CacheOperator::kGlobal, CacheOperator::kAll), 0);
}

TEST(L1, AStoreWritesThroughAndServesALaterLoadOfTheSameBytes) {
  const Traffic same = Rig{"h100"}.total(Script().access(1, kArray, 32).access(0, kArray, 32));
  EXPECT_EQ(same.l2_writes, 32);
  EXPECT_EQ(same.l2_reads, 0);
  EXPECT_EQ(Rig{"h100"}.total(Script().access(1, kArray, 32).access(0, kArray + 4, 32)).l2_reads, 32);
}

TEST(L1, AWriteBackCacheSendsEachSectorOnceByTheEndOfTheLaunch) {
  const Rig rig{.gpu = "v100", .set = {"l1.write=back"}};
  EXPECT_EQ(rig.total(Script().access(1, kArray, 4).wait().access(1, kArray, 4)).l2_writes, 4);
}

TEST(Atomics, LanesOnOneWordEachTakeASector) {
  const Rig rig{.gpu = "h100", .sites = {{.op = Operation::kReduction}, {.op = Operation::kAtomic}}};
  EXPECT_EQ(rig.total(Script().access(0, kArray, 4)).l2_atomics, 4);
  const Traffic reduction = rig.total(Script().access(0, kArray, 0));
  EXPECT_EQ(reduction.sectors, 32);
  EXPECT_EQ(reduction.l2_atomics, 32);
  EXPECT_EQ(reduction.crossbar_reads, 0);
  EXPECT_EQ(rig.total(Script().access(1, kArray, 0)).crossbar_reads, 32);
}

// Measured: 4 sectors a request in the corpus's reduce_add_stride1_share4.
TEST(Atomics, RunsOfLanesOnNeighbouringWordsSharePackets) {
  Lanes addresses;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) addresses[lane] = lane / 4 * 4;
  Footprint footprint;
  footprint.add_atomics(addresses, kAllLanes, 4);
  EXPECT_EQ(footprint.sectors(), 4);
}

struct LineAndWord {
  std::uint64_t line;
  unsigned word;
};

/// The sectors of a 4-byte reduction by the first lanes, in an array that is aligned to 16 GiB.
std::uint64_t reduction_sectors(std::initializer_list<LineAndWord> places) {
  Lanes addresses{};
  unsigned lanes = 0;
  for (const LineAndWord& place : places) addresses[lanes++] = place.line * kLineBytes + Address{place.word} * 4;
  Footprint footprint;
  footprint.add_atomics(addresses, first_lanes(lanes), 4);
  return footprint.sectors();
}

// Measured on an H100, as are those of the next test.
TEST(Atomics, ALineTakesAsManyPassesAsItsBusiestWordHasLanes) {
  EXPECT_EQ(reduction_sectors({{0, 1}, {0, 0}, {0, 1}, {0, 2}, {0, 2}, {0, 2}}), 3);
  EXPECT_EQ(reduction_sectors({{0, 13}, {0, 10}, {0, 21}, {0, 10}, {1, 2}, {0, 17}}), 4);
}

TEST(Atomics, ALaneWaitsForAnEarlierOneAtTheSamePlaceInAnotherLineOfItsTagBank) {
  // Lines 0 and 5 share a bank.
  EXPECT_EQ(reduction_sectors({{0, 0}, {1, 1}, {2, 1}, {3, 1}, {4, 1}, {0, 1}}), 5);
  EXPECT_EQ(reduction_sectors({{0, 0}, {1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 1}, {0, 1}}), 7);
  EXPECT_EQ(reduction_sectors({{0, 0}, {1, 9}, {2, 10}, {3, 11}, {4, 12}, {5, 13}, {0, 1}}), 6);
  EXPECT_EQ(reduction_sectors({{1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 1}, {0, 0}, {0, 1}}), 6);
  EXPECT_EQ(reduction_sectors({{13, 1}, {4, 1}, {11, 2}, {11, 0}, {4, 0}}), 4);
}

TEST(Allocations, OneSiteIsTotalledForEachBufferThatItTouches) {
  const Rig rig{.gpu = "v100",
                .allocations = {{.name = "pinned", .base = 2 * kArray, .bytes = 4096, .system = true},
                                {.name = "device", .base = kArray, .bytes = 4096}}};
  const KernelResult result = rig.run([](Script& script, std::uint64_t, unsigned) {
    script.access(0, kArray, 4).access(0, 2 * kArray, 8).access(0, 3 * kArray, 16).access(1, 2 * kArray, 4);
  });
  ASSERT_EQ(result.sites.size(), 4);
  EXPECT_EQ(result.sites[0].allocation, std::nullopt);
  EXPECT_EQ(result.sites[0].traffic.dram_reads, 16);
  EXPECT_EQ(result.sites[1].allocation, 0);
  EXPECT_EQ(result.sites[1].traffic.system_reads, 8);
  EXPECT_EQ(result.sites[1].traffic.dram_reads, 0);
  EXPECT_EQ(result.sites[2].traffic.dram_reads, 4);
  EXPECT_EQ(result.sites[3].traffic.system_writes, 4);
}

}  // namespace
}  // namespace warpsim::test
