#include "sim/report/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/report/wording.hpp"

namespace warpsim {
namespace {

using StoredKernel = StoredReport::Kernel;

/// A hit rate has no better direction: removing needless loads lowers it.
enum class Better : std::uint8_t { kLess, kMore, kNeither };

struct Headline {
  std::string_view label, name;
  Better better;
};

constexpr std::array<Headline, 17> kHeadlines = {{
    {"Duration", "gpu__time_duration.sum", Better::kLess},
    {"Global load sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", Better::kLess},
    {"Global load efficiency", "gld_efficiency", Better::kMore},
    {"Global store sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", Better::kLess},
    {"Global store efficiency", "gst_efficiency", Better::kMore},
    {"Atomic transactions", "atomic_transactions", Better::kLess},
    {"Local sectors", "memory_l2_theoretical_sectors_local", Better::kLess},
    {"Texture sectors", "l1tex__t_sectors_pipe_tex_mem_texture.sum", Better::kLess},
    {"Constant requests", "idc__requests.sum", Better::kLess},
    {"Shared wavefronts", "memory_l1_wavefronts_shared", Better::kLess},
    {"Bank conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", Better::kLess},
    {"L1 hit rate", "l1tex__t_sector_hit_rate.pct", Better::kNeither},
    {"L2 sectors from L1", "lts__t_sectors_srcunit_tex.sum", Better::kLess},
    {"L2 hit rate", "lts__t_sector_hit_rate.pct", Better::kNeither},
    {"DRAM read", "dram__bytes_read.sum", Better::kLess},
    {"DRAM written", "dram__bytes_write.sum", Better::kLess},
    {"System memory read", "sysmem_read_bytes", Better::kLess},
}};

Change judged(Change change, Better better) {
  constexpr double kNoise = 0.01;
  if (better != Better::kNeither &&
      std::abs(change.after - change.before) > kNoise * std::max(change.before, change.after)) {
    change.better = (change.after < change.before) == (better == Better::kLess);
  }
  return change;
}

std::optional<Change> metric_change(const Metric& metric, const StoredKernel& before, const StoredKernel& after,
                                    bool labelled) {
  const auto was = before.metrics.find(metric.name), is = after.metrics.find(metric.name);
  if (was == before.metrics.end() || is == after.metrics.end()) return std::nullopt;
  Change change{metric.name, metric.name, metric.unit, was->second, is->second};
  const auto* const headline = std::ranges::find(kHeadlines, metric.name, &Headline::name);
  if (headline == kHeadlines.end()) return change;
  Change marked = judged(change, headline->better);
  if (labelled) marked.label = headline->label;
  return marked;
}

KernelChanges kernel_changes(const StoredKernel& before, const StoredKernel& after,
                             const std::vector<const Metric*>& chosen, bool full) {
  KernelChanges changes{before.name, after.name};
  for (const Metric* const metric : chosen) {
    const std::optional<Change> change = metric_change(*metric, before, after, false);
    if (!change) throw InputError(fmt::format("{} is not in both reports", metric->name));
    changes.metrics.push_back(*change);
  }
  if (!chosen.empty()) return changes;

  for (const Headline& headline : kHeadlines) {
    const std::optional<Change> change = metric_change(require_metric(headline.name), before, after, true);
    if (!full && change && (change->before != 0 || change->after != 0)) changes.metrics.push_back(*change);
  }
  // Reports written with --metrics may have none of the main ones.
  if (changes.metrics.empty()) {
    for (const Metric& metric : catalogue()) {
      const std::optional<Change> change = metric_change(metric, before, after, false);
      if (change && (!full || change->before != change->after)) changes.metrics.push_back(*change);
    }
  }
  std::map<std::string, std::pair<double, double>> arrays;
  for (const auto& [name, bytes] : before.array_bytes) arrays[name].first = bytes;
  for (const auto& [name, bytes] : after.array_bytes) arrays[name].second = bytes;
  for (const auto& [name, bytes] : arrays) {
    if (bytes.first != bytes.second)
      changes.arrays.push_back(judged({name, name, Unit::kBytes, bytes.first, bytes.second}, Better::kLess));
  }
  return changes;
}

/// For each launch of `before`, its partner in `after`.
std::vector<std::optional<std::size_t>> pair_launches(const StoredReport& before, const StoredReport& after) {
  std::vector<std::optional<std::size_t>> partners;
  std::vector<std::size_t> free(after.kernels.size());
  for (std::size_t index = 0; index < free.size(); ++index) free[index] = index;
  for (const StoredKernel& kernel : before.kernels) {
    const auto same =
        std::ranges::find_if(free, [&](std::size_t index) { return after.kernels[index].name == kernel.name; });
    partners.push_back(same == free.end() ? std::nullopt : std::optional(*same));
    if (same != free.end()) free.erase(same);
  }
  if (before.kernels.size() != after.kernels.size()) return partners;
  auto next = free.begin();
  for (std::optional<std::size_t>& partner : partners) {
    if (!partner) partner = *next++;
  }
  return partners;
}

}  // namespace

Diff diff_reports(const StoredReport& before, const StoredReport& after, const std::vector<const Metric*>& chosen,
                  bool full) {
  Diff diff{fmt::format("{} ({})", before.path, before.gpu), fmt::format("{} ({})", after.path, after.gpu)};
  const std::vector<std::optional<std::size_t>> partners = pair_launches(before, after);
  const auto note_alone = [&](const StoredReport& report, std::size_t index) {
    diff.notes.push_back(fmt::format("Launch {}, {}, is only in {}.", index + 1,
                                     short_kernel_name(report.kernels[index].name), report.path));
  };
  bool estimated = false;
  for (std::size_t index = 0; index < partners.size(); ++index) {
    if (!partners[index]) {
      note_alone(before, index);
      continue;
    }
    const StoredKernel &was = before.kernels[index], &is = after.kernels[*partners[index]];
    diff.kernels.push_back(kernel_changes(was, is, chosen, full));
    estimated = estimated || was.estimated || is.estimated;
  }
  if (diff.kernels.empty())
    throw InputError(fmt::format("{} and {} have no kernel in common", before.path, after.path));
  for (std::size_t index = 0; index < after.kernels.size(); ++index) {
    if (std::ranges::count(partners, std::optional(index)) == 0) note_alone(after, index);
  }
  if (estimated)
    diff.notes.emplace_back("Some counts were estimated from part of a launch, so small changes may not be real.");
  return diff;
}

}  // namespace warpsim
