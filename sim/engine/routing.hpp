// Which units a site's requests pass through on a given GPU.
#pragma once

#include "sim/arch/gpu.hpp"
#include "sim/core/site.hpp"
#include "sim/engine/result.hpp"
#include "sim/memory/sectored_cache.hpp"

namespace warpsim {

/// What lets a request take shorter code, a bit each.
enum Shortcut : std::uint8_t {
  kDirect = 1,      ///< Its addresses are the hardware's, and it has no second side.
  kUsualLoad = 2,   ///< Through L1, to stay there like others.
  kUsualStore = 4,  ///< That L1 allocates and writes through, to stay there like others.
};

/// A site, reduced to what its requests need.
struct Path {
  Space space = Space::kGlobal;
  Operation op = Operation::kLoad;
  std::uint8_t width = 4;
  Route route = Route::kBypass;
  bool evict_first = false;
  bool bulk = false;
  CacheHints hints;
  WriteRule write;
  std::uint8_t shortcuts = 0;
  bool buffered = false;          ///< A store that passes the write buffer.
  bool unread = false;            ///< As Site::unread, so that a usual L1 need not note which bytes it has.
  std::uint16_t shape_class = 0;  ///< All of the path that a Shape depends on.
};

/// `default_loads` is --dlcm.
Path path_of(const Gpu& gpu, const Site& site, CacheOperator default_loads);

}  // namespace warpsim
