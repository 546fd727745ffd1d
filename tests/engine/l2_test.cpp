// L2's partitions and contents between launches.
#include <gtest/gtest.h>

#include "tests/engine/rig.hpp"

namespace warpsim::test {
namespace {

/// Two neighbouring 4 KiB granules, which have different home partitions: 64 lines, 256 sectors.
Script both_homes(std::uint32_t site) {
  Script script;
  for (Address line = 0; line < 64; ++line) script.access(site, kArray + line * kLineBytes, 4);
  return script;
}

TEST(Partitions, HalfOfAllMissesAndWritesCrossTheFabric) {
  const Traffic reads = Rig{"h100"}.total(both_homes(0));
  EXPECT_EQ(reads.l2_reads, 256);
  EXPECT_EQ(reads.fabric_reads, 128);
  EXPECT_EQ(reads.dram_reads, 256);
  EXPECT_EQ(Rig{"h100"}.total(both_homes(1)).fabric_writes, 128);
  EXPECT_EQ(Rig{"v100"}.total(both_homes(0)).fabric_reads, 0);
}

TEST(Partitions, DataThatEverySmReadsCrossesOnceAndComesFromDramOnce) {
  const Traffic traffic = Rig{.gpu = "h100", .blocks = 132}.total(both_homes(0));
  EXPECT_EQ(traffic.fabric_reads, 256);
  EXPECT_EQ(traffic.dram_reads, 256);
}

TEST(L2, AMissFetchesSixtyFourBytesOnHopper) {
  EXPECT_EQ(Rig{"h100"}.total(Script().access(0, kArray, 64)).dram_reads, 64);
  const Traffic both = Rig{"h100"}.total(Script().access(0, kArray, 64).access(0, kArray + 32, 64));
  EXPECT_EQ(both.dram_reads, 64);
  EXPECT_EQ(both.l2_neighbour_hits, 32);
}

TEST(L2, KeepsAPanelOfAMatrixWhateverItsPitch) {
  // An H100 fetches 8 MiB once in each of panel_8m_16_of_*, to within 1%.
  constexpr Address kWidth = 16, kRows = 4096;
  for (const Address pitch : {96, 144, 256, 288}) {
    Script twice;
    for (Address row = 0; row < 2 * kRows; ++row) {
      for (Address line = 0; line < kWidth; ++line)
        twice.access(0, kArray + (row % kRows * pitch + line) * kLineBytes, 4);
    }
    EXPECT_NEAR(static_cast<double>(Rig{"h100"}.total(twice).dram_reads) * kSectorBytes / kMiB, 8, 0.08) << pitch;
  }
}

TEST(L2, WritesCountAsHitsAndStayUntilEvicted) {
  const KernelResult result = Rig{"h100"}.run([](Script& script, std::uint64_t, unsigned) { script = both_homes(1); });
  EXPECT_EQ(result.total().l2_write_hits, 256);
  EXPECT_EQ(result.total().dram_writes, 0);
  EXPECT_EQ(result.dirty_sectors_left, 256);
}

TEST(L2, KeepsItsContentsBetweenLaunchesOnlyIfAsked) {
  const ScriptedWorkload reads =
      Rig{}.workload([](Script& script, std::uint64_t, unsigned) { script = both_homes(0); });
  for (const bool keep : {false, true}) {
    Simulator simulator(load_gpu("v100").gpu, {.keep_l2 = keep});
    EXPECT_EQ(simulator.run(reads).total().dram_reads, 256);
    EXPECT_EQ(simulator.run(reads).total().dram_reads, keep ? 0 : 256);
  }
}

TEST(L2, AnEarlierLaunchsWriteBacksAreNotThisKernels) {
  const Gpu gpu = load_gpu("v100", {"l2.size=8KiB", "l2.slices=1", "l2.hash=modulo", "l2.dirty_ways=16",
                                    "l2.background_dirty_sectors=0"})
                      .gpu;
  Simulator simulator(gpu, {.keep_l2 = true});
  simulator.run(Rig{}.workload([](Script& script, std::uint64_t, unsigned) { script = both_homes(1); }));
  const KernelResult second = simulator.run(Rig{}.workload([](Script& script, std::uint64_t, unsigned) {
    script.access(0, 2 * kArray, 128).access(0, 2 * kArray + 4096, 128);
  }));
  EXPECT_EQ(second.total().dram_writes, 0);
  EXPECT_EQ(second.background.dram_writes, 256);
}

}  // namespace
}  // namespace warpsim::test
