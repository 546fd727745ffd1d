#include "sim/kernel/compile/program.hpp"

#include <utility>

#include "sim/kernel/compile/assemble.hpp"
#include "sim/kernel/compile/counters.hpp"
#include "sim/kernel/compile/plain_loops.hpp"
#include "sim/kernel/compile/translate.hpp"
#include "sim/kernel/compile/unread_stores.hpp"
#include "sim/kernel/compile/waits.hpp"

namespace warpsim::ir {

Program compile(Kernel kernel, Bounds bounds, Keep keep) {
  Program program{.kernel = std::move(kernel), .bounds = bounds};
  Graph& graph = program.graph = translate(program.kernel, bounds);
  if (program.kernel.unrolled) hoist_loads(graph, program.kernel);
  place_waits(graph, program.kernel.unrolled);
  cut_endless_loops(graph);
  program.needs = prune(graph, program.kernel, keep);
  program.checks_barriers = checks_barriers(graph, program.kernel);
  fuse_comparisons(graph);
  find_counters(graph);
  const Prologues prologues = schedule(graph);
  assemble(program, prologues, assign_slots(graph));
  find_plain_loops(program);
  mark_unread_stores(program);
  return program;
}

}  // namespace warpsim::ir
