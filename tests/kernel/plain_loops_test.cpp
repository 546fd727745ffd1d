// Copying a plain loop's trips must give the very bursts that running its steps does.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "sim/kernel/execute/stream.hpp"
#include "tests/kernel/kernel_writer.hpp"

namespace warpsim::ir {
namespace {

/// Of the first warp, a line for each burst.
std::vector<std::string> bursts_of(Program program) {
  const Executable executable(std::move(program));
  GlobalState global;
  Findings findings(executable.program);
  KernelStream stream(executable, global, findings, 0);
  stream.start(0);
  std::vector<std::string> bursts;
  for (Burst burst; burst.stop != Stop::kExit;) {
    burst.clear();
    stream.advance(0, burst);
    std::string& text = bursts.emplace_back(fmt::format("{} {}:", static_cast<int>(burst.stop), burst.instructions));
    for (unsigned index = 0; const Request& request : burst.requests()) {
      text += fmt::format(" site {} after {} at", request.site, burst.issued_after(index++));
      for_each_bit(request.mask, [&](unsigned lane) { text += fmt::format(" {:x}", request.address(lane)); });
    }
  }
  return bursts;
}

class PlainLoops : public testing::Test {
 protected:
  PlainLoops() { start_again(); }

  void start_again() {
    k = KernelWriter({1}, {32});
    k.kernel.unrolled = false;
    in = k.array("in", 1 << 20);
    lane = k.variable(Special::kThreadX);
  }

  /// The nth reads in[offset + n * i].
  void loop(Arg first, std::uint8_t comparison, Arg bound, Arg step, Arg offset, int loads = 2) {
    k.count(first, comparison, bound, step, [&](Register i) {
      for (int nth = 0; nth < loads; ++nth) k.load(in, k.op(Op::kAdd, {k.op(Op::kMultiply, {i, nth}), offset}));
    });
  }

  void expect_same_bursts(std::size_t plain_loops = 1) const {
    Program stepwise = compile(k.kernel, Bounds::kError, Keep::kAddresses);
    EXPECT_EQ(stepwise.plain_loops.size(), plain_loops);
    for (Step& step : stepwise.steps) step.form = step.form == Form::kPlainLoop ? Form::kAny : step.form;
    EXPECT_EQ(bursts_of(compile(k.kernel, Bounds::kError, Keep::kAddresses)), bursts_of(std::move(stepwise)));
  }

  KernelWriter k{{1}, {32}};
  BufferId in{};
  Register lane{};
};

TEST_F(PlainLoops, WhereverTheLoopEndsAndTheBurstFills) {
  for (const int loads : {1, 2, 4, 5, 9, 17}) {
    for (const int trips : {2, 3, 4, 5, 6, 7, 130}) {
      SCOPED_TRACE(fmt::format("{} loads, {} trips", loads, trips));
      start_again();
      loop(0, kLess, trips, 1, lane, loads);
      expect_same_bursts();
    }
  }
}

TEST_F(PlainLoops, WhenEarlierRequestsSplitATripBetweenBursts) {
  for (unsigned stores = 1; stores <= Burst::kCapacity; ++stores) {
    SCOPED_TRACE(fmt::format("{} stores", stores));
    start_again();
    for (unsigned nth = 0; nth < stores; ++nth) k.store(in, lane, 0);
    loop(0, kLess, 10, 1, lane, 3);
    expect_same_bursts();
  }
}

TEST_F(PlainLoops, WithTheBoundFirstAndFallingAddresses) {
  const Register i = k.variable(0);
  k.loop_while([&] { return k.test(30, kGreater, i); },
               [&] {
                 k.load(in, k.op(Op::kSubtract, {100, i}));
                 k.set(i, k.op(Op::kAdd, {i, 1}));
               });
  expect_same_bursts();
}

TEST_F(PlainLoops, InLargerSteps) {
  loop(0, kLessEqual, 100, 7, 0);
  expect_same_bursts();
}

TEST_F(PlainLoops, InsideAnother) {
  k.count(0, kLess, 30, 1, [&](Register) { loop(0, kLess, 7, 1, lane); });
  expect_same_bursts();
}

TEST_F(PlainLoops, WhileOtherLanesWait) {
  k.when(k.test(lane, kLess, 20), [&] { loop(0, kLess, 10, 1, lane); });
  expect_same_bursts();
}

TEST_F(PlainLoops, WithLanesThatLeaveOneByOne) {
  loop(lane, kLess, 50, 1, 0);
  expect_same_bursts();
}

TEST_F(PlainLoops, WithScatteredLanes) {
  loop(0, kLess, 10, 1, k.op(Op::kMultiply, {lane, lane}));
  expect_same_bursts();
}

TEST_F(PlainLoops, ABodyThatWaitsForItsOwnLoadIsNotOne) {
  k.count(0, kLess, 10, 1, [&](Register i) { k.store(in, i, k.load(in, i)); });
  expect_same_bursts(0);
}

}  // namespace
}  // namespace warpsim::ir
