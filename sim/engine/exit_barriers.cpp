#include "sim/engine/exit_barriers.hpp"

#include "sim/engine/topology.hpp"

namespace warpsim {
namespace {

/// Consecutive granules go round all slices. Each round starts at another, so that large strides use them all too.
unsigned slice_of(Address address, unsigned slices) {
  const std::uint64_t granule = address / kSliceGranule;
  return (granule + scatter(granule / slices, slices)) % slices;
}

}  // namespace

ExitBarriers::ExitBarriers(const LaunchContext& context, const Ledger& ledger, const SectoredCache& l2)
    : context_(context),
      ledger_(ledger),
      l2_(l2),
      sms_(context.gpu.l2.barrier_sectors > 0 ? context.gpu.sm.count : 0) {}

void ExitBarriers::note(unsigned sm, Delivery sent) {
  UsedSlices& used = sms_[sm];
  for (const std::span<Packet> stretch : sent) {
    for (const Packet& packet : stretch) {
      // Constants reach L2 through the GPC's cache, as instructions do.
      if (context_.paths[ledger_.row(packet.row).site].route != Route::kConstantCache)
        used.which.set(slice_of(l2_.address_of(packet.tag()), context_.gpu.l2.slices));
    }
  }
  used.count = static_cast<unsigned>(used.which.count());
}

std::uint64_t ExitBarriers::lookups() const {
  std::uint64_t slices = 0;
  for (const UsedSlices& used : sms_) slices += used.count;
  return slices * context_.gpu.l2.barrier_sectors;
}

}  // namespace warpsim
