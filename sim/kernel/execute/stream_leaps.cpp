// The stream's counted loops when a guide chooses their trips.
#include <algorithm>
#include <utility>

#include "sim/kernel/execute/compute.hpp"
#include "sim/kernel/execute/mask_edges.hpp"
#include "sim/kernel/execute/stream.hpp"

namespace warpsim::ir {

void KernelStream::follow(const Leaps& leaps, LoopGuide& guide) {
  guidance_ = std::make_unique<Guidance>(Guidance{leaps, guide, leaps.numbers});
  for (std::optional<unsigned>& number : guidance_->numbers) {
    if (number && !guide.guides(*number)) number.reset();
  }
  guidance_->visits.resize(warp_count_ * leaps.outline.loops.size());
}

void KernelStream::reset_guidance() {
  std::ranges::fill(guidance_->visits, Guidance::Visit{});
  guidance_->to_skim = 0;
  steps_ = program_.steps.data();
}

void KernelStream::count_trips_left(const Loop& loop, const Cursor& at, LoopPosition& position) const {
  const auto uniform = [&](Ref ref) { return at.banks[ref].uniform(); };
  const bool lanes_agree = std::ranges::all_of(loop.counters, [&](const Step& counter) {
    return std::ranges::all_of(counter.operands, uniform) && std::ranges::all_of(counter.terms, uniform);
  });
  const LaneMask active = at.warp.lanes.active();
  position.left = kMostTrips;
  for_each_bit(lanes_agree ? active & -active : active, [&](unsigned lane) {
    const std::uint64_t trips = trips_left(loop, at, lane);
    position.left = std::min(position.left, trips);
    position.most_left = std::max(position.most_left, trips);
  });
}

bool KernelStream::follow_guide(const Step& repeat, const Cursor& at, Burst& burst) {
  const std::optional<unsigned> number = guidance_->numbers[repeat.node];
  if (!number) return false;
  Guidance::Visit& visit = guidance_->visits[*number * warp_count_ + at.index];
  ++visit.done;
  if (visit.to_run > 0 && --visit.to_run > 0) return true;

  LoopPosition position{.warp = at.index, .loop = *number, .done = visit.done};
  count_trips_left(program_.loops[repeat.node], at, position);
  if (guidance_->guide.heeds_masks())
    position.alike =
        trips_before_edge(guidance_->leaps.masks[*number], at.banks, at.warp.lanes.active(), position.left);
  const Leap leap = guidance_->guide.next_leap(position, burst);
  if (leap.skip > 0) skip_trips(repeat.node, at, leap.skip, burst);
  const bool leaves = leap.skip == position.most_left;
  visit = {leaves ? 0 : visit.done + leap.skip, leap.run};
  return true;
}

void KernelStream::move_inductions(const Carried& carried, const Cursor& at, std::uint64_t trips) {
  for (const Induction& induction : carried.inductions) {
    const Step sum = induction.after(trips);
    assign(at, induction.slot(),
           [&](Lanes& row) { return compute(program_, sum, at.banks, at.warp.lanes.active(), row); });
  }
}

void KernelStream::skip_trips(Index loop, const Cursor& at, std::uint64_t trips, Burst& burst) {
  const Carried& carried = guidance_->leaps.carried[*guidance_->leaps.numbers[loop]];
  if (!carried.skim) return move_inductions(carried, at, trips);

  struct Later {
    alignas(64) Lanes row;
    Value value;
  };
  std::vector<Later> later(carried.inductions.size());
  for (std::size_t index = 0; index < later.size(); ++index) {
    const Step sum = carried.inductions[index].after(trips);
    later[index].value = compute(program_, sum, at.banks, at.warp.lanes.active(), later[index].row);
  }
  skim(loop, *carried.skim, at, trips, burst);
  for (std::size_t index = 0; index < later.size(); ++index)
    assign(at, carried.inductions[index].slot(), [&](Lanes& row) { return copy_of(later[index].value, row); });
}

void KernelStream::skim(Index loop, const Skim& skim, const Cursor& at, std::uint64_t trips, Burst& burst) {
  std::optional<SkimMemory::Start> start = SkimMemory::start_of(skim, trips, at.warp.lanes.active(), at.banks);
  if (const std::vector<Value>* known = start ? guidance_->skims.recall(*start) : nullptr) {
    for (std::size_t index = 0; index < known->size(); ++index)
      assign(at, skim.outputs[index], [&](Lanes&) { return (*known)[index]; });
    return;
  }
  const std::uint32_t instructions = burst.instructions;
  guidance_->skimmed = loop;
  guidance_->to_skim = trips;
  steps_ = guidance_->leaps.skim_code[skim.code].data();
  while (guidance_->to_skim > 0) run(at.warp, burst);
  steps_ = program_.steps.data();
  burst.instructions = instructions;
  if (start) guidance_->skims.remember(std::move(*start), at.banks);
}

bool KernelStream::go_on_skimming(const Step& repeat, const Cursor& at) {
  guidance_->guide.note_skimmed_trip(static_cast<unsigned>(repeat.constant));
  const std::optional<unsigned> number = guidance_->leaps.numbers[repeat.node];
  if (!number) return false;
  // It is sure to end, and its state may come round while its counters stand still.
  at.warp.trips_to_look = kTripsPerLook;
  if (repeat.node == guidance_->skimmed) return --guidance_->to_skim == 0;
  if (const Carried& carried = guidance_->leaps.carried[*number]; !carried.skim) {
    LoopPosition position;
    count_trips_left(program_.loops[repeat.node], at, position);
    move_inductions(carried, at, position.left);
  }
  return false;
}

}  // namespace warpsim::ir
