// Calibration, against counters worked out by hand. docs/calibrating.md runs it on those of an H200.
#include "sim/validate/calibration/calibrate.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "sim/core/output_file.hpp"
#include "sim/core/process.hpp"
#include "sim/core/scratch_folder.hpp"
#include "sim/validate/calibration/probe_program.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/scripted_workload.hpp"

namespace warpsim::calibration {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string value_of(const Calibration& calibration, const std::string& key) {
  const auto found = std::ranges::find(calibration.changes, key, &Setting::key);
  return found == calibration.changes.end() ? "unchanged" : found->value;
}

/// 1,024 warps whose lanes each read a sector of a line of their own: 32,768 sectors.
Probe strided_probe(const std::map<std::string, double>& counters) {
  return {{.fits = "l2.fetch", .counters = counters},
          std::make_unique<test::ScriptedWorkload>(
              Launch{.grid = {1024}, .block = {32}, .sites = {Site{}}},
              [](test::Script& script, std::uint64_t block, unsigned) { script.access(0, 4096 * block, 128); })};
}

Calibration calibrated_to(const std::map<std::string, double>& counters) {
  std::vector<Probe> probes;
  probes.push_back(strided_probe(counters));
  return calibrate("volta", {}, probes, 1, [](double) {});
}

TEST(Calibrate, ReadsTheDeviceAndIgnoresOneLaunchsOddClock) {
  std::vector<Probe> probes;
  for (const auto& [nanoseconds, cycles] : {std::pair{1e5, 1.5e5}, {2e5, 3e5}, {4e5, 7e5}}) {
    probes.push_back(strided_probe({{"gpu__time_duration.sum", nanoseconds},
                                    {"sm__cycles_elapsed.max", cycles},
                                    {"device__attribute_multiprocessor_count", 72}}));
  }
  const Calibration calibration = calibrate("volta", {}, probes, 1, [](double) {});
  EXPECT_EQ(value_of(calibration, "sm.clock_mhz"), "1500");
  EXPECT_EQ(value_of(calibration, "sm.count"), "72");
}

TEST(Calibrate, FindsTheFetchSizeAndReportsTheGain) {
  const Calibration calibration = calibrated_to({{"dram__sectors_read.sum", 4 * 32768}});
  EXPECT_EQ(value_of(calibration, "l2.fetch"), "128");
  ASSERT_EQ(calibration.errors.size(), 1);
  EXPECT_DOUBLE_EQ(calibration.errors[0].before, 75);
  EXPECT_DOUBLE_EQ(calibration.errors[0].after, 0);
}

/// One warp reads 4, 8 and 16 KiB, which are 128 sectors in 8 slices, and twice and four times that.
Calibration calibrated_to_background(double constant, double for_each_slice, const std::string& parent = "volta") {
  std::vector<Probe> probes;
  for (const unsigned pages : {1, 2, 4}) {
    const auto writer = [pages](test::Script& script, std::uint64_t, unsigned) {
      for (Address line = 0; line < Address{32} * pages; ++line) script.access(0, line * kLineBytes, 4);
    };
    const double sectors = constant + pages * (128 + 8 * for_each_slice);
    probes.push_back(
        {{.fits = "l2.fetch", .counters = {{"lts__t_sectors.sum", sectors}, {"dram__sectors_read.sum", 128.0 * pages}}},
         std::make_unique<test::ScriptedWorkload>(Launch{.grid = {1}, .block = {32}, .sites = {Site{}}}, writer)});
  }
  return calibrate(parent, {"l2.partitions=1"}, probes, 1, [](double) {});
}

TEST(Calibrate, TellsAConstantBackgroundFromOneThatGrowsWithTheSlicesUsed) {
  const Calibration constant = calibrated_to_background(3000, 0), growing = calibrated_to_background(3040, 2);
  EXPECT_EQ(value_of(constant, "l2.background_sectors"), "3000");
  EXPECT_EQ(value_of(constant, "l2.barrier_sectors"), "unchanged");
  EXPECT_EQ(value_of(growing, "l2.background_sectors"), "3000");
  EXPECT_EQ(value_of(growing, "l2.barrier_sectors"), "2");
}

TEST(Calibrate, RepeatsInheritedBarriersBesideANewBackground) {
  EXPECT_EQ(value_of(calibrated_to_background(3040, 2, "h200"), "l2.barrier_sectors"), "2");
}

TEST(Calibrate, ChangesNothingThatAlreadyFits) {
  EXPECT_THAT(calibrated_to({{"dram__sectors_read.sum", 32768}}).changes, testing::IsEmpty());
}

TEST(Calibrate, RefusesLaunchesWithNoCounters) {
  EXPECT_THAT([] { calibrated_to({}); }, ThrowsMessage<InputError>(HasSubstr("no launch has a counter")));
}

TEST(Corpus, ADamagedLineIsNamed) {
  const ScratchFolder folder;
  write_file(folder.path("bad.jsonl"), "\n{\"name\": \"half\"}\n");
  EXPECT_THAT([&] { read_corpus(folder.path("bad.jsonl")); }, ThrowsMessage<InputError>(HasSubstr("bad.jsonl:2")));
}

TEST(Probes, ARecordingOfAnotherProgramIsRefused) {
  const Recording other = read_recording(test::source_path("traces/recordings/plain"));
  EXPECT_THAT([&] { recorded_probes(other); }, ThrowsMessage<InputError>(HasSubstr("does not hold the counters")));
}

TEST(Probes, TheirProgramCompiles) {
  const std::optional<std::string> nvcc = find_program("nvcc");
  if (!nvcc) GTEST_SKIP() << "needs nvcc";
  const ScratchFolder folder;
  write_file(folder.path("probes.cu"), probe_program());
  const ProcessResult result = run_process({*nvcc, "-c", "-o", folder.path("probes.o"), folder.path("probes.cu")});
  EXPECT_EQ(result.status, 0) << result.err;
}

}  // namespace
}  // namespace warpsim::calibration
