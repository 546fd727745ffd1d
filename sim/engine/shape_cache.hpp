// Remembers shapes. Most requests repeat an earlier one at another address, and then cost one comparison.
#pragma once

#include <array>
#include <bit>

#include "sim/engine/shape.hpp"
#include "sim/memory/arena.hpp"
#include "sim/memory/mixing.hpp"

namespace warpsim {

/// A shape whose footprint is still to be moved up by `lines`.
struct PlacedShape {
  const Shape* shape = nullptr;
  std::uint64_t lines = 0;
};

/// For one thread and one GPU.
class ShapeCache {
 public:
  /// `arena` outlives it.
  ShapeCache(const Gpu& gpu, Arena& arena)
      : gpu_(gpu), arena_(arena), origin_bits_(~Address{std::max(kLineBytes, kWarpSize * gpu.shared.bank_width) - 1}) {}

  struct Key {
    std::uint64_t kind = 0;    ///< No request has the default, with no lanes.
    std::uint64_t spread = 0;  ///< The stride, or a hash of the offsets.
    friend bool operator==(const Key&, const Key&) = default;
  };
  /// Where in shared memory each lane of a copy writes, from the row of the first that does; 0 if it does not.
  using Targets = std::array<std::uint32_t, kWarpSize>;
  /// It stays where it is, but may come to hold another key.
  struct Entry {
    Key key;
    alignas(32) Shape shape;
    alignas(32) Lanes offsets;
    Targets targets;  ///< Only of a copy.
  };
  static const Entry kNoEntry;

  /// As find_shape(), where `first` is the address of the first active lane. Valid until the next call.
  /// `latest` is the caller's to keep for the site, and is looked at first.
  PlacedShape find(const Path& path, const Request& request, Address first, const Entry*& latest) {
    const Address origin = first & origin_bits_;
    Key key{.kind = std::uint64_t{request.mask} << 32 | (first - origin) << 16 | path.shape_class,
            .spread = static_cast<std::uint64_t>(request.stride)};
    const std::uint64_t lines = origin / kLineBytes - kBias / kLineBytes;
    if (request.lanes != nullptr) [[unlikely]]
      return {&find_irregular(key.kind, path, request, origin, latest), lines};
    const Entry* entry = latest;
    if (entry->key != key) {
      entry = slot_of(key).entry;
      if (entry == nullptr || entry->key != key) [[unlikely]]
        return {&work_out(key, path, request, origin), lines};
      latest = entry;
    }
    return {&entry->shape, lines};
  }

  /// As find_copy_shape(). Valid until the next call.
  PlacedShape find_copy(const Path& path, const Request& request);

 private:
  static constexpr unsigned kIndexBits = 10;
  /// Added to offsets from the origin, so that lanes below the first stay positive.
  static constexpr Address kBias = Address{1} << 56;

  struct Slot {
    Entry* entry = nullptr;
    std::uint32_t kept = 0, met = 0;  ///< From the hashes of the entry's key, and of the latest that was not found.
  };

  static std::uint64_t hash_of(Key key) { return (key.kind + std::rotl(key.spread, 25)) * kGoldenFraction; }
  static std::uint32_t mark_of(Key key) { return static_cast<std::uint32_t>(hash_of(key) >> (32 - kIndexBits)) | 1; }
  Slot& slot_of(Key key) { return slots_[hash_of(key) >> (64 - kIndexBits)]; }

  [[gnu::noinline]] const Shape& find_irregular(std::uint64_t kind, const Path& path, const Request& request,
                                                Address origin, const Entry*& latest);

  /// Whether every lane, active or not, is where the entry has it.
  static bool has_offsets(const Entry& entry, const Lanes& addresses, Address origin) {
    std::uint64_t difference = 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      difference |= entry.offsets[lane] ^ (addresses[lane] - origin + kBias);
    return difference == 0;
  }

  /// Fills offsets_, and returns their hash.
  std::uint64_t take_offsets(const Lanes& addresses, std::uint64_t mask, Address origin) {
    std::uint64_t hash = 0;
    for (std::uint64_t lane = 0; lane < kWarpSize; ++lane) {
      const std::uint64_t offset = (addresses[lane] - origin + kBias) & (0 - (mask >> lane & 1));
      offsets_[lane] = offset;
      hash += offset << lane;
    }
    return hash;
  }

  [[nodiscard]] bool same_offsets(const Entry& entry) const {
    std::uint64_t difference = 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) difference |= entry.offsets[lane] ^ offsets_[lane];
    return difference == 0;
  }

  [[gnu::noinline]] const Shape& work_out(Key key, const Path& path, const Request& request, Address origin);
  /// Where a shape that was not found is to go, with offsets_ and targets_.
  Shape& room_for(Key key);

  const Gpu& gpu_;
  Arena& arena_;
  Address origin_bits_;  ///< Changing only these bits of a request's addresses keeps its lines' shapes and its banks.
  alignas(32) Lanes offsets_{};
  Targets targets_{};
  Shape passing_;
  std::array<Slot, 1U << kIndexBits> slots_;
};

}  // namespace warpsim
