// Bulk copies, and the mbarriers that they report to. Counts of sectors are an H100's, from
// traces/corpus/h100/bulk.jsonl.
#include <fmt/core.h>

#include "sim/core/text_file.hpp"
#include "sim/kernel/compile/program.hpp"
#include "sim/ptx/front_end.hpp"
#include "tests/ptx/rig.hpp"
#include "tests/support/paths.hpp"

namespace warpsim::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

/// `body` follows the start of a barrier `gate` for so many arrivals. %p0 holds in thread 0.
std::string with_tile(const std::string& body, unsigned arrivals = 1) {
  return kernel_text(
      fmt::format(".shared .align 128 .b8 tile[16384]; .shared .b64 gate; setp.eq.u32 %p0, %t, 0; mov.u32 %r9, tile;"
                  "@%p0 mbarrier.init.shared.b64 [gate], {}; bar.sync 0; {}",
                  arrivals, body));
}

std::string bulk_load(const std::string& shared, const std::string& global, const std::string& bytes) {
  return fmt::format("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [{}], [{}], {}, [gate];",
                     shared, global, bytes);
}

std::string bulk_store(const std::string& global, const std::string& shared, const std::string& bytes) {
  return fmt::format("cp.async.bulk.global.shared::cta.bulk_group [{}], [{}], {};", global, shared, bytes);
}

std::string wait_for_phase(unsigned parity) {
  return fmt::format("mbarrier.try_wait.parity.shared.b64 %p3, [gate], {};", parity);
}

KernelOptions launch_of(const std::string& block, const std::string& data = "iota:u32:65536") {
  KernelOptions options = one_warp();
  options.block = block;
  options.arguments[0] = data;
  return options;
}

using BulkCopies = FrontEndTest;

TEST_F(BulkCopies, EachRowOfSharedMemoryAsksForItsOwnSectors) {
  struct Case {
    unsigned bytes, global, shared, sectors, packets;
  };
  for (const Case& c : {Case{2048, 0, 16, 80, 32}, Case{2048, 0, 64, 64, 32}, Case{2048, 48, 48, 65, 17},
                        Case{2048, 32, 96, 64, 33}, Case{4096, 16, 0, 160, 64}}) {
    const std::string store =
        bulk_store(fmt::format("%data+{}", c.global), fmt::format("tile+{}", c.shared), std::to_string(c.bytes));
    const Traffic traffic = simulate(with_tile(store), launch_of("1")).total();
    EXPECT_EQ(traffic.sectors, c.sectors) << store;
    EXPECT_EQ(traffic.l2_writes, c.sectors) << store;
    EXPECT_EQ(traffic.l2_write_requests, c.packets) << store;
    EXPECT_EQ(traffic.bytes_used, c.bytes) << store;
  }
}

TEST_F(BulkCopies, EveryLaneMakesItsOwnCopyHoweverManyBurstsThatTakes) {
  // Lane i copies 16 * i bytes from byte 512 * i: 16 * 496 bytes in all, and no request from lane 0.
  const std::string lengths = "shl.b32 %r1, %t, 4; mad.wide.u32 %d1, %t, 512, %data;";
  const Traffic many = simulate(with_tile(lengths + bulk_load("tile", "%d1", "%r1")), launch_of("32")).total();
  EXPECT_EQ(many.requests, 31);
  EXPECT_EQ(many.bytes_used, 16 * 496);

  const Traffic long_ones = simulate(with_tile(bulk_load("tile", "%data", "16384")), launch_of("3")).total();
  EXPECT_EQ(long_ones.crossbar_reads, 3 * 512);
  EXPECT_EQ(long_ones.dram_reads, 512);
  EXPECT_EQ(long_ones.l1_lookups + long_ones.wavefronts, 0);
}

TEST_F(BulkCopies, StoresDoNotMergeAndAReductionTakesWholeSectors) {
  const std::string places = "mad.wide.u32 %d1, %t, 16, %data;";
  EXPECT_EQ(simulate(with_tile(places + bulk_store("%d1", "tile", "16"))).total().l2_writes, 32);
  const std::string sum = "@%p0 cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%data], [tile], 4096;";
  const Traffic sums = simulate(with_tile(sum)).total();
  EXPECT_EQ(sums.l2_atomics, 128);
  EXPECT_EQ(sums.l2_atomic_requests, 32);
}

TEST_F(BulkCopies, AStoreDropsTheLineFromL1AndALoadLeavesIt) {
  const auto hits_after = [](const std::string& copy) {
    const std::string read = "ld.global.ca.u32 %r1, [%data]; st.shared.u32 [tile], %r1; bar.sync 0;";
    return traffic_of(simulate(with_tile(read + copy + read), launch_of("1")), Space::kGlobal, Operation::kLoad)
        .l1_hits;
  };
  EXPECT_EQ(hits_after(bulk_load("tile", "%data", "128")), 1);
  EXPECT_EQ(hits_after(bulk_store("%data", "tile", "128")), 0);
}

TEST_F(BulkCopies, ValuesMoveInAndOutAndAreAdded) {
  const std::string in = "mbarrier.arrive.expect_tx.shared.b64 _, [gate], 32;" +
                         bulk_load("tile+16", "%data+64", "32") + wait_for_phase(0);
  const std::string sum = "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%data+16], [tile+16], 16;";
  EXPECT_THAT(words_after(with_tile(in + bulk_store("%data", "tile+32", "16") + sum), 9, launch_of("1")),
              ElementsAre(20, 21, 22, 23, 4 + 16, 5 + 17, 6 + 18, 7 + 19, 8));
}

TEST_F(BulkCopies, CopiedIndicesDecideAddresses) {
  const std::string body = "@%p0 mbarrier.arrive.expect_tx.shared.b64 _, [gate], 128; @%p0 " +
                           bulk_load("tile", "%data", "128") + wait_for_phase(0) +
                           "mad.lo.u32 %r2, %t, 4, %r9; ld.shared.u32 %r1, [%r2];"
                           "mad.wide.u32 %d1, %r1, 32, %data; st.global.u32 [%d1], 0;";
  EXPECT_EQ(traffic_of(simulate(with_tile(body), launch_of("32")), Space::kGlobal, Operation::kStore).sectors, 32);
}

TEST_F(BulkCopies, AWaitForTheLatestLoadTakesATripToMemory) {
  const std::string load = "mbarrier.arrive.expect_tx.shared.b64 _, [gate], 16;" + bulk_load("tile", "%data", "16");
  const auto cycles = [](const std::string& body) { return simulate(with_tile(body), launch_of("1")).cycles; };
  // No load from DRAM takes less than 300 cycles.
  EXPECT_GT(cycles(load + wait_for_phase(0) + load + wait_for_phase(1)), cycles(load + load) + 300);
}

TEST_F(BulkCopies, ALengthThatDataDecidesCannotBeCountedInAdvance) {
  const auto work_with = [](const std::string& source) {
    // From 16 to 128 bytes: never none, so the length decides no guard.
    const std::string body = "mov.u32 %r1, %ctaid.x; mad.wide.u32 %d1, %r1, 4, %data;" + source +
                             "and.b32 %r1, %r1, 7; mad.lo.u32 %r1, %r1, 16, 16;" + bulk_load("tile", "%data", "%r1");
    KernelOptions options = launch_of("1");
    options.grid = "8";
    return ptx::load_kernel(with_tile(body), "k.ptx", options)->outline().blocks;
  };
  EXPECT_EQ(work_with(""), BlockWork::kComputed);
  EXPECT_NE(work_with("ld.global.u32 %r1, [%d1];"), BlockWork::kComputed);
}

TEST_F(BulkCopies, FaultsAreNamed) {
  for (const auto& [copy, error] : std::initializer_list<std::pair<std::string, const char*>>{
           {bulk_load("tile", "%data+16", "4096"), "bulk copy at byte 4096 of"},
           {bulk_load("tile+16368", "%data", "32"), "bulk copy at byte 16384 of 'tile' (16384 bytes) is out of bounds"},
           {bulk_store("%data+8", "tile", "16"), "misaligned bulk copy at byte 8 of"},
           {bulk_store("%data", "tile", "24"), "the length of a bulk copy is a multiple of 16 bytes, under 1 MiB"},
           {bulk_store("%data", "tile", "1048576"), "under 1 MiB"},
           {bulk_store("%data+8192", "tile", "%n"), "no error"},
           {"setp.ne.u32 %p1, %n, 0; @%p1 " + bulk_store("%data", "tile", "24"), "no error"},
           {"cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [tile], [tile], 16, [gate];",
            "clusters are not modelled"}}) {
    EXPECT_THAT(error_of(with_tile(copy)), HasSubstr(error)) << copy;
  }
}

using MemoryBarriers = FrontEndTest;

const std::string kStoreFirstWord =
    "ld.shared.u32 %r1, [tile]; mad.wide.u32 %d9, %t, 4, %data; st.global.u32 [%d9], %r1;";

TEST_F(MemoryBarriers, EachWarpIsHeldUntilAllHaveArrived) {
  const std::string body =
      "setp.eq.u32 %p1, %t, 63; @%p1 st.shared.u32 [tile], 7; mbarrier.arrive.shared.b64 %d1, [gate];"
      "wait: mbarrier.try_wait.shared.b64 %p2, [gate], %d1; @!%p2 bra wait;";
  EXPECT_THAT(words_after(with_tile(body + kStoreFirstWord, 64), 64, launch_of("64")), Each(7));
}

TEST_F(MemoryBarriers, APhaseLastsUntilItsBytesHaveCome) {
  // The first warp makes the only arrival before the second copies word 8.
  const std::string body = "@%p0 mbarrier.arrive.expect_tx.shared.b64 _, [gate], 16; setp.eq.u32 %p1, %t, 32; @%p1 " +
                           bulk_load("tile", "%data+32", "16") + wait_for_phase(0);
  EXPECT_THAT(words_after(with_tile(body + kStoreFirstWord), 64, launch_of("64")), Each(8));
}

TEST_F(MemoryBarriers, BytesExpectedInTheNextPhaseHoldNobodyBack) {
  const std::string body =
      "@%p0 mbarrier.arrive.shared.b64 _, [gate]; @%p0 mbarrier.arrive.expect_tx.shared.b64 _, [gate], 65536;"
      "bar.sync 0;" +
      wait_for_phase(0);
  EXPECT_EQ(error_of(with_tile(body)), "no error");
  EXPECT_THAT(error_of(with_tile(body + wait_for_phase(1))), HasSubstr("never ends"));
  EXPECT_EQ(error_of(with_tile(body + "mbarrier.complete_tx.shared.b64 [gate], 2048;" + wait_for_phase(1))),
            "no error");
}

TEST_F(MemoryBarriers, AProducerAndItsConsumersTakeTurnsAtARing) {
  // Word i gains i + (32 + i) + (64 + i) + (96 + i) + (128 + i).
  EXPECT_THAT(words_after(read_file(source_path("tests/ptx/data/bulk_ring.ptx")), 3, launch_of("64")),
              ElementsAre(320, 326, 332));
}

TEST_F(MemoryBarriers, OneInsideATileIsFollowedWithoutWhatIsCopiedThere) {
  const std::string body =
      "mbarrier.init.shared.b64 [tile+16], 1; mbarrier.arrive.expect_tx.shared.b64 _, [tile+16], 16;"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [%data], 16, [tile+16];"
      "mbarrier.try_wait.parity.shared.b64 %p3, [tile+16], 0;";
  const ir::Program program =
      ir::compile(ptx::lower_kernel(with_tile(body), "k.ptx", launch_of("1")), Bounds::kError, ir::Keep::kAddresses);
  EXPECT_EQ(program.needs.written, ir::BufferSet::mbarriers());
  EXPECT_EQ(error_of(with_tile(body), launch_of("1")), "no error");
}

TEST_F(MemoryBarriers, OneThatWasNeverInitialisedIsNamed) {
  EXPECT_THAT(error_of(with_tile("mbarrier.arrive.shared.b64 _, [tile];")), HasSubstr("never initialised"));
}

}  // namespace
}  // namespace warpsim::test
