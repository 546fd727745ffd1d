#include "tests/ptx/rig.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "sim/arch/gpu_config.hpp"
#include "sim/core/output_file.hpp"
#include "sim/core/process.hpp"
#include "sim/engine/simulator.hpp"
#include "sim/kernel/workload.hpp"
#include "sim/ptx/front_end.hpp"

namespace warpsim::test {
namespace {

std::string variable_for(std::string tool) {
  std::ranges::transform(tool, tool.begin(), [](char c) { return c - 'a' + 'A'; });
  return "WARPSIM_" + tool;
}

void assign(const std::string& name, const std::optional<std::string>& value) {
  if (value) {
    setenv(name.c_str(), value->c_str(), 1);
  } else {
    unsetenv(name.c_str());
  }
}

}  // namespace

std::string kernel_text(const std::string& body, const std::string& declarations) {
  // All on the first line, so that the body's lines count from 1.
  return ".version 8.3 .target sm_90 .address_size 64 " + declarations +
         " .entry k(.param .u64 data, .param .u32 n) {"
         " .reg .pred %p<4>; .reg .b32 %t, %n, %r<20>; .reg .b64 %data, %d<10>;"
         " mov.u32 %t, %tid.x; ld.param.u32 %n, [n]; ld.param.u64 %data, [data]; " +
         body + "\nret; }";
}

KernelOptions one_warp(const std::string& n) { return {.grid = "1", .block = "32", .arguments = {"zeros:4KiB", n}}; }

FrontEndTest::FrontEndTest() {
  for (const char* tool : {"nvcc", "ptxas", "nvdisasm"}) set_variable(variable_for(tool), "");
  set_variable("WARPSIM_CACHE", folder.path("cache"));
}

FrontEndTest::~FrontEndTest() {
  for (const auto& [name, value] : saved_) assign(name, value);
}

void FrontEndTest::set_variable(const std::string& name, const std::string& value) {
  const char* before = std::getenv(name.c_str());
  saved_.try_emplace(name, before != nullptr ? std::optional<std::string>(before) : std::nullopt);
  assign(name, value);
}

bool FrontEndTest::use_installed(const std::string& tool) {
  assign(variable_for(tool), saved_.at(variable_for(tool)));
  return find_program(tool).has_value();
}

void FrontEndTest::use_script(const std::string& tool, const std::string& script) {
  write_file(folder.path(tool), "#!/bin/sh\n" + script + '\n');
  std::filesystem::permissions(folder.path(tool), std::filesystem::perms::owner_all);
  set_variable(variable_for(tool), folder.path(tool));
}

void FrontEndTest::use_machine_code(const std::string& report, const std::string& listing) {
  use_script("ptxas", "cat <<'END'\nptxas info : Function properties for k\n" + report + "\nEND");
  if (!listing.empty()) use_script("nvdisasm", "cat <<'END'\nk:\n" + listing + "\nEND");
}

KernelResult FrontEndTest::simulate(const std::string& text, const KernelOptions& options, const std::string& file) {
  static const Gpu kGpu = load_gpu("h100").gpu;
  return Simulator(kGpu, {.threads = 1}).run(*ptx::load_kernel(text, file, options));
}

std::vector<std::uint32_t> FrontEndTest::words_after(const std::string& text, std::size_t count,
                                                     const KernelOptions& options) {
  const std::vector<std::uint8_t> bytes =
      ir::run_for_values(ptx::lower_kernel(text, "k.ptx", options), ir::BufferId{0});
  std::vector<std::uint32_t> words(count);
  std::memcpy(words.data(), bytes.data(), std::min(bytes.size(), 4 * count));
  return words;
}

std::string FrontEndTest::error_of(const std::string& text, const KernelOptions& options, const std::string& file) {
  try {
    simulate(text, options, file);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

Traffic traffic_of(const KernelResult& result, Space space, Operation op) {
  return result.total_if([&](const Site& site, const SiteTraffic&) {
    return site.space == space && site.op == op && !site.hints.prefetch;
  });
}

Widths widths_of(const KernelResult& result, Space space, Operation op) {
  Widths widths;
  for (const SiteTraffic& entry : result.sites) {
    const Site& site = result.launch.sites[entry.site];
    if (site.space == space && site.op == op && entry.traffic.requests != 0)
      widths[site.width] += entry.traffic.requests;
  }
  return widths;
}

}  // namespace warpsim::test
