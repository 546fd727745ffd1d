// warpsim-probe addresses|counters LIBRARY...
// Finds out whether this machine can record, before a long program is run in vain. If not, it prints a problem's line.
#include <dlfcn.h>

#include <cstdio>
#include <string>
#include <string_view>

#include "tools/cupti_trace/capture_folder.hpp"
#include "tools/cupti_trace/driver_launch.hpp"
#include "tools/cupti_trace/range_profiler.hpp"

namespace warpsim::record {
namespace {

/// The range profiler starts with Volta; CUDA 13 dropped that too.
constexpr int kOldestSupported = CUDA_VERSION >= 13000 ? 75 : 70;

CUdevice first_device() {
  CUdevice device = 0;
  check(cuInit(0), "cuInit");
  check(cuDeviceGet(&device, 0), "cuDeviceGet");
  const int capability = compute_capability(device);
  if (capability >= kOldestSupported) return device;
  throw Failure(kTooOld, device_name(device) + ", compute capability " + std::to_string(capability / 10) + '.' +
                             std::to_string(capability % 10));
}

void try_counters(CUdevice device) {
  CUcontext context = nullptr;
  check(cuDevicePrimaryCtxRetain(&context, device), "cuDevicePrimaryCtxRetain");
  check(cuCtxSetCurrent(context), "cuCtxSetCurrent");
  CounterPlan plan;
  const RangeProfiler profiler(plan, CUPTI_KernelReplay);
}

/// The driver says nothing when a library that it is to inject does not load.
void try_loading(const char* library) {
  if (dlopen(library, RTLD_LAZY) == nullptr) throw Failure(kCannotLoad, dlerror());
}

}  // namespace
}  // namespace warpsim::record

int main(int argc, char** argv) {
  using namespace warpsim::record;
  try {
    const CUdevice device = first_device();
    if (argc > 1 && std::string_view(argv[1]) == "counters") try_counters(device);
    for (int index = 2; index < argc; ++index) try_loading(argv[index]);
    return 0;
  } catch (const Failure& failure) {
    std::printf("%s %s\n", failure.word != nullptr ? failure.word : kNoGpu, failure.what());
    return 1;
  }
}
