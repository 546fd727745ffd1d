// What follows from a request's addresses alone: its lines, and the counts that need no cache.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "sim/arch/gpu.hpp"
#include "sim/core/request.hpp"
#include "sim/engine/routing.hpp"
#include "sim/engine/traffic.hpp"
#include "sim/memory/coalescer.hpp"

namespace warpsim {

struct Shape {
  /// The fields of Traffic with the same names.
  struct Counts {
    std::uint64_t instructions = 1, requests = 1, lanes = 0, bytes_used = 0;
    std::uint64_t transactions = 0, ideal_transactions = 0, sectors = 0, ideal_sectors = 0;
    std::uint64_t lines = 0, wavefronts = 0, shared_wavefronts = 0, ideal_shared_wavefronts = 0;

    void add_to(Traffic& traffic) const {
      // Traffic begins with them in the same order, and saying so lets the compiler add several at once.
      static_assert(offsetof(Traffic, ideal_shared_wavefronts) == offsetof(Counts, ideal_shared_wavefronts));
      using Words [[gnu::vector_size(32)]] = std::uint64_t;
      for (std::size_t offset = 0; offset < sizeof(Counts); offset += sizeof(Words)) {
        Words sum, own;
        std::memcpy(&sum, reinterpret_cast<const std::byte*>(&traffic) + offset, sizeof sum);
        std::memcpy(&own, reinterpret_cast<const std::byte*>(this) + offset, sizeof own);
        sum += own;
        std::memcpy(reinterpret_cast<std::byte*>(&traffic) + offset, &sum, sizeof sum);
      }
    }
  };

  Counts counts;
  Footprint footprint;  ///< The accesses that go on to the caches. Empty for shared memory.
};

/// For any space but texture and surface, with local addresses already interleaved. `mask` is not empty.
void find_shape(const Gpu& gpu, const Path& path, const Lanes& addresses, LaneMask mask, Shape& shape);

/// The same for both sides of an asynchronous copy, whose `mask` may be empty.
void find_copy_shape(const Gpu& gpu, const Path& path, const Request& request, Shape& shape);

}  // namespace warpsim
