#include "sim/report/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <functional>
#include <utility>

#include "sim/core/quantity.hpp"
#include "sim/metrics/catalogue.hpp"

namespace warpsim {
namespace {

std::string shown_metric(std::string_view name, const Profile& profile) {
  const Metric& metric = require_metric(name);
  return format_value(metric.value(profile), metric.unit);
}

std::string name_site(const Launch& launch, const Site& site) {
  const std::string place = describe_place(launch, site), operation = describe_operation(site);
  const std::string what = site.text.empty() ? operation : fmt::format("{} {}", operation, shorten(site.text, 48));
  return place.empty() ? "The " + what : fmt::format("{} {}: the {}", site.line > 0 ? "Line" : "At", place, what);
}

Remark judge_waste(const Profile& profile) {
  const std::vector<SiteTotal> sites = sites_by_waste(profile);
  if (sites.empty()) return {"The kernel makes no memory requests."};
  double bytes = 0, wasted = 0;
  for (const SiteTotal& total : sites) {
    bytes += total.cost.bytes();
    wasted += total.cost.wasted_bytes();
  }
  if (wasted == 0) {
    const bool small_requests = metric_value("gld_bytes", profile) > 0 && metric_value("gld_efficiency", profile) < 90;
    return {std::string("Every access is at its ideal cost.") +
                (small_requests
                     ? " Load efficiency is under 100% only because some requests need less than a whole transaction."
                     : ""),
            Ink::kGood};
  }
  const std::string share = format_value(100 * wasted / bytes, Unit::kPercent);
  const Ink tone = tone_of_cost(bytes, bytes - wasted);
  if (tone == Ink::kGood)
    return {fmt::format("Accesses are near their ideal cost: {} of the traffic is waste.", share), tone};

  const SiteTotal& worst = sites.front();
  const auto requests = static_cast<double>(worst.traffic.requests);
  return {fmt::format("{} takes {} a request where {} would do. In all, {} of the traffic is waste.",
                      name_site(profile.result.launch, *worst.site),
                      count_of(worst.cost.actual / requests, worst.cost.unit),
                      format_value(worst.cost.ideal / requests, Unit::kRatio), share),
          tone};
}

Remark describe_caches(const Profile& profile) {
  const auto value = [&](std::string_view name) { return metric_value(name, profile); };
  std::string text = value("cached.requests") > 0 ? fmt::format("L1 hits {}", shown_metric("l1_own_hit_rate", profile))
                                                  : "L1 is bypassed";
  if (value("via_texture.requests") > 0)
    text += ", the texture cache hits " + shown_metric("tex_cache_hit_rate", profile);
  text += " and L2 hits " + shown_metric("lts__t_sector_hit_rate.pct", profile);
  if (value("lts__t_sector_hit_rate.pct") - value("l2_own_hit_rate") >= 0.5) {
    text += fmt::format(" ({} on the kernel's own traffic)", shown_metric("l2_own_hit_rate", profile));
  }
  return {text + '.'};
}

Remark describe_time(const Profile& profile) {
  const TimeEstimate& time = profile.time;
  const std::string estimate =
      fmt::format("{}, limited by {}", format_value(time.nanoseconds, Unit::kNanoseconds), name_of(time.bottleneck));
  const std::string_view basis = time.fitted ? "a model fitted to measurements" : "this GPU's data sheet";
  if (!profile.measured_nanoseconds) return {fmt::format("It takes about {}, going by {}.", estimate, basis)};
  return {fmt::format("It takes {}, as given; {} suggests {}.", format_value(profile.nanoseconds(), Unit::kNanoseconds),
                      basis, estimate)};
}

Remark describe_dram(const Profile& profile) {
  const auto shown = [&](std::string_view name) { return shown_metric(name, profile); };
  std::string text =
      fmt::format("DRAM utilisation is {}: {} in {} is {}, {} of the {} peak.", shown("dram_utilization"),
                  shown("dram__bytes.sum"), shown("gpu__time_duration.sum"), shown("dram__bytes.sum.per_second"),
                  shown("dram__throughput.avg.pct_of_peak_sustained_elapsed"),
                  format_value(metric_value("gpu.dram_peak", profile), Unit::kBytesPerSecond));
  if (metric_value("dram_utilization", profile) <= 3 && metric_value("dram__bytes.sum", profile) >= 10 * kMiB) {
    text += fmt::format(" Utilisation is a rate, not an amount: in that time DRAM could have moved {}.",
                        format_bytes(metric_value("gpu.dram_peak", profile) * metric_value("time.seconds", profile)));
  }
  return {text};
}

/// Two digits, and never an exponent.
std::string two_digits(double value) {
  return fmt::format("{:.{}f}", value,
                     value > 0 ? std::max(0, 1 - static_cast<int>(std::floor(std::log10(value)))) : 0);
}

std::string describe_estimate(const KernelResult& result) {
  const ErrorRange& range = result.error_range;
  const std::string counts = range.counts > 0 ? fmt::format(" to ±{}%", two_digits(range.counts)) : " in full";
  if (range.hit_rates >= 100) {
    return fmt::format(
        "This is estimated from {}% of the launch, which does not show how it uses its data: do not trust the hit "
        "rates, the L2 and DRAM traffic or the time. Requests and sectors are counted{}. --exact simulates all of it.",
        two_digits(100 * result.simulated_share), counts);
  }
  return fmt::format(
      "This is estimated, with {}% of the launch simulated: hit rates are good to ±{} points, L2 traffic to ±{}% and "
      "DRAM traffic to ±{}%. Requests and sectors are counted{}. --exact simulates all of it.",
      two_digits(100 * result.simulated_share), two_digits(range.hit_rates), two_digits(range.l2_traffic),
      two_digits(range.dram_traffic), counts);
}

}  // namespace

std::vector<Remark> verdict(const Profile& profile) {
  const bool reaches_l2 = metric_value("l1tex.requests", profile) > 0;
  std::vector<Remark> remarks = {judge_waste(profile)};
  if (reaches_l2) remarks.push_back(describe_caches(profile));
  remarks.push_back(describe_time(profile));
  if (reaches_l2) remarks.push_back(describe_dram(profile));
  return remarks;
}

std::string remark_text(const Remark& remark, const Terminal& terminal) {
  const std::string_view mark = remark.tone == Ink::kGood ? "✓" : remark.tone == Ink::kPlain ? "•" : "!";
  return terminal.paint(remark.tone, mark) + wrap("  ", remark.text, terminal.width).substr(1);
}

std::vector<std::string> kernel_notes(const Profile& profile) {
  const KernelResult& result = profile.result;
  std::vector<std::string> notes;
  if (result.estimated) notes.push_back(describe_estimate(result));
  notes.insert(notes.end(), result.launch.notes.begin(), result.launch.notes.end());
  if (result.launch.shared_bytes > profile.gpu.shared.max_per_block) {
    notes.push_back(
        fmt::format("A block uses more shared memory than {} allows, so it could not be launched there; it "
                    "is simulated as if it used the most that is allowed.",
                    profile.gpu.name));
  }
  if (result.dirty_sectors_left * 20 > result.total().dram_writes) {
    notes.push_back(fmt::format(
        "{} of written data is still in L2 at the end, so the DRAM writes leave it out, as the profiler's do.",
        shown_metric("l2_dirty_bytes_left", profile)));
  }
  if (profile.measured_nanoseconds &&
      metric_value("dram__throughput.avg.pct_of_peak_sustained_elapsed", profile) > 100) {
    notes.emplace_back("DRAM could not move this much in the duration given; check its unit and the GPU.");
  }
  return notes;
}

std::string describe_gain(const Finding& finding) {
  static constexpr std::array kEvidence = {"simulated", "simulated on a sample", "at best; counted, not simulated"};
  const std::string before = format_value(finding.nanoseconds_before, Unit::kNanoseconds);
  const std::string after = format_value(finding.nanoseconds_after, Unit::kNanoseconds);
  return fmt::format("Time {} ({}).", before == after ? "stays " + before : before + " → " + after,
                     kEvidence[static_cast<std::size_t>(finding.evidence)]);
}

std::string describe_launch(const Profile& profile) {
  static constexpr std::array kLimits = {"warps", "block slots", "registers", "shared memory"};
  const Launch& launch = profile.result.launch;
  const Occupancy& fit = profile.result.occupancy;
  return fmt::format("grid {}, block {}; {} per SM, limited by {}; L1 {}", describe_shape(launch.grid),
                     describe_shape(launch.block), count_of(fit.blocks_per_sm, "block"),
                     kLimits[static_cast<std::size_t>(fit.limit)], format_bytes(static_cast<double>(fit.l1_bytes)));
}

std::string describe_operation(const Site& site) {
  if (site.hints.prefetch) return site.bulk() ? "bulk prefetch" : "prefetch";
  if (site.bulk()) return fmt::format("bulk {}", name_of(site.op));
  if (site.op == Operation::kAsyncCopy) return "async copy";
  if (site.op == Operation::kMatrixLoad) return "matrix load";
  if (site.op == Operation::kMatrixStore) return "matrix store";
  const bool read_only = site.space == Space::kGlobal && site.cache == CacheOperator::kReadOnly;
  return fmt::format("{} {}", site.spill ? "spill" : read_only ? "read-only" : name_of(site.space), name_of(site.op));
}

std::string describe_place(const Launch& launch, const Site& site) {
  if (site.line == 0) return site.pc > 0 ? fmt::format("{:#06x}", site.pc) : "";
  const auto first = std::ranges::find_if(launch.sites, [](const Site& other) { return other.line > 0; });
  if (site.file == first->file) return std::to_string(site.line);
  return fmt::format("{}:{}", std::filesystem::path(site.file).filename().string(), site.line);
}

std::string describe_shape(Dim3 shape) {
  if (shape.z > 1) return fmt::format("{}×{}×{}", shape.x, shape.y, shape.z);
  return shape.y > 1 ? fmt::format("{}×{}", shape.x, shape.y) : std::to_string(shape.x);
}

std::string_view short_kernel_name(std::string_view name) {
  if (name.starts_with("void ")) name.remove_prefix(5);
  if (!name.ends_with(')')) return name;
  int depth = 0;
  for (std::size_t at = name.size() - 1; at > 0; --at) {
    depth += name[at] == ')' ? 1 : name[at] == '(' ? -1 : 0;
    if (depth == 0) return name.substr(0, at);
  }
  return name;
}

Ink tone_of_cost(double actual, double ideal) {
  return actual >= 1.5 * ideal && actual > 0 ? Ink::kBad : actual > 1.1 * ideal ? Ink::kWarning : Ink::kGood;
}

std::vector<SiteTotal> sites_by_waste(const Profile& profile) {
  std::vector<SiteTotal> sites = totals_by_site(profile);
  std::erase_if(sites, [](const SiteTotal& total) { return total.traffic.requests == 0; });
  std::ranges::stable_sort(sites, std::greater(), [](const SiteTotal& total) {
    return std::pair(total.cost.wasted_bytes(), total.cost.bytes());
  });
  return sites;
}

}  // namespace warpsim
