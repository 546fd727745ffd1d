// How closely each metric must agree with the hardware. docs/validating.md states these figures.
#pragma once

#include <cstdint>

#include "sim/metrics/catalogue.hpp"
#include "sim/validate/measurement.hpp"

namespace warpsim::validate {

/// What a metric is about, which decides its tolerance and what can explain a gap in it. The order is a
/// request's way through the GPU; the topics before kL1Hits follow from addresses.
enum class Topic : std::uint8_t {
  kShape,        ///< Blocks, warps and threads.
  kRequests,     ///< Global requests.
  kSectors,      ///< Global sectors, transactions and efficiency.
  kAtomics,      ///< Their sectors and transactions.
  kTheoretical,  ///< The source view's global sectors, which Nsight Compute works out in software.
  kLocal,        ///< Requests and sectors.
  kShared,       ///< Wavefronts that follow from addresses.
  kBanks,        ///< Hardware counters of wavefronts and conflicts, which also see arbitration.
  kTexture,      ///< Requests and sectors, of surfaces too.
  kL1Totals,     ///< Sectors of every space together.
  kL1Hits,       ///< With misses and rates, as for L2.
  kL2Traffic,    ///< From L1.
  kL2Hits,       ///< Of the traffic from L1.
  kL2Totals,     ///< Of every client and both partitions.
  kFabric,
  kDramReads,
  kDramWrites,
  kDramTotals,
  kHostMemory,
  kEstimate,  ///< Time, instructions and pipeline counts: shown, never judged.
};

Topic topic_of(const Metric& metric, Generation generation);

struct Tolerance {
  double amount = 0;  ///< In the metric's unit.
  /// Whether the metric follows from addresses, so that only rounding may separate the two values.
  bool exact = false;
  /// False for an estimate, and where the kernel's own traffic is lost in what else the hardware counts.
  bool judged = true;
};

/// `scale` multiplies the tolerance of whatever is modelled. `measured` is the kernel's reading, less
/// instruction_fetches_in() it.
Tolerance tolerance_of(const Metric& metric, const Profile& simulated, const MeasuredKernel& kernel, double measured,
                       double scale);

}  // namespace warpsim::validate
