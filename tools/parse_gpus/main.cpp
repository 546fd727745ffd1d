// parse_gpus OUTPUT: a step of the build, which writes the table of sim/arch/parsed_gpus.hpp as C++.
#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <filesystem>
#include <string>

#include "sim/arch/gpu_names.hpp"
#include "sim/arch/parsed_gpus.hpp"
#include "sim/core/output_file.hpp"

namespace warpsim::arch {
namespace {

std::string row_of(const Setting& setting) {
  return fmt::format("    {{\"{}\", \"{}\", R\"value({})value\", warpsim::Origin{{{}}}, {}}},\n", setting.where.file,
                     setting.key, setting.value, static_cast<unsigned>(setting.origin), setting.where.line);
}

std::string table_source() {
  std::string rows;
  for (const EmbeddedFile& embedded : embedded_files()) {
    if (builtin_gpu_file(std::filesystem::path(embedded.path).stem().string()) != &embedded) continue;
    const GpuFile file = read_builtin_gpu_file(embedded);
    if (file.extends) rows += row_of(*file.extends);
    for (const Setting& setting : file.settings) rows += row_of(setting);
  }
  return fmt::format(R"(#include "sim/arch/parsed_gpus.hpp"

static constexpr warpsim::arch::ParsedSetting kParsedSettings[] = {{
{}}};
static const warpsim::arch::ParsedGpus kParsedGpus(kParsedSettings);
)",
                     rows);
}

}  // namespace
}  // namespace warpsim::arch

int main(int argc, char** argv) try {
  warpsim::write_file(argc > 1 ? argv[1] : "-", warpsim::arch::table_source());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
