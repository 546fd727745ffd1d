// A store after a long loop must be counted as accurately as the loads in it. So before counts are judged, each kind of
// access is made about as large as the largest.
#pragma once

#include <vector>

#include "sim/engine/ledger.hpp"
#include "sim/engine/sampling/numbers/counts.hpp"

namespace warpsim::sampling {

class Levelling {
 public:
  /// For counts like this `example`, while no thread uses the `ledger`.
  Levelling(const Launch& launch, const Ledger& ledger, const Counts& example);

  void apply(Counts& counts) const { counts.scale_rows(factors_); }
  void undo(Counts& counts) const;
  /// Whether it weighs some kind of access far less than the `other` does.
  [[nodiscard]] bool slights_some_of(const Levelling& other) const;

 private:
  std::vector<double> factors_;  ///< By row. Powers of two, which round nothing.
};

}  // namespace warpsim::sampling
