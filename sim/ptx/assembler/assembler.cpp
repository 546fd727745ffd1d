#include "sim/ptx/assembler/assembler.hpp"

#include "sim/ptx/assembler/passes.hpp"

namespace warpsim::ptx {

void predict_machine_code(Program& program, const MachineCode& machine, unsigned compute_capability, bool optimised) {
  const Listing listing(machine, program);
  if (optimised) remove_dead_loads(program);
  place_spills(program, listing);
  if (optimised) {
    unroll_loops(program, listing);
    merge_accesses(program, listing);
    hoist_loads(program);
    cluster_stores(program);
  }
  rewrite_atomics(program, listing, compute_capability, optimised);
}

}  // namespace warpsim::ptx
