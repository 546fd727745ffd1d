#include "sim/report/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/metrics/catalogue.hpp"

namespace warpsim {
namespace {

/// The columns after the name are formulas.
struct LevelRecipe {
  std::string_view name, exists, read_bytes, written_bytes, hit_rate, percent_of_peak;
};

constexpr std::array<LevelRecipe, 8> kLevelRecipes = {{
    {"Shared memory", "1", "gpu.wavefront_bytes * shared.load.shared_wavefronts",
     "gpu.wavefront_bytes * (all.shared_wavefronts - shared.load.shared_wavefronts)", "",
     "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum.pct_of_peak_sustained_elapsed"},
    {"Constant cache", "1", "constant.bytes_used", "0", "constant_hit_rate",
     "100 * constant.transactions / (gpu.sms * time.cycles)"},
    {"Texture cache", "gpu.texture_cache", "32 * via_texture.load.sectors",
     "32 * (via_texture.sectors - via_texture.load.sectors)", "100 * via_texture.l1_hits / via_texture.l1_lookups",
     "100 * via_texture.wavefronts / (gpu.sms * time.cycles)"},
    {"L1 cache", "1",
     "32 * uncached.load.sectors + max(32 * cached.load.sectors, (gpu.l1_sector > 32) * gpu.l1_sector * "
     "cached.load.l1_lookups)",
     "32 * (via_l1.sectors - via_l1.load.sectors)", "l1_own_hit_rate",
     "100 * via_l1.wavefronts / (gpu.sms * time.cycles)"},
    {"L2 cache", "1", "32 * all.l2_reads", "32 * (all.l2_writes + all.l2_atomics)", "lts__t_sector_hit_rate.pct",
     "100 * 32 * (all.l2_reads + all.l2_writes + all.l2_atomics) / (gpu.l2_peak * time.seconds)"},
    {"L2, far half", "gpu.l2_partitions > 1", "32 * all.fabric_reads", "32 * (all.fabric_writes + all.fabric_atomics)",
     "l2_far_hit_rate",
     "100 * 32 * (all.fabric_reads + all.fabric_writes + all.fabric_atomics) / (gpu.l2_peak * time.seconds)"},
    {"Device memory", "1", "dram__bytes_read.sum", "dram__bytes_write.sum", "",
     "dram__throughput.avg.pct_of_peak_sustained_elapsed"},
    {"System memory", "1", "sysmem_read_bytes", "sysmem_write_bytes", "",
     "100 * max(sysmem_read_throughput, sysmem_write_throughput) / gpu.system_peak"},
}};

struct FlowRecipe {
  std::string_view name, tab, kinds;
};

constexpr std::array<FlowRecipe, 24> kFlowRecipes = {{
    {"Global loads", "Global", "global.load.plain.read_write"},
    {"Read-only loads", "Global", "global.load.plain.read_only"},
    {"Async copies", "Global", "global.copy"},
    {"Bulk loads", "Global", "bulk.load"},
    {"Prefetches", "Global", "prefetch"},
    {"Global stores", "Global", "global.store"},
    {"Bulk stores", "Global", "bulk.store"},
    {"Constant loads", "Global", "constant"},
    {"Local loads", "Local", "local.load.array"},
    {"Local stores", "Local", "local.store.array"},
    {"Spill loads", "Local", "local.load.spill"},
    {"Spill stores", "Local", "local.store.spill"},
    {"Global atomics", "Atomics", "global.atom"},
    {"Global reductions", "Atomics", "global.red"},
    {"Bulk reductions", "Atomics", "bulk.red"},
    {"Shared atomics", "Atomics", "shared.atomic"},
    {"Surface atomics", "Atomics", "surface.atomic"},
    {"Shared loads", "Shared", "shared.load.plain"},
    {"Shared stores", "Shared", "shared.store.plain"},
    {"Matrix loads", "Shared", "shared.load.matrix"},
    {"Matrix stores", "Shared", "shared.store.matrix"},
    {"Texture fetches", "Texture", "texture"},
    {"Surface loads", "Texture", "surface.load"},
    {"Surface stores", "Texture", "surface.store"},
}};

FlowFigures measure_flow(const FlowRecipe& recipe, const Profile& profile) {
  const auto value = [&](std::string_view formula) {
    return evaluate(Formula(fmt::format(fmt::runtime(formula), recipe.kinds)), profile);
  };
  FlowFigures flow{recipe.name,
                   recipe.tab,
                   "transactions",
                   value("{0}.requests"),
                   value("{0}.transactions"),
                   value("{0}.ideal_transactions")};
  flow.bytes_used = value("{0}.bytes_used");
  flow.l2_bytes = value("32 * ({0}.l2_reads + {0}.l2_writes + {0}.l2_atomics)");
  flow.memory_bytes = value("32 * ({0}.dram_reads + {0}.dram_writes + {0}.system_reads + {0}.system_writes)");
  flow.replay_overhead = value("100 * ({0}.transactions - {0}.requests) / inst_issued");
  if (value("{0}.l1_lookups") > 0) flow.hit_rate = value("100 * {0}.l1_hits / {0}.l1_lookups");

  if (recipe.kinds.starts_with("shared")) {
    flow.transaction_name = "wavefronts";
    flow.efficiency = value("100 * {0}.ideal_shared_wavefronts / {0}.shared_wavefronts");
  } else if (recipe.kinds.starts_with("constant")) {
    flow.transaction_name = "addresses";
    flow.ideal_transactions = flow.requests;
    flow.efficiency = value("100 * {0}.requests / {0}.transactions");
  } else {
    const bool images = recipe.kinds.starts_with("texture") || recipe.kinds.starts_with("surface");
    if (images || profile.gpu.generation >= Generation::kVolta) {
      flow.transaction_name = "sectors";
      flow.transactions = value("{0}.sectors");
      flow.ideal_transactions = value("{0}.ideal_sectors");
    }
    flow.efficiency = value("100 * {0}.bytes_used / (32 * {0}.sectors)");
    // Before Volta the profiler's own efficiency follows other rules; show that one wherever it covers just this flow.
    if (value("{0}.store.global.requests") > 0) flow.efficiency = value("gst_efficiency");
    if (value("{0}.requests == {0}.global.load.via_l1.requests && {0}.requests == global.load.via_l1.requests") != 0) {
      flow.efficiency = value("gld_efficiency");
    }
  }
  flow.cost_over_ideal =
      std::max(flow.transactions / flow.ideal_transactions, value("{0}.sectors / {0}.ideal_sectors"));
  return flow;
}

}  // namespace

std::vector<LevelFigures> level_figures(const Profile& profile) {
  const auto value = [&](std::string_view formula) { return evaluate(Formula(std::string(formula)), profile); };
  std::vector<LevelFigures> levels;
  for (const LevelRecipe& recipe : kLevelRecipes) {
    if (value(recipe.exists) == 0) continue;
    LevelFigures& level =
        levels.emplace_back(LevelFigures{recipe.name, value(recipe.read_bytes), value(recipe.written_bytes)});
    if (!recipe.hit_rate.empty()) level.hit_rate = value(recipe.hit_rate);
    level.bytes_per_second = level.bytes() * value("1 / time.seconds");
    level.percent_of_peak = value(recipe.percent_of_peak);
    level.utilisation = std::min(10.0, std::ceil(level.percent_of_peak / 10));
  }
  return levels;
}

std::vector<FlowFigures> flow_figures(const Profile& profile) {
  std::vector<FlowFigures> flows;
  for (const FlowRecipe& recipe : kFlowRecipes) {
    if (metric_value(fmt::format("{}.requests", recipe.kinds), profile) > 0)
      flows.push_back(measure_flow(recipe, profile));
  }
  return flows;
}

}  // namespace warpsim
