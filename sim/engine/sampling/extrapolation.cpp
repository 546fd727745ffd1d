#include "sim/engine/sampling/extrapolation.hpp"

#include <algorithm>

namespace warpsim::sampling {
namespace {

constexpr RealTraffic::Field kBasis = &Traffic::sectors;

/// A row of the sample, as what happens once and what stands for the rest.
struct Evidence {
  RealTraffic once, typical;
  RealTraffic any;  ///< Everything that was simulated.
};

Evidence weigh(const ObservedRow& row, const Plan& plan, std::uint32_t site, WindowSet windows) {
  const double weight = plan.weight_of(site);
  Evidence evidence{.any = row.total(weight)};
  for (unsigned role = 0; role < row.roles.size(); ++role) {
    const Observed& observed = row.roles[role];
    const bool edge_is_once = role == kStart || (plan.runs_every_block() && plan.loop_of[site]);
    if (edge_is_once) evidence.once.add(observed.edge);
    if (role == kWarmUp || (role >= kWindow && (windows >> (role - kWindow) & 1) == 0)) continue;
    if (!edge_is_once) evidence.typical.add(observed.edge);
    (role == kStart ? evidence.once : evidence.typical).add(observed.steady, weight);
  }
  return evidence;
}

/// A sector that misses everywhere.
RealTraffic cold_sector(const Site& site, Route route) {
  Traffic traffic{.sectors = 1, .l1_lookups = route == Route::kBypass ? 0U : 1U};
  if (site.op == Operation::kLoad || site.op == Operation::kAsyncCopy) {
    traffic.crossbar_reads = traffic.l2_read_requests = traffic.l2_reads = traffic.dram_reads = 1;
  } else if (site.op == Operation::kStore) {
    traffic.crossbar_writes = traffic.l2_write_requests = traffic.l2_writes = traffic.dram_writes = 1;
  } else {
    traffic.crossbar_writes = traffic.l2_atomic_requests = traffic.l2_atomics = traffic.dram_reads = 1;
  }
  return RealTraffic(traffic);
}

class Extrapolator {
 public:
  Extrapolator(const Census& census, const Plan& plan, const SampleRun& run, WindowSet windows)
      : census_(census), counted_(census.result), run_(run), has_start_(plan.blocks.front().role == kStart) {
    for (const SiteTraffic& entry : counted_.sites) {
      const ObservedRow* row = run.find(entry);
      evidence_.push_back(row != nullptr ? weigh(*row, plan, entry.site, windows) : Evidence{});
    }
  }

  Extrapolation result(const Gpu& gpu, const FetchBounds& bounds) {
    std::vector<RealTraffic> seen;
    for (std::size_t index = 0; index < evidence_.size(); ++index) {
      result_.sites.push_back(scale_up(index));
      // What the windows lack are first fetches, as those of the start are.
      const Evidence& evidence = evidence_[index];
      seen.push_back(has_start_ ? evidence.once : evidence.any);
    }
    keep_within(bounds, census_, seen, result_.sites);
    leave_dirty(gpu);
    return result_;
  }

 private:
  RealTraffic scale_up(std::size_t index) {
    RealTraffic traffic(counted_.sites[index].traffic);
    const double whole = traffic[kBasis];
    if (whole == 0) return traffic;
    const RealTraffic& once = evidence_[index].once;
    traffic.add(once, whole / std::max(whole, once[kBasis]), RealTraffic::kByAddress);
    if (const double rest = whole - once[kBasis]; rest > 0) {
      const RealTraffic typical = typical_of(index, rest);
      traffic.add(typical, rest / typical[kBasis], RealTraffic::kByAddress);
    }
    return traffic;
  }

  /// A site that the windows missed is taken to fare as it did elsewhere, or else as those most like it.
  RealTraffic typical_of(std::size_t index, double rest) {
    if (evidence_[index].typical[kBasis] > 0) return evidence_[index].typical;
    if (evidence_[index].any[kBasis] > 0) return evidence_[index].any;
    const SiteTraffic& entry = counted_.sites[index];
    const Site& site = counted_.launch.sites[entry.site];
    RealTraffic alike;
    for (std::size_t other = 0; other < evidence_.size(); ++other) {
      const SiteTraffic& seen = counted_.sites[other];
      if (seen.allocation == entry.allocation && seen.route == entry.route &&
          counted_.launch.sites[seen.site].op == site.op) {
        alike.add(evidence_[other].typical);
      }
    }
    if (alike[kBasis] > 0) return alike;
    result_.unseen_sectors += rest;
    return cold_sector(site, entry.route);
  }

  /// So far every written line has reached DRAM. Those that L2 still holds at the end never do: as many as in the
  /// sample if that filled L2, and else more, as the whole launch takes up the room that the sample left.
  void leave_dirty(const Gpu& gpu) {
    const RealTraffic whole = result_.total();
    double left = 0;
    for (const auto& [key, row] : run_.rows) left += row.dirty_left;
    result_.l2_full = std::min(1.0, run_.l2_full * dram_traffic(whole) / std::max(run_.l2_intake, 1.0));
    if (left == 0) return;

    const double most_dirty = std::min(1.0, 1.0 * gpu.l2.dirty_ways / gpu.l2.ways);
    const double room = std::max(1.0, std::min(1 / run_.l2_full, most_dirty / run_.l2_dirty));
    // By allocation, since the sites that wrote last need not be those that wrote most.
    std::map<std::optional<std::uint32_t>, double> written, kept;
    for (std::size_t index = 0; index < result_.sites.size(); ++index) {
      written[counted_.sites[index].allocation] += result_.sites[index][&Traffic::dram_writes];
    }
    for (const auto& [key, row] : run_.rows) kept[key.allocation] += room * row.dirty_left;
    for (std::size_t index = 0; index < result_.sites.size(); ++index) {
      const auto allocation = counted_.sites[index].allocation;
      double& writes = result_.sites[index][&Traffic::dram_writes];
      const double staying = writes > 0 ? writes * std::min(1.0, kept[allocation] / written[allocation]) : 0;
      writes -= staying;
      result_.dirty_left += staying;
    }
    result_.dirty_left = std::max(result_.dirty_left, static_cast<double>(run_.result.dirty_sectors_left));
  }

  static double dram_traffic(const RealTraffic& traffic) {
    return traffic[&Traffic::dram_reads] + traffic[&Traffic::dram_writes];
  }

  const Census& census_;
  const KernelResult& counted_;
  const SampleRun& run_;
  bool has_start_;
  std::vector<Evidence> evidence_;
  Extrapolation result_;
};

}  // namespace

RealTraffic Extrapolation::total() const {
  RealTraffic sum;
  for (const RealTraffic& site : sites) sum.add(site);
  return sum;
}

Extrapolation extrapolate(const Gpu& gpu, const Census& census, const Plan& plan, const SampleRun& run,
                          const FetchBounds& bounds, WindowSet windows) {
  return Extrapolator(census, plan, run, windows).result(gpu, bounds);
}

}  // namespace warpsim::sampling
