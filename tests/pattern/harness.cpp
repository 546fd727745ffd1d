#include "tests/pattern/harness.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "sim/kernel/execute/plain_run.hpp"
#include "sim/kernel/workload.hpp"

namespace warpsim::test {
namespace {

std::vector<std::int64_t> thread_values(unsigned threads, const std::string& expression, const std::string& setup,
                                        const KernelOptions& options) {
  const std::string text = fmt::format("launch block({0}); long results[{0}];\n{1}\nresults[threadIdx.x] = ({2});",
                                       threads, setup, expression);
  const std::vector<std::uint8_t> bytes =
      ir::run_for_values(lower_pattern(text, "test.warp", options).kernel, ir::BufferId{0});
  std::vector<std::int64_t> values(threads);
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

Address base_of(const Launch& launch, Space space, Address address) {
  for (const Allocation& array : launch.allocations) {
    if (array.space == space && address - array.base < array.bytes) return array.base;
  }
  return 0;
}

}  // namespace

std::int64_t value_of(const std::string& expression, const std::string& setup, const KernelOptions& options) {
  return thread_values(1, expression, setup, options).front();
}

std::vector<std::int64_t> lane_values(const std::string& expression, const std::string& setup) {
  return thread_values(kWarpSize, expression, setup, {});
}

std::vector<SiteRun> run_sites(const std::string& text, const KernelOptions& options, const PatternChange& change) {
  const auto workload = load_pattern(text, "test.warp", options, change);
  const Launch& launch = workload->launch();
  std::vector<SiteRun> runs;
  runs.reserve(launch.sites.size());
  for (const Site& site : launch.sites) runs.push_back({site});
  ir::run_plainly(*workload->replay(), launch, [&](std::uint64_t, unsigned, const Burst& burst) {
    for (const Request& request : burst.requests()) {
      SiteRun& run = runs[request.site];
      run.lanes += std::popcount(request.mask);
      if (request.mask == 0 || run.requests++ > 0) continue;
      for_each_bit(request.mask, [&](unsigned lane) {
        run.first_offsets.push_back(request.address(lane) - base_of(launch, run.site.space, request.address(lane)));
      });
    }
  });
  return runs;
}

std::vector<std::string> sites_of(const std::string& body) {
  std::vector<std::string> sites;
  for (const SiteRun& run : run_sites(kOneWarp + body)) {
    const Site& site = run.site;
    const std::string cache = site.cache == CacheOperator::kDefault ? "" : '.' + std::string(name_of(site.cache));
    if (run.requests > 0)
      sites.push_back(
          fmt::format("{} {}{} {} {}", name_of(site.space), name_of(site.op), cache, site.width, site.text));
  }
  return sites;
}

std::string error_of(const std::string& text, const KernelOptions& options) {
  try {
    run_sites(text, options);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

}  // namespace warpsim::test
