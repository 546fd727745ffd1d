#include "sim/trace/record/recorder.hpp"

#include <fmt/core.h>
#include <regex.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/core/output_file.hpp"
#include "sim/core/process.hpp"
#include "sim/core/text.hpp"
#include "sim/core/text_file.hpp"
#include "sim/trace/record/problems.hpp"
#include "sim/trace/record/program.hpp"
#include "sim/trace/record/protocol.hpp"
#include "sim/trace/record/recording_builder.hpp"

namespace warpsim::record {
namespace {

namespace fs = std::filesystem;

enum class Subject : std::uint8_t { kAddresses, kCounters };

std::string library_for(Subject subject, const RecordOptions& options) {
  return fs::absolute(options.companion) /
         (subject == Subject::kAddresses ? "libwarpsim_addresses.so" : "libwarpsim_counters.so");
}

void check_expression(const std::string& kernel) {
  regex_t expression;
  if (regcomp(&expression, kernel.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    throw InputError(fmt::format("--kernel takes a regular expression, and '{}' is not one", kernel));
  }
  regfree(&expression);
}

void check_folder_is_free(const std::string& folder) {
  std::error_code ignored;
  if (!fs::exists(folder, ignored) || (fs::is_directory(folder, ignored) && fs::is_empty(folder, ignored))) return;
  throw InputError({folder}, "it exists already; remove it, or record into another folder");
}

/// The probe prints a problem's line and fails; without a driver, the loader fails for it.
void check_machine(const RecordOptions& options) {
  const std::string probe = fs::path(options.companion) / "warpsim-probe";
  if (std::error_code ignored; !fs::exists(probe, ignored)) {
    throw InputError(
        "this warpsim was built without the recorder, which needs an NVIDIA GPU and the CUDA toolkit (12.6 or later) "
        "with CUPTI and Compute Sanitizer. Install warpsim-recorder, or build on a machine that has them; 'warpsim "
        "run' and 'warpsim validate' need neither");
  }
  std::vector<std::string> command = {probe, options.counters ? "counters" : "addresses"};
  if (options.addresses) command.push_back(library_for(Subject::kAddresses, options));
  if (options.counters) command.push_back(library_for(Subject::kCounters, options));
  const ProcessResult result = run_process(command);
  if (result.status == 0) return;
  const bool no_driver = result.err.find("libcuda.so") != std::string::npos;
  const std::vector<Problem> problems =
      explain_problems(no_driver ? fmt::format("{} no driver is installed", kNoGpu) : result.out);
  throw InputError(problems.empty() ? fmt::format("{} failed: {}", probe, trim(result.err)) : problems[0].message);
}

std::string as_sentence(std::string message) {
  message[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(message[0])));
  return message + '.';
}

class Recorder {
 public:
  explicit Recorder(const RecordOptions& options)
      : options_(options),
        capture_(fs::absolute(options.folder) / ".capture"),
        builder_({options.folder, options.command, options.cold_caches}) {
    std::error_code error;
    fs::create_directories(capture_, error);
    if (error) throw InputError({options.folder}, "cannot make this folder: " + error.message());
    reserve_room();
  }

  ~Recorder() {
    std::error_code ignored;
    fs::remove_all(capture_, ignored);
    fs::remove(options_.folder, ignored);  // only if nothing was recorded
  }

  RecordOutcome record() {
    if (options_.addresses && options_.counters) {
      run_twice();
    } else {
      run_first(options_.addresses ? Subject::kAddresses : Subject::kCounters, {});
    }
    if (builder_.recording().launches.empty()) {
      if (outcome_.failures.empty()) outcome_.failures.emplace_back(no_launch_message());
    } else {
      std::error_code ignored;
      fs::remove_all(capture_, ignored);
      attempt([&] { builder_.save(); });
      summarise();
    }
    return outcome_;
  }

 private:
  /// Set aside until the end, so that the index can still say what happened when the disk has filled.
  void reserve_room() const {
    try {
      write_file(capture_ / "reserve", std::string(kMiB, ' '));
    } catch (const InputError&) {
      return;  // A recording may still fit in what little there is.
    }
  }

  void run_twice() {
    options_.tell(
        "warpsim: the program runs twice: now for addresses, then for counters, with the same input and its "
        "output hidden. --trace-only or --counters-only runs it once.");
    RepeatedInput input(capture_ / "input");
    const Ending first = run_first(Subject::kAddresses, {{STDIN_FILENO, input.first()}});
    if (first.interrupted || builder_.recording().launches.empty()) return;
    options_.tell("warpsim: running it again for counters.");
    attempt([&] { run_second(input.second(), first); });
  }

  Ending run_first(Subject subject, const Redirections& redirections) {
    const Ending ending = run(subject, redirections, [&](const CapturedLaunch& launch) { builder_.add(launch); });
    outcome_.program_status = ending.status;
    if (ending.signal != 0) {
      note(fmt::format("the program was ended by signal {} ({}); the launches that it had finished are recorded",
                       ending.signal, strsignal(ending.signal)));
    }
    return ending;
  }

  void run_second(int input, const Ending& first) {
    const std::unique_ptr<FILE, int (*)(FILE*)> sink(std::fopen("/dev/null", "we"), std::fclose);
    if (!sink) throw InputError({"/dev/null"}, "cannot open it");
    const int nowhere = fileno(sink.get());
    const Ending second =
        run(Subject::kCounters, {{STDIN_FILENO, input}, {STDOUT_FILENO, nowhere}, {STDERR_FILENO, nowhere}},
            [&](const CapturedLaunch& launch) { builder_.add_counters(launch); });
    if (second.interrupted) return fail("the second run was interrupted, so some launches have no counters");
    if (second.status != first.status) {
      note(fmt::format("the second run ended with status {}, and the first with {}; --counters-only shows its output",
                       second.status, first.status));
    }
    const std::optional<std::string> difference = builder_.difference();
    if (!difference || !outcome_.failures.empty()) return;
    fail(
        fmt::format("the two runs launched different kernels: {}. Launches that both made have counters. Fix the "
                    "program's seeds and turn off its autotuning, select with --kernel, or use --trace-only",
                    *difference));
  }

  /// Takes each launch as soon as it is complete, which also keeps the capture folder small.
  Ending run(Subject subject, const Redirections& redirections, const std::function<void(const CapturedLaunch&)>& add) {
    const fs::path folder = capture_ / (subject == Subject::kAddresses ? "addresses" : "counters");
    std::error_code ignored;
    fs::create_directory(folder, ignored);
    write_file(folder / kProblemsFile, "\n");
    const auto collect = [&] {
      std::vector<CapturedLaunch> launches;
      attempt([&] { launches = take_captured_launches(folder); });
      for (const CapturedLaunch& launch : launches) attempt([&] { add(launch); });
      if (!launches.empty()) attempt([&] { builder_.save(); });
      return !launches.empty();
    };
    const Ending ending = run_program(options_.command, variables(subject, folder), redirections, collect);
    while (collect()) {
    }
    attempt([&] {
      for (const Problem& problem : explain_problems(read_file(folder / kProblemsFile))) {
        problem.failure ? fail(problem.message) : note(problem.message);
      }
    });
    return ending;
  }

  [[nodiscard]] std::map<std::string, std::string> variables(Subject subject, const fs::path& folder) const {
    return {{"CUDA_INJECTION64_PATH", library_for(subject, options_)},
            {kFolderVariable, folder},
            {kKernelVariable, options_.kernel},
            {kSkipVariable, std::to_string(options_.skip)},
            {kCountVariable, std::to_string(options_.count)},
            {kBytesVariable, std::to_string(options_.max_bytes)},
            {kColdVariable, options_.cold_caches ? "1" : "0"}};
  }

  /// A failure to store one thing must stop neither the program nor the rest of the recording.
  template <class Step>
  void attempt(Step step) {
    try {
      step();
    } catch (const InputError& error) {
      if (!std::exchange(storing_failed_, true)) fail("part of the recording could not be stored: " + error.message());
    }
  }

  void note(const std::string& message) {
    if (std::ranges::count(builder_.recording().notes, as_sentence(message)) > 0) return;
    builder_.add_note(as_sentence(message));
    options_.tell("warpsim: " + message + '.');
  }

  void fail(const std::string& message) {
    builder_.add_note(as_sentence(message));
    outcome_.failures.push_back(message);
  }

  [[nodiscard]] const char* no_launch_message() const {
    if (!builder_.recording().notes.empty()) return "no kernel was recorded, so there is no recording";
    return options_.kernel.empty() && options_.skip == 0
               ? "the program launched no kernel, so there is no recording"
               : "the program launched no kernel that --kernel and --launch-skip select, so there is no recording";
  }

  void summarise() const {
    const std::vector<RecordedLaunch>& launches = builder_.recording().launches;
    const auto count = [&](auto has) { return std::ranges::count_if(launches, has); };
    options_.tell(fmt::format("warpsim: recorded {} launch{} on {} in {}: {} with addresses, {} with counters.",
                              launches.size(), launches.size() == 1 ? "" : "es", launches[0].gpu, options_.folder,
                              count([](const RecordedLaunch& launch) { return !launch.trace.empty(); }),
                              count([](const RecordedLaunch& launch) { return !launch.counters.empty(); })));
    if (const auto lacking = count([](const RecordedLaunch& launch) { return !launch.unseen.empty(); })) {
      options_.tell(
          fmt::format("warpsim: in {} of them the hardware's request counts differ from the trace's; 'warpsim "
                      "validate' says which.",
                      lacking));
    }
  }

  const RecordOptions& options_;
  fs::path capture_;
  RecordingBuilder builder_;
  RecordOutcome outcome_;
  bool storing_failed_ = false;
};

}  // namespace

RecordOutcome record_program(const RecordOptions& options) {
  check_expression(options.kernel);
  check_folder_is_free(options.folder);
  check_machine(options);
  return Recorder(options).record();
}

}  // namespace warpsim::record
