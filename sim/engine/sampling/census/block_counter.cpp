#include "sim/engine/sampling/census/block_counter.hpp"

#include <utility>

#include "sim/engine/sampling/census/warp_turns.hpp"
#include "sim/engine/sampling/numbers/random.hpp"
#include "sim/engine/sampling/numbers/work.hpp"

namespace warpsim::sampling {

void Extremes::include(const Extremes& other) {
  for (std::size_t site = 0; site < addresses.size(); ++site) {
    for (const auto& [allocation, span] : other.addresses[site]) addresses[site][allocation].include(span);
  }
  for (std::size_t loop = 0; loop < trips.size(); ++loop) {
    trips[loop].include(other.trips[loop]);
    visits[loop] = std::max(visits[loop], other.visits[loop]);
    idleness[loop].trips += other.idleness[loop].trips;
    idleness[loop].masked += other.idleness[loop].masked;
  }
}

Span<Address> Extremes::addresses_of(const SiteTraffic& entry) const {
  const auto& spans = addresses[entry.site];
  if (spans.contains(entry.allocation)) return spans.at(entry.allocation);
  // A request whose lanes lie in several arrays is noted for only one.
  Span<Address> all;
  for (const auto& [allocation, span] : spans) all.include(span);
  return all;
}

BlockCounter::BlockCounter(const LaunchContext& context, const Outline& outline, const SectoredCache& l2,
                           Ledger& ledger, Replay& replay, unsigned number)
    : outline_(outline),
      worker_(context, ledger),
      unit_(context, 0, l2),
      stretches_(context.launch.warps_per_block(), std::vector<Stretch>(outline.loops.size())),
      stream_(replay.open_guided(number, *this)),
      random_(number) {
  for (const CountedLoop& loop : outline.loops) periods.push_back(loop.period);
  extremes_.addresses.resize(context.paths.size());
  extremes_.trips.resize(outline.loops.size());
  extremes_.visits.resize(outline.loops.size());
  extremes_.idleness.resize(outline.loops.size());
}

const Counts& BlockCounter::count(std::uint64_t block) {
  const auto warps = static_cast<unsigned>(stretches_.size());
  counts_.clear();
  visits_.assign(warps * outline_.loops.size(), {});
  agreed_alike_.clear();
  trips_ = requests_ = 0;
  effort_before_block_ = effort_;
  effort_ += kWorkPerWarp * warps;
  stream_->start(block_ = block);
  Burst& burst = worker_.burst;
  take_turns(warps, [&](unsigned warp) {
    burst.clear();
    requests_taken_ = instructions_taken_ = 0;
    stream_->advance(warp, burst);
    take(warp, burst);
    return burst.stop;
  });
  settle();
  return counts_;
}

void BlockCounter::take(unsigned warp, const Burst& burst) {
  // Arithmetic alone must also run into the limit, and most of it is never computed.
  constexpr double kInstructionsPerUnit = 64;
  double weight = 1;
  for (const Stretch& stretch : stretches_[warp]) weight *= static_cast<double>(stretch.pieces);
  if (weight != weight_) settle();
  weight_ = weight;

  const double instructions = burst.instructions - std::exchange(instructions_taken_, burst.instructions);
  counts_.instructions += weight * instructions;
  const auto requests = burst.requests().subspan(std::exchange(requests_taken_, burst.requests().size()));
  requests_ += weight * real(requests.size());
  Issuer issuer{.block = block_, .warp = static_cast<std::uint8_t>(warp)};
  for (const Request& request : requests) {
    Channel& channel = worker_.tally.channel_of(request.site);
    unit_.issue(request, channel, issuer, worker_, worker_.requests);
    if (request.mask == 0) continue;
    Span<Address>& span = extremes_.addresses[request.site][channel.range.allocation];
    for (const int lane : {std::countr_zero(request.mask), static_cast<int>(std::bit_width(request.mask)) - 1})
      span.include(request.address(lane));
  }
  if (std::ranges::any_of(requests, [](const Request& request) { return request.mask != 0; })) {
    for (Stretch& stretch : stretches_[warp]) stretch.masked_trips = 0;
  }
  spend(1 + static_cast<double>(requests.size()) + instructions / kInstructionsPerUnit);
}

void BlockCounter::note_skimmed_trip(unsigned operations) {
  constexpr double kOperationsPerUnit = 4;
  spend((1 + operations) / kOperationsPerUnit);
}

void BlockCounter::spend(double effort) {
  effort_ += effort;
  if (effort_ - effort_before_block_ <= most_effort) return;
  settle();
  for (std::vector<Stretch>& stretches : stretches_) std::ranges::fill(stretches, Stretch{});
  throw TooLong{};
}

void BlockCounter::settle() {
  for (std::uint32_t row = 0; row < worker_.tally.size(); ++row) {
    if (worker_.tally[row].instructions != 0) counts_.add(row, std::exchange(worker_.tally[row], {}), weight_);
  }
}

std::uint64_t BlockCounter::trips_alike(const LoopPosition& position, double visit) {
  if (!outline_.loops[position.loop].has_barrier) return position.alike;
  return agreed_alike_.try_emplace({position.loop, visit, position.done}, position.alike).first->second;
}

Leap BlockCounter::next_leap(const LoopPosition& position, Burst& burst) {
  constexpr std::uint64_t kEdgeTrips = 2, kFewestPieces = 4;
  take(position.warp, burst);
  Visits& visits = visits_[position.warp * outline_.loops.size() + position.loop];
  if (position.done == 1) {
    visits = {.count = visits.count + weight_, .mask_changes = position.alike < position.left};
    extremes_.trips[position.loop].include(position.most_left + 1);
    extremes_.visits[position.loop] = std::max(extremes_.visits[position.loop], visits.count);
    extremes_.idleness[position.loop].trips += position.most_left + 1;
    trips_ += weight_ * real(position.most_left + 1);
  }

  Stretch& stretch = stretches_[position.warp][position.loop];
  extremes_.idleness[position.loop].masked += stretch.masked_trips;
  const std::uint64_t skip = std::exchange(stretch, {}).trips_after, left = position.left - skip;
  const std::uint64_t piece = detail.whole_periods ? periods[position.loop] : 1;
  if (left < kFewestPieces * piece + kEdgeTrips) return {skip, left};
  if (position.done < kEdgeTrips) return {0, kEdgeTrips - position.done};

  const std::uint64_t alike = std::max(trips_alike(position, visits.count), skip) - skip;
  if (alike < kFewestPieces * piece) return {skip, alike};

  const std::uint64_t length =
      std::min({left - kEdgeTrips, alike, divide_up(position.done + position.left, detail.stretches)});
  if (length < 2 * piece) return {skip, left};
  stretch.pieces = length / piece;
  if (visits.mask_changes) stretch.masked_trips = length;
  // Warps that meet at a barrier must run the same trips, or they would come to it unequally often.
  std::uint64_t of_block = mix(mix(mix(block_) + position.loop) + position.done);
  const bool together = outline_.loops[position.loop].has_barrier;
  const std::uint64_t chosen = draw_below(stretch.pieces, together ? of_block : random_);
  stretch.trips_after = (stretch.pieces - 1 - chosen) * piece;
  return {skip + chosen * piece, piece};
}

}  // namespace warpsim::sampling
