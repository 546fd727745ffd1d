// The known causes of a low L1 hit rate, in the order in which they are tried. Many kernels rightly hit little, because
// they read everything once; so a cause counts only if removing it saves reads from L2.
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "sim/analysis/layouts.hpp"
#include "sim/analysis/remedy.hpp"
#include "sim/core/quantity.hpp"

namespace warpsim::analysis {
namespace {

constexpr double kLowHitRate = 75;

/// In percent. Loads that bypass the cache count as misses.
Measure hit_rate_over(const Gpu& gpu, Sites sites) {
  return [&gpu, sites = std::move(sites)](const KernelResult& result) {
    double hits = 0, lookups = 0;
    for (const std::uint32_t site : sites) {
      const SiteTraffic& entry = result.sites[site];
      const unsigned unit = entry.route == Route::kTextureCache ? gpu.texture.sector : gpu.l1.sector;
      hits += static_cast<double>(entry.traffic.l1_hits * unit);
      lookups += static_cast<double>(entry.route == Route::kBypass ? entry.traffic.sectors * kSectorBytes
                                                                   : entry.traffic.l1_lookups * unit);
    }
    return 100 * hits / std::max(lookups, 1.0);
  };
}

class L1Rules {
 public:
  explicit L1Rules(const Survey& survey)
      : survey_(survey), gpu_(survey.gpu), loads_(survey.uses.where([](const Use& use) {
          return use.site->op == Operation::kLoad && !use.site->bulk() &&
                 (use.site->space == Space::kGlobal || use.site->space == Space::kLocal);
        })) {
    std::ranges::stable_sort(loads_, std::greater(), [](const Use& use) { return use.traffic().crossbar_reads; });
  }

  std::optional<Suspicion> suspicion() {
    const Uses unspilled = loads_.where([](const Use& use) { return !use.site->spill; });
    if (unspilled.empty() || hit_rate_over(gpu_, unspilled.sites())(survey_.result) >= kLowHitRate) return {};
    // No cache in the SM can spare L2 the reads that even L2 misses.
    if (const Traffic traffic = loads_.traffic(); 10 * traffic.dram_reads < 9 * traffic.crossbar_reads) {
      bypassed_by_instruction();
      bypassed_by_default();
      larger_split();
    }
    suits_texture();
    sparse_loads();
    crowded_by_spills(unspilled);
    if (remedies_.empty()) return {};
    return Suspicion{static_cast<double>(loads_.traffic().crossbar_reads * kSectorBytes), std::move(remedies_)};
  }

 private:
  Remedy& offer(FindingKind kind, const Uses& uses, std::string_view cause, std::string change, Edit edit) {
    constexpr double kLeastGain = 0.15;
    const Measure hit_rate = hit_rate_over(gpu_, uses.sites());
    return remedies_.emplace_back(Remedy{kind,
                                         uses.sites(),
                                         fmt::format("Loads hit {:.0f}% in L1: {}.", hit_rate(survey_.result), cause),
                                         std::move(change),
                                         {l2_reads_figure(), {"hit rate", Unit::kPercent, hit_rate}},
                                         falls(l2_reads_figure().measure, kLeastGain),
                                         std::move(edit)});
  }

  [[nodiscard]] const SurveyedArray& array_of(const Use& use) const {
    return *std::ranges::find_if(survey_.arrays, [&](const SurveyedArray& array) {
      return std::ranges::count(array.uses, use.index, &Use::index) > 0;
    });
  }

  /// Only arrays that the kernel never writes: for the others, bypassing L1 may be what keeps the kernel right.
  [[nodiscard]] Uses bypassing_reads(bool by_instruction) const {
    return loads_.where([&](const Use& use) {
      const bool marked = use.site->cache == CacheOperator::kGlobal || use.site->cache == CacheOperator::kVolatile;
      return use.entry->route == Route::kBypass && use.site->space == Space::kGlobal && marked == by_instruction &&
             array_of(use).read_only();
    });
  }

  static Edit with_operator(const Uses& uses, CacheOperator cache) {
    return {.rewrite = Rewrite{[sites = uses.sites(), cache](Launch& launch) {
              for (const std::uint32_t site : sites) launch.sites[site].cache = cache;
            }}};
  }

  void bypassed_by_instruction() {
    const Uses uses = bypassing_reads(true);
    if (uses.empty()) return;
    const bool plain_is_cached = gpu_.l1.global_loads == GlobalLoads::kCached;
    offer(FindingKind::kL1Bypassed, uses,
          fmt::format("the instruction bypasses it (`.{}`)", name_of(uses[0].site->cache)),
          plain_is_cached ? "Use an ordinary load" : "Load with `__ldg`",
          with_operator(uses, plain_is_cached ? CacheOperator::kDefault : CacheOperator::kReadOnly));
  }

  void bypassed_by_default() {
    const Uses uses = bypassing_reads(false);
    if (uses.empty()) return;
    const GlobalLoads policy = gpu_.l1.global_loads;
    const std::string_view cause = policy == GlobalLoads::kCached  ? "`-dlcm=cg` makes them bypass it"
                                   : policy == GlobalLoads::kOptIn ? "on this GPU global loads bypass it by default"
                                                                   : "on this GPU global loads always bypass it";
    if (policy != GlobalLoads::kNeverCached) {
      offer(FindingKind::kL1Bypassed, uses, cause, "Compile with `-Xptxas -dlcm=ca`",
            {.default_loads = CacheOperator::kAll});
    }
    if (gpu_.l1.read_only != ReadOnlyPath::kOrdinary) {
      offer(FindingKind::kL1Bypassed, uses, cause, "Use the read-only cache, with `__ldg` or `const __restrict__`",
            with_operator(uses, CacheOperator::kReadOnly));
    }
  }

  [[nodiscard]] Uses cached_loads() const {
    return loads_.where([](const Use& use) { return use.entry->route == Route::kL1; });
  }

  void larger_split() {
    const Uses uses = cached_loads();
    const Occupancy& now = survey_.result.occupancy;
    const std::uint64_t resident =
        std::min<std::uint64_t>(now.blocks_per_sm, divide_up(survey_.launch.grid.count(), gpu_.sm.count));
    for (const std::uint64_t carveout : gpu_.shared.carveouts) {
      const CarveoutPreference preference{.bytes = carveout};
      const Occupancy then = occupancy(gpu_, survey_.launch, preference);
      if (then.blocks_per_sm < resident) continue;
      if (uses.empty() || then.l1_bytes < now.l1_bytes + now.l1_bytes / 10) return;
      const auto size = [](std::uint64_t bytes) { return format_bytes(static_cast<double>(bytes)); };
      offer(FindingKind::kL1Split, uses,
            fmt::format("it has {}, and {} would fit beside the kernel's shared memory", size(now.l1_bytes),
                        size(then.l1_bytes)),
            fmt::format("Ask for a split with {} of shared memory (`--carveout {}KiB`)", size(then.carveout),
                        then.carveout / kKiB),
            {.carveout = preference});
      return;
    }
  }

  void suits_texture() {
    constexpr std::uint64_t kWidestTexture = 131072, kWidestTexel = 16;
    const Use& worst = loads_.front();
    const SurveyedArray& array = array_of(worst);
    const unsigned width = worst.site->width;
    const std::uint64_t pitch = array.declared_pitch() != 0 ? array.declared_pitch() : survey_.pitch_seen_by(worst);
    const auto texel_load = [&](const Use& use) {
      return use.site->op == Operation::kLoad && !use.site->bulk() && use.site->width == width;
    };
    if (array.space != Space::kGlobal || array.on_host() || !std::ranges::all_of(array.uses, texel_load)) return;
    if (pitch < 2 * kLineBytes || pitch % width != 0 || pitch / width > kWidestTexture || width > kWidestTexel) return;

    bool spans_rows = false;
    const auto row_of = [&](Address address) { return (address - array.base()) / pitch; };
    for_each_bit(worst.sample().mask, [&](unsigned lane) {
      spans_rows |= row_of(worst.sample().addresses[lane]) != row_of(worst.first_address());
    });
    if (!spans_rows || !worst.wasteful()) return;
    offer(FindingKind::kSuitsTexture, array.uses,
          fmt::format("a warp reads {} in two dimensions, and a line holds part of only one row", array.name),
          "Read it through a 2-D texture, whose lines are square patches", {.rewrite = as_texture(array, pitch)});
  }

  void sparse_loads() {
    const Uses uses = cached_loads().where([](const Use& use) {
      return use.site->space == Space::kGlobal && use.traffic().crossbar_reads > use.traffic().sectors;
    });
    if (uses.empty()) return;
    const bool by_default =
        std::ranges::all_of(uses, [](const Use& use) { return use.site->cache == CacheOperator::kDefault; });
    Remedy& remedy = offer(
        FindingKind::kSparseLoads, uses,
        fmt::format("they are so sparse that most of the {} bytes that each miss fetches go unused", gpu_.l1.fetch),
        by_default ? "Bypass L1 with `-Xptxas -dlcm=cg`" : "Bypass L1 with `__ldcg`",
        by_default ? Edit{.default_loads = CacheOperator::kGlobal} : with_operator(uses, CacheOperator::kGlobal));
    remedy.figures = {l2_reads_figure(), dram_figure()};
  }

  void crowded_by_spills(const Uses& others) {
    const Sites spills = survey_.uses.where([](const Use& use) { return use.site->spill; }).sites();
    if (spills.empty()) return;
    Remedy& remedy = offer(FindingKind::kSpillsCrowdL1, others, "spilled registers crowd their lines out",
                           "Stop the spills, by allowing more registers or keeping fewer values live",
                           {.rewrite = dropping(spills)});
    remedy.sites = spills;
    remedy.helps = falls(sum_over(others.sites(), &Traffic::crossbar_reads), 0.15);
  }

  const Survey& survey_;
  const Gpu& gpu_;
  Uses loads_;  ///< Global and local, with the most reads from L2 first.
  std::vector<Remedy> remedies_;
};

}  // namespace

void suspect_l1(const Survey& survey, Suspicions& suspicions) {
  if (std::optional<Suspicion> suspicion = L1Rules(survey).suspicion()) suspicions.push_back(std::move(*suspicion));
}

}  // namespace warpsim::analysis
