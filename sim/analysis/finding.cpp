#include "sim/analysis/finding.hpp"

#include <fmt/format.h>

#include <array>

namespace warpsim {

std::string_view name_of(FindingKind kind) {
  static constexpr std::array<std::string_view, 15> kNames = {
      "uncoalesced", "misaligned", "structure-layout",  "narrow-loads",       "bank-conflicts",
      "local-array", "spills",     "contended-atomics", "divergent-constant", "host-memory",
      "l1-bypassed", "l1-split",   "suits-texture",     "sparse-loads",       "spills-crowd-l1"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Evidence evidence) {
  static constexpr std::array<std::string_view, 3> kNames = {"simulated", "sampled", "counted"};
  return kNames.at(static_cast<std::size_t>(evidence));
}

std::string Finding::remedy() const {
  std::vector<std::string> figures;
  figures.reserve(effects.size());
  for (const Effect& effect : effects) {
    figures.push_back(fmt::format("{} {} → {}", effect.what, format_value(effect.before, effect.unit),
                                  format_value(effect.after, effect.unit)));
  }
  return fmt::format("{}: {}{}.", change, fmt::join(figures, ", "), evidence == Evidence::kCounted ? " at best" : "");
}

std::string Finding::message() const { return problem + ' ' + remedy(); }

}  // namespace warpsim
