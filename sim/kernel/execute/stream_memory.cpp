// The stream's rarer requests, and the steps that move values through memory.
#include <bit>

#include "sim/core/bulk_copy.hpp"
#include "sim/kernel/execute/stream.hpp"

namespace warpsim::ir {

namespace {

Request request_to(Index site, LaneMask lanes, const Value& address, Lanes& row) {
  if (address.shape == Value::kAffine) return {site, lanes, address.base, as_signed(address.stride)};
  if (address.shape == Value::kPatterned) {
    scale_lanes(address.base, address.stride, *address.row, row);
  } else if (address.row != &row) {
    spread_lanes(address, row);
  }
  return {.site = site, .mask = lanes, .lanes = &row};
}

}  // namespace

void KernelStream::request(const Step& step, Warp& warp, Burst& burst) {
  const Cursor at = cursor_of(warp);
  LaneMask lanes = lanes_of(step, at.warp);
  if (lanes == 0 && step.one_of_many) return;
  Lanes& row = *burst.allocate_lanes();
  Value address = address_of(step, at.banks, row);
  if (step.checked && !plainly_valid(step, address)) lanes = faults_.check_addresses(step, at.index, lanes, address);
  burst.add(request_to(step.site, lanes, address, row));
  at.warp.loading |= step.slow && lanes != 0;
}

void KernelStream::request_copy(const Step& step, const Cursor& at, Burst& burst) {
  const LaneMask writers = lanes_of(step, at.warp);
  LaneMask readers = writers & lanes_set(at.banks[step.operands[1]]);
  Lanes* rows = burst.allocate_lanes(2);
  const Value address = address_of(step, at.banks, rows[0]);
  if (step.checked && !plainly_valid(step, address))
    readers = faults_.check_addresses(step, at.index, readers, address);
  spread_lanes(at.banks[step.operands[0]], rows[1]);
  Request& request = burst.add(request_to(step.site, readers, address, rows[0]));
  request.extra = &rows[1];
  request.extra_mask = writers;
}

std::optional<Stop> KernelStream::request_bulk(const Step& step, const Cursor& at, Burst& burst) {
  // The machine instruction takes uniform registers, so lanes take turns in a loop of 8 to 10 instructions.
  constexpr unsigned kInstructionsPerTurn = 9;
  // Only --bounds warn lets a copy come this far that could end where the engine has no addresses.
  constexpr Address kLastStart = kGlobalAddressLimit - kMiB;
  Lanes row;
  const Value global = address_of(step, at.banks, row);
  const Value &bytes = at.banks[step.operands[0]], &shared = at.banks[step.operands[1]];
  BulkProgress& done = histories_[at.index].bulk;
  while (const LaneMask left = lanes_of(step, at.warp) & ~done.lanes) {
    const auto lane = static_cast<unsigned>(std::countr_zero(left));
    const BulkCopy copy(global[lane], shared[lane], global[lane] <= kLastStart ? bytes[lane] : 0);
    for (; done.requests < copy.requests(); ++done.requests) {
      if (burst.full()) {
        --at.warp.next;
        burst.instructions -= step.weight;
        return Stop::kFull;
      }
      burst.add(copy.request(done.requests, step.site));
      at.warp.loading |= step.slow;
    }
    if (done.lanes != 0) burst.instructions += kInstructionsPerTurn;
    done = {.lanes = done.lanes | LaneMask{1} << lane};
  }
  done = {};
  return std::nullopt;
}

void KernelStream::request_image(const Step& step, const Cursor& at, Burst& burst) {
  constexpr unsigned kAxes = 3;
  const LaneMask lanes = lanes_of(step, at.warp);
  Lanes* rows = burst.allocate_lanes(kAxes);
  const Address image =
      address_of(step, at.banks, rows[0])[lanes == 0 ? 0 : static_cast<unsigned>(std::countr_zero(lanes))];
  for (unsigned axis = 0; axis < kAxes; ++axis) spread_lanes(at.banks[step.operands[axis]], rows[axis]);
  burst.add({.site = step.site, .mask = lanes, .base = image, .extra = rows});
  at.warp.loading |= step.slow && lanes != 0;
}

std::optional<Stop> KernelStream::move_values(const Step& step, const Cursor& at) {
  const LaneMask lanes = lanes_of(step, at.warp);
  if (step.code == Code::kAtomic && program_.node(step).space == Space::kGlobal && lanes != 0) {
    waiting_atomics_.push_back(at.index);
    return Stop::kYield;
  }
  touch_memory(step, at);
  faults_.check_opaque(at.index, lanes);
  return std::nullopt;
}

void KernelStream::touch_memory(const Step& step, const Cursor& at) {
  alignas(64) Lanes addresses;
  const Value address = address_of(step, at.banks, addresses);
  const Value &value = at.banks[step.operands[0]], &swap = at.banks[step.operands[1]];
  const LaneMask lanes = lanes_of(step, at.warp);
  if (step.code == Code::kRead) {
    return assign(at, step.result, [&](Lanes& row) { return memory_.read(step, at.index, lanes, address, row); });
  }
  const std::uint64_t before = memory_.changes();
  if (step.code == Code::kWrite) {
    memory_.write(step, at.index, lanes, address, value);
  } else {
    assign(at, step.result,
           [&](Lanes& row) { return memory_.atomic(step, at.index, lanes, address, value, swap, row); });
  }
  histories_[at.index].changes += memory_.changes() - before;
  progress_ += memory_.changes() - before;
}

void KernelStream::publish() {
  memory_.publish();
  for (const unsigned index : waiting_atomics_) touch_memory(steps_[warps_[index].next - 1], cursor_of(warps_[index]));
  waiting_atomics_.clear();
  memory_.publish();
  global_.progress += progress_ - std::exchange(progress_published_, progress_);
}

}  // namespace warpsim::ir
