// Gives every pass the same block placement. The work distributor goes on from wherever the last kernel left it, until
// a switch between contexts resets it. Passes that start alike add up to one run, and match Nsight Compute's.
#pragma once

#include <cuda.h>

#include <optional>

#include "tools/cupti_trace/helper_kernel.hpp"

namespace warpsim::record {

/// A second context on the current device, which lasts as long as the process.
class ContextSwitch {
 public:
  /// If the GPU has no room for one, or is in an exclusive compute mode, run() does nothing. Throws Failure.
  ContextSwitch();

  /// Runs a kernel in the second context, which the profiler does not see. Throws Failure.
  void run() const;

 private:
  CUcontext context_ = nullptr;
  std::optional<HelperKernel> idle_;
};

}  // namespace warpsim::record
