#include "sim/engine/sampling/sample/sample_run.hpp"

#include <algorithm>
#include <utility>

#include "sim/engine/launch_run.hpp"
#include "sim/engine/sampling/sample/few_sms.hpp"
#include "sim/engine/sampling/sample/sample.hpp"

namespace warpsim::sampling {
namespace {

void count_as_l2_hits(RealTraffic& traffic) {
  const double sectors = traffic[&Traffic::crossbar_reads];
  traffic[&Traffic::l2_reads] = traffic[&Traffic::l2_read_hits] = sectors;
  traffic[&Traffic::l2_read_requests] = sectors * traffic[&Traffic::lines] / std::max(traffic[&Traffic::sectors], 1.0);
}

class SampleTap : public L2Tap {
 public:
  SampleTap(const ScaleModel& model, const Sample& sample, const Plan& plan, SampleRun& run, std::uint64_t blocks)
      : model_(model),
        sample_(sample),
        plan_(plan),
        run_(run),
        blocks_(blocks),
        admitted_below_(static_cast<std::uint64_t>(0x1p32 / model.l2_scale)) {}

  [[nodiscard]] double blocks_left_out(std::uint64_t started) const override {
    const std::uint64_t start = plan_.blocks.front().count, kept = sample_.launch().grid.count();
    return started > start ? static_cast<double>(blocks_ - kept) / static_cast<double>(kept - start) : 0;
  }
  [[nodiscard]] Reduction reduction() const override {
    return {.shortening = plan_.shortening(), .scales_dispatch = plan_.has_idle_blocks, .keeps_step = plan_.keeps_step};
  }
  MemoryLoad end_epoch(Cycle end, std::uint64_t started, const MemoryLoad& load) override {
    run_.starts.note(end, started);
    sample_.end_epoch(end);
    run_.load += load;
    return load;
  }
  [[nodiscard]] bool filters() const override {
    return model_.l2_scale > 1 || std::ranges::count(model_.rereads, true) > 0;
  }

  [[nodiscard]] bool admits(const Ledger::Row& row, std::uint64_t tag) const override {
    if (rereads(row)) return false;
    // Multiples of an irrational number, here the root of 2, spread the chosen lines evenly over the array and the
    // sets.
    return !thinned(row) || tag * 0x6a09e667f3bcc909 >> 32 < admitted_below_;
  }

  void inspect(const Ledger& ledger, const L2& l2) override {
    std::vector<double> dirty(ledger.size());
    const auto capacity = static_cast<double>(l2.cache().tags().capacity());
    l2.cache().for_each_line([&](TagArray::Slot slot) {
      ++run_.l2_full;
      if (SectoredCache::dirty(slot) == 0) return;
      ++run_.l2_dirty;
      dirty[slot.owner()] += count_sectors(SectoredCache::dirty(slot));
    });
    run_.l2_full /= capacity;
    run_.l2_dirty /= capacity;
    for (std::uint32_t number = Ledger::kEarlierLaunches + 1; number < dirty.size(); ++number) {
      if (dirty[number] > 0) dirty_[ledger.row(number)] = dirty[number];
    }
  }

  /// Fills in the SampleRun. `blocks` is the sample, or the part of it that `gpu` gets.
  void simulate(const Gpu& gpu, const SimulationOptions& options, const Workload& blocks, L2& l2, ThreadTeam& team) {
    run_.result = LaunchRun(gpu, options, blocks, nullptr, l2, team).run(this);
    for (const SiteTraffic& entry : run_.result.sites) record(entry);
  }

 private:
  void record(const SiteTraffic& entry) {
    const Ledger::Row row{entry.site, entry.allocation};
    const Label label = sample_.label_of(entry.site);
    ObservedRow& observed = run_.rows[{label.site, entry.allocation}];
    observed.roles.resize(plan_.roles());

    RealTraffic traffic(entry.traffic);
    if (const auto dirty = dirty_.find(row); dirty != dirty_.end()) {
      traffic[&Traffic::dram_writes] += dirty->second;
      observed.dirty_left += dirty->second * model_.l2_scale;
    }
    run_.l2_intake += (traffic[&Traffic::dram_reads] + traffic[&Traffic::dram_writes]) * model_.l2_scale;
    if (rereads(row)) count_as_l2_hits(traffic);
    if (thinned(row)) traffic.add(RealTraffic(traffic), model_.l2_scale - 1, RealTraffic::kInSm);
    (label.steady ? observed.roles[label.role].steady : observed.roles[label.role].edge)
        .add(traffic, reduction().sms_for_each * plan_.rounds.weight_of(label.site, label.steady_round));
  }

  [[nodiscard]] bool rereads(const Ledger::Row& row) const { return model_.rereads[sample_.label_of(row.site).site]; }
  [[nodiscard]] bool thinned(const Ledger::Row& row) const { return row.allocation && model_.thinned[*row.allocation]; }

  const ScaleModel& model_;
  const Sample& sample_;
  const Plan& plan_;
  SampleRun& run_;
  std::uint64_t blocks_;  ///< Of the whole launch.
  std::uint64_t admitted_below_;
  std::map<Ledger::Row, double> dirty_;
};

class FewSmsTap final : public SampleTap {
 public:
  FewSmsTap(SampleTap tap, double sms_for_each, const PacketFates& fates)
      : SampleTap(std::move(tap)), sms_for_each_(sms_for_each), fates_(fates) {}

  [[nodiscard]] double blocks_left_out(std::uint64_t started) const override {
    return SampleTap::blocks_left_out(round_count(of_gpu(started)));
  }
  [[nodiscard]] Reduction reduction() const override {
    Reduction reduction = SampleTap::reduction();
    reduction.sms_for_each = sms_for_each_;
    return reduction;
  }
  [[nodiscard]] bool filters() const override { return false; }

  MemoryLoad end_epoch(Cycle end, std::uint64_t started, const MemoryLoad& load) override {
    SampleTap::end_epoch(end, started, load);
    const double reads = of_gpu(load.reads) * fates_.unmerged, writes = of_gpu(load.writes);
    return {.reads = round_count(reads),
            .read_misses = round_count(reads * fates_.missing),
            .writes = round_count(writes),
            .prefetches = round_count(of_gpu(load.prefetches)),
            .dram_sectors = round_count((reads + writes) * fates_.dram_sectors)};
  }

 private:
  [[nodiscard]] double of_gpu(std::uint64_t count) const { return static_cast<double>(count) * sms_for_each_; }

  double sms_for_each_;
  PacketFates fates_;
};

}  // namespace

SampleRun run_sample(const ScaleModel& model, const SimulationOptions& options, const Workload& workload,
                     const Plan& plan, L2& l2, ThreadTeam& team) {
  Steadying steadying(plan.shortening(), workload.launch().warps_per_block());
  // Windows of blocks are over before chance has added up.
  const bool scatters = plan.runs_every_block() && plan.shortens_loops() && !plan.keeps_step;
  std::optional<SpeedWatch> watch;
  if (plan.watches_speeds) {
    const Launch& launch = workload.launch();
    watch.emplace(model.gpu.sm.count, occupancy(model.gpu, launch, options.carveout).blocks_per_sm,
                  launch.warps_per_block());
  }
  const Sample sample(workload, plan, scatters ? &steadying : nullptr, watch ? &*watch : nullptr);
  SampleRun run;
  SampleTap tap(model, sample, plan, run, workload.launch().grid.count());
  tap.simulate(model.gpu, options, sample, l2, team);
  if (watch) run.speeds = watch->speeds(plan.shortening() * plan.rounds.shortening());
  return run;
}

SampleRun run_on_few_sms(const ScaleModel& model, const SimulationOptions& options, const Workload& workload,
                         const Plan& plan, unsigned sms, const PacketFates& fates, ThreadTeam& team) {
  const Sample sample(workload, plan);
  const FewSms few(sample, model.gpu, occupancy(model.gpu, sample.launch(), options.carveout).blocks_per_sm, sms);
  SampleRun run;
  FewSmsTap tap({model, sample, plan, run, workload.launch().grid.count()},
                blocks_for_each(model.gpu, sms, plan.blocks_kept()), fates);
  const Gpu gpu = with_sms(model.gpu, sms);
  L2 l2(gpu);
  tap.simulate(gpu, options, few, l2, team);
  return run;
}

}  // namespace warpsim::sampling
