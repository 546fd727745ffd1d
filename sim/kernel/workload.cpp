#include "sim/kernel/workload.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "sim/kernel/execute/clustering_stream.hpp"
#include "sim/kernel/execute/plain_run.hpp"

namespace warpsim::ir {
namespace {

class KernelReplay final : public Replay {
 public:
  explicit KernelReplay(const Executable& executable)
      : executable_(executable), clusters_(ClusteringStream::suits(executable.program)) {}

  std::unique_ptr<BlockStream> open(unsigned sm) override { return open_stream(sm); }

  std::unique_ptr<BlockStream> open_guided(unsigned sm, LoopGuide& guide) override {
    if (!leaps_) leaps_ = find_leaps(executable_.program);
    std::unique_ptr<KernelStream> stream = open_stream(sm);
    if (!leaps_->outline.loops.empty()) stream->follow(*leaps_, guide);
    return stream;
  }

  [[nodiscard]] bool communicates() const override { return executable_.program.needs.communicates; }

  void annotate(Launch& launch) const override {
    Findings all(executable_.program);
    for (const auto& [sm, findings] : findings_) {
      all.influence.merge(findings.influence);
      all.warnings.insert(findings.warnings.begin(), findings.warnings.end());
    }
    mark_placeholders(all.influence, launch);
    std::set<std::uint32_t> lines;
    for (const auto& [node, warning] : all.warnings) {
      if (lines.insert(executable_.program.graph.nodes[node].instruction->origin.line).second)
        launch.notes.push_back(warning);
    }
  }

  [[nodiscard]] const WrittenBytes& written() const { return global_.memory; }

 private:
  std::unique_ptr<KernelStream> open_stream(unsigned sm) {
    Findings& findings = findings_.try_emplace(sm, executable_.program).first->second;
    if (clusters_) return std::make_unique<ClusteringStream>(executable_, global_, findings, sm);
    return std::make_unique<KernelStream>(executable_, global_, findings, sm);
  }

  void mark_placeholders(const Influence& influence, Launch& launch) const {
    std::vector<std::string> names;
    for (const auto& [buffer, reached] : influence.placeholder_reach()) {
      bool matters = false;
      for (const Step& step : executable_.program.steps) {
        if (is_request(step.code) && reached[step.node]) matters = launch.sites[step.site].placeholder = true;
      }
      if (matters) names.push_back('\'' + buffer->allocation.name + '\'');
    }
    if (names.empty()) return;
    launch.notes.push_back(fmt::format(
        "Addresses or branches depended on placeholder zeros in {}; give the real contents to get the real traffic.",
        fmt::join(names, ", ")));
  }

  const Executable& executable_;
  bool clusters_;
  GlobalState global_;
  std::optional<Leaps> leaps_;
  std::map<unsigned, Findings> findings_;  ///< By SM.
};

Program prepare(Kernel kernel, Bounds bounds, Keep keep) {
  check_launch_shape(kernel.launch.grid, kernel.launch.block);
  for (const Buffer& buffer : kernel.buffers) {
    if (!buffer.hidden) kernel.launch.allocations.push_back(buffer.allocation);
  }
  return compile(std::move(kernel), bounds, keep);
}

class KernelWorkload final : public Workload {
 public:
  explicit KernelWorkload(Program program) : executable_(std::move(program)) {}

  [[nodiscard]] const Launch& launch() const override { return executable_.program.kernel.launch; }
  [[nodiscard]] std::unique_ptr<Replay> replay() const override { return std::make_unique<KernelReplay>(executable_); }
  [[nodiscard]] Outline outline() const override { return find_leaps(executable_.program).outline; }

 private:
  Executable executable_;
};

}  // namespace

std::unique_ptr<Workload> make_workload(Kernel kernel, Bounds bounds) {
  return std::make_unique<KernelWorkload>(prepare(std::move(kernel), bounds, Keep::kAddresses));
}

std::vector<std::uint8_t> run_for_values(Kernel kernel, BufferId output) {
  const Executable executable(prepare(std::move(kernel), Bounds::kError, Keep::kEverything));
  KernelReplay replay(executable);
  run_plainly(replay, executable.program.kernel.launch);

  const Buffer& buffer = executable.program.kernel.buffer(output);
  if (buffer.unsized)
    throw InputError(fmt::format("'{}' needs a size if it is to be read back", buffer.allocation.name));
  std::vector<std::uint8_t> bytes(buffer.allocation.bytes);
  buffer.contents.read(0, bytes);
  for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
    PartialWord byte = PartialWord::of_size(1);
    replay.written().read(buffer.allocation.base + offset, byte);
    if (byte.unknown == 0) bytes[offset] = static_cast<std::uint8_t>(byte.bits);
  }
  return bytes;
}

}  // namespace warpsim::ir
