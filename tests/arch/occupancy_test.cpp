// How many blocks fit on an SM, and what that leaves of L1.
#include "sim/arch/occupancy.hpp"

#include <gmock/gmock.h>

#include "sim/arch/gpu_config.hpp"

namespace warpsim {
namespace {

Occupancy fit(const std::string& gpu, unsigned threads, unsigned registers, std::uint64_t shared_bytes,
              const CarveoutPreference& preference = {}) {
  const Launch launch{.name = "k", .block = {threads}, .registers = registers, .shared_bytes = shared_bytes};
  return occupancy(load_gpu(gpu).gpu, launch, preference);
}

MATCHER_P2(Holds, blocks, limit, "") { return arg.blocks_per_sm == unsigned(blocks) && arg.limit == limit; }

TEST(Occupancy, LargeBlocksRunOutOfWarpSlots) {
  EXPECT_THAT(fit("h100", 256, 16, 0), Holds(64 / 8, OccupancyLimit::kWarps));
  EXPECT_THAT(fit("rtx3090", 1024, 16, 0), Holds(48 / 32, OccupancyLimit::kWarps));
  EXPECT_THAT(fit("t4", 65, 16, 0), Holds(32 / 3, OccupancyLimit::kWarps));  // a partial warp takes a whole slot
}

TEST(Occupancy, SmallBlocksRunOutOfBlockSlots) {
  EXPECT_THAT(fit("k40", 32, 16, 0), Holds(16, OccupancyLimit::kBlocks));
  EXPECT_THAT(fit("rtx4090", 32, 16, 0), Holds(24, OccupancyLimit::kBlocks));
}

TEST(Occupancy, EachSchedulerWastesItsOwnRemainderOfRegisters) {
  // 33 registers round up to 40, or 1,280 a warp. A scheduler's 16,384 hold 12 warps, so the SM holds 48 and not
  // 65,536 / 1,280 = 51.
  EXPECT_THAT(fit("v100", 96, 33, 0), Holds(48 / 3, OccupancyLimit::kRegisters));
  // The P100's two schedulers hold 25 each.
  EXPECT_THAT(fit("p100", 64, 33, 0), Holds(50 / 2, OccupancyLimit::kRegisters));
}

TEST(Occupancy, RegistersBeyondTheGpusLimitWouldHaveBeenSpilled) {
  EXPECT_THAT(fit("gtx680", 1024, 200, 0), Holds(1, OccupancyLimit::kRegisters));  // 63 round to 64: exactly 65,536
}

TEST(Occupancy, FromAmpereEachBlockTakesAnExtraKibOfSharedMemory) {
  EXPECT_THAT(fit("v100", 32, 0, 32 * kKiB), Holds(96 / 32, OccupancyLimit::kSharedMemory));
  EXPECT_THAT(fit("rtx3090", 32, 0, 25 * kKiB), Holds(100 / 26, OccupancyLimit::kSharedMemory));
}

// Shapes that were measured on an H100, with launch__shared_mem_config_size and the blocks implied by
// launch__waves_per_multiprocessor.
TEST(Occupancy, TheCarveOutIsTheOneThatTheH100DriverChose) {
  struct Case {
    unsigned threads, registers, shared_bytes, blocks, carveout_kib;
  };
  for (const Case& c : std::initializer_list<Case>{
           {1024, 32, 0, 2, 8},      {512, 16, 0, 4, 16},     {256, 16, 0, 8, 32},       {256, 32, 1024, 8, 32},
           {128, 26, 0, 16, 32},     {128, 29, 16, 16, 32},   {1024, 32, 8192, 2, 32},   {256, 24, 4096, 8, 100},
           {256, 24, 4224, 8, 100},  {32, 16, 1100, 32, 100}, {256, 104, 49152, 2, 132}, {32, 16, 4400, 32, 196},
           {256, 16, 98304, 2, 196}, {32, 16, 8800, 23, 228}, {32, 16, 17600, 12, 228},  {256, 80, 0, 3, 32},
           {256, 80, 128, 3, 8},     {256, 255, 0, 1, 8},     {256, 32, 3072, 8, 64},    {128, 32, 1280, 16, 64},
           {128, 32, 1408, 16, 100}}) {
    const Occupancy result = fit("h100", c.threads, c.registers, c.shared_bytes);
    EXPECT_EQ(result.blocks_per_sm, c.blocks) << c.threads << " threads, " << c.shared_bytes << " bytes";
    EXPECT_EQ(result.carveout, c.carveout_kib * kKiB) << c.threads << " threads, " << c.shared_bytes << " bytes";
  }
}

TEST(Occupancy, FillLimitsReplaceTheDriversRule) {
  const Gpu gpu = load_gpu("l4", {"shared.fill_limits=[0, 1KiB, 2KiB, 3KiB, 6KiB, 100KiB]"}).gpu;
  // Six blocks of 1 KiB.
  EXPECT_EQ(occupancy(gpu, {.grid = {1}, .block = {256}}).carveout, 64 * kKiB);
  EXPECT_EQ(occupancy(load_gpu("l4", {"shared.fill_limits=[]"}).gpu, {.grid = {1}, .block = {256}}).carveout, 8 * kKiB);
}

TEST(Occupancy, KeplerSplits64KibThreeWays) {
  EXPECT_EQ(fit("k40", 256, 0, 0).l1_bytes, 16 * kKiB);
  EXPECT_EQ(fit("k40", 256, 0, 0, {CacheConfig::kEqual}).l1_bytes, 32 * kKiB);
  EXPECT_EQ(fit("k40", 256, 0, 0, {CacheConfig::kPreferL1}).l1_bytes, 48 * kKiB);
}

TEST(Occupancy, APreferenceIsRaisedToWhatOneBlockNeeds) {
  const Occupancy result = fit("h100", 256, 0, 20 * kKiB, {CacheConfig::kPreferL1});
  EXPECT_EQ(result.carveout, 32 * kKiB);
  EXPECT_THAT(result, Holds(1, OccupancyLimit::kSharedMemory));
  EXPECT_EQ(fit("h100", 256, 0, 0, {.bytes = 65 * kKiB}).carveout, 100 * kKiB);
}

TEST(Occupancy, MaxwellsL1IsApartFromSharedMemory) {
  EXPECT_EQ(fit("gtx980", 256, 0, 0).l1_bytes, fit("gtx980", 256, 0, 48 * kKiB).l1_bytes);
}

TEST(Occupancy, ATraceFromALargerGpuRunsOneBlockAtATime) {
  const Launch recorded{.block = {1024}, .registers = 72, .shared_bytes = 200 * kKiB, .gpu = "sm_90"};
  EXPECT_EQ(occupancy(load_gpu("k40").gpu, recorded).blocks_per_sm, 1);
}

TEST(Occupancy, ABlockThatCannotFitIsRefusedWithTheReason) {
  using testing::HasSubstr;
  using testing::ThrowsMessage;
  EXPECT_THAT([] { fit("k40", 256, 0, 49153); }, ThrowsMessage<InputError>(HasSubstr("the limit is 49,152")));
  EXPECT_THAT([] { fit("h100", 1024, 72, 0); }, ThrowsMessage<InputError>(HasSubstr("72 registers")));
}

}  // namespace
}  // namespace warpsim
