// The stream of a kernel that no compiler has seen, whose stores a compiler would issue together.
#pragma once

#include "sim/kernel/execute/stream.hpp"

namespace warpsim::ir {

/// nvcc unrolls short loops, and ptxas holds a block's global stores back until all their values are ready, so that
/// they merge in L1. This counts the arithmetic between a burst's stores before the first of them.
class ClusteringStream final : public KernelStream {
 public:
  ClusteringStream(const Executable& executable, GlobalState& global, Findings& findings, unsigned sm)
      : KernelStream(executable, global, findings, sm), sites_(executable.program.kernel.launch.sites) {}

  /// False if that would change nothing.
  static bool suits(const Program& program);

  void advance(unsigned warp, Burst& burst) override;

 private:
  const std::vector<Site>& sites_;
};

}  // namespace warpsim::ir
