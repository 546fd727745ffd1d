// Stand-ins for the hardware's undocumented address hashes. Each maps a number to one below `count`.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace warpsim {

/// `fraction` is of 2^64.
constexpr unsigned scale_fraction(std::uint64_t fraction, std::uint64_t count) {
  __extension__ using Product = unsigned __int128;
  return static_cast<unsigned>(Product{fraction} * count >> 64);
}

inline constexpr std::uint64_t kGoldenFraction = 0x9e3779b97f4a7c15;

/// Consecutive numbers fall as evenly as they can: multiples of the golden ratio leave no clusters. Those at a stride
/// that divides a Fibonacci number, as 48 and 144 do, crowd together.
constexpr unsigned spread(std::uint64_t number, unsigned count) {
  return scale_fraction(number * kGoldenFraction, count);
}

/// As if at random.
constexpr unsigned scatter(std::uint64_t number, unsigned count) {
  const std::uint64_t mixed = number * 0xd6e8feb86659fd93;
  return spread(mixed ^ mixed >> 32, count);
}

/// Other than itself and 1. Numbers at a stride that shares one with a modulus reach only some of its remainders.
constexpr bool has_factor(unsigned number) {
  for (unsigned factor = 2; factor <= number / factor; ++factor) {
    if (number % factor == 0) return true;
  }
  return false;
}

/// 0 or 1, by an XOR of the number's bits, so that regular strides still give both. The lowest bit is among them.
constexpr unsigned side_of(std::uint64_t number) {
  constexpr std::uint64_t kHashedBits = 0xb5ad'4ece'da1c'a593;
  return std::popcount(number & kHashedBits) & 1;
}

/// The XOR of the number's pieces, each wide enough to count to `count`. This one can exceed it.
constexpr std::uint64_t fold(std::uint64_t number, unsigned count) {
  const int bits = std::max(1, static_cast<int>(std::bit_width(count - 1)));
  std::uint64_t sum = 0;
  for (; number != 0; number >>= bits) sum ^= number;
  return sum;
}

}  // namespace warpsim
