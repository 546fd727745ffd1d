#include "sim/engine/shape_cache.hpp"

#include <new>
#include <type_traits>
#include <utility>

#include "sim/core/instruction_set.hpp"

namespace warpsim {

const ShapeCache::Entry ShapeCache::kNoEntry{};

const Shape& ShapeCache::find_irregular(std::uint64_t kind, const Path& path, const Request& request, Address origin,
                                        const Entry*& latest) {
  constexpr std::uint64_t kIrregular = 1U << 31;
  const Shape* shape = &latest->shape;
  run_vectorised([&] {
    if (latest->key.kind == (kind | kIrregular) && has_offsets(*latest, *request.lanes, origin)) return;
    const Key key{kind | kIrregular, take_offsets(*request.lanes, request.mask, origin)};
    const Slot& slot = slot_of(key);
    const bool known = slot.kept == mark_of(key) && slot.entry->key == key && same_offsets(*slot.entry);
    if (known) latest = slot.entry;
    shape = known ? &slot.entry->shape : &work_out(key, path, request, origin);
  });
  return *shape;
}

PlacedShape ShapeCache::find_copy(const Path& path, const Request& request) {
  constexpr std::uint64_t kCopy = 1U << 30, kBypass = 1U << 29;
  constexpr std::uint32_t kTargetBias = 1U << 30;
  if (request.mask == 0 || request.extra == nullptr || (request.mask & ~request.extra_mask) != 0) {
    find_copy_shape(gpu_, path, request, passing_);
    return {&passing_, 0};
  }
  const Address origin = request.address(std::countr_zero(request.mask)) & origin_bits_;
  const Lanes& targets = *request.extra;
  const Address row = targets[std::countr_zero(request.extra_mask)] & origin_bits_;
  Key key{.kind = std::uint64_t{request.mask} << 32 | kCopy | (path.route == Route::kBypass ? kBypass : 0) |
                  path.shape_class};
  run_vectorised([&] {
    Lanes strided;
    if (request.lanes == nullptr) {
      for (unsigned lane = 0; lane < kWarpSize; ++lane) strided[lane] = request.address(lane);
    }
    key.spread = take_offsets(request.lanes != nullptr ? *request.lanes : strided, request.mask, origin);
    std::uint32_t hash = 0;
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
      const auto target = static_cast<std::uint32_t>(targets[lane] - row + kTargetBias);
      targets_[lane] = target & (0 - (request.extra_mask >> lane & 1));
      hash += targets_[lane] * (lane * lane + 1);
    }
    key.spread += hash * kGoldenFraction;
  });

  const std::uint64_t lines = origin / kLineBytes - kBias / kLineBytes;
  if (const Slot& slot = slot_of(key); slot.kept == mark_of(key) && slot.entry->key == key &&
                                       same_offsets(*slot.entry) && slot.entry->targets == targets_) {
    return {&slot.entry->shape, lines};
  }
  Request moved = request;
  moved.lanes = &offsets_;
  Shape& shape = room_for(key);
  find_copy_shape(gpu_, path, moved, shape);
  return {&shape, lines};
}

const Shape& ShapeCache::work_out(Key key, const Path& path, const Request& request, Address origin) {
  if (request.lanes == nullptr) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) offsets_[lane] = request.address(lane) - origin + kBias;
  }
  const bool atomic =
      path.space == Space::kGlobal && (path.op == Operation::kAtomic || path.op == Operation::kReduction);
  if (atomic && lines_interleave(offsets_, request.mask)) {
    // Its shape would be another at another address.
    find_shape(gpu_, path, request.addresses(), request.mask, passing_);
    passing_.footprint.move_up(kBias / kLineBytes - origin / kLineBytes);
    return passing_;
  }
  Shape& shape = room_for(key);
  find_shape(gpu_, path, offsets_, request.mask, shape);
  return shape;
}

Shape& ShapeCache::room_for(Key key) {
  // Scattered requests never come again, so a shape is kept only when its key is met for the second time.
  Slot& slot = slot_of(key);
  if (std::exchange(slot.met, mark_of(key)) != mark_of(key)) return passing_;
  static_assert(std::is_trivially_destructible_v<Entry>);
  if (slot.entry == nullptr) slot.entry = new (arena_.allocate<Entry>(1)) Entry;
  slot.kept = slot.met;
  slot.entry->key = key;
  slot.entry->offsets = offsets_;
  slot.entry->targets = targets_;
  return slot.entry->shape;
}

}  // namespace warpsim
