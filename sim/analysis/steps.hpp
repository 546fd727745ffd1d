// The first requests of a launch, one by one, as data that a terminal or a page can play.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/engine/observer.hpp"

namespace warpsim {

/// The shape of each cache of one level.
struct CacheShape {
  CacheLevel level = CacheLevel::kL1;
  std::string name;  ///< `L1`, `texture cache`, `constant cache`, `L2`.
  unsigned units = 1, sets = 1, ways = 1;
  unsigned line_bytes = kLineBytes;
};

/// One tag look-up. To play it, put `label` and `present` in that way of that set; with no `way`, the line is not
/// (or no longer) in the set. Masks have a bit for each 32 bytes of the line, lowest address first.
struct StepLookup {
  CacheLevel level = CacheLevel::kL1;
  unsigned unit = 0, set = 0;  ///< As in CacheEvent.
  std::optional<unsigned> way;
  bool write = false;
  Address line = 0;
  std::string label;  ///< The line as an array and a byte offset: `in+256`.
  unsigned wanted = 0, missed = 0, present = 0;
  std::string evicted;  ///< The label of the line that it replaced; empty if none.
};

/// One request, and everything that it caused.
struct Step {
  unsigned sm = 0, warp = 0;
  std::uint64_t block = 0;
  std::uint32_t site = 0;  ///< Index in Launch::sites.
  LaneMask mask = 0;
  std::vector<StepLookup> lookups;  ///< In the SM, then in L2. None for shared memory.
  /// "Warp 1 of block 0 loads `a[i]`: 4 sectors in 1 line; all miss in L1 (cold), evicting a+0; L2 has them all."
  std::string sentence;
  /// The labels of the lines that this SM's pooled L1 gave up afterwards, in whichever sets.
  std::vector<std::string> freed;
};

struct StepThrough {
  std::vector<CacheShape> caches;  ///< Those that a step looks in, nearest to the SM first. They start empty.
  std::vector<Step> steps;
  bool complete = false;  ///< Whether these are all of the launch's requests.
};

}  // namespace warpsim
