// The one cache model behind L1, the texture and constant caches, and each partition of L2.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "sim/arch/cache_spec.hpp"
#include "sim/memory/line.hpp"
#include "sim/memory/tag_array.hpp"

namespace warpsim {

/// The part of a LineAccess that falls under one tag: all of it, unless the cache's lines are shorter than 128 bytes.
/// Masks keep their place in the 128-byte line.
struct TagAccess {
  std::uint64_t tag = 0;
  unsigned set = 0;
  SectorMask sectors = 0, complete = 0;
  const ByteMask* bytes = nullptr;
};

struct Lookup {
  TagArray::Slot slot;  ///< False if the line is not in the cache afterwards.
  bool tag_hit = false;
  SectorMask wanted = 0;          ///< The access, grown to the cache's sectors.
  SectorMask missed = 0;          ///< Those of `wanted` that were not there.
  SectorMask fetched = 0;         ///< To be read from the next level: `missed`, grown to the fetch size.
  SectorMask neighbour_hits = 0;  ///< Hits that are the first use of a sector fetched along with another.
  bool evicted = false;           ///< Whether another line made way.
  std::uint64_t evicted_tag = 0;

  /// By the cache: 1 if an empty way was filled, and -1 if one was emptied.
  [[nodiscard]] int lines_gained() const { return (slot ? 1 : 0) - (tag_hit || evicted ? 1 : 0); }
};

/// What a line needs from the next level when it is evicted or cleaned.
struct Drain {
  std::uint64_t line = 0;
  SectorMask fills = 0;     ///< Partly written sectors, whose other bytes must be read first.
  SectorMask writes = 0;    ///< Dirty sectors.
  std::uint32_t owner = 0;  ///< Of the line's last write; 0 if it is clean.
};

struct WriteRule {
  WritePolicy policy = WritePolicy::kThrough;
  bool allocate = false;
};

/// What the user of a cache knows, and a spec cannot tell.
enum class DirtyLines : std::uint8_t {
  kUnknown,
  kNone,
  /// Whether a victim is dirty is then a toss-up, so none takes a branch: a clean one gives an empty Drain.
  kMany,
};

/// Caches of 128-byte lines in 32-byte sectors that are common enough to have code of their own.
struct CacheKind {
  unsigned ways = 0;
  Replacement replacement = Replacement::kLru;
  unsigned fetch = 0, partitions = 0;  ///< 0 for any.
  bool hash_known = false;
  IndexHash hash = IndexHash::kSpread;
  DirtyLines dirty_lines = DirtyLines::kUnknown;

  /// With the arguments of SectoredCache's constructor.
  [[nodiscard]] bool describes(const CacheSpec& spec, std::uint64_t bytes, unsigned parts = 1) const;
};
inline constexpr CacheKind kUsualL1{.ways = 4,
                                    .replacement = Replacement::kFreshFirst,
                                    .fetch = kSectorBytes,
                                    .hash_known = true,
                                    .hash = IndexHash::kHopper,
                                    .dirty_lines = DirtyLines::kNone};
inline constexpr CacheKind kUsualL2{.ways = 16, .dirty_lines = DirtyLines::kMany};
/// The usual L2 of the largest chips, from the A100 on.
inline constexpr CacheKind kSplitL2{.ways = 16,
                                    .fetch = 2 * kSectorBytes,
                                    .partitions = 2,
                                    .hash_known = true,
                                    .hash = IndexHash::kShuffled,
                                    .dirty_lines = DirtyLines::kMany};

/// Operations that can displace a line take `drain`, which is called with each Drain that results.
/// Different sets may be used from different threads at once. The lines live in the arena, so a copy of a
/// SectoredCache is the same cache.
class SectoredCache {
 public:
  /// About what it takes from the arena: a way of the tag array, and a byte mask.
  static constexpr std::size_t kBytesPerLine = 32;

  /// `bytes` replaces the spec's size, and is rounded down to whole sets, but at least one. It is the size of each
  /// of the partitions, which number their sets as in TagArray. A pooled cache keeps the tags of the spec's size,
  /// and needs a DataPool to keep it within `bytes`.
  SectoredCache(const CacheSpec& spec, std::uint64_t bytes, Arena& arena, unsigned partitions = 1);

  /// A copy for a hot loop to keep in registers. With `kKnown`, kKind must describe it, and the copy leaves out the
  /// code for all other caches.
  template <bool kKnown, CacheKind kKind>
  [[nodiscard]] SectoredCache local_copy() const {
    SectoredCache copy = *this;
    if constexpr (kKnown) {
      copy.tags_.assume(kKind.ways, kKind.replacement);
      copy.part_shift_ = 0;
      copy.dirty_lines_ = kKind.dirty_lines;
      copy.spec_.sector = kSectorBytes;
      if (kKind.hash_known) copy.tags_.assume_hash(kKind.hash);
      if (kKind.fetch != 0) copy.spec_.fetch = kKind.fetch;
      if (kKind.partitions != 0) copy.tags_.assume_partitions(kKind.partitions);
    }
    return copy;
  }

  /// The same cache, for reads whose misses fetch all of their lines.
  [[nodiscard]] SectoredCache fetching_whole_lines() const {
    SectoredCache copy = *this;
    copy.spec_.fetch = spec_.line;
    return copy;
  }

  [[nodiscard]] const CacheSpec& spec() const { return spec_; }
  [[nodiscard]] const TagArray& tags() const { return tags_; }
  /// How many it can hold at once.
  [[nodiscard]] std::size_t lines() const { return lines_; }
  [[nodiscard]] Address address_of(std::uint64_t tag) const { return tag * kLineBytes >> part_shift_; }
  [[nodiscard]] std::uint64_t line_of(std::uint64_t tag) const { return tag >> part_shift_; }
  [[nodiscard]] static SectorMask present(TagArray::Slot slot) { return valid(slot.state()) | partial(slot.state()); }
  [[nodiscard]] static SectorMask dirty(TagArray::Slot slot) { return slot.state() >> kDirtyShift & kAllSectors; }

  /// Calls `visit(TagAccess)` for each tag that `access` touches, with its line moved up by `lines`.
  template <class Visit>
  void for_each_tag(const LineAccess& access, std::uint64_t lines, Visit&& visit) const {
    for_each_part(access, lines, [&](TagAccess part) {
      part.set = tags_.set_of(part.tag);
      visit(part);
    });
  }
  /// The same without the sets.
  template <class Visit>
  void for_each_part(const LineAccess& access, std::uint64_t lines, Visit&& visit) const {
    const unsigned part_sectors = kSectorsPerLine >> part_shift_;
    for (unsigned index = 0; index < 1U << part_shift_; ++index) {
      const SectorMask part = part_shift_ == 0 ? ~0U : first_lanes(part_sectors) << index * part_sectors;
      if (part_shift_ != 0 && (access.sectors & part) == 0) continue;
      const std::uint64_t tag = ((access.line + lines) << part_shift_) + index;
      visit(TagAccess{tag, 0, access.sectors & part, access.complete & part, &access.bytes});
    }
  }

  /// Where the bytes of partly written lines are kept.
  [[nodiscard]] std::span<const std::byte> written_memory() const {
    return std::as_bytes(std::span(written_, tags_.capacity()));
  }
  void prefetch_written(unsigned set) const {
    constexpr unsigned kMostWays = 16;
    prefetch_for_now(written_ + std::size_t{set} * tags_.ways(), std::min(tags_.ways(), kMostWays) * sizeof(ByteMask));
  }

  /// The sectors of `access` that are not whole in the cache. Looking leaves no trace.
  [[nodiscard]] SectorMask lacking(const TagAccess& access) const {
    const TagArray::Slot slot = tags_.find(access.set, access.tag);
    return access.sectors & ~(slot ? valid(slot.state()) : 0);
  }

  /// A sector that is only partly written hits if it holds the bytes asked for. The result goes to `then(Lookup&)`,
  /// which is compiled apart for a hit, a line that lacks sectors and one that is not there.
  template <class OnDrain, class Then>
  void read(const TagAccess& access, OnDrain&& drain, Then&& then) const {
    Lookup lookup{.slot = tags_.find(access.set, access.tag), .wanted = widen(access.sectors, spec_.sector)};
    if (!lookup.slot) {
      place(access, lookup, drain);
      lookup.missed = lookup.wanted;
      lookup.fetched = widen(lookup.missed, spec_.fetch);
      lookup.slot.state() = narrow(lookup.fetched | (lookup.fetched & ~lookup.wanted) << kUnusedShift);
      return then(lookup);
    }
    lookup.tag_hit = true;
    tags_.touch(access.set, lookup.slot);
    const unsigned state = lookup.slot.state();
    if (spec_.fetch != kSectorBytes) {
      lookup.neighbour_hits = state >> kUnusedShift & lookup.wanted;
      lookup.slot.state() = narrow(state ^ lookup.neighbour_hits << kUnusedShift);
    }
    if ((lookup.wanted & ~state) == 0) return then(lookup);
    fetch_into(access, lookup);
    then(lookup);
  }
  template <class OnDrain>
  Lookup read(const TagAccess& access, OnDrain&& drain) const {
    Lookup result;
    read(access, drain, [&](const Lookup& lookup) { result = lookup; });
    return result;
  }

  /// A write never fetches: the cache notes which bytes it has. An `owner` beyond 16 bits is kept as 0.
  template <class OnDrain>
  Lookup write(const TagAccess& access, WriteRule rule, std::uint32_t owner, OnDrain&& drain) const {
    Lookup lookup{.slot = tags_.find(access.set, access.tag), .wanted = widen(access.sectors, spec_.sector)};
    lookup.missed = lookup.wanted;
    if (!lookup.slot) {
      if (!rule.allocate || rule.policy == WritePolicy::kEvict) return lookup;
      // Counted now, since the new line's mark takes long to reach the set.
      const bool crowded = is_crowded(access.set, rule);
      rule.policy == WritePolicy::kBack ? place<TagArray::kDirty>(access, lookup, drain) : place(access, lookup, drain);
      write_into(access, lookup.slot, 0, rule.policy, owner, drain);
      if (crowded) limit_dirty_lines(access.set, drain);
      return lookup;
    }
    lookup.tag_hit = true;
    tags_.touch(access.set, lookup.slot);
    lookup.missed &= ~present(lookup.slot);
    if (rule.policy == WritePolicy::kEvict) {
      clean(lookup.slot, drain);
      tags_.remove(access.set, std::exchange(lookup.slot, {}));
    } else {
      const bool dirties = rule.policy == WritePolicy::kBack && dirty(lookup.slot) == 0;
      const bool crowded = dirties && is_crowded(access.set, rule);
      if (dirties) lookup.slot.mark<TagArray::kDirty>();
      write_into(access, lookup.slot, lookup.slot.state(), rule.policy, owner, drain);
      if (crowded) limit_dirty_lines(access.set, drain);
    }
    return lookup;
  }

  /// For streaming accesses: the line goes before any other of its set.
  void evict_first(const TagAccess& access, TagArray::Slot slot) const { tags_.evict_first(access.set, slot); }

  /// Calls `visit(Slot)` for each line in the cache.
  template <class Visit>
  void for_each_line(Visit&& visit) const {
    for (unsigned set = 0; set < tags_.all_sets(); ++set) tags_.for_each_line(set, visit);
  }

  /// Writes back what is dirty in the line, and keeps it.
  template <class OnDrain>
  void clean(TagArray::Slot slot, OnDrain&& drain) const {
    if (never_dirty() || !slot.has(TagArray::kDirty)) return;
    Drain line = drain_of(slot);
    drain(line);
    const SectorMask fills = line.fills;
    slot.state() = narrow((slot.state() | fills) & ~(kAllSectors << kDirtyShift | fills << kPartialShift));
    slot.owner() = 0;
    slot.unmark<TagArray::kDirty | TagArray::kPartial>();
  }

 private:
  // A line's state is four sector masks: valid, dirty, partly written, and fetched but not yet used. Only a dirty line
  // is marked as partial.
  static constexpr unsigned kDirtyShift = 4, kPartialShift = 8, kUnusedShift = 12;
  static SectorMask valid(unsigned state) { return state & kAllSectors; }
  static SectorMask partial(unsigned state) { return state >> kPartialShift & kAllSectors; }
  static std::uint16_t narrow(unsigned value) { return static_cast<std::uint16_t>(value); }

  [[nodiscard]] bool never_dirty() const { return dirty_lines_ == DirtyLines::kNone; }
  [[nodiscard]] ByteMask& written(unsigned set, TagArray::Slot slot) const {
    return written_[std::size_t{set} * tags_.ways() + slot.way()];
  }

  [[nodiscard]] Drain drain_of(TagArray::Slot slot) const {
    return {line_of(slot.tag()), dirty(slot) & partial(slot.state()), dirty(slot), slot.owner()};
  }

  /// Those of `sectors` that were fetched along with others, and have not been used since.
  [[nodiscard]] unsigned unused(SectorMask sectors) const {
    return spec_.fetch == kSectorBytes ? 0 : sectors << kUnusedShift;
  }

  /// For a line that is there, without all that is wanted.
  void fetch_into(const TagAccess& access, Lookup& lookup) const {
    const unsigned state = lookup.slot.state();
    lookup.missed = lookup.wanted & ~state;
    if ((lookup.missed & partial(state)) != 0) [[unlikely]]
      lookup.missed &= ~partial(state) | access.bytes->without(written(access.set, lookup.slot)).touched();
    lookup.fetched = widen(lookup.missed, spec_.fetch) & ~state;
    if (!never_dirty() && partial(state) != 0 && (partial(state) & ~lookup.fetched) == 0) [[unlikely]]
      lookup.slot.unmark<TagArray::kPartial>();
    lookup.slot.state() =
        narrow((state | lookup.fetched | unused(lookup.fetched & ~lookup.wanted)) & ~(lookup.fetched << kPartialShift));
  }

  /// `before` is the line's state.
  template <class OnDrain>
  void write_into(const TagAccess& access, TagArray::Slot slot, unsigned before, WritePolicy policy,
                  std::uint32_t owner, OnDrain& drain) const {
    unsigned after = (before | access.complete) & ~unused(access.sectors);
    if ((access.sectors & ~after) == 0 && partial(before) == 0) [[likely]] {
      if (policy == WritePolicy::kBack) return make_dirty(access, slot, before, after, owner, drain);
      slot.state() = narrow(after);
      return;
    }
    if ((access.sectors & ~after) != 0) {
      ByteMask& bytes = written(access.set, slot);
      if (partial(before) == 0) {
        bytes = *access.bytes;
      } else {
        after |= (bytes |= *access.bytes).complete() & access.sectors;
      }
    }
    after = (after | access.sectors << kPartialShift) & ~(valid(after) << kPartialShift);
    if (partial(after) == 0 && !never_dirty()) slot.unmark<TagArray::kPartial>();
    if (policy == WritePolicy::kBack) return make_dirty(access, slot, before, after, owner, drain);
    slot.state() = narrow(after);
  }

  template <unsigned kMarks = 0, class OnDrain>
  void place(const TagAccess& access, Lookup& lookup, OnDrain& drain) const {
    lookup.slot = tags_.replace<kMarks>(access.set, access.tag, [&](TagArray::Slot victim) {
      lookup.evicted = victim.state() != 0;
      lookup.evicted_tag = victim.tag();
      dirty_lines_ == DirtyLines::kMany ? drain(drain_of(victim)) : clean(victim, drain);
    });
  }

  /// `before` and `after` are the state of the line just written, which the caller has marked as dirty. Keeps the set
  /// within its limit on partly written lines.
  template <class OnDrain>
  void make_dirty(const TagAccess& access, TagArray::Slot line, unsigned before, unsigned after, std::uint32_t owner,
                  OnDrain& drain) const {
    after |= access.sectors << kDirtyShift;
    line.state() = narrow(after);
    line.owner() = owner <= 0xffff ? narrow(owner) : 0;
    if (partial(after) != 0 && spec_.partial_ways == 0) {
      // Such a cache reads the rest of a sector at once, as one with ECC must, and so has no line to make room for.
      drain(Drain{line_of(line.tag()), partial(after), 0, line.owner()});
      line.state() = narrow((after | partial(after)) & ~(kAllSectors << kPartialShift));
    } else if (partial(before) == 0 && partial(after) != 0) {
      line.mark<TagArray::kPartial>();
      if (TagArray::Slot slot = tags_.oldest_beyond(access.set, TagArray::kPartial, spec_.partial_ways))
        clean(slot, drain);
    }
  }

  /// Whether one more write may take the set over its limit on dirty lines.
  [[nodiscard]] bool is_crowded(unsigned set, WriteRule rule) const {
    return rule.policy == WritePolicy::kBack && tags_.count_marked(set, TagArray::kDirty) >= spec_.dirty_ways;
  }
  template <class OnDrain>
  void limit_dirty_lines(unsigned set, OnDrain& drain) const {
    if (TagArray::Slot slot = tags_.oldest_beyond(set, TagArray::kDirty, spec_.dirty_ways)) clean(slot, drain);
  }

  CacheSpec spec_;
  unsigned part_shift_;                            ///< A 128-byte line has 2 to this power tags.
  DirtyLines dirty_lines_ = DirtyLines::kUnknown;  ///< Known only in a local_copy().
  TagArray tags_;
  /// For each way, the bytes written so far; meaningful only while the line has a partly written sector.
  ByteMask* written_;
  std::size_t lines_;
};

}  // namespace warpsim
