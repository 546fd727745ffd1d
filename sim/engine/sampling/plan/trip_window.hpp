// The part of a long loop that a sample runs.
#pragma once

#include <cstdint>

#include "sim/core/outline.hpp"

namespace warpsim::sampling {

/// What a trip stands for. A loop's first and last cannot be skipped; outside the window, they must touch nothing.
enum class Trip : std::uint8_t { kOutside, kEdge, kSteady, kLate };

/// Trips of one kind, up to this one of the window.
struct Stretch {
  Trip trip = Trip::kOutside;
  std::uint64_t end = 0;
};

/// A leap, and what the trips are that it runs.
struct Passage {
  Leap leap;
  Trip trip = Trip::kOutside;
};

/// The trips of a loop that run: `length` of its `trips`, from `offset` on. Every warp takes the same ones, so that
/// they share the same data as in the whole loop.
struct TripWindow {
  std::uint64_t trips = 0;  ///< Of the longest visit, rounded up to the loop's period.
  std::uint64_t offset = 0, length = 0;
  double place = 0.5;  ///< Of the window in the loop, from 0 at its start to 1 at its end.
  /// The trips at the start of the window, and its last, stand for themselves; the `steady` ones between stand for all
  /// the others. So data that every trip uses is fetched once and written back once.
  std::uint64_t steady = 0;
  /// For blocks that are still in step. Their first trips settle how far apart they run, so the window is those trips.
  bool leads = false;
  /// Whether they stay so is then told by the `late` last of the steady trips, which count as a window of their own.
  std::uint64_t late = 0;
  bool uneven = false;  ///< Whether some visits are shorter than the longest by a twentieth.

  [[nodiscard]] std::uint64_t warm_up() const { return length - steady - 1; }
  [[nodiscard]] double shortening() const { return static_cast<double>(trips) / static_cast<double>(length); }
  /// How many trips each steady one stands for.
  [[nodiscard]] double weight() const {
    return static_cast<double>(trips - length + steady) / static_cast<double>(steady);
  }
  /// For a visit whose last trip has this number. Those of an uneven loop each keep the same share of their trips, not
  /// rounded to the period: steps in their lengths would hold blocks together that the launch lets drift apart.
  [[nodiscard]] TripWindow in_visit(std::uint64_t last_trip) const;
  /// `at` counts from the start of the window.
  [[nodiscard]] Stretch stretch_at(std::uint64_t at) const;
  /// To the next trips of one kind, for a warp that leaves out the window's first so many (`lead`).
  [[nodiscard]] Passage passage_from(const LoopPosition& position, std::uint64_t lead) const;

  /// A third of the window stands for itself, but no more than `most` trips. Its length and its steady part are whole
  /// periods of the loop, which gives them its mix of alignments.
  void set_edge(std::uint64_t most, std::uint64_t period);
  void set_place(double new_place, std::uint64_t period);
  void set_length(std::uint64_t new_length, std::uint64_t period);
  /// Up to `factor` times as long, but no more than half of the loop.
  void lengthen(double factor, std::uint64_t period);
};

}  // namespace warpsim::sampling
