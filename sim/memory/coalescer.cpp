#include "sim/memory/coalescer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/core/instruction_set.hpp"
#include "sim/memory/mixing.hpp"

namespace warpsim {
namespace {

constexpr unsigned kTagBanks = 4;

/// Each bit of the bank is the parity of some bits of the line's number. Measured on Hopper, for offsets below 16 GiB.
std::uint8_t tag_bank(std::uint64_t line) {
  return static_cast<std::uint8_t>((std::popcount(line & 0x5ef7ab5) & 1) | (std::popcount(line & 0x6bad5da) & 1) << 1);
}

}  // namespace

void Footprint::add(const Lanes& addresses, LaneMask mask, unsigned width) {
  run_vectorised([this, &addresses, mask, width] {
    LineAccess *const first = lines_.data() + size_, *end = first;
    const ByteMask::Word word(width);
    const SectorMask completes = width == kSectorBytes ? kAllSectors : 0;
    unsigned sectors = 0, words = 0;  // after the first of each line
    // Scattered lanes rarely share a line, and a filter on the line's hash spares them the search. It holds the number
    // of the call that last met each hash. Numbers come round again, which only costs a search.
    constexpr unsigned kHashBits = 11;
    thread_local std::array<std::uint8_t, 1U << kHashBits> filter;
    thread_local std::uint8_t calls;
    std::uint8_t* const met = filter.data();
    const std::uint8_t call = ++calls;
    for_each_bit(mask, [&](unsigned lane) {
      const std::uint64_t line = addresses[lane] / kLineBytes;
      const unsigned offset = addresses[lane] % kLineBytes;
      const SectorMask sector = 1U << offset / kSectorBytes;
      LineAccess* after = std::exchange(met[line * kGoldenFraction >> (64 - kHashBits)], call) == call ? end : first;
      while (after != first && after[-1].line != line) --after;
      if (after == first) {
        *end++ = {line, sector, sector & completes, word.at(offset)};
        return;
      }
      // Aligned words of one width are the same or do not overlap.
      LineAccess& access = after[-1];
      words += word.at(offset).without(access.bytes).touched() != 0 ? 1 : 0;
      sectors += (access.sectors & sector) == 0 ? 1 : 0;
      access.sectors |= sector;
      access.complete = (access.bytes |= word.at(offset)).complete();
    });
    const auto lines = static_cast<unsigned>(end - first);
    size_ += lines;
    sectors_ += lines + sectors;
    bytes_ += (lines + words) * width;
  });
}

void Footprint::add_atomics(const Lanes& addresses, LaneMask mask, unsigned width) {
  std::array<LaneMask, kTagBanks> lanes_in_bank{};
  for_each_bit(mask, [&](unsigned lane) { lanes_in_bank[tag_bank(addresses[lane] / kLineBytes)] |= 1U << lane; });
  const ByteMask::Word word(width);
  for (LaneMask left = mask; left != 0;) {
    LineAccess& packet = lines_[size_++] = {.line = addresses[std::countr_zero(left)] / kLineBytes};
    ByteMask claimed;
    for_each_bit(left & lanes_in_bank[tag_bank(packet.line)], [&](unsigned lane) {
      const ByteMask own = word.at(addresses[lane] % kLineBytes);
      if (addresses[lane] / kLineBytes == packet.line && own.without(claimed).touched() != 0) {
        packet.bytes |= own;
        left ^= 1U << lane;
      }
      claimed |= own;
    });
    packet.sectors = packet.bytes.touched();
    packet.complete = packet.bytes.complete();
    sectors_ += count_sectors(packet.sectors);
  }
  bytes_ += std::popcount(mask) * width;
}

void Footprint::move_up(std::uint64_t lines) {
  for (LineAccess& access : std::span(lines_.data(), size_)) access.line += lines;
}

bool lines_interleave(const Lanes& addresses, LaneMask mask) {
  std::array<std::uint64_t, kWarpSize> runs{};
  std::uint64_t* end = runs.data();
  for (; mask != 0; mask &= mask - 1) {
    const std::uint64_t line = addresses[std::countr_zero(mask)] / kLineBytes;
    if (end != runs.data() && end[-1] == line) continue;
    if (std::find(runs.data(), end, line) != end) return true;
    *end++ = line;
  }
  return false;
}

}  // namespace warpsim
