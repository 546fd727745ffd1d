#include "sim/metrics/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "sim/arch/gpu_config.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/metrics/metric_table.hpp"

namespace warpsim {
namespace {

using MetricIndex = std::unordered_map<std::string, const Metric*>;

const MetricIndex& metrics_by_lower_case_name() {
  static const MetricIndex& index = *new MetricIndex([] {
    MetricIndex names;
    for (const Metric& metric : catalogue()) {
      names.emplace(lower_case(metric.name), &metric);
      for (const std::string& alias : metric.aliases) names.emplace(lower_case(alias), &metric);
    }
    return names;
  }());
  return index;
}

std::string capitalised_name(Generation generation) {
  std::string name(name_of(generation));
  name.front() = static_cast<char>(std::toupper(name.front()));
  return name;
}

}  // namespace

const Definition* Metric::definition(Generation generation) const {
  const auto found = std::ranges::find_if(
      definitions, [&](const Definition& one) { return one.first <= generation && generation <= one.last; });
  return found == definitions.end() ? nullptr : &*found;
}

Basis Metric::basis(Generation generation) const {
  Basis least_certain = Basis::kAddresses;
  for (const std::string& term : definition(generation)->formula.names()) {
    const std::optional<Counter> counter = Counter::named(term);
    least_certain = std::max(least_certain, counter ? counter->basis() : require_metric(term).basis(generation));
  }
  return least_certain;
}

double Metric::value(const Profile& profile) const {
  return evaluate(definition(profile.gpu.generation)->formula, profile);
}

bool Metric::is_idle(const Profile& profile) const {
  if (unit != Unit::kPercent && unit != Unit::kRatio) return false;
  const auto value_of = [&](const std::string& term) {
    const Metric* const metric = find_metric(term);
    return metric != nullptr && metric->is_idle(profile) ? std::nan("") : metric_value(term, profile);
  };
  return std::isnan(definition(profile.gpu.generation)->formula.evaluate(value_of, std::nan("")));
}

const std::vector<Metric>& catalogue() {
  // Like the index, it is never freed, which would only delay the program's exit.
  static const std::vector<Metric>& metrics = *new std::vector<Metric>([] {
    MetricTable table;
    add_nsight_metrics(table);
    add_nvprof_metrics(table);
    add_own_metrics(table);
    return std::move(table.metrics);
  }());
  return metrics;
}

const Metric* find_metric(std::string_view name) {
  const MetricIndex& index = metrics_by_lower_case_name();
  const std::string key = lower_case(name);
  auto found = index.find(key);
  if (found == index.end()) found = index.find(key + ".sum");
  return found == index.end() ? nullptr : found->second;
}

const Metric& require_metric(std::string_view name) {
  if (const Metric* const metric = find_metric(name)) return *metric;
  std::vector<std::string> names;
  for (const Metric& metric : catalogue()) names.push_back(metric.name);
  throw InputError(
      fmt::format("there is no metric '{}'{}\n'warpsim explain' lists them.", name, did_you_mean(name, names)));
}

const Metric& require_metric(std::string_view name, const Gpu& gpu) {
  const Metric& metric = require_metric(name);
  if (metric.applies_to(gpu)) return metric;
  throw InputError(fmt::format("{} does not exist on {}, which is {}; its generations are: {}", metric.name, gpu.name,
                               capitalised_name(gpu.generation),
                               describe_generations(metric.definitions.front().first, metric.definitions.back().last)));
}

double metric_value(std::string_view name, const Profile& profile) {
  if (const std::optional<Counter> counter = Counter::named(name)) return counter->value(profile);
  return require_metric(name, profile.gpu).value(profile);
}

double evaluate(const Formula& formula, const Profile& profile) {
  return formula.evaluate([&](const std::string& name) { return metric_value(name, profile); });
}

std::string_view name_of(Vocabulary vocabulary) {
  static constexpr std::array kNames = {"Nsight Compute", "nvprof metric", "nvprof event", "warpsim"};
  return kNames[static_cast<std::size_t>(vocabulary)];
}

std::string_view name_of(Basis basis) {
  static constexpr std::array kNames = {"addresses", "instructions", "caches", "time"};
  return kNames[static_cast<std::size_t>(basis)];
}

std::string describe_generations(Generation first, Generation last) {
  if (first == last) return capitalised_name(first);
  if (last != Generation::kHopper) return capitalised_name(first) + " to " + capitalised_name(last);
  return first == Generation::kKepler ? "all" : capitalised_name(first) + " on";
}

}  // namespace warpsim
