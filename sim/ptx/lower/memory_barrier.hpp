// An mbarrier in shared memory, as cuda::barrier uses. Only its values are modelled, not its own traffic.
#pragma once

#include "sim/ptx/lower/lowering.hpp"

namespace warpsim::ptx {

/// A phase is over when all of its arrivals are in and no bytes are expected. Everything is done under the statement's
/// guard. Counts are kU32.
class MemoryBarrier {
 public:
  MemoryBarrier(Lowering& out, const Operand& address) : out_(out), place_(shared_place_of(out, address)) {
    place_.access.mbarrier = true;
  }

  void initialise(ir::Operand per_phase);
  /// Also expects `bytes` more. Returns the parity of the phase in which it arrived.
  ir::Operand arrive(ir::Operand count, ir::Operand bytes = immediate(0));
  void expect(ir::Operand bytes);
  /// It may come before the bytes are expected.
  void complete(ir::Operand bytes);
  /// As complete(), for a bulk load. Its values are there at once; its time passes in the thread's own wait().
  void complete_load(ir::Operand bytes);
  /// Spins until the phase of this parity is over. The instruction may give up sooner, but callers only ever try again.
  void wait(ir::Operand parity);

 private:
  struct Field {
    unsigned shift, bits;
  };
  /// The barrier's 64 bits. PTX keeps both counts under 2^20, either way; kBytes holds kNoBytes more than its count.
  static constexpr Field kPerPhase{0, 20}, kBytes{20, 21}, kArrivals{41, 22}, kParity{63, 1};
  static constexpr std::uint64_t kNoBytes = 1 << 20;

  ir::Operand get(ir::Operand state, Field field);
  ir::Operand placed(ir::Operand count, Field field);
  ir::Operand load();
  /// For Lowering::latest_barrier().
  ir::Operand identity();
  /// Adds to the state, and ends the phase if that completes it. Returns the state that the lane found.
  ir::Operand add(ir::Operand change);

  Lowering& out_;
  Place place_;
};

}  // namespace warpsim::ptx
