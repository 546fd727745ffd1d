// What a second sample adds to the first, and which trips of a window stand for the rest of their loop.
#include "sim/engine/sampling/plan/planning.hpp"

#include <gtest/gtest.h>

#include "sim/engine/sampling/census/census.hpp"

namespace warpsim::test {
namespace {

using sampling::Loops;
using sampling::Plan;

constexpr std::uint64_t kTrips = 12'000, kBlocks = 1000;
constexpr double kWork = kTrips * kBlocks;

/// 100 waves of 10 warps, each with one request in each trip of one loop.
sampling::Census one_loop(unsigned period = 1) {
  sampling::Census census{.outline = {.loops = {{.sites = {0}, .period = period}}}, .work = kWork, .wave = 10};
  census.result.launch.grid = {kBlocks};
  census.result.warps = kBlocks;
  census.result.launch.sites.emplace_back();
  census.result.sites.push_back({.traffic = {.instructions = kTrips * kBlocks}});
  census.extremes.trips.push_back({kTrips, kTrips});
  census.extremes.visits.push_back(1);
  return census;
}

Plan plan_for(double work, unsigned period = 1) {
  return sampling::make_plan(one_loop(period), work, 3, Loops::kShortenedIfNeeded).value();
}

TEST(Plan, ASecondSampleShortensLoopsBeforeItLeavesOutBlocks) {
  EXPECT_FALSE(plan_for(kWork / 2).shortens_loops());
  const Plan second = sampling::make_larger_plan(one_loop(), plan_for(kWork / 100), kWork / 2).value();
  EXPECT_EQ(second.blocks_kept(), kBlocks);
  EXPECT_EQ(second.shortening(), 2);
}

TEST(Plan, ASecondSampleThatWouldRepeatTheFirstIsNotMade) {
  const Plan first = plan_for(kWork / 10);
  EXPECT_FALSE(sampling::make_larger_plan(one_loop(), first, kWork / 10));
  EXPECT_TRUE(sampling::make_larger_plan(one_loop(), first, kWork / 5));
}

/// Of a window of 1200 trips.
std::uint64_t steady_trips(unsigned period, bool evenly) {
  Plan plan = plan_for(kWork / 10, period);
  if (evenly) sampling::weigh_trips_evenly(one_loop(period), plan);
  return plan.loops.front().value().steady;
}

TEST(Plan, AllButAFewTripsOfAScaledLoopStandForTheRest) {
  EXPECT_EQ(steady_trips(1, false), 800);
  EXPECT_EQ(steady_trips(1, true), 1194);
  EXPECT_EQ(steady_trips(16, true), 1184);  // whole periods, for the loop's mix of alignments
}

TEST(Plan, EveryVisitOfAnUnevenLoopKeepsTheSameShareOfItsTrips) {
  sampling::TripWindow window{.trips = 1000, .length = 200, .place = 0, .steady = 180, .uneven = true};
  EXPECT_EQ(window.in_visit(500).length, 100);
  EXPECT_EQ(window.in_visit(500).steady, 90);
  EXPECT_EQ(window.in_visit(505).length, 101);
  EXPECT_EQ(window.in_visit(505).offset, 0);
  window.place = 1;
  EXPECT_EQ(window.in_visit(505).offset, 404);
  EXPECT_EQ(window.in_visit(1).steady, 1);
  EXPECT_EQ(window.in_visit(1).offset, 0);
}

TEST(Plan, EveryVisitOfAnEvenLoopHasTheSameWindow) {
  const sampling::TripWindow window = plan_for(kWork / 10).loops.front().value().in_visit(kTrips - 100);
  EXPECT_EQ(window.length, 1200);
  EXPECT_EQ(window.offset, 5400);
}

/// The blocks in each stretch of the smallest sample, if the busiest block does so many times the mean work.
std::uint64_t blocks_in_stretch(double busiest, double work_outside_loop = 0) {
  sampling::Census census = one_loop();
  census.work += work_outside_loop;
  census.busiest_block = busiest * census.work / kBlocks;
  return sampling::make_plan(census, kWork / 1e6, 3, Loops::kShortened).value().blocks.front().count;
}

TEST(Plan, IdleBlocksDoNotCountTowardsAWave) {
  EXPECT_EQ(blocks_in_stretch(1), 10);
  EXPECT_EQ(blocks_in_stretch(2), 20);
  EXPECT_EQ(blocks_in_stretch(500), 40);
  EXPECT_EQ(blocks_in_stretch(500, 2 * kWork), 10);  // the others are not idle, but have no loop
}

TEST(Plan, ADeepSampleKeepsADozenWavesBeforeItLengthensTheirLoops) {
  const Plan poor = sampling::make_deep_plan(one_loop(), kWork * 0.03);
  EXPECT_NEAR(poor.shortening(), 4, 0.01);
  EXPECT_NEAR(static_cast<double>(poor.blocks_kept()), 120, 6);
  const Plan rich = sampling::make_deep_plan(one_loop(), kWork * 0.4);
  EXPECT_FALSE(rich.shortens_loops());
  EXPECT_EQ(rich.blocks_kept(), 400);
}

}  // namespace
}  // namespace warpsim::test
