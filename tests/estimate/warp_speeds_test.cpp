// The leads that follow from how the warps of a short run got on.
#include "sim/engine/sampling/plan/warp_speeds.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace warpsim::test {
namespace {

using sampling::Seat;

constexpr unsigned kSms = 100, kBlocksOnSm = 2, kWarps = 2, kEpochs = 50;
constexpr double kRequests = 1e6;

/// `ahead` gives the share of the run by which a warp is ahead when the mean has done the share that is passed.
sampling::WarpSpeeds watch(double times_longer, const auto& ahead) {
  sampling::SpeedWatch watch(kSms, kBlocksOnSm, kWarps);
  for (unsigned epoch = 0; epoch <= 2 * kEpochs; ++epoch) {
    const double done = (epoch + 0.5) / kEpochs;
    for (unsigned warp = 0; warp < kSms * kBlocksOnSm * kWarps; ++warp) {
      const Seat seat{warp / kWarps / kBlocksOnSm, warp / kWarps % kBlocksOnSm};
      const double share = std::min(1.0, done + ahead(seat, warp % kWarps, done));
      watch.counters_of(seat)[warp % kWarps] = std::llround(share * kRequests);
    }
    watch.end_epoch();
  }
  return watch.speeds(times_longer);
}

double sign(unsigned number) { return number % 2 == 0 ? 1 : -1; }

TEST(WarpSpeeds, ALastingSpeedGainsInProportion) {
  // Nothing is left to chance in a launch so much longer.
  const sampling::WarpSpeeds speeds = watch(1e9, [](Seat seat, unsigned warp, double done) {
    return done * (0.01 * sign(seat.sm) + 0.04 * sign(seat.slot) + 0.002 * sign(warp));
  });
  EXPECT_NEAR(speeds.lead({0, 0}, 0, 0, 0.5), (0.01 + 0.04 + 0.002) / 2, 1e-5);
  EXPECT_NEAR(speeds.lead({1, 0}, 1, 0, 0.5), (-0.01 + 0.04 - 0.002) / 2, 1e-5);
  // The warps of a block start together, whatever its slot has gained.
  EXPECT_NEAR(speeds.lead({0, 1}, 0, 3, 0.5), (0.01 - 0.04) * 3.5 + 0.002 / 2, 1e-4);
}

TEST(WarpSpeeds, ABarrierLeavesOnlyTheBlocksLeads) {
  sampling::WarpSpeeds speeds = watch(
      1e9, [](Seat seat, unsigned warp, double done) { return done * (0.04 * sign(seat.slot) + 0.01 * sign(warp)); });
  speeds.tie_warps();
  EXPECT_NEAR(speeds.lead({0, 0}, 0, 0, 1), 0.04, 1e-5);
  EXPECT_NEAR(speeds.lead({0, 0}, 1, 0, 1), 0.04, 1e-5);
}

TEST(WarpSpeeds, ChanceGainsWithTheRootOfTheTime) {
  // The laps are a fifth of the run each. In each, a slot gains or loses 0.01, in all eight orders alike.
  const auto ahead = [](Seat seat, unsigned /*warp*/, double done) {
    double gained = 0;
    for (unsigned lap = 0; lap < 3; ++lap)
      gained += sign((seat.sm < 96 ? seat.sm : 0) >> lap) * std::clamp((done - 0.21) / 0.2 - lap, 0.0, 1.0);
    return seat.sm < 96 ? 0.01 * gained * sign(seat.slot) : 0;
  };
  // Five laps make a run, and a life is 400 runs: 0.03 of a run after three laps is √(2000 / 3) times as much by then.
  const double after_life = 0.03 * std::sqrt(2000.0 / 3) / 400;
  EXPECT_NEAR(watch(400, ahead).lead({0, 0}, 0, 0, 1), after_life, 1e-6);
  EXPECT_NEAR(watch(400, ahead).lead({0, 1}, 0, 0, 0.25), -after_life / 2, 1e-6);
}

TEST(WarpSpeeds, ARunOfAnEpochOrTwoShowsNothing) {
  sampling::SpeedWatch brief(1, 1, 2);
  brief.end_epoch();
  brief.counters_of({})[0] = 10;
  brief.end_epoch();
  brief.counters_of({})[1] = 10;
  brief.end_epoch();
  EXPECT_EQ(brief.speeds(1).lead({}, 0, 0, 1), 0);
}

}  // namespace
}  // namespace warpsim::test
