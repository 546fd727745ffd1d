#include "sim/report/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "sim/arch/gpu_config.hpp"
#include "sim/report/wording.hpp"

namespace warpsim {
namespace {

Json shape_json(Dim3 shape) { return {shape.x, shape.y, shape.z}; }

void add_traffic(Json& object, const Traffic& traffic) {
  const std::initializer_list<std::pair<const char*, std::uint64_t>> counts = {
      {"requests", traffic.requests},
      {"lanes", traffic.lanes},
      {"bytes_used", traffic.bytes_used},
      {"transactions", traffic.transactions},
      {"ideal_transactions", traffic.ideal_transactions},
      {"sectors", traffic.sectors},
      {"ideal_sectors", traffic.ideal_sectors},
      {"wavefronts", traffic.shared_wavefronts},
      {"ideal_wavefronts", traffic.ideal_shared_wavefronts},
      {"l1_lookups", traffic.l1_lookups},
      {"l1_hits", traffic.l1_hits},
      {"l2_read_sectors", traffic.l2_reads},
      {"l2_read_hits", traffic.l2_read_hits},
      {"l2_write_sectors", traffic.l2_writes},
      {"l2_atomic_sectors", traffic.l2_atomics},
      {"dram_read_sectors", traffic.dram_reads},
      {"dram_write_sectors", traffic.dram_writes},
      {"system_read_sectors", traffic.system_reads},
      {"system_write_sectors", traffic.system_writes}};
  for (const auto& [name, count] : counts) object[name] = count;
}

Json site_json(const SiteTotal& total) {
  const Site& site = *total.site;
  Json object = {{"id", total.index},
                 {"file", site.file},
                 {"line", site.line},
                 {"pc", site.pc},
                 {"text", site.text},
                 {"space", name_of(site.space)},
                 {"op", site.hints.prefetch ? "prefetch" : name_of(site.op)},
                 {"cache", name_of(site.cache)},
                 {"width", site.width},
                 {"arrays", total.arrays},
                 {"spill", site.spill},
                 {"placeholder", site.placeholder},
                 {"cost", {{"unit", total.cost.unit}, {"actual", total.cost.actual}, {"ideal", total.cost.ideal}}},
                 {"bytes", json_number(total.cost.bytes())},
                 {"wasted_bytes", json_number(total.cost.wasted_bytes())}};
  add_traffic(object, total.traffic);
  return object;
}

Json group_json(Json object, const GroupTotal& group) {
  object["bytes"] = json_number(group.bytes);
  object["wasted_bytes"] = json_number(group.wasted_bytes);
  add_traffic(object, group.traffic);
  return object;
}

Json launch_json(const KernelResult& result) {
  const Launch& launch = result.launch;
  return {{"grid", shape_json(launch.grid)},
          {"block", shape_json(launch.block)},
          {"registers", launch.registers},
          {"shared_bytes", launch.shared_bytes},
          {"local_bytes", launch.local_bytes},
          {"warps", result.warps},
          {"blocks_per_sm", result.occupancy.blocks_per_sm},
          {"carveout_bytes", result.occupancy.carveout},
          {"l1_bytes", result.occupancy.l1_bytes}};
}

Json time_json(const Profile& profile) {
  Json busy = Json::object();
  for (std::size_t unit = 0; unit < kBottlenecks; ++unit) {
    busy[std::string(name_of(static_cast<Bottleneck>(unit)))] = profile.time.busy_nanoseconds[unit];
  }
  return {{"nanoseconds", profile.nanoseconds()},
          {"source", profile.measured_nanoseconds ? "given"
                     : profile.time.fitted        ? "fitted"
                                                  : "data sheet"},
          {"bottleneck", name_of(profile.time.bottleneck)},
          {"busy_nanoseconds", busy}};
}

Json error_range_json(const KernelResult& result) {
  if (!result.estimated) return nullptr;
  const ErrorRange& range = result.error_range;
  return {{"counts_percent", range.counts},
          {"hit_rates_points", range.hit_rates},
          {"l2_traffic_percent", range.l2_traffic},
          {"dram_traffic_percent", range.dram_traffic}};
}

}  // namespace

Json json_number(double value) {
  if (value == std::floor(value) && std::abs(value) < 0x1p63) return static_cast<std::int64_t>(value);
  return value;
}

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace) + '\n';
}

Json metrics_json(const std::vector<const Metric*>& metrics, const Profile& profile) {
  // Appended directly: the names are distinct, and inserting would search them all each time.
  Json::object_t values;
  values.reserve(2 * metrics.size());
  for (const Metric* const metric : metrics) {
    const double number = metric->value(profile);
    const Json value =
        metric->unit == Unit::kPercent || metric->unit == Unit::kRatio ? Json(number) : json_number(number);
    values.emplace_back(metric->name, value);
    for (const std::string& alias : metric->aliases) {
      if (alias.find('_') != std::string::npos) values.emplace_back(alias, value);
    }
  }
  return values;
}

Json kernel_json(const KernelReport& kernel) {
  const Profile& profile = kernel.profile;
  Json sentences = Json::array(), sites = Json::array(), lines = Json::array(), arrays = Json::array();
  for (const Remark& remark : verdict(profile)) sentences.push_back(remark.text);
  for (const SiteTotal& site : totals_by_site(profile)) sites.push_back(site_json(site));
  for (const GroupTotal& line : totals_by_line(profile))
    lines.push_back(group_json({{"file", line.name}, {"line", line.line}}, line));
  for (const GroupTotal& array : totals_by_array(profile)) {
    arrays.push_back(group_json({{"name", array.name}, {"space", name_of(array.space)}}, array));
  }
  Json object = {{"name", profile.result.launch.name},
                 {"estimated", profile.result.estimated},
                 {"simulated_share", profile.result.simulated_share},
                 {"error_range", error_range_json(profile.result)},
                 {"launch", launch_json(profile.result)},
                 {"time", time_json(profile)},
                 {"verdict", std::move(sentences)},
                 {"notes", kernel_notes(profile)},
                 {"sites", std::move(sites)},
                 {"lines", std::move(lines)},
                 {"arrays", std::move(arrays)},
                 {"advice", advice_json(kernel.advice)}};
  if (kernel.misses) object["misses"] = cache_study_json(*kernel.misses);
  if (kernel.steps) object["step_through"] = steps_json(*kernel.steps);
  return object;
}

std::string json_report(const Report& report) {
  const Gpu& gpu = report.gpu();
  const std::vector<const Metric*> metrics = report.shown_metrics();
  Json kernels = Json::array();
  for (const KernelReport& kernel : report.kernels) {
    kernels.push_back(kernel_json(kernel));
    kernels.back()["metrics"] = metrics_json(metrics, kernel.profile);
  }
  return json_text({{"schema", kJsonSchema},
                    {"gpu", gpu.name},
                    {"product", gpu.product},
                    {"generation", name_of(gpu.generation)},
                    {"input", report.input},
                    {"notes", report.notes},
                    {"kernels", std::move(kernels)}});
}

}  // namespace warpsim
