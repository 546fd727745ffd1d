// Local, constant, texture and surface memory. Hopper's figures are those of the probes in traces/corpus.
#include <gtest/gtest.h>

#include "sim/core/error.hpp"
#include "sim/engine/local_stacks.hpp"
#include "tests/engine/rig.hpp"

namespace warpsim::test {
namespace {

const std::vector<Site> kLocalSites = {{.space = Space::kLocal}, {.space = Space::kLocal, .op = Operation::kStore}};

TEST(Local, LanesAtOneOffsetShareALineAndAtDifferentOffsetsDoNot) {
  const Rig rig{"h100", kLocalSites};
  EXPECT_EQ(rig.total(Script().access(0, 8, 0)).sectors, 4);
  EXPECT_EQ(rig.total(Script().access(0, 0, 4)).sectors, 32);
}

TEST(Local, AWideAccessIsOneRequestForSeveralLines) {
  const Traffic traffic = Rig{"h100", {{.space = Space::kLocal, .width = 16}}}.total(Script().access(0, 0, 0));
  EXPECT_EQ(traffic.requests, 1);
  EXPECT_EQ(traffic.lanes, 32);
  EXPECT_EQ(traffic.sectors, 16);
}

TEST(Local, EachWarpHasItsOwnMemory) {
  EXPECT_EQ(
      (Rig{.gpu = "v100", .sites = kLocalSites, .blocks = 3, .warps = 2}.total(Script().access(0, 0, 0)).dram_reads),
      24);
}

TEST(Local, KeplerKeepsStoresInL1AndHopperWritesThemThrough) {
  const Script spill_and_restore = Script().access(1, 0, 0).access(0, 0, 0);
  EXPECT_EQ((Rig{"k40", kLocalSites}.total(spill_and_restore).l2_writes), 0);
  const Traffic hopper = Rig{"h100", kLocalSites}.total(spill_and_restore);
  EXPECT_EQ(hopper.l2_writes, 4);
  EXPECT_EQ(hopper.l2_reads, 0);
}

TEST(Local, KeplerWritesBackWhatOverflowsL1) {
  // 10 lines pass through an L1 of 4, so 6 leave it.
  Script script;
  for (Address word = 0; word < 10; ++word) script.access(1, 4 * word, 0);
  const Rig rig{"k40", kLocalSites, {"l1.holds_shared=false", "l1.size=512", "l1.ways=4"}};
  EXPECT_EQ(rig.total(script).l2_writes, 24);
}

TEST(Local, ARegistersLastRestoreMakesItsLineTheNextToGo) {
  std::vector<Site> sites = kLocalSites;
  sites.push_back({.space = Space::kLocal, .cache = CacheOperator::kStreaming});
  const Rig rig{"v100", sites, {"l1.holds_shared=false", "l1.reserved=0", "l1.size=256", "l1.ways=2"}};
  // Spill two words, restore the second, spill a third, and restore the first.
  const auto misses = [&](std::uint32_t restore) {
    return rig.total(Script().access(1, 0, 0).access(1, 4, 0).access(restore, 4, 0).access(1, 8, 0).access(0, 0, 0))
        .l2_reads;
  };
  EXPECT_EQ(misses(0), 4);
  EXPECT_EQ(misses(2), 0);
}

TEST(Local, ALastRestoreThatMissesBringsNoLineIn) {
  const Rig rig{"h100", {{.space = Space::kLocal, .cache = CacheOperator::kStreaming}}};
  EXPECT_EQ(rig.total(Script().access(0, 0, 0).wait().access(0, 0, 0)).l1_hits, 0);
}

// In lines, as the sets of L1 showed them on an H100.
TEST(Local, FramesLieAtTheTopOfStacksThatAreSideBySide) {
  const auto line_of = [](std::uint64_t frame, std::uint64_t slot) {
    return (LocalStacks({.local_bytes = frame}).area_of(slot, 0) - kLocalBase) / kLineBytes;
  };
  EXPECT_EQ(line_of(128, 0), 224);
  EXPECT_EQ(line_of(128, 64), 25824);
  EXPECT_EQ(line_of(1024, 64), 25600);
  EXPECT_EQ(line_of(1200, 64), 28416);
  EXPECT_EQ(line_of(4000, 64), 73216);
}

TEST(Local, OnHopperTheFirstStoresFindTheLinesOfTheProfilersLastPass) {
  EXPECT_EQ((Rig{"h100", kLocalSites}.total(Script().access(1, 0, 0)).l1_hits), 4);
  EXPECT_EQ((Rig{"h100", kLocalSites, {"l1.keeps_local=false"}}.total(Script().access(1, 0, 0)).l1_hits), 0);
}

// An H100 ran `spilling` of traces/recordings/plain, which is full of last restores, with no store miss but the first
// to each line.
TEST(Local, ALastRestoreLeavesItsLineForTheNextSpill) {
  std::vector<Site> sites = kLocalSites;
  sites[0].cache = CacheOperator::kStreaming;
  const Script script = Script().access(1, 0, 0).access(0, 0, 0).wait().access(1, 0, 0).access(1, 4, 0);
  const KernelResult result = Rig{"h100", sites}.run([&](Script& own, std::uint64_t, unsigned) { own = script; });
  // The first store finds the last pass's line, and the second its own. By the third, the last pass's are gone.
  EXPECT_EQ(result.sites.at(1).traffic.l1_hits, 4 + 4 + 0);
}

TEST(Constant, CostsOneTransactionForEachDistinctAddress) {
  const Rig rig{"h100", {{.space = Space::kConstant}}};
  EXPECT_EQ(rig.total(Script().access(0, 0, 0)).transactions, 1);
  EXPECT_EQ(rig.total(Script().access(0, each_lane([](unsigned lane) { return lane % 5 * 4; }))).transactions, 5);
}

/// One fetch by a warp that covers `across` texels of each row, at texel centres plus `shift` 256ths.
Traffic fetch(const std::string& gpu, const Image& image, unsigned across, unsigned shift = 0,
              const Site& site = {.space = Space::kTexture}) {
  const auto centre = [&](unsigned texel) { return (texel << kTexelFractionBits) + 128 + shift; };
  const Rig rig{.gpu = gpu,
                .sites = {site},
                .allocations = {{.space = site.space, .base = kArray, .bytes = image.padded_bytes(), .image = image}}};
  return rig.total(Script()
                       .access(0, kArray, 0)
                       .with_extra({each_lane([&](unsigned lane) { return centre(lane % across); }),
                                    each_lane([&](unsigned lane) { return centre(lane / across); })}));
}

const Image kSquare{.dimensions = 2, .size = {256, 256}};

TEST(Texture, LinearMemoryGoesEightLanesAtATime) {
  const Traffic traffic = fetch("h100", {.size = {1024}}, 32);
  EXPECT_EQ(traffic.transactions, 4);
  EXPECT_EQ(traffic.sectors, 4);
  EXPECT_EQ(traffic.l2_read_requests, 1);
}

TEST(Texture, ASectorHoldsFourFloatsOfTwoRows) {
  const Traffic row = fetch("h100", kSquare, 32), column = fetch("h100", kSquare, 1), tile = fetch("h100", kSquare, 8);
  EXPECT_EQ(row.transactions, 8);
  EXPECT_EQ(row.sectors, 8);
  EXPECT_EQ(row.l2_read_requests, 4);
  EXPECT_EQ(column.sectors, 16);
  // 8 by 4 texels are one line, whose sectors two quads each ask for.
  EXPECT_EQ(tile.sectors, 8);
  EXPECT_EQ(tile.l1_hits, 4);
  EXPECT_EQ(tile.l2_read_requests, 1);
}

TEST(Texture, AFilterReadsTheNeighboursToo) {
  // Each quad reads five texels of rows 0 and 1: two sectors. The warp reads 33 texels of each row: nine.
  const Traffic traffic = fetch("h100", {.dimensions = 2, .size = {256, 256}, .linear_filter = true}, 32, 64);
  EXPECT_EQ(traffic.sectors, 16);
  EXPECT_EQ(traffic.crossbar_reads, 9);
}

TEST(Texture, CoordinatesClampToTheEdge) {
  EXPECT_EQ(fetch("h100", {.dimensions = 2, .size = {4, 2}}, 8).crossbar_reads, 1);
}

TEST(Texture, KeplersOwnCacheFetchesSectorsWhereItsL1WouldFetchLines) {
  const Traffic traffic = fetch("k40", kSquare, 32);
  EXPECT_EQ(traffic.l1_lookups, 8);
  EXPECT_EQ(traffic.l2_reads, 8);
}

TEST(Surface, StoresFollowTheSameLayout) {
  EXPECT_EQ(fetch("h100", kSquare, 8, 0, {.space = Space::kSurface, .op = Operation::kStore}).l2_writes, 4);
}

TEST(Texture, AFetchWithoutAnImageIsRefused) {
  const Rig rig{"h100", {{.space = Space::kTexture}}};
  EXPECT_THROW(static_cast<void>(rig.total(Script().access(0, kArray, 0).with_extra({Lanes{}}))), InputError);
}

}  // namespace
}  // namespace warpsim::test
