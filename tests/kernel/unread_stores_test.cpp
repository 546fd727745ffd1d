// Which stores get Site::unread.
#include <gmock/gmock.h>

#include "sim/arch/gpu_config.hpp"
#include "sim/engine/simulator.hpp"
#include "tests/kernel/kernel_writer.hpp"

namespace warpsim::ir {
namespace {

using testing::ElementsAre;

class UnreadStores : public testing::Test {
 protected:
  [[nodiscard]] std::vector<bool> unread(Bounds bounds = Bounds::kError) const {
    std::vector<bool> flags;
    for (const Site& site : run(k, bounds).launch.sites) flags.push_back(site.unread);
    return flags;
  }

  KernelWriter k{{1}, {32}};
  BufferId a = k.array("a", 4096), b = k.array("b", 4096);
};

TEST_F(UnreadStores, AreThoseToAnArrayThatNothingReads) {
  k.store(a, 0, k.load(a, 1));
  k.store(b, 0, 1);
  EXPECT_THAT(unread(), ElementsAre(false, false, true));
}

TEST_F(UnreadStores, AreNotKnownIfLoadsMayStray) {
  k.store(b, 0, k.load(a, 1));
  EXPECT_THAT(unread(Bounds::kWarn), ElementsAre(false, false));
}

TEST_F(UnreadStores, AreNotKnownIfALoadMayBeFromEitherArray) {
  k.store(b, 0, 1);
  const Register either = k.op(Op::kSelect, {k.test(Special::kThreadX, kLess, 5), a, b}, Type::kU64);
  k.access(Op::kLoad, {}, {either}, 1);
  EXPECT_THAT(unread(), ElementsAre(false, false));
}

// Each lane writes one word of a line of its own, and then another. Of `a` it reads back the first, which hits, and
// one that it has not written, which does not.
TEST_F(UnreadStores, ChangeNoCount) {
  const Register first = k.op(Op::kMultiply, {Special::kThreadX, 32}), second = k.op(Op::kAdd, {first, 1});
  for (const BufferId array : {a, b}) {
    for (const Register index : {first, second}) k.store(array, index, 1);
  }
  k.load(a, first);
  k.load(a, k.op(Op::kAdd, {first, 2}));
  EXPECT_THAT(unread(), ElementsAre(false, false, true, true, false, false));

  const auto simulate = [&](Bounds bounds) {
    return Simulator(load_gpu("h100", {}).gpu, {}).run(*make_workload(k.kernel, bounds));
  };
  const KernelResult marked = simulate(Bounds::kError);
  EXPECT_EQ(marked.sites.at(4).traffic.l1_hits, 32);
  EXPECT_EQ(marked.sites.at(5).traffic.l1_hits, 0);
  EXPECT_TRUE(marked.total() == simulate(Bounds::kWarn).total());
}

}  // namespace
}  // namespace warpsim::ir
