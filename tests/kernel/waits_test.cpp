// Where a warp stalls for memory. See Outcome::rhythm for the notation.
#include <gtest/gtest.h>

#include "tests/kernel/kernel_writer.hpp"

namespace warpsim::ir {
namespace {

class Waits : public testing::Test {
 protected:
  [[nodiscard]] std::string rhythm() const { return run(k).rhythm; }
  void sum_in_a_loop(int trips) {
    const Register sum = k.variable(0);
    k.count(0, kLess, trips, 1, [&](Register i) { k.set(sum, k.op(Op::kAdd, {sum, k.load(in, i)})); });
    k.store(out, 0, sum);
  }

  KernelWriter k{{1}, {32}};
  BufferId in = k.array("in", 64), out = k.array("out", 64), tile = k.array("tile", 64, {}, Space::kShared);
};

TEST_F(Waits, IndependentLoadsOverlapThoughArithmeticLiesBetween) {
  const Register doubled = k.op(Op::kMultiply, {k.load(in, 0), 2}, Type::kF32);
  k.store(out, 0, k.op(Op::kAdd, {doubled, k.load(in, 1)}, Type::kF32));
  EXPECT_EQ(rhythm(), "LL.S");
}

TEST_F(Waits, IndicesAreFetchedTogetherAndThenWhatTheyName) {
  const Register first = k.load(in, k.load(in, 0)), second = k.load(in, k.load(in, 1));
  k.store(out, 0, k.op(Op::kAdd, {first, second}));
  EXPECT_EQ(rhythm(), "LL.LL.S");
}

TEST_F(Waits, ALoadStaysBelowAStoreThatMayAliasIt) {
  for (const int index : {0, 1}) k.store(out, index, k.load(in, index));
  EXPECT_EQ(rhythm(), "L.SL.S");
}

TEST_F(Waits, AReadOnlyLoadDoesNot) {
  for (const int index : {0, 1}) k.store(out, index, k.load(in, index, CacheOperator::kReadOnly));
  EXPECT_EQ(rhythm(), "LL.SS");
}

TEST_F(Waits, GlobalLoadsPassSharedStoresButNotBarriers) {
  for (const int index : {0, 1}) k.store(tile, index, k.load(in, index));
  k.barrier();
  k.store(out, 0, k.op(Op::kAdd, {k.load(tile, 0), k.load(in, 2)}));
  EXPECT_EQ(rhythm(), "LL.SS|LL.S");
}

TEST_F(Waits, ABarrierThatCountsWaitsForWhatItCounts) {
  const Register count = k.op(Op::kBarrierCount, {0, 0, k.test(k.load(in, 0), kLess, 1)});
  k.store(out, count, 0);
  EXPECT_EQ(rhythm(), "L.|S");
}

TEST_F(Waits, ACompiledLoopWaitsAtTheEndOfEachTrip) {
  sum_in_a_loop(3);
  EXPECT_EQ(rhythm(), "L.L.L.S");
}

TEST_F(Waits, ALoopThatNoCompilerHasSeenWaitsOnEveryFourthTrip) {
  k.kernel.unrolled = false;
  sum_in_a_loop(10);
  EXPECT_EQ(rhythm(), "LLLL.LLLL.LL.S");
}

TEST_F(Waits, APointerChaseWaitsEveryTimeAllTheSame) {
  k.kernel.unrolled = false;
  const Register at = k.variable(0);
  k.count(0, kLess, 3, 1, [&](Register) { k.set(at, k.load(in, at)); });
  k.store(out, at, 0);
  EXPECT_EQ(rhythm(), "L.L.L.S");
}

TEST_F(Waits, AnAtomicIsWaitedForOnlyIfItsResultIsUsed) {
  k.atomic(Combine::kAdd, in, 0, 1);
  k.store(out, 0, 0);
  k.store(out, 1, k.atomic(Combine::kAdd, in, 1, 1));
  EXPECT_EQ(rhythm(), "ASA.S");
}

TEST_F(Waits, AnAsyncWaitStallsOnlyIfTooManyGroupsArePending) {
  for (const int index : {0, 1}) {
    k.access(Op::kAsyncCopy, {.op = Operation::kAsyncCopy}, {k.element(in, index), k.element(tile, index), 4});
    k.emit(Op::kAsyncCommit);
    k.emit(Op::kAsyncWait, Type::kU32, {1});
  }
  EXPECT_EQ(rhythm(), "LL.");
}

TEST_F(Waits, PrunedInstructionsStillCount) {
  k.emit(Op::kSquareRoot, Type::kF32, {k.load(in, 0)}, 1).weight = 10;
  EXPECT_EQ(run(k).instructions, 12);  // with the address and the load
}

}  // namespace
}  // namespace warpsim::ir
