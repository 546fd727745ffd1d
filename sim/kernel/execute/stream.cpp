#include "sim/kernel/execute/stream.hpp"

#include <algorithm>

#include "sim/core/prefetch.hpp"

namespace warpsim::ir {
namespace {

std::uint64_t block_special(Special which, Dim3 block, unsigned sm) {
  return which == Special::kBlockX   ? block.x
         : which == Special::kBlockY ? block.y
         : which == Special::kBlockZ ? block.z
                                     : sm;
}

}  // namespace

KernelStream::KernelStream(const Executable& executable, GlobalState& global, Findings& findings, unsigned sm)
    : executable_(executable),
      program_(executable.program),
      steps_(program_.steps.data()),
      polls_(program_.polls),
      slots_(executable.slots_per_block()),
      warp_count_(program_.kernel.launch.warps_per_block()),
      sm_(sm),
      faults_(executable, findings),
      warps_(warp_count_),
      global_(global),
      influence_(findings.influence),
      histories_(warp_count_),
      memory_(executable, global, influence_) {
  for (unsigned index = 0; index < warp_count_; ++index) {
    Warp& warp = warps_[index];
    warp.slots = slots_.values() + program_.slots[kBlockBank] + std::size_t{index} * program_.slots[kWarpBank];
    warp.banks = {{executable.thread_bank(index), slots_.values(), warp.slots}};
  }
}

void KernelStream::start(std::uint64_t block) {
  const Dim3 position = program_.kernel.launch.grid.position_of(block);
  const Banks& banks = warps_[0].banks;
  alignas(64) Lanes spare;
  for (const Step& step : program_.block_prologue) {
    slots_.values()[step.result].base = step.code == Code::kSpecial
                                            ? block_special(static_cast<Special>(step.constant), position, sm_)
                                            : compute(program_, step, banks, kAllLanes, spare).base;
  }
  for (unsigned index = 0; index < warp_count_; ++index) warps_[index].start(executable_.lanes(index));
  faults_.set_block(block);
  if (!program_.loops.empty()) std::ranges::fill(histories_, History{});
  if (guidance_) reset_guidance();
  if (!program_.needs.written.empty()) memory_.start_block();
  if (program_.checks_barriers) barrier_check_.start_block();
}

void KernelStream::prefetch() const {
  // Of a kernel with many slots, a burst uses only some.
  constexpr std::size_t kMostSlots = 512;
  prefetch_memory(warps_.data(), warp_count_ * sizeof(Warp));
  prefetch_memory(slots_.values(), std::min(executable_.slots_per_block(), kMostSlots) * sizeof(Value));
}

[[gnu::always_inline]] inline Index KernelStream::jump(Warp& warp, Index target) const {
  if (target < warp.lanes.join()) return target;
  warp.lanes.park(warp.lanes.active(), target, program_.live[target]);
  return warp.lanes.resume();
}

[[gnu::always_inline]] inline Index KernelStream::branch(const Step& step, Warp& warp) const {
  const Value &a = warp.banks[step.operands[0]], &b = warp.banks[step.operands[1]];
  if (!a.uniform() || !b.uniform()) return branch_by_lane(step, warp);
  // Two calls, so that the processor can guess the way and need not wait for it.
  if ((order_of(a.base, b.base, step.type) & step.compare) != 0) return jump(warp, step.targets[0]);
  return jump(warp, step.targets[1]);
}

Index KernelStream::branch_by_lane(const Step& step, Warp& warp) const {
  const LaneMask active = warp.lanes.active();
  const LaneMask taken =
      active & compare(step.compare, step.type, warp.banks[step.operands[0]], warp.banks[step.operands[1]]);
  if (taken == 0) return jump(warp, step.targets[1]);
  if (taken == active) return jump(warp, step.targets[0]);
  const auto [first, second] = std::minmax(step.targets[0], step.targets[1]);
  warp.lanes.park(second == step.targets[0] ? taken : active & ~taken, second, program_.live[second]);
  return jump(warp, first);
}

template <Form kForm>
[[gnu::always_inline]] inline bool KernelStream::request_in_form(const Step& step, Warp& warp, Burst& burst) {
  const auto term = [&](Bank bank) -> const Value& { return warp.banks.first[bank][step.terms[bank].slot]; };
  const Value& by_thread = term(kThreadBank);
  Address base =
      step.constant + by_thread.base * step.scales[kThreadBank] + term(kBlockBank).base * step.scales[kBlockBank];
  std::uint64_t stride = by_thread.stride * step.scales[kThreadBank];
  unsigned shapes = by_thread.shape;
  if constexpr (kForm == Form::kMovingRequest) {
    const Value& by_warp = term(kWarpBank);
    base += by_warp.base * step.scales[kWarpBank];
    stride += by_warp.stride * step.scales[kWarpBank];
    shapes |= by_warp.shape;
  }
  if (shapes != Value::kAffine || burst.full()) [[unlikely]]
    return false;
  burst.add({step.site, warp.lanes.active(), base, as_signed(stride)});
  warp.loading |= step.slow;
  return true;
}

[[gnu::always_inline]] inline bool KernelStream::request_quickly(const Step& step, Warp& warp, Burst& burst) {
  Value address;
  if (!affine_sum(step, warp.banks, address) || (step.checked && !plainly_valid(step, address))) return false;
  const LaneMask lanes = lanes_of(step, warp);
  if (lanes == 0) return false;
  warp.loading |= step.slow;
  burst.add({step.site, lanes, address.base, as_signed(address.stride)});
  return true;
}

[[gnu::always_inline]] inline bool KernelStream::calculate_quickly(Code code, const Step& step, Warp& warp) {
  if ((warp.lanes.held() & slot_bit(step.result)) != 0) return false;
  const Value &a = warp.banks[step.operands[0]], &b = warp.banks[step.operands[1]];
  Value result;
  if (code == Code::kSum) {
    if (!affine_sum(step, warp.banks, result) || !wrap_linear(step, result)) return false;
  } else if (code == Code::kMove) {
    if (!a.linear()) return false;
    result = a.with(a.base, a.stride);
  } else if (code == Code::kCompare) {
    const std::uint8_t order = common_order(step.type, a, b);
    if (order == kUnordered) return false;
    result.base = (order & step.compare) != 0 ? 1 : 0;
  } else {
    if (!a.uniform() || !b.uniform()) return false;
    result.base = apply(code, step.type, a.base, b.base);
  }
  warp.slots[step.result] = result;
  return true;
}

// Many bursts are only requests and then a wait or the exit. Those need none of the registers that run() must save.
void KernelStream::advance(unsigned index, Burst& burst) {
  Warp& warp = warps_[index];
  if (polls_) [[unlikely]]
    return run(warp, burst);
  const Step* step = steps_ + warp.next;
  for (; step->form == Form::kFixedRequest; ++step, ++warp.next) {
    burst.instructions += step->weight;
    if (!request_in_form<Form::kFixedRequest>(*step, warp, burst)) [[unlikely]] {
      burst.instructions -= step->weight;
      return run(warp, burst);
    }
  }
  if (step->code == Code::kWait && warp.loading && step->constant <= 1) {
    warp.finish_waiting();
    burst.stop = Stop::kWait;
  } else if (step->code == Code::kExit && exits_plainly(warp)) {
    burst.stop = Stop::kExit;
  } else {
    return run(warp, burst);
  }
  burst.instructions += step->weight;
  ++warp.next;
}

void KernelStream::run(Warp& warp, Burst& burst) {
  if (polls_) [[unlikely]]
    count_progress(histories_[cursor_of(warp).index]);

  const Step* next = steps_ + warp.next;
  const auto stop = [&](Stop reason) {
    warp.next = static_cast<Index>(next - steps_);
    burst.stop = reason;
  };
  const auto stop_before = [&](const Step& step) {
    burst.instructions -= step.weight;
    next = &step;
    stop(Stop::kFull);
  };
  // Adding to the burst's own count would make each step wait for the last one's store.
  std::uint32_t instructions = burst.instructions;
  for (;;) {
    const Step& step = *next;
    burst.instructions = instructions += step.weight;
    ++next;
    // Each case goes on to the next step if it can do the common case by itself.
    if (step.form == Form::kFixedRequest) {
      if (request_in_form<Form::kFixedRequest>(step, warp, burst)) continue;
    } else if (step.form == Form::kMovingRequest) {
      if (request_in_form<Form::kMovingRequest>(step, warp, burst)) continue;
    } else if (step.form == Form::kIncrement && warp.lanes.held() == 0 && warp.slots[step.result].linear()) {
      warp.slots[step.result].base += step.constant;
      continue;
    }
    switch (step.code) {
      case Code::kRequest:
        if (burst.full()) return stop_before(step);
        if (!request_quickly(step, warp, burst)) request(step, warp, burst);
        continue;
      case Code::kCopyRequest:
      case Code::kImageRequest:
        if (burst.full()) return stop_before(step);
        break;
      case Code::kSum:
        if (calculate_quickly(Code::kSum, step, warp)) continue;
        break;
      case Code::kMove:
        if (calculate_quickly(Code::kMove, step, warp)) continue;
        break;
      case Code::kCompare:
        if (calculate_quickly(Code::kCompare, step, warp)) continue;
        break;
      case Code::kAnd:
      case Code::kOr:
      case Code::kXor:
        if (calculate_quickly(step.code, step, warp)) continue;
        break;
      case Code::kBranch:
        next = steps_ + branch(step, warp);
        continue;
      case Code::kJump:
        next = steps_ + jump(warp, step.targets[0]);
        continue;
      case Code::kWait:
        if (!warp.loading) continue;
        if (step.form == Form::kPlainLoop) {
          copy_trips(step, warp, burst);
          instructions = burst.instructions;
        }
        if (++warp.waits_skipped < step.constant) continue;
        warp.finish_waiting();
        return stop(Stop::kWait);
      case Code::kRepeat:
        next = steps_ + step.targets[0];
        if (--warp.trips_to_look != 0 && !step.slow && !guidance_) continue;
        break;
      case Code::kExit:
        if (exits_plainly(warp)) return stop(Stop::kExit);
        break;
      default:
        break;
    }
    if (is_pure(step.code)) {
      calculate(step, warp, warp.lanes.active());
      continue;
    }
    warp.next = static_cast<Index>(next - steps_);
    const std::optional<Stop> reason = run_other(step, warp, burst);
    next = steps_ + warp.next;
    instructions = burst.instructions;
    if (reason) return stop(*reason);
  }
}

void KernelStream::calculate(const Step& step, Warp& warp, LaneMask lanes) {
  assign(cursor_of(warp), step.result, [&](Lanes& row) { return compute(program_, step, warp.banks, lanes, row); });
}

std::optional<Stop> KernelStream::run_other(const Step& step, Warp& warp, Burst& burst) {
  const Cursor at = cursor_of(warp);
  const LaneMask lanes = lanes_of(step, at.warp);
  const Value &first = at.banks[step.operands[0]], &second = at.banks[step.operands[1]];
  switch (step.code) {
    case Code::kRead:
    case Code::kWrite:
    case Code::kAtomic:
      return move_values(step, at);
    case Code::kCheckAddress: {
      Lanes row;
      faults_.check_addresses(step, at.index, lanes, address_of(step, at.banks, row));
      break;
    }
    case Code::kCopyRequest:
      request_copy(step, at, burst);
      break;
    case Code::kBulkRequest:
      return request_bulk(step, at, burst);
    case Code::kImageRequest:
      request_image(step, at, burst);
      break;
    case Code::kAsyncCommit:
      if (at.warp.copy_groups < UINT8_MAX) ++at.warp.copy_groups;
      break;
    case Code::kAsyncWait:
      if (at.warp.copy_groups <= step.constant && step.constant > 0) break;
      at.warp.finish_waiting();
      return Stop::kWait;
    case Code::kCheckIndex:
      faults_.check_index(step, at.index, lanes, first, second);
      break;
    case Code::kCheckDivisor:
      if (const LaneMask zeros = lanes & ~lanes_set(first)) faults_.fail(step, at.index, zeros, "division by zero");
      break;
    case Code::kTrap:
      if (lanes != 0) faults_.fail(step, at.index, lanes, program_.node(step).instruction->text);
      break;
    case Code::kOpaque:
      if (lanes != 0) influence_.note_opaque(step.node);
      faults_.check_opaque(at.index, lanes);
      assign(at, step.result, [](Lanes&) { return Value{}; });
      break;
    case Code::kEndless:
      faults_.fail(step, at.index, lanes, "this loop never ends");
    case Code::kBarrier:
    case Code::kBarrierVote:
    case Code::kBarrierCount:
      return lanes != 0 ? barrier(step, at, burst) : std::nullopt;
    case Code::kConverge:
      return converge(step, at);
    case Code::kRepeat:
      return look_at_loop(step, at, burst);
    case Code::kExit:
      return exit(step, at);
    default:
      calculate(step, warp, lanes);
  }
  return std::nullopt;
}

}  // namespace warpsim::ir
