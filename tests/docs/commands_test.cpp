// Runs every command of README.md and docs/, and compares its output. docs/writing-docs.md has the rules.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "sim/core/output_file.hpp"
#include "sim/core/process.hpp"
#include "sim/core/scratch_folder.hpp"
#include "sim/core/text_file.hpp"
#include "tests/docs/page.hpp"
#include "tests/support/paths.hpp"

namespace warpsim::test {
namespace {

namespace fs = std::filesystem;

void copy_sources(const fs::path& from, const fs::path& to) {
  if (from.filename() == "node_modules") return;
  if (!fs::is_directory(from)) return fs::copy(from, to);
  fs::create_directory(to);
  for (const fs::path& entry : fs::directory_iterator(from)) copy_sources(entry, to / entry.filename());
}

/// A copy of the checkout, so that commands may write where they like.
class Sandbox {
 public:
  Sandbox() : root_(scratch_.path("warpsim")) {
    fs::create_directories(root_ / "build");
    for (const char* const name : {"README.md", "arch_configs", "bench", "docs", "tests", "tools", "traces"}) {
      if (fs::exists(source_path(name))) copy_sources(source_path(name), root_ / name);
    }
    fs::create_symlink(build_path("warpsim"), root_ / "build/warpsim");
    if (!shared_path("").empty()) fs::create_directory_symlink(shared_path(""), scratch_.path("shared"));
    originals_ = entries();
  }

  /// Standard error joins `out`, as on a terminal. The command sees `last_status` as `$?`.
  [[nodiscard]] ProcessResult run(const std::string& command, int last_status) const {
    const std::string setup = R"(exec 2>&1; cd "$0" || exit; PATH="$0/build:$PATH"; unset COLUMNS)";
    return run_process({"bash", "-c", fmt::format("{}; (exit {})\n{}", setup, last_status, command), root_.string()});
  }

  void remove_new_files() const {
    for (const fs::path& entry : entries()) {
      if (!originals_.contains(entry)) fs::remove_all(entry);
    }
  }

 private:
  [[nodiscard]] std::set<fs::path> entries() const { return {fs::directory_iterator(root_), fs::directory_iterator()}; }

  ScratchFolder scratch_;
  fs::path root_;
  std::set<fs::path> originals_;
};

bool mentions(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

/// What the example needs and this machine lacks; empty if it can run.
std::string lacking(const Example& example) {
  const std::string command = example.command + ' ';
  const bool compiles = mentions(command, "nvcc ") || (mentions(command, "warpsim ") && mentions(command, ".cu "));
  const bool profiles =
      command.starts_with("ncu ") || (mentions(command, "warpsim record") && mentions(command, " -- "));
  if ((compiles || mentions(example.needs, "nvcc")) && !find_program("nvcc")) return "nvcc";
  if (mentions(example.needs, "nvdisasm") && !find_program("nvdisasm")) return "nvdisasm";
  if ((profiles || mentions(example.needs, "gpu")) && !fs::exists("/dev/nvidiactl")) return "a GPU";
  if (mentions(command, "../shared") && shared_path("").empty()) return "../shared";
  return {};
}

/// An elision must not hide a failure: status 1 needs some output on the page, and a higher one its error.
bool admits(const Lines& shown, int status) {
  return status == 0 || std::ranges::any_of(shown, [&](const std::string& line) {
           return status == 1 ? line != "..." : mentions(line, "error");
         });
}

class Manual : public ::testing::TestWithParam<std::string> {};

TEST_P(Manual, ShowsWhatItsCommandsPrint) {
  static const Sandbox sandbox;
  sandbox.remove_new_files();
  const bool updating = std::getenv("WARPSIM_UPDATE_DOCS") != nullptr;
  const std::string path = source_path(GetParam());
  const Lines page = lines_of(read_text_file(path));
  std::vector<Example> examples = find_examples(page);

  std::string skipped;
  std::size_t skipped_block = 0;
  int status = 0;
  bool changed = false;
  for (Example& example : examples) {
    if (example.block == skipped_block) continue;
    if (const std::string lack = lacking(example); !lack.empty()) {
      skipped += fmt::format("{}:{} needs {}\n", GetParam(), example.line, lack);
      skipped_block = example.block;
      continue;
    }
    const ProcessResult result = sandbox.run(example.command, status);
    status = result.status;
    const Lines output = lines_of(result.out);
    const auto line = static_cast<int>(example.line);
    if (!admits(example.shown, status)) {
      ADD_FAILURE_AT(path.c_str(), line) << "$ " << example.command << "\nexits with " << status << ":\n" << result.out;
    } else if (!shows(example.shown, output) && updating) {
      example.shown = refreshed(example.shown, output);
      changed = true;
    } else if (!shows(example.shown, output)) {
      ADD_FAILURE_AT(path.c_str(), line) << fmt::format(
          "$ {}\n--- the page shows\n{}\n--- the command prints\n{}\n--- WARPSIM_UPDATE_DOCS=1 rewrites the page",
          example.command, fmt::join(example.shown, "\n"), fmt::join(refreshed(example.shown, output), "\n"));
    }
  }
  if (changed) write_file(path, rewritten(page, examples));
  if (!skipped.empty() && !HasFailure()) GTEST_SKIP() << "The other commands passed, but\n" << skipped;
}

std::vector<std::string> pages_with_examples() {
  std::vector<std::string> pages = {"README.md"};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back(fs::relative(entry.path(), source_path("")).string());
  }
  std::erase_if(pages, [](const std::string& page) {
    return !fs::exists(source_path(page)) || find_examples(lines_of(read_text_file(source_path(page)))).empty();
  });
  std::ranges::sort(pages);
  return pages;
}

INSTANTIATE_TEST_SUITE_P(, Manual, ::testing::ValuesIn(pages_with_examples()), [](const auto& page) {
  std::string name = fs::path(page.param).replace_extension().string();
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
});

}  // namespace
}  // namespace warpsim::test
