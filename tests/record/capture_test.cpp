// From the ring that warps fill to a trace, with this thread in the place of the GPU.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <cstdlib>
#include <filesystem>
#include <memory>

#include "sim/core/scratch_folder.hpp"
#include "sim/core/text_file.hpp"
#include "sim/trace/record/capture_reader.hpp"
#include "sim/trace/record/unseen.hpp"
#include "tools/cupti_trace/capture_folder.hpp"
#include "tools/cupti_trace/drain.hpp"

namespace warpsim::record {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

constexpr std::uint64_t kFirstPc = 0x7f0000a00000, kBuffer = 0x7f0040000000;
constexpr const char* kGlobalLoads = "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum";

constexpr const char* kListing = R"(
	//## File "/src/k.cu", line 3
        /*0000*/                   LDC R1, c[0x0][0x28] ;
        /*0010*/                   S2R R9, SR_TID.X ;
        /*0020*/              @!P0 LDG.E.CONSTANT R2, desc[UR6][R2.64] ;
	//## File "/cuda/include/device_atomic_functions.hpp", line 112 inlined at "/src/k.cu", line 4
	//## File "/src/k.cu", line 4
        /*0030*/                   REDG.E.ADD.STRONG.GPU desc[UR6][R2.64], R5 ;
        /*0040*/                   TLD.SCR.LZ RZ, R5, R4, 0x0, 1D ;
        /*0050*/                   EXIT;
)";

class Capture : public testing::Test {
 protected:
  Capture() {
    setenv(kFolderVariable, folder.path().c_str(), 1);
    setenv(kBytesVariable, "1000000000", 1);
    captured.recorded = {.name = "k", .grid = {2}, .block = {32}};
    captured.records = folder.path("1.records");
    captured.first_pc = kFirstPc;
    captured.buffers = {{.name = "unused", .base = 0x1000, .bytes = 64},
                        {.name = "used", .base = kBuffer, .bytes = kGiB}};
  }
  ~Capture() override {
    for (const char* const variable : {kFolderVariable, kBytesVariable, kKernelVariable, kSkipVariable, kCountVariable})
      unsetenv(variable);
  }

  static Slot access(std::uint64_t offset, std::uint8_t direction, Event event = Event::kGlobal) {
    Slot slot{.record = {.pc = kFirstPc + offset,
                         .block = 1,
                         .mask = kAllLanes,
                         .sm = 9,
                         .event = event,
                         .width = 4,
                         .direction = direction}};
    for (unsigned lane = 0; lane < kWarpSize; ++lane) slot.addresses[lane] = kBuffer + 4 * lane;
    return slot;
  }

  std::unique_ptr<trace::StoredLaunch> trace_of(const std::vector<Slot>& slots, const MachineCode* code = nullptr) {
    RecordFile file("1.records", "k");
    for (const Slot& slot : slots) file.add(slot);
    EXPECT_TRUE(file.flush());
    return read_capture(captured, code);
  }

  ScratchFolder folder;
  CapturedLaunch captured;
};

TEST_F(Capture, AKernelLongerThanTheRingLosesNoRecord) {
  constexpr std::uint64_t kRequests = 2 * kRingSlots + 5;
  const auto ring = std::make_unique<Ring>();
  RecordFile file("1.records", "k");
  {
    Drain drain(*ring);
    drain.route(0, file);
    const Slot load = access(0x20, kReads);
    for (std::uint64_t ticket = 0; ticket < kRequests; ++ticket) {
      while (ticket >= std::atomic_ref(ring->drained) + kRingSlots) std::this_thread::yield();
      Slot& slot = ring->slots[ticket % kRingSlots];
      slot.record = load.record;
      std::ranges::copy(load.addresses, slot.addresses);
      std::atomic_ref(slot.published) = ticket + 1;
    }
  }
  ASSERT_TRUE(file.flush());
  EXPECT_EQ(count_requests(*read_capture(captured, nullptr)).at(kGlobalLoads), kRequests);
}

TEST_F(Capture, AGraphsKernelsShareTheRingAndGetAFileEach) {
  const auto ring = std::make_unique<Ring>();
  std::vector<RecordFile> files = {{"1.records", "a"}, {"2.records", "b"}, {"3.records", "c"}};
  {
    Drain drain(*ring);
    for (std::uint64_t grid = 0; grid < files.size(); ++grid) drain.route(grid, files[grid]);
    std::uint64_t ticket = 0;
    for (const unsigned grid : {0, 2, 0, 7, 2, 0}) {
      Slot& slot = ring->slots[ticket];
      const Slot load = access(0x20, kReads);
      slot.record = load.record;
      std::ranges::copy(load.addresses, slot.addresses);
      slot.grid = grid;
      std::atomic_ref(slot.published) = ++ticket;
    }
  }
  ASSERT_TRUE(files[0].flush() && files[2].flush());
  EXPECT_TRUE(files[1].empty());
  EXPECT_EQ(count_requests(*read_capture(captured, nullptr)).at(kGlobalLoads), 3);
  captured.records = folder.path("3.records");
  EXPECT_EQ(count_requests(*read_capture(captured, nullptr)).at(kGlobalLoads), 2);
}

TEST_F(Capture, ABulkCopyIsCutAtTheRowsOfSharedMemory) {
  Slot copy = access(0x20, kReads | kWrites, Event::kBulk);
  copy.record.mask = 1U << 3;
  copy.record.width = 16;
  copy.addresses[3] = kBuffer + 16;
  // 1,040 bytes from the last 16 of a row, which an H100 moves in 33 sectors.
  copy.destinations[3] = (1024 + 112) << kBulkLengthBits | 65;
  const auto stored = trace_of({copy});
  EXPECT_THAT(stored->launch().sites, ElementsAre(testing::AllOf(Field(&Site::cache, CacheOperator::kBulk),
                                                                 Field(&Site::op, Operation::kReduction))));

  RecordedLaunch launch{.counters = {{"l1tex__t_requests_pipe_lsu_mem_global_op_red.sum", 0},
                                     {"l1tex__m_l1tex2xbar_write_sectors_mem_global_op_tma_red.sum", 33}}};
  compare_requests(count_requests(*stored), launch);
  EXPECT_THAT(launch.unseen, testing::IsEmpty());
}

TEST_F(Capture, TheListingGivesSitesTheirOperatorsAndTheCallersLines) {
  const MachineCode code = parse_machine_code(kListing);
  const auto stored = trace_of({access(0x20, kReads), access(0x30, kReads | kWrites)}, &code);
  const Launch& launch = stored->launch();
  ASSERT_EQ(launch.sites.size(), 2);
  EXPECT_EQ(launch.sites[0].cache, CacheOperator::kReadOnly);
  EXPECT_EQ(launch.sites[1].op, Operation::kReduction);
  EXPECT_EQ(launch.sites[1].line, 4);
  EXPECT_EQ(code.at(0x20).weight, 3) << "the load stands for the two instructions before it too";
  EXPECT_THAT(launch.allocations, ElementsAre(Field(&Allocation::name, "used")));
  EXPECT_THAT(launch.block_sms, ElementsAre(0, 9));
  EXPECT_THAT(launch.notes, ElementsAre(HasSubstr("not recorded: TLD.")));
}

TEST_F(Capture, WithoutAListingThePatchPointNamesTheAccess) {
  const auto stored = trace_of({access(0x30, kReads | kWrites)});
  EXPECT_THAT(stored->launch().sites, ElementsAre(Field(&Site::op, Operation::kAtomic)));
  EXPECT_THAT(stored->launch().notes, ElementsAre(HasSubstr("is nvdisasm installed?")));
}

TEST_F(Capture, ALaneThatFillsWithZerosWritesSharedMemoryAndReadsNothing) {
  Slot copy = access(0x20, kReads, Event::kCopy);
  copy.addresses[31] = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) copy.destinations[lane] = 0x400 + 4 * lane;
  const auto stored = trace_of({copy});
  const auto replay = stored->replay();
  const auto stream = replay->open(0);
  const auto burst = std::make_unique<Burst>();
  stream->start(1);
  stream->advance(0, *burst);
  ASSERT_EQ(burst->requests().size(), 1);
  EXPECT_EQ(burst->requests()[0].mask, 0x7fffffff);
  EXPECT_EQ(burst->requests()[0].extra_mask, kAllLanes);
  EXPECT_EQ(burst->requests()[0].extra[0][31], 0x400 + 124);
}

TEST_F(Capture, ALaunchOverTheSizeLimitIsDroppedWholeAndReported) {
  setenv(kBytesVariable, "100", 1);
  RecordFile file("1.records", "launch 1");
  for (int request = 0; request < 3; ++request) file.add(access(0x20, kReads));
  EXPECT_FALSE(file.flush());
  EXPECT_FALSE(std::filesystem::exists(captured.records));
  EXPECT_EQ(read_file(folder.path(kProblemsFile)), "over-size launch 1\n");
}

TEST_F(Capture, AFullDiskIsReported) {
  std::filesystem::create_symlink("/dev/full", captured.records);
  RecordFile file("1.records", "launch 1");
  file.add(access(0x20, kReads));
  EXPECT_FALSE(file.flush());
  EXPECT_EQ(read_file(folder.path(kProblemsFile)), "cannot-write No space left on device\n");
}

TEST_F(Capture, ALimitOnFileSizeIsReportedAndRaisesNoSignal) {
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  RecordFile file("1.records", "launch 1");
  for (int request = 0; request < 3; ++request) file.add(access(0x20, kReads));
  const bool whole = file.flush();
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_FALSE(whole);
  EXPECT_EQ(read_file(folder.path(kProblemsFile)), "cannot-write File too large\n");
}

TEST_F(Capture, SkipAndCountApplyToTheLaunchesThatMatch) {
  setenv(kKernelVariable, "^copy\\(float", 1);
  setenv(kSkipVariable, "1", 1);
  setenv(kCountVariable, "2", 1);
  std::vector<std::uint64_t> numbers;
  for (const char* const symbol : {"_Z4copyPf", "other", "_Z4copyPf", "_Z4copyPf", "_Z4copyPf"})
    numbers.push_back(select_launch(symbol).value_or(0));
  EXPECT_THAT(numbers, ElementsAre(0, 0, 1, 2, 0));
}

TEST_F(Capture, AWideLocalAccessAccountsForARequestForEachWord) {
  Slot wide = access(0x20, kReads, Event::kLocal);
  wide.record.width = 16;
  std::ranges::fill(wide.addresses, 0);
  EXPECT_EQ(count_requests(*trace_of({wide})).at("l1tex__t_requests_pipe_lsu_mem_local_op_ld.sum"), 4);
}

TEST_F(Capture, RequestsThatOnlyTheHardwareCountedAreFlagged) {
  constexpr const char* kLocalLoads = "l1tex__t_requests_pipe_lsu_mem_local_op_ld.sum";
  RecordedLaunch launch{.counters = {{kGlobalLoads, 1}, {kLocalLoads, 4096}}};
  compare_requests(count_requests(*trace_of({access(0x20, kReads)})), launch);
  EXPECT_THAT(launch.unseen, ElementsAre(testing::Pair(kLocalLoads, 4096)));
  EXPECT_THAT(
      launch.notes,
      ElementsAre("The hardware counted 4,096 local loads and the trace has 0: register spills have no patch point."));
}

}  // namespace
}  // namespace warpsim::record
