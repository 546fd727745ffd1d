#include "sim/engine/sampling/plan/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/engine/sampling/census/census.hpp"

namespace warpsim::sampling {
namespace {

const Nest& longest_of(const std::vector<Nest>& nests) {
  return *std::ranges::max_element(nests, {}, [](const Nest& nest) { return nest.window.trips; });
}

/// The trip of the loop at this `depth` that a `round` lies in.
std::uint64_t trip_of(const Nest& nest, std::size_t depth, std::uint64_t round) {
  return (depth == 0 ? round : round % nest.rounds_in_trip[depth - 1]) / nest.rounds_in_trip[depth];
}

}  // namespace

void Rounds::add(const Census& census, const std::vector<unsigned>& loops, const TripWindow& window) {
  const auto index = static_cast<unsigned>(nests.size());
  Nest& nest = nests.emplace_back(Nest{.loops = loops, .window = window});
  std::uint64_t rounds = window.trips;
  for (const unsigned loop : loops) nest.rounds_in_trip.push_back(rounds /= census.extremes.trips[loop].high + 1);
  const std::uint64_t whole_trips = std::max<std::uint64_t>(census.extremes.trips[loops.front()].low, 1) - 1;
  nest.places = std::max(whole_trips * nest.rounds_in_trip.front(), window.length) - window.length + 1;
  nest.window.offset = nest.places / 2;
  const std::uint64_t visit = census.extremes.trips[loops.back()].high + 1;
  if (loops.size() > 1 && visit > window.length) {
    nest.cold_starts = real(window.trips / visit);
    nest.window.offset = nest.window.offset / visit * visit + (visit - window.length) / 2;
  }

  const std::vector<CountedLoop>& all = census.outline.loops;
  of_loop.resize(all.size());
  for (unsigned loop = loops.front(); loop < all.size(); ++loop) {
    const std::optional<unsigned> outer = all[loop].outer;
    if (loop == loops.front() || (outer && of_loop[*outer] == index)) of_loop[loop] = index;
  }
  of_site.resize(census.result.launch.sites.size());
  for (const std::uint32_t site : all[loops.front()].sites) of_site[site] = index;
  wave = census.wave;
}

bool Rounds::has_late_part() const {
  return std::ranges::any_of(nests, [](const Nest& nest) { return nest.window.late > 0; });
}

double Rounds::count() const { return nests.empty() ? 1 : real(longest_of(nests).window.trips); }

double Rounds::shortening() const { return nests.empty() ? 1 : longest_of(nests).window.shortening(); }

double Rounds::before_window() const {
  const Nest& nest = longest_of(nests);
  return real(nest.rounds_in_trip.front() + nest.window.offset) / real(nest.window.trips);
}

double Rounds::count_around(unsigned loop) const {
  return leaves_some_out() && of_loop[loop] ? real(nests[*of_loop[loop]].window.trips) : 1;
}

double Rounds::weight_of(std::uint32_t site, bool steady) const {
  if (!holds(site)) return 1;
  const Nest& nest = nests[*of_site[site]];
  const double edges = nest.cold_starts * real(nest.window.length - nest.window.steady);
  return steady ? (real(nest.window.trips) - edges) / real(nest.window.steady) : nest.cold_starts;
}

void Rounds::keep_one() {
  for (Nest& nest : nests) nest.window = {.trips = nest.window.trips, .offset = nest.window.offset, .length = 1};
}

void RoundGuide::start(std::uint64_t nth) {
  waves_before_ = nth / rounds_.wave;
  std::ranges::fill(warps_, Warp{});
}

double RoundGuide::lead(unsigned warp, double share) {
  warps_[warp].lead = share;
  const double rounds = share * rounds_.count();
  return 0.5 + rounds - std::round(rounds);
}

std::optional<Leap> RoundGuide::next_leap(const LoopPosition& position) {
  if (!rounds_.holds_loop(position.loop)) return std::nullopt;
  const std::optional<unsigned> index = rounds_.of_loop[position.loop];
  const Nest& nest = rounds_.nests[*index];
  auto& [lead, way] = warps_[position.warp];
  if (position.loop == nest.loops.front() && position.done == 1) way = {index, first_round(nest, lead)};

  const auto depth = static_cast<std::size_t>(std::ranges::find(nest.loops, position.loop) - nest.loops.begin());
  if (way.nest == index && depth < nest.loops.size()) return go_on(nest, depth, position, way);
  if (way.nest == index && way.round != Trip::kOutside) return std::nullopt;
  return Leap{.skip = position.left};
}

std::uint64_t RoundGuide::first_round(const Nest& nest, double lead) const {
  const double ahead = real(waves_before_ * nest.window.length) + std::round(lead * real(nest.window.trips));
  const double offset = real(nest.window.offset) + ahead, places = real(nest.places);
  return nest.rounds_in_trip.front() + round_count(offset - std::floor(offset / places) * places);
}

// A loop is asked only after its first trip, so a trip of an outer one also begins the first round in it.
Leap RoundGuide::go_on(const Nest& nest, std::size_t depth, const LoopPosition& position, Way& way) {
  if (depth > way.reached) return {.skip = position.left};
  Leap leap;
  if (depth == way.reached) {
    const std::uint64_t trip = trip_of(nest, depth, way.first);
    leap.skip = std::min(trip - std::min(trip, position.done), position.left);
    ++way.reached;
    while (way.reached < nest.loops.size() && trip_of(nest, way.reached, way.first) == 0) ++way.reached;
    if (way.reached < nest.loops.size()) return leap;
  }
  // An inner visit can also have ended before the first round.
  way.reached = nest.loops.size();
  // A loop that tests at its top ends with an empty trip, which does not count.
  way.repeats = way.begun > 0 && !std::exchange(way.issued, false) && !way.repeats && way.round != Trip::kOutside;
  if (way.repeats) return leap;

  const Stretch stretch = nest.window.stretch_at(way.begun);
  way.round = stretch.trip;
  if (way.round == Trip::kOutside) return {.skip = position.left};
  if (depth + 1 == nest.loops.size()) leap.run = std::min(stretch.end - way.begun, position.left - leap.skip);
  way.begun += std::max<std::uint64_t>(leap.run, 1);
  return leap;
}

Trip RoundGuide::note_request(unsigned warp, std::uint32_t site) {
  if (!rounds_.holds(site)) return Trip::kEdge;
  Way& way = warps_[warp].way;
  way.issued = way.round != Trip::kOutside;
  return way.nest == rounds_.of_site[site] ? way.round : Trip::kOutside;
}

}  // namespace warpsim::sampling
