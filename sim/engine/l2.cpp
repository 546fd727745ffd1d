#include "sim/engine/l2.hpp"

#include <array>
#include <atomic>
#include <unordered_set>
#include <utility>
#include <vector>

#include "sim/core/instruction_set.hpp"
#include "sim/engine/topology.hpp"

namespace warpsim {
namespace {

/// Packets at work in L2. kUsual is for a write-back L2 of kKind with no observer, and leaves out the code for the
/// rest.
template <bool kUsual, CacheKind kKind = kUsualL2>
class Visit {
 public:
  Visit(const LaunchContext& context, const SectoredCache& cache, const Ledger& ledger, Worker& worker)
      : spec_(context.gpu.l2),
        cache_(cache.local_copy<kUsual, kKind>()),
        topology_(context.gpu),
        rule_{kUsual ? WritePolicy::kBack : spec_.write, kUsual || spec_.write_allocate},
        writes_always_hit_(spec_.writes_always_hit),
        observer_(kUsual ? nullptr : context.observer),
        ledger_(ledger),
        worker_(worker),
        tally_(worker.tally.rows()) {
    topology_.assume_partitions(cache_.tags().partitions());
  }

  /// The simulator's own memory is slower than its arithmetic, so each packet's sets are asked for ahead of its turn.
  void serve(Delivery delivery) {
    constexpr unsigned kAhead = 8;
    PacketCursor ahead(delivery);
    std::array<Sets, kAhead> coming;
    for (Sets& sets : coming) sets = ask_ahead(ahead);
    unsigned turn = 0;
    for (const std::span<Packet> stretch : delivery) {
      for (Packet& packet : stretch) {
        Sets& place = coming[turn++ % kAhead];
        sets_ = place;
        place = ask_ahead(ahead);
        serve(packet);
      }
    }
    take_back(worker_.merge.settle());
    worker_.load += load_;
  }

 private:
  /// kPlain, below, is for a packet with none of these.
  static constexpr unsigned kRareFlags =
      Packet::kAtomic | Packet::kSystem | Packet::kEvictFirst | Packet::kWholeLine | Packet::kPrefetch;

  /// A line's sets in the SM's partition and in its own.
  struct Sets {
    unsigned near = 0, home = 0;

    [[nodiscard]] bool crosses() const { return near != home; }
  };

  static TagAccess whole_sectors(const Packet& packet, unsigned set, SectorMask sectors) {
    return {packet.tag(), set, sectors, sectors, &ByteMask::all()};
  }
  static TagAccess bytes_of(Packet& packet, unsigned set) {
    TagAccess access = whole_sectors(packet, set, packet.sectors());
    if (packet.is(Packet::kMasked)) {
      access.bytes = &PacketPage::mask_of(packet);
      access.complete = access.bytes->complete();
    }
    return access;
  }

  /// To DRAM.
  [[nodiscard]] auto drain() {
    return [this](const Drain& line) {
      Traffic& writer = tally_[line.owner];
      writer.dram_writes += count_sectors(line.writes);
      load_.dram_sectors += count_sectors(line.writes);
      if (line.fills == 0) return;
      writer.dram_reads += count_sectors(line.fills);
      writer.dram_fills += count_sectors(line.fills);
      load_.dram_sectors += count_sectors(line.fills);
    };
  }

  Sets ask_ahead(PacketCursor& cursor) const {
    Packet* const packet = cursor.take();
    if (packet == nullptr) return {};
    const TagArray& tags = cache_.tags();
    const unsigned set = tags.set_of(packet->tag());
    Sets sets{tags.set_in(packet->near(), set), tags.set_in(topology_.home_of(packet->tag()), set)};
    tags.prefetch(sets.near);
    tags.prefetch(sets.home);
    if (packet->is(Packet::kMasked)) {
      prefetch_memory(&PacketPage::mask_of(*packet));
      cache_.prefetch_written(sets.home);
    }
    return sets;
  }

  void serve(Packet& packet) {
    if (observer_ != nullptr) request_ = worker_.outbox.requests[served_++];
    if (kUsual && !packet.is(Packet::kWrite | kRareFlags)) return read<true>(packet);
    if (kUsual && !packet.is(kRareFlags | Packet::kMasked))
      return write<true>(packet, whole_sectors(packet, sets_.home, packet.sectors()));
    if (packet.is(Packet::kAtomic)) return modify(packet);
    if (packet.is(Packet::kPrefetch)) return prefetch(packet);
    if (!packet.is(Packet::kWrite)) return read<false>(packet);
    write<false>(packet, bytes_of(packet, sets_.home));
  }

  template <bool kPlain>
  void read(const Packet& packet) {
    SectorMask fetched = 0;
    TagAccess access = whole_sectors(packet, sets_.near, packet.sectors());
    const bool whole_line = !kPlain && packet.is(Packet::kWholeLine);
    (whole_line ? cache_.fetching_whole_lines() : cache_).read(access, drain(), [&](Lookup& near) {
      worker_.merge.note(near.slot.stamp(), packet, near.tag_hit, near.fetched);
      ++load_.reads;
      ++tally_[packet.row].l2_read_requests;
      fetched = finish_read<kPlain>(packet, access, near, &Traffic::l2_reads, &Traffic::l2_read_hits);
    });
    if (fetched == 0) return;

    if (sets_.crosses()) {
      access = whole_sectors(packet, sets_.home, fetched);
      cache_.read(access, drain(), [&](Lookup& far) {
        fetched = finish_read<kPlain>(packet, access, far, &Traffic::fabric_reads, &Traffic::fabric_read_hits);
      });
      if (fetched == 0) return;
    }
    ++load_.read_misses;
    fetch<kPlain>(packet, fetched);
  }

  void take_back(std::span<const Packet* const> merged) {
    for (const Packet* packet : merged) {
      Traffic& traffic = tally_[packet->row];
      const unsigned sectors = count_sectors(widen(packet->sectors(), spec_.sector));
      --traffic.l2_read_requests;
      traffic.l2_reads -= sectors;
      traffic.l2_read_hits -= sectors;
    }
    load_.reads -= merged.size();
    if (kUsual || observer_ == nullptr) return;
    const std::unordered_set<const Packet*> unseen(merged.begin(), merged.end());
    for (const auto& [packet, event] : events_) {
      if (!unseen.contains(packet)) observer_->on_lookup(event);
    }
  }

  /// It passes the near partition, and goes no further if that has the line, but leaves no copy there.
  void prefetch(const Packet& packet) {
    ++load_.prefetches;
    const bool partner = packet.is(Packet::kWholeLine);
    const TagAccess access = whole_sectors(packet, sets_.home, packet.sectors());
    if (partner && cache_.lacking(access) == 0) return;
    Traffic& traffic = tally_[packet.row];
    if (!partner || !sets_.crosses()) ++traffic.l2_read_requests;
    if (!partner && sets_.crosses()) {
      const SectorMask lacking = cache_.lacking(whole_sectors(packet, sets_.near, access.sectors));
      traffic.l2_reads += count_sectors(access.sectors);
      traffic.l2_read_hits += count_sectors(access.sectors & ~lacking);
      if (lacking == 0) return;
    }
    const Lookup lookup = cache_.read(access, drain());
    fetch<false>(packet,
                 sets_.crosses()
                     ? finish_read<false>(packet, access, lookup, &Traffic::fabric_reads, &Traffic::fabric_read_hits)
                     : finish_read<false>(packet, access, lookup, &Traffic::l2_reads, &Traffic::l2_read_hits));
  }

  template <bool kPlain>
  void fetch(const Packet& packet, SectorMask fetched) {
    if (!kPlain && packet.is(Packet::kSystem)) {
      tally_[packet.row].system_reads += count_sectors(fetched);
    } else {
      tally_[packet.row].dram_reads += count_sectors(fetched);
      load_.dram_sectors += count_sectors(fetched);
    }
  }

  /// Returns what is to be fetched from the next level.
  template <bool kPlain>
  SectorMask finish_read(const Packet& packet, const TagAccess& access, const Lookup& lookup,
                         std::uint64_t Traffic::*reads, std::uint64_t Traffic::*hits) {
    if (!kPlain && packet.is(Packet::kEvictFirst)) cache_.evict_first(access, lookup.slot);
    announce(packet, access, lookup);
    Traffic& traffic = tally_[packet.row];
    traffic.*reads += count_sectors(lookup.wanted);
    traffic.*hits += count_sectors(lookup.wanted & ~lookup.missed);
    traffic.l2_neighbour_hits += count_sectors(lookup.neighbour_hits);
    return lookup.fetched;
  }

  /// `access` is at the line's home.
  template <bool kPlain>
  void write(const Packet& packet, TagAccess access) {
    Traffic& traffic = tally_[packet.row];
    const auto hits = [&](bool hit) { return packet.written_sectors() - (hit ? 0 : count_sectors(access.sectors)); };
    load_.writes += packet.writes();
    traffic.l2_write_requests += packet.writes();
    traffic.crossbar_writes += packet.written_sectors();
    traffic.l2_writes += packet.written_sectors();
    unsigned near_hits = hits(store<kPlain>(packet, access, traffic));
    if (sets_.crosses()) {
      traffic.fabric_writes += packet.written_sectors();
      traffic.fabric_write_hits += near_hits;
      // The near partition keeps a copy only of writes that are whole sectors; the others just pass through.
      if (access.complete == access.sectors) {
        access.set = sets_.near;
        Lookup near = cache_.write(access, {WritePolicy::kThrough, rule_.allocate}, 0, drain());
        near_hits = hits(counts_as_hit(near));
        announce(packet, access, near);
      }
    }
    traffic.l2_write_hits += near_hits;
  }

  /// Returns whether it counts as a hit. The host must see its memory change, so those writes never stay.
  template <bool kPlain>
  bool store(const Packet& packet, const TagAccess& access, Traffic& traffic) {
    const bool system = !kPlain && packet.is(Packet::kSystem);
    const WritePolicy policy = system && rule_.policy == WritePolicy::kBack ? WritePolicy::kThrough : rule_.policy;
    Lookup lookup = cache_.write(access, {policy, rule_.allocate}, packet.row, drain());
    if (policy != WritePolicy::kBack || (!rule_.allocate && !lookup.slot))
      (system ? traffic.system_writes : traffic.dram_writes) += packet.written_sectors();
    const bool hit = counts_as_hit(lookup);
    if (packet.is(Packet::kWrite)) announce(packet, access, lookup);
    return hit;
  }

  bool counts_as_hit(Lookup& lookup) const {
    const bool hit = lookup.tag_hit || writes_always_hit_;
    lookup.missed = hit ? 0 : lookup.wanted;
    return hit;
  }

  /// An atomic runs at the line's home. On its way there it passes the near partition, which counts a hit.
  void modify(Packet& packet) {
    Traffic& traffic = tally_[packet.row];
    TagAccess access = bytes_of(packet, sets_.home);
    Lookup lookup = cache_.read(access, drain());
    announce(packet, access, lookup);
    (packet.is(Packet::kSystem) ? traffic.system_reads : traffic.dram_reads) += count_sectors(lookup.fetched);
    store<false>(packet, access, traffic);

    const unsigned sectors = count_sectors(access.sectors), hits = count_sectors(access.sectors & ~lookup.missed);
    worker_.slice_atomics[cache_.address_of(access.tag) / kSliceGranule % spec_.slices] += sectors;
    traffic.crossbar_writes += sectors;
    ++traffic.l2_atomic_requests;
    traffic.l2_atomics += sectors;
    traffic.l2_atomic_hits += sets_.crosses() ? sectors : hits;
    if (!sets_.crosses()) return;
    traffic.fabric_atomics += sectors;
    traffic.fabric_atomic_hits += hits;
    cache_.write(bytes_of(packet, sets_.near), {WritePolicy::kEvict, false}, packet.row, drain());
  }

  void announce(const Packet& packet, const TagAccess& access, const Lookup& lookup) {
    if constexpr (kUsual) return;
    if (observer_ == nullptr) return;
    CacheEvent event = describe_lookup(cache_, access, lookup);
    event.level = CacheLevel::kL2;
    event.unit = access.set % cache_.tags().partitions();
    event.request = request_;
    event.site = ledger_.row(packet.row).site;
    event.allocation = ledger_.row(packet.row).allocation;
    event.write = packet.is(Packet::kWrite | Packet::kAtomic);
    event.crossed = event.unit != packet.near();
    events_.emplace_back(&packet, event);
  }

  const L2Spec& spec_;
  SectoredCache cache_;
  Topology topology_;
  WriteRule rule_;
  bool writes_always_hit_;
  Observer* observer_;
  const Ledger& ledger_;
  Worker& worker_;
  AlignedTraffic* tally_;
  Sets sets_;  ///< Of the packet being served.
  MemoryLoad load_;
  std::size_t served_ = 0;  ///< These three only for an observer.
  std::uint64_t request_ = 0;
  std::vector<std::pair<const Packet*, CacheEvent>> events_;  ///< Held until it is known which reads merged.
};

template <CacheKind kKind>
WARPSIM_WIDE_VECTORS void serve_usual(const LaunchContext& context, const SectoredCache& cache, const Ledger& ledger,
                                      Delivery delivery, Worker& worker) {
  Visit<true, kKind>(context, cache, ledger, worker).serve(delivery);
}

}  // namespace

L2::L2(const Gpu& gpu)
    : gpu_(gpu),
      cache_(gpu.l2, gpu.l2.size / gpu.l2.partitions, arena_, gpu.l2.partitions),
      foreign_dirty_sectors_(gpu.l2.background_dirty_sectors) {}

// L2's state is far larger than the processor's own caches. Packets that are many enough to meet in its sets do better
// in ranges that fit there.
unsigned L2::ranges_for(std::size_t packets) const {
  constexpr std::size_t kRangeBytes = 512 * kKiB, kMostRanges = 64;
  const TagArray& tags = cache_.tags();
  if (2 * packets < tags.all_sets()) return 1;
  return static_cast<unsigned>(std::min(divide_up(tags.memory().size(), kRangeBytes), kMostRanges));
}

void L2::serve(const LaunchContext& context, const Ledger& ledger, Delivery delivery, Worker& worker) {
  if (delivery.empty()) return;
  const L2Spec& spec = gpu_.l2;
  const auto is = [&](CacheKind kind) { return kind.describes(spec, spec.size / spec.partitions, spec.partitions); };
  if (spec.write == WritePolicy::kBack && spec.write_allocate && context.observer == nullptr && has_wide_vectors()) {
    if (is(kSplitL2)) return serve_usual<kSplitL2>(context, cache_, ledger, delivery, worker);
    if (is(kUsualL2)) return serve_usual<kUsualL2>(context, cache_, ledger, delivery, worker);
  }
  run_vectorised([&] { Visit<false>(context, cache_, ledger, worker).serve(delivery); });
}

void L2::forget_reads() {
  cache_.for_each_line([](TagArray::Slot slot) { slot.stamp() = 0; });
}

void L2::end_launch(KernelResult& result, ThreadTeam& team) {
  std::atomic<std::uint64_t> lines = 0, dirty_sectors = 0;
  team.for_each(team.size(), [&](std::size_t part, unsigned) {
    const auto first_of = [&](std::size_t nth) {
      return static_cast<unsigned>(cache_.tags().all_sets() * nth / team.size());
    };
    std::uint64_t own_lines = 0, own_sectors = 0;
    run_vectorised([&] {
      for (unsigned set = first_of(part), end = first_of(part + 1); set < end; ++set) {
        own_lines += cache_.tags().count_lines(set);
        cache_.tags().for_each_marked(set, TagArray::kDirty, [&](TagArray::Slot slot) {
          if (std::exchange(slot.owner(), Ledger::kEarlierLaunches) != Ledger::kEarlierLaunches)
            own_sectors += count_sectors(SectoredCache::dirty(slot));
        });
      }
    });
    lines += own_lines;
    dirty_sectors += own_sectors;
  });
  result.dirty_sectors_left += dirty_sectors;
  result.background.l2_sectors += gpu_.l2.background_sectors;

  // Lines left dirty before the first launch are the oldest, so they go as the last of the free room does.
  const std::uint64_t room = (cache_.tags().capacity() - lines) * (gpu_.l2.line / kSectorBytes);
  const std::uint64_t pushed_out = foreign_dirty_sectors_ - std::min(foreign_dirty_sectors_, room);
  result.background.dram_writes += pushed_out;
  foreign_dirty_sectors_ -= pushed_out;
}

}  // namespace warpsim
