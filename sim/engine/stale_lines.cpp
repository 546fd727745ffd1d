#include "sim/engine/stale_lines.hpp"

#include <algorithm>
#include <utility>

#include "sim/engine/flight.hpp"

namespace warpsim {
namespace {

constexpr std::uint64_t kUnusedTags = std::uint64_t{1} << 46;

/// Local lines do not: the next warp in the slot uses the same ones.
bool gathers(TagArray::Slot slot) {
  return slot.is_protected() && (slot.tag() < kLocalBase / kLineBytes || slot.tag() >= kUnusedTags);
}

/// The next miss takes any others back.
unsigned ways_kept(const SectoredCache& l1) { return std::min(l1.spec().reread_ways, l1.tags().ways() - 1); }

double count_reread_lines(const SectoredCache& l1) {
  const TagArray& tags = l1.tags();
  double lines = 0;
  for (unsigned set = 0; set < tags.sets(); ++set) {
    unsigned in_set = 0;
    tags.for_each_line(set, [&](TagArray::Slot slot) { in_set += gathers(slot) ? 1 : 0; });
    lines += std::min(in_set, ways_kept(l1));
  }
  return lines;
}

}  // namespace

void StaleLines::top_up(const SectoredCache& l1, DataPool& pool, double blocks_left_out) {
  const TagArray& tags = l1.tags();
  // By then nearly every set keeps all that it can. In a small pool, that leaves it one line for new data.
  const double sets = tags.used_sets();
  const double enough = 0.98 * std::min(sets * ways_kept(l1), static_cast<double>(l1.lines()) - sets);
  if (l1.spec().replacement != Replacement::kFreshFirst || lines_ >= enough) return;

  double lines = count_reread_lines(l1);
  if (!std::exchange(begun_, true)) lines_ = lines;
  const double wanted = std::min(lines + (lines - lines_) * blocks_left_out, enough);
  // Some fall into sets that have no room for more.
  while (lines + 1 <= wanted) {
    for (auto missing = static_cast<unsigned>(wanted - lines); missing > 0; --missing) {
      const std::uint64_t tag = kUnusedTags + scatter(++added_, ~0U);
      const TagAccess access{tag, tags.set_of(tag), 1, 1, &ByteMask::all()};
      for (int time = 0; time < 2; ++time) pool.count(l1.read(access, [](const Drain&) {}));
    }
    lines = count_reread_lines(l1);
  }
  lines_ = std::max({lines, wanted, lines_});
}

}  // namespace warpsim
