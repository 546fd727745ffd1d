// Finds what can be said of a program's work in advance, and the loops whose trips can be passed over.
#pragma once

#include <optional>
#include <vector>

#include "sim/core/outline.hpp"
#include "sim/kernel/compile/masks.hpp"
#include "sim/kernel/compile/skims.hpp"

namespace warpsim::ir {

/// A value to which every trip of a loop adds the same.
struct Induction {
  Step trip;          ///< The sum that gives its next value.
  unsigned term = 0;  ///< Which of that sum's terms is the value itself.

  [[nodiscard]] Index slot() const { return trip.terms[term].slot; }
  /// The sum that gives its value after so many trips.
  [[nodiscard]] Step after(std::uint64_t trips) const;
};

/// What moves a counted loop on to a later trip.
struct Carried {
  std::vector<Induction> inductions;
  std::optional<Skim> skim;  ///< If it also carries values that have no formula.
};

struct Leaps {
  Outline outline;
  std::vector<std::optional<unsigned>> numbers;  ///< For each of Program::loops, its index in the outline.
  std::vector<Carried> carried;                  ///< By that index.
  std::vector<Masks> masks;                      ///< By that index.
  SkimCode skim_code;
};

Leaps find_leaps(const Program& program);

}  // namespace warpsim::ir
