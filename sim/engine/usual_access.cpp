// The ways of usual requests through L1 and on to the port. They are taken only where has_wide_vectors().
#include <array>

#include "sim/core/instruction_set.hpp"
#include "sim/engine/sm_caches.hpp"

namespace warpsim {

WARPSIM_WIDE_VECTORS std::uint32_t SmCaches::fetch_one(const Channel& channel, Issuer& issuer, Cycle now,
                                                       std::uint64_t line, SectorMask sectors) {
  Flight flight{channel, *worker_, issuer, now};
  return stamp_for(port_.read<true>(flight, line, sectors));
}

WARPSIM_WIDE_VECTORS void SmCaches::write_one(const Channel& channel, Issuer& issuer, Cycle now,
                                              const LineAccess& access, std::uint64_t lines) {
  Flight flight{channel, *worker_, issuer, now};
  SectoredCache l1 = l1_.local_copy<true, kUsualL1>();
  l1.for_each_tag(access, lines, [&](TagAccess part) {
    if (channel.path.unread) part.complete = part.sectors;
    Outcome outcome;
    CrossbarPort::Link link(write_tag<true>(flight, l1, part, outcome));
    outcome.add_to(*channel.traffic);
    port_.write<true>(flight, access, lines, link);
  });
}

WARPSIM_WIDE_VECTORS void SmCaches::read_many(const Flight& flight, Accesses accesses, std::uint64_t lines) {
  flight.worker.next_tags.step();
  SectoredCache l1 = l1_.local_copy<true, kUsualL1>();
  Outcome outcome;
  std::array<Miss, kWarpSize> misses;
  Miss* end = misses.data();
  for (const LineAccess& access : accesses) {
    l1.for_each_tag(access, lines, [&](const TagAccess& part) {
      read_tag<true>(flight, l1, part, outcome, [&](Miss miss) { *end++ = miss; });
    });
  }
  finish_read(flight, l1, outcome);
  if (end == misses.data()) return;

  flight.channel.traffic->crossbar_reads += outcome.misses;
  port_.read_all(flight, std::span(misses.data(), end),
                 [this](const Miss& miss, Cycle arrival) { *miss.stamp = stamp_for(arrival); });
}

WARPSIM_WIDE_VECTORS void SmCaches::write_many(const Flight& flight, Accesses accesses, std::uint64_t lines) {
  flight.worker.next_tags.step();
  SectoredCache l1 = l1_.local_copy<true, kUsualL1>();
  Outcome outcome;
  std::array<CrossbarPort::Link, kWarpSize> links;
  CrossbarPort::Link* link = links.data();
  const auto write_tags = [&](bool unread) {
    for (const LineAccess& access : accesses) {
      l1.for_each_tag(access, lines, [&](TagAccess part) {
        if (unread) part.complete = part.sectors;
        *link++ = CrossbarPort::Link(write_tag<true>(flight, l1, part, outcome));
      });
    }
  };
  // Two copies of the loop, one without the byte masks.
  flight.channel.path.unread ? write_tags(true) : write_tags(false);
  outcome.add_to(*flight.channel.traffic);
  for (unsigned step = 0; step < 3; ++step) flight.worker.next_written.step();

  link = links.data();
  CrossbarPort::Writes<true> writes(port_, flight);
  for (const LineAccess& access : accesses) writes.send(access, lines, *link++);
  writes.finish();
}

}  // namespace warpsim
