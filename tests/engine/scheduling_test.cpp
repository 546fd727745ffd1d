// The order of requests: residency, interleaving and barriers.
#include <gmock/gmock.h>

#include <map>

#include "sim/core/error.hpp"
#include "sim/engine/packet.hpp"
#include "sim/engine/sm_order.hpp"
#include "tests/engine/rig.hpp"

namespace warpsim::test {
namespace {

using testing::ElementsAre;

class OrderLog : public Observer {
 public:
  void on_request(const RequestEvent& event) override {
    sites.push_back(event.request->site);
    warps.push_back(event.warp);
    blocks.push_back(event.block);
    sm_of_block[event.block] = event.sm;
  }

  std::vector<std::uint64_t> sites, warps, blocks;
  std::map<std::uint64_t, unsigned> sm_of_block;
};

TEST(Scheduling, OtherWarpsIssueWhileOneWaitsForItsLoad) {
  OrderLog log;
  static_cast<void>(Rig{.gpu = "v100", .warps = 3, .observer = &log}.total(
      Script().access(0, kArray, 4).wait().access(1, kArray, 4)));
  EXPECT_THAT(log.sites, ElementsAre(0, 0, 0, 1, 1, 1));
}

// L1 keeps only 32 bits of the time at which a line arrives.
TEST(Scheduling, AHitWaitsOnlyForAFillThatIsStillOnItsWay) {
  constexpr std::uint64_t kInstructions = 1 << 22;
  const Rig rig{.gpu = "h100", .set = {"sm.instruction_latency=64"}};  // 2^28 cycles for those
  const auto cycles_of = [&](int pauses, const std::function<void(Script&)>& then) {
    const auto writer = [&](Script& script, std::uint64_t, unsigned) {
      script.access(0, kArray, 4).wait();
      for (int pause = 0; pause < pauses; ++pause) script.compute(kInstructions);
      then(script);
    };
    return rig.run(writer).cycles;
  };
  for (const int pauses : {1, 8, 9, 15, 16, 17, 40}) {
    const Cycle idle = cycles_of(pauses, [](Script&) {});
    EXPECT_GE(idle, Cycle{64} * kInstructions * pauses);
    // The same line again is in L1. Another takes DRAM's 835 cycles, give or take half.
    EXPECT_LT(cycles_of(pauses, [](Script& script) { script.access(0, kArray, 4); }) - idle, 200) << pauses;
    EXPECT_NEAR(cycles_of(pauses, [](Script& script) { script.access(0, 2 * kArray, 4); }) - idle, 850, 450) << pauses;
  }
}

TEST(Scheduling, ABlockStartsOnlyWhenThereIsRoom) {
  OrderLog log;
  const Rig rig{.gpu = "v100", .set = {"sm.count=1", "sm.max_blocks=2"}, .blocks = 3, .observer = &log};
  static_cast<void>(rig.total(Script().access(0, kArray, 4).wait().access(1, kArray, 4)));
  EXPECT_THAT(log.blocks, ElementsAre(0, 1, testing::Lt(2), testing::Lt(2), 2, 2));
}

TEST(Scheduling, EverySmGetsABlockBeforeAnyGetsTwo) {
  OrderLog log;
  static_cast<void>(Rig{.gpu = "k40", .blocks = 30, .observer = &log}.total(Script().access(0, kArray, 4)));
  for (std::uint64_t block = 0; block < 30; ++block) EXPECT_EQ(log.sm_of_block.at(block), block % 15);
}

TEST(Scheduling, AWarpWithLocalMemoryKeepsIssuingUntilItStalls) {
  const auto one_after_the_other = [](std::uint64_t local_bytes) {
    Launch launch{.block = {2 * kWarpSize}, .sites = {kLoadSite}};
    launch.local_bytes = local_bytes;
    const ScriptedWorkload workload(launch, [](Script& script, std::uint64_t, unsigned) {
      for (unsigned request = 0; request < 3 * Burst::kCapacity; ++request) script.access(0, kArray, 4);
    });
    OrderLog log;
    Simulator(load_gpu("v100").gpu).run(workload, &log);
    return std::ranges::is_sorted(log.warps);
  };
  EXPECT_TRUE(one_after_the_other(64));
  EXPECT_FALSE(one_after_the_other(0));
}

TEST(Scheduling, ShortBlocksOfUnevenLengthEachRunOnce) {
  // Most are taken from the dispatcher's reserve, and some of those go back into line first.
  constexpr unsigned kBlocks = 20'000;
  OrderLog log;
  static_cast<void>(Rig{.gpu = "h100", .set = {"sm.count=7"}, .blocks = kBlocks, .observer = &log}.run(
      [](Script& script, std::uint64_t block, unsigned) { script.compute(block % 11 * 40).access(0, kArray, 4); }));
  EXPECT_EQ(log.blocks.size(), kBlocks);
  EXPECT_EQ(log.sm_of_block.size(), kBlocks);
  EXPECT_EQ(log.sm_of_block.rbegin()->first, kBlocks - 1);
}

TEST(Scheduling, AFirstWaveKeepsItsTurnsHoweverLongItTakesToLaunch) {
  // 8 blocks for each of 132 SMs take about 1,500 cycles to go out, which is more than an epoch.
  OrderLog log;
  static_cast<void>(Rig{.gpu = "h100", .blocks = 1056, .observer = &log}.total(
      Script().access(0, kArray, 4).compute(9000).access(0, kArray, 4)));
  std::vector<unsigned> sms;
  sms.reserve(log.sm_of_block.size());
  for (const auto& [block, sm] : log.sm_of_block) sms.push_back(sm);
  EXPECT_THAT(sms, testing::ElementsAreArray(place_first_wave(load_gpu("h100").gpu, 1056)));
}

TEST(Scheduling, OlderBlocksRunAheadOnlyWhileWarpsQueue) {
  // How many of its 64 loads the youngest block has made when the oldest makes its last.
  const auto progress = [](std::uint64_t instructions, const std::string& priority) {
    Script script;
    for (int trip = 0; trip < 64; ++trip) script.access(0, kArray, 4).wait().compute(instructions);
    OrderLog log;
    const Rig rig{.gpu = "h100",
                  .set = {"sm.count=1", "sm.age_priority=" + priority},
                  .blocks = instructions > 0 ? 32U : 2U,
                  .warps = 2,
                  .observer = &log};
    static_cast<void>(rig.total(script));
    return std::count(std::find(log.blocks.rbegin(), log.blocks.rend(), 0), log.blocks.rend(), rig.blocks - 1) / 2;
  };
  EXPECT_GT(progress(100, "0"), 58);
  // The oldest has a lead of a whole round of the SM's warps, and a trip without waiting takes under half of one.
  EXPECT_LT(progress(100, "1"), 64 / 1.5);
  EXPECT_GT(progress(0, "1"), 58);
}

TEST(Scheduling, ARecordingKeepsItsPlacementOnItsOwnGpuOnly) {
  const Launch launch{.grid = {2}, .sites = {kLoadSite}, .gpu = load_gpu("h100").gpu.product, .block_sms = {9, 9}};
  const ScriptedWorkload workload(launch, [](Script& script, std::uint64_t, unsigned) { script.access(0, kArray, 4); });
  EXPECT_EQ(Simulator(load_gpu("h100").gpu).run(workload).total().l1_hits, 4);
  EXPECT_EQ(Simulator(load_gpu("a100").gpu).run(workload).total().l1_hits, 0);
}

TEST(Barriers, HoldWarpsUntilTheSlowestArrives) {
  OrderLog log;
  static_cast<void>(
      Rig{.gpu = "v100", .warps = 2, .observer = &log}.run([](Script& script, std::uint64_t, unsigned warp) {
        if (warp == 1) script.access(0, kArray, 4).wait().access(0, 2 * kArray, 4).wait();
        script.barrier().access(1, kArray, 4);
      }));
  EXPECT_THAT(log.sites, ElementsAre(0, 0, 1, 1));
}

TEST(Barriers, DoNotWaitForWarpsThatHaveExited) {
  const KernelResult result = Rig{.gpu = "v100", .warps = 2}.run([](Script& script, std::uint64_t, unsigned warp) {
    warp == 0 ? script.barrier().access(1, kArray, 4) : script.access(0, kArray, 4).wait();
  });
  EXPECT_EQ(result.total().requests, 2);
}

TEST(Barriers, AProducerArrivesWithoutWaiting) {
  OrderLog log;
  static_cast<void>(
      Rig{.gpu = "v100", .warps = 3, .observer = &log}.run([](Script& script, std::uint64_t, unsigned warp) {
        if (warp == 0) script.barrier({.id = 1, .warps = 2}).access(1, kArray, 4);
        if (warp == 1) script.access(0, kArray, 4).wait().barrier({.id = 1, .warps = 2, .arrive_only = true});
      }));
  EXPECT_THAT(log.warps, ElementsAre(1, 0));
}

TEST(Barriers, WarpsAtDifferentBarriersAreADeadlockNotAHang) {
  const auto writer = [](Script& script, std::uint64_t, unsigned warp) {
    script.barrier({.id = static_cast<std::uint8_t>(warp)});
  };
  EXPECT_THROW(static_cast<void>(Rig{.gpu = "v100", .warps = 2}.run(writer)), InputError);
}

TEST(Scheduling, ARequestLimitStopsALongLaunchEarly) {
  const Rig rig{.gpu = "k40", .blocks = 1'000'000, .options = {.request_limit = 1000}};
  const KernelResult result = rig.run([](Script& script, std::uint64_t, unsigned) { script.access(0, kArray, 4); });
  EXPECT_GE(result.total().requests, 1000);
  EXPECT_LT(result.simulated_share, 0.01);
}

}  // namespace
}  // namespace warpsim::test
