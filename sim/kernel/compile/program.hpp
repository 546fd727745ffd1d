// A kernel as the executor runs it: steps with their operands already located.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/kernel/compile/graph.hpp"
#include "sim/kernel/compile/prune.hpp"
#include "sim/kernel/kernel.hpp"
#include "sim/kernel/options.hpp"

namespace warpsim::ir {

/// Where values are kept: in a table for the whole launch, with the resident block, or with the warp.
enum Bank : std::uint8_t { kThreadBank, kBlockBank, kWarpBank };

/// By default the thread bank's first slot, which holds 0, as the block bank's does.
struct Ref {
  std::uint32_t bank = kThreadBank;
  std::uint32_t slot = 0;
  friend bool operator==(Ref, Ref) = default;
};

/// A bit for each slot of a warp, modulo 32.
using SlotSet = std::uint32_t;
constexpr SlotSet slot_bit(Index slot) { return SlotSet{1} << slot % 32; }

/// The commonest steps, in a form that takes less work.
enum class Form : std::uint8_t {
  kAny,
  kFixedRequest,   ///< Unguarded and unchecked, with a term from the thread bank and then one from the block bank.
  kMovingRequest,  ///< The same, and then one from the warp bank.
  kIncrement,      ///< Adds the constant to its own slot, in 64 bits.
  kPlainLoop,      ///< The wait of a PlainLoop, whose index is the step's `result`.
};

/// The fields mean what a Node's do.
struct alignas(32) Step {
  Code code = Code::kJump;
  Type type = Type::kS64;
  std::uint8_t compare = 0, width = 0;
  bool guarded = false, checked = false, slow = false, one_of_many = false;
  std::uint32_t weight = 0;
  Index result = 0;  ///< A slot in the bank of the code that the step belongs to.
  Index site = kNone;

  Form form = Form::kAny;
  std::uint8_t terms_used = Sum::kMaxTerms;  ///< The others have a scale of 0.
  std::array<Ref, Sum::kMaxTerms> terms{};
  std::array<std::uint64_t, Sum::kMaxTerms> scales{};
  std::uint64_t constant = 0;

  std::array<Ref, 4> operands{};
  Ref guard;
  Index node = kNone;              ///< For Code::kRepeat, an index in Program::loops.
  std::array<Index, 2> targets{};  ///< In Program::steps.
  /// From `first` to `first + span` lie the values of a sum's type, or addresses that are sure to be in bounds.
  Address first = 0;
  std::uint64_t span = 0;
};

struct Loop {
  Index header = 0;
  const Instruction* back_edge = nullptr;
  Index test = kNone;           ///< The node of a branch that leaves it.
  std::vector<Index> steering;  ///< The slots at the header that decide every later branch, together with memory.
  bool polls = false;           ///< It may be waiting for another thread.
  bool locks = false;           ///< It polls with an atomic, so the thread that it waits for may be in the same warp.
  std::vector<Step> counters;   ///< See counters.hpp.
  /// If a trip does nothing but count: the instructions of one, and the type in which the counter is kept.
  std::optional<std::uint32_t> idle_weight;
  Type counter_type = Type::kS64;
};

/// A loop that is, in this order: a branch that leaves it, requests that have a Form, a wait that not every trip makes,
/// increments, and its repeat. One trip's requests can be copied from the last one's.
struct PlainLoop {
  struct Rising {
    Ref ref;
    std::uint64_t gain = 0;  ///< In each trip.
  };
  struct Move {
    std::uint64_t bytes = 0;         ///< From where the request was in the last trip.
    std::uint32_t instructions = 0;  ///< Since the request or wait before it.
  };

  Type type = Type::kS64;
  std::uint8_t goes_on = 0;  ///< The orders of the tested values that start another trip.
  std::array<Rising, 2> tested{};
  std::vector<Move> requests;
  std::vector<Rising> increments;
};

struct Program {
  Kernel kernel;
  Bounds bounds = Bounds::kError;
  Graph graph;  ///< For what is seldom needed.
  Needs needs;

  std::vector<Step> thread_prologue, block_prologue, steps;
  std::array<Index, 3> slots{};  ///< By Bank.
  std::vector<SlotSet> live;     ///< For each step that a branch leads to.
  std::vector<Index> starts;     ///< For each block, its first step.
  std::vector<Ref> refs;         ///< For each node, where its value is.
  std::vector<Loop> loops;
  std::vector<PlainLoop> plain_loops;
  bool polls = false;  ///< Whether any loop does.
  bool checks_barriers = false;

  [[nodiscard]] const Node& node(const Step& step) const { return graph.nodes[step.node]; }
};

/// All the passes, in order. The program points into its kernel's code, so it may be moved but not copied.
Program compile(Kernel kernel, Bounds bounds, Keep keep);

}  // namespace warpsim::ir
