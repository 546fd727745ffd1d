// Files that version 0.1 wrote, which every later version must read whole. Never write them again: when a format
// grows, add a file. The native trace's is in tests/trace/stored.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "sim/api/simulate.hpp"
#include "sim/core/scratch_folder.hpp"
#include "sim/core/text_file.hpp"
#include "sim/report/stored_report.hpp"
#include "sim/trace/recording.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace warpsim::test {
namespace {

using nlohmann::json;

std::string stored(const std::string& name) { return source_path("tests/stored/data/" + name); }
json parsed(const std::string& path) { return json::parse(read_file(path)); }

TEST(StoredRecording, EveryValueOfTheIndexIsRead) {
  const ScratchFolder folder;
  Recording recording = read_recording(stored("recording_1"));
  recording.folder = folder.path();
  write_recording(recording);

  const json original = parsed(stored("recording_1/recording.json")).flatten();
  const json rewritten = parsed(folder.path(kRecordingIndex)).flatten();
  ASSERT_GT(original.size(), 2 * 65U) << "two launches of 65 counters";
  for (const auto& [path, value] : original.items()) {
    if (path != "/warpsim_recording") {
      EXPECT_EQ(rewritten.value(path, json("absent")), value) << path;
    }
  }
}

TEST(StoredRecording, ItsTracesReplayToWhatTheHardwareCounted) {
  const Recording recording = read_recording(stored("recording_1"));
  ASSERT_EQ(recording.launches.size(), 2U);
  for (const RecordedLaunch& launch : recording.launches) {
    const Profile profile = simulate(*open_recorded(recording, launch), launch.gpu);
    for (const char* const counter :
         {"l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
          "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"}) {
      EXPECT_GT(launch.counters.at(counter), 0);
      EXPECT_EQ(metric_value(counter, profile), launch.counters.at(counter)) << launch.name << ' ' << counter;
    }
  }
}

TEST(StoredRecording, BulkCopiesStoredAsOrdinaryAccessesStillValidate) {
  const json report = run_warpsim_json({"validate", stored("recording_1_bulk")});
  std::map<std::string, std::string> verdicts;
  for (const json& comparison : report.at("kernels").at(0).at("comparisons"))
    verdicts[comparison.at("metric")] = comparison.at("verdict");
  EXPECT_EQ(verdicts["lts__t_sectors_srcunit_tex_op_read.sum"], "equal");
  EXPECT_EQ(verdicts["l1tex__m_xbar2l1tex_read_sectors_mem_global_op_tma_ld.sum"], "unseen");
}

/// `value origin`, or `absent`.
std::string setting_of(const GpuConfig& config, const std::string& key) {
  const auto found = std::ranges::find(config.settings, key, &Setting::key);
  return found == config.settings.end() ? "absent" : found->value + ' ' + std::string(name_of(found->origin));
}

TEST(StoredGpu, EveryKeyKeepsItsValueAndOrigin) {
  const GpuConfig config = load_gpu(stored("gpu_1.yaml"));
  EXPECT_THAT(config.notes, testing::IsEmpty());
  std::istringstream lines(read_file(stored("gpu_1.yaml")));
  std::string heading;
  unsigned keys = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with(':')) heading = line.substr(0, line.size() - 1) + '.';
    const std::size_t tag = line.find(": !");
    if (tag == std::string::npos) continue;
    const std::string key = line[0] == ' ' ? heading + line.substr(2, tag - 2) : line.substr(0, tag);
    const std::size_t blank = line.find(' ', tag + 2);
    EXPECT_EQ(setting_of(config, key), line.substr(blank + 1) + ' ' + line.substr(tag + 3, blank - tag - 3)) << key;
    ++keys;
  }
  EXPECT_EQ(keys, 114U);
}

TEST(StoredGpu, ADerivedFileChangesOnlyWhatItNames) {
  const GpuConfig config = load_gpu(stored("gpu_1_derived.yaml"));
  EXPECT_EQ(config.gpu.name, "gpu_1_derived");
  EXPECT_EQ(setting_of(config, "sm.count"), "114 user");
  EXPECT_EQ(setting_of(config, "sm.clock_mhz"), "1755 user");
  EXPECT_EQ(setting_of(config, "dram.bandwidth_gbs"), "2039 documented");
  EXPECT_EQ(config.gpu.l2.size, 40 * kMiB);
  EXPECT_EQ(config.gpu.l1.size, 256 * kKiB);
}

TEST(StoredGpu, ItRuns) {
  const json report = run_warpsim_json({"run", stored("tile.warp"), "--gpu", stored("gpu_1.yaml")});
  EXPECT_EQ(report["kernels"][0]["metrics"]["gld_transactions"], 4 * 8) << "4 warps, each over 256 bytes";
}

TEST(StoredReport, EveryMetricIsReadAndStillHasItsName) {
  const StoredReport report(stored("report_1.json"));
  EXPECT_EQ(report.gpu, "v100");
  ASSERT_EQ(report.kernels.size(), 1U);
  EXPECT_EQ(json(report.kernels[0].metrics), parsed(stored("report_1.json"))["kernels"][0]["metrics"]);
  for (const auto& [name, value] : report.kernels[0].metrics) EXPECT_NE(find_metric(name), nullptr) << name;
  // 4 warps: 8 sectors of `in`, 4 of `out`, and 32 wavefronts of 128 bytes.
  EXPECT_THAT(report.kernels[0].array_bytes,
              testing::ElementsAre(testing::Pair("in", 1024), testing::Pair("out", 512), testing::Pair("tile", 16384)));
}

/// Follows the first element of each list, whose length is no part of the schema.
void expect_members(const json& old, const json& fresh, const std::string& path) {
  ASSERT_STREQ(fresh.type_name(), old.type_name()) << path;
  if (old.is_array() && !old.empty()) {
    ASSERT_FALSE(fresh.empty()) << path;
    expect_members(old[0], fresh[0], path + "/0");
  } else if (old.is_object()) {
    for (const auto& [name, member] : old.items()) {
      const std::string inner = std::string(path).append("/").append(name);
      ASSERT_TRUE(fresh.contains(name)) << inner;
      expect_members(member, fresh[name], inner);
    }
  }
}

TEST(StoredReport, ANewOneHasAllItsMembersAndComparesWithIt) {
  const ScratchFolder folder;
  const std::string fresh = folder.path("fresh.json");
  ASSERT_EQ(run_warpsim({"run", stored("tile.warp"), "--gpu", "v100", "--misses", "--steps", "2", "-o", fresh}).status,
            0);
  json old = parsed(stored("report_1.json"));
  old["kernels"][0].erase("notes");  // What is worth a note may change.
  expect_members(old, parsed(fresh), "");

  EXPECT_EQ(
      run_warpsim({"diff", stored("report_1.json"), fresh, "--metrics", "gld_transactions", "--format", "csv"}).out,
      "kernel,metric,unit,before,after\ntile,gld_transactions,count,32,32\n");
}

}  // namespace
}  // namespace warpsim::test
