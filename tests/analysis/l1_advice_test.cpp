// The causes of a low L1 hit rate, and the findings that need sites which no pattern can have.
#include <gmock/gmock.h>

#include <stdexcept>

#include "tests/analysis/simulated.hpp"
#include "tests/support/scripted_workload.hpp"

namespace warpsim::test {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

Finding finding_of(FindingKind kind, const std::vector<Finding>& advice) {
  std::string messages;
  for (const Finding& finding : advice) {
    if (finding.kind == kind) return finding;
    messages += '\n' + finding.message();
  }
  throw std::runtime_error("no finding of that kind among:" + messages);
}

/// Each of 60 blocks reads the same table eight times.
std::string rereading(int kib, const std::string& load = "t[i + threadIdx.x]") {
  return "const int N = 256 * " + std::to_string(kib) + "; launch grid(60), block(1024); float t[N];" +
         "for (int pass = 0; pass < 8; ++pass) for (int i = 0; i < N; i += 1024) " + load + ";";
}

Simulated on_kepler_with_l1(const std::string& pattern) {
  return Simulated(pattern, load_gpu("k40").gpu, {.threads = 1, .default_loads = CacheOperator::kAll});
}

TEST(L1Advice, NamesTheWayIntoACacheThatThisGpuHas) {
  const auto change = [](const char* gpu) {
    return finding_of(FindingKind::kL1Bypassed, Simulated(rereading(4), load_gpu(gpu).gpu).advice()).change;
  };
  EXPECT_THAT(change("k40"), HasSubstr("-dlcm=ca"));
  EXPECT_THAT(change("k20"), HasSubstr("__ldg"));
  EXPECT_THAT(Simulated(rereading(4), load_gpu("gtx680").gpu).advice(), IsEmpty());
}

TEST(L1Advice, BlamesTheInstructionThatBypassesL1) {
  const Finding finding =
      finding_of(FindingKind::kL1Bypassed, Simulated(rereading(4, "__ldcg(&t[i + threadIdx.x])")).advice());
  EXPECT_THAT(finding.problem, HasSubstr("`.cg`"));
  // Each block has an SM to itself, and would read the table from L2 once instead of eight times.
  EXPECT_EQ(finding.effects.at(0).before, 60 * 8 * 4096);
  EXPECT_EQ(finding.effects.at(0).after, 60 * 4096);
}

TEST(L1Advice, AsksForTheSplitInWhichTheTableFits) {
  EXPECT_THAT(finding_of(FindingKind::kL1Split, on_kepler_with_l1(rereading(40)).advice()).problem,
              HasSubstr("it has 16 KiB, and 48 KiB would fit"));
}

TEST(L1Advice, LeavesTheSplitAloneWhenSharedMemoryNeedsIt) {
  EXPECT_THAT(on_kepler_with_l1("__shared__ float s[5000];" + rereading(40) + "s[lane];").advice(), IsEmpty());
}

TEST(L1Advice, UndoesAPreferenceForSharedMemoryThatTheKernelDoesNotUse) {
  const Simulated run(rereading(64), load_gpu("h100").gpu, {.threads = 1, .carveout = {CacheConfig::kPreferShared}});
  const Effect reads = finding_of(FindingKind::kL1Split, run.advice()).effects.at(0);
  EXPECT_NEAR(reads.after, 60 * 64 * 1024, 0.1 * 60 * 64 * 1024);
}

TEST(L1Advice, SuggestsATextureForAWalkDownColumns) {
  // A sector of a texture holds two rows, and a sector of linear memory one.
  const Simulated run(
      "launch grid(256), block(256); float a[512][4096];"
      "a[threadIdx.x + blockIdx.x % 2 * 256][blockIdx.x / 2 * 32];");
  const Effect reads = finding_of(FindingKind::kSuitsTexture, run.advice()).effects.at(0);
  EXPECT_EQ(reads.after, reads.before / 2);
}

TEST(L1Advice, BypassesAnL1ThatFetchesWholeLinesForSparseLoads) {
  const Simulated run = on_kepler_with_l1("launch grid(64), block(256); float a[16384 * 32]; a[32 * tid];");
  const Effect reads = finding_of(FindingKind::kSparseLoads, run.advice()).effects.at(0);
  EXPECT_EQ(reads.before, 16384 * 128);
  EXPECT_EQ(reads.after, 16384 * 32);
}

std::vector<Finding> advice_on(const ScriptedWorkload& workload) {
  const Gpu gpu = teaching_gpu();
  const SimulationOptions options = {.threads = 1};
  return advise({gpu, options, workload, Simulator(gpu, options).run(workload)});
}

/// One warp reads four lines eight times, and between the passes spills this many registers, a line each.
ScriptedWorkload spilling(unsigned registers) {
  return {{.grid = {1},
           .block = {32},
           .registers = 32,
           .local_bytes = 4 * registers,
           .sites = {{.line = 3}, {.space = Space::kLocal, .op = Operation::kStore, .line = 7, .spill = true}}},
          [registers](Script& script, std::uint64_t, unsigned) {
            for (int pass = 0; pass < 8; ++pass) {
              for (unsigned line = 0; line < 4; ++line) script.access(0, kMiB + line * kLineBytes, 4);
              for (unsigned word = 0; word < registers; ++word) script.access(1, 4 * word, 0);
            }
          }};
}

TEST(L1Advice, TellsSpillsThatCrowdL1FromSpillsThatFit) {
  const std::vector<Finding> fitting = advice_on(spilling(4)), crowding = advice_on(spilling(8));
  ASSERT_EQ(fitting.size(), 1);
  EXPECT_THAT(finding_of(FindingKind::kSpills, fitting).change, HasSubstr("36 registers"));
  ASSERT_EQ(crowding.size(), 1);
  EXPECT_EQ(finding_of(FindingKind::kSpillsCrowdL1, crowding).line, 7);
  EXPECT_EQ(crowding[0].effects.at(0).after, 4 * kLineBytes);
}

TEST(Advice, IgnoresSitesWhoseAddressesArePlaceholders) {
  const auto strided = [](bool placeholder) {
    return ScriptedWorkload({.grid = {1}, .block = {32}, .sites = {{.placeholder = placeholder}}},
                            [](Script& script, std::uint64_t, unsigned) { script.access(0, kMiB, 128); });
  };
  EXPECT_EQ(finding_of(FindingKind::kUncoalesced, advice_on(strided(false))).effects.at(0).after, 4);
  EXPECT_THAT(advice_on(strided(true)), IsEmpty());
}

TEST(Advice, ABulkLoadIsAlignedWithItsTileButNeverSentThroughL1) {
  const Launch launch{.name = "k",
                      .grid = {2048},
                      .block = {1},
                      .sites = {{.cache = CacheOperator::kBulk, .width = kBulkUnitBytes}},
                      .allocations = {{"in", Space::kGlobal, kGiB, 8 * kKiB}}};
  const ScriptedWorkload workload(launch, [](Script& script, std::uint64_t, unsigned) {
    for (Address base = kGiB + 16; base < kGiB + 4 * kKiB; base += 512) script.access(0, base, kBulkUnitBytes);
  });
  const Gpu gpu = load_gpu("h100").gpu;
  const SimulationOptions options{.threads = 1};
  const KernelResult result = Simulator(gpu, options).run(workload);
  const std::vector<Finding> advice = advise({gpu, options, workload, result});
  ASSERT_EQ(advice.size(), 1);
  EXPECT_THAT(advice[0].message(),
              HasSubstr("20 sectors a request where 16 would do: misaligned, since the global and"));
}

}  // namespace
}  // namespace warpsim::test
