#include "tools/cupti_trace/cold_replay.hpp"

#include <map>

#include "tools/cupti_trace/cache_flush.hpp"
#include "tools/cupti_trace/context_switch.hpp"
#include "tools/cupti_trace/saved_memory.hpp"

namespace warpsim::record {
namespace {

// Never destroyed: the driver is gone by then.
std::map<CUdevice, ContextSwitch>& switches = *new std::map<CUdevice, ContextSwitch>;

}  // namespace

std::string count_with_cold_caches(const DriverLaunch& launch, CounterPlan& plan) {
  const CacheFlush flush;
  const ContextSwitch& context_switch = switches[current_device()];
  const std::string symbol = launch.symbol();
  SavedMemory memory;
  // A profiler's first pass takes about 0.4 microseconds longer on an H100, so an extra one is thrown away.
  RangeProfiler profiler(plan, CUPTI_UserReplay, /*first_pass=*/plan.passes() - 1);
  for (std::size_t pass = 0; pass <= plan.passes(); ++pass) {
    memory.restore();  // even before the first pass, to learn that it works while nothing depends on it
    // In this order: on an H200, the first kernel after a switch sends 2,400 more memory barriers to L2.
    context_switch.run();
    flush.run();
    profiler.start();
    memory.mark_changed();
    const bool launched = launch.repeat();
    await_kernel(symbol);
    profiler.stop();
    if (!launched) return {};
    if (pass == 0) profiler.discard();
  }
  memory.restore();
  return profiler.describe();
}

}  // namespace warpsim::record
