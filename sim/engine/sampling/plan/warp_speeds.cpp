#include "sim/engine/sampling/plan/warp_speeds.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <optional>

#include "sim/engine/sampling/numbers/counts.hpp"

namespace warpsim::sampling {
namespace {

/// Of a run: three, so that the first and the last have no moment in common.
constexpr std::size_t kLaps = 3;

/// A number for each warp that does any work.
using ByWarp = std::vector<double>;
using Laps = std::array<ByWarp, kLaps>;

/// The share of its work that each warp does in each lap, from the shares done at some moments. Empty if those are too
/// few.
std::optional<Laps> time_laps(const std::vector<ByWarp>& progress) {
  // After the cold start, and before the first warps end.
  constexpr double kFrom = 0.2, kTo = 0.8;
  const auto mean = [](const ByWarp& shares) {
    return std::reduce(shares.begin(), shares.end()) / real(shares.size());
  };
  Laps laps;
  auto start = std::ranges::lower_bound(progress, kFrom, {}, mean);
  for (std::size_t lap = 0; lap < kLaps; ++lap) {
    const auto end = std::ranges::lower_bound(progress, std::lerp(kFrom, kTo, real(lap + 1) / kLaps), {}, mean);
    if (end == start || end == progress.end()) return std::nullopt;
    std::ranges::transform(*end, *start, std::back_inserter(laps[lap]), std::minus{});
    start = end;
  }
  return laps;
}

double mean_product(const ByWarp& one, const ByWarp& other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0) / real(one.size());
}

/// Takes the mean of each group off its warps, and returns it for each. The `warps` are numbered through the GPU, in
/// order, and each `size` numbers are a group.
ByWarp take_means(ByWarp& values, const std::vector<std::size_t>& warps, std::size_t size) {
  ByWarp means(values.size());
  for (std::size_t first = 0, end = 0; first < warps.size(); first = end) {
    double sum = 0;
    for (; end < warps.size() && warps[end] / size == warps[first] / size; ++end) sum += values[end];
    for (std::size_t index = first; index < end; ++index) values[index] -= means[index] = sum / real(end - first);
  }
  return means;
}

double count_groups(const std::vector<std::size_t>& warps, std::size_t size) {
  double groups = 1;
  for (std::size_t index = 1; index < warps.size(); ++index) groups += warps[index] / size != warps[index - 1] / size;
  return groups;
}

/// The variance of the gains in a lap, by its cause.
struct Causes {
  double lasting = 0, chance = 0;
};

/// A lasting speed gains alike in all laps, and chance anew in each. The rest is jitter about a fixed place, which
/// gives back in one lap what it gained in the one before. A speed counts if so many `independent` gains show it.
/// Chance is always at work, and is taken to be at least as large as they could miss.
Causes find_causes(const Laps& gains, double independent) {
  constexpr double kStandardErrors = 2;
  double variance = 0;
  for (const ByWarp& lap : gains) variance += mean_product(lap, lap) / kLaps;
  const double doubt = kStandardErrors * variance / std::sqrt(independent);
  const double alike = mean_product(gains[0], gains[2]), lasting = alike > doubt ? alike : 0;
  const double neighbouring = (mean_product(gains[0], gains[1]) + mean_product(gains[1], gains[2])) / 2;
  const double jitter = std::max(lasting - neighbouring, 0.0);
  return {lasting, std::max(variance - lasting - 2 * jitter, doubt)};
}

}  // namespace

double WarpSpeeds::variance(std::size_t tier, double lives, double into) const {
  return growth_[tier].variance(tier + 1 < kTiers ? lives + into : into);
}

double WarpSpeeds::lead(Seat seat, unsigned warp, double lives, double into) const {
  const std::size_t index = first_of(seat) + warp;
  if (seat.slot >= slots_ || index >= places_.size()) return 0;
  double lead = 0;
  for (std::size_t tier = 0; tier < kTiers; ++tier)
    lead += places_[index][tier] * std::sqrt(variance(tier, lives, into));
  return lead;
}

SpeedWatch::SpeedWatch(unsigned sms, unsigned slots, unsigned warps) : counts_(std::size_t{sms} * slots * warps) {
  shape_.slots_ = slots;
  shape_.warps_ = warps;
}

std::span<std::uint64_t> SpeedWatch::counters_of(Seat seat) {
  return seat.slot < shape_.slots_ ? std::span(counts_).subspan(shape_.first_of(seat), shape_.warps_)
                                   : std::span<std::uint64_t>();
}

void SpeedWatch::end_epoch() {
  constexpr std::size_t kMostSnapshots = 64;
  if (epochs_++ % stride_ != 0 || (!snapshots_.empty() && snapshots_.back() == counts_)) return;
  snapshots_.push_back(counts_);
  if (snapshots_.size() < kMostSnapshots) return;
  for (std::size_t index = 1; 2 * index < kMostSnapshots; ++index) snapshots_[index].swap(snapshots_[2 * index]);
  snapshots_.resize(kMostSnapshots / 2);
  stride_ *= 2;
}

WarpSpeeds SpeedWatch::speeds(double times_longer) const {
  WarpSpeeds speeds = shape_;
  std::vector<std::size_t> working;
  for (std::size_t warp = 0; warp < counts_.size(); ++warp) {
    if (counts_[warp] > 0) working.push_back(warp);
  }
  std::vector<ByWarp> progress;
  for (const Counts& snapshot : snapshots_) {
    ByWarp& shares = progress.emplace_back();
    for (const std::size_t warp : working) shares.push_back(real(snapshot[warp]) / real(counts_[warp]));
  }
  std::optional<Laps> rest = working.empty() ? std::nullopt : time_laps(progress);
  if (!rest) return speeds;

  double lap_length = 0;
  for (ByWarp& lap : *rest) lap_length += take_means(lap, working, counts_.size()).front() / kLaps;
  speeds.places_.resize(counts_.size());
  const std::array<std::size_t, WarpSpeeds::kTiers> sizes{std::size_t{shape_.slots_} * shape_.warps_, shape_.warps_, 1};
  for (std::size_t tier = 0; tier < sizes.size(); ++tier) {
    Laps gains;
    ByWarp whole(working.size());
    for (std::size_t lap = 0; lap < kLaps; ++lap) {
      gains[lap] = take_means((*rest)[lap], working, sizes[tier]);
      std::ranges::transform(whole, gains[lap], whole.begin(), std::plus{});
    }
    const double deviation = std::sqrt(mean_product(whole, whole));
    if (deviation == 0) continue;
    const Causes causes = find_causes(gains, count_groups(working, sizes[tier]));
    speeds.growth_[tier] = {causes.lasting / lap_length / lap_length, causes.chance / lap_length / times_longer};
    for (std::size_t index = 0; index < working.size(); ++index)
      speeds.places_[working[index]][tier] = whole[index] / deviation;
  }
  return speeds;
}

}  // namespace warpsim::sampling
