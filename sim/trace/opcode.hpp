// What a machine (SASS) opcode does to memory, from Kepler to Blackwell.
#pragma once

#include <cstdint>
#include <string_view>

#include "sim/core/request.hpp"
#include "sim/core/site.hpp"

namespace warpsim::trace {

struct Opcode {
  enum class Kind : std::uint8_t {
    kCompute,      ///< Touches no memory.
    kAccess,       ///< The fields below apply.
    kBarrier,      ///< Waits for the block.
    kCopyWait,     ///< Waits for asynchronous copies.
    kExit,         ///< Can be a warp's last.
    kMarker,       ///< A tracer's own line, which is no instruction.
    kUnaddressed,  ///< Touches memory in a way that traces give no lane addresses for: textures, bulk copies.
    kUnknown,
  };

  Kind kind = Kind::kCompute;
  Space space = Space::kGlobal;
  bool generic = false;  ///< Each lane's address selects the space.
  Operation op = Operation::kLoad;
  CacheOperator cache = CacheOperator::kDefault;
  CacheHints hints;
  std::uint8_t width = 4;
  LaneMask lanes = kAllLanes;  ///< Those whose address is used: ldmatrix takes 8 for each matrix.
};

/// `text` has its modifiers: `LDG.E.64.CONSTANT`. `binary_version` is the code's compute capability times ten, or 0.
Opcode decode_opcode(std::string_view text, unsigned binary_version = 0);

}  // namespace warpsim::trace
