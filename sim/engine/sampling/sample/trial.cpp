#include "sim/engine/sampling/sample/trial.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/engine/launch_run.hpp"
#include "sim/engine/sampling/numbers/random.hpp"
#include "sim/engine/sampling/sample/key_set.hpp"
#include "sim/engine/sampling/sample/sample.hpp"
#include "sim/memory/mixing.hpp"

namespace warpsim::sampling {
namespace {

/// Notes each line's first look-up inside the loops and outside them, in some of the L1s and for some of the lines of
/// one L2 partition.
class FirstTouches final : public Observer {
 public:
  FirstTouches(const Gpu& gpu, unsigned blocks_per_sm, const Sample& sample, const Plan& trial)
      : gpu_(gpu),
        blocks_per_sm_(blocks_per_sm),
        sample_(sample),
        trial_(trial),
        l2_(sample.launch().allocations.size()),
        watched_in_l2_(l2_.size()) {}

  void on_lookup(const CacheEvent& event) override {
    constexpr unsigned kSmsPerWatched = 16;
    if (event.level == CacheLevel::kL1 && event.unit % kSmsPerWatched == 0) note_in_l1(event);
    if (event.level == CacheLevel::kL2 && event.unit == 0 && event.allocation) note_in_l2(event, *event.allocation);
  }

  [[nodiscard]] Trial result() const {
    const double sms = std::max<double>(1, static_cast<double>(sms_.size()));
    Occupation l1{.fixed = std::max(l1_.fixed, 0.0) / sms, .outside = l1_.outside / sms};
    for (const auto& [loop, bytes] : l1_.in_trip_of) l1.in_trip_of[loop] = bytes / sms;
    return {.l1 = l1,
            .l2 = l2_,
            .l2_lines = l2_lines_,
            .uses_of_line = steady_lookups_ / std::max<double>(1, static_cast<double>(steady_lines_.size()))};
  }

 private:
  void note_in_l1(const CacheEvent& event) {
    const Label label = sample_.label_of(event.site);
    const std::optional<unsigned> loop = trial_.loop_of[label.site];
    const std::uint64_t line = mix(mix(event.line) + event.unit);
    if (label.steady) {
      ++steady_lookups_;
      steady_lines_.insert(line + *loop);
    }
    if (!in_l1_.insert(line + (loop ? 1 : 0))) return;
    sms_.insert(event.unit);
    // Only one of an SM's blocks at a time is before or after its loop.
    add(l1_, label, gpu_.l1.line / (loop ? 1.0 : blocks_per_sm_));
  }

  void note_in_l2(const CacheEvent& event, std::uint32_t allocation) {
    // An array's first lines are all watched, or one that grows slowly might not be seen to.
    constexpr unsigned kAllWatched = 1024, kLinesPerWatched = 8;
    const Label label = sample_.label_of(event.site);
    const unsigned inside = trial_.loop_of[label.site] ? 1 : 0;
    if (watched_in_l2_[allocation] == std::array{0U, 0U}) l2_[allocation].starts_outside = inside == 0;
    unsigned& watched = watched_in_l2_[allocation][inside];
    const unsigned stands_for = watched < kAllWatched ? 1 : kLinesPerWatched;
    if (mix(event.line) % stands_for != 0 || !in_l2_.insert(2 * event.line + inside)) return;
    ++watched;
    l2_lines_ += stands_for;
    add(l2_[allocation], label, gpu_.l2.line * stands_for);
  }

  void add(Occupation& occupation, const Label& label, double bytes) const {
    const std::optional<unsigned> loop = trial_.loop_of[label.site];
    if (!label.steady) {
      occupation.fixed += bytes;
      if (!loop) occupation.outside += bytes;
      return;
    }
    const TripWindow& tried = *trial_.loops[*loop];
    const double per_trip = bytes / static_cast<double>(tried.steady);
    occupation.fixed -= per_trip * static_cast<double>(tried.length - tried.steady);
    occupation.in_trip_of[*loop] += per_trip;
  }

  const Gpu& gpu_;
  unsigned blocks_per_sm_;
  const Sample& sample_;
  const Plan& trial_;
  KeySet in_l1_, in_l2_, sms_, steady_lines_;
  Occupation l1_;
  std::vector<Occupation> l2_;
  std::vector<std::array<unsigned, 2>> watched_in_l2_;  ///< By allocation: lines outside the loops, and inside.
  double l2_lines_ = 0, steady_lookups_ = 0;
};

/// At least `bytes`, unless `l1` has fewer. A stride that shares a factor with the number of sets would crowd into a
/// few of them, which it does not in the real L1.
std::uint64_t with_prime_sets(const L1Spec& l1, std::uint64_t bytes) {
  const std::uint64_t set = std::uint64_t{l1.line} * l1.ways;
  auto sets = static_cast<unsigned>(divide_up(bytes, set));
  while (has_factor(sets)) ++sets;
  return std::min<std::uint64_t>(sets * set, l1.size);
}

}  // namespace

void shrink_l1(L1Spec& l1, const Occupancy& occupancy, double share) {
  if (share >= 1) return;
  const auto scaled = [&](std::uint64_t bytes) {
    return static_cast<std::uint64_t>(share * static_cast<double>(bytes));
  };
  l1.holds_shared = false;
  l1.size = l1.pooled ? with_prime_sets(l1, scaled(l1.size)) : scaled(l1.size);
  l1.reserved = l1.size - std::min(l1.size, scaled(occupancy.l1_bytes));
}

void Trial::extrapolate(const Plan& plan) {
  const auto grow = [&](Occupation& data) {
    data.in_trip = data.in_sample = data.whole = 0;
    for (const auto& [loop, bytes] : data.in_trip_of) {
      data.in_trip += bytes;
      data.in_sample += bytes * static_cast<double>(plan.loops[loop]->length);
      data.whole += bytes * static_cast<double>(plan.loops[loop]->trips);
    }
  };
  grow(l1);
  std::ranges::for_each(l2, grow);
}

Trial run_trial(const Gpu& gpu, const SimulationOptions& options, const Workload& workload, const Census& census,
                const Plan& plan, ThreadTeam& team, double place) {
  const Plan trial = make_trial(census, plan, place);
  const Sample sample(workload, trial);
  FirstTouches touches(gpu, census.result.occupancy.blocks_per_sm, sample, trial);
  // Lines that L1 kept from before a loop would hide from L2 that the loop uses them.
  constexpr double kShareOfL1 = 1.0 / 64;
  Gpu forgetful = gpu;
  shrink_l1(forgetful.l1, census.result.occupancy, kShareOfL1);
  L2 l2(forgetful);
  SimulationOptions quiet = options;
  quiet.progress = {};
  LaunchRun(forgetful, quiet, sample, &touches, l2, team).run();
  Trial result = touches.result();
  result.extrapolate(plan);
  return result;
}

bool waves_are_alike(const Gpu& gpu, const SimulationOptions& options, const Workload& workload, const Census& census,
                     const Plan& plan, ThreadTeam& team) {
  // A wave that straddles one more row of the grid uses a little more.
  constexpr double kMostDifference = 0.25;
  const Trial first = run_trial(gpu, options, workload, census, plan, team, 0);
  return std::ranges::all_of(std::array{0.5, 1.0}, [&](double place) {
    const Trial later = run_trial(gpu, options, workload, census, plan, team, place);
    double difference = 0, larger = 0;
    for (std::size_t index = 0; index < first.l2.size(); ++index) {
      difference += std::abs(first.l2[index].whole - later.l2[index].whole);
      larger += std::max(first.l2[index].whole, later.l2[index].whole);
    }
    return difference <= kMostDifference * larger;
  });
}

}  // namespace warpsim::sampling
