#include "sim/arch/occupancy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>

#include "sim/core/error.hpp"
#include "sim/core/quantity.hpp"

namespace warpsim {
namespace {

constexpr std::uint64_t kAnyNumberOfBlocks = std::numeric_limits<std::uint64_t>::max();

/// A warp lives in one scheduler's share of the register file, so each share wastes its own remainder.
std::uint64_t blocks_by_registers(const SmSpec& sm, const Launch& launch) {
  if (launch.registers == 0) return kAnyNumberOfBlocks;
  // A kernel built for a GPU with more registers would have been compiled to this one's limit.
  const std::uint64_t per_thread = std::min(launch.registers, sm.max_registers_per_thread);
  const std::uint64_t per_warp = round_up(per_thread * kWarpSize, sm.register_unit);
  return sm.registers / sm.schedulers / per_warp * sm.schedulers / launch.warps_per_block();
}

std::uint64_t carveout_holding(const SharedSpec& shared, std::uint64_t bytes) {
  const auto found = std::ranges::lower_bound(shared.carveouts, bytes);
  return found == shared.carveouts.end() ? shared.carveouts.back() : *found;
}

/// The blocks that an H100's driver leaves room for when `resident` fit: twice as many, or any number if they have no
/// shared memory of their own, but no more than the SM's block slots less a block's warps. Why is not known.
unsigned blocks_with_spares(const SmSpec& sm, const Launch& launch, unsigned resident) {
  if (resident < 2) return resident;
  const unsigned most = sm.max_blocks - std::min(sm.max_blocks, launch.warps_per_block());
  return launch.shared_bytes == 0 ? most : std::min(most, 2 * resident);
}

/// The driver's choice for blocks of `per_block` bytes.
std::uint64_t default_carveout(const Gpu& gpu, const Launch& launch, unsigned resident, std::uint64_t per_block) {
  const SharedSpec& shared = gpu.shared;
  if (shared.choice == CarveoutChoice::kLargest) return shared.carveouts.back();
  const std::uint64_t demand = per_block * resident;
  if (shared.fill_limits.empty())
    return std::max(demand, std::min(per_block * blocks_with_spares(gpu.sm, launch, resident), shared.spare_up_to));
  const auto limit = std::ranges::lower_bound(shared.fill_limits, demand);
  return limit == shared.fill_limits.end() ? shared.carveouts.back()
                                           : shared.carveouts[limit - shared.fill_limits.begin()];
}

std::optional<std::uint64_t> preferred_carveout(const SharedSpec& shared, const CarveoutPreference& preference) {
  if (preference.bytes) return preference.bytes;
  switch (preference.config) {
    case CacheConfig::kPreferL1:
      return shared.carveouts.front();
    case CacheConfig::kPreferShared:
      return shared.carveouts.back();
    case CacheConfig::kEqual:
      return (shared.carveouts.front() + shared.carveouts.back()) / 2;
    case CacheConfig::kNone:
      break;
  }
  return std::nullopt;
}

std::uint64_t bytes_left_to_l1(const L1Spec& l1, std::uint64_t carveout) {
  const std::uint64_t taken = l1.reserved + (l1.holds_shared ? carveout : 0);
  const std::uint64_t one_set = std::uint64_t{l1.ways} * l1.line;
  return std::max(l1.size - std::min(taken, l1.size), one_set);
}

[[noreturn]] void refuse_launch(const Gpu& gpu, const Launch& launch, OccupancyLimit limit) {
  const std::string kernel = launch.name.empty() ? "the kernel" : launch.name;
  const std::string need =
      limit == OccupancyLimit::kSharedMemory
          ? fmt::format("{} bytes of shared memory, and the limit is {}", format_integer(launch.shared_bytes),
                        format_integer(gpu.shared.max_per_block))
      : limit == OccupancyLimit::kRegisters
          ? fmt::format("{} registers for each of {} threads, and an SM has {}", launch.registers, launch.block.count(),
                        format_integer(gpu.sm.registers))
          : fmt::format("{} warps, and an SM holds {}", launch.warps_per_block(), gpu.sm.max_warps);
  throw InputError(fmt::format("{} cannot be launched on {}: a block needs {}", kernel, gpu.name, need));
}

}  // namespace

Occupancy occupancy(const Gpu& gpu, const Launch& launch, const CarveoutPreference& preference) {
  check_launch_shape(launch.grid, launch.block);
  const SharedSpec& shared = gpu.shared;
  // A trace runs on any GPU: a block that is too large for this one gets all that a block can have.
  const bool recorded = !launch.gpu.empty();
  if (launch.shared_bytes > shared.max_per_block && !recorded)
    refuse_launch(gpu, launch, OccupancyLimit::kSharedMemory);
  const std::uint64_t shared_bytes = std::min(launch.shared_bytes, shared.max_per_block);

  Occupancy result{.blocks_per_sm = gpu.sm.max_warps / launch.warps_per_block(), .limit = OccupancyLimit::kWarps};
  const auto lower_to = [&result](std::uint64_t blocks, OccupancyLimit limit) {
    if (blocks >= result.blocks_per_sm) return;
    result.blocks_per_sm = static_cast<unsigned>(blocks);
    result.limit = limit;
  };
  lower_to(gpu.sm.max_blocks, OccupancyLimit::kBlocks);
  lower_to(std::max<std::uint64_t>(blocks_by_registers(gpu.sm, launch), recorded ? 1 : 0), OccupancyLimit::kRegisters);

  const std::uint64_t per_block = round_up(shared_bytes + shared.reserved_per_block, shared.allocation_unit);
  if (per_block > 0) lower_to(shared.carveouts.back() / per_block, OccupancyLimit::kSharedMemory);

  const std::uint64_t wanted =
      preferred_carveout(shared, preference).value_or(default_carveout(gpu, launch, result.blocks_per_sm, per_block));
  result.carveout = carveout_holding(shared, std::max(wanted, per_block));
  result.l1_bytes = bytes_left_to_l1(gpu.l1, result.carveout);
  if (per_block > 0) lower_to(result.carveout / per_block, OccupancyLimit::kSharedMemory);

  if (result.blocks_per_sm == 0) refuse_launch(gpu, launch, result.limit);
  return result;
}

}  // namespace warpsim
