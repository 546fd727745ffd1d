// The sets and ways of a cache: which line is where, and which goes next.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include "sim/arch/cache_spec.hpp"
#include "sim/core/prefetch.hpp"
#include "sim/memory/arena.hpp"
#include "sim/memory/hopper_index.hpp"
#include "sim/memory/line_shuffle.hpp"
#include "sim/memory/mixing.hpp"
#include "sim/memory/replacement.hpp"
#include "sim/memory/way_search.hpp"

namespace warpsim {

/// A tag is an address divided by the line size. Different sets may be used from different threads at once.
/// The lines live in the arena, so a copy of a TagArray is the same cache.
class TagArray {
  // A way's key orders it by age, above four flags: the newest line's is kNewest, each older one's a kAge lower, and
  // an empty way's 0. A line that is to be evicted first lacks kKept, and those with kProtected are the newest.
  static constexpr unsigned kProtected = 4, kKept = 8, kFlagBits = 4, kAge = 1 << kFlagBits, kNewest = 0x8000 - kAge;

  struct Entry {
    std::uint32_t high_tag;  ///< 0 for an empty way.
    std::uint32_t stamp;
    std::uint16_t state, owner;
  };

  /// Some ways of one set: their tags' low halves, their keys and their entries. A search and the choice of a victim
  /// read only the first 64 bytes. All zeros is empty, so a large cache costs nothing until it is touched.
  struct Group {
    static constexpr std::size_t kWordsPerWay = 2 + sizeof(Entry) / sizeof(std::uint16_t);

    std::uint16_t* words = nullptr;
    unsigned width = 0, first_way = 0;

    [[nodiscard]] WayVector low_tags() const { return {words, width}; }
    [[nodiscard]] WayVector keys() const { return {words + width, width}; }
    [[nodiscard]] Entry* entries() const { return reinterpret_cast<Entry*>(words + std::size_t{2} * width); }
    [[nodiscard]] Group next() const { return {words + kWordsPerWay * width, width, first_way + width}; }
  };

 public:
  /// Flags that the cache keeps on lines in order to count and find them.
  enum Mark : unsigned { kDirty = 1, kPartial = 2 };

  /// One way of one set; false if a search found none.
  class Slot {
   public:
    Slot() = default;
    explicit operator bool() const { return entry_ != nullptr; }

    [[nodiscard]] unsigned way() const { return group_.first_way + static_cast<unsigned>(index_); }
    [[nodiscard]] std::uint64_t tag() const {
      return std::uint64_t{entry_->high_tag - 1} << 16 | group_.low_tags()[index_];
    }

    /// The cache's own record of the line. All three are 0 in a line just placed.
    [[nodiscard]] std::uint16_t& state() const { return entry_->state; }
    [[nodiscard]] std::uint32_t& stamp() const { return entry_->stamp; }
    [[nodiscard]] std::uint16_t& owner() const { return entry_->owner; }

    /// Under Replacement::kFreshFirst, whether a hit keeps it ahead of new lines.
    [[nodiscard]] bool is_protected() const { return has(kProtected); }
    [[nodiscard]] bool has(unsigned marks) const { return (key() & marks) != 0; }
    template <unsigned kMarks>
    void mark() const {
      group_.keys().add_bits<kMarks>(index_);
    }
    template <unsigned kMarks>
    void unmark() const {
      group_.keys().clear_bits<kMarks>(index_);
    }

   private:
    friend TagArray;
    Slot(Group group, std::size_t index) : group_(group), entry_(group.entries() + index), index_(index) {}
    [[nodiscard]] unsigned key() const { return group_.keys()[index_]; }
    void fill(std::uint64_t tag) const {
      entry_->high_tag = high_part(tag);
      stamp() = state() = owner() = 0;
    }

    Group group_;
    Entry* entry_ = nullptr;
    std::size_t index_ = 0;
  };

  /// Takes the hash and the replacement policy from `spec`. With several partitions, each has `sets`, and the
  /// result of set_of() must go through set_in().
  TagArray(unsigned sets, unsigned ways, const CacheSpec& spec, Arena& arena, unsigned partitions = 1);

  /// Changes nothing if the array is so already, but tells the compiler: it then drops other cases from a local copy.
  void assume(unsigned ways, Replacement replacement) {
    ways_ = ways;
    replacement_ = replacement;
  }

  void assume_hash(IndexHash hash) { hash_ = hash; }
  void assume_partitions(unsigned partitions) { partitions_ = partitions; }

  [[nodiscard]] unsigned sets() const { return sets_; }
  [[nodiscard]] unsigned ways() const { return ways_; }
  /// Those that the hash can reach.
  [[nodiscard]] unsigned used_sets() const { return static_cast<unsigned>(used_sets_); }
  /// In all partitions.
  [[nodiscard]] unsigned all_sets() const { return sets_ * partitions_; }
  [[nodiscard]] std::size_t capacity() const { return std::size_t{all_sets()} * ways_; }

  [[nodiscard]] unsigned set_of(std::uint64_t tag) const {
    if (hash_ == IndexHash::kShuffled) [[likely]]
      return spread(shuffle_line(tag), sets_);
    if (hash_ == IndexHash::kSpread) return scale_fraction(tag * multiplier_, used_sets_);
    if (hash_ == IndexHash::kHopper) {
      const std::uint64_t index = hopper_index(tag);
      if (used_sets_ == kHopperSets) [[likely]]
        return index % kHopperSets;  // the same, and sooner
      return scale_fraction(index * multiplier_, used_sets_);
    }
    if (hash_ == IndexHash::kScatter) return scatter(tag, sets_);
    return (hash_ == IndexHash::kXorFold ? fold(tag, sets_) : tag) % sets_;
  }

  [[nodiscard]] unsigned set_in(unsigned partition, unsigned set) const { return set * partitions_ + partition; }
  [[nodiscard]] unsigned partitions() const { return partitions_; }

  [[nodiscard]] std::span<const std::byte> memory() const {
    return std::as_bytes(std::span(words_, all_sets() * words_per_set()));
  }
  void prefetch(unsigned set) const {
    prefetch_memory(first_group(set).words);
    for (const unsigned way : {0U, width() / 2, width() - 1}) prefetch_memory(first_group(set).entries() + way);
  }

  [[nodiscard]] Slot find(unsigned set, std::uint64_t tag) const {
    for (Group group = first_group(set); group.first_way < ways_; group = group.next()) {
      for (unsigned found = group.low_tags().matching(static_cast<std::uint16_t>(tag)); found != 0;
           found &= found - 1) {
        Slot slot(group, first_of(found));
        if (slot.entry_->high_tag == high_part(tag)) [[likely]]
          return slot;
      }
    }
    return {};
  }

  /// Records a hit, of a read or a write.
  void touch(unsigned set, Slot slot) const {
    if (replacement_ == Replacement::kLru) return make_newest<0>(set, slot);
    if (replacement_ == Replacement::kFreshFirst) return make_newest<kProtected>(set, slot);
    slot.mark<kKept>();
    if (replacement_ == Replacement::kPseudoLru) point_tree_away(policy_bits(set), slot.way());
  }

  /// The set's oldest line, whatever the policy. False if it has none.
  [[nodiscard]] Slot oldest(unsigned set) const {
    Slot oldest;
    for_each_group(set, [&](Group group) {
      const unsigned found = group.keys().least_in_use();
      if (found == 0) return;
      const Slot slot(group, first_of(found));
      if (!oldest || slot.key() < oldest.key()) oldest = slot;
    });
    return oldest;
  }

  /// Puts `tag` in an empty way if there is one, else in the policy's choice, with no marks but kMarks. First calls
  /// `leaves(Slot)` for that way.
  template <unsigned kMarks, class Leaves>
  Slot replace(unsigned set, std::uint64_t tag, Leaves leaves) const {
    Group group = first_group(set);
    if (replacement_ == Replacement::kLru && ways_ == width() && group.keys().having(kKept) == first_lanes(ways_))
        [[likely]] {
      // The same as what follows, but the set's update need not wait for the way's number.
      const unsigned key = old_key(set, tag) | (kAge - 1);
      Slot slot(group, first_of(group.keys().matching_above(kFlagBits, key)));
      leaves(slot);
      group.keys().renew<kAge, kNewest | kKept | kMarks>(key, group.low_tags(), static_cast<std::uint16_t>(tag));
      slot.fill(tag);
      return slot;
    }
    Slot slot = victim(set, tag);
    leaves(slot);
    place(set, slot, tag);
    if (kMarks != 0) slot.mark<kMarks>();
    return slot;
  }

  /// Under the policies that go by age, the line goes before any that is not so marked, until it is used again.
  void evict_first(unsigned set, Slot slot) const {
    const unsigned key = replacement_ == Replacement::kFreshFirst ? age_fully(set, slot) : slot.key();
    slot.group_.keys().set(slot.index_, key & ~(kKept | kProtected));
  }

  void remove(unsigned set, Slot slot) const {
    age_fully(set, slot);
    remove_oldest(slot);
  }
  /// The same for a set's oldest().
  static void remove_oldest(Slot slot) {
    slot.group_.keys().clear_bits<0xffff>(slot.index_);
    *slot.entry_ = {};
  }

  /// Calls `visit(Slot)` for each line of the set.
  template <class Visit>
  void for_each_line(unsigned set, Visit&& visit) const {
    for_each_group(set, [&](Group group) {
      for_each_bit(first_lanes(group.width) ^ group.keys().matching(0),
                   [&](unsigned index) { visit(Slot(group, index)); });
    });
  }

  /// The same for those with the mark.
  template <class Visit>
  void for_each_marked(unsigned set, Mark mark, Visit&& visit) const {
    for_each_group(set, [&](Group group) {
      for_each_bit(group.keys().having(mark), [&](unsigned index) { visit(Slot(group, index)); });
    });
  }

  [[nodiscard]] unsigned count_marked(unsigned set, unsigned mark) const {
    unsigned count = 0;
    for_each_group(set, [&](Group group) { count += group.keys().count_having(mark); });
    return count;
  }
  [[nodiscard]] unsigned count_lines(unsigned set) const {
    unsigned count = 0;
    for_each_group(set, [&](Group group) { count += group.width - std::popcount(group.keys().matching(0)); });
    return count;
  }

  /// If more than `most` lines of the set have the mark, the oldest of them.
  [[nodiscard]] Slot oldest_beyond(unsigned set, Mark mark, unsigned most) const {
    return count_marked(set, mark) > most ? slot_aged(set, oldest_key_with(set, mark, mark)) : Slot{};
  }

 private:
  /// Not quite impossible: the newest line with every flag has it too, and is then passed over.
  static constexpr unsigned kNoKey = 0x7fff;

  /// `found` is not 0.
  static std::size_t first_of(std::uint64_t found) { return static_cast<unsigned>(__builtin_ctzll(found)); }
  static std::uint32_t high_part(std::uint64_t tag) { return static_cast<std::uint32_t>(tag >> 16) + 1; }

  [[nodiscard]] unsigned width() const { return ways_ <= WayVector::kNarrow ? WayVector::kNarrow : WayVector::kWide; }
  [[nodiscard]] std::size_t words_per_set() const { return Group::kWordsPerWay * ((ways_ + width() - 1) & -width()); }
  [[nodiscard]] Group first_group(unsigned set) const { return {words_ + set * words_per_set(), width()}; }
  [[nodiscard]] std::span<std::uint16_t> policy_bits(unsigned set) const {
    return {policy_bits_ + std::size_t{set} * ways_, ways_};
  }

  template <class Visit>
  void for_each_group(unsigned set, Visit&& visit) const {
    for (Group group = first_group(set); group.first_way < ways_; group = group.next()) visit(group);
  }

  template <class Visit>
  void for_other_groups(unsigned set, Slot slot, Visit&& visit) const {
    for_each_group(set, [&](Group group) {
      if (ways_ > width() && group.words != slot.group_.words) visit(group);
    });
  }

  /// A way for `tag`: an empty one if there is one, else the policy's choice.
  [[nodiscard]] Slot victim(unsigned set, std::uint64_t tag) const {
    if (replacement_ == Replacement::kFreshFirst && ways_ == width()) {
      // The same as what follows, in fewer steps.
      Group group = first_group(set);
      return {group, first_of(group.keys().below(oldest_key() + kAge))};
    }
    for (Group group = first_group(set); group.first_way < ways_; group = group.next()) {
      if (const unsigned found = group.keys().matching(0) & first_lanes(ways_ - group.first_way)) [[unlikely]]
        return {group, first_of(found)};
    }
    if (replacement_ == Replacement::kRandom) return slot_at(set, draw_way(policy_bits(set), set));
    if (replacement_ == Replacement::kPseudoLru) return slot_at(set, follow_tree(policy_bits(set)));
    if (replacement_ == Replacement::kFreshFirst) return slot_aged(set, oldest_key());
    const unsigned streamed = oldest_key_with(set, kKept, 0);
    return slot_aged(set, streamed != kNoKey ? streamed : old_key(set, tag));
  }

  /// Puts `tag` in a victim's way.
  void place(unsigned set, Slot slot, std::uint64_t tag) const {
    slot.group_.low_tags().set(slot.index_, static_cast<std::uint16_t>(tag));
    if (replacement_ == Replacement::kFreshFirst) {
      put_behind_protected(set, slot);
    } else {
      for_other_groups(set, slot, [&](Group group) { group.keys().lower_those_above(slot.key(), kAge); });
      slot.group_.keys().replace<kAge, kNewest | kKept>(slot.index_);
    }
    slot.fill(tag);
    if (replacement_ == Replacement::kPseudoLru) point_tree_away(policy_bits(set), slot.way());
  }

  [[nodiscard]] Slot slot_at(unsigned set, unsigned way) const {
    Group group = first_group(set);
    while (way >= group.first_way + group.width) group = group.next();
    return {group, way - group.first_way};
  }

  /// In a full set.
  [[nodiscard]] unsigned oldest_key() const { return kNewest - (ways_ - 1) * kAge; }

  /// One of those in the victim window. A tag of the set salts the choice, so that a loop does not meet the same
  /// victims on every pass.
  [[nodiscard]] unsigned old_key(unsigned set, std::uint64_t tag) const {
    std::uint64_t fraction = tag * kGoldenFraction;
    asm("" : "+r"(fraction));  // GCC would otherwise do both multiplications after the salt has been loaded
    return oldest_key() +
           scale_fraction(fraction * (2 * first_group(set).low_tags()[0] + 0x10001), victim_window_) * kAge;
  }

  [[nodiscard]] unsigned oldest_key_with(unsigned set, unsigned flag, unsigned value) const {
    unsigned least = kNoKey;
    for_each_group(set, [&](Group group) { least = std::min(least, group.keys().least_with(flag, value)); });
    return least;
  }

  /// Some line of the set has this key, but for its flags.
  [[nodiscard]] Slot slot_aged(unsigned set, unsigned key) const {
    for (Group group = first_group(set);; group = group.next()) {
      if (const unsigned found = group.keys().matching_above(kFlagBits, key)) return {group, first_of(found)};
    }
  }

  /// `kProtection` is kProtected or 0.
  template <unsigned kProtection>
  void make_newest(unsigned set, Slot slot) const {
    for_other_groups(set, slot, [&](Group group) {
      group.keys().clear_up_to<kProtection>(exposed_key_);
      group.keys().lower_those_above(slot.key(), kAge);
    });
    slot.group_.keys().promote<kAge, kNewest | kKept | kProtection, kProtection>(slot.index_, exposed_key_);
  }

  /// `slot` is empty or the oldest.
  void put_behind_protected(unsigned set, Slot slot) const {
    const unsigned ahead = std::min(count_marked(set, kProtected), ways_ - 1);
    for_other_groups(set, slot, [](Group group) { group.keys().lower_those_lacking<kAge, kProtected>(); });
    slot.group_.keys().lower_those_lacking<kAge, kProtected>(slot.index_, kNewest - ahead * kAge + kKept);
  }

  /// Moves up the lines that are older than this one, and returns the key that is left for it.
  unsigned age_fully(unsigned set, Slot slot) const {
    const unsigned key = slot.key();
    unsigned older = 0;
    for_each_group(set, [&](Group group) {
      older += std::popcount(group.keys().below(key) & ~group.keys().matching(0));
      group.keys().raise_those_below(key, kAge);
    });
    return key - older * kAge;
  }

  std::uint16_t* words_;        ///< Each set's groups.
  std::uint16_t* policy_bits_;  ///< `ways` words for each set, under the policies of replacement.hpp.
  /// Where the hash is a multiplication: tags count in steps of this fraction round so many sets.
  std::uint64_t multiplier_ = 0, used_sets_;
  unsigned sets_, partitions_, ways_, victim_window_;
  unsigned exposed_key_;  ///< A hit ends the protection of the other lines whose keys are no greater.
  IndexHash hash_;        ///< kPrime is kept as kSpread, with another multiplier.
  Replacement replacement_;
};

}  // namespace warpsim
