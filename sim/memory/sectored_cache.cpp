#include "sim/memory/sectored_cache.hpp"

namespace warpsim {
namespace {

std::uint64_t lines_in(const CacheSpec& spec, std::uint64_t bytes) {
  return std::max<std::uint64_t>(1, bytes / spec.line);
}

unsigned ways_in(const CacheSpec& spec, std::uint64_t bytes) {
  return static_cast<unsigned>(std::min<std::uint64_t>(spec.ways, lines_in(spec, bytes)));
}

TagArray tags_for(const CacheSpec& spec, std::uint64_t bytes, Arena& arena, unsigned partitions) {
  // With far more tags than lines, the search for a line to free would be long.
  constexpr std::uint64_t kMostTagsPerLine = 16;
  const unsigned ways = ways_in(spec, bytes);
  const std::uint64_t tagged = spec.pooled ? std::clamp(spec.size, bytes, kMostTagsPerLine * bytes) : bytes;
  return {static_cast<unsigned>(lines_in(spec, tagged) / ways), ways, spec, arena, partitions};
}

}  // namespace

bool CacheKind::describes(const CacheSpec& spec, std::uint64_t bytes, unsigned parts) const {
  return ways_in(spec, bytes) == ways && spec.replacement == replacement && spec.reread_ways > 0 &&
         spec.line == kLineBytes && spec.sector == kSectorBytes && (fetch == 0 || spec.fetch == fetch) &&
         (partitions == 0 || parts == partitions) && (!hash_known || spec.hash == hash);
}

SectoredCache::SectoredCache(const CacheSpec& spec, std::uint64_t bytes, Arena& arena, unsigned partitions)
    : spec_(spec),
      part_shift_(static_cast<unsigned>(std::countr_zero(kLineBytes / spec.line))),
      tags_(tags_for(spec, bytes, arena, partitions)),
      written_(arena.allocate<ByteMask>(tags_.capacity())),
      lines_(std::min<std::size_t>(tags_.capacity(), lines_in(spec, bytes) * partitions)) {}

}  // namespace warpsim
