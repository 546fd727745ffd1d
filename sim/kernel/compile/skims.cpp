#include "sim/kernel/compile/skims.hpp"

#include <algorithm>

namespace warpsim::ir {
namespace {

Step jump_to(Index target) { return {.code = Code::kJump, .targets = {target}}; }

}  // namespace

std::optional<Skim> SkimMaker::make(Index header, const std::vector<Index>& phis) {
  const std::vector<bool> needed = needed_by(header, phis);
  const auto counts_votes = [&](const Step& step) { return step.code == Code::kBarrierCount && needed[step.node]; };
  if (std::ranges::any_of(program_.steps, counts_votes)) return std::nullopt;

  Skim skim{.code = program_.graph.blocks[header].nest.depth, .inputs = inputs_of(header, needed)};
  for (const Index phi : phis) skim.outputs.push_back(program_.refs[phi].slot);
  code_.resize(std::max<std::size_t>(code_.size(), skim.code + 1));
  if (code_[skim.code].empty()) code_[skim.code] = program_.steps;
  reduce(header, needed, code_[skim.code]);
  return skim;
}

std::vector<bool> SkimMaker::needed_by(Index header, const std::vector<Index>& phis) const {
  const Graph& graph = program_.graph;
  std::vector<bool> given(dependences_.needs().size());
  for (Index id = 0; id < graph.nodes.size(); ++id) {
    const Node& node = graph.nodes[id];
    given[id] = !graph.in_loop(node.block, header) || (node.code == Code::kBranch && staying_side(node.block, header));
  }
  std::vector<bool> needed = given;
  mark_reachable(dependences_.needs(), phis, needed);
  for (const Loop& inner : program_.loops) {
    if (inner.counters.empty() || given[inner.test] || !needed[inner.test]) continue;
    for (const Step& counter : inner.counters) mark_reachable(dependences_.needs(), {counter.node}, needed);
  }
  needed.resize(graph.nodes.size());
  for (Index id = 0; id < needed.size(); ++id) needed[id] = needed[id] && !given[id];
  return needed;
}

std::optional<std::vector<Ref>> SkimMaker::inputs_of(Index header, const std::vector<bool>& needed) const {
  const Graph& graph = program_.graph;
  std::vector<Ref> inputs;
  for (Index id = 0; id < needed.size(); ++id) {
    const Node& node = graph.nodes[id];
    if (!needed[id]) continue;
    if (node.code > Code::kKeep && has_result(node.code)) return std::nullopt;
    const auto note = [&](Index input) {
      if (!needed[input]) inputs.push_back(program_.refs[input]);
    };
    if (node.code == Code::kPhi && node.block == header) {
      // Of what it is given, only the value from the latest trip counts.
      inputs.push_back(program_.refs[id]);
      note(graph.from_last_trip(id));
    } else {
      node.for_each_input(note);
    }
  }
  return inputs;
}

void SkimMaker::reduce(Index header, const std::vector<bool>& needed, std::vector<Step>& steps) const {
  const auto repeats = [&](const Step& step) {
    return step.code == Code::kRepeat && program_.loops[step.node].header == header;
  };
  const auto repeat = static_cast<Index>(std::ranges::find_if(steps, repeats) - steps.begin());
  steps[repeat].weight = 0;
  for (Index at = repeat, next_kept = repeat; at-- > program_.starts[header];) {
    Step& step = steps[at];
    step.weight = 0;
    if (step.code == Code::kBranch) {
      const Index block = program_.node(step).block;
      if (const std::optional<unsigned> side = staying_side(block, header)) {
        step = jump_to(step.targets.at(*side));
      } else if (!needed[step.node]) {
        step = jump_to(program_.starts[dependences_.rejoins_at(block)]);
      }
    } else if (step.code < Code::kBranch && step.node != kNone && !needed[step.node]) {
      step = jump_to(next_kept);
      continue;
    } else if (is_request(step.code)) {
      // A read needs its request only for the check of its addresses.
      step.code = Code::kCheckAddress;
      step.form = Form::kAny;
    }
    next_kept = at;
    if (has_result(step.code) && step.node != kNone) ++steps[repeat].constant;
  }
}

std::optional<unsigned> SkimMaker::staying_side(Index block, Index header) const {
  const std::vector<Index>& next = program_.graph.blocks[block].next;
  const auto stays = [&](Index to) { return program_.graph.in_loop(to, header); };
  if (std::ranges::all_of(next, stays)) return std::nullopt;
  return stays(next[0]) ? 0 : 1;
}

}  // namespace warpsim::ir
