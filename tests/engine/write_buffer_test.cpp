// Which stores merge between L1 and L2. The probes that are named are launches in traces/corpus/h100.
#include <gtest/gtest.h>

#include "sim/pattern/pattern.hpp"
#include "tests/engine/rig.hpp"

namespace warpsim::test {
namespace {

/// Each lane writes the first `fields` words of its record, in each of `arrays`.
Script store_fields(unsigned fields, std::int64_t record_bytes, Address first = kArray, unsigned arrays = 1) {
  Script script;
  for (Address field = 0; field < fields; ++field) {
    for (Address array = 0; array < arrays; ++array) script.access(1, first + array * kArray + 4 * field, record_bytes);
  }
  return script;
}

TEST(WriteBuffer, StoresCloseInTimeMergeOnTheirWayToL2) {
  // Even words, then odd words, of the same 8 sectors.
  const Script both = Script().access(1, kArray, 8).access(1, kArray + 4, 8);
  EXPECT_EQ(Rig{"h100"}.total(both).l2_writes, 8);
  EXPECT_EQ((Rig{.gpu = "h100", .set = {"l1.write_buffer.lines=0"}}.total(both).l2_writes), 16);

  const Script apart = Script().access(1, kArray, 8).access(0, 2 * kArray, 4).wait().access(1, kArray + 4, 8);
  EXPECT_EQ(Rig{"h100"}.total(apart).l2_writes, 16);
}

TEST(WriteBuffer, AStoreMissesIfItMeetsAnEarlierOneThatHasJustLeftTheBuffer) {
  // As store_fields4_words32_one_warp and store_fields4_words4_one_warp measure: 32 lines overflow the buffer of 16.
  EXPECT_EQ(Rig{"h100"}.total(Script().access(1, kArray, 128).access(1, kArray + 4, 128)).l1_hits, 0);
  EXPECT_EQ(Rig{"h100"}.total(Script().access(1, kArray, 16).access(1, kArray + 4, 16)).l1_hits, 16);
  const Script apart = Script().access(1, kArray, 128).access(0, 2 * kArray, 4).wait().access(1, kArray + 4, 128);
  EXPECT_EQ(Rig{"h100"}.total(apart).l1_hits, 32);
}

TEST(WriteBuffer, ALineStaysForAsLongAsStoresKeepJoiningIt) {
  // As store_fields8_words8_one_warp and store_fields4_words16_one_warp measure: each sector is sent once.
  EXPECT_EQ(Rig{"h100"}.total(store_fields(8, 32)).l2_writes, 32);
  EXPECT_EQ(Rig{"h100"}.total(store_fields(4, 64)).l2_writes, 32);
}

TEST(WriteBuffer, ALineLeavesWhileTwoOtherStoresPass) {
  // As store_by_turns2_words2 and store_by_turns3_words2 measure. Each store has 8 sectors.
  EXPECT_EQ(Rig{"h100"}.total(store_fields(2, 8, kArray, 2)).l2_writes, 2 * 8);
  EXPECT_EQ(Rig{"h100"}.total(store_fields(2, 8, kArray, 3)).l2_writes, 2 * 3 * 8);
}

TEST(WriteBuffer, ALineLeavesDuringLongArithmetic) {
  const auto sent_after = [](unsigned instructions) {
    return Rig{"h100"}.total(Script().access(1, kArray, 8).compute(instructions).access(1, kArray + 4, 8)).l2_writes;
  };
  EXPECT_EQ(sent_after(2), 8);
  EXPECT_EQ(sent_after(20), 16);
}

TEST(WriteBuffer, APatternsStoresMergeAsTheyWouldOnceCompiled) {
  const auto sent = [](const std::string& between) {
    const std::string loop = "for (int k = 0; k < 4; ++k) {" + between + "out[4 * tid + k] = sum * k + 1; }";
    const auto pattern = load_pattern("launch grid(1), block(32); float out[128]; float sum = 1;" + loop, "test.warp");
    return Simulator(load_gpu("h100").gpu).run(*pattern).total().l2_writes;
  };
  EXPECT_EQ(sent(""), 16);  // as store_fields4_words4_one_warp measures
  EXPECT_EQ(sent("for (int j = 0; j < 100; ++j) sum *= 3;"), 4 * 16);
}

TEST(WriteBuffer, OtherWarpsPartWideStoresOftenAndNarrowOnesSeldom) {
  const auto share_sent = [](unsigned fields) {
    const auto writer = [=](Script& script, std::uint64_t block, unsigned warp) {
      script = store_fields(fields, 4L * fields, kArray + (8 * block + warp) * kWarpSize * 4 * fields);
    };
    const Traffic traffic = Rig{.gpu = "h100", .blocks = 4096, .warps = 8}.run(writer).total();
    return static_cast<double>(traffic.l2_writes) / static_cast<double>(traffic.sectors);
  };
  // store_fields2_words2 measures 0.510, and store_fields8_words8 0.927. If all merged, it would be 0.5 and 0.125.
  EXPECT_GT(share_sent(2), 0.5);
  EXPECT_NEAR(share_sent(2), 0.510, 0.05);
  EXPECT_NEAR(share_sent(8), 0.927, 0.15);
}

TEST(WriteBuffer, WarpsThatLeaveABarrierTogetherMergeTheirStores) {
  const auto sent = [](bool barrier) {
    const auto writer = [=](Script& script, std::uint64_t, unsigned warp) {
      script.compute(100UL * warp);
      if (barrier) script.barrier();
      for (Address row = 0; row < 8; ++row) script.access(1, kArray + 12 + (4 * row + warp) * kLineBytes, 4);
    };
    return Rig{.gpu = "h100", .warps = 4}.run(writer).total().l2_writes;
  };
  // As store_row8_132x128_sync1 measures: 32 stores of 5 sectors become the 129 that they cover.
  EXPECT_EQ(sent(true), 129);
  EXPECT_EQ(sent(false), 32 * 5);
}

}  // namespace
}  // namespace warpsim::test
