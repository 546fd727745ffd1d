// warpsim record, with shell scripts in the place of the probe and of a program under the injected libraries.
#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "sim/core/output_file.hpp"
#include "sim/core/scratch_folder.hpp"
#include "sim/trace/record/protocol.hpp"
#include "sim/trace/recording.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace warpsim::record {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

/// `launch N NAME [BLOCKS]` does what either library would for a kernel that makes one load. `counting` tells them
/// apart.
constexpr const char* kMockLibraries = R"(
  folder=$WARPSIM_CAPTURE_FOLDER
  counting() { case $CUDA_INJECTION64_PATH in *counters*) return 0;; *) return 1;; esac; }
  launch() {
    printf 'name %s\ngpu NVIDIA H100 80GB HBM3\ncompute_capability 90\ndriver 580\ngrid %s 1 1\nblock 32 1 1\n' "$2" "${3:-1}" >"$folder/draft"
    if counting; then
      echo "counter l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum 1" >>"$folder/draft"
    else
      cp "$WARPSIM_RECORDER/one_load" "$folder/$1.records"
      echo "records $1.records" >>"$folder/draft"
    fi
    mv "$folder/draft" "$folder/$1.launch"
  }
)";

class RecordCommand : public testing::Test {
 protected:
  RecordCommand() {
    setenv("WARPSIM_RECORDER", folder.path().c_str(), 1);
    set_probe("exit 0");
    const struct {
      Record record{.mask = 0xffffffff, .event = Event::kGlobal, .width = 4, .direction = kReads, .strided = 1};
      std::uint64_t base = 0x1000, stride = 4;
    } load;
    write_file(folder.path("one_load"), {reinterpret_cast<const char*>(&load), sizeof load});
  }
  ~RecordCommand() override { unsetenv("WARPSIM_RECORDER"); }

  void set_probe(const std::string& script) const {
    write_file(folder.path("warpsim-probe"), "#!/bin/sh\n" + script + '\n');
    std::filesystem::permissions(folder.path("warpsim-probe"), std::filesystem::perms::owner_all);
  }

  ProcessResult record(const std::string& script, std::vector<std::string> options = {},
                       const std::string& input = {}) const {
    options.insert(options.begin(), {"record", "-o", output});
    options.insert(options.end(), {"--", "sh", "-c", kMockLibraries + script});
    return test::run_warpsim(options, input);
  }

  void expect_refusal(const std::string& advice, const std::vector<std::string>& options = {}) const {
    const ProcessResult result = record("echo ran", options);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(advice));
    EXPECT_EQ(result.out, "");
    EXPECT_FALSE(std::filesystem::exists(output));
  }

  ScratchFolder folder;
  std::string output = folder.path("run");
};

TEST_F(RecordCommand, RunsTwiceWithOneOutputAndTheProgramsStatus) {
  const ProcessResult result = record("echo hello; echo warning >&2; launch 1 _Z4copyPf; exit 5");
  EXPECT_EQ(result.status, 5);
  EXPECT_EQ(result.out, "hello\n");
  EXPECT_THAT(result.err,
              testing::MatchesRegex("warpsim: the program runs twice[^\n]*\nwarning\n(warpsim: [^\n]*\n)*"));

  const Recording recording = read_recording(output);
  ASSERT_EQ(recording.launches.size(), 1);
  EXPECT_EQ(recording.launches[0].name, "copy(float*)");
  EXPECT_EQ(recording.launches[0].counters.size(), 1);
  EXPECT_EQ(open_recorded(recording, recording.launches[0])->launch().gpu, "NVIDIA H100 80GB HBM3");
  EXPECT_FALSE(std::filesystem::exists(output + "/.capture"));
}

TEST_F(RecordCommand, BothRunsReadTheSameFileOrPipe) {
  const std::string script = "read -r blocks; launch 1 k $blocks";
  EXPECT_EQ(record(script, {}, "7\n").status, 0);
  EXPECT_EQ(read_recording(output).launches.at(0).grid.x, 7);

  const ProcessResult piped = run_process({"sh", "-c", R"(yes 9 | "$0" record -o "$1" -- sh -c "$2")",
                                           test::build_path("warpsim"), folder.path("piped"), kMockLibraries + script});
  EXPECT_EQ(piped.status, 0) << piped.err;
  EXPECT_EQ(read_recording(folder.path("piped")).launches.at(0).grid.x, 9);
}

TEST_F(RecordCommand, EitherHalfAloneRunsOnce) {
  EXPECT_THAT(record("launch 1 k", {"--counters-only"}).err,
              AllOf(Not(HasSubstr("twice")), HasSubstr("0 with addresses, 1 with counters")));
  EXPECT_THAT(test::run_warpsim({"run", output}).err, HasSubstr("this recording has no addresses"));
  std::filesystem::remove_all(output);
  EXPECT_THAT(record("launch 1 k", {"--trace-only"}).err,
              AllOf(Not(HasSubstr("twice")), HasSubstr("1 with addresses, 0 with counters")));
}

TEST_F(RecordCommand, ACrashLeavesTheFinishedLaunchesReadable) {
  EXPECT_EQ(record(R"(launch 1 k; echo partial >"$folder/2.records"; kill -KILL $$)").status, 128 + 9);
  EXPECT_EQ(read_recording(output).launches.size(), 1);
  EXPECT_THAT(test::run_warpsim({"run", output}).out, HasSubstr("ended by signal 9"));
}

TEST_F(RecordCommand, SoDoesTheDeathOfWarpsimItself) {
  record("launch 1 k; until [ -f " + output + "/recording.json ]; do sleep 0.02; done; kill -KILL $PPID");
  EXPECT_EQ(test::run_warpsim({"run", output}).status, 0);
}

TEST_F(RecordCommand, AFullDiskKeepsEarlierLaunchesAndFails) {
  const ProcessResult result =
      record(R"(launch 1 k; echo "cannot-write No space left on device" >>"$folder/problems")", {"--trace-only"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("(No space left on device)"));
  EXPECT_THAT(read_recording(output).notes, Contains(HasSubstr("incomplete")));
}

TEST_F(RecordCommand, ThreadsMayLaunchInAnotherOrderTheSecondTime) {
  EXPECT_EQ(record("if counting; then launch 1 b; launch 2 a; else launch 1 a; launch 2 b; fi").status, 0);
}

TEST_F(RecordCommand, RunsThatLaunchDifferentKernelsAreNotMixedUp) {
  const ProcessResult result = record("launch 1 a; if counting; then launch 2 b 3; else launch 2 b 2; fi");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err,
              HasSubstr("the two runs launched different kernels: only the first launched b with grid (2, 1, 1)"));
  EXPECT_THAT(result.err, HasSubstr("2 with addresses, 1 with counters"));
}

TEST_F(RecordCommand, AProgramWithoutKernelsLeavesNoFolder) {
  const ProcessResult result = record("true");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("launched no kernel"));
  EXPECT_FALSE(std::filesystem::exists(output));
}

TEST_F(RecordCommand, AMachineThatCannotRecordIsFoundBeforeTheProgramRuns) {
  set_probe("echo 'error while loading shared libraries: libcuda.so.1' >&2; exit 127");
  expect_refusal("there is no NVIDIA GPU to record on (no driver is installed)");
  set_probe("echo no-permission CUPTI_ERROR_INSUFFICIENT_PRIVILEGES; exit 1");
  expect_refusal("NVreg_RestrictProfilingToAdminUsers=0");
  set_probe("echo too-old Tesla K40c; exit 1");
  expect_refusal("(Tesla K40c). For Kepler to Pascal, profile with 'nvprof");
  set_probe("echo cannot-load ${2##*/} ${3##*/}; exit 1");
  expect_refusal("cannot be loaded (libwarpsim_addresses.so libwarpsim_counters.so)");
  std::filesystem::remove(folder.path("warpsim-probe"));
  expect_refusal("built without the recorder");
}

TEST_F(RecordCommand, BadOptionsAndUsedFoldersAreRefused) {
  expect_refusal("is not one", {"--kernel", "("});
  expect_refusal("exclude each other", {"--counters-only", "--trace-only"});
  expect_refusal("--max-size takes a size", {"--max-size", "big"});
  record("launch 1 k");
  EXPECT_THAT(record("launch 1 k").err, HasSubstr("exists already"));
}

}  // namespace
}  // namespace warpsim::record
