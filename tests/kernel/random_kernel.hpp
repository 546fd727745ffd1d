// Random kernels that always end, full of what an optimiser gets wrong: overflow, mixed types, guards, divergent loops
// and jumps into them.
#pragma once

#include <cstdint>

#include "tests/kernel/kernel_writer.hpp"

namespace warpsim::ir {

enum class Loops : std::uint8_t {
  kAny,
  kCounted,  ///< Mostly ones whose trips can be skipped, and more of them.
};

/// Its threads share no memory that they write, so each can be interpreted alone.
KernelWriter random_kernel(std::uint64_t seed, Loops loops = Loops::kAny);

}  // namespace warpsim::ir
