#include "sim/trace/record/problems.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "sim/core/text.hpp"
#include "sim/trace/fields.hpp"
#include "sim/trace/record/protocol.hpp"

namespace warpsim::record {
namespace {

struct Wording {
  std::string_view word, format;
  bool failure;
};

constexpr std::array<Wording, 10> kWordings = {{
    {kNoGpu,
     "there is no NVIDIA GPU to record on ({}). Record on a machine that has one and copy the folder here; "
     "'warpsim run' simulates a .cu, .ptx or .warp file without any",
     true},
    {kNoPermission,
     "this user may not read the GPU's counters ({}). Run as root, give the container --cap-add SYS_ADMIN, or load the "
     "nvidia module with NVreg_RestrictProfilingToAdminUsers=0; --trace-only needs no permission",
     true},
    {kTooOld,
     "CUPTI's range profiler does not support this GPU ({}). For Kepler to Pascal, profile with "
     "'nvprof --csv --log-file p.csv --metrics all PROGRAM' and give that to 'warpsim validate INPUT --counters p.csv'",
     true},
    {kCannotLoad,
     "the recorder cannot be loaded ({}). Put the CUDA toolkit's CUPTI and compute-sanitizer folders into "
     "LD_LIBRARY_PATH, or build warpsim on this machine",
     true},
    {kOverSize,
     "the addresses passed --max-size in {}, so it and later launches have none; raise the limit, or choose "
     "launches with --kernel and --launch-count",
     false},
    {kCannotWrite,
     "the capture could not be written ({}), so launches from there on are incomplete; free some space, "
     "or choose launches with --kernel and --launch-count",
     true},
    {kUnrecordedLaunch, "some kernels are not recorded, because {}; launch them one by one to record them", false},
    {kKernelFailed, "a kernel failed on the GPU and is not recorded ({})", false},
    {kCountersFailed,
     "the counters could not be read ({}). Stop other profilers, such as DCGM or the program's own, or "
     "use --trace-only",
     true},
    {kAddressesFailed,
     "the addresses could not be recorded ({}). Check that compute-sanitizer runs on this machine, or "
     "use --counters-only",
     true},
}};

}  // namespace

std::vector<Problem> explain_problems(std::string_view lines) {
  std::vector<Problem> problems;
  std::set<std::string_view> explained;
  for (const std::string_view line : split(lines, '\n')) {
    trace::Fields fields(line);
    const std::string_view word = fields.word();
    const auto* const wording = std::ranges::find(kWordings, word, &Wording::word);
    if (wording == kWordings.end() || !explained.insert(word).second) continue;
    problems.push_back({fmt::format(fmt::runtime(wording->format), fields.rest()), wording->failure});
  }
  return problems;
}

}  // namespace warpsim::record
