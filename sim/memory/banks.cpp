#include "sim/memory/banks.hpp"

#include <algorithm>
#include <cstring>

#include "sim/core/instruction_set.hpp"

namespace warpsim {
namespace {

/// Whether each active lane has the address of lane XOR `partner`, where that lane is active too.
bool pairs_up(const Lanes& addresses, LaneMask mask, unsigned partner) {
  bool paired = true;
  for_each_bit(mask, [&](unsigned lane) {
    paired = paired && ((mask >> (lane ^ partner) & 1) == 0 || addresses[lane] == addresses[lane ^ partner]);
  });
  return paired;
}

/// The most rows that any one bank must deliver to these lanes. Aligned accesses of one width overlap in all of
/// their banks or in none, so the first bank of each tells.
unsigned deepest_bank(const SharedSpec& shared, const Lanes& addresses, LaneMask mask, bool broadcast) {
  const auto bank_shift = static_cast<unsigned>(std::countr_zero(shared.bank_bytes));
  const auto row_shift = static_cast<unsigned>(std::countr_zero(kBanks * shared.bank_width));
  if (!broadcast) {
    // The depths stay in a register. In memory, each lane would wait in case the last one had the same bank.
    using Depths [[gnu::vector_size(kBanks)]] = std::uint8_t;
    static constexpr std::array<std::uint8_t, 2 * kBanks> kOneInMiddle = [] {
      std::array<std::uint8_t, 2 * kBanks> bytes{};
      bytes[kBanks - 1] = 1;
      return bytes;
    }();
    Depths depths{};
    for_each_bit(mask, [&](unsigned lane) {
      Depths one;
      std::memcpy(&one, &kOneInMiddle[(addresses[lane] >> bank_shift) % kBanks], sizeof one);
      depths += one;
    });
    std::uint8_t deepest = 0;
    for (unsigned bank = 0; bank < kBanks; ++bank) deepest = std::max(deepest, std::uint8_t{depths[bank]});
    return deepest;
  }
  std::array<LaneMask, kBanks> served{};  // for each bank, one lane for each row
  unsigned deepest = 0;
  for_each_bit(mask, [&](unsigned lane) {
    LaneMask& others = served[(addresses[lane] >> bank_shift) % kBanks];
    for (LaneMask rest = others; rest != 0; rest &= rest - 1) {
      if (addresses[std::countr_zero(rest)] >> row_shift == addresses[lane] >> row_shift) return;
    }
    others |= 1U << lane;
    deepest = std::max(deepest, static_cast<unsigned>(std::popcount(others)));
  });
  return deepest;
}

}  // namespace

Wavefronts shared_wavefronts(const SharedSpec& shared, Operation op, const Lanes& addresses, LaneMask mask,
                             unsigned width) {
  // A wavefront moves one row of the banks, so wide accesses go by half- or quarter-warps.
  unsigned group_lanes = std::min(kWarpSize, kBanks * shared.bank_width / width);
  if (group_lanes < kWarpSize && op == Operation::kLoad && shared.paired_loads &&
      (pairs_up(addresses, mask, 1) || pairs_up(addresses, mask, 2))) {
    group_lanes *= 2;
  }
  const bool broadcast = op != Operation::kAtomic && op != Operation::kReduction;

  Wavefronts wavefronts;
  run_vectorised([&] {
    for (unsigned first = 0; first < kWarpSize; first += group_lanes) {
      const LaneMask group = mask & first_lanes(group_lanes) << first;
      if (group == 0) continue;
      wavefronts.actual += deepest_bank(shared, addresses, group, broadcast);
      ++wavefronts.ideal;
    }
  });
  return wavefronts;
}

unsigned distinct_addresses(const Lanes& addresses, LaneMask mask) {
  std::array<Address, kWarpSize> distinct;
  auto* end = distinct.data();
  for_each_bit(mask, [&](unsigned lane) {
    if (std::find(distinct.data(), end, addresses[lane]) == end) *end++ = addresses[lane];
  });
  return static_cast<unsigned>(end - distinct.data());
}

}  // namespace warpsim
