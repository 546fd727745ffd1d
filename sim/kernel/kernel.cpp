#include "sim/kernel/kernel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sim/core/quantity.hpp"
#include "sim/core/text.hpp"

namespace warpsim::ir {
namespace {

/// Far from 0, so that no index or size is mistaken for a pointer.
constexpr Address kFirstGlobalAddress = Address{1} << 44;
/// cudaMalloc's large allocations start on a page of this size.
constexpr std::uint64_t kGlobalPage = 2 * kMiB;

std::uint64_t capacity_of(Space space) {
  if (space == Space::kGlobal) return kGlobalAddressLimit;
  return space == Space::kLocal ? 16 * kMiB : kGiB;
}

}  // namespace

std::uint32_t Kernel::add_site(Site site) {
  launch.sites.push_back(std::move(site));
  return static_cast<std::uint32_t>(launch.sites.size() - 1);
}

BufferId Kernel::add_buffer(Buffer buffer, std::uint64_t alignment) {
  Allocation& placed = buffer.allocation;
  if (buffer.unsized) placed.bytes = kUnsizedBytes;
  if (placed.image) placed.bytes = std::max(placed.bytes, placed.image->padded_bytes());

  const Space space = address_space(placed.space);
  const auto last = std::find_if(buffers.rbegin(), buffers.rend(),
                                 [&](const Buffer& other) { return address_space(other.allocation.space) == space; });
  const Address end = last == buffers.rend() ? 0 : last->allocation.base + last->allocation.bytes;
  placed.base = space == Space::kGlobal ? std::max(kFirstGlobalAddress, round_up(end, kGlobalPage) + kGlobalPage)
                                        : round_up(end, std::max<std::uint64_t>(alignment, 1));
  if (placed.base > capacity_of(space) || placed.bytes > capacity_of(space) - placed.base) {
    throw InputError(fmt::format("'{}' ({}) does not fit in {} memory", placed.name,
                                 format_bytes(static_cast<double>(placed.bytes)), name_of(space)));
  }
  if (space == Space::kShared) launch.shared_bytes = std::max(launch.shared_bytes, placed.base + placed.bytes);
  if (space == Space::kLocal && !buffer.hidden) {
    launch.local_bytes = std::max(launch.local_bytes, placed.base + placed.bytes);
  }
  buffers.push_back(std::move(buffer));
  return BufferId{static_cast<std::uint32_t>(buffers.size() - 1)};
}

InputError Kernel::error_at(Origin origin, const std::string& message) const {
  const Location where{origin.file < files.size() ? files[origin.file] : "", origin.line, origin.column};
  const auto source = launch.sources.find(where.file);
  if (source == launch.sources.end() || origin.line == 0) return {where, message};
  const std::vector<std::string_view> lines = split(source->second, '\n');
  return {where, message, origin.line <= lines.size() ? lines[origin.line - 1] : ""};
}

}  // namespace warpsim::ir
