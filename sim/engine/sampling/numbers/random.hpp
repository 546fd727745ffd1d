// Random choices that are the same on every machine, which the standard distributions do not promise.
#pragma once

#include <cstdint>

namespace warpsim::sampling {

/// SplitMix64's output function: each bit of the result depends on every bit of `value`.
constexpr std::uint64_t mix(std::uint64_t value) {
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

constexpr std::uint64_t draw_below(std::uint64_t count, std::uint64_t& state) {
  return mix(state += 0x9e3779b97f4a7c15) % count;
}

}  // namespace warpsim::sampling
