#include "sim/core/cpu_quota.hpp"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <fstream>

#include "sim/core/text.hpp"
#include "sim/core/units.hpp"

namespace warpsim {
namespace {

/// With no quota, version 1 writes -1 and version 2 `max`.
std::optional<unsigned> quota_in(const std::string& folder, bool unified) {
  std::int64_t time = 0, period = 0;
  if (unified) {
    std::ifstream(folder + "/cpu.max") >> time >> period;
  } else if (std::ifstream(folder + "/cpu.cfs_quota_us") >> time && time > 0) {
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  if (time <= 0 || period <= 0) return std::nullopt;
  return static_cast<unsigned>(std::min<std::uint64_t>(divide_up(time, period), UINT_MAX));
}

}  // namespace

std::optional<unsigned> cpu_quota(const std::string& root) {
  std::optional<unsigned> least;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string number, controllers, group;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
    const bool unified = controllers.empty();
    if (!unified && std::ranges::count(split(controllers, ','), "cpu") == 0) continue;
    // A container may have only its own group mounted, as the top, so the walk goes on past folders that are missing.
    const std::string top = root + (unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    if (!group.ends_with('/')) group += '/';
    while (group.starts_with('/')) {
      group.erase(group.rfind('/'));
      if (const auto quota = quota_in(top + group, unified)) least = std::min(*quota, least.value_or(*quota));
    }
  }
  return least;
}

}  // namespace warpsim
