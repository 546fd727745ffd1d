// Swapping x and y moves threads between warps. So a block is first recorded whole, and each new warp then takes, for
// every lane, the same execution of the same site from the old warp that had its thread.
#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "sim/analysis/rewrite.hpp"
#include "sim/analysis/wrapped_workload.hpp"
#include "sim/core/error.hpp"

namespace warpsim::analysis {
namespace {

/// All that one warp of the original block did.
class WarpRecord {
 public:
  struct Issue {
    std::uint32_t site = 0, execution = 0, after_instructions = 0;
    LaneMask mask = 0;
    Lanes addresses{};
  };
  struct Stretch {
    std::size_t end = 0;  ///< In `issues`.
    std::uint32_t instructions = 0;
    Stop stop = Stop::kExit;
    Barrier barrier;
  };

  void add(const Burst& burst) {
    for (unsigned index = 0; index < burst.requests().size(); ++index) {
      const Request& request = burst.requests()[index];
      std::vector<std::size_t>& executions = by_site_[request.site];
      Issue issue{request.site, static_cast<std::uint32_t>(executions.size()), burst.issued_after(index), request.mask};
      issue.addresses = request.addresses();
      executions.push_back(issues.size());
      issues.push_back(issue);
    }
    stretches.push_back({issues.size(), burst.instructions, burst.stop, burst.barrier});
  }

  [[nodiscard]] bool ended() const { return !stretches.empty() && stretches.back().stop == Stop::kExit; }

  /// This warp's counterpart of another's issue; null if it has none.
  [[nodiscard]] const Issue* same_as(const Issue& other) const {
    const auto site = by_site_.find(other.site);
    return site != by_site_.end() && other.execution < site->second.size() ? &issues[site->second[other.execution]]
                                                                           : nullptr;
  }

  std::vector<Issue> issues;
  std::vector<Stretch> stretches;

 private:
  std::map<std::uint32_t, std::vector<std::size_t>> by_site_;
};

class SwappedStream : public WrappedStream {
 public:
  /// `block` is the original shape.
  SwappedStream(std::unique_ptr<BlockStream> inner, Dim3 block)
      : WrappedStream(std::move(inner)), warps_(divide_up(block.count(), kWarpSize)) {
    const Dim3 swapped{block.y, block.x, block.z};
    for (unsigned thread = 0; thread < block.count(); ++thread) {
      const Dim3 at = swapped.position_of(thread);
      const auto old_thread = static_cast<unsigned>(block.index_of({at.y, at.x, at.z}));
      NewWarp& warp = warps_[thread / kWarpSize];
      warp.lanes_by_old_warp[old_thread / kWarpSize] |= LaneMask{1} << thread % kWarpSize;
      warp.old_lanes[thread % kWarpSize] = old_thread % kWarpSize;
    }
  }

  void start(std::uint64_t block) override {
    record(block);
    for (NewWarp& warp : warps_) {
      warp.next_stretch = warp.next_issue = 0;
      warp.leader = nullptr;
      for (const auto& [old_warp, lanes] : warp.lanes_by_old_warp) {
        const WarpRecord& old = records_[old_warp];
        if (warp.leader == nullptr || old.issues.size() > warp.leader->issues.size()) warp.leader = &old;
      }
    }
  }

  void advance(unsigned index, Burst& burst) override {
    NewWarp& warp = warps_[index];
    const WarpRecord::Stretch& stretch = warp.leader->stretches[warp.next_stretch++];
    while (warp.next_issue < stretch.end) add_regrouped(warp, warp.leader->issues[warp.next_issue++], burst);
    burst.instructions = stretch.instructions;
    burst.stop = stretch.stop;
    burst.barrier = stretch.barrier;
  }

 private:
  struct NewWarp {
    std::map<unsigned, LaneMask> lanes_by_old_warp;
    std::array<unsigned, kWarpSize> old_lanes{};
    const WarpRecord* leader = nullptr;  ///< The busiest of those old warps, whose order it follows.
    std::size_t next_stretch = 0, next_issue = 0;
  };

  /// The warps take turns from barrier to barrier, so that each sees what the others left in shared memory.
  void record(std::uint64_t block) {
    records_.assign(warps_.size(), {});
    inner().start(block);
    while (!std::ranges::all_of(records_, &WarpRecord::ended)) {
      for (unsigned warp = 0; warp < records_.size(); ++warp) {
        while (!records_[warp].ended()) {
          original_.clear();
          inner().advance(warp, original_);
          records_[warp].add(original_);
          if (original_.stop == Stop::kBarrier) break;
        }
      }
    }
  }

  void add_regrouped(const NewWarp& warp, const WarpRecord::Issue& issue, Burst& burst) const {
    Lanes& addresses = *burst.allocate_lanes() = {};
    LaneMask mask = 0;
    for (const auto& [old_warp, lanes] : warp.lanes_by_old_warp) {
      const WarpRecord::Issue* const old = records_[old_warp].same_as(issue);
      if (old == nullptr) continue;
      for_each_bit(lanes, [&](unsigned lane) {
        mask |= (old->mask >> warp.old_lanes[lane] & 1) << lane;
        addresses[lane] = old->addresses[warp.old_lanes[lane]];
      });
    }
    burst.instructions = issue.after_instructions;
    burst.add({.site = issue.site, .mask = mask, .lanes = &addresses});
  }

  std::vector<NewWarp> warps_;
  std::vector<WarpRecord> records_;
  Burst original_;
};

}  // namespace

std::unique_ptr<Workload> with_threads_swapped(const Workload& workload) {
  Launch launch = workload.launch();
  const Dim3 block = launch.block;
  std::swap(launch.block.x, launch.block.y);
  return std::make_unique<WrappedWorkload>(
      workload, std::move(launch), [block](std::unique_ptr<BlockStream> stream, bool communicates) {
        if (communicates) throw InputError("a block that waits for others cannot be recorded on its own");
        return std::make_unique<SwappedStream>(std::move(stream), block);
      });
}

}  // namespace warpsim::analysis
