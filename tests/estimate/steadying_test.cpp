// Slots make up what chance has added to the lives of their shortened blocks.
#include "sim/engine/sampling/sample/steadying.hpp"

#include <gtest/gtest.h>

#include <functional>

namespace warpsim::test {
namespace {

constexpr unsigned kSlots = 64;

struct Script {
  unsigned epochs = 0, requests = 1;
};
using Scripts = std::function<Script(unsigned slot)>;

/// Blocks of one warp, which makes its requests at once and then waits.
class ScriptedStream final : public BlockStream {
 public:
  explicit ScriptedStream(Script script) : script_(script) {}

  void start(std::uint64_t /*block*/) override { age_ = 0; }
  void advance(unsigned /*warp*/, Burst& burst) override {
    EXPECT_LE(age_, script_.epochs) << "advanced after its exit";
    for (unsigned request = 0; age_ == 0 && request < script_.requests; ++request) burst.add({});
    burst.stop = age_++ < script_.epochs ? Stop::kYield : Stop::kExit;
  }

 private:
  Script script_;
  unsigned age_ = 0;
};

/// By slot: the epochs from one block's start to the next's, over the ten waves after the first four.
std::vector<double> periods(double shortening, const Scripts& scripts) {
  constexpr std::size_t kFirst = 4, kLast = 14;
  sampling::Steadying steadying(shortening, 1);
  std::vector<std::unique_ptr<BlockStream>> streams;
  std::vector<std::vector<unsigned>> starts(kSlots, {0});
  for (unsigned slot = 0; slot < kSlots; ++slot) {
    streams.push_back(steadying.steady(std::make_unique<ScriptedStream>(scripts(slot)), slot % 8));
    streams.back()->start(slot);
  }
  Burst burst;
  const auto exits = [&](BlockStream& stream) {
    burst.clear();
    stream.advance(0, burst);
    return burst.stop == Stop::kExit;
  };
  for (unsigned epoch = 0; epoch < 2000; ++epoch) {
    for (unsigned slot = 0; slot < kSlots; ++slot) {
      while (exits(*streams[slot])) {
        streams[slot]->start(starts[slot].size() * kSlots + slot);
        starts[slot].push_back(epoch);
      }
    }
    steadying.end_epoch(Cycle{512} * (epoch + 1));
  }
  std::vector<double> result;
  result.reserve(kSlots);
  for (const auto& epochs : starts) result.push_back(1.0 * (epochs.at(kLast) - epochs.at(kFirst)) / (kLast - kFirst));
  return result;
}

Script by_turns(unsigned slot) { return {.epochs = slot % 2 == 0 ? 98U : 102U}; }

TEST(Steadying, HalvesTheDifferencesInLoopsAQuarterAsLong) {
  // Half of 2% is excess, so all wait for 3%: an epoch more after the short life, and one less after the long.
  const std::vector<double> slots = periods(4, by_turns);
  EXPECT_NEAR(slots[20], 98 + 4, 0.2);
  EXPECT_NEAR(slots[21], 102 + 2, 0.2);
}

TEST(Steadying, LeavesWholeLoopsAlone) {
  const std::vector<double> slots = periods(1, by_turns);
  EXPECT_EQ(slots[20], 98);
  EXPECT_EQ(slots[21], 102);
}

TEST(Steadying, ABlockWithMoreToDoIsNotLate) {
  const std::vector<double> slots = periods(4, [](unsigned slot) {
    return slot % 2 == 0 ? Script{90, 9} : Script{100, 10};
  });
  EXPECT_NEAR(slots[20], 90, 0.2);
  EXPECT_NEAR(slots[21], 100, 0.2);
}

TEST(Steadying, ABlockThatIsFarAheadStaysAhead) {
  // Its excess of 10% is 0.16% on the mean block. So the others wait for 0.47%, and it for twice that.
  const std::vector<double> slots = periods(4, [](unsigned slot) { return Script{slot == 20 ? 80U : 100U}; });
  EXPECT_NEAR(slots[20], 81, 0.3);
  EXPECT_NEAR(slots[21], 100.5, 0.3);
}

TEST(Steadying, LivesOfAFewEpochsAreNotJudged) {
  const std::vector<double> slots = periods(4, [](unsigned slot) { return Script{slot % 2 == 0 ? 5U : 7U}; });
  EXPECT_EQ(slots[20], 5);
  EXPECT_EQ(slots[21], 7);
}

}  // namespace
}  // namespace warpsim::test
