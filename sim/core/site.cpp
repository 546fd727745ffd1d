#include "sim/core/site.hpp"

#include <array>

namespace warpsim {

std::string_view name_of(Space space) {
  static constexpr std::array kNames = {"global", "local", "shared", "constant", "texture", "surface"};
  return kNames.at(static_cast<std::size_t>(space));
}

std::string_view name_of(Operation op) {
  static constexpr std::array kNames = {"load",      "store",      "atomic",   "reduction",
                                        "increment", "async_copy", "ldmatrix", "stmatrix"};
  return kNames.at(static_cast<std::size_t>(op));
}

std::string_view name_of(CacheOperator cache) {
  static constexpr std::array kNames = {"", "ca", "cg", "cs", "cv", "nc", "bulk"};
  return kNames.at(static_cast<std::size_t>(cache));
}

std::string_view name_of(L1Priority priority) {
  static constexpr std::array kNames = {"", "evict_last", "no_allocate"};
  return kNames.at(static_cast<std::size_t>(priority));
}

}  // namespace warpsim
