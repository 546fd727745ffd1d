#include "sim/kernel/execute/barrier_check.hpp"

namespace warpsim::ir {

void BarrierCheck::start_block() {
  if (arrivals_ > 0 || warps_.empty()) warps_.assign(kWarpSize, {});
  arrivals_ = finished_lanes_ = 0;
}

void BarrierCheck::arrive(const Step& barrier, unsigned warp, LaneMask active, LaneMask parked) {
  Record& record = warps_[warp];
  if ((record.absent & active) != 0) fail(*record.missed, warp, record.absent & active);
  if (finished_lanes_ != 0) fail(barrier, finished_warp_, finished_lanes_);
  if (++record.arrivals > arrivals_) {
    arrivals_ = record.arrivals;
    latest_ = &barrier;
  }
  if (latest_ != &barrier) fail(*latest_, warp, active);
  if (record.absent == 0) record.missed = &barrier;
  record.absent |= parked;
}

void BarrierCheck::finish(unsigned warp, LaneMask lanes) {
  const Record& record = warps_[warp];
  if ((record.absent & lanes) != 0) fail(*record.missed, warp, record.absent & lanes);
  if (record.arrivals < arrivals_) fail(*latest_, warp, lanes);
  finished_warp_ = warp;
  finished_lanes_ = lanes;
}

void BarrierCheck::fail(const Step& barrier, unsigned warp, LaneMask lanes) const {
  faults_.fail(barrier, warp, lanes, "only some threads reach this barrier: it is skipped without a return");
}

}  // namespace warpsim::ir
