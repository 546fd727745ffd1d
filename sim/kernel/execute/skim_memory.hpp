// The results of a stream's latest skims. A block's warps mostly carry the same values, so one skim serves them all.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "sim/kernel/compile/skims.hpp"
#include "sim/kernel/execute/value.hpp"

namespace warpsim::ir {

class SkimMemory {
 public:
  struct Start {
    const Skim* skim = nullptr;
    std::uint64_t trips = 0;
    LaneMask lanes = 0;
    std::vector<Value> inputs;
    friend bool operator==(const Start&, const Start&) = default;
  };

  /// Empty if the result depends on more than can be kept.
  static std::optional<Start> start_of(const Skim& skim, std::uint64_t trips, LaneMask lanes, const Banks& banks) {
    if (!skim.inputs) return std::nullopt;
    Start start{&skim, trips, lanes};
    for (const Ref input : *skim.inputs) start.inputs.push_back(banks[input]);
    return have_no_rows(start.inputs) ? std::optional(std::move(start)) : std::nullopt;
  }

  /// The values of Skim::outputs, or null.
  [[nodiscard]] const std::vector<Value>* recall(const Start& start) const {
    const auto found = std::ranges::find(entries_, start, &Entry::start);
    return found == entries_.end() ? nullptr : &found->outputs;
  }

  /// For a warp that has just done this skim.
  void remember(Start start, const Banks& banks) {
    constexpr std::size_t kMostEntries = 8;
    Entry entry{std::move(start)};
    for (const Index slot : entry.start.skim->outputs) entry.outputs.push_back(banks[{kWarpBank, slot}]);
    if (!have_no_rows(entry.outputs)) return;
    if (entries_.size() == kMostEntries) entries_.erase(entries_.begin());
    entries_.push_back(std::move(entry));
  }

 private:
  struct Entry {
    Start start;
    std::vector<Value> outputs;
  };

  /// A row belongs to its slot, and is overwritten.
  static bool have_no_rows(const std::vector<Value>& values) {
    return std::ranges::count(values, Value::kRow, &Value::shape) == 0;
  }

  std::vector<Entry> entries_;
};

}  // namespace warpsim::ir
