#include "sim/engine/sampling/plan/trip_window.hpp"

#include <algorithm>

#include "sim/engine/sampling/numbers/counts.hpp"

namespace warpsim::sampling {
namespace {

constexpr std::uint64_t kSmallestEdge = 2;

}  // namespace

Stretch TripWindow::stretch_at(std::uint64_t at) const {
  const std::uint64_t last = length - 1;
  if (at < warm_up()) return {Trip::kEdge, warm_up()};
  if (at < last - late) return {Trip::kSteady, last - late};
  if (at < last) return {Trip::kLate, last};
  return {at == last ? Trip::kEdge : Trip::kOutside, at + 1};
}

Passage TripWindow::passage_from(const LoopPosition& position, std::uint64_t lead) const {
  const std::uint64_t from = (position.done + trips - offset) % trips;
  const std::uint64_t skip = std::min(from < length ? lead - std::min(lead, from) : trips - from + lead, position.left);
  const std::uint64_t at = (from + skip) % trips;
  const Stretch stretch = stretch_at(at);
  return {.leap = {skip, std::min(stretch.end - at, position.left - skip)},
          .trip = skip == position.most_left ? Trip::kOutside : stretch.trip};
}

TripWindow TripWindow::in_visit(std::uint64_t last_trip) const {
  if (!uneven) return *this;
  const auto scaled = [&](std::uint64_t count) { return round_count(real(count) * real(last_trip) / real(trips)); };
  const std::uint64_t edge = std::max(scaled(length - steady), kSmallestEdge);
  TripWindow window = *this;
  window.length = std::max(scaled(length), edge + 1);
  window.steady = window.length - edge;
  // The last trip cannot be skipped, and is in no window.
  window.trips = std::max(last_trip, window.length);
  window.set_place(place, 1);
  ++window.trips;
  return window;
}

void TripWindow::set_edge(std::uint64_t most, std::uint64_t period) {
  steady = length - round_up(std::max(std::min(length / 3, most), kSmallestEdge), period);
  late = leads ? steady / 2 / period * period : 0;
}

void TripWindow::set_place(double new_place, std::uint64_t period) {
  place = new_place;
  offset = static_cast<std::uint64_t>(place * real(trips - length)) / period * period;
}

void TripWindow::set_length(std::uint64_t new_length, std::uint64_t period) {
  length = new_length;
  set_place(place, period);
  set_edge(length, period);
}

void TripWindow::lengthen(double factor, std::uint64_t period) {
  const auto wanted = static_cast<std::uint64_t>(std::min(factor * real(length), real(trips) / 2));
  set_length(std::max(length, wanted / period * period), period);
}

}  // namespace warpsim::sampling
