// The planned part of a launch, as a launch of its own that the engine runs like any other.
#pragma once

#include <cstdint>
#include <memory>

#include "sim/core/workload.hpp"
#include "sim/engine/sampling/plan.hpp"
#include "sim/engine/sampling/steadying.hpp"

namespace warpsim::sampling {

/// What one of the sample's sites is. It has a copy of each real site for each kind of block and trip, so the engine
/// counts them apart, and charges a write-back to the kind that wrote the line.
struct Label {
  std::uint32_t site = 0;
  unsigned role = kStart;
  bool steady = false;  ///< See TripWindow::steady.
};

class Sample final : public Workload {
 public:
  /// The arguments must outlive it. With a `steadying`, it can be replayed only once.
  Sample(const Workload& whole, const Plan& plan, Steadying* steadying = nullptr);

  [[nodiscard]] const Launch& launch() const override { return launch_; }
  [[nodiscard]] std::unique_ptr<Replay> replay() const override;

  void end_epoch(Cycle end) const {
    if (steadying_ != nullptr) steadying_->end_epoch(end);
  }

  [[nodiscard]] Label label_of(std::uint32_t site) const {
    return {site % sites_, site / sites_ / 2, site / sites_ % 2 != 0};
  }

 private:
  class Playback;
  class Stream;

  [[nodiscard]] std::uint32_t site_of(Label label) const {
    return (2 * label.role + (label.steady ? 1 : 0)) * sites_ + label.site;
  }

  const Workload& whole_;
  const Plan& plan_;
  Steadying* steadying_;
  std::uint32_t sites_;
  Launch launch_;
};

}  // namespace warpsim::sampling
