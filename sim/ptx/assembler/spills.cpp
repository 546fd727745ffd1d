// Register spills, which exist only in the machine code.
//
// ptxas charges a spill to the line of some instruction near it, which it may have moved out of a loop or into one. So
// the instructions of each machine block vote for the block of PTX that runs as often, and its spills go there.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "sim/ptx/assembler/passes.hpp"

namespace warpsim::ptx {
namespace {

using ir::Op;

constexpr unsigned kFrameAlignment = 16;

/// The code from each target of a backward branch to the last such branch.
class Loops {
 public:
  void add(std::size_t branch, std::size_t target) {
    if (target < branch) ends_[target] = std::max(ends_[target], branch);
  }

  /// The starts of the loops around a position, outermost first.
  [[nodiscard]] std::vector<std::size_t> around(std::size_t position) const {
    std::vector<std::size_t> starts;
    for (const auto& [start, end] : ends_) {
      if (start <= position && position <= end) starts.push_back(start);
    }
    return starts;
  }

 private:
  std::map<std::size_t, std::size_t> ends_;
};

struct Spill {
  Operation op = Operation::kLoad;
  unsigned width = 4;
  std::uint64_t offset = 0;  ///< Among the spills. The frames of functions overlap the kernel's here.
  bool last_use = false;     ///< LDL.LU, after which the caches need not keep it.
};
/// By the step that they go before.
using Spills = std::map<std::size_t, std::vector<Spill>>;

class SpillPlacer {
 public:
  SpillPlacer(const Program& program, const Listing& listing)
      : steps_(program.steps),
        listing_(listing),
        first_offset_(program.array_bytes / kFrameAlignment * kFrameAlignment) {
    std::vector<std::size_t> labels(program.kernel.labels, steps_.size());
    for (std::size_t i = 0, block = 0; i < steps_.size(); ++i) {
      const Step& step = steps_[i];
      if (step.is(Op::kLabel)) labels[static_cast<std::size_t>(step.code.label)] = i, ++block;
      blocks_.push_back(block);
      if (step.is(Op::kBranch)) loops_.add(i, labels[static_cast<std::size_t>(step.code.label)]), ++block;
      if (!step.is(Op::kLabel) && (i == 0 || steps_[i - 1].line != step.line)) places_[step.line].push_back(i);
    }
  }

  Spills place() {
    for (const Routine& routine : listing_.machine().routines) place_routine(routine);
    return std::move(spills_);
  }

 private:
  using Block = std::span<const MachineInstruction>;

  void place_routine(const Routine& routine) {
    Loops loops;
    std::set<std::size_t> starts{0, routine.code.size()};
    for (std::size_t i = 0; i < routine.code.size(); ++i) {
      const MachineInstruction& instruction = routine.code[i];
      if (instruction.target) loops.add(i, *instruction.target), starts.insert(*instruction.target);
      if (instruction.target || instruction.family() == "EXIT") starts.insert(i + 1);
    }
    const bool kernel = &routine == listing_.machine().routines.data();
    for (auto start = starts.begin(); std::next(start) != starts.end(); ++start) {
      const Block block = Block(routine.code).subspan(*start, *std::next(start) - *start);
      if (std::ranges::none_of(block, [&](const auto& instruction) { return listing_.is_spill(instruction); }))
        continue;
      // A function's code stands for each inlined copy of it, whatever loops its callers add.
      for (std::size_t copy = 0; copy < (kernel ? 1 : inlined_copies(block)); ++copy) {
        place_block(block, copy, kernel ? std::optional(loops.around(*start).size()) : std::nullopt);
      }
    }
  }

  [[nodiscard]] std::size_t inlined_copies(Block block) const {
    std::size_t copies = 0;
    for (const MachineInstruction& instruction : block) {
      if (const auto found = places_.find(instruction.line); found != places_.end())
        copies = std::max(copies, found->second.size());
    }
    return copies;
  }

  /// The step that an instruction came from, or the one before the loop that it has been taken out of.
  [[nodiscard]] std::optional<std::size_t> step_of(const MachineInstruction& instruction, std::size_t copy,
                                                   std::optional<std::size_t> depth) const {
    const auto found = places_.find(instruction.line);
    if (found == places_.end() || copy >= found->second.size()) return std::nullopt;
    const std::size_t step = found->second[copy];
    const std::vector<std::size_t> loops = loops_.around(step);
    if (!depth || loops.size() <= *depth) return step;
    return loops[*depth] == 0 ? 0 : loops[*depth] - 1;
  }

  void place_block(Block block, std::size_t copy, std::optional<std::size_t> depth) {
    std::vector<std::optional<std::size_t>> origins;
    // By loop depth first: an instruction from outside a loop says nothing about code inside it.
    std::map<std::size_t, std::pair<std::size_t, unsigned>> votes;
    for (const MachineInstruction& instruction : block) {
      const std::optional<std::size_t> step = origins.emplace_back(step_of(instruction, copy, depth));
      if (!step) continue;
      auto& [step_depth, count] = votes[blocks_[*step]];
      step_depth = depth ? loops_.around(*step).size() : 0;
      count += instruction.guarded || listing_.is_spill(instruction) ? 0 : 1;
    }
    const auto winner = std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; });
    const auto in_winner = [&](std::optional<std::size_t> step) { return step && blocks_[*step] == winner->first; };
    std::size_t anchor = votes.empty() ? 0 : **std::ranges::find_if(origins, in_winner);

    const unsigned iterations = depth.value_or(0) > 0 ? iterations_in(block) : 1;
    std::array<unsigned, 2> seen{};
    std::vector<Spill> in_order;
    std::vector<std::size_t> anchors;
    for (std::size_t i = 0; i < block.size(); ++i) {
      const MachineInstruction& instruction = block[i];
      if (in_winner(origins[i])) anchor = *origins[i];
      if (!listing_.is_spill(instruction)) continue;
      const bool load = instruction.is(Space::kLocal, Operation::kLoad);
      if (seen[load ? 1 : 0]++ % iterations != 0) continue;
      const Spill spill{load ? Operation::kLoad : Operation::kStore, instruction.width(),
                        *instruction.frame_offset - (depth ? first_offset_ : 0),
                        instruction.opcode.find(".LU") != std::string::npos};
      if (instruction.guarded && origins[i] && !in_winner(origins[i])) {
        spills_[*origins[i]].push_back(spill);
      } else {
        in_order.push_back(spill);
        anchors.push_back(anchor);
      }
    }
    // ptxas reorders the block's instructions, but a slot's spills and restores make sense only in its order.
    std::ranges::sort(anchors);
    for (std::size_t i = 0; i < anchors.size(); ++i) spills_[anchors[i]].push_back(in_order[i]);
  }

  /// How many iterations of the PTX's loop a machine block holds.
  [[nodiscard]] unsigned iterations_in(Block block) const {
    std::map<std::uint32_t, unsigned> by_line;
    for (const MachineInstruction& instruction : block) {
      if (marks_a_copy(instruction) && !listing_.is_spill(instruction)) ++by_line[instruction.line];
    }
    std::vector<unsigned> counts;
    counts.reserve(by_line.size());
    for (const auto& [line, count] : by_line) counts.push_back(count);
    std::ranges::sort(counts);
    return counts.empty() ? 1 : counts[(counts.size() - 1) / 2];
  }

  const std::vector<Step>& steps_;
  const Listing& listing_;
  std::uint64_t first_offset_;  ///< Where the spills start in the kernel's frame.
  Loops loops_;
  std::vector<std::size_t> blocks_;
  std::map<std::uint32_t, std::vector<std::size_t>> places_;  ///< The first step of each copy of a line.
  Spills spills_;
};

/// Each spill instruction once, at the start.
Spills static_spills(const Resources& resources, std::uint64_t array_bytes) {
  const std::uint64_t words =
      std::max<std::uint64_t>((std::max(resources.frame_bytes, array_bytes) - array_bytes) / 4, 1);
  Spills spills;
  const auto add = [&](Operation op, std::uint64_t bytes) {
    for (std::uint64_t i = 0; i < bytes / 4; ++i) spills[0].push_back({op, 4, i % words * 4});
  };
  add(Operation::kStore, resources.spill_store_bytes);
  add(Operation::kLoad, resources.spill_load_bytes);
  return spills;
}

void insert_spills(Program& program, const Spills& spills) {
  std::uint64_t end = 0;
  for (const auto& [step, list] : spills) {
    for (const Spill& spill : list) end = std::max(end, spill.offset + spill.width);
  }
  const ir::BufferId frame = program.kernel.add_buffer(
      {.allocation = {.name = "register spills", .space = Space::kLocal, .bytes = end}}, kFrameAlignment);

  std::vector<Step> steps;
  Emitter out(program.kernel, steps);
  for (std::size_t i = 0; i < program.steps.size(); ++i) {
    if (const auto here = spills.find(i); here != spills.end()) {
      out.imitate(program.steps[i]);
      for (const Spill& spill : here->second) {
        const bool load = spill.op == Operation::kLoad;
        Step& step = out.emit(load ? Op::kLoad : Op::kStore, ir::Type::kU32, {}, {frame});
        step.code.guard.reset();
        step.code.access = {.space = Space::kLocal, .buffer = frame, .offset = static_cast<std::int64_t>(spill.offset)};
        step.code.text = load ? "spill load (estimated)" : "spill store (estimated)";
        step.code.weight = 1;
        step.counted = {.op = spill.op,
                        .width = spill.width,
                        .cache = spill.last_use ? CacheOperator::kStreaming : CacheOperator::kDefault,
                        .spill = true};
        step.fixed = true;
      }
    }
    steps.push_back(std::move(program.steps[i]));
  }
  program.steps = std::move(steps);
}

}  // namespace

void place_spills(Program& program, const Listing& listing) {
  const std::optional<Resources>& resources = listing.machine().resources;
  if (!resources || resources->spill_store_bytes + resources->spill_load_bytes == 0) return;
  insert_spills(program, listing.available() ? SpillPlacer(program, listing).place()
                                             : static_spills(*resources, program.array_bytes));

  const std::string size =
      fmt::format("Registers spill: ptxas reports {} bytes of spill stores and {} of loads in a thread's code.",
                  resources->spill_store_bytes, resources->spill_load_bytes);
  program.kernel.launch.notes.push_back(
      listing.available()
          ? size + " Their traffic is an estimate: each is counted as often as the loop that nvdisasm shows it in."
          : fmt::format("{} Their traffic is an estimate and a lower bound: each is counted once, because {}.", size,
                        listing.machine().missing));
}

}  // namespace warpsim::ptx
