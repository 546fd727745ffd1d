// Verdicts and causes. The kernel copies 4 MiB, and each test supplies the counters of one mishap.
#include <gmock/gmock.h>

#include <algorithm>

#include "sim/arch/gpu_config.hpp"
#include "sim/validate/validation.hpp"
#include "tests/support/scripted_workload.hpp"

namespace warpsim::validate {
namespace {

constexpr double kWarps = 32768, kSectors = 4 * kWarps;
constexpr const char* kLoadRequests = "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum";
constexpr const char* kLoadSectors = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum";
constexpr const char* kLocalSectors = "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum";

/// Each warp loads 128 bytes, `loads` times over, passes them through shared memory and stores them.
test::ScriptedWorkload copy_workload(unsigned loads) {
  Launch launch{.name = "copy", .grid = {4096}, .block = {256}, .shared_bytes = 1024};
  launch.sites = {{}, {.space = Space::kShared}, {.op = Operation::kStore}};
  return {launch, [loads](test::Script& script, std::uint64_t block, unsigned warp) {
            const Address offset = (block * 8 + warp) * kLineBytes;
            for (unsigned i = 0; i < loads; ++i) script.access(0, kGiB + offset, 4).wait();
            script.access(1, warp * kLineBytes, 4).access(2, 2 * kGiB + offset, 4);
          }};
}

class CopyKernel : public testing::Test {
 protected:
  /// Each counter's verdict and cause: `mismatch: ECC`.
  std::vector<std::string> judge(const std::string& gpu, const std::map<std::string, double>& counters) {
    for (const auto& [name, value] : counters) measured.readings[name] = {value};
    Validator validator(load_gpu(gpu, overrides).gpu, options);
    const test::ScriptedWorkload workload = copy_workload(loads);
    result = validator.judge(workload, measured, validator.simulate(workload, measured));
    std::vector<std::string> verdicts;
    verdicts.reserve(result.comparisons.size());
    for (const Comparison& one : result.comparisons) {
      verdicts.push_back(std::string(name_of(one.verdict)) + (one.cause.empty() ? "" : ": ") + std::string(one.cause));
    }
    measured.readings.clear();
    return verdicts;
  }

  MeasuredKernel measured;
  Validator::Options options;
  std::vector<std::string> overrides;
  unsigned loads = 1;
  KernelValidation result;
};

using testing::Contains;
using testing::ElementsAre;

TEST_F(CopyKernel, CountsFromAddressesMustBeEqual) {
  EXPECT_THAT(judge("v100", {{kLoadSectors, kSectors}}), ElementsAre("equal"));
  EXPECT_EQ(result.outcome(), Outcome::kPass);
  EXPECT_THAT(judge("v100", {{kLoadSectors, kSectors + 1}}), ElementsAre("mismatch: multi-pass noise"));
  EXPECT_EQ(result.outcome(), Outcome::kMismatch);
  EXPECT_THAT(judge("v100", {{kLoadSectors, 5 * kWarps}}), ElementsAre("mismatch: other addresses"));
}

TEST_F(CopyKernel, MeasuredInstructionFetchesAreTakenOffAndNeedNoRoom) {
  const char *const merged = "lrc__lts2lrc_sectors_op_read.sum", *const fetched = "lts__t_sectors_srcunit_gcc.sum";
  EXPECT_THAT(judge("h100", {{merged, kSectors + 17'900}}), ElementsAre("mismatch: instruction fetches"));
  EXPECT_THAT(judge("h100", {{merged, kSectors + 17'900}, {fetched, 17'900}}), ElementsAre("equal"));
  EXPECT_THAT(result.notes, Contains(testing::HasSubstr("taken off")));
  EXPECT_THAT(judge("h100", {{merged, kSectors + 16'500}}), ElementsAre("within: instruction fetches"));
  EXPECT_THAT(judge("h100", {{merged, kSectors + 16'500}, {fetched, 0}}), ElementsAre("mismatch"));
  // Both partitions miss on each sector of code.
  EXPECT_THAT(judge("h100", {{"dram__sectors_read.sum", kSectors + 2000},
                             {"lts__t_sectors_srcunit_gcc_lookup_miss.sum", 4000}}),
              ElementsAre("equal"));
}

TEST_F(CopyKernel, L2sTotalHasRoomForMeasuredFetchesWhereTheBackgroundIsSmall) {
  overrides = {"l2.partitions=1", "l2.background_sectors=0"};
  const char *const total = "lts__t_sectors.sum", *const fetched = "lts__t_sectors_srcunit_gcc.sum";
  // A tenth of the 302,144 measured, and 1,024, are allowed in any case.
  EXPECT_THAT(judge("h100", {{total, 2 * kSectors + 40'000}}), ElementsAre(testing::StartsWith("mismatch")));
  EXPECT_THAT(judge("h100", {{total, 2 * kSectors + 40'000}, {fetched, 8000}}),
              ElementsAre(testing::StartsWith("mismatch")));
  EXPECT_THAT(judge("h100", {{total, 2 * kSectors + 40'000}, {fetched, 9000}}),
              ElementsAre(testing::StartsWith("within")));
}

TEST_F(CopyKernel, ModelledCountsMayBeATenthOff) {
  const char* const reads = "lts__t_sectors_srcunit_tex_op_read.sum";
  EXPECT_THAT(judge("v100", {{reads, 1.09 * kSectors}}), ElementsAre("within"));
  EXPECT_THAT(judge("v100", {{reads, 1.2 * kSectors}}), ElementsAre("mismatch"));
  options.tolerance_scale = 0.5;
  EXPECT_THAT(judge("v100", {{reads, 1.09 * kSectors}}), ElementsAre("mismatch"));
}

TEST_F(CopyKernel, TimeShapeAndIdleCountersAloneAreNoPass) {
  judge("v100", {{"gpu__time_duration.sum", 1e4}, {"launch__grid_size", 4096}, {kLocalSectors, 0}});
  EXPECT_EQ(result.outcome(), Outcome::kNothingCompared);
}

TEST_F(CopyKernel, OtherRequestCountsMeanAnotherLaunch) {
  EXPECT_THAT(judge("v100", {{kLoadRequests, 2 * kWarps}, {"dram__sectors_read.sum", 2 * kSectors}}),
              testing::Each("mismatch: another launch"));
  EXPECT_TRUE(result.is_another_launch());
}

TEST_F(CopyKernel, FewerDramReadsMeanWarmCachesUnlessTheyWereFlushed) {
  EXPECT_THAT(judge("v100", {{"dram__sectors_read.sum", 20}}), ElementsAre("mismatch: warm caches"));
  options.known_cold = true;
  EXPECT_THAT(judge("v100", {{"dram__sectors_read.sum", 20}}), ElementsAre("mismatch"));
}

TEST_F(CopyKernel, ASecondLoadThatHitsOnKeplerMeansDlcmCa) {
  loads = 2;
  EXPECT_THAT(judge("k40", {{"l1_cache_global_hit_rate", 50}}), ElementsAre("mismatch: different -dlcm"));
  EXPECT_THAT(result.causes.at(0).explanation, testing::HasSubstr("--dlcm ca"));
  EXPECT_THAT(judge("k40", {{"l1_cache_global_hit_rate", 95}}), ElementsAre("mismatch"));
}

TEST_F(CopyKernel, ExtraLocalTrafficIsSpillsOrWithManyMoreInstructionsADebugBuild) {
  EXPECT_THAT(judge("v100", {{kLocalSectors, kSectors}}), ElementsAre("mismatch: spills"));
  EXPECT_THAT(judge("v100", {{kLocalSectors, kSectors}, {"smsp__inst_executed.sum", 500 * kWarps}}),
              Contains("mismatch: debug build"));
}

TEST_F(CopyKernel, ManyMoreInstructionsThatAreMostlyLocalAccessesAreSpills) {
  // The shares are those of an optimised kernel with 40 sums in 24 registers, on an H100.
  judge("h100", {{"l1tex__t_requests_pipe_lsu_mem_local_op_ld.sum", 349 * kWarps},
                 {"l1tex__t_requests_pipe_lsu_mem_local_op_st.sum", 344 * kWarps},
                 {"smsp__inst_executed.sum", 1100 * kWarps}});
  EXPECT_THAT(result.causes, ElementsAre(testing::Field(&Cause::name, "spills")));
}

TEST_F(CopyKernel, WhatARecordingCouldNotSeeIsNoMismatch) {
  measured.unseen = {{"l1tex__t_requests_pipe_lsu_mem_local_op_st.sum", kWarps}};
  EXPECT_THAT(judge("v100", {{kLoadSectors, kSectors}, {kLocalSectors, kSectors}}),
              ElementsAre("equal", "unseen: unseen requests"));
  EXPECT_EQ(result.outcome(), Outcome::kPass);
  judge("v100", {{kLoadSectors, 2 * kSectors}});
  EXPECT_EQ(result.outcome(), Outcome::kMismatch);
}

TEST_F(CopyKernel, DramWritesDependOnWhatIsStillInL2) {
  // All 4 MiB fit in L2, so the model writes nothing back.
  EXPECT_THAT(judge("h100", {{"dram__sectors_write.sum", kSectors}}),
              ElementsAre("mismatch: written data still in L2"));
}

TEST_F(CopyKernel, HalfAsManyLookUpsAgainAreCrossings) {
  overrides = {"l2.partitions=1", "l2.background_sectors=0"};
  EXPECT_THAT(judge("h100", {{"lts__t_sectors.sum", 1.5 * 2 * kSectors}}),
              ElementsAre("mismatch: partition crossings"));
}

TEST_F(CopyKernel, AFewThousandExtraSectorsAreNotTheKernels) {
  EXPECT_THAT(judge("v100", {{"lts__t_sectors.sum", 2 * kSectors + 15'000}}),
              ElementsAre("within: traffic that is not the kernel's"));
}

TEST_F(CopyKernel, AFewConflictsWithoutAnyInTheAddressesAreArbitration) {
  EXPECT_THAT(judge("v100", {{"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum", 1000}}),
              ElementsAre("within: bank arbitration"));
  EXPECT_THAT(judge("v100", {{"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum", 31 * kWarps}}),
              ElementsAre("mismatch"));
}

TEST_F(CopyKernel, EccInflatesDramReads) {
  overrides = {"dram.ecc_overhead=0"};
  EXPECT_THAT(judge("k40", {{"dram_read_transactions", 1.25 * kSectors}, {"ecc_transactions", kSectors / 4}}),
              Contains("mismatch: ECC"));
}

TEST_F(CopyKernel, WithTheRightAddressesAnUnexplainedGapIsTheModels) {
  EXPECT_THAT(judge("v100", {{kLoadSectors, kSectors}, {"lts__t_sectors_srcunit_tex_op_write.sum", kSectors / 2}}),
              ElementsAre("equal", "mismatch: the cache model"));
}

TEST_F(CopyKernel, ARateOverAHundredPercentIsNoise) {
  EXPECT_THAT(judge("v100", {{"lts__t_sector_hit_rate.pct", 104}}), ElementsAre("mismatch: multi-pass noise"));
}

TEST_F(CopyKernel, ACopysL2HitsAreWritesCrossingsAndBackgroundButNoReuse) {
  judge("h100", {});
  EXPECT_EQ(result.l2_hits.reuse, 0);
  EXPECT_EQ(result.l2_hits.writes, kSectors);
  EXPECT_NEAR(result.l2_hits.crossings, kSectors / 2, kSectors / 50);  // half of the writes have their home elsewhere
  EXPECT_EQ(result.l2_hits.background, load_gpu("h100").gpu.l2.background_sectors);
}

}  // namespace
}  // namespace warpsim::validate
