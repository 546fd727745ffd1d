// The values that pass through memory, and the ones that need not.
#include <gmock/gmock.h>

#include <bit>

#include "tests/kernel/kernel_writer.hpp"

namespace warpsim::ir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Register opaque(KernelWriter& k) {
  Instruction& mma = k.emit(Op::kOpaque, Type::kS32, {}, 1);
  mma.text = "mma.sync";
  return mma.results[0];
}

TEST(Memory, AnIndexPassesThroughSharedMemoryToAnotherWarp) {
  KernelWriter k({1}, {64});
  const BufferId tile = k.array("tile", 64, {}, Space::kShared);
  k.store(tile, Special::kThreadX, k.load(k.array("in", 64, Contents::iota(Type::kS32, 64)), Special::kThreadX));
  k.barrier();
  k.when(k.test(Special::kThreadX, kLess, 2), [&] {
    k.show(k.load(tile, k.op(Op::kSubtract, {63, Special::kThreadX})));
  });
  EXPECT_THAT(run(k).shown(), ElementsAre(63, 62));
}

TEST(Memory, AnOpaqueResultMayBeStoredBesideIndicesAndGuardArithmetic) {
  KernelWriter k({1}, {1});
  const BufferId sums = k.array("sums", 1, {}, Space::kShared), indices = k.array("indices", 1, {}, Space::kShared);
  const Register result = opaque(k);
  k.when(result, [&] { k.set(result, 0); });
  k.store(sums, 0, result);
  k.store(indices, 0, 7);
  k.show(k.load(indices, 0));
  EXPECT_THAT(run(k).shown(), ElementsAre(7));
}

TEST(Memory, AnOpaqueResultThatFeedsAnAddressIsRefusedByNameAndLine) {
  KernelWriter k({1}, {1});
  k.line = 12;
  k.show(opaque(k));
  EXPECT_THAT(error_of(k), HasSubstr("test.warp:12: error: the result of 'mma.sync' is not modelled"));
}

TEST(Memory, SharedMemoryThatIsReusedCarriesDoubtOnlyToWhatReallyReadsIt) {
  const auto reusing = [](bool with_opaque, int word_read) {
    KernelWriter k({1}, {1});
    const BufferId scratch = k.array("scratch", 2, {}, Space::kShared);
    const Register doubtful = with_opaque ? opaque(k) : k.load(k.array("data", 1), 0);
    for (const int word : {0, 1}) k.store(scratch, word, doubtful);
    k.store(scratch, 0, 7);
    k.show(k.load(scratch, word_read));
    return k;
  };
  EXPECT_THAT(run(reusing(true, 0)).shown(), ElementsAre(7));
  EXPECT_THAT(error_of(reusing(true, 1)), HasSubstr("'mma.sync' is not modelled"));
  EXPECT_FALSE(run(reusing(false, 0)).launch.sites.back().placeholder);
  EXPECT_TRUE(run(reusing(false, 1)).launch.sites.back().placeholder);
}

TEST(Memory, OnlySitesThatDependOnPlaceholderZerosAreMarked) {
  KernelWriter k({1}, {32});
  const BufferId index = k.array("index", 32), data = k.array("data", 32);
  const Register loaded = k.load(index, Special::kLane);
  k.store(data, loaded, 0);
  k.when(k.test(loaded, kEqual, 0), [&] { k.store(data, Special::kLane, 0); });
  k.store(data, Special::kLane, loaded);
  const Launch launch = run(k).launch;
  std::vector<bool> marked;
  marked.reserve(launch.sites.size());
  for (const Site& site : launch.sites) marked.push_back(site.placeholder);
  EXPECT_THAT(marked, ElementsAre(false, true, true, false));
  EXPECT_THAT(launch.notes, ElementsAre(HasSubstr("placeholder zeros in 'index'")));
}

TEST(Memory, WhatTheKernelItselfWroteIsNoPlaceholder) {
  KernelWriter k({1}, {32});
  const BufferId scratch = k.array("scratch", 32);
  k.store(scratch, Special::kLane, Special::kLane);
  k.show(k.load(scratch, Special::kLane));
  EXPECT_THAT(run(k).launch.notes, IsEmpty());
}

TEST(Memory, AGenericAccessSplitsBySpace) {
  KernelWriter k({1}, {2});
  const BufferId global = k.array("global", 8, Contents::iota(Type::kS32, 8)),
                 tile = k.array("tile", 8, {}, Space::kShared);
  k.store(tile, 3, 77);
  const Register in_tile = k.op(Op::kAdd, {k.element(tile, 3), ir::immediate(window_of(Space::kShared))}, Type::kU64);
  const Register pointer = k.op(Op::kSelect, {Special::kLane, in_tile, k.element(global, 5)}, Type::kU64);
  Instruction& load = k.access(Op::kLoad, {}, {pointer}, 1);
  load.access.generic = true;
  k.show(Register(load.results[0]));

  const Outcome outcome = run(k);
  EXPECT_THAT(outcome.shown(), ElementsAre(5, 77));
  EXPECT_EQ(outcome.launch.sites[outcome.requests[1].site].space, Space::kShared);
  EXPECT_EQ(outcome.requests[1].mask, 0b10);
  EXPECT_EQ(outcome.requests[1].addresses[1], 12);
  EXPECT_EQ(outcome.requests[2].mask, 0b01);
}

TEST(Memory, APointerOutOfMemoryMayPointAnywhere) {
  KernelWriter k({1}, {1});
  const BufferId target = k.array("target", 4);
  const auto address = std::bit_cast<std::array<std::uint8_t, 8>>(k.kernel.buffer(target).allocation.base);
  const Register pointer = k.load(k.array("table", 2, Contents::bytes({address.begin(), address.end()})), 0);
  k.kernel.code.back().type = Type::kU64;
  k.access(Op::kStore, {.op = Operation::kStore}, {pointer, 41});
  k.show(k.load(target, 0));
  EXPECT_THAT(run(k).shown(), ElementsAre(41));
}

TEST(Memory, AnAsyncCopyOfNoBytesFillsWithZerosAndReadsNothing) {
  KernelWriter k({1}, {2});
  const BufferId from = k.array("from", 4, Contents::iota(Type::kS32, 4)), to = k.array("to", 8, {}, Space::kShared);
  const Register first = k.op(Op::kMultiply, {Special::kLane, 4}), bytes = k.op(Op::kSelect, {Special::kLane, 0, 12});
  k.store(to, k.op(Op::kAdd, {first, 2}), 99);
  k.access(Op::kAsyncCopy, {.op = Operation::kAsyncCopy, .width = 16},
           {k.element(from, first), k.element(to, first), bytes});
  for (const int word : {2, 3}) k.show(k.load(to, k.op(Op::kAdd, {first, word})));

  const Outcome outcome = run(k);
  EXPECT_THAT(outcome.shown(), ElementsAre(2, 0, 0, 0));
  EXPECT_EQ(outcome.requests[1].mask, 0b01);
  EXPECT_EQ(outcome.requests[1].extra_mask, 0b11);
  EXPECT_EQ(outcome.requests[1].extra[1], 16);
}

TEST(Memory, AMatrixLoadGivesEachLaneTwoElementsOfTheRowThatAnotherNames) {
  for (const bool transposed : {false, true}) {
    KernelWriter k({1}, {32});
    const BufferId tile = k.array("tile", 32, {}, Space::kShared);
    k.store(tile, Special::kLane, k.op(Op::kMultiplyAdd, {Special::kLane, 0x20002, 0x10000}));  // halves 0 to 63
    Instruction& load = k.access(Op::kMatrixLoad, {Space::kShared, Operation::kMatrixLoad, {}, 16},
                                 {k.element(tile, k.op(Op::kMultiply, {Special::kLane, 4}))}, 1);
    load.access.transposed = transposed;
    k.show(Register(load.results[0]));

    const Outcome outcome = run(k);
    EXPECT_EQ(outcome.requests[1].mask, 0xFF);
    // Lane 6 has row 1, columns 4 and 5; transposed, column 1 of rows 4 and 5.
    EXPECT_EQ(outcome.shown()[6], transposed ? 41 << 16 | 33 : 13 << 16 | 12);
  }
}

TEST(Memory, ATextureFetchIsSentUnclampedAndReadsTheNearestTexel) {
  KernelWriter k({1}, {2});
  const BufferId image = k.kernel.add_buffer(
      {{.name = "image", .space = Space::kTexture, .image = Image{2, {4, 3}}}, Contents::iota(Type::kS32, 12)});
  Instruction& fetch =
      k.access(Op::kImageLoad, {Space::kTexture}, {image, k.op(Op::kMultiplyAdd, {Special::kLane, 8, 1}), 2}, 1);
  fetch.from = Type::kS32;
  k.show(Register(fetch.results[0]));

  const Outcome outcome = run(k);
  EXPECT_EQ(outcome.requests[0].extra[1], 9 << kTexelFractionBits);
  EXPECT_THAT(outcome.shown(), ElementsAre(9, 11));
}

}  // namespace
}  // namespace warpsim::ir
