#include "sim/engine/launch_run.hpp"

#include <algorithm>
#include <utility>

namespace warpsim {
namespace {

/// A byte of each huge page that a launch on all SMs is about to use: for L2's tags, the L1s and the first packets.
/// Of much larger caches than any GPU's, most might never be touched.
std::vector<const std::byte*> pages_needed_soon(const LaunchContext& context, const L2& l2, std::size_t workers) {
  constexpr std::size_t kPacketBytesOfWorker = 256 * kKiB, kMostBytes = 16 * kMiB;
  const L1Spec& l1 = context.gpu.l1;
  const std::size_t l1_lines = context.gpu.sm.count * (l1.pooled ? l1.size : context.occupancy.l1_bytes) / l1.line;
  const std::size_t arena_bytes = l1_lines * SectoredCache::kBytesPerLine + workers * kPacketBytesOfWorker;
  std::vector<const std::byte*> pages;
  for (const auto memory : {l2.cache().tags().memory(), context.arena->reserve(std::min(arena_bytes, kMostBytes))}) {
    for (std::size_t offset = 0; offset < std::min(memory.size(), kMostBytes); offset += kHugePage)
      pages.push_back(&memory[offset]);
  }
  return pages;
}

}  // namespace

LaunchContext context_for(const Gpu& gpu, const SimulationOptions& options, const Launch& launch, Observer* observer) {
  check_launch_shape(launch.grid, launch.block);
  LaunchContext context{.gpu = gpu, .launch = launch, .occupancy = occupancy(gpu, launch, options.carveout)};
  for (const Site& site : launch.sites) context.paths.push_back(path_of(gpu, site, options.default_loads));
  for (const Allocation& allocation : launch.allocations) {
    std::optional<TextureLayout>& layout = context.images.emplace_back();
    if (allocation.image) layout.emplace(*allocation.image, allocation.base, gpu.texture.block_gobs);
  }
  context.observer = observer;
  context.dispatch_latency = gpu.l2.latency;  // The dispatcher lies across the crossbar, as L2 does.
  context.usual = observer == nullptr && SmCaches::are_usual(context);
  if (!context.usual) context.limit_shortcuts(observer != nullptr ? 0 : kDirect);
  context.epoch = {.end = Pace::kShortest, .miss_latency = gpu.dram.latency};
  return context;
}

LaunchRun::LaunchRun(const Gpu& gpu, const SimulationOptions& options, const Workload& workload, Observer* observer,
                     L2& l2, ThreadTeam& team)
    : options_(options),
      l2_(l2),
      team_(team),
      context_(context_for(gpu, options, workload.launch(), observer)),
      ledger_(workload.launch()),
      barriers_(context_, ledger_, l2.cache()),
      dispatcher_(gpu, workload.launch(), context_.occupancy.blocks_per_sm),
      congestion_(gpu),
      workers_(observer != nullptr ? 1 : team.size()),
      replay_(workload.replay()),
      pace_(gpu, replay_->communicates(), dispatcher_.follows_recording()),
      sms_(gpu.sm.count),
      taken_(gpu.sm.count) {}

KernelResult LaunchRun::run(L2Tap* tap) {
  if (tap != nullptr) {
    if (tap->filters()) filter_ = tap;
    reduction_ = tap->reduction();
    pace_.shorten(reduction_.shortening);
    if (reduction_.scales_dispatch)
      context_.dispatch_latency = static_cast<unsigned>(context_.dispatch_latency / reduction_.shortening);
  }
  set_up();
  for (;;) {
    if (tap != nullptr) context_.blocks_left_out = tap->blocks_left_out(dispatcher_.dispatched());
    run_sms();
    run_l2();
    const double share = finished_share();
    if (options_.progress) options_.progress(share);
    if (share == 1 || (options_.request_limit && requests() >= *options_.request_limit)) break;
    start_next_epoch(tap);
    dispatch();
  }
  running_.clear();
  for (unsigned sm = 0; sm < sms_.size(); ++sm) {
    if (!sms_[sm]) continue;
    crossbar_.connect(running_.size(), workers_.front()->outbox, barriers_.watches(sm));
    sms_[sm]->caches().end_launch(*workers_.front());
    running_.push_back(sm);
  }
  run_l2();
  if (tap != nullptr) tap->inspect(ledger_, l2_);
  return result();
}

// The first dispatch opens a stream for every slot, which only this thread may do. The others meanwhile get their
// memory from the system.
void LaunchRun::set_up() {
  const auto make_worker = [this](std::size_t member) {
    workers_[member] = std::make_unique<Worker>(context_, ledger_);
  };
  if (workers_.size() == 1 || context_.launch.grid.count() < sms_.size()) {
    for (std::size_t member = 0; member < workers_.size(); ++member) make_worker(member);
    dispatch();
  } else {
    const std::vector<const std::byte*> pages = pages_needed_soon(context_, l2_, workers_.size());
    const auto prepare = [&](std::size_t member, unsigned) {
      make_worker(member);
      for (std::size_t page = member; page < pages.size(); page += workers_.size()) fault_in(*pages[page]);
    };
    team_.for_each(workers_.size(), prepare, [this] { dispatch(); });
  }
  reset_crossbar();
}

bool LaunchRun::waits_for_wave() {
  if (!reduction_.keeps_step) return false;
  if (finished_blocks() == dispatcher_.dispatched()) wave_start_ = dispatcher_.dispatched();
  return dispatcher_.dispatched() >= wave_start_ + sms_.size() * context_.occupancy.blocks_per_sm;
}

void LaunchRun::dispatch() {
  if (dispatcher_.done() || waits_for_wave()) return;
  for (unsigned sm = 0; sm < sms_.size(); ++sm) {
    const std::size_t count = sms_[sm] ? sms_[sm]->free_slots().size() : context_.occupancy.blocks_per_sm;
    for (unsigned nth = 0; nth < count; ++nth) {
      const Sm::FreeSlot free = sms_[sm] ? sms_[sm]->free_slots()[nth] : Sm::FreeSlot{nth, 0};
      dispatcher_.offer(sm, nth, free.slot, free.since);
    }
  }
  const auto place = [this](unsigned sm, Dispatcher::Order order) {
    if (!sms_[sm]) sms_[sm] = std::make_unique<Sm>(context_, sm, dispatcher_, l2_.cache());
    if (!reduction_.scales_dispatch)
      order.start = std::max(order.start, pace_.restart_of(sms_[sm]->free_slots().front().since));
    sms_[sm]->accept(*replay_, order);
  };
  dispatcher_.dispatch(context_.epoch, place, reduction_.keeps_step ? 0 : pace_.reserved_sweeps());
}

void LaunchRun::run_sms() {
  running_.clear();
  for (unsigned sm = 0; sm < sms_.size(); ++sm) {
    if (sms_[sm] && sms_[sm]->next_event() < context_.epoch.end) running_.push_back(sm);
  }
  for_each(running_.size(), [this](std::size_t index, Worker& worker) {
    crossbar_.connect(index, worker.outbox, barriers_.watches(running_[index]));
    sms_[running_[index]]->run(worker, index + 1 < running_.size() ? sms_[running_[index + 1]].get() : nullptr);
  });
  std::ranges::fill(taken_, 0);
  for (const unsigned sm : running_) taken_[sm] = sms_[sm]->taken();
  dispatcher_.take_back(taken_);
  if (!replay_->communicates()) return;
  for (const unsigned sm : running_) sms_[sm]->publish();
}

void LaunchRun::run_l2() {
  for (const auto& worker : workers_) crossbar_.collect(worker->outbox);
  note_used_slices();
  for_each(crossbar_.ranges(), [this](std::size_t range, Worker& worker) {
    worker.tally.cover_all_rows(ledger_.size());
    crossbar_.deliver(range, worker.delivery);
    if (filter_ != nullptr) filter(worker.delivery);
    for (const std::span<Packet> stretch : worker.delivery) worker.packets += stretch.size();
    l2_.serve(context_, ledger_, worker.delivery, worker);
  });
  reset_crossbar();
}

void LaunchRun::note_used_slices() {
  if (std::ranges::none_of(running_, [this](unsigned sm) { return barriers_.watches(sm); })) return;
  for_each(running_.size(), [this](std::size_t index, Worker& worker) {
    if (!barriers_.watches(running_[index])) return;
    crossbar_.sent_by(index, worker.delivery);
    barriers_.note(running_[index], worker.delivery);
  });
}

void LaunchRun::filter(std::span<std::span<Packet>> delivery) const {
  for (std::span<Packet>& stretch : delivery) {
    std::size_t admitted = 0;
    for (Packet& packet : stretch) {
      if (!filter_->admits(ledger_.row(packet.row), packet.tag())) continue;
      if (packet.is(Packet::kMasked)) PacketPage::mask_of(stretch[admitted]) = PacketPage::mask_of(packet);
      stretch[admitted++] = packet;
    }
    stretch = stretch.first(admitted);
  }
}

void LaunchRun::reset_crossbar() {
  std::size_t packets = 0;
  for (const auto& worker : workers_) packets += std::exchange(worker->packets, 0);
  const auto threads = static_cast<unsigned>(workers_.size());
  const unsigned wanted = context_.observer != nullptr ? 1 : l2_.ranges_for(packets);
  // With several ranges each, threads that finish early can help the others.
  constexpr unsigned kRangesToShare = 3;
  const unsigned each = std::max(wanted / threads, threads > 1 && wanted > 1 ? kRangesToShare : 1);
  crossbar_.reset(each * threads, l2_.cache().tags().sets());
}

void LaunchRun::start_next_epoch(L2Tap* tap) {
  Epoch& epoch = context_.epoch;
  MemoryLoad load;
  for (const auto& worker : workers_) load += std::exchange(worker->load, {});
  if (tap != nullptr) load = tap->end_epoch(epoch.end, dispatcher_.dispatched(), load);
  congestion_.take(load, epoch.end);

  Cycle next = ReadyQueue::kNever;
  for (const auto& sm : sms_) {
    const bool takes_block = !dispatcher_.done() && (!sm || !sm->free_slots().empty());
    next = std::min(next, takes_block ? 0 : sm ? sm->next_event() : ReadyQueue::kNever);
  }
  const Cycle length = pace_.after(epoch, {dispatcher_.dispatched(), finished_blocks(), dispatcher_.done()}, load,
                                   congestion_.loaded_latency());
  ++epoch.number;
  epoch.start = std::max(epoch.end, next);
  epoch.end = epoch.start + length;
  epoch.miss_latency = congestion_.unloaded_latency();
  epoch.queue = congestion_.queue(epoch.start, static_cast<double>(running_.size()) * reduction_.sms_for_each);
}

KernelResult LaunchRun::result() {
  KernelResult result{.launch = context_.launch, .occupancy = context_.occupancy};
  replay_->annotate(result.launch);
  std::vector<Tally*> tallies;
  std::vector<std::uint64_t> slice_atomics(context_.gpu.l2.slices);
  for (const auto& worker : workers_) {
    tallies.push_back(&worker->tally);
    result.instructions += worker->instructions;
    for (std::size_t slice = 0; slice < slice_atomics.size(); ++slice)
      slice_atomics[slice] += worker->slice_atomics[slice];
  }
  Tally::collect(ledger_, tallies, result);
  for (SiteTraffic& entry : result.sites) entry.route = context_.paths[entry.site].route;
  l2_.end_launch(result, team_);
  result.background.l2_sectors += barriers_.lookups();

  result.warps = dispatcher_.dispatched() * context_.launch.warps_per_block();
  result.hottest_atomic_sectors = std::ranges::max(slice_atomics);
  result.simulated_share = finished_share();
  result.cycles = result.simulated_share < 1 ? context_.epoch.end : 0;
  for (const unsigned sm : running_) result.cycles = std::max(result.cycles, sms_[sm]->last_exit());
  return result;
}

void LaunchRun::for_each(std::size_t count, const std::function<void(std::size_t, Worker&)>& task) {
  constexpr std::size_t kFewSms = 4;
  if (workers_.size() == 1 || running_.size() < std::clamp<std::size_t>(sms_.size(), 2, kFewSms)) {
    for (std::size_t index = 0; index < count; ++index) task(index, *workers_.front());
  } else {
    team_.for_each(count, [&](std::size_t index, unsigned member) { task(index, *workers_[member]); });
  }
}

std::uint64_t LaunchRun::requests() const {
  std::uint64_t sum = 0;
  for (const auto& worker : workers_) sum += worker->requests;
  return sum;
}

std::uint64_t LaunchRun::finished_blocks() const {
  std::uint64_t finished = dispatcher_.dispatched();
  for (const auto& sm : sms_) finished -= sm ? sm->resident_blocks() : 0;
  return finished;
}

double LaunchRun::finished_share() const {
  return static_cast<double>(finished_blocks()) / static_cast<double>(context_.launch.grid.count());
}

}  // namespace warpsim
