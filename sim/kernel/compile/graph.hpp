// A kernel in single-assignment form, on which the passes work. Pure nodes belong to no block until they are scheduled.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/kernel/compile/buffer_set.hpp"
#include "sim/kernel/compile/code.hpp"
#include "sim/kernel/compile/flow.hpp"
#include "sim/kernel/compile/range.hpp"

namespace warpsim::ir {

struct Term {
  Index node = 0;
  std::uint64_t scale = 1;
  friend bool operator==(Term, Term) = default;
};

/// A constant plus scaled nodes, modulo 2^64. Index arithmetic is kept in this form, in which it cancels and combines.
struct Sum {
  /// The most that a node's own sum may have.
  static constexpr std::size_t kMaxTerms = 3;

  std::uint64_t constant = 0;
  std::vector<Term> terms;

  static Sum of(Index node) { return {0, {{node, 1}}}; }
  [[nodiscard]] bool is_constant() const { return terms.empty(); }
  [[nodiscard]] bool is(std::uint64_t value) const { return terms.empty() && constant == value; }
  /// The node that it equals, or kNone.
  [[nodiscard]] Index node() const {
    return constant == 0 && terms.size() == 1 && terms[0].scale == 1 ? terms[0].node : kNone;
  }
  friend bool operator==(const Sum&, const Sum&) = default;
};

/// What a value can differ by, as bits. It decides how often the value is computed.
enum Variation : std::uint8_t {
  kFixed = 0,
  kByThread = 1,  ///< Once for the launch, for each warp of a block.
  kByBlock = 2,   ///< Once for each block.
  kByAnything = kByThread | kByBlock,
};

struct Node {
  Code code = Code::kConstant;
  Type type = Type::kS64;
  std::uint8_t compare = 0;
  Sum sum;
  std::vector<Index> operands;  ///< A phi's are in the order of Block::entries.
  Index guard = kNone;
  const Instruction* instruction = nullptr;

  // What is known of the result, wherever it is computed.
  Range range;
  unsigned trailing_zeros = 0;
  std::uint8_t variation = kByAnything;
  Index birth = kNone;  ///< The newest node with a block that the result depends on, perhaps itself.

  Index block = kNone;
  std::uint32_t weight = 0;    ///< Machine instructions since the node before it in the block.
  std::vector<Index> awaits;   ///< Values that the real instruction needs, although this node does not.
  std::vector<Index> demands;  ///< Effects without which the result would be wrong.

  // For accesses.
  Space space = Space::kGlobal;
  BufferSet buffers;  ///< Those that it may touch.
  Index site = kNone;
  std::uint8_t width = 0;
  bool checked = false;      ///< Its addresses must be checked as it runs.
  bool slow = false;         ///< A request whose result comes back through the caches.
  bool one_of_many = false;  ///< One space's part of a generic access, which does not count if it has no lanes.

  /// Calls `visit(node)` for each value that must be computed before this one runs.
  template <class Visit>
  void for_each_input(Visit&& visit) const {
    for (const Term& term : sum.terms) visit(term.node);
    for (const Index operand : operands) visit(operand);
    if (guard != kNone) visit(guard);
  }
};

struct Block {
  std::vector<Index> phis;
  std::vector<Index> body;  ///< Ends with a branch, jump or exit. Empty if no thread can get here.
  std::vector<Index> next;
  std::vector<Index> entries;   ///< The blocks that led here when the phis were made.
  std::vector<Index> consumed;  ///< Values that its instructions read, whether or not anything needs their results.
  Nest nest;
};

/// Blocks are in loop order. A node comes after its inputs, unless it is a phi of a loop's header.
struct Graph {
  std::vector<Node> nodes;
  std::vector<Block> blocks;

  Index add(Node node) {
    nodes.push_back(std::move(node));
    return static_cast<Index>(nodes.size() - 1);
  }

  [[nodiscard]] Edges successors() const {
    Edges edges;
    for (const Block& block : blocks) edges.push_back(block.next);
    return edges;
  }

  /// The value that `phi` takes on the edge from the block `from`.
  [[nodiscard]] Index incoming(Index phi, Index from) const {
    const std::vector<Index>& entries = blocks[nodes[phi].block].entries;
    return nodes[phi].operands[static_cast<std::size_t>(std::ranges::find(entries, from) - entries.begin())];
  }

  /// The same for the back edge of a header that has only one.
  [[nodiscard]] Index from_last_trip(Index phi) const {
    const Index header = nodes[phi].block;
    return incoming(phi, *std::ranges::find_if(blocks[header].entries, [&](Index from) {
                      return from >= header && std::ranges::count(blocks[from].next, header) > 0;
                    }));
  }

  [[nodiscard]] bool in_loop(Index block, Index loop) const { return block >= loop && block <= blocks[loop].nest.last; }
  /// Whether a value is the same on every trip round `loop`.
  [[nodiscard]] bool invariant(Index node, Index loop) const {
    return nodes[node].birth == kNone || nodes[nodes[node].birth].block < loop;
  }
};

}  // namespace warpsim::ir
