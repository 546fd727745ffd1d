// How far an SM's resident blocks would have drifted apart during the waves that a sample leaves out.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "sim/engine/sampling/random.hpp"

namespace warpsim::sampling {

/// Some of an SM's blocks run a little faster than others, so blocks that began in step are all over their loops after
/// some tens of waves, and then share much less in the caches. Each slot is taken to keep the speed that it has shown.
class Drift {
 public:
  unsigned add_slot() {
    slots_.emplace_back();
    return static_cast<unsigned>(slots_.size() - 1);
  }

  /// For a grid with idle blocks. The slots' speeds then say little: chance decides which slots get the idle
  /// blocks, and that scatters them fully in about ten waves.
  void leave_to_chance(std::uint64_t seed) { chance_ = mix(seed); }

  void count(unsigned slot, std::uint64_t requests) {
    // A slot that is filled first is not faster for that.
    if (!std::exchange(slots_[slot].started, true)) {
      for (Slot& each : slots_) each.requests = 0;
    }
    slots_[slot].requests += requests;
  }

  /// The share of its work that the slot's next block would be ahead by, after `waves` were left out just before the
  /// block numbered `resumed_at`. Each slot is given that once, and 0 from then on.
  double take_lead(unsigned slot, std::uint64_t resumed_at, double waves) {
    if (resumed_at > resumed_at_) {
      resumed_at_ = resumed_at;
      if (chance_) {
        draw_leads(waves, *chance_);
      } else {
        set_leads(waves);
      }
    }
    return std::exchange(slots_[slot].lead, 0);
  }

 private:
  struct Slot {
    bool started = false;
    std::uint64_t requests = 0;
    double lead = 0;
  };

  void set_leads(double waves) {
    const std::uint64_t slowest = std::ranges::min(slots_, {}, &Slot::requests).requests;
    double mean = 0;
    for (const Slot& slot : slots_) mean += static_cast<double>(slot.requests) / static_cast<double>(slots_.size());
    for (Slot& slot : slots_)
      slot.lead = std::fmod(static_cast<double>(slot.requests - slowest) / std::max(mean, 1.0) * waves, 1);
  }

  void draw_leads(double waves, std::uint64_t& state) {
    constexpr double kWavesToScatter = 10;
    constexpr unsigned kSteps = 1024;
    scatter_ = std::min(scatter_ + waves / kWavesToScatter, 1.0);
    for (Slot& slot : slots_) slot.lead = scatter_ * static_cast<double>(draw_below(kSteps, state)) / kSteps;
  }

  std::optional<std::uint64_t> chance_;  ///< The state of the draws.
  double scatter_ = 0;                   ///< How wide they are by now.
  std::vector<Slot> slots_;
  std::uint64_t resumed_at_ = 0;
};

}  // namespace warpsim::sampling
