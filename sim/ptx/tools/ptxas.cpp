#include "sim/ptx/tools/ptxas.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/output_file.hpp"
#include "sim/core/process.hpp"
#include "sim/core/quantity.hpp"
#include "sim/core/scratch_folder.hpp"
#include "sim/core/text.hpp"
#include "sim/ptx/tools/cache.hpp"
#include "sim/ptx/tools/targets.hpp"

namespace warpsim::ptx {
namespace {

/// PTX runs on its own target and later ones, except that a variant such as sm_90a runs only there.
std::string assembler_target(const std::string& ptxas, const std::string& written, unsigned chosen) {
  const auto number = written.starts_with("sm_") ? parse_unsigned(written.substr(3)) : std::nullopt;
  if (!number) return written;
  return fmt::format("sm_{}", nearest_target(ptxas, std::max<unsigned>(*number, chosen)));
}

std::string failure_of(const std::string& tool, const ProcessResult& result, const ScratchFolder& scratch) {
  std::string line = printable(split(trim(result.err), '\n').front());
  if (const std::size_t at = line.find(scratch.path()); at != std::string::npos)
    line.erase(0, at + scratch.path().size() + 1);
  return fmt::format("{} failed ({})", tool, line);
}

struct ToolOutput {
  std::string report, listing, failure;
};

ToolOutput run_tools(std::vector<std::string> command, const std::optional<std::string>& nvdisasm,
                     const std::string& text) {
  const ScratchFolder scratch;
  write_file(scratch.path("kernel.ptx"), text);
  command.insert(command.end(), {scratch.path("kernel.ptx"), "-o", scratch.path("kernel.cubin")});
  const ProcessResult assembled = run_process(command);
  if (assembled.status != 0) return {.failure = failure_of("ptxas", assembled, scratch)};

  ToolOutput output{.report = assembled.err + assembled.out};
  if (!nvdisasm) return output;
  // Its dataflow analysis only labels indirect jumps, and adds half to its time.
  const ProcessResult listed = run_process({*nvdisasm, "-c", "-gp", "-ndf", scratch.path("kernel.cubin")});
  if (listed.status == 0) {
    output.listing = listed.out;
  } else {
    output.failure = failure_of("nvdisasm", listed, scratch);
  }
  return output;
}

}  // namespace

std::vector<std::string> assembler_flags(const std::vector<std::string>& compiler_flags) {
  std::vector<std::string> flags;
  for (std::size_t i = 0; i < compiler_flags.size(); ++i) {
    const std::string& flag = compiler_flags[i];
    const std::string name = flag.substr(0, flag.find('='));
    const bool cap = name == "-maxrregcount" || name == "--maxrregcount";
    if (!cap && name != "-Xptxas" && name != "--ptxas-options") continue;
    if (name == flag && i + 1 == compiler_flags.size()) break;
    const std::string value = name == flag ? compiler_flags[++i] : flag.substr(name.size() + 1);
    for (const std::string_view piece : split(value, ','))
      flags.push_back((cap ? "-maxrregcount=" : "") + std::string(piece));
  }
  return flags;
}

MachineCode assemble(const std::string& text, const Module& module, const std::string& kernel,
                     const KernelOptions& options) {
  const std::optional<std::string> ptxas = find_program("ptxas");
  if (!ptxas) return {.missing = "ptxas was not found"};
  const std::optional<std::string> nvdisasm = find_program("nvdisasm");

  std::vector<std::string> command{*ptxas,
                                   "-v",
                                   "--entry",
                                   kernel,
                                   module.debug ? "-g" : "-lineinfo",
                                   "-arch=" + assembler_target(*ptxas, module.target, options.compute_capability)};
  for (std::string& flag : assembler_flags(options.compiler_flags)) command.push_back(std::move(flag));
  std::vector<std::string> inputs = command;
  inputs.insert(inputs.end(), {text, nvdisasm ? cache_key(*nvdisasm, {}) : ""});
  const std::string key = cache_key(*ptxas, inputs);

  ToolOutput output;
  if (const std::optional<std::string> entry = read_cache(key)) {
    const std::size_t end = entry->find('\0');
    output = {entry->substr(0, end), entry->substr(end + 1)};
  } else {
    output = run_tools(command, nvdisasm, text);
    if (output.failure.empty()) write_cache(key, output.report + '\0' + output.listing);
  }

  MachineCode code{parse_resources(output.report, kernel), parse_listing(output.listing, kernel), output.failure};
  if (code.missing.empty() && !code.resources) code.missing = "ptxas did not report on the kernel";
  if (code.missing.empty() && code.routines.empty()) {
    code.missing = nvdisasm ? "nvdisasm gave no line information" : "nvdisasm was not found";
  }
  return code;
}

}  // namespace warpsim::ptx
