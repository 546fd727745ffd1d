// Files, folders, processes and threads.
#include <gmock/gmock.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <latch>
#include <map>
#include <thread>

#include "sim/core/cpu_quota.hpp"
#include "sim/core/error.hpp"
#include "sim/core/output_file.hpp"
#include "sim/core/process.hpp"
#include "sim/core/scratch_folder.hpp"
#include "sim/core/text_file.hpp"
#include "sim/core/thread_team.hpp"

namespace warpsim {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

using Files = std::map<std::string, std::string>;

/// For a process in these groups, with these files under /sys/fs/cgroup.
std::optional<unsigned> quota_with(const std::string& groups, const Files& files) {
  const ScratchFolder root;
  const auto put = [&](const std::string& path, const std::string& text) {
    fs::create_directories(fs::path(root.path(path)).parent_path());
    write_file(root.path(path), text);
  };
  put("proc/self/cgroup", groups);
  for (const auto& [path, text] : files) put("sys/fs/cgroup/" + path, text);
  return cpu_quota(root.path());
}

TEST(CpuQuota, IsTheLeastOnTheWayUpInWholeCores) {
  EXPECT_EQ(quota_with("0::/\n", {{"cpu.max", "250000 100000\n"}}), 3U);
  EXPECT_EQ(quota_with("0::/\n", {{"cpu.max", "5000 100000\n"}}), 1U);
  EXPECT_EQ(quota_with("0::/a/b:c/d\n", {{"a/cpu.max", "800000 100000\n"},
                                         {"a/b:c/cpu.max", "200000 50000\n"},
                                         {"a/b:c/d/cpu.max", "max 100000\n"}}),
            4U);
}

TEST(CpuQuota, IsFoundWhereAContainerHasOnlyItsOwnGroupOfVersion1) {
  const Files own = {{"cpu/cpu.cfs_quota_us", "200000\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}};
  EXPECT_EQ(quota_with("5:cpuset:/\n4:cpu,cpuacct:/docker/0a1b\n0::/\n", own), 2U);
  EXPECT_EQ(quota_with("5:cpuset:/\n4:cpuacct:/\n", own), std::nullopt);
}

TEST(CpuQuota, IsAbsentIfUnlimitedOrUnreadable) {
  EXPECT_EQ(quota_with("0::/\n", {{"cpu.max", "max 100000\n"}}), std::nullopt);
  EXPECT_EQ(quota_with("1:cpu:/\n", {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}}),
            std::nullopt);
  EXPECT_EQ(quota_with("0::/\n", {{"cpu.max", "100000 0\n"}}), std::nullopt);
  EXPECT_EQ(quota_with("nonsense", {}), std::nullopt);
}

TEST(OutputFile, AnAbandonedFileLeavesTheOldOneAndNoDraft) {
  const ScratchFolder folder;
  write_file(folder.path("report"), "old");
  OutputFile(folder.path("report")).write("new");
  EXPECT_EQ(read_file(folder.path("report")), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(OutputFile, WritesThroughALink) {
  const ScratchFolder folder;
  write_file(folder.path("real"), "old");
  fs::create_symlink("real", folder.path("link"));
  write_file(folder.path("link"), "new");
  EXPECT_EQ(read_file(folder.path("real")), "new");
}

TEST(OutputFile, WritesThroughALinkToAFileThatIsNotThereYet) {
  const ScratchFolder folder;
  fs::create_symlink("real", folder.path("link"));
  write_file(folder.path("link"), "new");
  EXPECT_EQ(read_file(folder.path("real")), "new");
  fs::create_symlink("circle", folder.path("circle"));
  EXPECT_THROW(write_file(folder.path("circle"), ""), InputError);
}

TEST(OutputFile, AReadOnlyFileIsKept) {
  if (geteuid() == 0) GTEST_SKIP() << "root may write any file";
  const ScratchFolder folder;
  write_file(folder.path("report"), "old");
  fs::permissions(folder.path("report"), fs::perms::owner_read);
  EXPECT_THAT([&] { write_file(folder.path("report"), "new"); }, ThrowsMessage<InputError>(HasSubstr("denied")));
  EXPECT_EQ(read_file(folder.path("report")), "old");
}

TEST(OutputFile, AFailureNamesThePath) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { write_file(folder.path("absent/report"), ""); },
              ThrowsMessage<InputError>(HasSubstr("absent/report: error: cannot write it")));
}

TEST(ReadFile, StopsAtItsLimit) {
  const ScratchFolder folder;
  write_file(folder.path("five"), "12345");
  EXPECT_EQ(read_file(folder.path("five"), 5), "12345");
  EXPECT_THAT([&] { read_file(folder.path("five"), 4); }, ThrowsMessage<InputError>(HasSubstr("larger than")));
  EXPECT_THROW(read_file(folder.path()), InputError);
}

TEST(ScratchFolder, GoesAwayWithWhatItHolds) {
  std::string path;
  {
    const ScratchFolder folder;
    path = folder.path();
    write_file(folder.path("file"), "x");
  }
  EXPECT_FALSE(fs::exists(path));
}

TEST(Process, CollectsBothStreamsAndTheStatus) {
  const ProcessResult result = run_process({"sh", "-c", "cat; echo \"$0\" >&2; exit 3", "$HOME *"}, "input");
  EXPECT_EQ(result.out, "input");
  EXPECT_EQ(result.err, "$HOME *\n");
  EXPECT_EQ(result.status, 3);
  EXPECT_THROW(run_process({"warpsim-has-no-such-program"}), InputError);
}

TEST(Process, AVariableChoosesOrHidesAProgram) {
  EXPECT_THAT(find_program("sh").value_or(""), testing::EndsWith("/sh"));
  setenv("WARPSIM_SH", "my-shell", 1);
  EXPECT_EQ(find_program("sh"), "my-shell");
  setenv("WARPSIM_SH", "", 1);
  EXPECT_FALSE(find_program("sh"));
  unsetenv("WARPSIM_SH");
}

TEST(ThreadTeam, RunsEachTaskOnceWhateverItsSize) {
  for (const unsigned threads : {1, 2, 5}) {
    ThreadTeam team(threads);
    std::vector<int> runs(100);
    for (const std::size_t count : {0, 1, 3, 100}) team.for_each(count, [&](std::size_t i, unsigned) { ++runs[i]; });
    EXPECT_THAT(std::vector(runs.begin(), runs.begin() + 3), testing::ElementsAre(3, 2, 2));
    EXPECT_THAT(std::vector(runs.begin() + 3, runs.end()), testing::Each(1));
  }
}

TEST(ThreadTeam, TheLowestFailureIsReportedAfterEveryTaskHasRun) {
  ThreadTeam team(3);
  std::atomic<int> runs = 0;
  const auto task = [&](std::size_t index, unsigned) {
    ++runs;
    if (index % 10 == 7) throw InputError(std::to_string(index));
  };
  EXPECT_THAT([&] { team.for_each(50, task); }, ThrowsMessage<InputError>(testing::StrEq("error: 7")));
  EXPECT_EQ(runs, 50);
  EXPECT_THAT([&] { team.for_each(50, task, [] { throw InputError("own"); }); },
              ThrowsMessage<InputError>(testing::StrEq("error: own")));
  EXPECT_EQ(runs, 100);
}

TEST(ThreadTeam, TheOthersWorkWhileTheCallerDoesItsOwn) {
  ThreadTeam team(2);
  std::latch tasks_done(10);
  std::thread::id own_thread;
  const auto own = [&] {
    tasks_done.wait();
    own_thread = std::this_thread::get_id();
  };
  const auto task = [&](std::size_t, unsigned member) {
    EXPECT_EQ(member, 1);
    tasks_done.count_down();
  };
  team.for_each(10, task, own);
  EXPECT_EQ(own_thread, std::this_thread::get_id());
}

}  // namespace
}  // namespace warpsim
