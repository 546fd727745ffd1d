#include "sim/engine/shape.hpp"

#include <algorithm>

#include "sim/memory/async_copy.hpp"
#include "sim/memory/banks.hpp"
#include "sim/memory/lane_groups.hpp"

namespace warpsim {
namespace {

void find_shared_shape(const Gpu& gpu, const Path& path, const Lanes& addresses, LaneMask mask, Shape::Counts& counts) {
  const Wavefronts wavefronts = shared_wavefronts(gpu.shared, path.op, addresses, mask, path.width);
  counts.bytes_used = distinct_addresses(addresses, mask) * path.width;
  counts.transactions = counts.wavefronts = counts.shared_wavefronts = wavefronts.actual;
  counts.ideal_transactions = counts.ideal_shared_wavefronts = wavefronts.ideal;
}

/// The transactions of the same lanes, had their distinct words been laid side by side from the start of a line.
std::uint64_t ideal_transactions(const TransactionRule& rule, LaneMask mask, unsigned width, std::uint64_t bytes) {
  if (rule.groups == LaneGroups::kWarp) return rule.weight * divide_up(bytes, rule.bytes);
  const std::uint64_t words = bytes / width, lanes = std::popcount(mask);
  Lanes packed{};
  unsigned position = 0;
  for_each_bit(mask, [&](unsigned lane) { packed[lane] = Address{position++ * words / lanes} * width; });
  Footprint grouped;
  add_by_groups(grouped, rule.groups, packed, mask, width);
  return count_transactions(rule, grouped);
}

void find_line_shape(const Gpu& gpu, const Path& path, const Lanes& addresses, LaneMask mask, Shape& shape) {
  Shape::Counts& counts = shape.counts;
  Footprint& footprint = shape.footprint;
  footprint.add(addresses, mask, path.width);
  counts.bytes_used = footprint.bytes();
  counts.sectors = footprint.sectors();
  counts.ideal_sectors = divide_up(counts.bytes_used, kSectorBytes);
  counts.lines = static_cast<unsigned>(footprint.lines().size());

  if (path.space == Space::kConstant) {
    counts.transactions = counts.bytes_used / path.width;
    counts.wavefronts = counts.transactions;
    counts.ideal_transactions = 1;
    return;
  }
  const bool reads = path.op == Operation::kLoad || path.op == Operation::kAsyncCopy;
  const TransactionRule& rule = reads ? gpu.coalescer.load : gpu.coalescer.store;
  if (!reads && path.op != Operation::kStore) {
    footprint.clear();
    footprint.add_atomics(addresses, mask, path.width);
    counts.sectors = footprint.sectors();
    counts.ideal_sectors = divide_up(counts.lanes * path.width, kSectorBytes);
    counts.transactions = count_transactions(rule, footprint);
    counts.ideal_transactions = rule.weight * divide_up(counts.lanes * path.width, rule.bytes);
    counts.wavefronts = static_cast<unsigned>(footprint.lines().size());
    return;
  }

  if (rule.groups == LaneGroups::kWarp) {
    counts.transactions =
        rule.bytes == kSectorBytes ? rule.weight * counts.sectors : count_transactions(rule, footprint);
  } else {
    Footprint grouped;
    add_by_groups(grouped, rule.groups, addresses, mask, path.width);
    counts.transactions = count_transactions(rule, grouped);
    // The groups of a load share the fetch of a sector; those of a store each carry their own data to L2.
    if (!reads) footprint = grouped;
  }
  counts.ideal_transactions =
      std::min(counts.transactions, ideal_transactions(rule, mask, path.width, counts.bytes_used));
  // Cached data lies in banks like shared memory's, with no pairing of lanes. Lanes on lines of their own have nothing
  // to share, like those of an atomic, which are quicker to count.
  const Operation like =
      counts.lines == counts.lanes && gpu.shared.bank_width == 4 ? Operation::kAtomic : Operation::kStore;
  counts.wavefronts = std::max<std::uint64_t>(divide_up(counts.lines, gpu.l1.lines_per_cycle),
                                              shared_wavefronts(gpu.shared, like, addresses, mask, path.width).actual);
}

/// Each row of shared memory asks for its own sectors, even one that it shares with the next. A reduction takes whole
/// sectors. Nothing passes through L1's pipeline.
void find_bulk_shape(const Path& path, const Lanes& addresses, LaneMask mask, Shape& shape) {
  Shape::Counts& counts = shape.counts;
  add_by_groups(shape.footprint, LaneGroups::kByWidth, addresses, mask, path.width);
  counts.bytes_used = shape.footprint.bytes();
  counts.transactions = counts.sectors = shape.footprint.sectors();
  counts.ideal_transactions = counts.ideal_sectors = divide_up(counts.bytes_used, kSectorBytes);
  counts.lines = static_cast<unsigned>(shape.footprint.lines().size());
}

/// It asks for whole lines, and so wastes nothing by itself.
void find_prefetch_shape(const Gpu& gpu, const Path& path, const Lanes& addresses, LaneMask mask, Shape& shape) {
  Shape::Counts& counts = shape.counts;
  shape.footprint.add(addresses, mask, path.width);
  counts.lines = shape.footprint.lines().size();
  counts.bytes_used = counts.lines * kLineBytes;
  counts.transactions = counts.ideal_transactions = counts.sectors = counts.ideal_sectors =
      counts.lines * kSectorsPerLine;
  counts.wavefronts = path.bulk ? 0 : divide_up(counts.lines, gpu.l1.lines_per_cycle);
}

}  // namespace

void find_shape(const Gpu& gpu, const Path& path, const Lanes& addresses, LaneMask mask, Shape& shape) {
  shape.counts = {.lanes = static_cast<unsigned>(std::popcount(mask))};
  shape.footprint.clear();
  if (path.space == Space::kShared) {
    find_shared_shape(gpu, path, addresses, mask, shape.counts);
  } else if (path.hints.prefetch) {
    find_prefetch_shape(gpu, path, addresses, mask, shape);
  } else if (path.bulk) {
    find_bulk_shape(path, addresses, mask, shape);
  } else {
    find_line_shape(gpu, path, addresses, mask, shape);
  }
}

void find_copy_shape(const Gpu& gpu, const Path& path, const Request& request, Shape& shape) {
  Lanes sources{};
  for_each_bit(request.mask, [&](unsigned lane) { sources[lane] = request.address(lane); });
  shape.counts = {};
  shape.footprint.clear();
  if (request.mask != 0) find_shape(gpu, path, sources, request.mask, shape);
  if (request.extra == nullptr) return;

  const Copy copy{sources, *request.extra, request.mask, request.extra_mask, path.width};
  Wavefronts wavefronts;
  if (path.route == Route::kBypass) {
    shape.footprint.clear();
    const DirectCopyCost cost = plan_direct_copy(gpu.shared, copy, shape.footprint);
    shape.counts.sectors = shape.counts.transactions = cost.tag_sectors;
    wavefronts = cost.wavefronts;
  } else {
    wavefronts = cached_copy_wavefronts(gpu.shared, copy);
  }
  shape.counts.wavefronts = shape.counts.shared_wavefronts = wavefronts.actual;
  shape.counts.ideal_shared_wavefronts = wavefronts.ideal;
}

}  // namespace warpsim
