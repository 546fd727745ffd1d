#include "sim/analysis/miss_classifier.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "sim/memory/sectored_cache.hpp"

namespace warpsim::analysis {
namespace {

/// The curve runs from a 64th of the cache's size to 16 times it, in steps of the square root of two.
constexpr int kSmallestStep = -12, kLargestStep = 8;

}  // namespace

MissClassifier::MissClassifier(CacheLevel level, const Gpu& gpu, const Occupancy& occupancy) {
  switch (level) {
    case CacheLevel::kL1:
      spec_ = gpu.l1;
      shape_ = {level, "L1", gpu.sm.count};
      break;
    case CacheLevel::kTexture:
      spec_ = gpu.texture;
      shape_ = {level, "texture cache", gpu.sm.count * gpu.texture.units};
      break;
    case CacheLevel::kConstant:
      spec_ = gpu.constant;
      shape_ = {level, "constant cache", gpu.sm.count};
      break;
    case CacheLevel::kL2:
      spec_ = gpu.l2;
      spec_.size /= gpu.l2.partitions;
      shape_ = {level, "L2", gpu.l2.partitions};
      break;
  }
  Arena arena;
  const SectoredCache cache(spec_, level == CacheLevel::kL1 ? occupancy.l1_bytes : spec_.size, arena);
  shape_.sets = cache.tags().sets();
  shape_.ways = cache.tags().ways();
  shape_.line_bytes = spec_.line;
  units_.resize(shape_.units);

  for (int step = kSmallestStep; step <= kLargestStep; ++step) {
    const auto lines =
        static_cast<std::uint64_t>(std::llround(std::exp2(step / 2.0) * static_cast<double>(cache.lines())));
    if (lines > (sizes_.empty() ? 0 : sizes_.back())) sizes_.push_back(lines);
    if (step == 0) own_size_ = no_size() - 1;
  }
  reads_by_size_.resize(sizes_.size() + 1);
}

MissClassifier::Verdict MissClassifier::classify(const CacheEvent& event, Array array) {
  Unit& unit = units_[event.unit];
  Verdict verdict;
  if (!event.way) {
    // A write that the cache does not keep, and that takes away what it had of the line.
    if (const auto known = unit.lines.find(event.line); known != unit.lines.end()) known->second.held = 0;
    return verdict;
  }
  if (event.evicted) verdict.eviction = evict(unit, *event.evicted, array);

  History& line = use_line(unit, event.line);
  if (line.held == 0) unit.newest = array;
  if (!event.write) {
    verdict.causes = count_read(event, line);
    if ((event.missed & line.lost) != 0 && line.evicted_by != kNoArray) {
      verdict.regretted = {std::exchange(line.evicted_by, kNoArray), line.array};
    }
  }
  // A hint can make a read fetch more than the cache otherwise would.
  const SectorMask fetched = widen(event.wanted, spec_.fetch) | (event.missed != 0 ? ~line.held : 0);
  const SectorMask brought = event.write ? event.wanted : fetched & event.present;
  for_each_bit(brought, [&](unsigned sector) { line.kept_by[sector] = 0; });
  line.array = array;
  line.held = static_cast<std::uint8_t>(event.present);
  line.lost &= ~event.present;
  return verdict;
}

std::optional<MissClassifier::ArrayPair> MissClassifier::note_freed(const FreedLineEvent& event) {
  Unit& unit = units_[event.sm];
  return evict(unit, event.line, unit.newest);
}

std::optional<MissClassifier::ArrayPair> MissClassifier::evict(Unit& unit, Address address, Array by) {
  const auto found = unit.lines.find(address);
  if (found == unit.lines.end()) return std::nullopt;
  History& victim = found->second;
  victim.lost |= std::exchange(victim.held, 0);
  victim.evicted_by = by;
  return ArrayPair{by, victim.array};
}

MissClassifier::History& MissClassifier::use_line(Unit& unit, Address address) {
  const auto [entry, is_new] = unit.lines.try_emplace(address);
  History& line = entry->second;
  Size smallest = no_size();
  if (!is_new) {
    const std::uint64_t distance = unit.distances.retire(line.last_use);
    smallest = static_cast<Size>(std::ranges::upper_bound(sizes_, distance) - sizes_.begin());
  }
  for (Size& size : line.kept_by) size = std::max(size, smallest);
  line.last_use = unit.distances.add_use();
  return line;
}

MissCauses MissClassifier::count_read(const CacheEvent& event, const History& line) {
  MissCauses causes;
  for (unsigned sector = 0; sector < kSectorsPerLine; sector += spec_.sector / kSectorBytes) {
    const unsigned parts = first_lanes(spec_.sector / kSectorBytes) << sector;
    if ((event.wanted & parts) == 0) continue;
    Size smallest = line.kept_by[sector];
    if ((event.missed & parts) == 0) {
      ++causes.hits;
    } else if ((line.lost & parts) == 0) {
      ++causes.cold;
      smallest = no_size();
    } else {
      ++(smallest > own_size_ ? causes.capacity : causes.conflict);
    }
    ++reads_by_size_[smallest];
  }
  return causes;
}

std::vector<HitRatePoint> MissClassifier::curve() const {
  const auto reads = static_cast<double>(std::reduce(reads_by_size_.begin(), reads_by_size_.end()));
  std::vector<HitRatePoint> points;
  std::uint64_t hits = 0;
  for (std::size_t size = 0; size < sizes_.size(); ++size) {
    hits += reads_by_size_[size];
    points.push_back({bytes_of(sizes_[size]), 100 * static_cast<double>(hits) / std::max(reads, 1.0)});
  }
  return points;
}

std::uint64_t MissClassifier::bytes_of(std::uint64_t lines) const {
  return lines * spec_.line * (shape_.level == CacheLevel::kL2 ? shape_.units : 1);
}

std::vector<MissClassifier> classifiers_for(const Gpu& gpu, const Occupancy& occupancy) {
  std::vector<MissClassifier> classifiers;
  for (const CacheLevel level : {CacheLevel::kL1, CacheLevel::kTexture, CacheLevel::kConstant, CacheLevel::kL2}) {
    classifiers.emplace_back(level, gpu, occupancy);
  }
  return classifiers;
}

}  // namespace warpsim::analysis
