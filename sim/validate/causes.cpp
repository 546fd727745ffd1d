#include "sim/validate/causes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/core/quantity.hpp"
#include "sim/validate/instruction_fetches.hpp"

namespace warpsim::validate {
namespace {

using enum Topic;
using Explanation = std::optional<std::string>;

/// The most L2 or DRAM sectors that have been seen in a launch without being the kernel's.
constexpr double kMostBackgroundSectors = 100'000;
/// The most that eight GPCs have been seen to fetch of a kernel's code.
constexpr double kMostFetchedSectors = 18'000;

bool is_about(const Comparison& gap, std::initializer_list<Topic> topics) {
  return std::ranges::find(topics, gap.topic) != topics.end();
}

bool name_has(const Comparison& gap, std::string_view word) { return gap.metric->name.find(word) != std::string::npos; }
bool measured_more(const Comparison& gap) { return gap.measured.value > gap.simulated; }

bool measured_more_hits(const Comparison& gap) {
  return name_has(gap, "miss") ? !measured_more(gap) : name_has(gap, "hit") && measured_more(gap);
}

/// Measured less simulated, for a count of sectors or bytes.
double surplus_sectors(const Comparison& gap) {
  return (gap.measured.value - gap.simulated) / (gap.metric->unit == Unit::kBytes ? kSectorBytes : 1);
}

/// Each cause is a member that looks at one gap, and at whatever else was measured.
class Investigation {
 public:
  Investigation(const std::vector<Comparison>& comparisons, const MeasuredKernel& measured, const Profile& simulated,
                const Circumstances& circumstances)
      : comparisons_(comparisons), measured_(measured), simulated_(simulated), circumstances_(circumstances) {}

  [[nodiscard]] Explanation why_another_launch() const {
    const std::string shapes = shape_difference(measured_, simulated_.result.launch);
    const auto differs = std::ranges::find_if(comparisons_, [](const Comparison& one) {
      return is_about(one, {kShape, kRequests}) && one.verdict == Verdict::kMismatch;
    });
    if (shapes.empty() && differs == comparisons_.end()) return std::nullopt;
    const std::string evidence =
        !shapes.empty() ? shapes
                        : fmt::format("{} is {} in the profile and {} here", differs->metric->name,
                                      format_exact(differs->measured.value), format_exact(differs->simulated));
    return fmt::format(
        "This is probably another launch: {}. Check the kernel, its size, its arguments and how it was compiled.",
        evidence);
  }

  Explanation unseen(const Comparison& gap) {
    if (gap.verdict != Verdict::kUnseen) return std::nullopt;
    std::string lacking;
    for (const auto& [counter, count] : measured_.unseen) {
      lacking += fmt::format("{}{} {} {}", lacking.empty() ? "" : ", ", format_count(std::abs(count)),
                             count > 0 ? "fewer" : "more", counter);
    }
    return fmt::format("The trace's requests are not all the hardware's, as the notes explain. The recording has {}.",
                       lacking);
  }

  Explanation debug_build(const Comparison& gap) {
    const auto instructions = measured_.any_of({"smsp__inst_executed.sum", "inst_executed"});
    const double ratio = instructions.value_or(0) / std::max(value("launch.instructions"), 1.0);
    if (!follows_extra_local_traffic(gap) || ratio < 4) return std::nullopt;
    // Heavy spills multiply the instructions too, but are a large part of them. Code built with -G is mostly moves and
    // arithmetic.
    const auto loads =
        measured_.any_of({"l1tex__t_requests_pipe_lsu_mem_local_op_ld.sum", "inst_executed_local_loads"});
    const auto stores =
        measured_.any_of({"l1tex__t_requests_pipe_lsu_mem_local_op_st.sum", "inst_executed_local_stores"});
    if (3 * (loads.value_or(0) + stores.value_or(0)) > instructions) return std::nullopt;
    return fmt::format(
        "The hardware ran {:.0f} times the instructions, with local traffic that the input lacks. That is probably a "
        "build with -G, which keeps variables in local memory: profile one with -lineinfo instead.",
        ratio);
  }

  Explanation spills(const Comparison& gap) {
    if (!follows_extra_local_traffic(gap)) return std::nullopt;
    return "The hardware made more local accesses than the input has. Register spills exist only in machine code: "
           "compile with -Xptxas -v to see them.";
  }

  Explanation another_launch(const Comparison& /*gap*/) { return why_another_launch(); }

  Explanation other_dlcm(const Comparison& gap) {
    const L1Spec& l1 = simulated_.gpu.l1;
    if (gap.verdict != Verdict::kMismatch || !is_about(gap, {kSectors, kL1Hits, kL2Traffic, kL2Hits, kL2Totals}) ||
        l1.global_loads == GlobalLoads::kNeverCached || !circumstances_.compare_with_loads) {
      return std::nullopt;
    }
    const CacheOperator chosen = circumstances_.default_loads;
    const bool cached =
        chosen == CacheOperator::kDefault ? l1.global_loads == GlobalLoads::kCached : chosen == CacheOperator::kAll;
    const CacheOperator other = cached ? CacheOperator::kGlobal : CacheOperator::kAll;
    if (!with_other_dlcm_) with_other_dlcm_ = circumstances_.compare_with_loads(other);

    const auto mismatches = [](const std::vector<Comparison>& all) {
      return std::ranges::count(all, Verdict::kMismatch, &Comparison::verdict);
    };
    const auto again = std::ranges::find(*with_other_dlcm_, gap.metric, &Comparison::metric);
    const bool closed = again == with_other_dlcm_->end() || again->verdict != Verdict::kMismatch;
    if (!closed || 2 * mismatches(*with_other_dlcm_) > mismatches(comparisons_)) return std::nullopt;
    return fmt::format(
        "The program was probably compiled with -dlcm={0}: with --dlcm {0}, mismatches fall from {1} to {2}.",
        warpsim::name_of(other), mismatches(comparisons_), mismatches(*with_other_dlcm_));
  }

  Explanation unknown_data(const Comparison& gap) {
    const std::vector<Site>& sites = simulated_.result.launch.sites;
    const auto site = std::ranges::find(sites, true, &Site::placeholder);
    if (site == sites.end() || gap.verdict != Verdict::kMismatch) return std::nullopt;
    return fmt::format("The addresses of '{}' depend on data that was not supplied: give the real contents.",
                       site->text);
  }

  Explanation bank_arbitration(const Comparison& gap) {
    const bool more_passes = measured_more(gap) != gap.in_points();
    if (gap.topic != kBanks || !more_passes || any_mismatch(kShared)) return std::nullopt;
    // Without the count from addresses, many more passes are likelier to be real conflicts.
    if (!measured_.value("memory_l1_wavefronts_shared") && gap.verdict == Verdict::kMismatch &&
        std::abs(gap.measured.value - gap.simulated) > 3 * gap.tolerance.amount) {
      return std::nullopt;
    }
    return "The hardware's wavefront and conflict counters also count waits for banks that other L1 traffic is using. "
           "Only memory_l1_wavefronts_shared follows from addresses alone.";
  }

  Explanation merged_shared_loads(const Comparison& gap) {
    const auto loads = measured_.any_of({"smsp__inst_executed_op_shared_ld.sum", "inst_executed_shared_loads"});
    const double own = value("shared.load.plain.instructions");
    if (!is_about(gap, {kShared, kBanks}) || !loads || *loads >= own) return std::nullopt;
    return fmt::format("The machine code runs {} shared loads where the input has {}: the assembler merges neighbours.",
                       format_count(*loads), format_count(own));
  }

  Explanation ecc(const Comparison& gap) {
    if (!is_about(gap, {kDramReads, kDramWrites, kDramTotals}) || gap.simulated == 0) return std::nullopt;
    const double ratio = gap.measured.value / gap.simulated, overhead = simulated_.gpu.dram.ecc_overhead;
    const auto enabled = measured_.any_of({"ecc_transactions", "device__attribute_ecc_enabled"});
    if (overhead > 0 && enabled.value_or(0) == 0 && std::abs(ratio * (1 + overhead) - 1) < 0.04) {
      return "DRAM traffic is the data alone, so ECC was off: add --set dram.ecc_overhead=0.";
    }
    // HBM keeps its check bits apart; GDDR moves them as data. Tesla boards come with ECC on.
    const bool in_band = simulated_.gpu.l2.partitions == 1;
    const bool likely =
        enabled ? *enabled > 0 : simulated_.gpu.generation <= Generation::kPascal && measured_.gpu.starts_with("Tesla");
    if (!in_band || !likely || ratio < 1.05 || ratio > 1.6) return std::nullopt;
    return fmt::format(
        "ECC is {}on, and its check bits travel with the data: {:.0f}% more DRAM traffic here. "
        "--set dram.ecc_overhead={:.2f} models that.",
        enabled ? "" : "probably ", 100 * (ratio - 1), ratio * (1 + overhead) - 1);
  }

  Explanation warm_caches(const Comparison& gap) {
    if (circumstances_.known_cold || any_mismatch(kL2Traffic)) return std::nullopt;
    const Comparison* const reads = first_about(kDramReads);
    const bool fewer_reads = reads != nullptr && reads->measured.value < reads->simulated - reads->tolerance.amount;
    const bool could_fit = value("all.dram_reads") * kSectorBytes <= static_cast<double>(simulated_.gpu.l2.size);
    const bool more_hits = is_about(gap, {kL2Hits, kL2Totals, kFabric}) && measured_more_hits(gap) &&
                           !name_has(gap, "write") && value("all.dram_reads") > 0;
    const bool supported =
        is_about(gap, {kDramReads, kDramTotals})
            ? !measured_more(gap) && (reads != nullptr ? fewer_reads : could_fit && gap.verdict == Verdict::kMismatch)
            : more_hits && (fewer_reads || (could_fit && (reads == nullptr || !reads->tolerance.judged)));
    if (!supported) return std::nullopt;
    return "The hardware found data in L2 that a cold cache would have fetched, left by an earlier kernel or a copy. "
           "nvprof never flushes the caches, nor does ncu under --cache-control none.";
  }

  Explanation instruction_fetches(const Comparison& gap) {
    if (!counts_merger_reads(gap.metric->name) || gap.fetches || !measured_more(gap) ||
        surplus_sectors(gap) > kMostFetchedSectors) {
      return std::nullopt;
    }
    const Comparison* const own = find("lts__t_sectors_srcunit_tex_op_read.sum");
    if (own != nullptr && own->verdict == Verdict::kMismatch) return std::nullopt;
    return "The lrc counters include each GPC's instruction fetches. Collect lts__t_sectors_srcunit_gcc.sum too, and "
           "they are taken off.";
  }

  Explanation background(const Comparison& gap) {
    if (!is_about(gap, {kL2Totals, kFabric, kDramReads, kDramWrites, kDramTotals, kHostMemory})) return std::nullopt;
    double surplus = surplus_sectors(gap);
    if (gap.in_points()) {  // The hits that would have to be added to give the measured rate.
      surplus *= value("lts__t_sectors.sum") / std::max(100 - gap.measured.value, 1.0);
    }
    const Background& modelled = simulated_.result.background;
    const double least = -static_cast<double>(is_about(gap, {kL2Totals, kFabric}) ? modelled.l2_sectors
                                              : gap.topic == kDramReads           ? modelled.dram_reads
                                                                                  : modelled.dram_writes);
    if (surplus < least || surplus > kMostBackgroundSectors) return std::nullopt;
    // So many more hits from L1's reads are the kernel's own.
    if (measured_more_hits(gap) && any_mismatch(kL2Hits)) return std::nullopt;
    return "L2 and DRAM counters include memory barriers, instruction fetches and the profiler's own accesses, which "
           "vary by some thousands of sectors from launch to launch. They weigh less in a larger launch.";
  }

  Explanation dirty_data(const Comparison& gap) {
    if (!is_about(gap, {kDramWrites, kDramTotals})) return std::nullopt;
    const double surplus = surplus_sectors(gap), left = value("launch.dirty_sectors");
    const double could_stay =
        std::min(value("all.dram_writes"), static_cast<double>(simulated_.gpu.l2.size) / kSectorBytes - left);
    if (surplus > 1.1 * left || -surplus > 1.1 * could_stay) return std::nullopt;
    return fmt::format(
        "Written data that is still in L2 when the kernel ends is missing from the DRAM writes. The model "
        "leaves {} there; the hardware left about {}.",
        format_bytes(left * kSectorBytes), format_bytes(std::max(left - surplus, 0.0) * kSectorBytes));
  }

  Explanation partition_crossings(const Comparison& gap) {
    if (!is_about(gap, {kFabric, kL2Totals}) || any_mismatch(kL2Traffic)) return std::nullopt;
    const Comparison* const fabric = find("lts__t_sectors_srcunit_ltcfabric.sum");
    const Comparison* const total = find("lts__t_sectors.sum");
    // Half of all look-ups have their home in the other partition.
    const double ratio = total == nullptr ? 1 : total->measured.value / std::max(total->simulated, 1.0);
    const bool by_half = simulated_.gpu.l2.partitions == 1 ? ratio > 1.35 && ratio < 1.65 : ratio > 0.6 && ratio < 0.74;
    if (gap.topic != kFabric && !(fabric != nullptr ? fabric->is_gap() : by_half)) return std::nullopt;
    return "A look-up whose home is the other L2 partition is counted in both. How many cross depends on the number of "
           "partitions, and on physical addresses that the model cannot know.";
  }

  Explanation replay_noise(const Comparison& gap) {
    const auto hits = measured_.value("lts__t_sectors_lookup_hit.sum");
    const auto misses = measured_.value("lts__t_sectors_lookup_miss.sum"),
               total = measured_.value("lts__t_sectors.sum");
    const bool parts_disagree =
        gap.topic == kL2Totals && hits && misses && total && std::abs(*hits + *misses - *total) > 0.02 * *total;
    const bool impossible_rate = name_has(gap, "hit") && gap.in_points() && gap.measured.value > 100;
    const bool slight = gap.tolerance.exact && std::abs(gap.error().value_or(100)) < 0.1;
    if (!parts_disagree && !impossible_rate && !slight) return std::nullopt;
    return "The profiler collects its counters over several runs of the kernel, and scales some from a few units, so "
           "they need not agree with each other. Profile again, with fewer metrics or with ncu --replay-mode "
           "application.";
  }

  Explanation other_addresses(const Comparison& gap) {
    if (!is_about(gap, {kSectors, kAtomics, kTheoretical, kL1Totals, kShared}) || gap.verdict != Verdict::kMismatch)
      return std::nullopt;
    return "This follows from addresses alone, so the program's addresses are not the input's. Check the alignment of "
           "its pointers, its row pitches and any data that steers it.";
  }

  Explanation cache_model(const Comparison& gap) {
    const auto from_addresses = [](const Comparison& one) { return one.topic < kL1Hits && one.is_evidence(); };
    const auto differs = [&](const Comparison& one) {
      return from_addresses(one) && one.verdict == Verdict::kMismatch;
    };
    if (gap.verdict != Verdict::kMismatch || gap.topic < kL1Hits ||
        std::ranges::none_of(comparisons_, from_addresses) || std::ranges::any_of(comparisons_, differs)) {
      return std::nullopt;
    }
    return "The counts from addresses agree, so the kernel is the right one. What remains depends on the order in "
           "which the hardware ran its warps and evicted lines, which the model only approximates.";
  }

 private:
  [[nodiscard]] double value(std::string_view name) const { return metric_value(name, simulated_); }

  [[nodiscard]] const Comparison* find(std::string_view name) const {
    const auto found = std::ranges::find(comparisons_, find_metric(name), &Comparison::metric);
    return found == comparisons_.end() ? nullptr : &*found;
  }

  [[nodiscard]] const Comparison* first_about(Topic topic) const {
    const auto found = std::ranges::find(comparisons_, topic, &Comparison::topic);
    return found == comparisons_.end() ? nullptr : &*found;
  }

  [[nodiscard]] bool any_mismatch(Topic topic) const {
    return std::ranges::any_of(comparisons_, [topic](const Comparison& one) {
      return one.topic == topic && one.verdict == Verdict::kMismatch;
    });
  }

  /// Whether the hardware has local traffic beyond the input's, and this gap is in it or behind it.
  [[nodiscard]] bool follows_extra_local_traffic(const Comparison& gap) const {
    const bool extra = std::ranges::any_of(comparisons_, [](const Comparison& one) {
      return one.topic == kLocal && one.is_gap() && measured_more(one) && one.metric->unit == Unit::kCount;
    });
    return extra && (gap.topic == kLocal || gap.topic >= kL1Totals);
  }

  const std::vector<Comparison>& comparisons_;
  const MeasuredKernel& measured_;
  const Profile& simulated_;
  const Circumstances& circumstances_;
  std::optional<std::vector<Comparison>> with_other_dlcm_;
};

struct Suspect {
  std::string_view name;
  Explanation (Investigation::*explain)(const Comparison& gap);
};

/// A gap takes the first that explains it, so those with the firmest evidence come first.
constexpr auto kSuspects = std::to_array<Suspect>({
    {"unseen requests", &Investigation::unseen},
    {"debug build", &Investigation::debug_build},
    {"spills", &Investigation::spills},
    {kAnotherLaunch, &Investigation::another_launch},
    {"different -dlcm", &Investigation::other_dlcm},
    {"unknown data", &Investigation::unknown_data},
    {"bank arbitration", &Investigation::bank_arbitration},
    {"merged shared loads", &Investigation::merged_shared_loads},
    {"multi-pass noise", &Investigation::replay_noise},
    {"ECC", &Investigation::ecc},
    {"warm caches", &Investigation::warm_caches},
    {"written data still in L2", &Investigation::dirty_data},
    {"instruction fetches", &Investigation::instruction_fetches},
    {"traffic that is not the kernel's", &Investigation::background},
    {"partition crossings", &Investigation::partition_crossings},
    {"other addresses", &Investigation::other_addresses},
    {"the cache model", &Investigation::cache_model},
});

}  // namespace

std::string shape_difference(const MeasuredKernel& measured, const Launch& launch) {
  if (measured.grid.value_or(launch.grid) == launch.grid && measured.block.value_or(launch.block) == launch.block) {
    return "";
  }
  return fmt::format("the profile ran {} x {} and the input {} x {}", format_shape(measured.grid.value_or(launch.grid)),
                     format_shape(measured.block.value_or(launch.block)), format_shape(launch.grid),
                     format_shape(launch.block));
}

std::vector<Cause> find_causes(std::vector<Comparison>& comparisons, const MeasuredKernel& measured,
                               const Profile& simulated, const Circumstances& circumstances) {
  Investigation investigation(comparisons, measured, simulated, circumstances);
  std::vector<Cause> causes;
  if (const Explanation explanation = investigation.why_another_launch())
    causes.push_back({kAnotherLaunch, *explanation});
  for (Comparison& gap : comparisons) {
    if (!gap.is_gap()) continue;
    for (const Suspect& suspect : kSuspects) {
      const Explanation explanation = (investigation.*suspect.explain)(gap);
      if (!explanation) continue;
      gap.cause = suspect.name;
      if (std::ranges::count(causes, suspect.name, &Cause::name) == 0) causes.push_back({suspect.name, *explanation});
      break;
    }
  }
  return causes;
}

}  // namespace warpsim::validate
