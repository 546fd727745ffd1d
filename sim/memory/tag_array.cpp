#include "sim/memory/tag_array.hpp"

namespace warpsim {
namespace {

/// 1 for 1.
unsigned largest_prime_up_to(unsigned number) {
  while (has_factor(number)) --number;
  return number;
}

}  // namespace

TagArray::TagArray(unsigned sets, unsigned ways, const CacheSpec& spec, Arena& arena, unsigned partitions)
    : used_sets_(spec.hash == IndexHash::kPrime ? largest_prime_up_to(sets) : sets),
      sets_(sets),
      partitions_(partitions),
      ways_(ways),
      victim_window_(std::min(spec.victim_window, ways)),
      exposed_key_(kNewest - (std::clamp(spec.reread_ways, 1U, ways + 1) - 1) * kAge + (kAge - 1)),
      hash_(spec.hash),
      replacement_(spec.replacement) {
  if (replacement_ == Replacement::kFreshFirst && spec.reread_ways == 0) replacement_ = Replacement::kLru;
  multiplier_ = hash_ == IndexHash::kSpread ? kGoldenFraction : ~std::uint64_t{0} / used_sets_ + 1;
  if (hash_ == IndexHash::kPrime) hash_ = IndexHash::kSpread;
  words_ = arena.allocate<std::uint16_t>(all_sets() * words_per_set());
  const bool keeps_bits = replacement_ == Replacement::kPseudoLru || replacement_ == Replacement::kRandom;
  policy_bits_ = keeps_bits ? arena.allocate<std::uint16_t>(capacity()) : nullptr;
}

}  // namespace warpsim
