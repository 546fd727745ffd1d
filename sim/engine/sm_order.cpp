#include "sim/engine/sm_order.hpp"

#include <algorithm>

#include "sim/engine/topology.hpp"

namespace warpsim {
namespace {

using Sms = std::vector<unsigned>;

struct SmGroups {
  Sms singletons;
  std::vector<Sms> gpcs;  ///< Without the singletons. The last is the largest.

  explicit SmGroups(const Gpu& gpu) {
    const Topology topology(gpu);
    gpcs.resize(topology.gpcs());
    for (unsigned sm = 0; sm < gpu.sm.count; ++sm) gpcs[topology.gpc_of(sm)].push_back(sm);
    if (Sms& first = gpcs.front(); gpu.sm.singletons < first.size()) {
      singletons.assign(first.begin(), first.begin() + gpu.sm.singletons);
      first.erase(first.begin(), first.begin() + gpu.sm.singletons);
    }
  }
};

/// Those that take part in a round of only so many blocks, in order.
Sms spread_evenly(const SmGroups& groups, std::size_t blocks) {
  Sms chosen = groups.singletons;
  for (const unsigned in_pair : {0U, 1U}) {
    for (std::size_t place = in_pair; place < groups.gpcs.back().size(); place += 2) {
      for (const Sms& gpc : groups.gpcs) {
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
  const SmGroups groups(gpu);
  const std::vector<Sms>& gpcs = groups.gpcs;

  Sms order;
  const auto deal = [&](const Sms& sms) { order.insert(order.end(), sms.begin(), sms.end()); };
  const std::uint64_t rounds = blocks / gpu.sm.count;
  const std::size_t between = std::min(kGpcsBetweenTurns, gpcs.size());
  for (std::uint64_t turn = 0, singleton_turns = 0; turn < rounds * gpcs.size(); ++turn) {
    if (singleton_turns < rounds && turn + 1 >= singleton_turns * between) {
      deal(groups.singletons);
      ++singleton_turns;
    }
    deal(gpcs[turn % gpcs.size()]);
  }
  deal(spread_evenly(groups, blocks % gpu.sm.count));
  return order;
}

std::vector<unsigned> sms_by_id(const Gpu& gpu) {
  const SmGroups groups(gpu);
  Sms sms;
  for (std::size_t pair = 0; pair < groups.gpcs.back().size(); pair += 2) {
    for (const Sms& gpc : groups.gpcs) {
      for (std::size_t place = pair; place < std::min(pair + 2, gpc.size()); ++place) sms.push_back(gpc[place]);
    }
  }
  sms.insert(sms.end(), groups.singletons.begin(), groups.singletons.end());
  return sms;
}

}  // namespace warpsim
