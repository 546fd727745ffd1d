// warpsim sweep: one input at every point of a product of lists.
#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <mutex>

#include "sim/core/error.hpp"
#include "sim/core/output_file.hpp"
#include "sim/core/text.hpp"
#include "sim/core/thread_team.hpp"
#include "sim/report/sweep_report.hpp"
#include "tools/warpsim/console.hpp"
#include "tools/warpsim/destination.hpp"
#include "tools/warpsim/hints.hpp"
#include "tools/warpsim/input.hpp"
#include "tools/warpsim/options.hpp"
#include "tools/warpsim/sweep_axes.hpp"

namespace warpsim::cli {
namespace {

constexpr std::string_view kSweepFormats = "text|json|csv|html";

void choose_columns(Sweep& sweep, const Arguments& arguments) {
  sweep.maximize = arguments.has("maximize");
  if (sweep.maximize && arguments.has("minimize")) throw InputError("give --minimize or --maximize, not both");
  sweep.metrics = chosen_metrics(arguments);
  if (sweep.metrics.empty()) {
    for (const char* const name : {"gpu__time_duration.sum", "l1tex__t_sectors.sum", "memory_l1_wavefronts_shared",
                                   "l1tex__t_sector_hit_rate.pct", "dram__bytes.sum"}) {
      sweep.metrics.push_back(&require_metric(name));
    }
  }
  const Metric* const objective =
      &require_metric(arguments.value(sweep.maximize ? "maximize" : "minimize").value_or("gpu__time_duration.sum"));
  sweep.objective = static_cast<std::size_t>(std::ranges::find(sweep.metrics, objective) - sweep.metrics.begin());
  if (sweep.objective == sweep.metrics.size()) sweep.metrics.push_back(objective);
}

class SweepRun {
 public:
  explicit SweepRun(const Arguments& arguments)
      : axes_(arguments), input_(arguments.operands[0], arguments), sweep_{input_.path, axes_.names()} {
    choose_columns(sweep_, arguments);
    while (auto workload = input_.trace ? input_.trace->next() : nullptr) recorded_.push_back(std::move(workload));
  }

  /// Whole points share the cores; only when there are fewer points than cores does each take several.
  Sweep execute(unsigned threads) {
    const unsigned cores = threads > 0 ? threads : default_threads();
    ThreadTeam team(static_cast<unsigned>(std::min<std::size_t>(cores, axes_.points())));
    std::vector<Outcome> outcomes(axes_.points());
    ProgressBar progress;
    progress.start(fmt::format("{} points", outcomes.size()));
    std::mutex progress_mutex;
    double finished = 0;
    team.for_each(outcomes.size(), [&](std::size_t index, unsigned /*member*/) {
      outcomes[index] = simulate(axes_.point(index), cores / team.size());
      const std::lock_guard lock(progress_mutex);
      progress.update(++finished / static_cast<double>(outcomes.size()));
    });

    if (std::ranges::all_of(outcomes, [](const Outcome& outcome) { return outcome.error != nullptr; }))
      std::rethrow_exception(outcomes.front().error);
    for (const Outcome& outcome : outcomes) {
      sweep_.rows.insert(sweep_.rows.end(), outcome.rows.begin(), outcome.rows.end());
      for (const std::string& note : outcome.notes) {
        if (std::ranges::count(sweep_.notes, note) == 0) sweep_.notes.push_back(note);
      }
    }
    std::ranges::stable_sort(sweep_.rows, {}, &SweepRow::launch);
    sweep_.mark_best();
    return sweep_;
  }

 private:
  struct Outcome {
    std::vector<SweepRow> rows;
    std::vector<std::string> notes;
    std::exception_ptr error;
  };

  [[nodiscard]] Outcome simulate(const SweepAxes::Point& point, unsigned threads) const try {
    const GpuConfig config = chosen_gpu(point.arguments, recorded_.empty() ? "" : recorded_.front()->launch().gpu);
    SimulationOptions options = chosen_simulation(point.arguments, config.gpu);
    options.threads = threads;
    Simulator simulator(config.gpu, options);
    Outcome outcome{.notes = config.notes};
    const auto add_row = [&](const Workload& workload) {
      const Profile profile(config.gpu, simulator.run(workload));
      const KernelResult& result = profile.result;
      SweepRow row{point.values, outcome.rows.size(), config.gpu.name, result.launch.name};
      row.estimated = result.estimated;
      for (const Metric* const metric : sweep_.metrics) {
        row.values.push_back(metric->applies_to(config.gpu) ? std::optional(metric->value(profile)) : std::nullopt);
      }
      outcome.rows.push_back(std::move(row));
      outcome.notes.insert(outcome.notes.end(), result.launch.notes.begin(), result.launch.notes.end());
    };
    if (!input_.trace) add_row(*input_.lower(chosen_kernel_options(point.arguments, config.gpu)));
    for (const std::unique_ptr<Workload>& workload : recorded_) add_row(*workload);
    return outcome;
  } catch (const InputError& error) {
    const SweepRow row{.point = point.values, .error = std::string(split(error.message(), '\n').front())};
    return {{row}, {}, std::current_exception()};
  }

  SweepAxes axes_;
  Input input_;
  std::vector<std::unique_ptr<Workload>> recorded_;
  Sweep sweep_;
};

ExitStatus run_sweep(const Arguments& arguments) {
  const Destination destination = chosen_destination(arguments, kSweepFormats);
  const Sweep sweep = SweepRun(arguments).execute(chosen_threads(arguments));
  write_file(destination.path, destination.format == Format::kJson   ? sweep_json(sweep)
                               : destination.format == Format::kCsv  ? sweep_csv(sweep)
                               : destination.format == Format::kHtml ? sweep_html(sweep)
                                                                     : sweep_text(sweep, destination.terminal));
  return ExitStatus::kDone;
}

const Registration kSweepCommand({
    .name = "sweep",
    .summary = "Tabulate metrics over lists and ranges of constants, GPUs and settings",
    .operands = "INPUT",
    .description =
        "Simulates INPUT, which is anything that 'run' takes, at every combination of the values of -D, --gpu, "
        "--set, --dlcm, --cache-config, --carveout and --cache-control, and marks the best row.\n"
        "Values are lists (k40,a100) or ranges: 0..4, 0..64:8 with a step, 32KiB..256KiB*2 with a factor. "
        "'--gpu all' is every built-in GPU. An invalid point becomes an error row.",
    .groups = {gpu_group(), input_group(), simulation_group(),
               output_group(kSweepFormats,
                            {{"metrics", "A,B", "The columns; 'warpsim explain' lists them", metric_words},
                             {"minimize", "METRIC", "Mark the row where it is lowest; default: the duration",
                              metric_words},
                             {"maximize", "METRIC", "Mark the row where it is highest", metric_words},
                             {"no-advice", "", "Accepted as by 'run'; a sweep gives no advice"}})},
    .examples = {{"The best padding on three GPUs", "warpsim sweep tile.warp -D PAD=0..4 --gpu k40,a100,h100"},
                 {"Plot against the size of L2",
                  "warpsim sweep stencil.warp --set 'l2.size=1MiB..8MiB*2' --gpu gtx980 -o l2.html"}},
    .run = run_sweep,
    .hint = hint_for_input,
});

}  // namespace
}  // namespace warpsim::cli
