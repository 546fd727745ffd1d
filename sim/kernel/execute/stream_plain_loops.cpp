// The stream's short way through a PlainLoop. It leaves everything as the loop's steps would.
#include <algorithm>

#include "sim/kernel/execute/stream.hpp"

namespace warpsim::ir {
namespace {

/// Whether the burst ends in a whole trip, whose requests and counters can be moved on by adding to their bases.
bool ends_in_regular_trip(const PlainLoop& loop, const Banks& banks, const Burst& burst) {
  const auto affine = [](const Request& request) { return request.lanes == nullptr; };
  const auto linear = [&](const PlainLoop::Rising& increment) { return banks[increment.ref].linear(); };
  return burst.requests().size() >= loop.requests.size() &&
         std::ranges::all_of(burst.requests().last(loop.requests.size()), affine) &&
         std::ranges::all_of(loop.increments, linear);
}

/// How many more trips, up to `most`, all lanes make and the burst has room for.
unsigned trips_to_copy(const PlainLoop& loop, const Banks& banks, const Burst& burst, unsigned most) {
  const auto& [left, right] = loop.tested;
  if (!banks[left.ref].uniform() || !banks[right.ref].uniform()) return 0;
  std::uint64_t a = banks[left.ref].base, b = banks[right.ref].base;
  unsigned trips = 0;
  for (std::size_t size = burst.requests().size(); trips < most; ++trips) {
    a += left.gain;
    b += right.gain;
    size += loop.requests.size();
    if (size > Burst::kCapacity || (order_of(a, b, loop.type) & loop.goes_on) == 0) break;
  }
  return trips;
}

}  // namespace

void KernelStream::copy_trips(const Step& wait, Warp& warp, Burst& burst) const {
  const PlainLoop& loop = program_.plain_loops[wait.result];
  if (guidance_ || warp.lanes.held() != 0 || !ends_in_regular_trip(loop, warp.banks, burst)) return;
  const unsigned most = std::min<unsigned>(wait.constant - warp.waits_skipped, warp.trips_to_look) - 1;
  const unsigned trips = trips_to_copy(loop, warp.banks, burst, most);

  const Request* earlier = burst.requests().last(loop.requests.size()).data();
  std::uint32_t instructions = burst.instructions;
  for (unsigned trip = 0; trip < trips; ++trip) {
    for (const PlainLoop::Move& move : loop.requests) {
      burst.instructions = instructions += move.instructions;
      burst.add({earlier->site, earlier->mask, earlier->base + move.bytes, earlier->stride});
      ++earlier;
    }
    instructions += wait.weight;
  }
  burst.instructions = instructions;
  for (const PlainLoop::Rising& increment : loop.increments)
    warp.slots[increment.ref.slot].base += trips * increment.gain;
  warp.waits_skipped += trips;
  warp.trips_to_look -= trips;
}

}  // namespace warpsim::ir
