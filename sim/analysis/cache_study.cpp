#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "sim/analysis/miss_classifier.hpp"
#include "sim/analysis/replay.hpp"
#include "sim/core/quantity.hpp"

namespace warpsim {
namespace analysis {
namespace {

class StudyObserver : public Observer {
 public:
  StudyObserver(const Subject& subject, std::uint64_t most_lookups)
      : launch_(subject.workload.launch()), lookups_left_(most_lookups) {
    for (MissClassifier& classifier : classifiers_for(subject.gpu, subject.result.occupancy)) {
      levels_.push_back({std::move(classifier), std::vector<MissCauses>(launch_.sites.size())});
    }
  }

  void on_request(const RequestEvent& event) override {
    if (!overflowed() && event.request->mask != 0) ++requests_;
  }

  void on_lookup(const CacheEvent& event) override {
    if (overflowed()) return;
    --lookups_left_;
    Level& level = levels_[static_cast<std::size_t>(event.level)];
    const Array array = array_of(event);
    const MissClassifier::Verdict verdict = level.classifier.classify(event, array);
    level.by_site[event.site] += verdict.causes;
    if (!event.write) level.by_array[array] += verdict.causes;
    if (verdict.eviction) ++level.evictions[*verdict.eviction].lines;
    if (verdict.regretted) ++level.evictions[*verdict.regretted].missed_again;
  }

  void on_freed_line(const FreedLineEvent& event) override {
    if (overflowed()) return;
    Level& level = levels_[static_cast<std::size_t>(CacheLevel::kL1)];
    if (const auto eviction = level.classifier.note_freed(event)) ++level.evictions[*eviction].lines;
  }

  [[nodiscard]] bool overflowed() const { return lookups_left_ == 0; }
  [[nodiscard]] std::uint64_t requests() const { return requests_; }

  [[nodiscard]] std::vector<LevelStudy> studies() const {
    std::vector<LevelStudy> studies;
    for (const Level& level : levels_) {
      if (!level.by_array.empty()) studies.push_back(study_of(level));
    }
    return studies;
  }

 private:
  using Array = MissClassifier::Array;

  struct Level {
    MissClassifier classifier;
    std::vector<MissCauses> by_site;
    std::map<Array, MissCauses> by_array;
    std::map<MissClassifier::ArrayPair, Eviction> evictions;
  };

  /// The allocations come first, then the spills, then the rest of each space.
  [[nodiscard]] Array spills() const { return static_cast<Array>(launch_.allocations.size()); }

  [[nodiscard]] Array array_of(const CacheEvent& event) const {
    const Site& site = launch_.sites[event.site];
    return site.spill ? spills() : event.allocation.value_or(spills() + 1 + static_cast<Array>(site.space));
  }

  [[nodiscard]] std::string array_name(Array array) const {
    if (array < spills()) return launch_.allocations[array].name;
    return fmt::format("({})", array == spills() ? "spills" : name_of(static_cast<Space>(array - spills() - 1)));
  }

  [[nodiscard]] LevelStudy study_of(const Level& level) const {
    const CacheShape& shape = level.classifier.shape();
    LevelStudy study{.level = shape.level, .name = shape.name, .bytes = level.classifier.bytes()};
    study.by_site = level.by_site;
    study.curve = level.classifier.curve();

    std::map<std::pair<std::string, std::uint32_t>, MissCauses> lines;
    for (std::size_t index = 0; index < level.by_site.size(); ++index) {
      const Site& site = launch_.sites[index];
      study.total += level.by_site[index];
      if (site.line != 0 && level.by_site[index].lookups() > 0) lines[{site.file, site.line}] += level.by_site[index];
    }
    for (const auto& [place, causes] : lines) study.by_line.push_back({place.first, place.second, causes});

    for (const auto& [array, causes] : level.by_array) study.by_array.push_back({array_name(array), causes});
    std::ranges::stable_sort(study.by_array, std::greater(),
                             [](const ArrayMisses& row) { return row.causes.misses(); });

    for (const auto& [arrays, counts] : level.evictions) {
      study.evictions.push_back({array_name(arrays.by), array_name(arrays.victim), counts.lines, counts.missed_again});
    }
    std::ranges::stable_sort(study.evictions, std::greater(), &Eviction::lines);
    return study;
  }

  const Launch& launch_;
  std::uint64_t lookups_left_, requests_ = 0;
  std::vector<Level> levels_;
};

}  // namespace
}  // namespace analysis

MissCauses& MissCauses::operator+=(const MissCauses& other) {
  hits += other.hits;
  cold += other.cold;
  capacity += other.capacity;
  conflict += other.conflict;
  return *this;
}

CacheStudy study_caches(const Subject& subject, std::uint64_t sectors) {
  // Work and memory go by lines, so a line counts as all of its sectors, however few were wanted.
  const Traffic total = subject.result.total();
  const std::uint64_t launch_sectors = std::max(total.lines * kSectorsPerLine, total.instructions);
  const double share = static_cast<double>(sectors) / static_cast<double>(std::max<std::uint64_t>(launch_sectors, 1));
  const double requests = std::min(share, 2.0) * static_cast<double>(total.instructions) + 1;

  // The start of a launch can be far more scattered than its average, so the look-ups have a limit of their own.
  constexpr std::uint64_t kMostLookups = 1U << 31;
  analysis::StudyObserver observer(subject, std::clamp<std::uint64_t>(2 * sectors, 1, kMostLookups));
  const KernelResult part = analysis::observe(subject, observer, static_cast<std::uint64_t>(requests));

  CacheStudy study{observer.studies()};
  if (observer.overflowed() || (part.simulated_share < 1 && observer.requests() < total.requests)) {
    study.partial = fmt::format(
        "Only the first {} of {} requests were observed, so cold misses weigh more than in the whole launch.",
        format_count(static_cast<double>(observer.requests())), format_count(static_cast<double>(total.requests)));
  }
  return study;
}

}  // namespace warpsim
