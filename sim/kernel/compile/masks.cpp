#include "sim/kernel/compile/masks.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace warpsim::ir {
namespace {

constexpr bool picks_one(Code code) { return code == Code::kMinimum || code == Code::kMaximum; }
constexpr bool compares(Code code) { return code == Code::kCompare || code == Code::kBranch || picks_one(code); }

class MaskFinder {
 public:
  MaskFinder(const Program& program, Index header, const std::vector<Index>& inductions)
      : program_(program), graph_(program.graph), header_(header), moves_(graph_.nodes.size()) {
    for (const Index phi : inductions) moves_[phi] = true;
    for (Index id = 0; id < moves_.size(); ++id) {
      const Code code = graph_.nodes[id].code;
      if (code == Code::kSum || code == Code::kKeep || code == Code::kMultiply || picks_one(code))
        moves_[id] = moves_with_inputs(id);
    }
  }

  Masks take() {
    const std::vector<bool> decides = find_deciding();
    std::vector<bool> needed(decides.size());
    for (auto id = static_cast<Index>(needed.size()); id-- > 0;) {
      const Node& node = graph_.nodes[id];
      needed[id] = needed[id] || (decides[id] && compares(node.code) && moves_with_inputs(id));
      if (needed[id] && node.code != Code::kPhi)
        node.for_each_input([&](Index input) { needed[input] = moves_[input]; });
    }
    for (Index id = 0; id < needed.size(); ++id) {
      if (needed[id]) add(id);
    }
    return std::move(masks_);
  }

 private:
  [[nodiscard]] bool is_inside(Index id) const { return graph_.in_loop(graph_.nodes[id].block, header_); }

  [[nodiscard]] bool moves_with_inputs(Index id) const {
    if (!is_inside(id)) return false;
    unsigned moving = 0, unknown = 0;
    graph_.nodes[id].for_each_input([&](Index input) {
      moving += moves_[input] ? 1 : 0;
      unknown += !moves_[input] && is_inside(input) ? 1 : 0;
    });
    return unknown == 0 && (graph_.nodes[id].code == Code::kMultiply ? moving == 1 : moving > 0);
  }

  /// The loop's requests, the branches that stay in it, and the arithmetic that they need.
  [[nodiscard]] std::vector<bool> find_deciding() const {
    std::vector<bool> decides(moves_.size());
    const auto stays = [&](Index next) { return graph_.in_loop(next, header_); };
    for (const Step& step : program_.steps) {
      if (is_request(step.code) || step.code == Code::kBranch)
        decides[step.node] =
            is_request(step.code) || std::ranges::all_of(graph_.blocks[program_.node(step).block].next, stays);
    }
    for (auto id = static_cast<Index>(decides.size()); id-- > 0;) {
      decides[id] = decides[id] && is_inside(id);
      if (decides[id] && graph_.nodes[id].code != Code::kPhi)
        graph_.nodes[id].for_each_input([&](Index input) { decides[input] = true; });
    }
    return decides;
  }

  void add(Index id) {
    const Node& node = graph_.nodes[id];
    if (node.code == Code::kKeep) {
      places_[id] = place_of(node.operands[0]);
      return;
    }
    MaskNode made{.code = node.code == Code::kBranch ? Code::kCompare : node.code, .type = node.type, .sum = node.sum};
    if (node.code == Code::kPhi) {
      const Node& next = graph_.nodes[graph_.from_last_trip(id)];
      made = {.code = Code::kPhi, .type = next.type, .ref = program_.refs[id], .sum = next.sum};
      std::erase(made.sum.terms, Term{id, 1});
    } else if (node.code != Code::kSum) {
      made.operands = {place_of(node.operands[0]), place_of(node.operands[1])};
    }
    for (Term& term : made.sum.terms) term.node = place_of(term.node);
    places_[id] = static_cast<Index>(masks_.size());
    masks_.push_back(std::move(made));
  }

  /// One that has no place yet is from outside the loop. The loop uses it, so it keeps its slot from trip to trip.
  Index place_of(Index id) {
    const auto [place, is_new] = places_.try_emplace(id, static_cast<Index>(masks_.size()));
    if (is_new) masks_.push_back({.ref = program_.refs[id]});
    return place->second;
  }

  const Program& program_;
  const Graph& graph_;
  Index header_;
  std::vector<bool> moves_;  ///< By node.
  Masks masks_;
  std::map<Index, Index> places_;
};

}  // namespace

Masks find_masks(const Program& program, Index header, const std::vector<Index>& inductions) {
  return MaskFinder(program, header, inductions).take();
}

}  // namespace warpsim::ir
