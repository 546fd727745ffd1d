// How far an SM's resident blocks would have drifted apart during the waves that a sample leaves out.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace warpsim::sampling {

/// Some of an SM's blocks run a little faster than others, so blocks that began in step are all over their loops after
/// some tens of waves, and then share much less in the caches. Each slot is taken to keep the speed that it has shown.
///
/// Where the cause is that the schedulers prefer older warps, that ends when the slots are evenly spaced: every block
/// is then the oldest for as long as any other. They stay so, and share less than if they were placed at random.
class Drift {
 public:
  /// In the order in which the slots are first filled.
  unsigned add_slot() {
    slots_.emplace_back();
    return static_cast<unsigned>(slots_.size() - 1);
  }

  /// For a grid with idle blocks. The slots' speeds then say little: chance decides which slots get the idle
  /// blocks, and that scatters them fully in about ten waves.
  void leave_to_chance(std::uint64_t seed);

  /// A block that leaves out this share of its work.
  void start(unsigned slot, double lead) {
    slots_[slot].left_out = lead;
    slots_[slot].in_block = 0;
  }
  void count(unsigned slot, std::uint64_t requests) {
    if (!slots_[slot].started) fill(slot);
    slots_[slot].requests += requests;
    slots_[slot].in_block += requests;
  }

  /// When the slot's block has ended: the share of its work that the next would be ahead by, after `waves` were left
  /// out just before the block numbered `resumed_at`. Each slot is given that once, and 0 from then on.
  double take_lead(unsigned slot, std::uint64_t resumed_at, double waves);

 private:
  struct Slot {
    bool started = false;
    std::uint64_t requests = 0, in_block = 0;
    double left_out = 0;  ///< Of the running block.
    double lead = 0;      ///< Of the next.
  };

  void fill(unsigned slot);
  [[nodiscard]] double mean_requests() const;
  /// The share of a block that a slot gains on the next younger in a wave, by a line through all, times their number.
  [[nodiscard]] double gain_by_age() const;
  void keep_speeds(double waves);
  void space_evenly(unsigned ended);
  void draw_leads(double waves, std::uint64_t& state);

  std::optional<std::uint64_t> chance_;  ///< The state of the draws.
  double scatter_ = 0;                   ///< How wide they are by now.
  bool settled_ = false;                 ///< Whether the slots have come to be evenly spaced.
  std::vector<Slot> slots_;
  std::uint64_t resumed_at_ = 0;
};

}  // namespace warpsim::sampling
