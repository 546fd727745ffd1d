// CUPTI's range profiler, for one kernel at a time. Everything here throws Failure.
#pragma once

#include <cuda.h>
#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>

#include <cstdint>
#include <string>
#include <vector>

namespace warpsim::record {

/// Throws a Failure that tells a lack of permission from other errors.
void check(CUptiResult result, const char* call);

/// Which of the wanted counters a device has, and the schedule of passes that collects them. Slow to make.
class CounterPlan {
 public:
  /// For the current context.
  CounterPlan();
  CounterPlan(const CounterPlan&) = delete;
  CounterPlan& operator=(const CounterPlan&) = delete;

  [[nodiscard]] std::size_t passes() const { return passes_; }

 private:
  friend class RangeProfiler;

  CUpti_Profiler_Host_Object* host_ = nullptr;
  std::vector<const char*> metrics_;
  std::vector<std::uint8_t> availability_, config_;
  std::size_t passes_ = 0;
};

/// Holds the current context's counters while it lives. A pass is one kernel between start() and stop().
class RangeProfiler {
 public:
  RangeProfiler(CounterPlan& plan, CUpti_ProfilerReplayMode replay, std::size_t first_pass = 0);
  ~RangeProfiler();
  RangeProfiler(const RangeProfiler&) = delete;
  RangeProfiler& operator=(const RangeProfiler&) = delete;

  void start();
  void stop();
  /// Forgets the passes so far and starts again. CUPTI does that only once the last pass has been made.
  void discard();
  /// The manifest's lines, once every pass has been made.
  std::string describe();

 private:
  void configure(std::size_t first_pass);
  /// Returns the number of kernels for which there was no room.
  std::size_t decode();
  void disable();

  CounterPlan& plan_;
  CUpti_ProfilerReplayMode replay_;
  CUpti_RangeProfiler_Object* profiler_ = nullptr;
  std::vector<std::uint8_t> data_;
};

}  // namespace warpsim::record
