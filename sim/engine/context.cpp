#include "sim/engine/context.hpp"

namespace warpsim {

CacheEvent describe_lookup(const SectoredCache& cache, const TagAccess& access, const Lookup& lookup) {
  CacheEvent event;
  event.set = access.set / cache.tags().partitions();
  event.line = cache.address_of(access.tag);
  const unsigned first_sector = event.line % kLineBytes / kSectorBytes;
  event.wanted = lookup.wanted >> first_sector;
  event.missed = lookup.missed >> first_sector;
  if (lookup.slot) {
    event.way = lookup.slot.way();
    event.present = SectoredCache::present(lookup.slot) >> first_sector;
  }
  if (lookup.evicted) event.evicted = cache.address_of(lookup.evicted_tag);
  return event;
}

}  // namespace warpsim
