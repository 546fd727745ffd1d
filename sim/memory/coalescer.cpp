#include "sim/memory/coalescer.hpp"

#include <bitset>
#include <utility>

#include "sim/core/instruction_set.hpp"
#include "sim/memory/mixing.hpp"

namespace warpsim {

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
  const unsigned first = size_;
  std::bitset<kWarpSize> closed;
  Address previous = ~Address{0};
  for_each_bit(mask, [&](unsigned lane) {
    const std::uint64_t line = addresses[lane] / kLineBytes;
    const unsigned offset = addresses[lane] % kLineBytes;
    const bool repeats_neighbour = std::exchange(previous, addresses[lane]) == addresses[lane];
    ByteMask word;
    word.add(offset, width);
    unsigned packet = first;
    for (; packet < size_; ++packet) {
      if (lines_[packet].line != line || closed[packet]) continue;
      if (word.without(lines_[packet].bytes).touched() != 0) break;
      closed[packet] = !repeats_neighbour;
    }
    if (packet == size_) lines_[size_++] = {.line = line};
    lines_[packet].bytes.add(offset, width);
    const SectorMask sector = 1U << offset / kSectorBytes;
    sectors_ += (lines_[packet].sectors & sector) == 0 ? 1 : 0;
    bytes_ += width;
    lines_[packet].sectors |= sector;
  });
  for (unsigned i = first; i < size_; ++i) lines_[i].complete = lines_[i].bytes.complete();
}

}  // namespace warpsim
