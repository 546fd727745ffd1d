// Feeding addresses from code. The figures are worked out by hand.
#include <gmock/gmock.h>

#include <warpsim/warpsim.hpp>

namespace warpsim::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

double figure(const Workload& workload, const char* metric, const std::string& gpu = "v100") {
  return metric_value(metric, simulate(workload, gpu, {.threads = 1}));
}

/// One warp that loads `address(tid)` once.
AddressWorkload one_load(const std::function<std::optional<Address>(std::uint64_t)>& address,
                         Space space = Space::kGlobal) {
  AddressWorkload kernel("k", {1}, {32});
  kernel.add_array("a", 4096, space);
  const auto site = kernel.add_site("a[...]", Operation::kLoad, space);
  kernel.each_warp([=](Warp& warp) { warp.access(site, address); });
  return kernel;
}

TEST(AddressWorkload, LanesCoalesceWhetherOrNotTheyAreEvenlySpaced) {
  EXPECT_EQ(figure(one_load([](std::uint64_t tid) { return 4 * tid; }), "gld_transactions"), 4);
  EXPECT_EQ(figure(one_load([](std::uint64_t tid) { return 8 * (31 - tid); }), "gld_transactions"), 8);
  // The first and last lanes alone would suggest consecutive words.
  EXPECT_EQ(figure(one_load([](std::uint64_t tid) { return tid == 5 ? 4096 : 4 * tid; }), "gld_transactions"), 5);
  EXPECT_EQ(figure(one_load([](std::uint64_t tid) { return 128 * tid; }, Space::kShared), "shared_load_transactions"),
            32);
}

TEST(AddressWorkload, AThreadWithoutAnAddressSitsOut) {
  const auto upper_quarter = [](std::uint64_t tid) {
    return tid >= 24 ? std::optional(32 * (tid - 24)) : std::nullopt;
  };
  EXPECT_EQ(figure(one_load(upper_quarter), "gld_transactions"), 8);
  EXPECT_EQ(figure(one_load([](std::uint64_t /*tid*/) { return std::nullopt; }), "gld_transactions"), 0);
}

TEST(AddressWorkload, ThreadsAreNumberedThroughPartialWarpsAndBlocks) {
  AddressWorkload kernel("k", {2, 3}, {40});
  const Address base = kernel.add_array("a", 240 * 32);
  const auto site = kernel.add_site("a[8 * tid]", Operation::kLoad);
  kernel.each_warp([&](Warp& warp) { warp.access(site, [&](std::uint64_t tid) { return base + 32 * tid; }); });
  const Traffic total = simulate(kernel, "v100").result.total();
  EXPECT_EQ(total.requests, 12U);
  EXPECT_EQ(total.sectors, 240U);
  EXPECT_EQ(total.l1_hits + total.l2_read_hits, 0U) << "no two threads share a number";
}

TEST(AddressWorkload, TripsFollowOneAnotherInBlocksThatReuseASlot) {
  AddressWorkload kernel("k", {100}, {64});
  const auto site = kernel.add_site("rows[trip % 2][lane]", Operation::kLoad);
  kernel.each_warp(
      [&](Warp& warp) {
        warp.access(site, [&](std::uint64_t tid) { return warp.trip % 2 * 128 + tid % 32 * 4; });
        warp.barrier();
      },
      40);
  const Traffic total = simulate(kernel, "teaching").result.total();
  EXPECT_EQ(total.requests, 100U * 2 * 40);
  EXPECT_EQ(total.dram_reads, 8U);
}

TEST(AddressWorkload, AWarpStallsForItsLoadsAsARecordedOneDoes) {
  AddressWorkload kernel("k", {1}, {32});
  const auto a = kernel.add_site("a", Operation::kLoad), b = kernel.add_site("b", Operation::kLoad);
  const auto out = kernel.add_site("out", Operation::kStore);
  kernel.each_warp([&](Warp& warp) {
    for (const auto site : {a, b, a, out, out}) warp.access(site, Lanes{});
    warp.barrier();
    warp.access(a, Lanes{});
    warp.wait();
    for (int store = 0; store < 17; ++store) warp.access(out, Lanes{});
  });

  const std::unique_ptr<Replay> replay = kernel.replay();
  const std::unique_ptr<BlockStream> stream = replay->open(0);
  stream->start(0);
  std::vector<std::pair<std::size_t, Stop>> bursts;
  for (Burst burst; burst.stop != Stop::kExit; bursts.emplace_back(burst.requests().size(), burst.stop)) {
    burst.clear();
    stream->advance(0, burst);
  }
  using enum Stop;
  EXPECT_EQ(bursts, (decltype(bursts){{2, kWait}, {1, kWait}, {2, kBarrier}, {1, kWait}, {16, kFull}, {1, kExit}}));
}

TEST(AddressWorkload, ArraysAreLaidOutBySpace) {
  AddressWorkload kernel("k", {1}, {32});
  const Address first = kernel.add_array("a", 100);
  EXPECT_EQ(kernel.add_array("s", 100, Space::kShared), 0U);
  EXPECT_EQ(kernel.add_array("b", 100), first + 256);
  EXPECT_EQ(kernel.add_array("t", 8, Space::kShared), 112U);
  EXPECT_EQ(kernel.launch().shared_bytes, 120U);
}

TEST(AddressWorkload, ItsReportHasAdvice) {
  AddressWorkload kernel("column", {256}, {256});
  const Address tile = kernel.add_array("tile", 32 * 32 * 4, Space::kShared);
  const auto site = kernel.add_site("tile[lane][0]", Operation::kLoad, Space::kShared);
  kernel.each_warp([&](Warp& warp) { warp.access(site, [&](std::uint64_t tid) { return tile + tid % 32 * 128; }); });
  EXPECT_THAT(text_report(report_on(kernel, "a100"), {.width = 200}),
              testing::AllOf(HasSubstr("column on a100"), HasSubstr("Pad `tile` from [32][32] to [32][33]")));
}

TEST(AddressWorkload, RefusesWhatNoGpuCouldDo) {
  const auto refusal = [](const char* cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); };
  EXPECT_THAT([] { simulate(one_load([](std::uint64_t tid) { return tid; })); },
              refusal("site 'a[...]': thread 1 touches 0x1, which is not a multiple of the width, 4"));
  EXPECT_THAT([] { simulate(one_load([](std::uint64_t tid) { return 4096 + 4 * tid; }, Space::kShared)); },
              refusal("outside the 4096 bytes of shared memory"));
  EXPECT_THAT([] { simulate(one_load([](std::uint64_t tid) { return 4 * tid - 4; })); }, refusal("thread 0"));
  EXPECT_THAT([] { AddressWorkload("k", {1}, {2048}); }, refusal("cannot be launched"));

  AddressWorkload kernel("k", {1}, {32});
  EXPECT_THAT([&] { simulate(kernel); }, refusal("has no body"));
  EXPECT_THAT([&] { kernel.add_array("huge", kGiB, Space::kShared); }, refusal("do not fit"));
  EXPECT_THAT([&] { kernel.add_site("s", Operation::kLoad, Space::kGlobal, 260); }, refusal("a width is"));
  EXPECT_THAT([&] { kernel.add_site("s", Operation::kStore, Space::kConstant); }, refusal("has no store"));
  EXPECT_THAT([&] { kernel.add_site({.cache = CacheOperator::kBulk}); }, refusal("16 bytes a lane"));
  EXPECT_THAT([&] { kernel.add_site("s", Operation::kLoad, Space::kTexture); }, refusal("a Workload of your own"));
  kernel.each_warp([](Warp& warp) { warp.access(7, Lanes{}); });
  EXPECT_THAT([&] { simulate(kernel); }, refusal("site 7"));
}

}  // namespace
}  // namespace warpsim::test
