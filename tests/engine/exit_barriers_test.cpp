// The barriers that end a launch. An H200 counts 564 in lts__t_sectors_op_membar for an empty kernel, and the figures
// here are beyond those: measured, or two for each slice where they are written as a product.
#include <gtest/gtest.h>

#include "tests/engine/rig.hpp"

namespace warpsim::test {
namespace {

std::uint64_t barriers_in(const Rig& rig, const KernelResult& result) {
  return result.background.l2_sectors - load_gpu(rig.gpu, rig.set).gpu.l2.background_sectors;
}

/// Each block goes through so many lines of its own.
std::uint64_t barriers_of(const Rig& rig, unsigned lines, std::uint32_t site = 0) {
  const auto writer = [=](Script& script, std::uint64_t block, unsigned) {
    for (Address line = 0; line < lines; ++line) script.access(site, kArray + (block * lines + line) * kLineBytes, 4);
  };
  return barriers_in(rig, rig.run(writer));
}

TEST(ExitBarriers, GoToTheSlicesThatAnSmHasReadOrWritten) {
  EXPECT_EQ(barriers_of({"h200"}, 0), 0);
  EXPECT_EQ(barriers_of({"h200"}, 64), 32);
  EXPECT_EQ(barriers_of({"h200"}, 64, 1), 32);
  EXPECT_EQ(barriers_of({"h200"}, 128), 64);
}

TEST(ExitBarriers, AreSentByEachSmWhicheverThreadRunsIt) {
  for (const unsigned threads : {1, 3}) {
    EXPECT_EQ(barriers_of({.gpu = "h200", .blocks = 132, .options = {.threads = threads}}, 1), 264);
    EXPECT_EQ(barriers_of({.gpu = "h200", .blocks = 132, .options = {.threads = threads}}, 64), 4224);
  }
}

TEST(ExitBarriers, StopGrowingOnceEverySliceIsUsed) {
  // The hardware's counters come from 94 slices.
  EXPECT_EQ(barriers_of({.gpu = "h200", .set = {"l2.slices=94"}, .blocks = 132}, 4096, 1), 24816);
}

TEST(ExitBarriers, AreCountedRightlyForAnSmBetweenTwoThatHaveUsedEverySlice) {
  const Rig rig{.gpu = "h200", .set = {"sm.count=3"}, .blocks = 3};
  const KernelResult result = rig.run([](Script& script, std::uint64_t block, unsigned) {
    for (Address trip = 0; trip < 400; ++trip) {
      const bool narrow = block == 1;
      script.access(1, kArray + (narrow ? 0 : trip * 4096), narrow ? 4 : kLineBytes).compute(50);
    }
  });
  EXPECT_EQ(barriers_in(rig, result), 2 * (96 + 1 + 96));
}

TEST(ExitBarriers, DoNotFollowConstantLoads) {
  const Rig rig{.gpu = "h200", .sites = {{.space = Space::kConstant}}};
  const KernelResult result = rig.run([](Script& script, std::uint64_t, unsigned) { script.access(0, 0, kLineBytes); });
  EXPECT_GT(result.total().l2_reads, 0);
  EXPECT_EQ(barriers_in(rig, result), 0);
}

TEST(ExitBarriers, GiveWayToABackgroundThatIsGivenAlone) {
  EXPECT_EQ(barriers_of({.gpu = "h200", .set = {"l2.background_sectors=9400"}}, 64), 0);
  EXPECT_EQ(barriers_of({.gpu = "h200", .set = {"l2.background_sectors=9400", "l2.barrier_sectors=2"}}, 64), 32);
}

TEST(ExitBarriers, AreTheSameInEveryLaunchOnAnH100) { EXPECT_EQ(barriers_of({"h100"}, 64), 0); }

}  // namespace
}  // namespace warpsim::test
