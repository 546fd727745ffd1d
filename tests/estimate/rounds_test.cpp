// Which rounds of a nest a warp runs, and what a few of them say of a launch.
#include "sim/engine/sampling/plan/rounds.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "sim/engine/sampling/census/census.hpp"
#include "sim/pattern/pattern.hpp"
#include "tests/estimate/small_gpu.hpp"

namespace warpsim::test {
namespace {

using sampling::Trip;
using testing::ElementsAre;
using testing::Key;
using testing::Pair;

constexpr std::uint64_t kRows = 12, kColumns = 4, kWave = 10;

/// Five of the 48 rounds of a loop over columns in a loop over rows. The 40 rounds of rows 1 to 10 leave the window 36
/// places, and the middle one starts with round 4 + 18.
sampling::Rounds five_rounds() {
  sampling::Census census{.outline = {.loops = {{.sites = {0}}, {.sites = {0}, .outer = 0}}}, .wave = kWave};
  census.result.launch.sites.resize(2);
  census.extremes.trips = {{kRows - 1, kRows - 1}, {kColumns - 1, kColumns - 1}};
  sampling::Rounds rounds;
  rounds.add(census, {0, 1}, {.trips = kRows * kColumns, .length = 5, .steady = 2, .late = 1});
  return rounds;
}

/// Goes through a loop as a stream does, calling `body` with the number of each trip that is not skipped.
void run_loop(sampling::RoundGuide& guide, unsigned loop, std::uint64_t trips, const auto& body) {
  body(0);
  for (std::uint64_t done = 1; done < trips;) {
    const std::uint64_t left = trips - 1 - done;
    const Leap leap = guide.next_leap({.loop = loop, .done = done, .left = left, .most_left = left}).value();
    done += leap.skip;
    for (std::uint64_t run = std::max<std::uint64_t>(leap.run, 1); run > 0; --run) body(done++);
  }
}

/// By its number, what each round that touches anything stands for. Those of the other columns are empty.
std::map<std::uint64_t, Trip> walk(std::uint64_t block, double lead = 0, std::uint64_t columns_in_use = kColumns) {
  const sampling::Rounds rounds = five_rounds();
  sampling::RoundGuide guide(rounds, 1);
  guide.start(block);
  guide.lead(0, lead);
  std::map<std::uint64_t, Trip> seen;
  run_loop(guide, 0, kRows, [&](std::uint64_t row) {
    run_loop(guide, 1, kColumns, [&](std::uint64_t column) {
      if (column >= columns_in_use) return;
      if (const Trip round = guide.note_request(0, 0); round != Trip::kOutside) seen[row * kColumns + column] = round;
    });
  });
  return seen;
}

TEST(Rounds, AWindowRunsOnFromOneVisitIntoTheNext) {
  EXPECT_THAT(walk(0), ElementsAre(Pair(22, Trip::kEdge), Pair(23, Trip::kEdge), Pair(24, Trip::kSteady),
                                   Pair(25, Trip::kLate), Pair(26, Trip::kEdge)));
  EXPECT_EQ(five_rounds().weight_of(0, true), 45 / 2.0);
}

TEST(Rounds, EachWaveTakesTheNextRounds) {
  EXPECT_EQ(walk(kWave - 1).begin()->first, 22);
  EXPECT_THAT(walk(kWave), ElementsAre(Key(27), Key(28), Key(29), Key(30), Key(31)));
  EXPECT_THAT(walk(2 * kWave), ElementsAre(Key(32), Key(33), Key(34), Key(35), Key(36)));  // from a row's first round
  EXPECT_EQ(walk(4 * kWave).begin()->first, 4 + (18 + 20) % 36);
}

TEST(Rounds, ALeadMovesTheWindowByWholeRoundsAndLeavesTheRestToTheCaller) {
  EXPECT_EQ(walk(0, 3.25 / 48).begin()->first, 25);
  EXPECT_EQ(walk(0, -3.25 / 48).begin()->first, 19);
  const sampling::Rounds rounds = five_rounds();
  sampling::RoundGuide guide(rounds, 1);
  EXPECT_DOUBLE_EQ(guide.lead(0, 0), 0.5);
  EXPECT_DOUBLE_EQ(guide.lead(0, 3.25 / 48), 0.75);
  EXPECT_DOUBLE_EQ(guide.lead(0, -3.25 / 48), 0.25);
}

TEST(Rounds, AnEmptyLastTripDoesNotCount) {
  EXPECT_THAT(walk(0, 0, kColumns - 1), ElementsAre(Key(22), Key(24), Key(25), Key(26), Key(28)));
}

TEST(Rounds, ASiteOutsideTheNestAlwaysRuns) {
  const sampling::Rounds rounds = five_rounds();
  sampling::RoundGuide guide(rounds, 1);
  EXPECT_EQ(guide.note_request(0, 0), Trip::kOutside);
  EXPECT_EQ(guide.note_request(0, 1), Trip::kEdge);
}

TEST(Rounds, TheOutlineSaysWhichLoopsCreepAndWhichHaveBarriers) {
  const Outline outline = load_pattern(R"(
    launch grid(1), block(32);
    float a[1001][1001];
    for (int column = 0; column < 900; ++column) {
      for (int row = 0; row < 1001; ++row) a[row][column + lane];
      __syncthreads();
    })",
                                       "test.warp")
                              ->outline();
  EXPECT_TRUE(outline.loops.at(0).creeps);
  EXPECT_TRUE(outline.loops.at(0).has_barrier);
  EXPECT_FALSE(outline.loops.at(1).creeps);
  EXPECT_FALSE(outline.loops.at(1).has_barrier);
}

}  // namespace
}  // namespace warpsim::test
