#include "sim/validate/instruction_fetches.hpp"

#include <cmath>

namespace warpsim::validate {
namespace {

constexpr const char* kFetches = "lts__t_sectors_srcunit_gcc.sum";
constexpr const char* kMisses = "lts__t_sectors_srcunit_gcc_lookup_miss.sum";

}  // namespace

std::optional<double> instruction_fetches_in(std::string_view metric, const MeasuredKernel& measured, const Gpu& gpu) {
  if (counts_merger_reads(metric)) return measured.value(kFetches);
  const bool in_sectors = metric == "dram__sectors_read.sum" || metric == "dram__sectors.sum";
  const bool in_bytes = metric == "dram__bytes_read.sum" || metric == "dram__bytes.sum";
  const std::optional<double> misses = measured.value(kMisses);
  if (!misses || !(in_sectors || in_bytes)) return std::nullopt;
  // Each partition misses on the code once, and one of them reads it.
  return std::round(*misses / gpu.l2.partitions) * (in_bytes ? kSectorBytes : 1);
}

double instruction_lookups(const MeasuredKernel& measured, const Gpu& gpu) {
  const double misses = measured.value(kMisses).value_or(0);
  // A miss crosses unless it is in the code's home partition.
  return measured.value(kFetches).value_or(0) + misses - misses / gpu.l2.partitions;
}

}  // namespace warpsim::validate
