// warpsim run: simulates an input and reports on it.
#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <utility>

#include "sim/analysis/analysis.hpp"
#include "sim/core/error.hpp"
#include "sim/core/output_file.hpp"
#include "sim/metrics/check.hpp"
#include "sim/report/chart.hpp"
#include "sim/report/report.hpp"
#include "sim/report/wording.hpp"
#include "tools/warpsim/console.hpp"
#include "tools/warpsim/destination.hpp"
#include "tools/warpsim/heap.hpp"
#include "tools/warpsim/hints.hpp"
#include "tools/warpsim/input.hpp"
#include "tools/warpsim/options.hpp"

namespace warpsim::cli {
namespace {

constexpr std::string_view kRunFormats = "text|json|csv|html|svg";
constexpr std::size_t kLaunchesStudiedForPage = 100;

std::vector<double> chosen_durations(const Arguments& arguments) {
  std::vector<double> durations;
  for (const std::string& text : arguments.list("duration")) {
    const std::optional<double> nanoseconds = parse_duration(text);
    if (!nanoseconds || *nanoseconds < 1 || *nanoseconds > 1e15) {
      throw InputError(fmt::format("--duration takes a time with its unit, such as 6.3ms or 250us, not '{}'", text));
    }
    durations.push_back(*nanoseconds);
  }
  return durations;
}

/// Does what needs no input, while the input is read. It is left undone if no thread can be started.
std::future<void> work_ahead() {
  return std::async(std::launch::async | std::launch::deferred, [] {
    fault_in_heap();
    find_metric("");  // which makes the catalogue and its index
  });
}

/// Everything that can be wrong with the options is found in the constructor, before any simulation.
class Run {
 public:
  explicit Run(const Arguments& arguments)
      : arguments_(arguments),
        destination_(chosen_destination(arguments, kRunFormats)),
        durations_(chosen_durations(arguments)),
        steps_(arguments.integer("steps", 1, kMostSteps)),
        input_(arguments.operands[0], arguments) {
    const bool has_room = destination_.format != Format::kCsv && destination_.format != Format::kSvg;
    if ((steps_ || arguments.has("misses")) && !has_room)
      throw InputError("--steps and --misses need a text, JSON or HTML report");
    if (input_.trace) workload_ = input_.trace->next();
    GpuConfig config = chosen_gpu(arguments, workload_ ? workload_->launch().gpu : "");
    gpu_ = std::move(config.gpu);
    report_ = {input_.path, std::move(config.notes)};
    options_ = chosen_simulation(arguments, gpu_);
    report_.metrics = chosen_metrics(arguments);
    for (const Metric* const metric : report_.metrics) require_metric(metric->name, gpu_);
    for (const std::string& condition : arguments.values("fail-if")) checks_.emplace_back(condition, gpu_);
    if (!input_.trace) workload_ = input_.lower(chosen_kernel_options(arguments, gpu_));
  }

  ExitStatus execute() {
    simulate();
    write_file(destination_.path, rendered());
    return judge();
  }

 private:
  void simulate() {
    ProgressBar progress;
    SimulationOptions options = options_;
    options.progress = [&](double done) { progress.update(done); };
    Simulator simulator(gpu_, options);
    for (; workload_; workload_ = input_.trace ? input_.trace->next() : nullptr) {
      const std::size_t index = report_.kernels.size();
      const std::string_view name = short_kernel_name(workload_->launch().name);
      progress.start(input_.trace ? fmt::format("launch {}: {}", index + 1, name) : std::string(name));
      KernelResult result = simulator.run(*workload_);
      result.launch.block_sms = std::vector<std::uint16_t>();  // As large as the grid, and of no more use.
      const auto duration = index < durations_.size() ? std::optional(durations_[index]) : std::nullopt;
      analyse(report_.kernels.emplace_back(KernelReport{Profile(gpu_, std::move(result), duration)}));
    }
    if (!durations_.empty() && durations_.size() != report_.kernels.size()) {
      throw InputError(fmt::format("--duration has {} for {}; give one for each, or choose with --kernel",
                                   count_of(durations_.size(), "time"), count_of(report_.kernels.size(), "launch")));
    }
  }

  /// Runs only the analyses that the report will show.
  void analyse(KernelReport& kernel) const {
    const Subject subject{gpu_, options_, *workload_, kernel.profile.result};
    const bool page = destination_.format == Format::kHtml;
    const bool whole_text = destination_.format == Format::kText && report_.metrics.empty() && !steps_;
    if (!arguments_.has("no-advice") && (page || whole_text || destination_.format == Format::kJson)) {
      const bool is_pattern = input_.kind == Input::Kind::kPattern;
      kernel.advice = advise(subject, is_pattern ? std::optional(PatternSource{input_.text, input_.pattern_file(),
                                                                               chosen_kernel_options(arguments_, gpu_)})
                                                 : std::nullopt);
    }
    // A page's share of the work falls with each launch, so that one on hundreds stays quick to make and to open.
    const std::size_t launches = report_.kernels.size();
    const bool on_page = page && launches <= kLaunchesStudiedForPage;
    if (arguments_.has("misses") || on_page)
      kernel.misses = study_caches(subject, kStudiedSectors / (arguments_.has("misses") ? 1 : launches));
    if (steps_ || on_page) kernel.steps = step_through(subject, steps_.value_or(launches <= 4 ? 300 : 50));
  }

  [[nodiscard]] std::string rendered() const {
    switch (destination_.format) {
      case Format::kJson:
        return json_report(report_);
      case Format::kCsv:
        return csv_report(report_);
      case Format::kHtml:
        return html_report(report_);
      case Format::kSvg:
        if (report_.kernels.size() > 1) tell("The chart is of the longest launch; --kernel chooses another.");
        return chart_svg(memory_chart(report_.kernels[report_.longest_first().front()].profile));
      case Format::kText:
        break;
    }
    return text_report(report_, destination_.terminal, arguments_.has("full"));
  }

  [[nodiscard]] ExitStatus judge() const {
    ExitStatus status = ExitStatus::kDone;
    for (const KernelReport& kernel : report_.kernels) {
      for (const Check& check : checks_) {
        if (const std::optional<std::string> failure = check.failure(kernel.profile)) {
          tell(fmt::format("check failed: {}: {}", short_kernel_name(kernel.profile.result.launch.name), *failure));
          status = ExitStatus::kCheckFailed;
        }
      }
    }
    return status;
  }

  std::future<void> ahead_ = work_ahead();
  const Arguments& arguments_;
  Destination destination_;
  std::vector<double> durations_;
  std::optional<std::uint64_t> steps_;
  Input input_;
  std::unique_ptr<Workload> workload_;  ///< The next to simulate.
  Gpu gpu_;
  SimulationOptions options_;
  std::vector<Check> checks_;
  Report report_;
};

const Registration kRunCommand({
    .name = "run",
    .summary = "Simulate a pattern, CUDA source, PTX or a trace, and report on its memory",
    .operands = "INPUT",
    .description = "Simulates a .warp pattern, a .cu or .ptx file, a trace or a folder of traces, and prints what a "
                   "profiler's memory analysis would. The kind of INPUT is told from its content; - is standard input.",
    .groups = {gpu_group(), input_group(), simulation_group(),
               output_group(
                   kRunFormats,
                   {{"metrics", "A,B", "Report only these metrics; 'warpsim explain' lists them", metric_words},
                    {"fail-if", "CONDITION", "Exit with status 1 if it holds for any launch: 'gld_efficiency<80'",
                     metric_words},
                    {"duration", "TIME", "Use a measured time, such as 6.3ms, for the rates; one for each launch"},
                    {"misses", "",
                     "Class each miss as cold, capacity or conflict; show evictions and hit rate against size"},
                    {"steps", "N", "Tell the first N requests one by one, in place of the text report"},
                    {"full", "", "List every launch, site and array in the text report"},
                    {"no-advice", "", "Skip the advice and its what-if runs"}})},
    .examples = {{"A pattern, with one of its constants changed", "warpsim run transpose.warp -D PAD=1 --gpu a100"},
                 {"A CUDA kernel", "warpsim run saxpy.cu --grid 4096 --block 256 --arg zeros --arg zeros --arg 2.0"},
                 {"Someone else's trace, as a page", "warpsim run app/kernelslist.g -o report.html"},
                 {"Gate a build", "warpsim run copy.warp --fail-if 'gld_efficiency<80'"}},
    .run = [](const Arguments& arguments) { return Run(arguments).execute(); },
    .hint = hint_for_run,
});

}  // namespace
}  // namespace warpsim::cli
