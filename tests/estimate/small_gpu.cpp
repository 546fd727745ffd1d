#include "tests/estimate/small_gpu.hpp"

#include <gtest/gtest.h>

#include "sim/arch/gpu_config.hpp"
#include "sim/pattern/pattern.hpp"

namespace warpsim::test {

Gpu small_gpu() {
  return load_gpu("h100", {"sm.count=4", "sm.per_gpc=1", "l2.size=1MiB", "l2.background_dirty_sectors=0"}).gpu;
}

KernelResult run_pattern(const std::string& text, const SimulationOptions& options, const Gpu& gpu) {
  return Simulator(gpu, options).run(*load_pattern(text, "test.warp"));
}

sampling::Census count_pattern(const std::string& text, double effort, unsigned threads) {
  ThreadTeam team(threads);
  return sampling::take_census(small_gpu(), {}, *load_pattern(text, "test.warp"), team, {.effort = effort}).value();
}

void expect_within(std::uint64_t count, double expected, double percent) {
  EXPECT_NEAR(static_cast<double>(count), expected, expected * percent / 100);
}

Traffic traffic_to(const KernelResult& result, const std::string& array) {
  return result.total_if([&](const Site&, const SiteTraffic& entry) {
    return entry.allocation && result.launch.allocations[*entry.allocation].name == array;
  });
}

}  // namespace warpsim::test
