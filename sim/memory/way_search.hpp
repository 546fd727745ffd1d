// A 16-bit value for each of several ways, compared and updated at once: the building block of tag search and
// replacement.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace warpsim {

/// A view of kNarrow or kWide values, aligned to their size. Searches return a bit for each way.
/// Updates write all of the values: the processor cannot pass a narrow store on to the wide load of a search that
/// follows at once, and would wait for it.
class WayVector {
 public:
  static constexpr unsigned kNarrow = 4, kWide = 16;

  WayVector(std::uint16_t* values, unsigned width) : values_(values), width_(width) {}

  unsigned operator[](std::size_t index) const { return values_[index]; }

  [[nodiscard]] unsigned matching(unsigned value) const {
    return ways_where([&](Eight some) { return some == word(value); });
  }
  /// Those that equal `value` once both have lost their lowest bits.
  [[nodiscard]] unsigned matching_above(int bits, unsigned value) const {
    return ways_where([&](Eight some) { return some >> bits == word(value >> bits); });
  }
  /// Those that have this one bit.
  [[nodiscard]] unsigned having(unsigned bit) const {
    return ways_where([&](Eight some) { return some << (15 - std::countr_zero(bit)); });
  }

  /// How many have it.
  [[nodiscard]] unsigned count_having(unsigned bit) const {
    constexpr std::uint64_t kInEachWay = 0x0001'0001'0001'0001;
    return std::popcount(width_ == kNarrow ? load<std::uint64_t>(values_) & bit * kInEachWay : having(bit));
  }

  void set(std::size_t index, unsigned value) const {
    update([&](auto all) { return with(all, index, value); });
  }
  template <unsigned kBits>
  void add_bits(std::size_t index) const {
    update([&]<class All>(All all) { return all | only<All, kBits>(index); });
  }
  template <unsigned kBits>
  void clear_bits(std::size_t index) const {
    update([&]<class All>(All all) { return all & all_but<All, kBits>(index); });
  }

  // The rest take values below 2^15.

  [[nodiscard]] unsigned below(unsigned limit) const {
    return ways_where([&](Eight some) { return some - word(limit); });
  }

  /// The least value but 0 in which these bits are `value`, or 0x7fff.
  [[nodiscard]] unsigned least_with(unsigned bits, unsigned value) const {
    const auto ranked = [&](Eight some) {
      const Eight others = (some & constant(bits)) != constant(value);
      return some | ((value == 0 ? others | (some == 0) : others) & constant(0x7fff));
    };
    return static_cast<std::uint16_t>(least_of(ranked)[0]);
  }

  /// Those with the least value but 0.
  [[nodiscard]] unsigned least_in_use() const {
    // Zeros wrap round to the greatest rank.
    const auto ranked = [&](Eight some) { return (some - constant(1)) & constant(0x7fff); };
    const Eight least = least_of(ranked);
    return ways_where([&](Eight some) { return (some > 0) & (ranked(some) == least); });
  }

  void lower_those_above(unsigned limit, unsigned step) const {
    update([&](auto all) { return all - ((all > word(limit)) & word(step)); });
  }
  /// Clears kBit in all up to `limit`.
  template <unsigned kBit>
  void clear_up_to(unsigned limit) const {
    update([&](auto all) { return cleared_up_to<kBit>(all, limit); });
  }
  /// After clear_up_to<kBit>(), lowers those above the one at `index` by kStep. That one then gains some bits.
  template <unsigned kStep, unsigned kGained, unsigned kBit>
  void promote(std::size_t index, unsigned limit) const {
    update([&]<class All>(All all) {
      const All steps = (all > word(values_[index])) & each<All, kStep>();
      return (cleared_up_to<kBit>(all, limit) - steps) | only<All, kGained>(index);
    });
  }
  /// Lowers those above the one at `index` by kStep, and makes that one kValue.
  template <unsigned kStep, unsigned kValue>
  void replace(std::size_t index) const {
    update([&]<class All>(All all) {
      const All lowered = all - ((all > word(values_[index])) & each<All, kStep>());
      return lowered ^ ((lowered ^ each<All, kValue>()) & only<All, 0xffff>(index));
    });
  }
  /// The same for the one that is less than kStep below `top`, whose way in `others` becomes `other`.
  template <unsigned kStep, unsigned kValue>
  void renew(unsigned top, WayVector others, unsigned other) const {
    update([&]<class All>(All all) {
      const All above = all > word(top), own = (all | each<All, kStep - 1>()) == word(top);
      others.update_as<All>([&](All some) { return own ? All{} + word(other) : some; });
      return own ? each<All, kValue>() : all - (above & each<All, kStep>());
    });
  }
  /// Lowers by kStep all but zeros and those that have kBit, which is a lower bit.
  template <unsigned kStep, unsigned kBit>
  void lower_those_lacking() const {
    update([&](auto all) { return lowered_if_lacking<kStep, kBit>(all); });
  }
  /// The same, and then set().
  template <unsigned kStep, unsigned kBit>
  void lower_those_lacking(std::size_t index, unsigned value) const {
    update([&](auto all) { return with(lowered_if_lacking<kStep, kBit>(all), index, value); });
  }
  /// All but zeros.
  void raise_those_below(unsigned limit, unsigned step) const {
    update([&](auto all) { return all + ((all < word(limit)) & (all > 0) & word(step)); });
  }

 private:
  using Eight [[gnu::vector_size(16)]] = std::int16_t;
  using Sixteen [[gnu::vector_size(32)]] = std::int16_t;
  using Pair [[gnu::vector_size(16)]] = std::int64_t;

  static constexpr std::int16_t word(unsigned value) { return static_cast<std::int16_t>(value); }

  /// For a search: the value in every way. GCC loads a constant whose halves differ, and builds any other anew at each
  /// use.
  [[nodiscard]] Eight constant(unsigned value) const {
    const std::int16_t each = word(value);
    return width_ == kNarrow ? Eight{each, each, each, each} : Eight{} + each;
  }

  template <class T>
  static T load(const void* from) {
    T value;
    __builtin_memcpy(&value, __builtin_assume_aligned(from, sizeof(T)), sizeof(T));
    return value;
  }

  /// A narrow vector is filled up with zeros.
  [[nodiscard]] Eight eight(std::size_t which) const {
    return width_ == kNarrow ? std::bit_cast<Eight>(Pair{load<std::int64_t>(values_)})
                             : load<Eight>(values_ + 8 * which);
  }

  /// In every way.
  template <class Rank>
  [[nodiscard]] Eight least_of(Rank rank) const {
    const auto lesser = [](Eight a, Eight b) { return a < b ? a : b; };
    Eight all = rank(eight(0));
    if (width_ == kWide) {
      all = lesser(all, rank(eight(1)));
      all = lesser(all, __builtin_shufflevector(all, all, 4, 5, 6, 7, 0, 1, 2, 3));
      all = lesser(all, __builtin_shufflevector(all, all, 2, 3, 0, 1, 6, 7, 4, 5));
      return lesser(all, __builtin_shufflevector(all, all, 1, 0, 3, 2, 5, 4, 7, 6));
    }
    all = lesser(all, __builtin_shufflevector(all, all, 2, 3, 0, 1, 4, 5, 6, 7));
    return lesser(all, __builtin_shufflevector(all, all, 1, 0, 3, 2, 4, 5, 6, 7));
  }

  template <class Change>
  void update(Change change) const {
    width_ == kNarrow ? update_as<Eight>(change) : update_as<Sixteen>(change);
  }
  template <class All, class Change>
  void update_as(Change change) const {
    if constexpr (sizeof(All) == sizeof(Eight)) {
      const Eight changed = change(std::bit_cast<Eight>(Pair{load<std::int64_t>(values_)}));
      __builtin_memcpy(values_, &changed, kNarrow * sizeof *values_);
    } else {
      const Sixteen changed = change(load<Sixteen>(values_));
      __builtin_memcpy(__builtin_assume_aligned(values_, sizeof changed), &changed, sizeof changed);
    }
  }

  template <class All>
  static All with(All all, std::size_t index, unsigned value) {
    return all ^ ((all ^ word(value)) & only<All, 0xffff>(index));
  }
  template <unsigned kBit, class All>
  static All cleared_up_to(All all, unsigned limit) {
    return kBit == 0 ? all : all & ((all > word(limit)) | each<All, 0xffff ^ kBit>());
  }
  template <unsigned kStep, unsigned kBit, class All>
  static All lowered_if_lacking(All all) {
    const All lowered = all - (~(all << std::countr_zero(kStep / kBit)) & each<All, kStep>());
    return lowered > 0 ? lowered : All{};
  }

  /// One value in that way, and another in the others.
  template <class All, unsigned kOwn, unsigned kOthers>
  [[gnu::visibility("hidden")]] static All row(std::size_t index) {
    alignas(32) static constexpr auto kRows = [] {
      std::array<std::array<std::uint16_t, sizeof(All) / 2>, sizeof(All) / 2> rows{};
      for (std::size_t way = 0; way < rows.size(); ++way) {
        rows[way].fill(kOthers);
        rows[way][way] = kOwn;
      }
      return rows;
    }();
    return load<All>(kRows[index].data());
  }
  /// The same as constant(), for an update, whose halves are alike when it is wide. Not const, so that GCC loads it.
  template <class All, unsigned kValue>
  [[gnu::visibility("hidden")]] static All each() {
    static constinit All all = All{} + word(kValue);
    return all;
  }
  template <class All, unsigned kBits>
  static All only(std::size_t index) {
    return row<All, kBits, 0>(index);
  }
  template <class All, unsigned kBits>
  static All all_but(std::size_t index) {
    return row<All, 0xffff ^ kBits, 0xffff>(index);
  }

  /// Those for which `test` gives a negative number.
  template <class Test>
  [[nodiscard]] unsigned ways_where(Test test) const {
    const Eight low = test(eight(0)), high = width_ == kNarrow ? low : test(eight(1));
#ifdef __SSE2__
    const auto found = static_cast<unsigned>(
        _mm_movemask_epi8(_mm_packs_epi16(std::bit_cast<__m128i>(low), std::bit_cast<__m128i>(high))));
#else
    unsigned found = 0;
    for (unsigned i = 0; i < 8; ++i) found |= (unsigned{low[i] < 0} | unsigned{high[i] < 0} << 8) << i;
#endif
    return width_ == kNarrow ? found & 0xf : found;
  }

  std::uint16_t* values_;
  unsigned width_;
};

}  // namespace warpsim
