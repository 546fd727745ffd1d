#include "sim/validate/calibration/calibrate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "sim/arch/key.hpp"
#include "sim/core/thread_team.hpp"
#include "sim/engine/simulator.hpp"
#include "sim/metrics/catalogue.hpp"
#include "sim/ptx/front_end.hpp"
#include "sim/validate/calibration/time_fit.hpp"

namespace warpsim::calibration {
namespace {

constexpr const char* kDuration = "gpu__time_duration.sum";

struct Measure {
  const char* label;
  const char* counter;
  /// An error is a percentage of the measured value, or of this if that is smaller. 100 makes a rate's error points.
  double floor;
};

constexpr Measure kL1Hits{"L1 hit rate, points", "l1tex__t_sector_hit_rate.pct", 100};
constexpr Measure kL2Hits{"L2 hit rate, points", "lts__t_sector_hit_rate.pct", 100};
constexpr Measure kDramReads{"DRAM reads, %", "dram__sectors_read.sum", 1e4};
constexpr Measure kDramWrites{"DRAM writes, %", "dram__sectors_write.sum", 1e6};
constexpr Measure kTime{"duration, %", kDuration, 1};

/// A key that is found by trying values.
struct Search {
  const char* key;
  Measure measure;
  std::vector<std::string> (*candidates)(const Gpu&);
};

std::vector<std::string> sizes(std::uint64_t first, std::uint64_t last, std::uint64_t step) {
  std::vector<std::string> texts;
  for (std::uint64_t size = first; size <= last; size += step) texts.push_back(arch::exact_size(size));
  return texts;
}

/// L2 is built from equal slices, so real sizes are round: 0.5 to 8 MiB in halves, then up to 128 in twos.
std::vector<std::string> l2_sizes(const Gpu& /*gpu*/) {
  std::vector<std::string> texts = sizes(kMiB / 2, 8 * kMiB, kMiB / 2);
  for (std::string& text : sizes(10 * kMiB, 128 * kMiB, 2 * kMiB)) texts.push_back(std::move(text));
  return texts;
}

const std::array<Search, 4> kSearches = {{
    {"l2.fetch", kDramReads,
     [](const Gpu&) {
       return std::vector<std::string>{"32", "64", "128"};
     }},
    {"l2.size", kDramReads, l2_sizes},
    {"l1.reserved", kL1Hits, [](const Gpu& gpu) { return sizes(0, gpu.l1.size / 2, 4 * kKiB); }},
    {"l2.dirty_ways", kDramWrites, [](const Gpu& gpu) { return sizes(1, std::min(gpu.l2.ways, 32U), 1); }},
}};

std::optional<double> counter_of(const Probe& probe, const std::string& name) {
  const auto found = probe.measured.counters.find(name);
  return found == probe.measured.counters.end() ? std::nullopt : std::optional(found->second);
}

/// The sum of their distances from their median.
double scatter_of(const std::vector<double>& values) {
  const double median = median_of(values);
  double sum = 0;
  for (const double value : values) sum += std::abs(value - median);
  return sum;
}

class Calibrator {
 public:
  Calibrator(std::string parent, std::vector<std::string> overrides, const std::vector<Probe>& probes, unsigned threads)
      : parent_(std::move(parent)), overrides_(std::move(overrides)), probes_(probes), team_(threads) {}

  [[nodiscard]] GpuConfig config() const { return load_gpu(parent_, overrides_); }
  [[nodiscard]] const std::map<std::string, Origin>& origins() const { return origins_; }

  struct Run {
    const Probe* probe = nullptr;
    KernelResult result;
  };

  /// The probes that fit `key`; all of them if it is empty.
  std::vector<Run> simulate(const Gpu& gpu, const std::string& key = {}) {
    std::vector<Run> runs;
    for (const Probe& probe : probes_) {
      if (key.empty() || probe.measured.fits == key) runs.push_back({&probe});
    }
    team_.for_each(runs.size(), [&](std::size_t index, unsigned /*member*/) {
      runs[index].result = Simulator(gpu, {.threads = 1}).run(*runs[index].probe->workload);
    });
    return runs;
  }

  /// With the error in `after`.
  static ErrorFigure mean_error(const Gpu& gpu, const std::vector<Run>& runs, const Measure& measure) {
    ErrorFigure figure{measure.label};
    for (const Run& run : runs) {
      const std::optional<double> measured = counter_of(*run.probe, measure.counter);
      if (!measured || !require_metric(measure.counter).applies_to(gpu)) continue;
      const double simulated = metric_value(measure.counter, Profile(gpu, run.result));
      figure.after += 100 * std::abs(simulated - *measured) / std::max(*measured, measure.floor);
      ++figure.launches;
    }
    figure.after /= static_cast<double>(std::max<std::size_t>(figure.launches, 1));
    return figure;
  }

  void read_off_counters(const std::vector<Run>& runs) {
    // Cycles and duration come from different passes, and one launch's can be a tenth apart.
    constexpr double kLongLaunchNs = 50'000;
    std::vector<double> clocks;
    for (const Probe& probe : probes_) {
      const auto cycles = counter_of(probe, "sm__cycles_elapsed.max"), duration = counter_of(probe, kDuration);
      if (cycles && duration >= kLongLaunchNs) clocks.push_back(1000 * *cycles / *duration);
    }
    if (!clocks.empty())
      set("sm.clock_mhz", fmt::format("{}", 15 * std::round(median_of(clocks) / 15)), Origin::kMeasured);

    if (const auto sms = counter_of(probes_.front(), "device__attribute_multiprocessor_count"))
      set("sm.count", fmt::format("{}", *sms), Origin::kMeasured);
    // A corpus has only the number of waves, to two decimals, so it takes a large grid to tell the number of SMs.
    for (const Run& run : runs) {
      const double waves = counter_of(*run.probe, "launch__waves_per_multiprocessor").value_or(0);
      if (waves < 20 || run.probe->measured.fits.empty()) continue;
      const double sms =
          static_cast<double>(run.result.launch.grid.count()) / waves / run.result.occupancy.blocks_per_sm;
      set("sm.count", fmt::format("{}", std::round(sms)), Origin::kMeasured);
    }
  }

  /// On some GPUs the background is the same in every launch, and on others it grows with the slices that SMs use.
  void fit_background(const std::vector<Run>& runs) {
    // In a large launch, traffic that is not the kernel's is lost in the model's own error.
    constexpr double kSmallLaunch = 4e5;
    constexpr unsigned kBarrierSectors = 2;
    Gpu gpu = config().gpu;
    gpu.l2.background_sectors = 0;
    gpu.l2.barrier_sectors = kBarrierSectors;
    std::vector<double> extra, beside_barriers;
    for (const Run& run : runs) {
      const auto sectors = counter_of(*run.probe, "lts__t_sectors.sum");
      const double own = metric_value("l2_own_sectors", Profile(gpu, run.result));
      if (!sectors || run.probe->measured.fits.empty() || own >= kSmallLaunch) continue;
      const KernelResult again = Simulator(gpu, {.threads = 1}).run(*run.probe->workload);
      extra.push_back(*sectors - own);
      beside_barriers.push_back(extra.back() - static_cast<double>(again.background.l2_sectors));
    }
    if (extra.empty()) return;
    const bool grows = scatter_of(beside_barriers) < 0.8 * scatter_of(extra);
    const double constant = std::max(median_of(grows ? beside_barriers : extra), 0.0);
    set("l2.background_sectors", fmt::format("{:.0f}", 100 * std::round(constant / 100)), Origin::kMeasured);
    set("l2.barrier_sectors", std::to_string(grows ? kBarrierSectors : 0), Origin::kFitted);
  }

  /// The error falls towards the right value from both sides, so a coarse pass and ever finer steps find it.
  void search(const Search& search) {
    const std::vector<std::string> candidates = search.candidates(config().gpu);
    std::map<std::size_t, double> errors;
    const auto attempt = [&](std::size_t index) {
      if (index < candidates.size() && !errors.contains(index)) errors[index] = error_with(search, candidates[index]);
    };
    const auto best = [&] {
      return std::ranges::min_element(errors, {}, [](const auto& entry) { return entry.second; });
    };

    const double current = error_with(search, {});
    if (current == HUGE_VAL) return;
    std::size_t step = std::bit_ceil(divide_up(candidates.size(), 5));
    for (std::size_t index = 0; index < candidates.size(); index += step) attempt(index);
    while ((step /= 2) > 0) {
      const std::size_t centre = best()->first;
      attempt(centre - step);
      attempt(centre + step);
    }
    // Counters near a capacity are noisy, so a value changes only for a clear gain.
    if (best()->second < 0.8 * current - 0.1) set(search.key, candidates[best()->first], Origin::kFitted);
  }

  void fit_durations(const std::vector<Run>& runs) {
    std::vector<TimedLaunch> launches;
    for (const Run& run : runs) {
      if (const double duration = counter_of(*run.probe, kDuration).value_or(0); duration > 0)
        launches.push_back({run.result, duration});
    }
    if (launches.empty()) return;
    const Gpu gpu = config().gpu;
    TimeSpec time = fit_time(gpu, launches);
    // No memory beats its peak or falls far short of it on a plain copy: then it is the peak that is wrong.
    if (time.dram < 0.95 || time.dram > 1.5) {
      set("dram.bandwidth_gbs", fmt::format("{:.0f}", gpu.dram.bandwidth_gbs * gpu.time.dram / time.dram),
          Origin::kFitted);
      time.dram = gpu.time.dram;
    }
    set("time.fitted", "true", Origin::kFitted);
    set("time.launch_ns", fmt::format("{:.0f}", time.launch_ns), Origin::kFitted);
    for (const auto& [key, factor] : {std::pair{"dram", time.dram},
                                      {"l2", time.l2},
                                      {"l1", time.l1},
                                      {"atomics", time.atomics},
                                      {"issue", time.issue},
                                      {"host_link", time.host_link},
                                      {"latency", time.latency}}) {
      set(fmt::format("time.{}", key), fmt::format("{:.2f}", std::clamp(factor, 0.01, 100.0)), Origin::kFitted);
    }
  }

 private:
  void set(const std::string& key, const std::string& value, Origin origin) {
    overrides_.push_back(key + '=' + value);
    origins_[key] = origin;
  }

  /// Infinite if nothing could be compared, or no GPU can have that value. Empty keeps the current one.
  double error_with(const Search& search, const std::string& value) {
    std::vector<std::string> overrides = overrides_;
    if (!value.empty()) overrides.push_back(search.key + ('=' + value));
    Gpu gpu;
    try {
      gpu = load_gpu(parent_, overrides).gpu;
    } catch (const InputError&) {
      return HUGE_VAL;
    }
    const ErrorFigure figure = mean_error(gpu, simulate(gpu, search.key), search.measure);
    return figure.launches > 0 ? figure.after : HUGE_VAL;
  }

  std::string parent_;
  std::vector<std::string> overrides_;
  std::map<std::string, Origin> origins_;
  const std::vector<Probe>& probes_;
  ThreadTeam team_;
};

}  // namespace

Probe prepare(Case measured, const Gpu& gpu) {
  const auto shape = [](Dim3 dimensions) { return fmt::format("{},{},{}", dimensions.x, dimensions.y, dimensions.z); };
  const KernelOptions options{.kernel = measured.kernel,
                              .grid = shape(measured.grid),
                              .block = shape(measured.block),
                              .shared_bytes = std::to_string(measured.shared_bytes),
                              .arguments = measured.arguments,
                              .compute_capability = gpu.compute_capability};
  std::unique_ptr<Workload> workload = ptx::load_kernel(measured.text, measured.source, options);
  return {std::move(measured), std::move(workload)};
}

Calibration calibrate(const std::string& parent, const std::vector<std::string>& overrides,
                      const std::vector<Probe>& probes, unsigned threads, const std::function<void(double)>& progress) {
  Calibrator calibrator(parent, overrides, probes, threads);
  Calibration calibration{.start = load_gpu(parent)};
  const Gpu before = calibrator.config().gpu;
  const auto first_runs = calibrator.simulate(before);
  const std::array measures = {kL1Hits, kL2Hits, kDramReads, kDramWrites, kTime};
  if (std::ranges::all_of(measures, [&](const Measure& measure) {
        return Calibrator::mean_error(before, first_runs, measure).launches == 0;
      })) {
    throw InputError(fmt::format("no launch has a counter to calibrate {} with, such as {}", before.name, kDuration));
  }

  calibrator.read_off_counters(first_runs);
  calibrator.fit_background(first_runs);
  double steps = 0;
  for (const Search& search : kSearches) {
    progress(++steps / (kSearches.size() + 2));
    calibrator.search(search);
  }
  calibrator.fit_durations(calibrator.simulate(calibrator.config().gpu));

  const GpuConfig after = calibrator.config();
  const auto last_runs = calibrator.simulate(after.gpu);
  for (const Measure& measure : measures) {
    ErrorFigure figure = Calibrator::mean_error(after.gpu, last_runs, measure);
    figure.before = Calibrator::mean_error(before, first_runs, measure).after;
    if (figure.launches > 0) calibration.errors.push_back(figure);
  }
  for (std::size_t i = 0; i < after.settings.size(); ++i) {
    // Inherited barriers would give way to a new background.
    const bool repeated = after.settings[i].key == "l2.barrier_sectors" && after.gpu.l2.barrier_sectors > 0 &&
                          after.gpu.l2.background_sectors != calibration.start.gpu.l2.background_sectors;
    if (after.settings[i].value == calibration.start.settings[i].value && !repeated) continue;
    Setting& change = calibration.changes.emplace_back(after.settings[i]);
    if (const auto origin = calibrator.origins().find(change.key); origin != calibrator.origins().end())
      change.origin = origin->second;
  }
  return calibration;
}

}  // namespace warpsim::calibration
