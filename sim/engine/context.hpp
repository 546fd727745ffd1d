// What the units of the engine share during a launch.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/arch/occupancy.hpp"
#include "sim/core/request.hpp"
#include "sim/engine/congestion.hpp"
#include "sim/engine/crossbar.hpp"
#include "sim/engine/ledger.hpp"
#include "sim/engine/observer.hpp"
#include "sim/engine/read_merge.hpp"
#include "sim/engine/routing.hpp"
#include "sim/engine/shape_cache.hpp"
#include "sim/engine/write_buffer.hpp"
#include "sim/memory/texture_layout.hpp"

namespace warpsim {

/// The stretch of time that SMs run before their packets reach L2.
struct Epoch {
  std::uint64_t number = 0;
  Cycle start = 0, end = 0;
  /// Of a read that leaves the SM. Whether it will hit in L2 is not known yet, so this is the recent average.
  unsigned miss_latency = 0;
  MemoryQueue queue;  ///< As each SM finds it at the start. A wait there adds to the latency.
};

/// Constant while the SMs run.
struct LaunchContext {
  const Gpu& gpu;
  const Launch& launch;
  Occupancy occupancy;
  std::vector<Path> paths;                           ///< By site.
  std::vector<std::optional<TextureLayout>> images;  ///< By allocation.
  Observer* observer = nullptr;
  bool usual = false;             ///< Whether SmCaches::are_usual(), with no observer.
  bool counts_only = false;       ///< Requests are counted by their addresses, and go no further.
  double blocks_left_out = 0;     ///< Of a sample, for each block that runs.
  unsigned dispatch_latency = 0;  ///< From a block's end until the next can start in its slot.
  Epoch epoch;
  std::shared_ptr<Arena> arena = std::make_shared<Arena>();  ///< For the SMs' caches, shapes and packets.

  void limit_shortcuts(std::uint8_t allowed) {
    for (Path& path : paths) path.shortcuts &= allowed;
  }
};

/// What one thread works with, whichever SM or L2 sets it is running.
struct alignas(64) Worker {
  Worker(const LaunchContext& context, Ledger& ledger)
      : tally(ledger, context.paths),
        shapes(context.gpu, *context.arena),
        outbox(*context.arena),
        merge(context.gpu),
        slice_atomics(context.gpu.l2.slices) {}

  Burst burst;
  Tally tally;
  ShapeCache shapes;
  Outbox outbox;
  std::vector<std::span<Packet>> delivery;
  ReadMerge merge;  ///< Of the delivery.
  /// For the L1 of the SM that it will probably run next.
  Trickle next_tags, next_written;
  WriteLog writes;  ///< Of the SM that it is running.
  std::uint64_t requests = 0, instructions = 0;
  std::size_t packets = 0;                   ///< That it has served in this epoch.
  MemoryLoad load;                           ///< In this epoch.
  std::vector<std::uint64_t> slice_atomics;  ///< Sectors, by L2 slice.
};

/// The part of an observer's event that describes the look-up itself.
CacheEvent describe_lookup(const SectoredCache& cache, const TagAccess& access, const Lookup& lookup);

}  // namespace warpsim
