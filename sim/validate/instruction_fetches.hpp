// Instruction and constant fetches, which pass through L2 and DRAM beside a kernel's data. A library kernel can have
// 17,000 sectors of them. They are not modelled, but the hardware counts them apart, as traffic from the GPCs' caches.
#pragma once

#include <optional>
#include <string_view>

#include "sim/arch/gpu.hpp"
#include "sim/validate/measurement.hpp"

namespace warpsim::validate {

/// Whether the metric is a count of the read merger, which sees each GPC's fetches.
inline bool counts_merger_reads(std::string_view metric) { return metric.starts_with("lrc__"); }

/// How much of the metric's reading they are, in its unit. Nothing if it has none of them, or they were not measured.
std::optional<double> instruction_fetches_in(std::string_view metric, const MeasuredKernel& measured, const Gpu& gpu);

/// Their look-ups in all partitions of L2, or 0 if they were not measured. The background has some already, so they
/// cannot be taken off L2's totals.
double instruction_lookups(const MeasuredKernel& measured, const Gpu& gpu);

}  // namespace warpsim::validate
