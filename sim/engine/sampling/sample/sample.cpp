#include "sim/engine/sampling/sample/sample.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "sim/engine/sampling/numbers/counts.hpp"
#include "sim/engine/sampling/sample/drift.hpp"

namespace warpsim::sampling {

class Sample::Stream final : public BlockStream, private LoopGuide {
 public:
  Stream(const Sample& sample, Replay& replay, unsigned sm, Drift& drift)
      : sample_(sample),
        plan_(sample.plan_),
        round_guide_(plan_.rounds, sample.launch_.warps_per_block()),
        inner_(plan_.leaves_out_trips() ? replay.open_guided(sm, *this) : replay.open(sm)),
        drift_(drift),
        sm_(sm),
        slot_(drift.add_slot()) {}

  void start(std::uint64_t block) override {
    const auto [range, place] = plan_.locate(block);
    role_ = range->role;
    // An idle block hands its lead on to the next in its slot.
    const double unused = plan_.has_idle_blocks && !has_looped_ ? lead_ : 0;
    const bool resumes = range->waves_left_out > 0 && !plan_.keeps_step;
    lead_ = resumes ? std::max(unused, drift_.take_lead(slot_, range->first, range->waves_left_out)) : 0;
    has_looped_ = false;
    // Blocks that share data can pull each other back into step, which a brief warm-up would not show. So whole
    // blocks stay as they are in the first part of the grid, and the windows differ by as much as it matters.
    constexpr double kShareInStep = 0.45;
    const bool late =
        static_cast<double>(range->first) > kShareInStep * static_cast<double>(sample_.whole_.launch().grid.count());
    if (!late && !plan_.shortens_loops()) lead_ = 0;
    drift_.start(slot_, lead_);
    const double ahead = plan_.shortens_loops() ? 0 : lead_ * static_cast<double>(requests_);
    ahead_.fill(static_cast<std::size_t>(ahead) / sample_.launch_.warps_per_block());
    requests_ = 0;
    places_ = {};
    round_guide_.start(block);
    if (plan_.leads) lead_warps(*plan_.leads, range->first + place);
    const bool watched = sample_.watch_ != nullptr && blocks_started_++ == 0;
    watched_ = watched ? sample_.watch_->counters_of({sm_, slot_}) : std::span<std::uint64_t>();
    inner_->start(range->first + place);
  }

  void advance(unsigned warp, Burst& burst) override {
    noted_ = 0;
    inner_->advance(warp, burst);
    requests_ += burst.requests().size();
    if (ahead_[warp] > 0) pass_over_lead(warp, burst);
    note_trip(warp, burst);
    label_requests(burst);
    if (!watched_.empty())
      watched_[warp] += std::ranges::count_if(burst.requests(), [](const Request& each) { return each.mask != 0; });
    drift_.count(slot_, burst.requests().size());
  }

  void prefetch() const override { inner_->prefetch(); }

 private:
  /// Where a warp was last sent.
  struct Place {
    std::optional<unsigned> loop;
    Trip trip = Trip::kOutside;
  };

  /// Where it was when it issued a request.
  struct Note {
    Trip trip = Trip::kOutside, round = Trip::kOutside;
  };

  void lead_warps(const Leads& leads, std::uint64_t block) {
    const double lives = real(block / plan_.rounds.wave);
    for (unsigned warp = 0; warp < sample_.launch_.warps_per_block(); ++warp) {
      const double lead = leads.speeds.lead({sm_, slot_}, warp, lives, plan_.rounds.before_window());
      ahead_[warp] = round_count(round_guide_.lead(warp, lead) * leads.requests_in_round);
    }
  }

  /// Drops the bursts that the warp is ahead by. One that ends in a barrier or an exit must stay, and touches nothing.
  void pass_over_lead(unsigned warp, Burst& burst) {
    while (ahead_[warp] > 0) {
      ahead_[warp] -= std::min(ahead_[warp], burst.requests().size());
      if (burst.stop != Stop::kFull && burst.stop != Stop::kWait) {
        for (Request& request : burst.requests()) request.mask = 0;
        return;
      }
      burst.clear();
      noted_ = 0;
      inner_->advance(warp, burst);
      requests_ += burst.requests().size();
    }
  }

  [[nodiscard]] bool guides(unsigned loop) const override { return plan_.leaves_out_trips_of(loop); }

  Leap next_leap(const LoopPosition& position, Burst& burst) override {
    note_trip(position.warp, burst);
    has_looped_ = true;
    if (const std::optional<Leap> leap = round_guide_.next_leap(position)) return *leap;
    if (!plan_.loops[position.loop]) return {.run = position.left};

    const TripWindow window = plan_.loops[position.loop]->in_visit(position.done + position.most_left);
    const Passage passage = window.passage_from(position, static_cast<std::uint64_t>(lead_ * real(window.length)));
    places_[position.warp] = {position.loop, passage.trip};
    return passage.leap;
  }

  void note_trip(unsigned warp, const Burst& burst) {
    for (; noted_ < burst.requests().size(); ++noted_) {
      const std::uint32_t site = burst.requests()[noted_].site;
      const std::optional<unsigned> loop = plan_.loop_of[site];
      const bool opens_window = loop && loop != places_[warp].loop && plan_.loops[*loop]->leads;
      notes_[noted_] = {!loop || opens_window ? Trip::kEdge : places_[warp].trip,
                        round_guide_.note_request(warp, site)};
    }
  }

  /// Only when the burst is whole, since the inner stream may look at its own sites until then.
  void label_requests(Burst& burst) const {
    for (std::size_t index = 0; index < burst.requests().size(); ++index) {
      Request& request = burst.requests()[index];
      const auto [trip, round] = notes_[index];
      if (trip == Trip::kOutside || round == Trip::kOutside || plan_.left_out[request.site]) request.mask = 0;
      const unsigned role = role_ + (trip == Trip::kLate || round == Trip::kLate ? 1 : 0);
      request.site = sample_.site_of({request.site, role, trip >= Trip::kSteady, round >= Trip::kSteady});
    }
  }

  const Sample& sample_;
  const Plan& plan_;
  RoundGuide round_guide_;
  std::unique_ptr<BlockStream> inner_;
  Drift& drift_;
  unsigned sm_, slot_, role_ = kStart;
  std::uint64_t blocks_started_ = 0;
  std::span<std::uint64_t> watched_;  ///< By warp; empty unless this block is watched.
  /// The share that this block leaves out at the start: of each window of trips, or else of all its requests.
  double lead_ = 0;
  bool has_looped_ = false;
  std::size_t noted_ = 0;
  std::array<Note, Burst::kCapacity> notes_{};  ///< For the first `noted_` requests of the burst.
  std::size_t requests_ = 0;                    ///< Of this block, so far.
  std::array<std::size_t, kWarpSize> ahead_{};  ///< By warp, the requests still to leave out.
  std::array<Place, kWarpSize> places_{};       ///< By warp.
};

class Sample::Playback final : public Replay {
 public:
  explicit Playback(const Sample& sample) : sample_(sample), inner_(sample.whole_.replay()) {}

  std::unique_ptr<BlockStream> open(unsigned sm) override {
    const auto [drift, is_new] = drifts_.try_emplace(sm);
    if (is_new && sample_.plan_.has_idle_blocks) drift->second.leave_to_chance(sm);
    std::unique_ptr<BlockStream> stream = std::make_unique<Stream>(sample_, *inner_, sm, drift->second);
    return sample_.steadying_ != nullptr ? sample_.steadying_->steady(std::move(stream), sm) : std::move(stream);
  }

 private:
  const Sample& sample_;
  std::unique_ptr<Replay> inner_;
  std::map<unsigned, Drift> drifts_;  ///< By SM.
};

Sample::Sample(const Workload& whole, const Plan& plan, Steadying* steadying, SpeedWatch* watch)
    : whole_(whole),
      plan_(plan),
      steadying_(steadying),
      watch_(watch),
      sites_(static_cast<std::uint32_t>(whole.launch().sites.size())),
      kinds_of_round_(plan.rounds.leaves_some_out() ? 2 : 1),
      launch_(whole.launch()) {
  const Launch& launch = whole.launch();
  for (unsigned copy = 1; copy < 2 * plan.roles() * kinds_of_round_; ++copy) {
    launch_.sites.insert(launch_.sites.end(), launch.sites.begin(), launch.sites.end());
  }
  launch_.grid = {static_cast<std::uint32_t>(plan.blocks_kept())};
  launch_.block_sms.clear();
  for (const BlockRange& range : plan.blocks) {
    if (launch.block_sms.size() != launch.grid.count()) continue;
    const auto placed = std::span(launch.block_sms).subspan(range.first, range.count);
    launch_.block_sms.insert(launch_.block_sms.end(), placed.begin(), placed.end());
  }
}

std::unique_ptr<Replay> Sample::replay() const { return std::make_unique<Playback>(*this); }

}  // namespace warpsim::sampling
