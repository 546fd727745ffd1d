// `ulimit -v`, which shared machines often set. It counts what a thread reserves, whether or not that is ever used.
#pragma once

#include <sys/resource.h>

#include <cstdint>
#include <optional>

namespace warpsim {

/// The bytes of address space that this process may have, if there is a limit.
inline std::optional<std::uint64_t> address_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return limit.rlim_cur;
}

}  // namespace warpsim
