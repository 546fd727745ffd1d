// The analyses as JSON: advice, the causes of misses, and the step-through.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "sim/report/json.hpp"

namespace warpsim {
namespace {

Json with_causes(Json object, const MissCauses& causes) {
  object.update(
      {{"hits", causes.hits}, {"cold", causes.cold}, {"capacity", causes.capacity}, {"conflict", causes.conflict}});
  return object;
}

Json level_study_json(const LevelStudy& level) {
  Json lines = Json::array(), arrays = Json::array(), evictions = Json::array(), curve = Json::array();
  for (const LineMisses& line : level.by_line)
    lines.push_back(with_causes({{"file", line.file}, {"line", line.line}}, line.causes));
  for (const ArrayMisses& array : level.by_array) arrays.push_back(with_causes({{"name", array.array}}, array.causes));
  for (const Eviction& one : level.evictions) {
    evictions.push_back(
        {{"by", one.by}, {"victim", one.victim}, {"lines", one.lines}, {"missed_again", one.missed_again}});
  }
  for (const HitRatePoint& point : level.curve) curve.push_back({{"bytes", point.bytes}, {"hit_rate", point.percent}});
  Json object = with_causes({{"name", level.name}, {"bytes", level.bytes}}, level.total);
  object.update({{"lines", std::move(lines)},
                 {"arrays", std::move(arrays)},
                 {"evictions", std::move(evictions)},
                 {"curve", std::move(curve)}});
  return object;
}

Json lookup_json(const StepLookup& lookup, const std::vector<CacheShape>& caches) {
  return {{"cache", std::ranges::find(caches, lookup.level, &CacheShape::level) - caches.begin()},
          {"unit", lookup.unit},
          {"set", lookup.set},
          {"way", lookup.way ? Json(*lookup.way) : Json()},
          {"line", lookup.label},
          {"wanted", lookup.wanted},
          {"missed", lookup.missed},
          {"present", lookup.present},
          {"evicted", lookup.evicted}};
}

}  // namespace

Json advice_json(const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    Json effects = Json::array();
    for (const Effect& effect : finding.effects) {
      effects.push_back({{"what", effect.what},
                         {"unit", name_of(effect.unit)},
                         {"before", json_number(effect.before)},
                         {"after", json_number(effect.after)}});
    }
    list.push_back({{"line", finding.line},
                    {"message", finding.message()},
                    {"kind", name_of(finding.kind)},
                    {"file", finding.file},
                    {"sites", finding.sites},
                    {"problem", finding.problem},
                    {"change", finding.change},
                    {"effects", std::move(effects)},
                    {"evidence", name_of(finding.evidence)},
                    {"nanoseconds_before", finding.nanoseconds_before},
                    {"nanoseconds_after", finding.nanoseconds_after}});
  }
  return list;
}

Json cache_study_json(const CacheStudy& study) {
  Json levels = Json::array();
  for (const LevelStudy& level : study.levels) levels.push_back(level_study_json(level));
  return {{"partial", study.partial ? Json(*study.partial) : Json()}, {"levels", std::move(levels)}};
}

Json steps_json(const StepThrough& steps) {
  Json caches = Json::array(), list = Json::array();
  for (const CacheShape& cache : steps.caches) {
    caches.push_back({{"name", cache.name},
                      {"units", cache.units},
                      {"sets", cache.sets},
                      {"ways", cache.ways},
                      {"line_bytes", cache.line_bytes}});
  }
  for (const Step& step : steps.steps) {
    Json lookups = Json::array();
    for (const StepLookup& lookup : step.lookups) lookups.push_back(lookup_json(lookup, steps.caches));
    list.push_back({{"sentence", step.sentence},
                    {"sm", step.sm},
                    {"block", step.block},
                    {"warp", step.warp},
                    {"site", step.site},
                    {"lookups", std::move(lookups)},
                    {"freed", step.freed}});
  }
  return {{"complete", steps.complete}, {"caches", std::move(caches)}, {"steps", std::move(list)}};
}

}  // namespace warpsim
