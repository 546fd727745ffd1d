// The geometry and policies of one cache.
#pragma once

#include <cstdint>

#include "sim/core/units.hpp"

namespace warpsim {

enum class IndexHash : std::uint8_t {
  kModulo,    ///< Line number modulo the sets, as in a textbook.
  kXorFold,   ///< Higher bits folded in first, which spreads power-of-two strides.
  kSpread,    ///< Consecutive lines, and lines at most fixed strides, fall evenly over the sets.
  kScatter,   ///< As if at random.
  kPrime,     ///< Modulo the largest prime up to the sets: lines at a fixed stride fill them in exact turns.
  kHopper,    ///< The XOR of address bits that Hopper's L1 uses for its 512 sets, modulo the sets.
  kShuffled,  ///< As kSpread for consecutive lines, and as if at random for those at a stride.
};

enum class Replacement : std::uint8_t {
  kLru,
  kFifo,
  kPseudoLru,
  kRandom,
  kFreshFirst,  ///< As LRU, but a new line goes in behind those that a hit protects.
};

enum class WritePolicy : std::uint8_t {
  kThrough,  ///< Updates the line and goes on to the next level.
  kBack,     ///< Stays until the line is evicted.
  kEvict,    ///< Drops the line and goes on to the next level.
};

/// Sizes are in bytes. `line` is a power of two from 32 to 256; `sector` and `fetch` are powers of two from 32 to
/// `line`, and `sector` <= `fetch`. `ways` is 1 to 1024, and `size` holds at least one set.
struct CacheSpec {
  std::uint64_t size = 0;
  unsigned line = kLineBytes;      ///< What one tag covers.
  unsigned sector = kSectorBytes;  ///< What one valid bit covers, and the unit in which look-ups are counted.
  unsigned fetch = kSectorBytes;   ///< What a read miss brings in.
  unsigned ways = 16;
  IndexHash hash = IndexHash::kSpread;
  Replacement replacement = Replacement::kLru;
  unsigned victim_window = 1;  ///< LRU and FIFO evict any of this many oldest lines, as hardware with coarse ages does.
  WritePolicy write = WritePolicy::kThrough;
  bool write_allocate = false;
  /// In a write-back cache, the lines of a set that may be dirty, and that may be partly written. Beyond either,
  /// the oldest is written back.
  unsigned dirty_ways = 1024, partial_ways = 1024;
  unsigned latency = 30;  ///< SM cycles from a load to its data, on a hit.
  /// Under Replacement::kFreshFirst, a hit protects its line, and leaves one fewer than this of the set's newest
  /// lines protected. With 2, the lines of the last two hits are protected.
  unsigned reread_ways = 1024;
  /// Whether there are tags for all of `size`, however little of it holds lines. Only for L1.
  bool pooled = false;
};

}  // namespace warpsim
