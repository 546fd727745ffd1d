// The text of one GPU file: YAML whose headings and keys spell paths such as `l1.size`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/arch/gpu_config.hpp"

namespace warpsim::arch {

struct GpuFile {
  std::optional<Setting> extends;
  std::vector<Setting> settings;  ///< In the file's order. Keys and values are not checked yet.

  /// To whichever of the two its key belongs.
  void add(Setting setting);
};

/// Throws InputError, naming `file`, if the text is not a YAML map of plain values and lists.
GpuFile parse_gpu_file(const std::string& text, const std::string& file);

}  // namespace warpsim::arch
