// Parsing a GPU's YAML takes about 2 ms, much of a short run, so a program may bring the built-in files parsed.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "sim/arch/gpu_file.hpp"
#include "sim/core/embedded.hpp"

namespace warpsim::arch {

/// One of the settings that parse_gpu_file() finds in a built-in file, or its `extends`.
struct ParsedSetting {
  std::string_view file, key, value;
  Origin origin = Origin::kUser;
  std::uint32_t line = 0;
};

/// A static one hands over a table that tools/parse_gpus wrote from this very library.
struct ParsedGpus {
  explicit ParsedGpus(std::span<const ParsedSetting> table);
};

/// From the program's table if it has one, and otherwise from the text.
GpuFile read_builtin_gpu_file(const EmbeddedFile& builtin);

}  // namespace warpsim::arch
