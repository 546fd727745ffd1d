// Patterns on an H100 cut down to 4 SMs and 1 MiB of L2, where a few million requests are a long launch.
#pragma once

#include <string>

#include "sim/engine/sampling/census/census.hpp"
#include "sim/engine/simulator.hpp"

namespace warpsim::test {

/// For blocks of 256 threads, a wave is 32 of them.
Gpu small_gpu();

/// By default, estimates whatever is long in proportion: over 3 seconds for 132 SMs.
inline SimulationOptions estimating(double above_seconds = 0.1) {
  return {.threads = 1, .exact = false, .estimate_above_seconds = above_seconds};
}

KernelResult run_pattern(const std::string& text, const SimulationOptions& options = estimating(),
                         const Gpu& gpu = small_gpu());

/// Only counts it, however short it is.
sampling::Census count_pattern(const std::string& text, double effort = 2e6, unsigned threads = 2);

/// In per cent.
inline double l1_hit_rate(const Traffic& traffic) { return 100.0 * traffic.l1_hits / traffic.l1_lookups; }

void expect_within(std::uint64_t count, double expected, double percent);

/// The traffic of the array with this name.
Traffic traffic_to(const KernelResult& result, const std::string& array);

}  // namespace warpsim::test
