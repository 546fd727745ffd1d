#include "sim/kernel/compile/leaps.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "sim/kernel/compile/dependences.hpp"

namespace warpsim::ir {
namespace {

/// A read that can give one block other values than the next.
bool reads_data(const Program& program, const Node& node) {
  const auto same_in_all_blocks = [&](Term term) { return program.graph.nodes[term.node].variation <= kByThread; };
  if (!reads_memory(node.code) || std::ranges::all_of(node.sum.terms, same_in_all_blocks)) return false;
  for (Index id = 0; id < program.kernel.buffers.size(); ++id) {
    if (node.buffers.contains(BufferId{id}) && program.kernel.buffers[id].contents.size() > 0) return true;
  }
  return false;
}

/// Data may choose addresses, which a sample of blocks shows well enough, but not how many requests there are.
bool follows_from_index(const Program& program) {
  const auto names_sm = [](const Step& step) {
    return step.code == Code::kSpecial && static_cast<Special>(step.constant) == Special::kSm;
  };
  if (program.needs.communicates || std::ranges::any_of(program.block_prologue, names_sm)) return false;

  std::vector<Index> reads;
  for (const Step& step : program.steps) {
    if (reads_memory(step.code) && reads_data(program, program.node(step))) reads.push_back(step.node);
  }
  const std::vector<bool> by_data = reachable(program.needs.users, reads);
  return std::ranges::none_of(program.steps, [&](const Step& step) {
    if (step.code == Code::kBulkRequest && by_data[program.node(step).operands[0]]) return true;
    return step.code == Code::kBranch ? by_data[step.node]
                                      : is_request(step.code) && step.guarded && by_data[program.node(step).guard];
  });
}

class LoopStudy {
 public:
  LoopStudy(const Program& program, Index header) : program_(program), graph_(program.graph), header_(header) {
    for (const Step& step : program.steps) {
      if (step.code == Code::kRepeat || step.node == kNone) continue;
      if (graph_.in_loop(program.node(step).block, header)) steps_.push_back(&step);
    }
    for (const Index phi : graph_.blocks[header].phis) {
      if (!add_induction(phi)) recurrences_.push_back(phi);
    }
  }

  /// Whether it writes values that are read again.
  [[nodiscard]] bool writes() const {
    return std::ranges::any_of(steps_, [](const Step* step) { return writes_memory(step->code); });
  }
  [[nodiscard]] const std::vector<Induction>& inductions() const { return inductions_; }
  /// The other phis that change.
  [[nodiscard]] const std::vector<Index>& recurrences() const { return recurrences_; }

  [[nodiscard]] Masks masks() const {
    std::vector<Index> phis;
    phis.reserve(added_zeros_.size());
    for (const auto& [phi, zeros] : added_zeros_) phis.push_back(phi);
    return find_masks(program_, header_, phis);
  }

  [[nodiscard]] CountedLoop describe() const {
    const std::vector<unsigned> zeros = zeros_of_changes();
    const std::vector<std::uint64_t> strides = constant_changes();
    const std::vector<bool> affine = find_affine(), scattered = find_scattered();
    // Two buffers may change places in each trip.
    CountedLoop loop{.period = recurrences_.empty() ? 1U : 2U};
    for (const Step* step : steps_) {
      loop.has_barrier = loop.has_barrier || step->code == Code::kBarrier || step->code == Code::kBarrierVote;
      if (!is_request(step->code)) continue;
      // The copies of an unrolled access share a site.
      if (std::ranges::count(loop.sites, step->site) == 0) loop.sites.push_back(step->site);
      const unsigned unchanged = step->code == Code::kImageRequest ? 2 : zeros[step->node];
      // For an address that is not affine it is only a guess, which is about the loop as it was written.
      const unsigned copies = affine[step->node] ? 1 : std::bit_floor(count_copies(program_.node(*step)));
      loop.period = std::max(loop.period, (kLineBytes >> std::min(unchanged, 7U)) / copies);
      const std::uint64_t stride = std::min(strides[step->node], -strides[step->node]);
      loop.creeps = loop.creeps || step->code == Code::kImageRequest || (stride > 0 && stride < kLineBytes);
      loop.scatters = loop.scatters || (program_.node(*step).space == Space::kGlobal && scattered[step->node]);
    }
    return loop;
  }

 private:
  static constexpr unsigned kUnchanging = 64;

  bool add_induction(Index phi) {
    const Index next = graph_.from_last_trip(phi);
    if (next == phi) return true;
    const auto trip = std::ranges::find(steps_, next, &Step::node);
    if (trip == steps_.end() || (*trip)->code != Code::kSum) return false;

    Sum added = graph_.nodes[next].sum;
    const auto own = static_cast<unsigned>(std::ranges::find(added.terms, Term{phi, 1}) - added.terms.begin());
    const auto made_before = [&](Term term) { return !graph_.in_loop(graph_.nodes[term.node].block, header_); };
    if (std::erase(added.terms, Term{phi, 1}) != 1 || !std::ranges::all_of(added.terms, made_before)) return false;

    inductions_.push_back({**trip, own});
    added_constants_[phi] = added.constant;
    added_zeros_[phi] =
        std::min(zeros_in(added.constant), zeros_in(added, [&](Index id) { return graph_.nodes[id].trailing_zeros; }));
    return true;
  }

  /// How many times the loop was unrolled, as far as one of its requests shows.
  [[nodiscard]] unsigned count_copies(const Node& request) const {
    const auto is_copy = [&](const Step* step) {
      const Node& node = program_.node(*step);
      return node.code == request.code && node.buffers == request.buffers &&
             node.instruction->origin == request.instruction->origin && graph_.blocks[node.block].nest.loop == header_;
    };
    if (request.instruction->origin.line == 0) return 1;
    return std::max(static_cast<unsigned>(std::ranges::count_if(steps_, is_copy)), 1U);
  }

  /// For each node, whether every trip adds the same to its value, or to its address.
  [[nodiscard]] std::vector<bool> find_affine() const {
    std::vector<bool> affine(graph_.nodes.size(), true);
    for (Index id = 0; id < affine.size(); ++id) {
      const Node& node = graph_.nodes[id];
      if (!graph_.in_loop(node.block, header_) || added_zeros_.contains(id)) continue;
      if (node.code == Code::kSum || is_request(node.code)) {
        affine[id] = std::ranges::all_of(node.sum.terms, [&](Term term) { return affine[term.node]; });
      } else if (node.code == Code::kMultiply) {
        const Index a = node.operands[0], b = node.operands[1];
        affine[id] = affine[a] && affine[b] && (graph_.invariant(a, header_) || graph_.invariant(b, header_));
      } else {
        affine[id] = node.code == Code::kKeep && affine[node.operands[0]];
      }
    }
    return affine;
  }

  /// For each node, whether its value, or its address, may jump about: it comes from a value with no formula, or from
  /// a counter by way of memory or of an operation that does not keep numbers in order.
  [[nodiscard]] std::vector<bool> find_scattered() const {
    std::vector<bool> moves(graph_.nodes.size()), scattered(graph_.nodes.size());
    for (const Index phi : graph_.blocks[header_].phis) moves[phi] = graph_.from_last_trip(phi) != phi;
    for (const Index phi : recurrences_) scattered[phi] = true;
    for (Index id = 0; id < moves.size(); ++id) {
      const Node& node = graph_.nodes[id];
      const bool disorders = reads_memory(node.code) || node.code == Code::kRemainder || node.code == Code::kAnd ||
                             node.code == Code::kXor || node.code == Code::kEvaluate;
      const auto take_in = [&](Index input) {
        moves[id] = moves[id] || moves[input];
        scattered[id] = scattered[id] || scattered[input] || (disorders && moves[input]);
      };
      for (const Term& term : node.sum.terms) take_in(term.node);
      if (!is_request(node.code)) std::ranges::for_each(node.operands, take_in);
    }
    return scattered;
  }

  static unsigned zeros_in(std::uint64_t value) { return static_cast<unsigned>(std::countr_zero(value)); }

  template <class ZerosOf>
  static unsigned zeros_in(const Sum& sum, ZerosOf zeros_of) {
    unsigned zeros = kUnchanging;
    for (const Term& term : sum.terms) zeros = std::min(zeros, zeros_in(term.scale) + zeros_of(term.node));
    return zeros;
  }

  /// For each node, how many low bits of its value, or of its address, are the same on every trip.
  [[nodiscard]] std::vector<unsigned> zeros_of_changes() const {
    std::vector<unsigned> zeros(graph_.nodes.size(), kUnchanging);
    for (Index id = 0; id < zeros.size(); ++id) {
      const Node& node = graph_.nodes[id];
      if (node.code == Code::kSum || is_request(node.code)) {
        zeros[id] = zeros_in(node.sum, [&](Index term) { return zeros[term]; });
      } else if (node.code == Code::kPhi && node.block == header_) {
        if (added_zeros_.contains(id)) zeros[id] = added_zeros_.at(id);
        if (std::ranges::count(recurrences_, id) > 0) zeros[id] = node.trailing_zeros;
      } else if (node.code == Code::kMultiply) {
        const Index a = node.operands[0], b = node.operands[1];
        zeros[id] = std::min(
            {kUnchanging, zeros[a] + graph_.nodes[b].trailing_zeros, zeros[b] + graph_.nodes[a].trailing_zeros});
      } else {
        const bool passes_on = node.code == Code::kPhi || node.code == Code::kKeep;
        node.for_each_input([&](Index input) {
          if (zeros[input] < kUnchanging)
            zeros[id] = std::min(zeros[id], passes_on ? zeros[input] : node.trailing_zeros);
        });
      }
    }
    return zeros;
  }

  /// For each node, the part of a trip's change to its value, or to its address, that is a known constant.
  [[nodiscard]] std::vector<std::uint64_t> constant_changes() const {
    std::vector<std::uint64_t> changes(graph_.nodes.size());
    for (Index id = 0; id < changes.size(); ++id) {
      const Node& node = graph_.nodes[id];
      if (node.code == Code::kSum || is_request(node.code)) {
        for (const Term& term : node.sum.terms) changes[id] += term.scale * changes[term.node];
      } else if (added_constants_.contains(id)) {
        changes[id] = added_constants_.at(id);
      } else if (node.code == Code::kPhi || node.code == Code::kKeep) {
        node.for_each_input([&](Index input) { changes[id] = std::max(changes[id], changes[input]); });
      }
    }
    return changes;
  }

  const Program& program_;
  const Graph& graph_;
  Index header_;
  std::vector<const Step*> steps_;
  std::vector<Induction> inductions_;
  std::vector<Index> recurrences_;
  std::map<Index, unsigned> added_zeros_;           ///< By phi: the trailing zeros of what a trip adds to it.
  std::map<Index, std::uint64_t> added_constants_;  ///< By phi: the constant part of that.
};

}  // namespace

Step Induction::after(std::uint64_t trips) const {
  Step leap = trip;
  leap.constant *= trips;
  for (std::uint64_t& scale : leap.scales) scale *= trips;
  leap.scales[term] = 1;
  return leap;
}

Leaps find_leaps(const Program& program) {
  Leaps leaps;
  if (!follows_from_index(program)) return leaps;
  leaps.outline.blocks = BlockWork::kComputed;
  leaps.numbers.resize(program.loops.size());

  std::vector<Index> headers;
  std::optional<SkimMaker> skims;
  // The program lists a loop after those inside it.
  for (std::size_t index = program.loops.size(); index-- > 0;) {
    const Loop& loop = program.loops[index];
    if (loop.counters.empty() || loop.polls) continue;
    const Index header = loop.header;
    const LoopStudy study(program, header);
    if (study.writes()) continue;
    Carried carried{study.inductions()};
    if (!study.recurrences().empty()) {
      if (!skims) skims.emplace(program, leaps.skim_code);
      carried.skim = skims->make(header, study.recurrences());
      if (!carried.skim) continue;
    }

    CountedLoop& counted = leaps.outline.loops.emplace_back(study.describe());
    for (unsigned outer = 0; outer < headers.size(); ++outer) {
      if (program.graph.in_loop(header, headers[outer])) counted.outer = outer;
    }
    leaps.numbers[index] = static_cast<unsigned>(headers.size());
    leaps.carried.push_back(std::move(carried));
    leaps.masks.push_back(study.masks());
    headers.push_back(header);
  }
  return leaps;
}

}  // namespace warpsim::ir
