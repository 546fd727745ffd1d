#include "sim/validate/tolerance.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <initializer_list>

#include "sim/validate/instruction_fetches.hpp"

namespace warpsim::validate {
namespace {

/// Hardware counters drop the odd event: 268,435,451 has been read for 268,435,456.
constexpr double kLostEvents = 1e-7;
constexpr double kAtomicShare = 0.005, kTheoreticalShare = 0.01, kCacheShare = 0.10, kBankShare = 0.15,
                 kSpillShare = 0.25;
constexpr double kL1Points = 5, kL2Points = 10;
/// Instruction fetches, parameters and page tables, which reach L2 and DRAM beside the kernel's data.
constexpr double kForeignSectors = 1024;
/// The read merger also counts each GPC's instruction fetches: 1,000 to 2,400 sectors for a short kernel.
constexpr double kInstructionSectors = 2560;

struct TopicRule {
  std::initializer_list<const char*> patterns;
  Topic topic;
};

/// The first rule with a shell pattern that matches.
Topic first_topic(const std::string& name, std::initializer_list<TopicRule> rules) {
  const auto matches = [&name](const char* pattern) { return fnmatch(pattern, name.c_str(), 0) == 0; };
  return std::ranges::find_if(rules, [&](const TopicRule& rule) { return std::ranges::any_of(rule.patterns, matches); })
      ->topic;
}

Topic address_topic(const std::string& name, Generation generation) {
  using enum Topic;
  return first_topic(
      name, {{{"launch__*_size", "launch__thread_count", "*_launched*"},
              name.find("shared") == name.npos ? kShape : kEstimate},
             {{"launch__*", "sm__maximum*", "ecc_*", "*_output_wavefronts_*", "l1tex__data_pipe_lsu_wavefronts.*",
               "l1tex__data_pipe_lsu_wavefronts_mem_shared.*", "tex_cache_transactions", "smsp__inst_executed_op_*",
               "ldst_executed", "idc__*"},
              kEstimate},
             {{"l1tex__t_requests_*global*", "global_*_requests", "inst_executed_global_*", "g??_request", "*_count"},
              kRequests},
             {{"*local*"}, kLocal},
             {{"l1tex__data_*", "*_per_wavefront_*"}, kBanks},
             {{"shared_*transactions*", "shared_*conflict", "shared_efficiency"},
              generation >= Generation::kVolta ? kBanks : kShared},
             {{"*shared*"}, kShared},
             {{"*tex_mem*", "*texture*", "*surface*", "*tex_ops"}, kTexture},
             {{"*_op_atom*", "*_op_red*", "atomic_*"}, kAtomics},
             {{"*memory_l?_*global*"}, kTheoretical},
             {{"l1tex__t_sectors.sum", "l1tex__t_bytes.sum"}, kL1Totals},
             {{"*"}, kSectors}});
}

Topic cache_topic(const std::string& name) {
  using enum Topic;
  return first_topic(name, {{{"ecc_*", "lts__t_requests*"}, kEstimate},
                            {{"*sysmem*"}, kHostMemory},
                            {{"dram*read*"}, kDramReads},
                            {{"dram*write*"}, kDramWrites},
                            {{"dram*"}, kDramTotals},
                            {{"*ltcfabric*"}, kFabric},
                            {{"lts__*srcunit*lookup*", "l2_*hit_rate"}, kL2Hits},
                            {{"lts__*srcunit*"}, kL2Traffic},
                            {{"lts__*", "l2_read_transactions", "l2_write_transactions"}, kL2Totals},
                            {{"l2_*", "nc_l2_*", "lrc__*", "l1tex__m_*"}, kL2Traffic},
                            {{"*"}, kL1Hits}});
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  const std::size_t at = text.find(from);
  return at == std::string::npos ? text : text.replace(at, from.size(), to);
}

/// Hits and conflicts are judged against the look-ups and wavefronts that they are part of: 100 hits for 0 is a small
/// error among a million look-ups.
double whole_of(const Metric& metric, const Profile& simulated) {
  const std::string& name = metric.name;
  if (metric.vocabulary == Vocabulary::kNvprofEvent && (name.ends_with("_hit") || name.ends_with("_miss"))) {
    return metric_value(replaced(name, "_miss", "_hit"), simulated) +
           metric_value(replaced(name, "_hit", "_miss"), simulated);
  }
  std::string whole = replaced(replaced(name, "_lookup_hit", ""), "_lookup_miss", "");
  whole = replaced(replaced(whole, "bank_conflicts_pipe_lsu", "pipe_lsu_wavefronts"), "bank_conflict", "transactions");
  whole = replaced(replaced(whole, "derived__", ""), "_excessive", "");
  const Metric* const found = find_metric(whole);
  return (found != nullptr && found->applies_to(simulated.gpu) ? *found : metric).value(simulated);
}

/// The share by which a count from addresses may be off, because part of it is modelled after all.
double modelled_share(Topic topic, const Profile& simulated) {
  const auto share_if = [&simulated](std::string_view counter, double share) {
    return metric_value(counter, simulated) > 0 ? share : 0;
  };
  switch (topic) {
    case Topic::kAtomics:
      return kAtomicShare;
    case Topic::kTheoretical:
      return std::max(kTheoreticalShare, share_if("global.atomic.requests", kCacheShare));
    case Topic::kLocal:
      return share_if("spill.requests", kSpillShare);
    case Topic::kShared:
      return share_if("copy.requests", kBankShare);
    case Topic::kBanks:
      return kBankShare;
    case Topic::kTexture:
      return kCacheShare;
    case Topic::kL1Totals:
      return std::max({share_if("global.atomic.requests", kAtomicShare), share_if("spill.requests", kSpillShare),
                       share_if("texture.requests", kCacheShare), share_if("surface.requests", kCacheShare)});
    default:
      return 0;
  }
}

double room_for_background(const Profile& simulated) {
  return static_cast<double>(simulated.result.background.l2_sectors) / 2;
}

/// Where the background is small, a library kernel's code outweighs it.
double further_room_for_code(const Profile& simulated, const MeasuredKernel& kernel) {
  return std::max(instruction_lookups(kernel, simulated.gpu) - room_for_background(simulated), 0.0);
}

/// Sectors that the hardware may count beyond, or short of, those that the model can know of.
double foreign_sectors(Topic topic, const Profile& simulated, const MeasuredKernel& kernel) {
  const KernelResult& result = simulated.result;
  switch (topic) {
    case Topic::kL2Totals:
    case Topic::kFabric:
      return kForeignSectors + room_for_background(simulated) + further_room_for_code(simulated, kernel);
    case Topic::kDramWrites:
    case Topic::kDramTotals: {
      // A kernel that fills much of L2 pushes out what others had written.
      const bool fills_l2 =
          4 * kSectorBytes * metric_value("all.dram_reads", simulated) >= static_cast<double>(simulated.gpu.l2.size);
      const std::uint64_t pushed_out =
          fills_l2 ? simulated.gpu.l2.background_dirty_sectors : result.background.dram_writes;
      return kForeignSectors + static_cast<double>(pushed_out) +
             kCacheShare * static_cast<double>(result.dirty_sectors_left);
    }
    case Topic::kDramReads:
    case Topic::kHostMemory:
      return kForeignSectors;
    default:
      return 0;
  }
}

Tolerance rate_tolerance(Topic topic, const Profile& simulated, const MeasuredKernel& kernel, double scale) {
  if (topic == Topic::kL1Hits) return {scale * kL1Points};
  const double lookups = metric_value("l2_own_sectors", simulated);
  const double all_lookups = lookups + static_cast<double>(simulated.result.background.l2_sectors);
  const double foreign = topic == Topic::kL2Totals ? kForeignSectors + further_room_for_code(simulated, kernel) : 0;
  const double foreign_points = 100 * foreign / std::max(all_lookups, 1.0);
  return {.amount = scale * (kL2Points + foreign_points), .judged = lookups >= kForeignSectors};
}

}  // namespace

Topic topic_of(const Metric& metric, Generation generation) {
  switch (metric.basis(generation)) {
    case Basis::kAddresses:
      return address_topic(metric.name, generation);
    case Basis::kCaches:
      return cache_topic(metric.name);
    default:
      return Topic::kEstimate;
  }
}

Tolerance tolerance_of(const Metric& metric, const Profile& simulated, const MeasuredKernel& kernel, double measured,
                       double scale) {
  const Topic topic = topic_of(metric, simulated.gpu.generation);
  if (topic == Topic::kEstimate) return {.judged = false};
  const double size = std::max(measured, whole_of(metric, simulated));

  if (metric.basis(simulated.gpu.generation) == Basis::kAddresses) {
    const double share = modelled_share(topic, simulated);
    return share > 0 ? Tolerance{scale * share * size} : Tolerance{kLostEvents * size, true};
  }
  // Hits in an L1 that the model bypasses are a real difference; a rate at L2 over no traffic is someone else's.
  if (topic != Topic::kL1Hits && metric.is_idle(simulated)) return {.judged = false};
  if (metric.unit == Unit::kPercent) return rate_tolerance(topic, simulated, kernel, scale);

  const bool without_fetches = instruction_fetches_in(metric.name, kernel, simulated.gpu).has_value();
  const double fetches = !counts_merger_reads(metric.name) ? 0
                         : without_fetches                 ? kForeignSectors
                                                           : kInstructionSectors;
  const double foreign =
      (foreign_sectors(topic, simulated, kernel) + fetches) * (metric.unit == Unit::kBytes ? kSectorBytes : 1);
  const double share = topic == Topic::kL1Hits ? kL1Points / 100 : kCacheShare;
  return {.amount = scale * (share * size + foreign), .judged = size >= foreign};
}

}  // namespace warpsim::validate
