#include "sim/engine/sampling/sample/drift.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/engine/sampling/numbers/counts.hpp"
#include "sim/engine/sampling/numbers/random.hpp"

namespace warpsim::sampling {

void Drift::leave_to_chance(std::uint64_t seed) { chance_ = mix(seed); }

// A slot that is filled first is not faster for that.
void Drift::fill(unsigned slot) {
  slots_[slot].started = true;
  for (Slot& each : slots_) each.requests = 0;
}

double Drift::take_lead(unsigned slot, std::uint64_t resumed_at, double waves) {
  // The gain falls with what is left to even spacing, so that decays exponentially: after 3, to a twentieth.
  constexpr double kGainToSettle = 3;
  if (resumed_at > resumed_at_) {
    resumed_at_ = resumed_at;
    settled_ = settled_ || gain_by_age() * waves > kGainToSettle;
    if (chance_) {
      draw_leads(waves, *chance_);
    } else if (settled_) {
      space_evenly(slot);
    } else {
      keep_speeds(waves);
    }
  }
  return std::exchange(slots_[slot].lead, 0);
}

double Drift::mean_requests() const {
  double mean = 0;
  for (const Slot& slot : slots_) mean += real(slot.requests) / real(slots_.size());
  return std::max(mean, 1.0);
}

double Drift::gain_by_age() const {
  const double slots = real(slots_.size());
  double products = 0, squares = 0;
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    const double age = ((slots - 1) / 2 - real(index)) / slots;
    products += age * real(slots_[index].requests);
    squares += age * age;
  }
  return squares > 0 ? products / squares / mean_requests() : 0;
}

void Drift::keep_speeds(double waves) {
  const std::uint64_t slowest = std::ranges::min(slots_, {}, &Slot::requests).requests;
  const double mean = mean_requests();
  for (Slot& slot : slots_) slot.lead = std::fmod(real(slot.requests - slowest) / mean * waves, 1);
}

// The slots keep their order, and the leads are as small as they can be.
void Drift::space_evenly(unsigned ended) {
  const double in_whole_block = std::max(real(slots_[ended].in_block) / (1 - slots_[ended].left_out), 1.0);
  const auto still_to_run = [&](const Slot* slot) {
    return std::max(1 - slot->left_out - real(slot->in_block) / in_whole_block, 0.0);
  };
  std::vector<Slot*> order;
  order.reserve(slots_.size());
  for (Slot& slot : slots_) order.push_back(&slot);
  std::ranges::stable_sort(order, {}, still_to_run);
  for (std::size_t place = 0; place < order.size(); ++place)
    order[place]->lead = still_to_run(order[place]) - real(place) / real(order.size());
  const double least = std::ranges::min(slots_, {}, &Slot::lead).lead;
  for (Slot& slot : slots_) slot.lead = std::fmod(slot.lead - least, 1);
}

void Drift::draw_leads(double waves, std::uint64_t& state) {
  constexpr double kWavesToScatter = 10;
  constexpr unsigned kSteps = 1024;
  scatter_ = std::min(scatter_ + waves / kWavesToScatter, 1.0);
  for (Slot& slot : slots_) slot.lead = scatter_ * real(draw_below(kSteps, state)) / kSteps;
}

}  // namespace warpsim::sampling
