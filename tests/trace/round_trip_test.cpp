// The binary form, and writing either form: what is read back is what was written.
#include <random>

#include "sim/core/text_file.hpp"
#include "sim/trace/write.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/scripted_workload.hpp"
#include "tests/trace/replayed.hpp"

namespace warpsim::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string written(const std::vector<const Workload*>& workloads, TraceForm form) {
  const TraceFolder folder;
  TraceWriter writer(folder.path("out"), form);
  for (const Workload* const workload : workloads) writer.add(*workload, run_warp_by_warp);
  writer.commit();
  return read_file(folder.path("out"));
}

Workloads every_field() { return read_all(source_path("tests/trace/stored/every_field.txt")); }
std::string version_1_file() { return read_file(source_path("tests/trace/stored/version_1.wtrace")); }

void expect_every_field(const Workloads& read) {
  const Workloads original = every_field();
  ASSERT_EQ(read.size(), 2);
  EXPECT_EQ(everything_in(*read[0]), everything_in(*original[0]));
  EXPECT_EQ(steps_of(*read[1]), steps_of(*original[1]));
}

TEST(RoundTrip, BothFormsKeepEveryFieldOfSeveralLaunches) {
  const Workloads original = every_field();
  for (const TraceForm form : {TraceForm::kBinary, TraceForm::kText}) {
    expect_every_field(launches_in(written({original[0].get(), original[1].get()}, form)));
  }
}

TEST(RoundTrip, BothFormsKeepTheMarkOfAWarpGroupsOperand) {
  const Workloads original = launches_in(
      "warpsim-trace 1\nkernel k grid=1,1,1 block=32,1,1\nsite 0 ldmatrix shared width=16 warpgroup\n"
      "block 0\nwarp 0\n@0 0x0 stride=16\n");
  for (const TraceForm form : {TraceForm::kBinary, TraceForm::kText})
    EXPECT_TRUE(launches_in(written({original.at(0).get()}, form)).at(0)->launch().sites.at(0).warpgroup);
}

TEST(RoundTrip, BothFormsKeepHintsWhichAlsoTellTypedSitesApart) {
  const Workloads original = launches_in(
      "warpsim-trace 1\nkernel k grid=1,1,1 block=32,1,1\nblock 0\n"
      "load 0\nload 0 fetch=256 l1=no_allocate\nload 0 prefetch=l2\n");
  for (const TraceForm form : {TraceForm::kBinary, TraceForm::kText}) {
    const std::vector<Site> sites = launches_in(written({original.at(0).get()}, form)).at(0)->launch().sites;
    EXPECT_EQ(sites.at(0).hints, CacheHints{});
    EXPECT_EQ(sites.at(1).hints, (CacheHints{.l2_fetch = 256, .l1 = L1Priority::kNoAllocate}));
    EXPECT_EQ(sites.at(2).hints, CacheHints{.prefetch = true});
  }
}

TEST(BinaryForm, AFileOfVersion1StillReads) {
  const Workloads read = launches_in(version_1_file());
  expect_every_field(read);
  EXPECT_EQ(read.at(0)->launch().sources.at("first.cu"), "// two lines, a tab\tand no end\nx = in[i];");
  EXPECT_THAT(steps_of(*read.at(0), 3, 1),
              ElementsAre("increment shared 4: 0x4+0", "reduction global 8: 0x7f0000100000+8"));
}

/// Many short blocks, which fill several pages, and a few long warps, which need several chunks.
ScriptedWorkload random_workload() {
  Launch launch{.name = "random", .grid = {400}, .block = {64}};
  launch.sites.resize(40, {.width = 8});
  return {launch, [](Script& script, std::uint64_t block, unsigned warp) {
            std::mt19937_64 random(block * 2 + warp);
            const auto address = [&](unsigned /*lane*/ = 0) { return (Address{1} << 40) + random() % (1 << 30) * 8; };
            for (std::uint64_t left = block % 150 == 7 ? 200 : random() % 4; left > 0; --left) {
              const auto site = static_cast<std::uint32_t>(random() % 40);
              const auto mask = random() % 2 == 0 ? kAllLanes : static_cast<LaneMask>(random());
              if (random() % 2 == 0) {
                script.access(site, each_lane(address), mask);
              } else {
                script.access(site, address(), static_cast<std::int64_t>(random() % 9) * 8 - 32, mask);
              }
              if (random() % 30 == 0) script.wait();
            }
          }};
}

TEST(RoundTrip, ARandomWorkloadComesBackBurstForBurst) {
  const ScriptedWorkload original = random_workload();
  const std::string expected = everything_in(original);
  for (const TraceForm form : {TraceForm::kBinary, TraceForm::kText}) {
    const auto read = launch_in(written({&original}, form));
    EXPECT_TRUE(everything_in(*read) == expected);
    EXPECT_EQ(steps_of(*read, 307, 1), steps_of(original, 307, 1)) << "a block can be opened without those before it";
  }
}

TEST(BinaryForm, AnyChangedByteIsNoticed) {
  const std::string whole = version_1_file();
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] = static_cast<char>(changed[at] ^ 1 << at % 8);
    EXPECT_THAT(error_in(changed, {.threads = 1}), HasSubstr("error: ")) << at;
  }
}

TEST(BinaryForm, AnyTruncationIsNoticed) {
  const std::string whole = version_1_file();
  for (std::size_t size = 6; size < whole.size(); size += 7) {
    EXPECT_THAT(error_in(whole.substr(0, size), {.threads = 1}), HasSubstr("truncated")) << size;
  }
}

TEST(BinaryForm, ALaterVersionAsksForANewerProgram) {
  std::string later = version_1_file();
  later[8] = 2;
  EXPECT_THAT(error_in(later), HasSubstr("format version 2, and this warpsim reads up to 1"));
}

}  // namespace
}  // namespace warpsim::test
