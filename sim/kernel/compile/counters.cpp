#include "sim/kernel/compile/counters.hpp"

#include <algorithm>
#include <optional>

#include "sim/kernel/compile/algebra.hpp"

namespace warpsim::ir {
namespace {

/// The blocks that leave the loop, if every trip passes each of them once; else none.
std::vector<Index> regular_exits(const Graph& graph, Index header) {
  std::vector<Index> exits;
  unsigned latches = 0;
  Index furthest = header;  // that an earlier block of the loop leads to
  for (Index at = header; at <= graph.blocks[header].nest.last; ++at) {
    const Block& block = graph.blocks[at];
    if (!block.body.empty() && block.next.empty()) return {};
    const bool always_passed = furthest <= at && latches == 0 && block.nest.loop == header;
    for (const Index next : block.next) {
      if (graph.in_loop(next, header)) {
        latches += next == header ? 1 : 0;
        furthest = std::max(furthest, next);
      } else if (always_passed) {
        exits.push_back(at);
      } else {
        return {};
      }
    }
  }
  return latches == 1 ? exits : std::vector<Index>{};
}

/// What `value` adds to `phi`, if that is the same on every trip.
std::optional<Sum> added_to(const Graph& graph, Index value, Index phi) {
  if (value == phi) return Sum{};
  Sum added = graph.nodes[value].sum;
  if (graph.nodes[value].code != Code::kSum || std::erase(added.terms, Term{phi, 1}) != 1) return std::nullopt;
  const auto invariant = [&](const Term& term) { return graph.invariant(term.node, graph.nodes[phi].block); };
  return std::ranges::all_of(added.terms, invariant) ? std::optional(added) : std::nullopt;
}

/// The comparisons that must all hold for the loop to go on, as nodes like those of a branch.
std::vector<Node> conditions_to_stay(const Graph& graph, Index header, Index exit) {
  constexpr std::size_t kMostConditions = 16;
  bool stays_if_true = graph.in_loop(graph.blocks[exit].next[0], header);
  std::vector<Node> conditions{graph.nodes[graph.blocks[exit].body.back()]};
  if (graph.nodes[conditions[0].operands[1]].range == Range::point(0) && conditions[0].compare == kNotEqual &&
      graph.nodes[conditions[0].operands[0]].range == Range::of(Type::kPred)) {
    conditions = {graph.nodes[conditions[0].operands[0]]};
  }
  if (conditions[0].code == Code::kXor && graph.nodes[conditions[0].operands[1]].range == Range::point(1)) {
    conditions = {graph.nodes[conditions[0].operands[0]]};
    stays_if_true = !stays_if_true;
  }
  for (std::size_t at = 0; at < conditions.size();) {
    if (conditions[at].code == Code::kCompare || conditions[at].code == Code::kBranch) {
      if (!stays_if_true) conditions[at].compare = opposite(conditions[at].compare);
      ++at;
    } else if (conditions[at].code == (stays_if_true ? Code::kAnd : Code::kOr) && conditions.size() < kMostConditions) {
      conditions.push_back(graph.nodes[conditions[at].operands[1]]);
      conditions[at] = graph.nodes[conditions[at].operands[0]];
    } else {
      return {};
    }
  }
  return conditions;
}

std::optional<Node> counter_of(Graph& graph, Index header, const Node& condition) {
  Index tested = condition.operands[0], bound = condition.operands[1];
  std::uint8_t comparison = condition.compare;
  if (graph.invariant(tested, header)) {
    std::swap(tested, bound);
    comparison = mirrored(comparison);
  }
  if (!graph.invariant(bound, header)) return std::nullopt;

  for (const Index phi : graph.blocks[header].phis) {
    const Index next = graph.from_last_trip(phi);
    const std::optional<Sum> step = added_to(graph, next, phi), lead = added_to(graph, tested, phi);
    if (!step || !lead) continue;
    const Type kept = graph.nodes[next].type, compared = tested == phi ? kept : graph.nodes[tested].type;
    if (bits_of(kept) < 32 || bits_of(compared) != bits_of(kept)) continue;

    Node counter{.code = Code::kCounter,
                 .type = bits_of(kept) == 64 ? condition.type : compared,
                 .compare = comparison,
                 .sum = *step,
                 .operands = {phi, bound},
                 .block = header};
    if (tested != next) counter.operands.push_back(Algebra(graph).node(*lead));
    return counter;
  }
  return std::nullopt;
}

/// None unless they decide every way out.
std::vector<Node> counters_of(Graph& graph, Index header) {
  std::vector<Node> counters;
  for (const Index exit : regular_exits(graph, header)) {
    const std::vector<Node> conditions = conditions_to_stay(graph, header, exit);
    if (conditions.empty()) return {};
    for (const Node& condition : conditions) {
      std::optional<Node> counter = counter_of(graph, header, condition);
      if (!counter) return {};
      counters.push_back(std::move(*counter));
    }
  }
  return counters;
}

}  // namespace

void fuse_comparisons(Graph& graph) {
  for (const Block& block : graph.blocks) {
    if (block.next.size() < 2) continue;
    Node& branch = graph.nodes[block.body.back()];
    const Node& test = graph.nodes[branch.operands[0]];
    const bool hoisted = block.nest.loop != kNone && graph.invariant(branch.operands[0], block.nest.loop);
    if (test.code != Code::kCompare || test.variation != kByAnything || hoisted) continue;
    branch.type = test.type;
    branch.compare = test.compare;
    branch.operands = test.operands;
  }
}

void find_counters(Graph& graph) {
  for (Index header = 0; header < graph.blocks.size(); ++header) {
    if (graph.blocks[header].nest.loop != header) continue;
    std::vector<Node> counters = counters_of(graph, header);
    std::vector<Index>& body = graph.blocks[header].body;
    for (Node& counter : counters) body.insert(body.begin(), graph.add(std::move(counter)));
  }
}

}  // namespace warpsim::ir
