#include "sim/arch/parsed_gpus.hpp"

#include <string>

namespace warpsim::arch {
namespace {

constinit std::span<const ParsedSetting> parsed_settings;

}  // namespace

ParsedGpus::ParsedGpus(std::span<const ParsedSetting> table) { parsed_settings = table; }

GpuFile read_builtin_gpu_file(const EmbeddedFile& builtin) {
  const std::string path(builtin.path);
  if (parsed_settings.empty()) return parse_gpu_file(std::string(builtin.text), path);
  GpuFile file;
  for (const ParsedSetting& row : parsed_settings) {
    if (row.file == path) file.add({std::string(row.key), std::string(row.value), row.origin, {path, row.line}});
  }
  return file;
}

}  // namespace warpsim::arch
