// Finds where a sequence of fingerprints repeats.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace warpsim::sampling {

/// The shortest period, if they go round it twice. By the prefix function of Knuth, Morris and Pratt.
inline std::optional<std::uint32_t> find_cycle(std::span<const std::uint64_t> items) {
  // One odd item in the middle of equal ones makes a period of just over half of them.
  constexpr std::uint32_t kMargin = 8;
  std::vector<std::uint32_t> borders(items.size());
  std::uint32_t border = 0;
  for (std::size_t at = 1; at < items.size(); ++at) {
    while (border > 0 && items[border] != items[at]) border = borders[border - 1];
    borders[at] = border += items[border] == items[at] ? 1 : 0;
  }
  const auto period = static_cast<std::uint32_t>(items.size() - border);
  return items.size() >= 2 * period + kMargin ? std::optional(period) : std::nullopt;
}

}  // namespace warpsim::sampling
