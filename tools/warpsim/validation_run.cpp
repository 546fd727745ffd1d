#include "tools/warpsim/validation_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <span>

#include "sim/report/wording.hpp"
#include "sim/validate/pairing.hpp"
#include "tools/warpsim/console.hpp"
#include "tools/warpsim/counters_option.hpp"
#include "tools/warpsim/input.hpp"
#include "tools/warpsim/measured_source.hpp"
#include "tools/warpsim/options.hpp"

namespace warpsim::cli {
namespace {

using validate::MeasuredKernel;
using validate::Measurement;

/// The first of `launches` that has this name and addresses, or null. They then begin after it.
const RecordedLaunch* take_traced(std::span<const RecordedLaunch>& launches, const std::string& name) {
  const auto found = std::ranges::find_if(
      launches, [&](const RecordedLaunch& launch) { return launch.name == name && !launch.trace.empty(); });
  if (found == launches.end()) return nullptr;
  launches = {found + 1, launches.end()};
  return &*found;
}

/// There is one way to pair launches for each kind of input: a recording, a trace, and source.
class ValidationRun {
 public:
  explicit ValidationRun(const Arguments& arguments) : arguments_(arguments), path_(arguments.operands[0]) {
    const double scale = arguments.real("tolerance").value_or(1);
    if (scale < 0 || scale > 100) throw InputError("--tolerance takes a factor from 0 to 100");
    validation_ = {.input = path_, .tolerance_scale = scale};
  }

  validate::Validation run() && {
    std::optional<std::string> counters = arguments_.value("counters");
    if (arguments_.operands.size() > 1) {
      if (counters) throw InputError("give the profile as PROFILE or with --counters, once");
      counters = arguments_.operands[1];
    }
    if (!counters) {
      validate_recording();
      return std::move(validation_);
    }
    if (*counters == "-" && path_ == "-") throw InputError("only one of INPUT and --counters can be standard input");
    const Measurement measurement = chosen_measurement(*counters, arguments_);
    adopt(measurement);
    Input input(path_, arguments_);
    input.trace ? validate_trace(*input.trace, measurement) : validate_source(input, measurement);
    return std::move(validation_);
  }

 private:
  void adopt(const Measurement& measurement) {
    validation_.counters = measurement.file;
    validation_.form = measurement.form;
    for (const std::string& note : measurement.notes) validation_.note(note);
  }

  /// The same one for as long as the launches are of one GPU, so that L2 can carry over.
  validate::Validator& validator_for(const MeasuredKernel& measured, const std::string& traced_gpu) {
    const std::string identity = fmt::format("{}\n{}\n{}", measured.gpu, measured.compute_capability, traced_gpu);
    if (validator_ && (identity == gpu_identity_ || arguments_.has("gpu"))) return *validator_;
    gpu_identity_ = identity;

    const GpuConfig config = gpu_for(measured, traced_gpu);
    for (const std::string& note : config.notes) validation_.note(note);
    SimulationOptions simulation = chosen_simulation(arguments_, config.gpu);
    if (recorded_cold_ && !arguments_.has("cache-control")) simulation.keep_l2 = !*recorded_cold_;
    simulation.progress = [this](double done) { progress_.update(done); };
    return validator_.emplace(config.gpu, validate::Validator::Options{simulation, validation_.tolerance_scale,
                                                                       recorded_cold_.value_or(false)});
  }

  GpuConfig gpu_for(const MeasuredKernel& measured, const std::string& traced_gpu) {
    if (arguments_.has("gpu")) {
      GpuConfig config = chosen_gpu(arguments_);
      const unsigned capability = measured.compute_capability;
      const std::string profiled = !measured.gpu.empty() ? measured.gpu
                                   : capability > 0      ? fmt::format("sm_{}", capability)
                                                         : "";
      if (!profiled.empty() && profiled != config.gpu.product &&
          profiled != fmt::format("sm_{}", config.gpu.compute_capability)) {
        config.notes.push_back(fmt::format("The counters are from {}; --gpu chose {}.", profiled, config.gpu.name));
      }
      return config;
    }
    const std::optional<GpuConfig> config = validate::measured_gpu(measured, traced_gpu, arguments_.values("set"));
    if (!config) throw InputError({validation_.counters}, "the profile does not say which GPU it is from; give --gpu");
    return *config;
  }

  Profile simulate(const Workload& workload, const MeasuredKernel& measured) {
    validate::Validator& validator = validator_for(measured, workload.launch().gpu);
    progress_.start(std::string(short_kernel_name(workload.launch().name)));
    return validator.simulate(workload, measured);
  }

  void judge(const Workload& workload, const MeasuredKernel& measured, const Profile& simulated) {
    validation_.kernels.push_back(validator_->judge(workload, measured, simulated));
  }

  void note_skipped(std::size_t launches, std::string_view reason) {
    if (launches > 0) validation_.note(fmt::format("Not compared: {} {}.", count_of(launches, "launch"), reason));
  }

  void validate_recording() {
    if (!is_recording(path_)) {
      if (std::error_code error; !std::filesystem::exists(path_, error))
        throw InputError({path_}, "there is no such file or folder");
      throw InputError({path_}, "this is not a recording, so it has no counters; give a profile with --counters FILE");
    }
    const Recording recording = read_recording(path_);
    recorded_cold_ = recording.cold_caches;
    Measurement measurement{recording.folder, "warpsim recording", {}, recording.notes};
    for (const RecordedLaunch& launch : recording.launches)
      measurement.kernels.push_back(validate::measured_kernel(launch));
    if (measurement.kernels.empty())
      throw InputError({path_}, "the recording has no launches, so nothing was compared");
    adopt(measurement);

    std::size_t without_counters = 0, without_addresses = 0;
    for (const std::size_t index : validate::indices_named(measurement, arguments_.value("kernel").value_or(""))) {
      const RecordedLaunch& launch = recording.launches[index];
      if (launch.counters.empty() || launch.trace.empty()) {
        ++(launch.counters.empty() ? without_counters : without_addresses);
        continue;
      }
      const std::unique_ptr<Workload> workload = open_recorded(recording, launch);
      judge(*workload, measurement.kernels[index], simulate(*workload, measurement.kernels[index]));
    }
    if (validation_.kernels.empty()) {
      throw InputError({path_}, without_addresses > 0
                                    ? "nothing was compared: the recording has counters but no addresses\nGive it as "
                                      "--counters beside the kernel's source, or read it with 'warpsim explain'."
                                    : "nothing was compared: the recording has no counters\nRecord again without "
                                      "--trace-only, or give a profile with --counters FILE.");
    }
    note_skipped(without_counters, "without counters");
    note_skipped(without_addresses, "without addresses");
  }

  void validate_trace(WorkloadSource& trace, const Measurement& measurement) {
    const std::vector<MeasuredKernel> kernels =
        validate::kernels_named(measurement, arguments_.value("kernel").value_or(""));
    validate::LaunchPairing pairing(kernels);
    std::vector<std::string> unmeasured;
    const Recording recording = is_recording(path_) ? read_recording(path_) : Recording();
    std::span<const RecordedLaunch> recorded = recording.launches;
    while (const std::unique_ptr<Workload> workload = trace.next()) {
      const RecordedLaunch* const own = take_traced(recorded, workload->launch().name);
      if (const MeasuredKernel* const paired = pairing.take(workload->launch())) {
        // What a recording's addresses lack, they lack against any profile.
        MeasuredKernel measured = *paired;
        if (own != nullptr && !own->unseen.empty()) measured.unseen = own->unseen;
        judge(*workload, measured, simulate(*workload, measured));
      } else {
        unmeasured.push_back(validate::bare_kernel_name(workload->launch().name));
      }
    }
    if (validation_.kernels.empty()) {
      throw InputError({measurement.file}, fmt::format("nothing was compared: the profile has {}, and the trace has {}",
                                                       validate::list_names(validate::bare_kernel_names(kernels)),
                                                       validate::list_names(unmeasured)));
    }
    note_skipped(unmeasured.size(), "that the profile lacks");
    note_skipped(pairing.left_over(), "that the trace lacks");
  }

  struct Simulated {
    std::unique_ptr<Workload> workload;
    Profile profile;
  };

  Simulated simulate_source(const Input& input, const KernelOptions& options, const MeasuredKernel& measured) {
    std::unique_ptr<Workload> workload = input.lower(options);
    Profile profile = simulate(*workload, measured);
    return {std::move(workload), std::move(profile)};
  }

  /// A pattern has a launch of its own, which serves if the measured one does not fit its arrays.
  Simulated simulate_pattern(const Input& input, const KernelOptions& given, const KernelOptions& completed,
                             const MeasuredKernel& measured) {
    std::string difference;
    try {
      difference = validate::shape_difference(measured, input.lower(given)->launch());
    } catch (const InputError&) {
      return simulate_source(input, completed, measured);
    }
    if (difference.empty() || !given.grid.empty() || !given.block.empty())
      return simulate_source(input, completed, measured);
    try {
      Simulated simulated = simulate_source(input, completed, measured);
      validation_.note(fmt::format("The launch is the profile's, not the pattern's own: {}.", difference));
      return simulated;
    } catch (const InputError&) {
      return simulate_source(input, given, measured);
    }
  }

  void validate_source(const Input& input, const Measurement& measurement) {
    const std::vector<MeasuredKernel> launches =
        launches_of_source(input, measurement, arguments_.value("kernel").value_or(""));
    const bool independent = arguments_.choice("cache-control", {"all", "none"}) != 1U;
    std::map<std::string, Simulated> by_launch;
    for (const MeasuredKernel& measured : launches) {
      KernelOptions given = chosen_kernel_options(arguments_, validator_for(measured, "").gpu());
      if (input.kind == Input::Kind::kPattern) given.kernel.clear();
      const KernelOptions options = with_measured_launch(given, input, measured);
      const std::string key =
          fmt::format("{} {} {} {}", gpu_identity_, options.grid, options.block, options.shared_bytes);
      if (!independent) by_launch.clear();
      if (!by_launch.contains(key)) {
        by_launch.emplace(key, input.kind == Input::Kind::kPattern ? simulate_pattern(input, given, options, measured)
                                                                   : simulate_source(input, options, measured));
      }
      judge(*by_launch.at(key).workload, measured, by_launch.at(key).profile);
    }
    note_skipped(measurement.kernels.size() - launches.size(), "of other kernels");
  }

  const Arguments& arguments_;
  std::string path_;
  validate::Validation validation_;
  std::optional<bool> recorded_cold_;  ///< Only a recording says how its counters were taken.
  std::optional<validate::Validator> validator_;
  std::string gpu_identity_;
  ProgressBar progress_;
};

}  // namespace

validate::Validation validate_launches(const Arguments& arguments) { return ValidationRun(arguments).run(); }

}  // namespace warpsim::cli
