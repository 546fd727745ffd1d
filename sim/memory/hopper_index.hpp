// How Hopper's L1 numbers its sets: by a hash of a line's virtual address.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace warpsim {

/// Each bit of the set is the parity of these bits of the line's number. They were measured for bits 0 to 27;
/// higher ones can only swap the sets of one 32 GiB against those of another.
inline constexpr std::array<std::uint32_t, 9> kHopperSetMasks{0xd24f601, 0x4610c02, 0xf3f8804, 0xe2db408, 0xf92ae10,
                                                              0xab96a20, 0x691da40, 0x2dfc080, 0xf2ad900};

inline constexpr unsigned kHopperSets = 1U << kHopperSetMasks.size();

/// The line's number, with its set in place of the lowest nine bits.
[[gnu::visibility("hidden")]] inline std::uint64_t hopper_index(std::uint64_t line) {
  constexpr unsigned kFirstBit = kHopperSetMasks.size(), kBits = 10, kValues = 1 << kBits;
  // What each of two runs of the higher bits adds.
  static constexpr auto kTerms = [] {
    std::array<std::array<std::uint16_t, kValues>, 2> terms{};
    for (unsigned run = 0; run < terms.size(); ++run) {
      for (unsigned value = 0; value < kValues; ++value) {
        for (unsigned bit = 0; bit < kHopperSetMasks.size(); ++bit)
          terms[run][value] |= (std::popcount(value << (kFirstBit + run * kBits) & kHopperSetMasks[bit]) & 1) << bit;
      }
    }
    return terms;
  }();
  return line ^ kTerms[0][(line >> kFirstBit) % kValues] ^ kTerms[1][(line >> (kFirstBit + kBits)) % kValues];
}

/// The hardware counts through its sets to free lines, but its numbers are XORs of the bits used here. This is what
/// changes in a set's number as the count reaches `turn`, by how far the carry runs.
[[gnu::visibility("hidden")]] inline unsigned hopper_sweep_step(unsigned turn) {
  static constexpr std::array<std::uint16_t, kHopperSetMasks.size()> kSteps{0x001, 0x003, 0x034, 0x112, 0x0e3,
                                                                            0x133, 0x1ee, 0x057, 0x1dc};
  return kSteps[std::countr_zero(turn | kHopperSets / 2)];
}

}  // namespace warpsim
