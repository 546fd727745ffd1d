// One thread's bulk copy, as the requests of a site with CacheOperator::kBulk.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/core/request.hpp"
#include "sim/core/site.hpp"

namespace warpsim {

/// The hardware moves a row of shared memory at a time, whatever the global address. A request stands for four rows, so
/// a lane's place in its quarter of the warp is that of its bytes in their row.
class BulkCopy {
 public:
  /// All three are multiples of kBulkUnitBytes.
  BulkCopy(Address global, Address shared, std::uint32_t bytes)
      : first_(static_cast<unsigned>(shared % kRowBytes) / kBulkUnitBytes),
        end_(bytes > 0 ? first_ + bytes / kBulkUnitBytes : 0),
        base_(global - Address{first_} * kBulkUnitBytes) {}

  [[nodiscard]] unsigned requests() const { return static_cast<unsigned>(divide_up(end_, kWarpSize)); }

  [[nodiscard]] Request request(unsigned index, std::uint32_t site = 0) const {
    const unsigned before = index * kWarpSize;
    const LaneMask mask = first_lanes(std::min(end_ - before, kWarpSize)) & ~first_lanes(index == 0 ? first_ : 0);
    return {site, mask, base_ + Address{before} * kBulkUnitBytes, kBulkUnitBytes};
  }

 private:
  static constexpr unsigned kRowBytes = 128;

  unsigned first_, end_;  ///< In units from the start of the first row.
  Address base_;          ///< Where that start would be in global memory.
};

}  // namespace warpsim
