#include "sim/kernel/execute/clustering_stream.hpp"

#include <optional>

namespace warpsim::ir {
namespace {

/// More instructions than this between two stores are taken to be a loop or a call that stays.
constexpr std::uint32_t kLongestGap = 64;

bool is_global_store(const Site& site) { return site.space == Space::kGlobal && site.op == Operation::kStore; }

}  // namespace

bool ClusteringStream::suits(const Program& program) {
  if (program.kernel.unrolled) return false;
  unsigned stores = 0;
  for (const Step& step : program.steps) {
    if (is_request(step.code) && is_global_store(program.kernel.launch.sites[step.site]))
      stores += program.graph.blocks[program.node(step).block].nest.depth > 0 ? 2 : 1;
  }
  return stores > 1;
}

void ClusteringStream::advance(unsigned warp, Burst& burst) {
  KernelStream::advance(warp, burst);
  std::optional<unsigned> next_store;
  std::uint32_t next_store_was = 0;
  for (auto index = static_cast<unsigned>(burst.requests().size()); index-- > 0;) {
    const Site& site = sites_[burst.requests()[index].site];
    if (site.space != Space::kGlobal) continue;
    const std::uint32_t was = burst.issued_after(index);
    if (is_global_store(site) && next_store && next_store_was - was <= kLongestGap) burst.hold_back(index, *next_store);
    next_store = is_global_store(site) ? std::optional(index) : std::nullopt;
    next_store_was = was;
  }
}

}  // namespace warpsim::ir
