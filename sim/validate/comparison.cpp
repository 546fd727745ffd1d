#include "sim/validate/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/validate/instruction_fetches.hpp"

namespace warpsim::validate {
namespace {

// A difference within the tolerance is worth a sentence only if it passes both.
constexpr double kNoticeableError = 2;  ///< In percent or points.
constexpr double kNegligibleShareOfTolerance = 0.15;

/// Whether the recording admits to lacking requests that this metric would count.
bool lacks_traffic_for(const Comparison& comparison, const MeasuredKernel& measured) {
  const Topic topic = comparison.topic;
  const auto lacks = [&measured](std::string_view word) {
    return std::ranges::any_of(measured.unseen,
                               [word](const auto& entry) { return entry.first.find(word) != std::string::npos; });
  };
  const bool copies = lacks("ldgsts") || lacks("tma");
  const bool global = lacks("global") || copies, texture = lacks("texture") || lacks("surface");
  switch (topic) {
    case Topic::kShape:
      return false;
    case Topic::kRequests:
    case Topic::kSectors:
    case Topic::kAtomics:
    case Topic::kTheoretical:
      return global;
    case Topic::kLocal:
      return lacks("local");
    case Topic::kShared:
    case Topic::kBanks:
      return lacks("shared") || lacks("ldsm") || copies;
    case Topic::kTexture:
      return texture;
    default:
      return global || texture || lacks("local");
  }
}

Verdict judge(const Comparison& comparison, const MeasuredKernel& kernel) {
  if (!comparison.tolerance.judged) return Verdict::kNotJudged;
  const Reading& measured = comparison.measured;
  const double distance = std::max({measured.least - comparison.simulated, comparison.simulated - measured.most, 0.0});
  const double rounding = measured.rounding + 1e-12 * measured.value;
  if (std::abs(comparison.simulated - measured.value) <= rounding) return Verdict::kEqual;
  if (distance <= comparison.tolerance.amount + rounding) return Verdict::kWithinTolerance;
  return lacks_traffic_for(comparison, kernel) ? Verdict::kUnseen : Verdict::kMismatch;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  static constexpr std::array<std::string_view, 5> kNames = {"equal", "within", "mismatch", "unseen", "not judged"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::optional<double> Comparison::as_error(double difference) const {
  if (in_points() || difference == 0) return difference;
  return measured.value == 0 ? std::nullopt : std::optional(100 * difference / measured.value);
}

bool Comparison::is_gap() const {
  if (verdict == Verdict::kMismatch || verdict == Verdict::kUnseen) return true;
  if (verdict == Verdict::kEqual || topic == Topic::kEstimate) return false;
  const bool negligible =
      tolerance.judged && std::abs(simulated - measured.value) < kNegligibleShareOfTolerance * tolerance.amount;
  return !negligible && std::abs(error().value_or(100)) > kNoticeableError;
}

std::vector<Comparison> compare(const MeasuredKernel& measured, const Profile& simulated, double tolerance_scale) {
  std::vector<Comparison> comparisons;
  for (const Metric& metric : catalogue()) {
    const auto reading = measured.readings.find(metric.name);
    if (reading == measured.readings.end() || !metric.applies_to(simulated.gpu)) continue;
    if (reading->second.value == 0 && metric.is_idle(simulated)) continue;
    Comparison comparison{&metric, topic_of(metric, simulated.gpu.generation), reading->second,
                          metric.value(simulated)};
    comparison.fetches = instruction_fetches_in(metric.name, measured, simulated.gpu);
    for (double* const part : {&comparison.measured.value, &comparison.measured.least, &comparison.measured.most})
      *part = std::max(*part - comparison.fetches.value_or(0), 0.0);
    comparison.tolerance = tolerance_of(metric, simulated, measured, comparison.measured.value, tolerance_scale);
    comparison.verdict = judge(comparison, measured);
    comparisons.push_back(comparison);
  }
  return comparisons;
}

}  // namespace warpsim::validate
