#include "sim/kernel/compile/waits.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace warpsim::ir {
namespace {

/// nvcc's usual factor for a loop of unknown length.
constexpr std::uint64_t kUnrolling = 4;

/// The greatest of `value` over the nodes that `node` reads or waits for, leaving out back edges.
Index greatest_input(const Graph& graph, Index id, const std::vector<Index>& value) {
  Index greatest = 0;
  const auto visit = [&](Index input) { greatest = std::max(greatest, input < id ? value[input] : 0); };
  graph.nodes[id].for_each_input(visit);
  std::ranges::for_each(graph.nodes[id].awaits, visit);
  return greatest;
}

enum class Mobility : std::uint8_t { kFree, kLoad, kStore, kFence };

Mobility mobility_of(const Node& node, const Kernel& kernel) {
  if (node.code == Code::kOpaque) return Mobility::kFree;
  if (node.code == Code::kRead) return Mobility::kLoad;
  if (node.code == Code::kWrite) return Mobility::kStore;
  if (!is_request(node.code)) return Mobility::kFence;
  const Site& site = kernel.launch.sites[node.site];
  if (site.op == Operation::kStore) return Mobility::kStore;
  if (site.op != Operation::kLoad || site.cache == CacheOperator::kVolatile) return Mobility::kFence;
  return site.cache == CacheOperator::kReadOnly || site.space == Space::kTexture ? Mobility::kFree : Mobility::kLoad;
}

/// Numbers the places in the code from 1, and follows the loads in flight from one to the next.
class WaitPlanner {
 public:
  WaitPlanner(const Graph& graph, bool unrolled)
      : graph_(graph),
        unrolled_(unrolled),
        place_(graph.nodes.size()),
        carries_(graph.blocks.size()),
        carried_(graph.nodes.size()) {
    Index place = 0;
    for (const Block& block : graph.blocks) {
      starts_.push_back(++place);
      for (const Index id : block.body) place_[id] = ++place;
    }
    plan();  // The first time, to find the loops that carry loads from one trip to the next.
    plan();
  }

  /// One time in how many the warp waits before a node; 0 for never.
  [[nodiscard]] std::uint64_t period(Index id) const { return periods_[id]; }

 private:
  void find_newest_loads() {
    newest_.assign(graph_.nodes.size(), 0);
    for (Index id = 0; id < graph_.nodes.size(); ++id) {
      const Node& node = graph_.nodes[id];
      newest_[id] = node.slow ? place_[id] : greatest_input(graph_, id, newest_);
      if (carried_[id]) newest_[id] = starts_[node.block];
    }
  }

  /// `oldest` is the place of the oldest load in flight, or kNone. Returns the same after the block.
  Index plan_block(Index at, Index oldest) {
    const Block& block = graph_.blocks[at];
    for (const Index id : block.body) {
      const Node& node = graph_.nodes[id];
      const bool acts = is_request(node.code) || node.code == Code::kBranch || node.code == Code::kBarrierVote;
      bool waits = acts && greatest_input(graph_, id, newest_) >= oldest;
      if (id == block.body.back() && unrolled_ && !ends_kernel(block)) {
        waits |= std::ranges::any_of(block.consumed, [&](Index value) { return newest_[value] >= oldest; });
      }
      if (waits) {
        periods_[id] = 1;
        oldest = kNone;
      }
      if (node.slow) oldest = std::min(oldest, place_[id]);
    }
    return oldest;
  }

  [[nodiscard]] bool ends_kernel(const Block& block) const {
    return block.next.empty() || (block.next.size() == 1 && graph_.blocks[block.next[0]].next.empty());
  }

  void carry_round(Index latch, Index header, Index oldest) {
    std::uint64_t& period = periods_[graph_.blocks[latch].body.back()];
    if (!unrolled_ && period == 0) period = kUnrolling;
    carries_[header] = true;
    for (const Index phi : graph_.blocks[header].phis) {
      if (newest_[graph_.incoming(phi, latch)] >= std::max(oldest, starts_[header])) carried_[phi] = true;
    }
  }

  void plan() {
    find_newest_loads();
    periods_.assign(graph_.nodes.size(), 0);
    std::vector<Index> oldest(graph_.blocks.size(), kNone);
    for (Index at = 0; at < graph_.blocks.size(); ++at) {
      const Index left = plan_block(at, std::min(oldest[at], carries_[at] ? starts_[at] : kNone));
      for (const Index next : graph_.blocks[at].next) {
        if (next > at) oldest[next] = std::min(oldest[next], left);
        if (next <= at && left != kNone && has_load(next, at)) carry_round(at, next, left);
      }
    }
  }

  [[nodiscard]] bool has_load(Index first, Index last) const {
    return std::any_of(graph_.blocks.begin() + first, graph_.blocks.begin() + last + 1, [&](const Block& block) {
      return std::ranges::any_of(block.body, [&](Index id) { return graph_.nodes[id].slow; });
    });
  }

  const Graph& graph_;
  bool unrolled_;
  std::vector<Index> place_, starts_;
  std::vector<Index> newest_;            ///< For each value, the place of the last load that it needs; 0 for none.
  std::vector<bool> carries_, carried_;  ///< Headers, and their phis, that a load reaches by a back edge.
  std::vector<std::uint64_t> periods_;
};

}  // namespace

void hoist_loads(Graph& graph, const Kernel& kernel) {
  // A node's round is the number of loads that must come back, one after another, before it can issue.
  std::vector<Index> round(graph.nodes.size()), ready(graph.nodes.size());
  std::array<Index, 4> last_store{};
  Index last = 0, last_fence = 0;
  for (Index id = 0; id < graph.nodes.size(); ++id) {
    const Node& node = graph.nodes[id];
    round[id] = greatest_input(graph, id, ready);
    if (node.block != kNone && node.code != Code::kPhi) {
      const Mobility mobility = mobility_of(node, kernel);
      Index& stored = last_store.at(static_cast<std::size_t>(node.space));
      round[id] = std::max({round[id], last_fence, mobility == Mobility::kLoad ? stored : 0});
      if (mobility >= Mobility::kStore) round[id] = std::max(round[id], last);
      if (mobility == Mobility::kStore) stored = round[id];
      if (mobility == Mobility::kFence) last_fence = round[id];
      last = std::max(last, round[id]);
    }
    ready[id] = round[id] + (node.slow ? 1 : 0);
    if (node.code >= Code::kBranch) last_fence = ++last;
  }
  for (Block& block : graph.blocks) std::ranges::stable_sort(block.body, {}, [&](Index id) { return round[id]; });
}

void place_waits(Graph& graph, bool unrolled) {
  const WaitPlanner planner(graph, unrolled);
  for (Index at = 0; at < graph.blocks.size(); ++at) {
    for (const Index id : std::exchange(graph.blocks[at].body, {})) {
      if (planner.period(id) != 0) {
        graph.blocks[at].body.push_back(graph.add({.code = Code::kWait, .sum = {planner.period(id), {}}, .block = at}));
      }
      graph.blocks[at].body.push_back(id);
    }
  }
}

}  // namespace warpsim::ir
