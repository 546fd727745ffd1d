#include "sim/engine/sm_caches.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/instruction_set.hpp"

namespace warpsim {

SmCaches::SmCaches(const LaunchContext& context, unsigned sm, const SectoredCache& l2)
    : context_(context),
      sm_(sm),
      l1_(context.gpu.l1, context.occupancy.l1_bytes, *context.arena),
      pool_(l1_),
      port_(context, sm, l2),
      // The recorder, whose launches say where their blocks ran, clears them between its passes.
      local_lines_kept_(context.gpu.l1.keeps_local && context.launch.block_sms.empty()) {}

bool SmCaches::are_usual(const LaunchContext& context) {
  const Gpu& gpu = context.gpu;
  const bool writes_back = gpu.l1.write == WritePolicy::kBack || gpu.l1.local_write == WritePolicy::kBack;
  // Stores that go by groups of lanes can have one line twice.
  const bool grouped = gpu.coalescer.store.groups != LaneGroups::kWarp;
  return kUsualL1.describes(gpu.l1, context.occupancy.l1_bytes) && !writes_back && !grouped &&
         kUsualL2.describes(gpu.l2, gpu.l2.size / gpu.l2.partitions) && has_wide_vectors();
}

void SmCaches::start_epoch(Worker& worker, const SmCaches* next) {
  worker_ = &worker;
  const Activity latest = std::exchange(activity_, {});
  // Fetching all of L1's tags costs about as much as waiting for a few of them. Other SMs do much as this one does.
  worker.next_tags = worker.next_written = {};
  if (latest.lookups > l1_.tags().capacity() / 256) {
    prefetch_memory(l1_.tags().memory());
    if (next != nullptr) worker.next_tags = Trickle(next->l1_.tags().memory());
  }
  if (latest.partial_writes > l1_.tags().capacity() / 16) {
    prefetch_memory(l1_.written_memory());
    if (next != nullptr) worker.next_written = Trickle(next->l1_.written_memory());
  }
  if (context_.blocks_left_out > 0) stale_lines_.top_up(l1_, pool_, context_.blocks_left_out);
  // The other half of a stamp's range is for this epoch and its latencies.
  if (context_.epoch.start - stamps_from_ >= 1U << 31) restart_stamps(context_.epoch.start);
  port_.start_epoch(worker);
}

void SmCaches::free_lines(Issuer& issuer) {
  local_lines_kept_ = false;
  if (context_.usual)
    return run_vectorised([&] { pool_.settle(l1_.local_copy<true, kUsualL1>().tags(), [](TagArray::Slot) {}); });
  const Channel channel;
  const Flight flight{channel, *worker_, issuer};
  pool_.settle(l1_.tags(), [&](TagArray::Slot slot) {
    l1_.clean(slot, [&](const Drain& drain) { write_back(flight, drain); });
    if (context_.observer != nullptr) context_.observer->on_freed_line({sm_, l1_.address_of(slot.tag())});
  });
}

void SmCaches::restart_stamps(Cycle now) {
  const Cycle shift = now - std::exchange(stamps_from_, now);
  const auto lower = [&](TagArray::Slot slot) { slot.stamp() -= std::min<Cycle>(slot.stamp(), shift); };
  l1_.for_each_line(lower);
  for (const SectoredCache& cache : textures_) cache.for_each_line(lower);
  if (constant_) constant_->for_each_line(lower);
}

void SmCaches::end_launch(Worker& worker) {
  if (context_.gpu.l1.write != WritePolicy::kBack) return;
  const Channel channel;
  Issuer nobody;
  const Flight flight{channel, worker, nobody};
  l1_.for_each_line([&](TagArray::Slot slot) {
    if (l1_.address_of(slot.tag()) < kLocalBase)
      l1_.clean(slot, [&](const Drain& drain) { write_back(flight, drain); });
  });
}

void SmCaches::read(const Flight& flight, const SectoredCache& cache, Accesses accesses, std::uint64_t lines) {
  const bool allocates = flight.channel.path.hints.l1 != L1Priority::kNoAllocate;
  Outcome outcome;
  for (const LineAccess& access : accesses) {
    cache.for_each_tag(access, lines, [&](const TagAccess& part) {
      if (!allocates && !cache.tags().find(part.set, part.tag)) {
        const SectorMask wanted = widen(part.sectors, cache.spec().sector);
        outcome.count(cache, wanted, wanted);
        port_.read<false>(flight, cache.line_of(part.tag), wanted);
        return;
      }
      read_tag<false>(flight, cache, part, outcome,
                      [&](Miss miss) { *miss.stamp = stamp_for(port_.read<false>(flight, miss.line, miss.sectors)); });
    });
  }
  finish_read(flight, cache, outcome);
}

void SmCaches::write(const Flight& flight, Accesses accesses, std::uint64_t lines) {
  Outcome outcome;
  for (const LineAccess& access : accesses) {
    bool held = flight.channel.path.write.policy == WritePolicy::kBack;
    TagArray::Slot slot;
    l1_.for_each_tag(access, lines, [&](const TagAccess& part) {
      slot = write_tag<false>(flight, l1_, part, outcome);
      held = held && slot;
    });
    if (held) continue;
    const bool merges = slot && context_.gpu.l1.write_buffer.lines > 0 && SectoredCache::dirty(slot) == 0;
    port_.write<false>(flight, access, lines, merges ? CrossbarPort::Link(slot) : CrossbarPort::Link());
  }
  outcome.add_to(*flight.channel.traffic);
}

void SmCaches::read_past_l1(const Flight& flight, Accesses accesses, std::uint64_t lines) {
  if (flight.channel.path.hints.prefetch) {
    for (const LineAccess& access : accesses) port_.prefetch(flight, access.line + lines, Packet::kPrefetch);
    return;
  }
  for (const LineAccess& access : accesses) port_.read<false>(flight, access.line + lines, access.sectors);
}

void SmCaches::modify_in_l2(const Flight& flight, Accesses accesses, std::uint64_t lines) {
  const Operation op = flight.channel.path.op;
  Outcome outcome;  // stays empty, since these bypass L1
  for (const LineAccess& access : accesses) {
    l1_.for_each_tag(access, lines, [&](const TagAccess& part) { write_tag<false>(flight, l1_, part, outcome); });
    port_.send_at_once(flight, access, lines, op == Operation::kStore ? Packet::kWrite : Packet::kAtomic);
    if (op != Operation::kAtomic) continue;
    flight.channel.traffic->crossbar_reads += count_sectors(access.sectors);
    flight.issuer.arrival =
        std::max(flight.issuer.arrival, flight.now + port_.latency_of<false>(flight, access.line + lines));
  }
}

void SmCaches::access(const Flight& flight, Accesses accesses, std::uint64_t lines) {
  if (accesses.empty()) return;
  const Path& path = flight.channel.path;
  activity_.lookups += accesses.size();
  if (path.op == Operation::kStore) activity_.count_store(path, accesses);
  if (path.buffered) port_.write_buffer().run().store(accesses.size());
  const unsigned shortcuts = accesses.size() <= kWarpSize ? path.shortcuts : 0;
  if ((shortcuts & kUsualLoad) != 0) return read_many(flight, accesses, lines);
  if ((shortcuts & kUsualStore) != 0) return write_many(flight, accesses, lines);

  const bool reads = path.op == Operation::kLoad || path.op == Operation::kAsyncCopy;
  const SectoredCache& cache =
      path.route == Route::kTextureCache || path.route == Route::kConstantCache ? read_only_cache(flight) : l1_;
  run_vectorised([&] {
    if (reads) {
      path.route == Route::kBypass ? read_past_l1(flight, accesses, lines) : read(flight, cache, accesses, lines);
    } else {
      path.buffered ? write(flight, accesses, lines) : modify_in_l2(flight, accesses, lines);
    }
  });
}

const SectoredCache& SmCaches::read_only_cache(const Flight& flight) {
  const Gpu& gpu = context_.gpu;
  if (flight.channel.path.route == Route::kConstantCache) {
    return constant_ ? *constant_ : constant_.emplace(gpu.constant, gpu.constant.size, *context_.arena);
  }
  while (textures_.size() < gpu.texture.units) textures_.emplace_back(gpu.texture, gpu.texture.size, *context_.arena);
  return textures_[flight.issuer.slot % gpu.texture.units];
}

void SmCaches::write_back(const Flight& flight, Drain drain) {
  const Channel writer{.range = {.row = drain.owner}};  // the site that wrote the line pays
  const Flight eviction{writer, flight.worker, flight.issuer};
  port_.send_at_once(eviction, LineAccess::of_sectors(drain.line, drain.writes), 0, Packet::kWrite);
}

void SmCaches::announce(const Flight& flight, const SectoredCache& cache, TagAccess part, Lookup lookup,
                        bool write) const {
  CacheEvent event = describe_lookup(cache, part, lookup);
  event.unit = sm_;
  if (flight.channel.path.route == Route::kConstantCache) event.level = CacheLevel::kConstant;
  if (flight.channel.path.route == Route::kTextureCache) {
    event.level = CacheLevel::kTexture;
    event.unit = sm_ * context_.gpu.texture.units + flight.issuer.slot % context_.gpu.texture.units;
  }
  if (write && lookup.tag_hit) event.missed = 0;
  event.request = flight.worker.requests;
  event.site = flight.channel.site;
  event.allocation = flight.channel.range.allocation;
  event.write = write;
  context_.observer->on_lookup(event);
}

}  // namespace warpsim
