// What a survey's blocks fetch, how that is carried on through the grid, and how an estimate is held to it.
#include <gtest/gtest.h>

#include "sim/core/units.hpp"
#include "sim/engine/sampling/survey/continuation.hpp"
#include "sim/engine/sampling/survey/fetch_bounds.hpp"
#include "sim/pattern/pattern.hpp"
#include "tests/estimate/small_gpu.hpp"

namespace warpsim::test {
namespace {

using sampling::Continuation;
using sampling::RealTraffic;
using sampling::Survey;
using sampling::SurveyCache;

/// Of ten waves. Each block reads 64 lines of its own, the second sector of each, and the first half of a table's line.
Survey survey_of_rows(bool cuts_loop, double work) {
  const auto workload = load_pattern(R"(
    launch grid(320), block(32);
    float rows[320][100][32], table[32];
    table[lane / 2];
    for (int k = 0; k < 64; ++k) rows[blockIdx.x][k][8 + lane / 4];)",
                                     "test.warp");
  sampling::Census census{.wave = 32};
  census.result.sites = {{.site = 0, .allocation = 1}, {.site = 1, .allocation = 0}};
  ThreadTeam team(1);
  return take_survey(*workload, census, {cuts_loop}, {true, true}, work, team);
}

TEST(Survey, NotesWhichBlockReadEachLineLast) {
  const Survey survey = survey_of_rows(false, 1e9);
  ASSERT_EQ(survey.blocks.size(), 320);
  ASSERT_EQ(survey.blocks[7].size(), 2);
  EXPECT_TRUE(survey.blocks[7][0].are_new());
  EXPECT_EQ(survey.blocks[7][0].lines, 64);
  EXPECT_EQ(survey.blocks[7][1].last_reader, 6);
  EXPECT_EQ(survey.arrays[0].sectors, 320 * 64);
  EXPECT_EQ(survey.arrays[1].sectors, 2);
  EXPECT_EQ(survey.arrays[0].widest_wave, (31 * 100 + 64) * 4);
}

TEST(Survey, RunsOnlyTheEndsOfALoopThatIsCut) {
  const Survey survey = survey_of_rows(true, 1e9);
  EXPECT_LE(survey.blocks[7][0].lines, 3);
  EXPECT_EQ(sectors_among(survey.arrays[0].lines), (319 * 100 + 64) * 4);
}

TEST(Survey, StopsAfterAWholeWaveAndFindsWhereTheGridGoesOn) {
  const Survey survey = survey_of_rows(false, 1);
  ASSERT_EQ(survey.blocks.size(), 32);
  const sampling::Onward onward = survey.arrays[0].onward.value();
  EXPECT_EQ(onward.block, 32);
  EXPECT_EQ(onward.line - survey.arrays[0].lines.low, 32 * 100 * 128);
  EXPECT_FALSE(survey.arrays[1].onward);
}

TEST(Survey, TheOutlineSaysWhichLoopsScatter) {
  const auto scatters = [](const std::string& trip) {
    const std::string head =
        "launch grid(1), block(32); float a[4096]; __shared__ float s[4096]; unsigned state = tid;";
    return load_pattern(head + "for (int k = 0; k < 900; ++k) " + trip, "test.warp")->outline().loops.at(0).scatters;
  };
  EXPECT_FALSE(scatters("a[3 * k + lane];"));
  EXPECT_FALSE(scatters("a[k / 7 + tid % 5];"));
  EXPECT_FALSE(scatters("s[k * 37 % 500];"));
  EXPECT_TRUE(scatters("a[k * 37 % 500];"));
  EXPECT_TRUE(scatters("a[(state = state * 1664525u + 1) >> 20];"));
}

/// Four blocks read 40 new sectors each, and the fifth reads those of the first.
SurveyCache coming_back(double sectors, std::uint64_t free_blocks = 0, double others = 0) {
  Survey survey;
  survey.blocks.assign(4, {{.lines = 10}});
  survey.blocks.push_back({{.last_reader = 0, .lines = 10}});
  return {survey, {.for_line = {4}, .for_block = others}, sectors, free_blocks, 2};
}

TEST(SurveyCache, FetchesAgainWhatHasBeenPushedOut) {
  EXPECT_EQ(coming_back(160).fetched(0, 5), 160);
  EXPECT_EQ(coming_back(159).fetched(0, 4), 160);
  EXPECT_EQ(coming_back(159).fetched(0, 5), 200);
  EXPECT_FALSE(coming_back(160).fetches_again(0));
  EXPECT_TRUE(coming_back(159).fetches_again(0));
}

TEST(SurveyCache, OtherArraysTakeRoomAndNearbyBlocksMayNot) {
  EXPECT_EQ(coming_back(179, 0, 5).fetched(0, 5), 200);
  EXPECT_EQ(coming_back(180, 0, 5).fetched(0, 5), 160);
  EXPECT_EQ(coming_back(79, 2).fetched(0, 5), 200);
  EXPECT_EQ(coming_back(80, 2).fetched(0, 5), 160);
}

TEST(SurveyCache, CountsDataThatIsUsedTwiceOnce) {
  EXPECT_EQ(coming_back(0).used_by_all(), 160);
  EXPECT_EQ(coming_back(0).used_by_wave(), 80);
}

/// From 70 blocks, of which one in every so many fetches 40 sectors.
sampling::FetchRange continued(Dim3 grid, unsigned every) {
  Survey survey;
  for (unsigned block = 0; block < 70; ++block) survey.blocks.push_back({{.lines = block % every == 0 ? 10U : 0U}});
  const SurveyCache cache(survey, {.for_line = {4}}, 1e6, 0, 8);
  const Continuation continuation(grid, 70);
  return {continuation.least(cache, 0), continuation.most(cache, 0)};
}

TEST(Continuation, WholeLayersLeaveNoDoubt) {
  const auto [least, most] = continued({4, 5, 100}, 20);
  EXPECT_EQ(least, 100 * 40);
  EXPECT_EQ(most, 100 * 40);
}

TEST(Continuation, BurstsInAFlatGridMayComeAtAnyInterval) {
  for (unsigned every = 3; every < 35; ++every) {
    const auto [least, most] = continued({6000}, every);
    const double whole = sampling::real(40 * divide_up(6000, every));
    EXPECT_LE(least, whole) << every;
    EXPECT_GE(most, whole) << every;
    EXPECT_LT(most, 3 * whole) << every;
  }
}

TEST(Continuation, ALayerThatIsLongerThanTheSurveyMayBeginColdOrNot) {
  const auto [least, most] = continued({10, 20, 7}, 200);
  EXPECT_EQ(least, 40);
  EXPECT_EQ(most, 7 * 40);
}

/// Two sites that read one array of 600 sectors.
sampling::Census one_array() {
  sampling::Census census;
  census.result.launch.allocations = {{.bytes = 600 * kSectorBytes}};
  census.result.launch.sites.resize(2);
  census.result.sites = {{.site = 0, .allocation = 0}, {.site = 1, .allocation = 0}};
  census.extremes.addresses.assign(2, {{0, {0, 599 * kSectorBytes}}});
  return census;
}

RealTraffic missing(std::uint64_t misses) {
  return RealTraffic({.l2_reads = 1000, .l2_read_hits = 1000 - misses, .dram_reads = misses});
}

/// Of an estimate in which the sites miss 100 and 300 times, and of whose first blocks only the second site did.
std::vector<RealTraffic> kept_within(sampling::FetchRange range) {
  std::vector sites{missing(100), missing(300)};
  keep_within({range}, one_array(), {missing(0), missing(10)}, sites);
  return sites;
}

TEST(FetchBounds, FetchesAboveTheMostBecomeHitsAtEverySite) {
  const std::vector<RealTraffic> sites = kept_within({.most = 200});
  EXPECT_EQ(sites[0].rounded(), missing(50).rounded());
  EXPECT_EQ(sites[1].rounded(), missing(150).rounded());
}

TEST(FetchBounds, FetchesThatAreLackingGoWhereTheFirstOnesWereSeen) {
  const std::vector<RealTraffic> sites = kept_within({.least = 600});
  EXPECT_EQ(sites[0].rounded(), missing(100).rounded());
  EXPECT_EQ(sites[1].rounded(), missing(500).rounded());
  EXPECT_EQ(kept_within({.least = 5000})[1].rounded(), missing(1000).rounded());  // as far as there are hits
}

TEST(FetchBounds, AnEstimateWithinThemIsLeftAlone) {
  EXPECT_EQ(kept_within({.least = 300, .most = 500})[1].rounded(), missing(300).rounded());
}

TEST(FetchBounds, HitsInL1SaveNoArrayItsFirstFetch) {
  const auto fetches_left = [](std::uint64_t before, std::uint64_t after) {
    std::vector sites{missing(0), missing(after)};
    keep_first_fetches(small_gpu(), one_array(), {missing(0), missing(before)}, sites);
    return sites[1].rounded().dram_reads;
  };
  EXPECT_EQ(fetches_left(900, 700), 700);
  EXPECT_EQ(fetches_left(900, 300), 600);
  EXPECT_EQ(fetches_left(500, 300), 500);
}

}  // namespace
}  // namespace warpsim::test
