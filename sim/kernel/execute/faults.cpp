#include "sim/kernel/execute/faults.hpp"

#include <fmt/core.h>

#include <bit>

#include "sim/kernel/execute/compute.hpp"

namespace warpsim::ir {
namespace {

unsigned first_lane(LaneMask lanes) { return static_cast<unsigned>(std::countr_zero(lanes)); }

std::string coordinates(Dim3 shape, std::uint64_t index) {
  const Dim3 at = shape.position_of(index);
  if (shape.z > 1) return fmt::format("({}, {}, {})", at.x, at.y, at.z);
  return shape.y > 1 ? fmt::format("({}, {})", at.x, at.y) : fmt::format("{}", at.x);
}

/// Past this, the engine has no meaning for an address.
Address end_of(Space space) { return space == Space::kGlobal ? kGlobalAddressLimit : 16 * kMiB; }

std::string name_access(Op op, Space space, unsigned width) {
  if (op == Op::kBulkCopy) return "bulk copy";
  const bool stores = op == Op::kStore || op == Op::kMatrixStore || (op == Op::kAsyncCopy && space == Space::kShared);
  return fmt::format("{}-byte {}", width, op == Op::kAtomic ? "atomic" : stores ? "store" : "load");
}

}  // namespace

std::string Faults::name_thread(unsigned thread) const {
  const Launch& launch = executable_.program.kernel.launch;
  return fmt::format("thread {} of block {}", coordinates(launch.block, thread), coordinates(launch.grid, block_));
}

void Faults::fail(const Instruction* instruction, unsigned thread, const std::string& message, Index node) const {
  const Program& program = executable_.program;
  std::string text = fmt::format("{}, in {}", message, name_thread(thread));
  for (const auto& [buffer, reached] : findings_.influence.placeholder_reach()) {
    if (node == kNone || !reached[node]) continue;
    text += fmt::format("; this depends on '{}', which holds zeros because no contents were given",
                        buffer->allocation.name);
    break;
  }
  throw program.kernel.error_at(instruction != nullptr ? instruction->origin : Origin{}, text);
}

void Faults::fail(const Step& step, unsigned warp, LaneMask lanes, const std::string& message) const {
  fail(executable_.program.node(step).instruction, warp * kWarpSize + first_lane(lanes), message, step.node);
}

void Faults::check_opaque(unsigned warp, LaneMask lanes) const {
  if (findings_.influence.refused() == kNone) return;
  const Instruction* instruction = executable_.program.graph.nodes[findings_.influence.refused()].instruction;
  fail(instruction, warp * kWarpSize + first_lane(lanes),
       fmt::format("the result of '{}' is not modelled, but an address or a branch depends on it", instruction->text));
}

void Faults::out_of_bounds(const Step& step, unsigned thread, const std::string& message) {
  const Program& program = executable_.program;
  const Instruction* instruction = program.node(step).instruction;
  if (program.bounds == Bounds::kError) fail(instruction, thread, message, step.node);
  findings_.warnings.try_emplace(
      step.node, fmt::format("Line {}: {}, in {}.", instruction->origin.line, message, name_thread(thread)));
}

std::string Faults::describe(const Step& step, const Buffer* buffer, Address address) const {
  const Node& node = executable_.program.node(step);
  const std::string access = name_access(node.instruction->op, node.space, step.width);
  if (buffer == nullptr) return fmt::format("{} at {} address {:#x}", access, name_of(node.space), address);
  const Allocation& allocation = buffer->allocation;
  return fmt::format("{} at byte {} of '{}'", access, as_signed(address - allocation.base), allocation.name);
}

LaneMask Faults::check_addresses(const Step& step, unsigned warp, LaneMask lanes, const Value& address) {
  const Node& node = executable_.program.node(step);
  LaneMask suspects = lanes & invalid_lanes(address, step.first, step.span, step.width);
  while (suspects != 0) {
    const unsigned lane = first_lane(suspects);
    const Address at = address[lane];
    const Buffer* buffer = node.buffers.only() ? &executable_.program.kernel.buffer(*node.buffers.only())
                                               : executable_.buffer_near(node.space, at);
    if (buffer != nullptr && !node.buffers.only() && at < buffer->allocation.base) buffer = nullptr;
    if (at % step.width != 0) {
      fail(
          step, warp, suspects,
          fmt::format("misaligned {}, which is not at a multiple of {} bytes", describe(step, buffer, at), step.width));
    }
    const std::uint64_t bytes = buffer != nullptr ? buffer->allocation.bytes : 0;
    if (bytes >= step.width && at - buffer->allocation.base <= bytes - step.width) {
      suspects &= invalid_lanes(address, buffer->allocation.base, bytes - step.width, step.width);
      continue;
    }
    if (!already_warned(step)) {
      const std::string size = buffer == nullptr || buffer->unsized ? "" : fmt::format(" ({} bytes)", bytes);
      out_of_bounds(step, warp * kWarpSize + lane,
                    fmt::format("{}{} is out of bounds", describe(step, buffer, at), size));
    }
    suspects &= suspects - 1;
    if (at >= end_of(node.space)) lanes &= ~(LaneMask{1} << lane);
  }
  return lanes;
}

void Faults::check_index(const Step& step, unsigned warp, LaneMask lanes, const Value& index, const Value& extent) {
  const LaneMask outside =
      lanes & (compare(kLess, Type::kS64, index, {}) | compare(kGreaterEqual, Type::kS64, index, extent));
  if (outside == 0 || already_warned(step)) return;
  const unsigned lane = first_lane(outside);
  out_of_bounds(step, warp * kWarpSize + lane,
                fmt::format("index {} is out of bounds of '{}' (0 to {})", as_signed(index[lane]),
                            executable_.program.node(step).instruction->text, as_signed(extent[lane] - 1)));
}

}  // namespace warpsim::ir
