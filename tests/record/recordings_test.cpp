// The recordings in traces/recordings, made on an H100. They are also the files of format version 1 that every later
// version must read.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "sim/core/error.hpp"
#include "sim/core/output_file.hpp"
#include "sim/core/scratch_folder.hpp"
#include "sim/trace/recording.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace warpsim {
namespace {

std::string recording_path(const std::string& name) { return test::source_path("traces/recordings/" + name); }

TEST(Recordings, ReplayedGlobalRequestsAndSectorsEqualTheHardwaresUnlessFlagged) {
  int compared = 0;
  for (const char* const name : {"plain", "cublas", "triton", "pytorch", "graph"}) {
    const Recording recording = read_recording(recording_path(name));
    const nlohmann::json replayed =
        test::run_warpsim_json({"run", recording.folder, "--exact", "--no-advice"}).at("kernels");
    ASSERT_EQ(replayed.size(), recording.launches.size());
    for (std::size_t index = 0; index < replayed.size(); ++index) {
      const RecordedLaunch& launch = recording.launches[index];
      for (const std::string op : {"ld", "st", "atom", "red"}) {
        const std::string suffix = "_pipe_lsu_mem_global_op_" + op + ".sum";
        if (launch.unseen.contains("l1tex__t_requests" + suffix)) continue;
        ++compared;
        for (const std::string& counter : {"l1tex__t_requests" + suffix, "l1tex__t_sectors" + suffix}) {
          EXPECT_EQ(replayed[index].at("metrics").at(counter), launch.counters.at(counter))
              << launch.name << ' ' << counter;
        }
      }
    }
  }
  EXPECT_EQ(compared, 39 * 4 - 2) << "only the loads of two spinning kernels are flagged";
}

TEST(Recordings, SpillsAndTexturesAreFlaggedAndReachTheReport) {
  const Recording recording = read_recording(recording_path("plain"));
  const RecordedLaunch &spilling = recording.launches.at(6), &texture = recording.launches.at(7);
  EXPECT_THAT(spilling.unseen, testing::Contains(testing::Key("l1tex__t_requests_pipe_lsu_mem_local_op_st.sum")));
  // 64 blocks of 8 warps fetch once, and a one-dimensional fetch is 4 requests.
  EXPECT_EQ(texture.unseen.at("l1tex__t_requests_pipe_tex_mem_texture.sum"), 64 * 8 * 4);
  EXPECT_THAT(open_recorded(recording, spilling)->launch().notes,
              testing::Contains(testing::HasSubstr("register spills")));
}

TEST(Recordings, ValidationFaultsNothingButTheCacheModel) {
  for (const char* const name : {"plain", "cublas", "triton", "pytorch", "graph", "bulk"}) {
    const ProcessResult result = test::run_warpsim({"validate", recording_path(name), "--format", "json"});
    const nlohmann::json report = nlohmann::json::parse(result.out);
    bool mismatched = false;
    for (const nlohmann::json& kernel : report.at("kernels")) {
      for (const nlohmann::json& comparison : kernel.at("comparisons")) {
        if (comparison.at("verdict") != "mismatch") continue;
        mismatched = true;
        EXPECT_EQ(comparison.at("cause"), "the cache model") << name << ' ' << comparison;
      }
    }
    EXPECT_EQ(result.status, mismatched ? 1 : 0) << name;
  }
}

TEST(Recordings, WhatOneLacksIsNoMismatchAgainstAnotherProfile) {
  const ScratchFolder folder;
  Recording profile = read_recording(recording_path("plain"));
  profile.folder = folder.path();
  for (RecordedLaunch& launch : profile.launches) launch.unseen.clear();
  write_recording(profile);
  const ProcessResult result = test::run_warpsim(
      {"validate", recording_path("plain"), "--counters", folder.path(), "--kernel", "spilling|texture_copy"});
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_THAT(result.out, testing::HasSubstr("The recording has 2,048 fewer"));
}

TEST(Recordings, BulkCopiesBringTheirTrafficToL2AndNoneToL1) {
  const Recording recording = read_recording(recording_path("bulk"));
  const nlohmann::json report = test::run_warpsim_json({"run", recording.folder, "--exact", "--no-advice"});
  for (const char* const counter :
       {"lts__t_sectors_srcunit_tex_op_read.sum", "lts__t_sectors_srcunit_tex_op_write.sum",
        "l1tex__m_xbar2l1tex_read_sectors_mem_global_op_tma_ld.sum",
        "l1tex__m_l1tex2xbar_write_sectors_mem_global_op_tma_st.sum", "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
        "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"}) {
    EXPECT_EQ(report.at("kernels").at(0).at("metrics").at(counter), recording.launches.at(0).counters.at(counter));
  }
}

TEST(RecordingIndex, DamageAndLaterVersionsAreNamed) {
  const ScratchFolder folder;
  for (const auto& [index, error] : std::initializer_list<std::pair<const char*, const char*>>{
           {"{\"warpsim_recording\": 1,\n\"launches\": [", "recording.json:2: error: the recording's index is damaged"},
           {R"({"warpsim_recording": 1, "launches": [{"name": "k"}]})", "key 'gpu' not found"},
           {R"({"warpsim_recording": 2})", "format version 2, and this warpsim reads up to 1"}}) {
    write_file(folder.path(kRecordingIndex), index);
    EXPECT_THAT([&] { read_recording(folder.path()); }, testing::ThrowsMessage<InputError>(testing::HasSubstr(error)));
  }
}

}  // namespace
}  // namespace warpsim
