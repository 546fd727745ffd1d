// What the assembler does to accesses. Each rule's expected shape is what nvdisasm shows for ptxas 13.0 on sm_90.
#include <fmt/core.h>

#include "tests/ptx/rig.hpp"

namespace warpsim::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

/// With %r0 at the thread's own `stride` bytes of a shared tile. The body adds what it loads to %r1.
std::string on_tile(unsigned stride, const std::string& body) {
  return kernel_text(fmt::format(
      ".shared .align 4 .b8 tile[8192]; mov.u32 %r0, tile; mad.lo.u32 %r0, %t, {}, %r0;{}\nst.global.u32 [%data], %r1;",
      stride, body));
}

/// Each on a new line.
std::string shared_loads(std::initializer_list<unsigned> offsets) {
  std::string text;
  for (const unsigned offset : offsets)
    text += fmt::format("\nld.shared.u32 %r2, [%r0+{}]; add.s32 %r1, %r1, %r2;", offset);
  return text;
}

/// A listing in which each instruction has its PTX line.
std::string listing_of(std::initializer_list<std::pair<unsigned, const char*>> instructions) {
  std::string text;
  for (const auto& [line, instruction] : instructions) {
    text += line == 0 ? fmt::format("{}\n", instruction)
                      : fmt::format("//## File \"ptx\", line {}\n/*0000*/ {} ;\n", line, instruction);
  }
  return text;
}

const std::string kNoSpills = "0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\nUsed 24 registers";

class Merging : public FrontEndTest {
 protected:
  static Widths loads_in(const std::string& text) {
    return widths_of(simulate(text), Space::kShared, Operation::kLoad);
  }
};

TEST_F(Merging, AlignedNeighboursBecomeOneLoad) {
  EXPECT_EQ(loads_in(on_tile(16, shared_loads({0, 4, 8, 12}))), (Widths{{16, 1}}));
  EXPECT_EQ(loads_in(on_tile(16, shared_loads({12, 4, 8}))), (Widths{{16, 1}}));
  EXPECT_EQ(loads_in(on_tile(16, shared_loads({4, 8}))), (Widths{{4, 2}}));
  EXPECT_EQ(loads_in(on_tile(8, shared_loads({0, 4, 8, 12}))), (Widths{{8, 2}}));
  EXPECT_EQ(loads_in(on_tile(12, shared_loads({0, 4, 8}))), (Widths{{4, 3}}));
}

TEST_F(Merging, TheAssemblerDoesNotKnowTheArguments) {
  EXPECT_EQ(loads_in(on_tile(16, "mad.lo.u32 %r0, %n, 4, %r0;" + shared_loads({0, 4}))), (Widths{{4, 2}}));
}

TEST_F(Merging, NoLoadMovesAcrossAStoreOrABarrier) {
  EXPECT_EQ(loads_in(on_tile(8, shared_loads({0}) + "st.shared.u32 [tile+4000], 1;" + shared_loads({4}))),
            (Widths{{4, 2}}));
  EXPECT_EQ(loads_in(on_tile(8, shared_loads({0}) + "bar.sync 0;" + shared_loads({4}))), (Widths{{4, 2}}));
  EXPECT_EQ(loads_in(on_tile(8, shared_loads({0}) + "st.global.u32 [%data], 1;" + shared_loads({4}))),
            (Widths{{8, 1}}));
}

TEST_F(Merging, StoresMergeOnlyWithoutAGap) {
  const std::string text = on_tile(16, "st.shared.u32 [%r0], 1; st.shared.u32 [%r0+4], 2; st.shared.u32 [%r0+8], 3;");
  EXPECT_EQ(widths_of(simulate(text), Space::kShared, Operation::kStore), (Widths{{4, 1}, {8, 1}}));
}

TEST_F(Merging, ReachesAcrossTheIterationsOfAnUnrolledLoop) {
  const std::string loop =
      shared_loads({0}) + "\nadd.s32 %r0, %r0, 4;\nadd.s32 %r3, %r3, 1;\nsetp.ne.s32 %p1, %r3, 128;\n@%p1 bra again;";
  EXPECT_EQ(loads_in(on_tile(16, "mov.u32 %r3, 0; again:" + loop)), (Widths{{16, 32}}));
  EXPECT_EQ(loads_in(on_tile(16, "mov.u32 %r3, 0; again: .pragma \"nounroll\";" + loop)), (Widths{{4, 128}}));
}

TEST_F(Merging, TheListingOverridesTheRules) {
  use_machine_code(kNoSpills, listing_of({{2, "LDS R2, [R0]"}, {3, "LDS R3, [R0+0x4]"}, {4, "LDS.64 R4, [R0+0x8]"}}));
  EXPECT_EQ(loads_in(on_tile(16, shared_loads({0, 4, 8, 12}))), (Widths{{4, 2}, {8, 1}}));
}

TEST_F(Merging, AnAbandonedMergeKeepsBothLoads) {
  use_machine_code(kNoSpills, listing_of({{2, "LDS R2, [R0]"}, {2, "LDS R3, [R0+0x8]"}}));
  EXPECT_EQ(loads_in(on_tile(16, shared_loads({0, 8}))), (Widths{{4, 2}}));
}

class GlobalLoads : public FrontEndTest {
 protected:
  static Widths loads_in(const std::string& body) {
    return widths_of(simulate(kernel_text(body + "st.global.u32 [%data+64], %r1;")), Space::kGlobal, Operation::kLoad);
  }
};

TEST_F(GlobalLoads, DeadAndRepeatedOnesGoUnlessVolatile) {
  EXPECT_EQ(loads_in("ld.global.u32 %r2, [%data];"), Widths{});
  EXPECT_EQ(loads_in("ld.volatile.global.u32 %r2, [%data];"), (Widths{{4, 1}}));
  EXPECT_EQ(loads_in("ld.global.u32 %r2, [%data]; ld.global.u32 %r3, [%data]; add.s32 %r1, %r2, %r3;"),
            (Widths{{4, 1}}));
  EXPECT_EQ(loads_in("ld.global.u32 %r2, [%data]; ld.global.u32 %r3, [%data+4]; add.s32 %r1, %r2, %r3;"),
            (Widths{{4, 2}}));
}

TEST_F(GlobalLoads, AVectorShrinksToTheWordsThatAreUsed) {
  const std::string load = "ld.global.v4.u32 {%r4, %r5, %r6, %r7}, [%data];";
  EXPECT_EQ(loads_in(load + "add.s32 %r1, %r6, %r7;"), (Widths{{8, 1}}));
  EXPECT_EQ(loads_in(load + "add.s32 %r1, %r4, %r7;"), (Widths{{4, 2}}));
  EXPECT_EQ(loads_in(load + "mad.lo.s32 %r1, %r4, %r5, %r6;"), (Widths{{16, 1}}));
}

// Lanes with 3 iterations take the tails of 2 and 1; those with 5, the loop of 4 and the tail of 1.
TEST_F(GlobalLoads, UnrollingRegroupsLanesWithDifferentTripCounts) {
  EXPECT_EQ(loads_in("and.b32 %r3, %t, 2; add.s32 %r3, %r3, 3; mov.b64 %d1, %data;"
                     "again: ld.global.u32 %r2, [%d1]; add.s32 %r1, %r1, %r2; add.s64 %d1, %d1, 4;"
                     "add.s32 %r3, %r3, -1; setp.ne.s32 %p1, %r3, 0; @%p1 bra again;"),
            (Widths{{4, 4 + 2 + 1}}));
}

TEST_F(GlobalLoads, GoAheadOfStoresThatCannotOverlapThem) {
  const auto order = [](const std::string& second_load) {
    const std::string body =
        "mad.wide.u32 %d1, %n, 4, %data; st.global.u32 [%data], 5;" + second_load + "st.global.u32 [%data+8], %r1;";
    return simulate(kernel_text(body)).launch.sites.front().op;
  };
  EXPECT_EQ(order("ld.global.u32 %r1, [%data+4];"), Operation::kLoad);
  EXPECT_EQ(order("ld.global.nc.u32 %r1, [%d1+4];"), Operation::kLoad);
  EXPECT_EQ(order("ld.global.u32 %r1, [%d1+4];"), Operation::kStore);
}

TEST_F(GlobalLoads, AConstantAtAFixedAddressIsAnOperand) {
  const auto requests = [](const std::string& index) {
    const std::string text = kernel_text("mov.u64 %d1, table; mad.wide.u32 %d1, " + index +
                                             ", 4, %d1; ld.const.u32 %r1, [%d1]; st.global.u32 [%data], %r1;",
                                         ".const .b32 table[32];");
    return traffic_of(simulate(text), Space::kConstant, Operation::kLoad).requests;
  };
  EXPECT_EQ(requests("3"), 0);
  EXPECT_EQ(requests("%t"), 1);
}

using GlobalStores = FrontEndTest;

TEST_F(GlobalStores, WaitForEachOthersValuesUnlessADivisionComesBetween) {
  const auto sectors_sent = [](const std::string& between) {
    std::string body =
        ".reg .f32 %f1; mad.wide.u32 %d1, %t, 8, %data; cvt.rn.f32.u32 %f1, %t; st.global.f32 [%d1], %f1;";
    for (int i = 0; i < 20; ++i) body += between;
    return simulate(kernel_text(body + "st.global.f32 [%d1+4], %f1;")).total().l2_writes;
  };
  EXPECT_EQ(sectors_sent("fma.rn.f32 %f1, %f1, %f1, %f1;"), 8);
  EXPECT_EQ(sectors_sent("div.rn.f32 %f1, 0f40400000, %f1;"), 16);
}

using Atomics = FrontEndTest;

TEST_F(Atomics, AnUnusedResultMakesAReduction) {
  const std::string add = "mad.wide.u32 %d1, %t, 4, %data; atom.global.add.u32 %r1, [%d1], %t;";
  EXPECT_EQ(traffic_of(simulate(kernel_text(add)), Space::kGlobal, Operation::kReduction).requests, 1);
  EXPECT_EQ(
      traffic_of(simulate(kernel_text(add + "st.global.u32 [%d1], %r1;")), Space::kGlobal, Operation::kAtomic).requests,
      1);
  EXPECT_EQ(
      traffic_of(simulate(on_tile(0, "atom.shared.add.u32 %r2, [%r0], 1;")), Space::kShared, Operation::kIncrement)
          .shared_wavefronts,
      1);
}

TEST_F(Atomics, OneThatAcquiresIsNeverAReduction) {
  const std::string add = "atom.global.gpu.acq_rel.add.v2.f32 {%r1, %r2}, [%data], {%t, %t};";
  EXPECT_EQ(traffic_of(simulate(kernel_text(add)), Space::kGlobal, Operation::kAtomic).requests, 1);
}

TEST_F(Atomics, OneLaneSendsForAWarpThatIsKnownToShareAnAddress) {
  const auto lanes = [](const std::string& body) {
    return traffic_of(simulate(kernel_text(body)), Space::kGlobal, Operation::kReduction).lanes;
  };
  EXPECT_EQ(lanes("atom.global.max.u32 %r1, [%data], %t;"), 1);
  EXPECT_EQ(lanes("atom.global.add.f32 %r1, [%data], %t;"), 32);
  EXPECT_EQ(lanes("shr.u32 %r2, %t, 5; mad.wide.u32 %d1, %r2, 4, %data; atom.global.add.u32 %r1, [%d1], %t;"), 32);
  EXPECT_EQ(words_after(kernel_text("atom.global.add.u32 %r1, [%data], %t;"), 1)[0], 31 * 32 / 2);
}

// At a stride of two words, two lanes meet in a bank: the load takes 2 wavefronts and then 1, and each swap 2.
TEST_F(Atomics, ASharedFloatIsAddedInRoundsOfCompareAndSwap) {
  EXPECT_EQ(simulate(on_tile(8, "atom.shared.add.f32 %r2, [%r0], %t;")).total().shared_wavefronts, 2 + 2 + 1 + 2);
}

class Spills : public FrontEndTest {
 protected:
  /// Line 2 is before a loop of `n` iterations, 4 and 5 inside it, and 7 after it. It has a local array of 16 bytes.
  const std::string text = kernel_text(
      ".local .align 4 .b8 mine[16];\nst.local.u32 [mine], %t;\nagain:\nadd.s32 %r1, %r1, 1;\n"
      "setp.lt.s32 %p1, %r1, %n;\n@%p1 bra again;\nst.global.u32 [%data], %r1;");
  const std::string report = "32 bytes stack frame, 12 bytes spill stores, 8 bytes spill loads\nUsed 40 registers";

  static std::uint64_t requests(const KernelResult& result, Operation op, bool spill) {
    return result
        .total_if([&](const Site& site, const SiteTraffic&) {
          return site.space == Space::kLocal && site.op == op && site.spill == spill;
        })
        .requests;
  }
};

TEST_F(Spills, EachRunsAsOftenAsItsMachineLoop) {
  // The first two have been charged to a line inside the loop, and the third to one outside it.
  use_machine_code(report, listing_of({{2, "STL [R1], R0"},
                                       {4, "STL [R1+0x10], R2"},
                                       {4, "STL [R1+0x14], R3"},
                                       {0, ".L_x_0:"},
                                       {2, "LDL R2, [R1+0x10]"},
                                       {4, "IADD3 R2, R2, 0x1, RZ"},
                                       {4, "STL [R1+0x10], R2"},
                                       {6, "@P0 BRA `(.L_x_0)"},
                                       {7, "LDL.LU R3, [R1+0x14]"},
                                       {7, "STG.E desc[UR4][R4.64], R2"}}));
  const KernelResult result = simulate(text, one_warp("10"));
  EXPECT_EQ(requests(result, Operation::kStore, true), 2 + 10);
  EXPECT_EQ(requests(result, Operation::kLoad, true), 10 + 1);
  EXPECT_EQ(requests(result, Operation::kStore, false), 1);
  EXPECT_EQ(
      result.total_if([](const Site& site, const SiteTraffic&) { return site.cache == CacheOperator::kStreaming; })
          .requests,
      1);
  EXPECT_EQ(result.launch.registers, 40);
  EXPECT_THAT(result.launch.notes, Contains(HasSubstr("is an estimate")));
}

// By their lines, the restore would come before the spill, and find nothing.
TEST_F(Spills, KeepTheOrderOfTheMachineCode) {
  use_machine_code(report, listing_of({{0, ".L_x_0:"},
                                       {5, "STL [R1+0x10], R2"},
                                       {4, "LDL R2, [R1+0x10]"},
                                       {4, "IADD3 R2, R2, 0x1, RZ"},
                                       {6, "@P0 BRA `(.L_x_0)"},
                                       {7, "STG.E desc[UR4][R4.64], R2"}}));
  const Traffic restores = simulate(text, one_warp("1")).total_if([](const Site& site, const SiteTraffic&) {
    return site.spill && site.op == Operation::kLoad;
  });
  EXPECT_EQ(restores.l1_lookups, 4);
  EXPECT_EQ(restores.l1_hits, 4);
}

TEST_F(Spills, WithoutNvdisasmTheStaticSizeIsALowerBound) {
  use_machine_code(report, "");
  const KernelResult result = simulate(text, one_warp("10"));
  EXPECT_EQ(requests(result, Operation::kStore, true), 12 / 4);
  EXPECT_EQ(requests(result, Operation::kLoad, true), 8 / 4);
  EXPECT_THAT(result.launch.notes, Contains(AllOf(HasSubstr("lower bound"), HasSubstr("nvdisasm was not found"))));
}

TEST_F(Spills, WithoutPtxasTheRegistersAreGivenOrAssumed) {
  EXPECT_THAT(simulate(text).launch.notes, Contains(HasSubstr("32 registers a thread are assumed")));
  KernelOptions options = one_warp();
  options.registers = 100;
  EXPECT_EQ(simulate(text, options).launch.registers, 100);
  use_script("ptxas", "echo 'Unsupported .version' >&2; exit 1");
  EXPECT_THAT(simulate(text).launch.notes, Contains(HasSubstr("ptxas failed (Unsupported .version)")));
}

}  // namespace
}  // namespace warpsim::test
