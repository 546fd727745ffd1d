#include "sim/ptx/tools/nvcc.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "sim/core/error.hpp"
#include "sim/core/output_file.hpp"
#include "sim/core/process.hpp"
#include "sim/core/scratch_folder.hpp"
#include "sim/core/text.hpp"
#include "sim/core/text_file.hpp"
#include "sim/ptx/tools/cache.hpp"
#include "sim/ptx/tools/targets.hpp"

namespace warpsim::ptx {

const std::string_view kTextureReferenceAdvice =
    "texture and surface references (texture<float, 2> t; cudaBindTexture) were removed in CUDA 12. Pass a "
    "cudaTextureObject_t to the kernel instead, fetch with tex2D<float>(t, x, y), and describe it with "
    "--arg texture:float:WxH";

namespace {

namespace fs = std::filesystem;

constexpr std::size_t kDiagnosticLines = 30;

std::string replace_all(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// nvcc pastes its arguments into shell commands, so the user's macros and names travel inside the source instead.
std::string translation_unit(const std::string& text, const std::string& file, const KernelOptions& options,
                             const std::string& instance) {
  std::string unit = "#line 1 \"-D\"\n";
  for (const auto& [name, value] : options.defines) unit += fmt::format("#define {} {}\n", name, value);
  const std::string quoted = replace_all(replace_all(printable(file), "\\", "\\\\"), "\"", "\\\"");
  unit += fmt::format("#line 1 \"{}\"\n{}\n", quoted, text);
  if (!instance.empty()) {
    unit += fmt::format("\n#line 1 \"--kernel\"\n__device__ void* {} = (void*)&{};\n", kInstanceVariable, instance);
  }
  return unit;
}

std::vector<std::string> header_folders(const std::string& file, const KernelOptions& options) {
  std::vector<std::string> folders{fs::absolute(file).parent_path()};
  for (const std::string& folder : options.include_folders) folders.push_back(fs::absolute(folder));
  return folders;
}

/// The files of a make rule, `target : a b \`, in which a space in a name is escaped.
std::vector<std::string> prerequisites(std::string_view rule) {
  std::vector<std::string> files(1);
  for (std::size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    if (rule.substr(i).starts_with("\\ ")) {
      files.back() += rule[++i];
    } else if (std::string_view(" \t\n\\").find(rule[i]) == std::string_view::npos) {
      files.back() += rule[i];
    } else if (!files.back().empty()) {
      files.emplace_back();
    }
  }
  if (files.back().empty()) files.pop_back();
  return files;
}

/// Extends a key by what the headers, one a line, hold now.
std::string key_with_headers(const std::string& key, const std::string& headers) {
  std::string all = key;
  for (const std::string_view header : split(headers, '\n')) {
    std::error_code ignored;
    all += fs::is_regular_file(header, ignored) ? checksum(read_file(std::string(header))) : "absent";
  }
  return digest(all);
}

InputError compile_error(const std::string& diagnostics, const std::string& text, const std::string& file) {
  std::string message = "nvcc could not compile it:";
  const std::vector<std::string_view> lines = split(trim(diagnostics), '\n');
  for (std::size_t i = 0; i < std::min(lines.size(), kDiagnosticLines); ++i) message += "\n" + printable(lines[i]);
  if (lines.size() > kDiagnosticLines) message += "\n...";

  const std::string packed = replace_all(text, " ", "");
  for (const std::string name : {"texture", "surface"}) {
    if (packed.find(name + '<') != std::string::npos && diagnostics.find(name) != std::string::npos) {
      message += fmt::format("\nnote: {}", kTextureReferenceAdvice);
      break;
    }
  }
  return {{file}, message};
}

/// A run of nvcc in a scratch folder, which reaches the user's folders through links with harmless names.
class NvccRun {
 public:
  NvccRun(std::vector<std::string> command, const std::string& unit, std::vector<std::string> folders)
      : folders_(std::move(folders)) {
    for (std::size_t i = 0; i < folders_.size(); ++i) {
      std::error_code ignored;
      fs::create_directory_symlink(folders_[i], link(i), ignored);
      command.push_back("-I" + link(i));
    }
    write_file(scratch_.path("kernel.cu"), unit);
    command.insert(command.end(), {"-MD", "-MF", scratch_.path("kernel.d"), scratch_.path("kernel.cu"), "-o",
                                   scratch_.path("kernel.ptx")});
    result_ = run_process(command);
  }

  [[nodiscard]] bool succeeded() const { return result_.status == 0 && fs::exists(scratch_.path("kernel.ptx")); }
  [[nodiscard]] std::string diagnostics() const { return with_real_paths(result_.err + result_.out); }
  [[nodiscard]] std::string ptx() const { return with_real_paths(read_text_file(scratch_.path("kernel.ptx"))); }

  [[nodiscard]] std::string headers() const {
    std::string list;
    for (const std::string& file : prerequisites(read_file(scratch_.path("kernel.d")))) {
      if (file != scratch_.path("kernel.cu")) list += with_real_paths(file) + '\n';
    }
    return list;
  }

 private:
  [[nodiscard]] std::string link(std::size_t index) const { return scratch_.path(fmt::format("headers{}", index)); }

  [[nodiscard]] std::string with_real_paths(std::string text) const {
    for (std::size_t i = 0; i < folders_.size(); ++i) text = replace_all(text, link(i) + '/', folders_[i] + '/');
    return text;
  }

  ScratchFolder scratch_;
  std::vector<std::string> folders_;
  ProcessResult result_;
};

std::vector<std::string> nvcc_command(const std::string& nvcc, unsigned target, const KernelOptions& options) {
  const auto given = [&](std::string_view prefix) {
    return std::ranges::any_of(options.compiler_flags,
                               [&](const std::string& flag) { return flag.starts_with(prefix); });
  };
  std::vector<std::string> command{nvcc, "-ptx"};
  if (!given("-G") && !given("--device-debug")) command.emplace_back("-lineinfo");
  if (!given("-arch") && !given("--gpu-architecture") && !given("-gencode")) {
    // Only the "a" variant of Hopper has wgmma.
    command.push_back(fmt::format("-arch=sm_{}{}", target, target == 90 ? "a" : ""));
  }
  command.insert(command.end(), options.compiler_flags.begin(), options.compiler_flags.end());
  return command;
}

}  // namespace

Compilation compile_cuda(const std::string& text, const std::string& file, const KernelOptions& options,
                         const std::string& instance) {
  const std::optional<std::string> nvcc = find_program("nvcc");
  if (!nvcc) {
    throw InputError({file},
                     "CUDA source needs nvcc, which is not on PATH. It needs no GPU: install the CUDA toolkit, or "
                     "'conda install -c conda-forge cuda-nvcc', or name it in WARPSIM_NVCC. A .ptx file made "
                     "elsewhere with 'nvcc -ptx -lineinfo' needs no compiler");
  }
  const unsigned target = nearest_target(*nvcc, options.compute_capability);
  const std::vector<std::string> command = nvcc_command(*nvcc, target, options);
  const std::string unit = translation_unit(text, file, options, instance);
  const std::vector<std::string> folders = header_folders(file, options);

  std::vector<std::string> inputs = command;
  inputs.insert(inputs.end(), folders.begin(), folders.end());
  inputs.insert(inputs.end(), {unit, fs::current_path()});
  for (const char* variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH", "CPLUS_INCLUDE_PATH"}) {
    const char* value = std::getenv(variable);
    inputs.emplace_back(value != nullptr ? value : "");
  }
  const std::string key = cache_key(*nvcc, inputs);
  if (const auto headers = read_cache(key)) {
    if (auto ptx = read_cache(key_with_headers(key, *headers))) return {std::move(*ptx), target};
  }

  const NvccRun run(command, unit, folders);
  if (!run.succeeded()) throw compile_error(run.diagnostics(), text, file);
  Compilation compilation{run.ptx(), target};
  const std::string headers = run.headers();
  write_cache(key_with_headers(key, headers), compilation.ptx);
  write_cache(key, headers);
  return compilation;
}

}  // namespace warpsim::ptx
