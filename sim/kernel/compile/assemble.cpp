// Lanes that have diverged run the lowest step first, so the layout decides where they meet. Blocks keep their loop
// order, and every back edge of a loop goes through one Code::kRepeat after its last block, where its lanes gather.
#include "sim/kernel/compile/assemble.hpp"

#include <algorithm>
#include <utility>

#include "sim/kernel/compile/dependences.hpp"

namespace warpsim::ir {
namespace {

struct Move {
  Index to = 0;
  Ref from;
};

void choose_form(Step& step) {
  if (step.code == Code::kSum && step.type == Type::kS64 && step.terms_used == 1 && step.scales[0] == 1 &&
      step.terms[0] == Ref{kWarpBank, step.result}) {
    step.form = Form::kIncrement;
  }
  if (step.code != Code::kRequest || step.guarded || step.checked) return;
  std::array<Ref, Sum::kMaxTerms> terms{{{kThreadBank}, {kBlockBank}}};
  std::array<std::uint64_t, Sum::kMaxTerms> scales{};
  for (std::size_t at = 0; at < step.terms_used; ++at) {
    const std::size_t bank = step.terms.at(at).bank;
    if (std::exchange(scales.at(bank), step.scales.at(at)) != 0) return;
    terms.at(bank) = step.terms.at(at);
  }
  step.terms = terms;
  step.scales = scales;
  step.terms_used = scales[kWarpBank] != 0 ? 3 : 2;
  step.form = scales[kWarpBank] != 0 ? Form::kMovingRequest : Form::kFixedRequest;
}

class Assembler {
 public:
  Assembler(Program& program, const Slots& slots)
      : program_(program), graph_(program.graph), slots_(slots), refs_(program.refs) {
    refs_.resize(graph_.nodes.size());
    program.slots = {1, 1, slots.count};
    for (Index id = 0; id < refs_.size(); ++id) {
      if (slots.of[id] != kNone) refs_[id] = {kWarpBank, slots.of[id]};
    }
  }

  std::vector<Step> prologue(const std::vector<Index>& nodes, Bank bank) {
    std::vector<Step> steps;
    for (const Index id : nodes) {
      refs_[id] = {bank, program_.slots[bank]++};
      steps.push_back(step_of(id));
    }
    return steps;
  }

  void lay_out() {
    const auto blocks = static_cast<Index>(graph_.blocks.size());
    labels_.resize(2 * blocks);
    for (Index at = 0; at < blocks; ++at) {
      labels_[at].live = labels_[repeat_label(at)].live = live_at(at);
      for (const Index next : graph_.blocks[at].next) ++labels_[label_of(at, next)].uses;
    }
    for (Index at = 0; at < blocks; ++at) {
      if (labels_[repeat_label(at)].uses > 0) ++labels_[at].uses;
      if (!graph_.blocks[at].body.empty()) emit_block(at);
      for (Index loop = graph_.blocks[at].nest.loop; loop != kNone && graph_.blocks[loop].nest.last == at;
           loop = graph_.blocks[loop].nest.outer) {
        if (labels_[repeat_label(loop)].uses > 0) emit_repeat(loop);
      }
    }
    for (Index at = 0; at < blocks; ++at) program_.starts.push_back(labels_[at].step);
    program_.live.resize(program_.steps.size());
    for (const Target& label : labels_) program_.live[label.step] |= label.uses > 0 ? label.live : 0;
    for (Step& step : program_.steps) {
      for (Index& target : step.targets) target = labels_[target].step;
    }
  }

 private:
  struct Target {
    Index step = 0, uses = 0;
    SlotSet live = 0;
  };

  [[nodiscard]] Index repeat_label(Index header) const { return static_cast<Index>(graph_.blocks.size()) + header; }
  [[nodiscard]] Index label_of(Index from, Index to) const { return to <= from ? repeat_label(to) : to; }

  [[nodiscard]] SlotSet live_at(Index block) const {
    SlotSet live = 0;
    for (const Index id : slots_.live[block]) live |= slot_bit(slots_.of[id]);
    return live;
  }

  [[nodiscard]] Step step_of(Index id) const {
    const Node& node = graph_.nodes[id];
    Step step{.code = node.code == Code::kKeep ? Code::kMove : node.code,
              .type = node.type,
              .compare = node.compare,
              .width = node.width,
              .guarded = node.guard != kNone,
              .checked = node.checked,
              .slow = node.slow,
              .one_of_many = node.one_of_many,
              .weight = node.weight,
              .result = refs_[id].slot,
              .site = node.site,
              .constant = node.sum.constant,
              .node = id};
    step.terms_used = static_cast<std::uint8_t>(node.sum.terms.size());
    for (std::size_t at = 0; at < node.sum.terms.size(); ++at) {
      step.terms.at(at) = refs_[node.sum.terms[at].node];
      step.scales.at(at) = node.sum.terms[at].scale;
    }
    for (std::size_t at = 0; at < node.operands.size(); ++at) step.operands.at(at) = refs_[node.operands[at]];
    if (step.guarded) step.guard = refs_[node.guard];

    step.first = ~Address{0};
    if (node.code == Code::kSum) {
      step.first = static_cast<std::uint64_t>(Range::of(node.type).low);
      step.span = static_cast<std::uint64_t>(Range::of(node.type).high) - step.first;
    } else if (node.buffers.only()) {
      const Allocation& allocation = program_.kernel.buffer(*node.buffers.only()).allocation;
      if (allocation.bytes >= node.width) {
        step.first = allocation.base;
        step.span = allocation.bytes - node.width;
      }
    }
    return step;
  }

  void emit(Step step) {
    step.weight += std::exchange(spare_weight_, 0);
    choose_form(step);
    program_.steps.push_back(step);
  }

  /// Lanes can only meet where several edges do, so any other jump to the next step is left out.
  void place(Index label) {
    std::vector<Step>& steps = program_.steps;
    if (labels_[label].uses == 1 && !steps.empty() && steps.back().code == Code::kJump &&
        steps.back().targets[0] == label) {
      spare_weight_ += steps.back().weight;
      steps.pop_back();
    }
    labels_[label].step = static_cast<Index>(steps.size());
  }

  [[nodiscard]] std::vector<Move> moves_on(Index from, Index to) const {
    std::vector<Move> moves;
    for (const Index phi : graph_.blocks[to].phis) {
      const Ref source = refs_[graph_.incoming(phi, from)];
      if (source != refs_[phi]) moves.push_back({slots_.of[phi], source});
    }
    return moves;
  }

  /// The moves happen as if all at once; a cycle goes through a spare slot.
  void emit_moves(std::vector<Move> moves) {
    const auto emit_move = [&](Move move) { emit({.code = Code::kMove, .result = move.to, .operands = {move.from}}); };
    while (!moves.empty()) {
      const auto free = std::ranges::find_if(moves, [&](const Move& move) {
        return std::ranges::count(moves, Ref{kWarpBank, move.to}, &Move::from) == 0;
      });
      if (free != moves.end()) {
        emit_move(*free);
        moves.erase(free);
        continue;
      }
      const Ref saved{kWarpBank, moves.front().to};
      program_.slots[kWarpBank] = slots_.count + 1;
      emit_move({slots_.count, saved});
      for (Move& move : moves) move.from = move.from == saved ? Ref{kWarpBank, slots_.count} : move.from;
    }
  }

  void emit_block(Index at) {
    const Block& block = graph_.blocks[at];
    place(at);
    for (const Index id : block.body) {
      if (id != block.body.back() && graph_.nodes[id].code != Code::kCounter) emit(step_of(id));
    }
    Step last = step_of(block.body.back());
    for (std::size_t side = 0; side < block.next.size(); ++side) last.targets.at(side) = label_of(at, block.next[side]);
    if (block.next.size() == 1) emit_moves(moves_on(at, block.next[0]));
    emit(last);
    if (block.next.size() == 2) emit_edges(at);
  }

  /// A branch's moves get code of their own.
  void emit_edges(Index at) {
    const std::size_t branch = program_.steps.size() - 1;
    for (const std::size_t side : {0U, 1U}) {
      const Index to = graph_.blocks[at].next[side];
      const std::vector<Move> moves = moves_on(at, to);
      if (moves.empty()) continue;
      Target edge{static_cast<Index>(program_.steps.size()), 1, live_at(to)};
      for (const Move& move : moves) edge.live |= move.from.bank == kWarpBank ? slot_bit(move.from.slot) : 0;
      program_.steps[branch].targets.at(side) = static_cast<Index>(labels_.size());
      labels_.push_back(edge);
      emit_moves(moves);
      emit({.code = Code::kJump, .targets = {label_of(at, to)}});
    }
  }

  void emit_repeat(Index header) {
    place(repeat_label(header));
    const Loop& loop = program_.loops.emplace_back(describe_loop(header));
    program_.polls |= loop.polls;
    emit({.code = Code::kRepeat,
          .slow = loop.polls,
          .node = static_cast<Index>(program_.loops.size() - 1),
          .targets = {header}});
  }

  [[nodiscard]] Loop describe_loop(Index header) const {
    Loop loop{.header = header};
    for (const Index id : slots_.live[header]) {
      if (id < program_.needs.nodes && program_.needs.steers[id]) loop.steering.push_back(slots_.of[id]);
    }
    std::uint32_t weight = 0, branches = 0;
    bool idle = graph_.blocks[header].phis.size() == 1;
    for (Index at = header; at <= graph_.blocks[header].nest.last; ++at) {
      const Block& block = graph_.blocks[at];
      for (const Index id : block.body) {
        const Node& node = graph_.nodes[id];
        const bool changing = reads_memory(node.code) && !(node.buffers & program_.needs.written).empty();
        if (((changing && node.space != Space::kLocal) || node.code == Code::kBarrierCount) &&
            program_.needs.steers[id]) {
          loop.polls = true;
          loop.locks |= node.code == Code::kAtomic;
        }
        if (node.code == Code::kCounter && at == header) loop.counters.push_back(step_of(id));
        idle &= is_pure(node.code) || node.code >= Code::kCounter;
        weight += node.weight;
      }
      if (std::ranges::any_of(block.next, [&](Index next) { return !graph_.in_loop(next, header); })) {
        loop.test = block.body.back();
      }
      branches += block.next.size() == 2 ? 1 : 0;
      if (std::ranges::count(block.next, header) == 0) continue;
      loop.back_edge = graph_.nodes[block.body.back()].instruction;
      if (idle) loop.counter_type = graph_.nodes[graph_.incoming(graph_.blocks[header].phis[0], at)].type;
    }
    if (!loop.counters.empty() && idle && branches == 1) loop.idle_weight = weight;
    return loop;
  }

  Program& program_;
  const Graph& graph_;
  const Slots& slots_;
  std::vector<Ref>& refs_;
  std::vector<Target> labels_;  ///< For each block, then each loop's repeat, then each edge with moves.
  std::uint32_t spare_weight_ = 0;
};

}  // namespace

void assemble(Program& program, const Prologues& prologues, const Slots& slots) {
  Assembler assembler(program, slots);
  program.thread_prologue = assembler.prologue(prologues.by_thread, kThreadBank);
  program.block_prologue = assembler.prologue(prologues.by_block, kBlockBank);
  assembler.lay_out();
}

}  // namespace warpsim::ir
