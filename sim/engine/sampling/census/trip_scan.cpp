#include "sim/engine/sampling/census/trip_scan.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "sim/engine/sampling/census/cycle.hpp"
#include "sim/engine/sampling/census/warp_turns.hpp"
#include "sim/engine/sampling/numbers/counts.hpp"
#include "sim/engine/sampling/numbers/random.hpp"

namespace warpsim::sampling {
namespace {

/// Runs the first trips of one loop's first visit one by one, and skips all others.
class TripScan final : private LoopGuide {
 public:
  TripScan(const Launch& launch, Replay& replay, unsigned loop, std::uint64_t trips)
      : loop_(loop), trips_(trips), over_(launch.warps_per_block()), stream_(replay.open_guided(0, *this)) {}

  /// Returns the requests of the whole block.
  std::uint64_t run(std::uint64_t block) {
    const auto burst = std::make_unique<Burst>();
    std::uint64_t requests = 0;
    stream_->start(block);
    take_turns(static_cast<unsigned>(over_.size()), [&](unsigned warp) {
      burst->clear();
      noted_ = 0;
      stream_->advance(warp, *burst);
      note(warp, *burst);
      requests += burst->requests().size();
      return burst->stop;
    });
    return requests;
  }

  /// A fingerprint for each trip.
  [[nodiscard]] const std::vector<std::uint64_t>& seen() const { return seen_; }

 private:
  [[nodiscard]] bool guides(unsigned /*loop*/) const override { return true; }

  Leap next_leap(const LoopPosition& position, Burst& burst) override {
    if (position.loop != loop_ || over_[position.warp]) return {.skip = position.left};
    note(position.warp, burst);
    if (position.warp == 0 && position.done > 1) seen_.push_back(print_);
    if (position.warp == 0) print_ = 0;
    over_[position.warp] = position.done > trips_ || position.left == 0;
    return {.skip = over_[position.warp] ? position.left : 0};
  }

  void note(unsigned warp, const Burst& burst) {
    if (warp != 0) return;
    for (const Request& request : burst.requests().subspan(std::exchange(noted_, burst.requests().size())))
      print_ = mix(mix(print_ + request.site + 1) + request.mask);
  }

  unsigned loop_;
  std::uint64_t trips_;
  std::vector<bool> over_;  ///< By warp.
  std::unique_ptr<BlockStream> stream_;
  std::size_t noted_ = 0;  ///< Requests of the present burst.
  std::uint64_t print_ = 0;
  std::vector<std::uint64_t> seen_;
};

}  // namespace

std::vector<unsigned> scan_trips(const Launch& launch, const Outline& outline, Replay& replay, std::uint64_t block,
                                 double requests) {
  constexpr std::uint64_t kTrialTrips = 16, kMostTrips = 1 << 15;
  std::vector<unsigned> periods;
  for (unsigned loop = 0; loop < outline.loops.size(); ++loop) {
    const std::uint64_t in_trial = TripScan(launch, replay, loop, kTrialTrips).run(block);
    TripScan scan(launch, replay, loop, std::min(round_count(requests * kTrialTrips / real(in_trial + 1)), kMostTrips));
    scan.run(block);
    periods.push_back(find_cycle(scan.seen()).value_or(1));
  }
  return periods;
}

}  // namespace warpsim::sampling
