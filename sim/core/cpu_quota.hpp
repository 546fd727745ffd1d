// The processor time that a container or a service manager allows, as `docker run --cpus` sets it. The process still
// sees every core, and threads beyond the quota only make all of them wait.
#pragma once

#include <optional>
#include <string>

namespace warpsim {

/// In cores, rounded up: the least of the process's control group and those above it, of version 1 or 2. Empty if there
/// is none or it cannot be read. `root` is put before the paths of /proc and /sys.
std::optional<unsigned> cpu_quota(const std::string& root = "");

}  // namespace warpsim
