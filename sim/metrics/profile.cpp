#include "sim/metrics/profile.hpp"

#include <utility>

namespace warpsim {

Profile::Profile(Gpu device, KernelResult counts, std::optional<double> measured)
    : gpu(std::move(device)),
      result(std::move(counts)),
      classes(classify(result, gpu.l1.lines_per_cycle)),
      time(estimate_time(gpu, result)),
      measured_nanoseconds(measured) {}

}  // namespace warpsim
