// Keeps the counts of a launch, in one row for each pair of a site and an allocation that it touched.
#pragma once

#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "sim/engine/result.hpp"
#include "sim/engine/routing.hpp"
#include "sim/engine/shape_cache.hpp"

namespace warpsim {

/// The list of rows, shared by all threads. Row numbers depend on thread timing and never leave the engine.
class Ledger {
 public:
  /// Takes the write-backs of lines that an earlier launch left dirty.
  static constexpr std::uint32_t kEarlierLaunches = 0;

  struct Row {
    std::uint32_t site = 0;
    std::optional<std::uint32_t> allocation;
    friend bool operator<(const Row& a, const Row& b) {
      return std::tie(a.site, a.allocation) < std::tie(b.site, b.allocation);
    }
  };

  /// The row for a site's accesses to [low, low + bytes): an allocation, or the gap between two.
  struct Range {
    Address low = 0;
    std::uint64_t bytes = 0;
    std::uint32_t row = 0;
    bool system = false;
    std::optional<std::uint32_t> allocation;
  };

  explicit Ledger(const Launch& launch);

  /// Thread-safe.
  Range range_of(std::uint32_t site, Address address);

  /// These two only while no thread is in range_of().
  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] const Row& row(std::uint32_t number) const { return rows_[number]; }

 private:
  const Launch& launch_;
  std::map<Space, std::vector<std::uint32_t>> allocations_by_base_;
  std::mutex mutex_;
  std::map<Row, std::uint32_t> numbers_;
  std::vector<Row> rows_{1};
};

/// All that a site's requests need for as long as they stay in one range, side by side.
struct alignas(64) Channel {
  Traffic* traffic = nullptr;      ///< The row's, in this thread.
  std::uint64_t sample_block = 0;  ///< Later blocks cannot have the row's sample.
  const ShapeCache::Entry* shape = &ShapeCache::kNoEntry;
  Path path;  ///< With only the shortcuts that hold in the range.
  std::uint32_t site = 0;
  Ledger::Range range;
};

/// A vector of counts that lay across two of the processor's lines would be much slower to add to.
struct alignas(64) AlignedTraffic : Traffic {};

/// One thread's share of the counts.
class Tally {
 public:
  /// Orders requests by block, warp and time.
  using SampleOrder = std::array<std::uint64_t, 3>;

  /// `paths` are by site, and outlive it.
  Tally(Ledger& ledger, std::span<const Path> paths);

  /// As the site's last request left it: only its `path` is sure to be right, but for the usual shortcuts.
  Channel& channel_of(std::uint32_t site) { return channels_[site]; }
  void aim(Channel& channel, Address address) {
    if (address - channel.range.low >= channel.range.bytes) [[unlikely]]
      look_up(channel, address);
  }

  void cover_all_rows(std::size_t rows);
  [[nodiscard]] std::size_t size() const { return traffic_.size(); }
  Traffic& operator[](std::uint32_t row) { return traffic_[row]; }
  /// Valid until there are more rows.
  AlignedTraffic* rows() { return traffic_.data(); }

  /// Where to keep this request, if it comes before the row's sample so far; else null.
  WarpSample* sample_for(Channel& channel, const SampleOrder& order);

  /// Sums the threads' shares into `result.sites` and `result.background`, leaving `route` to the caller.
  static void collect(const Ledger& ledger, std::span<Tally* const> tallies, KernelResult& result);

 private:
  [[gnu::noinline]] void look_up(Channel& channel, Address address);

  Ledger* ledger_;
  std::span<const Path> paths_;
  std::vector<Channel> channels_;
  std::vector<AlignedTraffic> traffic_;
  std::vector<SampleOrder> sample_orders_;
  std::vector<WarpSample> samples_;
};

}  // namespace warpsim
