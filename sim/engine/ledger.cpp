#include "sim/engine/ledger.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

namespace warpsim {
namespace {

constexpr std::uint64_t kLast = std::numeric_limits<std::uint64_t>::max();

/// Executions with no active lane have no address to place them by. They join the site's first allocation.
void fold_idle_rows(std::vector<SiteTraffic>& sites) {
  for (std::size_t i = 0; i + 1 < sites.size(); ++i) {
    if (sites[i].traffic.requests > 0 || sites[i + 1].site != sites[i].site) continue;
    sites[i + 1].traffic += sites[i].traffic;
    sites[i].traffic = {};
  }
  std::erase_if(sites, [](const SiteTraffic& entry) { return entry.traffic.instructions == 0; });
}

}  // namespace

Ledger::Ledger(const Launch& launch) : launch_(launch) {
  for (const Site& site : launch.sites) allocations_by_base_[address_space(site.space)];
  for (std::uint32_t i = 0; i < launch.allocations.size(); ++i) {
    if (launch.allocations[i].bytes > 0) allocations_by_base_[address_space(launch.allocations[i].space)].push_back(i);
  }
  for (auto& [space, sorted] : allocations_by_base_) {
    std::ranges::stable_sort(sorted, {}, [&](std::uint32_t i) { return launch.allocations[i].base; });
  }
}

Ledger::Range Ledger::range_of(std::uint32_t site, Address address) {
  const std::vector<std::uint32_t>& sorted = allocations_by_base_.at(address_space(launch_.sites[site].space));
  const auto next =
      std::ranges::upper_bound(sorted, address, {}, [&](std::uint32_t i) { return launch_.allocations[i].base; });
  Address high = next == sorted.end() ? kLast : launch_.allocations[*next].base;
  Range range;
  if (next != sorted.begin()) {
    const Allocation& below = launch_.allocations[next[-1]];
    range.low = below.base + below.bytes;
    if (address < range.low) {
      high = std::min(high, range.low);
      range = {.low = below.base, .system = below.system, .allocation = next[-1]};
    }
  }
  range.bytes = high - range.low;

  const std::lock_guard lock(mutex_);
  const auto [entry, added] = numbers_.try_emplace({site, range.allocation}, static_cast<std::uint32_t>(rows_.size()));
  if (added) rows_.push_back(entry->first);
  range.row = entry->second;
  return range;
}

Tally::Tally(Ledger& ledger, std::span<const Path> paths) : ledger_(&ledger), paths_(paths) {
  for (const Path& path : paths)
    channels_.push_back({.path = path, .site = static_cast<std::uint32_t>(channels_.size())});
  cover_all_rows(1);
}

void Tally::look_up(Channel& channel, Address address) {
  channel.range = ledger_->range_of(channel.site, address);
  channel.path.shortcuts = paths_[channel.site].shortcuts & (channel.range.system ? kDirect : 0xff);
  cover_all_rows(channel.range.row + 1);
  channel.traffic = &traffic_[channel.range.row];
  channel.sample_block = sample_orders_[channel.range.row][0];
}

WarpSample* Tally::sample_for(Channel& channel, const SampleOrder& order) {
  if (order >= sample_orders_[channel.range.row]) return nullptr;
  sample_orders_[channel.range.row] = order;
  channel.sample_block = order[0];
  return &samples_[channel.range.row];
}

void Tally::cover_all_rows(std::size_t rows) {
  if (rows <= traffic_.size()) return;
  if (rows > traffic_.capacity()) {
    traffic_.reserve(2 * rows);
    for (Channel& channel : channels_) channel.traffic = traffic_.data() + channel.range.row;
  }
  traffic_.resize(rows);
  sample_orders_.resize(rows, {kLast, kLast, kLast});
  samples_.resize(rows);
}

void Tally::collect(const Ledger& ledger, std::span<Tally* const> tallies, KernelResult& result) {
  for (Tally* const tally : tallies) {
    tally->cover_all_rows(ledger.size());
    result.background.dram_reads += (*tally)[Ledger::kEarlierLaunches].dram_reads;
    result.background.dram_writes += (*tally)[Ledger::kEarlierLaunches].dram_writes;
  }
  for (std::uint32_t row = Ledger::kEarlierLaunches + 1; row < ledger.size(); ++row) {
    SiteTraffic& entry = result.sites.emplace_back();
    entry.site = ledger.row(row).site;
    entry.allocation = ledger.row(row).allocation;
    for (Tally* const tally : tallies) entry.traffic += (*tally)[row];
    entry.sample =
        std::ranges::min(tallies, {}, [&](Tally* tally) { return tally->sample_orders_[row]; })->samples_[row];
  }
  std::ranges::sort(result.sites, {}, [](const SiteTraffic& entry) { return std::tie(entry.site, entry.allocation); });
  fold_idle_rows(result.sites);
}

}  // namespace warpsim
