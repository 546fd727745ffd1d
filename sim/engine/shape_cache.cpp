#include "sim/engine/shape_cache.hpp"

#include <utility>

#include "sim/core/instruction_set.hpp"

namespace warpsim {

const ShapeCache::Entry ShapeCache::kNoEntry{};

const Shape& ShapeCache::find_irregular(std::uint64_t kind, const Path& path, const Request& request, Address origin) {
  constexpr std::uint64_t kIrregular = 1U << 31;
  const Shape* shape = nullptr;
  run_vectorised([&] {
    const Key key{kind | kIrregular, take_offsets(request, origin)};
    const Slot& slot = slot_of(key);
    const bool known = slot.kept == mark_of(key) && slot.entry->key == key && same_offsets(*slot.entry);
    shape = known ? &slot.entry->shape : &work_out(key, path, request, origin);
  });
  return *shape;
}

const Shape& ShapeCache::work_out(Key key, const Path& path, const Request& request, Address origin) {
  if (request.lanes == nullptr) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) offsets_[lane] = request.address(lane) - origin + kBias;
  }
  // Scattered requests never come again, so a shape is kept only when its key is met for the second time.
  Slot& slot = slot_of(key);
  const bool kept = std::exchange(slot.met, mark_of(key)) == mark_of(key);
  if (kept) {
    if (!slot.entry) slot.entry = std::make_unique<Entry>();
    slot.kept = slot.met;
    slot.entry->key = key;
    slot.entry->offsets = offsets_;
  }
  Shape& shape = kept ? slot.entry->shape : passing_;
  find_shape(gpu_, path, offsets_, request.mask, shape);
  return shape;
}

}  // namespace warpsim
