// The planned part of a launch, as a launch of its own that the engine runs like any other.
#pragma once

#include <cstdint>
#include <memory>

#include "sim/core/workload.hpp"
#include "sim/engine/sampling/plan/plan.hpp"
#include "sim/engine/sampling/sample/steadying.hpp"

namespace warpsim::sampling {

/// What one of the sample's sites is. It has a copy of each real site for each kind of block and trip, so the engine
/// counts them apart, and charges a write-back to the kind that wrote the line.
struct Label {
  std::uint32_t site = 0;
  unsigned role = kStart;
  bool steady = false;  ///< See TripWindow::steady.
  bool steady_round = false;
};

class Sample final : public Workload {
 public:
  /// The arguments must outlive it. With a `steadying` or a `watch`, it can be replayed only once.
  Sample(const Workload& whole, const Plan& plan, Steadying* steadying = nullptr, SpeedWatch* watch = nullptr);

  [[nodiscard]] const Launch& launch() const override { return launch_; }
  [[nodiscard]] std::unique_ptr<Replay> replay() const override;

  void end_epoch(Cycle end) const {
    if (steadying_ != nullptr) steadying_->end_epoch(end);
    if (watch_ != nullptr) watch_->end_epoch();
  }

  [[nodiscard]] Label label_of(std::uint32_t site) const {
    const std::uint32_t copy = site / sites_, kind = copy / kinds_of_round_;
    return {site % sites_, kind / 2, kind % 2 != 0, copy % kinds_of_round_ != 0};
  }

 private:
  class Playback;
  class Stream;

  [[nodiscard]] std::uint32_t site_of(Label label) const {
    const std::uint32_t kind = 2 * label.role + (label.steady ? 1 : 0);
    return (kind * kinds_of_round_ + (label.steady_round ? 1 : 0)) * sites_ + label.site;
  }

  const Workload& whole_;
  const Plan& plan_;
  Steadying* steadying_;
  SpeedWatch* watch_;
  std::uint32_t sites_, kinds_of_round_;
  Launch launch_;
};

}  // namespace warpsim::sampling
