#include "sim/arch/gpu_config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "sim/arch/gpu_builder.hpp"
#include "sim/arch/gpu_file.hpp"
#include "sim/arch/gpu_names.hpp"
#include "sim/arch/key_table.hpp"
#include "sim/arch/parsed_gpus.hpp"
#include "sim/core/text.hpp"
#include "sim/core/text_file.hpp"
#include "sim/core/unknown_gpu.hpp"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestLineage = 32;

/// A GPU file that has been found but not read.
struct GpuSource {
  std::string path;
  const EmbeddedFile* builtin = nullptr;
  std::string note;
};

bool is_readable_path(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error) && !fs::is_directory(path, error);
}

[[noreturn]] void refuse_gpu_name(const std::string& name, const Location& where) {
  std::vector<std::string> names = builtin_gpus();
  for (const std::string_view generation : split(arch::kGenerationNames, ' ')) names.emplace_back(generation);
  const std::string hint = did_you_mean(name, names);
  throw InputError(where, fmt::format("unknown GPU '{}'{}", name.substr(0, 80),
                                      hint.empty() ? "; 'warpsim gpus' lists the names" : hint));
}

/// `where` is the `extends` line that gave the name, beside which files are looked for; empty for --gpu.
GpuSource find_gpu(const std::string& name, unsigned compute_capability, const Location& where) {
  const fs::path path = fs::path(where.file).parent_path() / name;
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".yaml" || extension == ".yml" || name.find('/') != std::string::npos) {
    if (is_readable_path(path)) return {path.lexically_normal().string()};
    const EmbeddedFile* const builtin = arch::builtin_gpu_file(name.substr(0, name.size() - extension.size()));
    if (builtin != nullptr && !where.file.empty()) return {std::string(builtin->path), builtin};
    throw InputError(where, fmt::format("there is no GPU file '{}'", path.string()));
  }
  const std::optional<arch::NameMatch> match = arch::match_gpu_name(name, compute_capability);
  if ((!match || !match->note.empty()) && is_readable_path(path)) return {path.string()};
  if (!match) refuse_gpu_name(name, where);
  const EmbeddedFile* const builtin = arch::builtin_gpu_file(match->builtin);
  return {std::string(builtin->path), builtin, match->note};
}

arch::GpuFile read_gpu_source(const GpuSource& source) {
  if (source.builtin != nullptr) return arch::read_builtin_gpu_file(*source.builtin);
  return arch::parse_gpu_file(read_text_file(source.path, kMiB), source.path);
}

Setting parse_override(const std::string& text) {
  const std::size_t equals = text.find('=');
  const Location where{"--set " + text.substr(0, 80)};
  if (equals == std::string::npos) throw InputError(where, "expected KEY=VALUE, such as l1.size=64KiB");
  const std::string key = lower_case(trim(std::string_view(text).substr(0, equals)));
  if (key == "extends") throw InputError(where, "'extends' belongs in a file; choose the GPU with --gpu");
  return {key, text.substr(equals + 1), Origin::kUser, where};
}

/// A name is never inherited: a file without one goes by its own.
void name_after_file(arch::GpuFile& file, const GpuSource& source) {
  if (std::ranges::count(file.settings, "name", &Setting::key) > 0) return;
  const std::string stem = printable(fs::path(source.path).stem().string().substr(0, 100));
  file.settings.push_back(
      {"name", stem, source.builtin != nullptr ? Origin::kDocumented : Origin::kUser, {source.path}});
}

}  // namespace

std::string_view name_of(Origin origin) {
  static constexpr std::array<std::string_view, 5> kNames = {"documented", "measured", "fitted", "assumed", "user"};
  return kNames.at(static_cast<std::size_t>(origin));
}

std::string_view name_of(Generation generation) {
  return split(arch::kGenerationNames, ' ').at(static_cast<std::size_t>(generation));
}

GpuConfig load_gpu(const std::string& name, const std::vector<std::string>& overrides, unsigned compute_capability) {
  if (name == kUnknownGpu) {
    return load_gpu(std::string(compute_capability == 0 ? kDefaultGpu : ""), overrides, compute_capability);
  }
  std::vector<arch::GpuFile> files;
  std::vector<std::string> lineage, notes;
  for (GpuSource source = find_gpu(name, compute_capability, {});;) {
    files.push_back(read_gpu_source(source));
    name_after_file(files.back(), source);
    lineage.push_back(source.path);
    if (!source.note.empty()) notes.push_back(source.note);

    const std::optional<Setting>& parent = files.back().extends;
    if (!parent) break;
    if (lineage.size() == kLongestLineage) {
      throw InputError(parent->where,
                       fmt::format("'extends' leads in a circle, or through more than {} files", kLongestLineage));
    }
    source = find_gpu(parent->value, 0, parent->where);
  }

  arch::GpuBuilder builder;
  for (; !files.empty(); files.pop_back()) builder.add_layer(files.back().settings);
  std::vector<Setting> changes(overrides.size());
  std::ranges::transform(overrides, changes.begin(), parse_override);
  builder.add_layer(changes);

  GpuConfig config = builder.finish();
  config.lineage = std::move(lineage);
  config.notes.insert(config.notes.begin(), notes.begin(), notes.end());
  return config;
}

}  // namespace warpsim
