#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "sim/analysis/miss_classifier.hpp"
#include "sim/analysis/replay.hpp"
#include "sim/analysis/step_sentence.hpp"
#include "sim/engine/local_stacks.hpp"
#include "sim/engine/sm_caches.hpp"

namespace warpsim {
namespace analysis {
namespace {

class StepRecorder : public Observer {
 public:
  StepRecorder(const Subject& subject, unsigned count)
      : gpu_(subject.gpu),
        launch_(subject.workload.launch()),
        count_(count),
        classifiers_(classifiers_for(subject.gpu, subject.result.occupancy)) {}

  void on_request(const RequestEvent& event) override {
    const Request& request = *event.request;
    if (request.mask == 0) return;
    if (records_.size() == count_) {
      saw_more_ = true;
      return;
    }
    Record& record = records_.emplace_back();
    record.serial = event.serial;
    record.step = {event.sm, event.warp, event.block, request.site, request.mask};
    if (const Site& site = launch_.sites[request.site]; site.space == Space::kShared) {
      Lanes addresses{};
      for_each_bit(request.mask, [&](unsigned lane) { addresses[lane] = request.address(lane); });
      record.facts.wavefronts = shared_wavefronts(gpu_.shared, site.op, addresses, request.mask, site.width);
    }
  }

  void on_lookup(const CacheEvent& event) override {
    const auto record = std::ranges::lower_bound(records_, event.request, {}, &Record::serial);
    if (record == records_.end() || record->serial != event.request) return;
    const auto level = static_cast<std::size_t>(event.level);
    used_levels_[level] = true;
    const MissCauses causes = classifiers_[level].classify(event, 0).causes;

    StepFacts& facts = record->facts;
    if (event.level == CacheLevel::kL2) {
      if (event.crossed) forget_latest_misses(*record);
      facts.in_l2 += record->latest_in_l2 = causes;
    } else {
      facts.sm_cache = (event.level == CacheLevel::kL1 ? "" : "the ") + classifiers_[level].shape().name;
      facts.in_sm += causes;
    }
    facts.system |= event.allocation && launch_.allocations[*event.allocation].system;

    const std::string label = labels_.try_emplace(event.line, label_of(event)).first->second;
    record->step.lookups.push_back({event.level, event.unit, event.set, event.way, event.write, event.line, label,
                                    event.wanted, event.missed, event.present,
                                    event.evicted ? labels_[*event.evicted] : std::string()});
  }

  void on_freed_line(const FreedLineEvent& event) override {
    classifiers_[static_cast<std::size_t>(CacheLevel::kL1)].note_freed(event);
    if (!saw_more_) records_.back().step.freed.push_back(labels_[event.line]);
  }

  StepThrough finish(bool launch_ended) {
    StepThrough result{.complete = launch_ended && !saw_more_};
    for (std::size_t level = 0; level < classifiers_.size(); ++level) {
      if (used_levels_[level]) result.caches.push_back(classifiers_[level].shape());
    }
    for (Record& record : records_) {
      record.step.sentence = step_sentence(record.step, launch_.sites[record.step.site], record.facts);
      result.steps.push_back(std::move(record.step));
    }
    return result;
  }

 private:
  struct Record {
    std::uint64_t serial = 0;
    Step step;
    StepFacts facts;
    MissCauses latest_in_l2;
  };

  /// What the near partition missed is looked up again in the far one, and only that look-up can reach DRAM.
  static void forget_latest_misses(Record& record) {
    record.facts.in_l2.cold -= record.latest_in_l2.cold;
    record.facts.in_l2.capacity -= record.latest_in_l2.capacity;
    record.facts.in_l2.conflict -= record.latest_in_l2.conflict;
  }

  [[nodiscard]] std::string label_of(const CacheEvent& event) const {
    const bool constant = event.line >= kConstantBase;
    // A line of local memory has a word from each lane, and belongs to a warp's slot rather than to an array.
    if (!constant && event.line >= kLocalBase)
      return fmt::format("local+{}", LocalStacks(launch_).offset_of(event.line));
    const Address address = constant ? event.line - kConstantBase : event.line;
    if (!event.allocation) return constant ? fmt::format("constant+{}", address) : fmt::format("{:#x}", address);
    const Allocation& array = launch_.allocations[*event.allocation];
    return fmt::format("{}{:+}", array.name, static_cast<std::int64_t>(address - array.base));
  }

  const Gpu& gpu_;
  const Launch& launch_;
  unsigned count_;
  std::vector<MissClassifier> classifiers_;
  std::array<bool, 4> used_levels_{};
  std::vector<Record> records_;
  std::unordered_map<Address, std::string> labels_;
  bool saw_more_ = false;
};

}  // namespace
}  // namespace analysis

StepThrough step_through(const Subject& subject, unsigned count) {
  count = std::min(count, kMostSteps);
  // The engine's limit also counts instructions with no active lane, which are not steps.
  constexpr std::uint64_t kMostIdle = 1'000'000;
  const Traffic total = subject.result.total();
  const std::uint64_t idle = std::min(total.instructions - total.requests, kMostIdle);
  analysis::StepRecorder recorder(subject, count);
  return recorder.finish(analysis::observe(subject, recorder, count + idle + 1).simulated_share == 1);
}

}  // namespace warpsim
