// Counts as real numbers, which can be weighted and interpolated.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/engine/traffic.hpp"

namespace warpsim::sampling {

/// The fields of a Traffic, in their order.
class RealTraffic {
 public:
  using Field = std::uint64_t Traffic::*;

  static constexpr std::size_t kFields = sizeof(Traffic) / sizeof(std::uint64_t);
  /// Where the fields that need no cache end, and where those that the SM counts do.
  static constexpr std::size_t kByAddress = offsetof(Traffic, l1_lookups) / sizeof(std::uint64_t);
  static constexpr std::size_t kInSm = offsetof(Traffic, crossbar_writes) / sizeof(std::uint64_t);

  RealTraffic() = default;
  explicit RealTraffic(const Traffic& traffic);

  double& operator[](Field field) { return fields_[index_of(field)]; }
  double operator[](Field field) const { return fields_[index_of(field)]; }

  /// Adds the fields of `other` from `first` on, times `weight`.
  void add(const RealTraffic& other, double weight = 1, std::size_t first = 0);
  [[nodiscard]] Traffic rounded() const;

 private:
  static std::size_t index_of(Field field);

  std::array<double, kFields> fields_{};
};

/// Keeps this `share` of what follows from reads that miss in L2.
void scale_read_misses(RealTraffic& traffic, double share);
/// The same, and the other reads hit.
void keep_read_misses(RealTraffic& traffic, double share);
/// Turns hits in L2 into so many `times` the misses of the `cold` traffic, as far as there are hits.
void add_read_misses(RealTraffic& traffic, const RealTraffic& cold, double times);

/// Throws InputError if it does not fit. An estimate below 0 gives 0.
std::uint64_t round_count(double count);
constexpr double real(std::uint64_t count) { return static_cast<double>(count); }

/// What follows from addresses alone, for some blocks, by row of a Ledger. Rows that it lacks are 0.
class Counts {
 public:
  double instructions = 0;

  void clear();
  void add(const Counts& other, double weight = 1);
  void add(std::size_t row, const Traffic& traffic, double weight);

  /// Rows beyond the factors stay as they are.
  void scale_rows(const std::vector<double>& factors);

  [[nodiscard]] Traffic rounded(std::size_t row) const;
  /// The sum of every count's magnitude, with lanes in warps and bytes in lines so that they do not outweigh the rest.
  [[nodiscard]] double size() const;
  [[nodiscard]] std::vector<double> sizes_of_rows() const;
  /// The same for equal counts, and hardly ever for others.
  [[nodiscard]] std::uint64_t fingerprint() const;
  /// The size of the difference.
  [[nodiscard]] double distance_to(const Counts& other) const;
  /// What simulating it would cost: see work.hpp.
  [[nodiscard]] double work() const;

 private:
  using Row = std::array<double, RealTraffic::kByAddress>;
  static double size_of(const Row& row);

  std::vector<Row> rows_;
};

}  // namespace warpsim::sampling
