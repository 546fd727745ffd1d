#include "sim/engine/routing.hpp"

namespace warpsim {
namespace {

Route global_load_route(const L1Spec& l1, CacheOperator cache, CacheOperator default_loads) {
  if (cache == CacheOperator::kReadOnly && l1.read_only != ReadOnlyPath::kOrdinary) {
    return l1.read_only == ReadOnlyPath::kTextureCache ? Route::kTextureCache : Route::kL1;
  }
  if (l1.global_loads == GlobalLoads::kNeverCached) return Route::kBypass;
  if (cache == CacheOperator::kDefault || cache == CacheOperator::kReadOnly) cache = default_loads;
  if (cache == CacheOperator::kGlobal || cache == CacheOperator::kVolatile) return Route::kBypass;
  return cache == CacheOperator::kAll || l1.global_loads == GlobalLoads::kCached ? Route::kL1 : Route::kBypass;
}

Route route_of(const Gpu& gpu, const Site& site, CacheOperator default_loads) {
  if (site.bulk() || site.hints.prefetch) return Route::kBypass;
  const bool reads = site.op == Operation::kLoad || site.op == Operation::kAsyncCopy;
  switch (site.space) {
    case Space::kShared:
      return Route::kSharedMemory;
    case Space::kConstant:
      return Route::kConstantCache;
    case Space::kLocal:
      return gpu.l1.caches_local ? Route::kL1 : Route::kBypass;
    case Space::kTexture:
      return gpu.texture.separate ? Route::kTextureCache : Route::kL1;
    case Space::kSurface:
      // A separate texture cache is read-only, so it cannot serve memory that the kernel may write.
      if (reads) return gpu.texture.separate ? Route::kBypass : Route::kL1;
      break;
    case Space::kGlobal:
      if (reads) return global_load_route(gpu.l1, site.cache, default_loads);
      break;
  }
  const bool kept = gpu.l1.write != WritePolicy::kEvict && site.op == Operation::kStore;
  return kept ? Route::kL1 : Route::kBypass;
}

}  // namespace

Path path_of(const Gpu& gpu, const Site& site, CacheOperator default_loads) {
  Path path{.space = site.space,
            .op = site.op,
            .width = site.width,
            .route = route_of(gpu, site, default_loads),
            .evict_first = site.cache == CacheOperator::kStreaming,
            .bulk = site.bulk(),
            .hints = site.hints,
            .unread = site.unread};
  // A register's last restore.
  if (path.evict_first && site.space == Space::kLocal && site.op == Operation::kLoad)
    path.hints.l1 = L1Priority::kNoAllocate;
  if (path.route == Route::kBypass) {
    path.write = {WritePolicy::kEvict, false};
  } else if (site.space == Space::kLocal) {
    path.write = {gpu.l1.local_write, true};
  } else {
    path.write = {gpu.l1.write, gpu.l1.write_allocate};
  }
  if ((site.space == Space::kGlobal || site.space == Space::kShared) && site.op != Operation::kAsyncCopy)
    path.shortcuts |= kDirect;
  const bool writes_through = path.write.policy == WritePolicy::kThrough && path.write.allocate;
  const bool hinted = path.evict_first || path.hints != CacheHints{};
  if (path.route == Route::kL1 && !hinted && (site.op != Operation::kStore || writes_through))
    path.shortcuts |= site.op == Operation::kStore ? kUsualStore : kUsualLoad;
  path.buffered = site.op == Operation::kStore && site.space != Space::kShared && !path.bulk;
  path.shape_class = static_cast<std::uint16_t>(static_cast<unsigned>(site.space) | unsigned{path.bulk} << 3 |
                                                static_cast<unsigned>(site.op) << 4 | unsigned{site.width} << 8 |
                                                unsigned{site.hints.prefetch} << 14);
  return path;
}

}  // namespace warpsim
