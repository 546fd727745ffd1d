#include "sim/engine/first_wave.hpp"

#include <algorithm>

#include "sim/engine/topology.hpp"

namespace warpsim {
namespace {

using Sms = std::vector<unsigned>;

/// Those that take part in a round of only so many blocks, in order.
Sms spread_evenly(const Sms& singletons, const std::vector<Sms>& gpcs, std::size_t blocks) {
  Sms chosen = singletons;
  for (const unsigned in_pair : {0U, 1U}) {
    for (std::size_t place = in_pair; place < gpcs.back().size(); place += 2) {
      for (const Sms& gpc : gpcs) {
        if (place < gpc.size()) chosen.push_back(gpc[place]);
      }
    }
  }
  chosen.resize(blocks);
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace

std::vector<unsigned> place_first_wave(const Gpu& gpu, std::uint64_t blocks) {
  // After their first turn, the singletons wait for one GPC fewer.
  constexpr std::size_t kGpcsBetweenTurns = 6;
  const Topology topology(gpu);
  std::vector<Sms> gpcs(topology.gpcs());
  for (unsigned sm = 0; sm < gpu.sm.count; ++sm) gpcs[topology.gpc_of(sm)].push_back(sm);
  Sms singletons;
  if (Sms& first = gpcs.front(); gpu.sm.singletons < first.size()) {
    singletons.assign(first.begin(), first.begin() + gpu.sm.singletons);
    first.erase(first.begin(), first.begin() + gpu.sm.singletons);
  }

  Sms order;
  const auto deal = [&](const Sms& sms) { order.insert(order.end(), sms.begin(), sms.end()); };
  const std::uint64_t rounds = blocks / gpu.sm.count;
  const std::size_t between = std::min(kGpcsBetweenTurns, gpcs.size());
  for (std::uint64_t turn = 0, singleton_turns = 0; turn < rounds * gpcs.size(); ++turn) {
    if (singleton_turns < rounds && turn + 1 >= singleton_turns * between) {
      deal(singletons);
      ++singleton_turns;
    }
    deal(gpcs[turn % gpcs.size()]);
  }
  deal(spread_evenly(singletons, gpcs, blocks % gpu.sm.count));
  return order;
}

}  // namespace warpsim
