// What the sum over a grid knows of its blocks.
#pragma once

#include <cstdint>
#include <functional>

#include "sim/core/thread_team.hpp"
#include "sim/core/units.hpp"
#include "sim/engine/sampling/numbers/counts.hpp"

namespace warpsim::sampling {

struct GridCounters {
  /// Work is always shared among so many counters, so that the result does not depend on the number of threads.
  static constexpr unsigned kCounters = 16;

  Dim3 grid;
  /// The result is valid until that counter's next call. Different counters may be used at once.
  std::function<const Counts&(unsigned counter, Dim3 block)> count;
  ThreadTeam& team;

  /// Calls `task(counter, index)` for each index below `tasks`, on all threads.
  void share(std::uint64_t tasks, const std::function<void(unsigned, std::uint64_t)>& task) const {
    team.for_each(kCounters, [&](std::size_t counter, unsigned /*member*/) {
      for (std::uint64_t index = counter; index < tasks; index += kCounters)
        task(static_cast<unsigned>(counter), index);
    });
  }
};

}  // namespace warpsim::sampling
