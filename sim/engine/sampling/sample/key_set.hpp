// A set of numbers that only grows. A trial adds millions, for which std::unordered_set would take most of its time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "sim/engine/sampling/numbers/random.hpp"

namespace warpsim::sampling {

class KeySet {
 public:
  /// Returns whether it is new.
  bool insert(std::uint64_t key) {
    if (key == kFree) return !std::exchange(holds_free_, true);
    if (2 * used_ >= places_.size()) grow();
    std::uint64_t& place = place_of(key);
    const bool is_new = std::exchange(place, key) == kFree;
    used_ += is_new ? 1 : 0;
    return is_new;
  }

  [[nodiscard]] std::size_t size() const { return used_ + (holds_free_ ? 1 : 0); }

 private:
  static constexpr std::uint64_t kFree = 0;

  /// Where it is, or else belongs.
  std::uint64_t& place_of(std::uint64_t key) {
    for (std::uint64_t at = mix(key);; ++at) {
      std::uint64_t& place = places_[at & (places_.size() - 1)];
      if (place == key || place == kFree) return place;
    }
  }

  void grow() {
    const std::vector<std::uint64_t> keys = std::exchange(places_, std::vector(2 * places_.size(), kFree));
    for (const std::uint64_t key : keys) {
      if (key != kFree) place_of(key) = key;
    }
  }

  std::vector<std::uint64_t> places_{kFree, kFree};  ///< A power of two, at most half used.
  std::size_t used_ = 0;
  bool holds_free_ = false;
};

}  // namespace warpsim::sampling
