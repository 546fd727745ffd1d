// What the profilers print for accesses small enough to work out by hand.
#include <gmock/gmock.h>

#include "sim/arch/gpu_config.hpp"
#include "sim/core/error.hpp"
#include "sim/metrics/catalogue.hpp"
#include "sim/metrics/check.hpp"
#include "sim/metrics/cost.hpp"
#include "tests/support/profiles.hpp"

namespace warpsim {
namespace {

using test::profile_of;
using testing::HasSubstr;
using testing::Optional;

const Site kFloatLoad, kFloatStore{.op = Operation::kStore}, kCachedLoad{.cache = CacheOperator::kAll};
const Site kSharedLoad{.space = Space::kShared};

TEST(Transactions, OneCoalescedLoadCountsOneEightOrFour) {
  EXPECT_EQ(metric_value("gld_transactions", profile_of("k40", {{kFloatLoad}})), 1);
  EXPECT_EQ(metric_value("gld_transactions", profile_of("gtx980", {{kFloatLoad}})), 8);
  EXPECT_EQ(metric_value("gld_transactions", profile_of("v100", {{kFloatLoad}})), 4);
}

TEST(TagStage, TakesFourLinesACycleWhateverTheBankConflicts) {
  // As load4_stride4, load4_stride8 and load4_stride32 measure on an H100.
  const auto wavefronts = [](const Profile& profile) {
    return metric_value("l1tex__t_output_wavefronts_pipe_lsu_mem_global_op_ld.sum", profile);
  };
  EXPECT_EQ(wavefronts(profile_of("h100", {{kFloatLoad, 16}})), 1);
  EXPECT_EQ(wavefronts(profile_of("h100", {{kFloatLoad, 32}})), 2);
  EXPECT_EQ(wavefronts(profile_of("h100", {{kFloatLoad, 128}})), 8);
  EXPECT_EQ(wavefronts(profile_of("h100", {{kFloatLoad, 4}, {kFloatLoad, 128}})), 1 + 8);
}

TEST(TagStage, CountsEachWordOfALocalAccessAsARequest) {
  // As generic_pointers measures, with 16-byte stores.
  const Profile profile = profile_of("h100", {{{.space = Space::kLocal, .op = Operation::kStore, .width = 16}, 0}});
  EXPECT_EQ(metric_value("l1tex__t_requests_pipe_lsu_mem_local_op_st.sum", profile), 4);
  EXPECT_EQ(metric_value("smsp__inst_executed_op_local_st.sum", profile), 1);
}

TEST(Shared, AWarpGroupsOperandsAreOnlyInTheTotalOfWavefronts) {
  // As triton_matmul measures on an H100.
  const Site rows{.space = Space::kShared, .op = Operation::kMatrixLoad, .width = 16};
  Site operand = rows;
  operand.warpgroup = true;
  const Profile profile = profile_of("h100", {{rows, 16}, {operand, 16}});
  EXPECT_EQ(metric_value("smsp__inst_executed_op_ldsm.sum", profile), 1);
  EXPECT_EQ(metric_value("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum", profile), 4);
  EXPECT_EQ(metric_value("l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", profile), 8);
}

TEST(Prefetches, AreOnlyInTheTotalsOfL2AndDram) {
  // As prefetch_then_plain measures on an H100.
  const Profile profile = profile_of("h100", {{{.hints = {.prefetch = true}}, 128}});
  for (const char* name : {"l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", "l1tex__t_sectors.sum",
                           "memory_l2_theoretical_sectors_global", "lrc__lts2lrc_sectors_op_read.sum",
                           "lts__t_sectors_srcunit_tex_op_read.sum", "lts__t_sectors_srcunit_ltcfabric_op_read.sum"}) {
    EXPECT_EQ(metric_value(name, profile), 0) << name;
  }
  EXPECT_GE(metric_value("lts__t_sectors_lookup_miss.sum", profile), 32 * 4);
  EXPECT_EQ(metric_value("dram__sectors_read.sum", profile), 32 * 4);
}

TEST(Efficiency, KeplerChargesACachedLoadForTheWholeLine) {
  // 4 bytes from each of 32 lines: 4 of 32 bytes past L1, and 4 of 128 through it.
  EXPECT_EQ(metric_value("gld_efficiency", profile_of("k40", {{kFloatLoad, 128}})), 12.5);
  EXPECT_EQ(metric_value("gld_efficiency", profile_of("k40", {{kCachedLoad, 128}})), 3.125);
}

TEST(Efficiency, LanesThatShareAWordAskForItOnce) {
  EXPECT_EQ(metric_value("gld_efficiency", profile_of("v100", {{kFloatLoad, 0}})), 100.0 * 4 / 32);
}

TEST(Efficiency, KeplersWideBanksAreHalfUsedByFloats) {
  EXPECT_EQ(metric_value("shared_efficiency", profile_of("k40", {{kSharedLoad}})), 50);
  EXPECT_EQ(metric_value("shared_efficiency", profile_of("gtx980", {{kSharedLoad}})), 100);
}

TEST(ReadOnly, KeplerCountsItApartFromGlobalLoads) {
  const Profile profile = profile_of("k40", {{{.cache = CacheOperator::kReadOnly}}});
  EXPECT_EQ(metric_value("gld_transactions", profile), 0);
  EXPECT_EQ(metric_value("nc_l2_read_transactions", profile), 4);
  EXPECT_EQ(metric_value("l2_l1_read_transactions", profile), 0);
}

TEST(Replays, AreTransactionsBeyondRequestsOverInstructions) {
  // 32 lines for one request are 31 replays: with 9 instructions executed, 40 are issued.
  Profile profile = profile_of("k40", {{kFloatLoad, 128}});
  profile.result.instructions = 9;
  EXPECT_EQ(metric_value("inst_issued", profile), 40);
  EXPECT_DOUBLE_EQ(metric_value("replay_overhead", profile), 31.0 / 40);
  EXPECT_DOUBLE_EQ(metric_value("inst_replay_overhead", profile), 31.0 / 9);
}

TEST(L1HitRate, CountsLoadsThatBypassItAsMisses) {
  // 4 sectors miss, the same 4 hit, and 8 go past.
  const Profile profile = profile_of("a100", {{kFloatLoad}, {kFloatLoad}, {{.cache = CacheOperator::kGlobal}, 8}});
  EXPECT_EQ(metric_value("l1tex__t_sector_hit_rate.pct", profile), 100.0 * 4 / 16);
}

TEST(L2HitRate, IncludesTrafficThatIsNotTheKernelsAsTheProfilersDoes) {
  Profile profile = profile_of("v100", {{kFloatLoad}});
  profile.result.background.l2_sectors = 12;
  EXPECT_EQ(metric_value("lts__t_sectors.sum", profile), 16);
  EXPECT_EQ(metric_value("lts__t_sector_hit_rate.pct", profile), 75);
  EXPECT_EQ(metric_value("l2_own_hit_rate", profile), 0);
}

TEST(Utilisation, IsARateInTenthsOfThePeakRoundedUp) {
  KernelResult result{.launch = {.sites = {kFloatLoad}}, .sites = {{.traffic = {.dram_reads = 63'000'000 / 32}}}};
  const Gpu m2000 = load_gpu("m2000").gpu;
  // 63 MB in 6.3 ms is 10 GB/s of 105.8, and the same bytes in 0.7 ms are 90 GB/s.
  EXPECT_DOUBLE_EQ(metric_value("dram_read_throughput", {m2000, result, 6.3e6}), 10e9);
  EXPECT_EQ(metric_value("dram_utilization", {m2000, result, 6.3e6}), 1);
  EXPECT_EQ(metric_value("dram_utilization", {m2000, result, 0.7e6}), 9);
  EXPECT_EQ(metric_value("sysmem_utilization", {m2000, result, 0.7e6}), 0);
}

TEST(Cost, IsInWhatTheHardwareMoves) {
  // Stride 2: 8 sectors for 4, or 2 whole lines for 1, or 2 passes for 1.
  const Profile kepler = profile_of("k40", {{kFloatLoad, 8}, {kCachedLoad, 8}});
  const std::vector<SiteTotal> sites = totals_by_site(kepler);
  EXPECT_EQ(sites[0].cost.unit, "sector");
  EXPECT_EQ(sites[1].cost.unit, "line");
  EXPECT_EQ(sites[0].cost.wasted_bytes(), 128);
  EXPECT_EQ(sites[1].cost.wasted_bytes(), 128);
  const Cost shared = totals_by_site(profile_of("v100", {{kSharedLoad, 8}}))[0].cost;
  EXPECT_EQ(shared.unit, "wavefront");
  EXPECT_EQ(shared.wasted_bytes(), 128);
}

TEST(Cost, ArraysTotalTheirSitesAndSpillsStandApart) {
  const Profile profile = profile_of(
      "v100",
      {{kFloatLoad}, {kFloatStore, 8}, {{.space = Space::kLocal}, 0}, {{.space = Space::kLocal, .spill = true}, 0}});
  const std::vector<GroupTotal> arrays = totals_by_array(profile);
  ASSERT_EQ(arrays.size(), 3U);
  EXPECT_EQ(arrays[0].name, "data");
  EXPECT_EQ(arrays[0].bytes, 128 + 256);
  EXPECT_EQ(arrays[1].name, "(local)");
  EXPECT_EQ(arrays[2].name, "(spills)");
}

TEST(Check, FailsWithTheValuesBehindIt) {
  const Profile strided = profile_of("v100", {{kFloatLoad, 8}});
  EXPECT_THAT(Check("gld_efficiency<80", strided.gpu).failure(strided), Optional(HasSubstr("gld_efficiency is 50.0%")));
  EXPECT_EQ(Check("gld_efficiency < 50%", strided.gpu).failure(strided), std::nullopt);
  EXPECT_THROW(Check("gld_efficiency", strided.gpu), InputError);
  EXPECT_THROW(Check("nc_gld_efficiency < 1", strided.gpu), InputError);
}

TEST(Check, AKernelWithoutLoadsHasNoLoadEfficiencyToFail) {
  const Profile stores = profile_of("v100", {{kFloatStore}});
  EXPECT_EQ(metric_value("gld_efficiency", stores), 0);
  EXPECT_EQ(Check("gld_efficiency<80 || shared_efficiency<80", stores.gpu).failure(stores), std::nullopt);
  EXPECT_NE(Check("gld_transactions==0", stores.gpu).failure(stores), std::nullopt);
}

}  // namespace
}  // namespace warpsim
