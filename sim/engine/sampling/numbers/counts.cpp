#include "sim/engine/sampling/numbers/counts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "sim/core/error.hpp"
#include "sim/core/units.hpp"
#include "sim/engine/sampling/numbers/random.hpp"
#include "sim/engine/sampling/numbers/work.hpp"

namespace warpsim::sampling {
namespace {

using TrafficFields = std::array<std::uint64_t, RealTraffic::kFields>;

/// Each field holds its own index.
constexpr auto kIndices = [] {
  TrafficFields indices{};
  std::iota(indices.begin(), indices.end(), 0);
  return std::bit_cast<Traffic>(indices);
}();

constexpr std::array kAfterReadMisses{&Traffic::fabric_reads, &Traffic::fabric_read_hits, &Traffic::dram_reads,
                                      &Traffic::dram_fills, &Traffic::system_reads};

double read_misses(const RealTraffic& traffic) { return traffic[&Traffic::l2_reads] - traffic[&Traffic::l2_read_hits]; }

template <std::size_t kSize>
Traffic round_fields(const std::array<double, kSize>& fields) {
  TrafficFields whole{};
  std::ranges::transform(fields, whole.begin(), round_count);
  return std::bit_cast<Traffic>(whole);
}

}  // namespace

void scale_read_misses(RealTraffic& traffic, double share) {
  for (const auto field : kAfterReadMisses) traffic[field] *= share;
}

void keep_read_misses(RealTraffic& traffic, double share) {
  traffic[&Traffic::l2_read_hits] += (1 - share) * read_misses(traffic);
  scale_read_misses(traffic, share);
}

void add_read_misses(RealTraffic& traffic, const RealTraffic& cold, double times) {
  if (read_misses(cold) <= 0) return;
  times = std::min(times, traffic[&Traffic::l2_read_hits] / read_misses(cold));
  traffic[&Traffic::l2_read_hits] -= times * read_misses(cold);
  for (const auto field : kAfterReadMisses) traffic[field] += times * cold[field];
}

std::uint64_t round_count(double count) {
  // With room left for the metrics to turn sectors into bytes and to add them up.
  constexpr double kLargest = 0x1p57;
  if (count > kLargest) throw InputError("this launch is too large to count: it would run for days on any GPU");
  return static_cast<std::uint64_t>(std::llround(std::max(count, 0.0)));
}

RealTraffic::RealTraffic(const Traffic& traffic) {
  std::ranges::copy(std::bit_cast<TrafficFields>(traffic), fields_.begin());
}

std::size_t RealTraffic::index_of(Field field) { return kIndices.*field; }

void RealTraffic::add(const RealTraffic& other, double weight, std::size_t first) {
  for (std::size_t field = first; field < kFields; ++field) fields_[field] += weight * other.fields_[field];
}

Traffic RealTraffic::rounded() const { return round_fields(fields_); }

void Counts::clear() {
  instructions = 0;
  rows_.clear();
}

void Counts::add(const Counts& other, double weight) {
  instructions += weight * other.instructions;
  rows_.resize(std::max(rows_.size(), other.rows_.size()));
  for (std::size_t row = 0; row < other.rows_.size(); ++row) {
    for (std::size_t field = 0; field < RealTraffic::kByAddress; ++field) {
      rows_[row][field] += weight * other.rows_[row][field];
    }
  }
}

void Counts::add(std::size_t row, const Traffic& traffic, double weight) {
  rows_.resize(std::max(rows_.size(), row + 1));
  const auto fields = std::bit_cast<TrafficFields>(traffic);
  for (std::size_t field = 0; field < RealTraffic::kByAddress; ++field) {
    rows_[row][field] += weight * static_cast<double>(fields[field]);
  }
}

Traffic Counts::rounded(std::size_t row) const { return row < rows_.size() ? round_fields(rows_[row]) : Traffic{}; }

void Counts::scale_rows(const std::vector<double>& factors) {
  for (std::size_t row = 0; row < std::min(rows_.size(), factors.size()); ++row) {
    for (double& field : rows_[row]) field *= factors[row];
  }
}

double Counts::size_of(const Row& row) {
  double sum = 0;
  for (std::size_t field = 0; field < row.size(); ++field) {
    const unsigned unit = field == kIndices.lanes ? kWarpSize : field == kIndices.bytes_used ? kLineBytes : 1;
    sum += std::abs(row[field]) / unit;
  }
  return sum;
}

std::vector<double> Counts::sizes_of_rows() const {
  std::vector<double> sizes(rows_.size());
  std::ranges::transform(rows_, sizes.begin(), size_of);
  return sizes;
}

double Counts::size() const {
  // Rows are numbered as threads come to them, which must not show in the rounding.
  std::vector<double> sizes = sizes_of_rows();
  std::ranges::sort(sizes);
  return std::accumulate(sizes.begin(), sizes.end(), 0.0);
}

std::uint64_t Counts::fingerprint() const {
  std::uint64_t print = std::bit_cast<std::uint64_t>(instructions), place = 0;
  for (const Row& row : rows_) {
    for (const double field : row) {
      ++place;
      if (field != 0) print += mix(std::bit_cast<std::uint64_t>(field) + place);
    }
  }
  return print;
}

double Counts::distance_to(const Counts& other) const {
  Counts difference = *this;
  difference.add(other, -1);
  return difference.size();
}

double Counts::work() const {
  double sum = 0;
  for (const Row& row : rows_) sum += work_of(row[kIndices.instructions], row[kIndices.lines]);
  return sum;
}

}  // namespace warpsim::sampling
