#include "sim/kernel/compile/unread_stores.hpp"

#include <map>

namespace warpsim::ir {

void mark_unread_stores(Program& program) {
  if (program.bounds != Bounds::kError) return;
  std::vector<Site>& sites = program.kernel.launch.sites;
  BufferSet read;
  std::map<Index, BufferSet> written;  // by site
  for (const Step& step : program.steps) {
    if (!is_request(step.code)) continue;
    const Site& site = sites[step.site];
    if (address_space(site.space) != Space::kGlobal) continue;
    // Only an access to one known buffer is kept within it.
    const BufferSet buffers = program.node(step).buffers;
    if (!buffers.only()) return;
    (site.op == Operation::kStore ? written[step.site] : read) |= buffers;
  }
  for (const auto& [site, buffers] : written) sites[site].unread = (buffers & read).empty();
}

}  // namespace warpsim::ir
