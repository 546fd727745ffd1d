// The engine counts; analyses listen. With an observer attached the simulation runs on one thread, to the same result.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/core/request.hpp"

namespace warpsim {

struct RequestEvent {
  std::uint64_t serial = 0;  ///< Counts requests from 0, in the order of these events.
  unsigned sm = 0, warp = 0;
  std::uint64_t block = 0;
  const Request* request = nullptr;  ///< Valid during the call.
};

enum class CacheLevel : std::uint8_t { kL1, kTexture, kConstant, kL2 };

/// One tag look-up. Masks have a bit for each 32 bytes of the line, lowest address first.
struct CacheEvent {
  CacheLevel level = CacheLevel::kL1;
  unsigned unit = 0;  ///< Which cache of that level: the SM (times texture.units, plus the unit), or the L2 partition.
  unsigned set = 0;   ///< In L2, counted across the partition's slices.
  std::optional<unsigned> way;  ///< Where the line is afterwards; empty if it was not kept.

  std::uint64_t request = 0;  ///< RequestEvent::serial of the cause.
  std::uint32_t site = 0;
  std::optional<std::uint32_t> allocation;
  bool write = false;
  bool crossed = false;  ///< A second look-up, from the other L2 partition.

  Address line = 0;  ///< Its first byte.
  unsigned wanted = 0, missed = 0;
  unsigned present = 0;  ///< Afterwards.
  std::optional<Address> evicted;
};

/// A line that leaves a pooled L1 (`l1.pooled`) to make room for those of earlier look-ups, in whichever set.
struct FreedLineEvent {
  unsigned sm = 0;
  Address line = 0;  ///< Its first byte.
};

/// A request is followed at once by its look-ups in the SM. Those in L2 come in a batch at the end of each epoch.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void on_request(const RequestEvent& /*event*/) {}
  virtual void on_lookup(const CacheEvent& /*event*/) {}
  virtual void on_freed_line(const FreedLineEvent& /*event*/) {}
};

}  // namespace warpsim
