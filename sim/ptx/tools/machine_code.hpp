// What ptxas and nvdisasm say about a kernel.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/site.hpp"

namespace warpsim::ptx {

/// From `ptxas -v`. Sizes are for one thread.
struct Resources {
  unsigned registers = 0;
  std::uint64_t frame_bytes = 0;
  std::uint64_t spill_store_bytes = 0, spill_load_bytes = 0;  ///< Summed over instructions, not over executions.
};

struct MachineInstruction {
  std::string opcode;      ///< `LDS.128`
  std::uint32_t line = 0;  ///< Of the PTX that it came from; 0 if unknown.
  bool guarded = false;
  std::optional<std::size_t> target;          ///< For a branch: an index in its routine.
  std::optional<std::uint64_t> frame_offset;  ///< For an address relative to the stack pointer.

  /// The opcode up to its first dot.
  [[nodiscard]] std::string_view family() const;
  /// Bytes for each lane, if it is a memory access.
  [[nodiscard]] unsigned width() const;
  /// Whether it is an ordinary load or store of this space.
  [[nodiscard]] bool is(Space space, Operation op) const;
};

/// A kernel, or a function that it calls.
struct Routine {
  std::string name;
  std::vector<MachineInstruction> code;
};

/// As much as the tools that are installed could tell.
struct MachineCode {
  std::optional<Resources> resources;
  std::vector<Routine> routines;  ///< The kernel first. Empty without nvdisasm.
  std::string missing;            ///< Why there is no more: "ptxas was not found".
};

std::optional<Resources> parse_resources(std::string_view report, const std::string& kernel);
/// Reads the output of `nvdisasm -c -gp -ndf`.
std::vector<Routine> parse_listing(std::string_view listing, const std::string& kernel);

}  // namespace warpsim::ptx
