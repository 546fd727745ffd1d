#include "tools/cupti_trace/range_profiler.hpp"

#include <cupti_profiler_target.h>
#include <cupti_target.h>

#include <array>
#include <charconv>

#include "tools/cupti_trace/capture_folder.hpp"
#include "tools/cupti_trace/driver_launch.hpp"
#include "tools/cupti_trace/metric_names.hpp"

// Each CUPTI call takes one struct, which opens with the size that this header gives it.
#define WARPSIM_PARAMETERS(Type) \
  Type { Type##_STRUCT_SIZE }

namespace warpsim::record {
namespace {

CUcontext current_context() {
  CUcontext context = nullptr;
  check(cuCtxGetCurrent(&context), "cuCtxGetCurrent");
  return context;
}

const char* chip_name() {
  auto chip = WARPSIM_PARAMETERS(CUpti_Device_GetChipName_Params);
  chip.deviceIndex = static_cast<std::size_t>(current_device());
  check(cuptiDeviceGetChipName(&chip), "cuptiDeviceGetChipName");
  return chip.pChipName;
}

std::vector<std::uint8_t> counter_availability() {
  auto query = WARPSIM_PARAMETERS(CUpti_Profiler_GetCounterAvailability_Params);
  query.ctx = current_context();
  check(cuptiProfilerGetCounterAvailability(&query), "cuptiProfilerGetCounterAvailability");
  std::vector<std::uint8_t> image(query.counterAvailabilityImageSize);
  query.pCounterAvailabilityImage = image.data();
  check(cuptiProfilerGetCounterAvailability(&query), "cuptiProfilerGetCounterAvailability");
  return image;
}

bool has_metric(CUpti_Profiler_Host_Object* host, const char* name) {
  auto query = WARPSIM_PARAMETERS(CUpti_Profiler_Host_GetMetricProperties_Params);
  query.pHostObject = host;
  query.pMetricName = name;
  return cuptiProfilerHostGetMetricProperties(&query) == CUPTI_SUCCESS;
}

std::vector<std::uint8_t> config_image(CUpti_Profiler_Host_Object* host) {
  auto size = WARPSIM_PARAMETERS(CUpti_Profiler_Host_GetConfigImageSize_Params);
  size.pHostObject = host;
  check(cuptiProfilerHostGetConfigImageSize(&size), "cuptiProfilerHostGetConfigImageSize");
  std::vector<std::uint8_t> image(size.configImageSize);
  auto get = WARPSIM_PARAMETERS(CUpti_Profiler_Host_GetConfigImage_Params);
  get.pHostObject = host;
  get.configImageSize = image.size();
  get.pConfigImage = image.data();
  check(cuptiProfilerHostGetConfigImage(&get), "cuptiProfilerHostGetConfigImage");
  return image;
}

}  // namespace

void check(CUptiResult result, const char* call) {
  if (result == CUPTI_SUCCESS) return;
  const char* name = "an unknown error";
  cuptiGetResultString(result, &name);
  const bool refused =
      result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES || result == CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES;
  throw Failure(refused ? kNoPermission : kCountersFailed, std::string(call) + ": " + name);
}

CounterPlan::CounterPlan() {
  auto profiler = WARPSIM_PARAMETERS(CUpti_Profiler_Initialize_Params);
  check(cuptiProfilerInitialize(&profiler), "cuptiProfilerInitialize");
  availability_ = counter_availability();

  auto host = WARPSIM_PARAMETERS(CUpti_Profiler_Host_Initialize_Params);
  host.profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
  host.pChipName = chip_name();
  host.pCounterAvailabilityImage = availability_.data();
  check(cuptiProfilerHostInitialize(&host), "cuptiProfilerHostInitialize");
  host_ = host.pHostObject;

  for (const char* const name : kMetricNames) {
    if (has_metric(host_, name)) metrics_.push_back(name);
  }
  // Metrics share passes only if they are added in one call.
  auto add = WARPSIM_PARAMETERS(CUpti_Profiler_Host_ConfigAddMetrics_Params);
  add.pHostObject = host_;
  add.ppMetricNames = metrics_.data();
  add.numMetrics = metrics_.size();
  check(cuptiProfilerHostConfigAddMetrics(&add), "cuptiProfilerHostConfigAddMetrics");
  config_ = config_image(host_);

  auto count = WARPSIM_PARAMETERS(CUpti_Profiler_Host_GetNumOfPasses_Params);
  count.configImageSize = config_.size();
  count.pConfigImage = config_.data();
  check(cuptiProfilerHostGetNumOfPasses(&count), "cuptiProfilerHostGetNumOfPasses");
  passes_ = count.numOfPasses;
}

RangeProfiler::RangeProfiler(CounterPlan& plan, CUpti_ProfilerReplayMode replay, std::size_t first_pass)
    : plan_(plan), replay_(replay) {
  auto enable = WARPSIM_PARAMETERS(CUpti_RangeProfiler_Enable_Params);
  enable.ctx = current_context();
  check(cuptiRangeProfilerEnable(&enable), "cuptiRangeProfilerEnable");
  profiler_ = enable.pRangeProfilerObject;
  try {
    configure(first_pass);
  } catch (const Failure&) {
    disable();
    throw;
  }
}

RangeProfiler::~RangeProfiler() { disable(); }

void RangeProfiler::disable() {
  auto disable = WARPSIM_PARAMETERS(CUpti_RangeProfiler_Disable_Params);
  disable.pRangeProfilerObject = profiler_;
  cuptiRangeProfilerDisable(&disable);
}

void RangeProfiler::configure(std::size_t first_pass) {
  auto size = WARPSIM_PARAMETERS(CUpti_RangeProfiler_GetCounterDataSize_Params);
  size.pRangeProfilerObject = profiler_;
  size.pMetricNames = plan_.metrics_.data();
  size.numMetrics = plan_.metrics_.size();
  size.maxNumOfRanges = size.maxNumRangeTreeNodes = 1;
  check(cuptiRangeProfilerGetCounterDataSize(&size), "cuptiRangeProfilerGetCounterDataSize");
  data_.resize(size.counterDataSize);

  auto image = WARPSIM_PARAMETERS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params);
  image.pRangeProfilerObject = profiler_;
  image.counterDataSize = data_.size();
  image.pCounterData = data_.data();
  check(cuptiRangeProfilerCounterDataImageInitialize(&image), "cuptiRangeProfilerCounterDataImageInitialize");

  auto config = WARPSIM_PARAMETERS(CUpti_RangeProfiler_SetConfig_Params);
  config.pRangeProfilerObject = profiler_;
  config.configSize = plan_.config_.size();
  config.pConfig = plan_.config_.data();
  config.counterDataImageSize = data_.size();
  config.pCounterDataImage = data_.data();
  config.range = CUPTI_AutoRange;
  config.replayMode = replay_;
  config.maxRangesPerPass = 1;
  config.passIndex = first_pass;
  config.numNestingLevels = config.minNestingLevel = config.targetNestingLevel = 1;
  check(cuptiRangeProfilerSetConfig(&config), "cuptiRangeProfilerSetConfig");
}

void RangeProfiler::start() {
  auto start = WARPSIM_PARAMETERS(CUpti_RangeProfiler_Start_Params);
  start.pRangeProfilerObject = profiler_;
  check(cuptiRangeProfilerStart(&start), "cuptiRangeProfilerStart");
}

void RangeProfiler::stop() {
  auto stop = WARPSIM_PARAMETERS(CUpti_RangeProfiler_Stop_Params);
  stop.pRangeProfilerObject = profiler_;
  check(cuptiRangeProfilerStop(&stop), "cuptiRangeProfilerStop");
}

std::size_t RangeProfiler::decode() {
  auto decode = WARPSIM_PARAMETERS(CUpti_RangeProfiler_DecodeData_Params);
  decode.pRangeProfilerObject = profiler_;
  check(cuptiRangeProfilerDecodeData(&decode), "cuptiRangeProfilerDecodeData");
  return decode.numOfRangeDropped;
}

void RangeProfiler::discard() {
  decode();
  configure(0);
}

std::string RangeProfiler::describe() {
  const std::size_t dropped = decode();
  auto info = WARPSIM_PARAMETERS(CUpti_RangeProfiler_GetCounterDataInfo_Params);
  info.pCounterDataImage = data_.data();
  info.counterDataImageSize = data_.size();
  check(cuptiRangeProfilerGetCounterDataInfo(&info), "cuptiRangeProfilerGetCounterDataInfo");
  if (info.numTotalRanges != 1 || dropped != 0)
    throw Failure(kCountersFailed, "the profiler saw other kernels than the one launched");

  std::vector<double> values(plan_.metrics_.size());
  auto evaluate = WARPSIM_PARAMETERS(CUpti_Profiler_Host_EvaluateToGpuValues_Params);
  evaluate.pHostObject = plan_.host_;
  evaluate.pCounterDataImage = data_.data();
  evaluate.counterDataImageSize = data_.size();
  evaluate.ppMetricNames = plan_.metrics_.data();
  evaluate.numMetrics = values.size();
  evaluate.pMetricValues = values.data();
  check(cuptiProfilerHostEvaluateToGpuValues(&evaluate), "cuptiProfilerHostEvaluateToGpuValues");

  std::string lines = "counter device__attribute_multiprocessor_count " +
                      std::to_string(device_attribute(current_device(), CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)) +
                      '\n';
  for (std::size_t index = 0; index < values.size(); ++index) {
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), digits.data() + digits.size() - 1, values[index]);
    lines += std::string("counter ") + plan_.metrics_[index] + ' ' + digits.data() + '\n';
  }
  return lines;
}

}  // namespace warpsim::record
