// Runs small kernels through the front end, with the CUDA tools hidden unless a test asks for them.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/error.hpp"
#include "sim/core/scratch_folder.hpp"
#include "sim/engine/result.hpp"
#include "sim/kernel/options.hpp"

namespace warpsim::test {

/// A kernel `k(data, n)` around `body`, after `declarations`. It starts with the thread's index in %t, `n` in %n and
/// the address of `data` in %data; %r0 to %r19, %d0 to %d9 and %p0 to %p3 are free.
std::string kernel_text(const std::string& body, const std::string& declarations = "");

/// One warp, 4 KiB for `data` and `n`.
KernelOptions one_warp(const std::string& n = "0");

class FrontEndTest : public testing::Test {
 protected:
  /// Hides nvcc, ptxas and nvdisasm, and gives the test a cache of its own.
  FrontEndTest();
  ~FrontEndTest() override;

  void set_variable(const std::string& name, const std::string& value);
  /// Stops hiding a tool. False if it is not installed.
  bool use_installed(const std::string& tool);
  /// Stands a shell script in for a tool.
  void use_script(const std::string& tool, const std::string& script);
  /// Stands scripts in for ptxas and nvdisasm that print this `ptxas -v` report and listing.
  void use_machine_code(const std::string& report, const std::string& listing);

  /// On an H100.
  static KernelResult simulate(const std::string& text, const KernelOptions& options = one_warp(),
                               const std::string& file = "k.ptx");
  /// The first words of `data` after the kernel has run.
  static std::vector<std::uint32_t> words_after(const std::string& text, std::size_t count,
                                                const KernelOptions& options = one_warp());
  /// The whole message of the InputError that simulating gives, or "no error".
  static std::string error_of(const std::string& text, const KernelOptions& options = one_warp(),
                              const std::string& file = "k.ptx");

  ScratchFolder folder;

 private:
  std::map<std::string, std::optional<std::string>> saved_;
};

/// Without prefetches, like the counters of L1.
Traffic traffic_of(const KernelResult& result, Space space, Operation op);
/// Requests by width in bytes.
using Widths = std::map<unsigned, std::uint64_t>;
Widths widths_of(const KernelResult& result, Space space, Operation op);

}  // namespace warpsim::test
