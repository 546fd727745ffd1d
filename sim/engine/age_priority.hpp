// How strongly an SM prefers its older warps, which depends on what they queue for.
#pragma once

#include "sim/engine/packet.hpp"

namespace warpsim {

/// The schedulers pick older warps first, so blocks that compete for them or for shared memory drift far apart. L1
/// takes requests in their order from a long queue, and blocks that wait there stay nearly in step.
class AgePriority {
 public:
  /// `turns` is sm.age_priority.
  explicit AgePriority(double turns) : strength_(turns) {}

  /// A turn that kept the SM `busy` for so many cycles, of which its load/store unit took `in_unit`.
  void count_turn(Cycle busy, Cycle in_unit) {
    ++turns_;
    busy_ += busy;
    in_unit_ += in_unit;
  }

  /// Between epochs, with the part of the last one's `in_unit` that was shared memory's.
  void settle(Cycle in_shared) {
    if (turns_ == 0) return;
    const double by_age = static_cast<double>(busy_) - kInOrder * static_cast<double>(in_unit_ - in_shared);
    recent_cycles_ = kKept * recent_cycles_ + by_age;
    recent_turns_ = kKept * recent_turns_ + static_cast<double>(turns_);
    step_ = static_cast<Cycle>(strength_ * recent_cycles_ / recent_turns_ * kStepsPerCycle);
    turns_ = busy_ = in_unit_ = 0;
  }

  /// A ready warp goes before any that has waited up to so much longer, if it is older by so many places.
  [[nodiscard]] Cycle lead_of(unsigned places) const { return step_ * places / kStepsPerCycle; }

 private:
  /// Of the time in L1, fitted. Once its queue is full, the schedulers choose who gets the next place in it.
  static constexpr double kInOrder = 0.9;
  /// Of the epochs before. One alone may hold only a kernel's loads, or only its arithmetic.
  static constexpr double kKept = 0.75;
  static constexpr Cycle kStepsPerCycle = 64;

  double strength_, recent_cycles_ = 0, recent_turns_ = 0;
  Cycle turns_ = 0, busy_ = 0, in_unit_ = 0, step_ = 0;
};

}  // namespace warpsim
