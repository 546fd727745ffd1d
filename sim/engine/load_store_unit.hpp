// Takes one SM's requests: finds their addresses and shapes, counts them, and passes their lines to the caches.
#pragma once

#include <utility>

#include "sim/engine/sm_caches.hpp"

namespace warpsim {

class LoadStoreUnit {
 public:
  LoadStoreUnit(const LaunchContext& context, unsigned sm, const SectoredCache& l2)
      : context_(context), sm_(sm), caches_(context, sm, l2) {}

  SmCaches& caches() { return caches_; }
  [[nodiscard]] const SmCaches& caches() const { return caches_; }

  /// Issues the request at `now`, and returns when the unit can take another.
  Cycle issue(const Request& request, Channel& channel, Issuer& issuer, Worker& worker, Cycle now) {
    if ((channel.path.shortcuts & kDirect) == 0 || request.mask == 0) [[unlikely]]
      return issue_any(request, channel, issuer, worker, now);
    const Address first = request.address(std::countr_zero(request.mask));
    worker.tally.aim(channel, first);
    if (issuer.block <= channel.sample_block) [[unlikely]]
      offer_sample(request, channel, issuer, worker, now);
    PlacedShape placed = worker.shapes.find(channel.path, request, first, channel.shape);
    placed.shape->counts.add_to(*channel.traffic);
    ++worker.requests;
    const Cycle next = now + placed.shape->counts.wavefronts;
    Flight flight{channel, worker, issuer, now};
    if ((channel.path.shortcuts & kUsualLoad) != 0) {
      caches_.read_usual(flight, placed.shape->footprint.lines(), placed.lines);
    } else if ((channel.path.shortcuts & kUsualStore) != 0) {
      caches_.write_usual(flight, placed.shape->footprint.lines(), placed.lines);
    } else {
      access_shape(flight, placed);
    }
    return caches_.port().accepts_from(next);
  }

  /// The time that shared memory has taken since the last call.
  Cycle take_shared_cycles() { return std::exchange(shared_cycles_, 0); }

 private:
  [[gnu::noinline]] Cycle issue_any(const Request& request, Channel& channel, Issuer& issuer, Worker& worker,
                                    Cycle now);

  void pass_on(Flight& flight, PlacedShape placed);
  void access_shape(const Flight& flight, PlacedShape placed) {
    if (flight.channel.path.space == Space::kShared) {
      shared_cycles_ += placed.shape->counts.wavefronts;
    } else {
      access_lines(flight, placed.shape->footprint.lines(), placed.lines);
    }
  }
  void access_lines(const Flight& flight, std::span<const LineAccess> accesses, std::uint64_t lines) {
    if (!context_.counts_only) caches_.access(flight.copy(), accesses, lines);
  }

  void access_local(Flight& flight, const Request& request, const ShapeCache::Entry*& latest);
  void fetch_texels(Flight& flight, const Request& request);
  [[gnu::cold, gnu::noinline]] void offer_sample(const Request& request, Channel& channel, const Issuer& issuer,
                                                 Worker& worker, Cycle now) const;

  [[nodiscard]] const TextureLayout& image_of(const Channel& channel) const;
  [[nodiscard]] Lanes hardware_addresses(const Channel& channel, const Request& request) const;

  const LaunchContext& context_;
  unsigned sm_;
  Cycle shared_cycles_ = 0;
  SmCaches caches_;
};

}  // namespace warpsim
