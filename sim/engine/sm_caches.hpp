// One SM's caches: takes line accesses, and sends on what they cannot serve.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "sim/engine/crossbar_port.hpp"
#include "sim/engine/stale_lines.hpp"
#include "sim/memory/data_pool.hpp"

namespace warpsim {

class SmCaches {
 public:
  using Accesses = std::span<const LineAccess>;

  SmCaches(const LaunchContext& context, unsigned sm, const SectoredCache& l2);

  CrossbarPort& port() { return port_; }
  /// `next`, if not null, are those that the thread will probably run next.
  void start_epoch(Worker& worker, const SmCaches* next);
  /// After each burst. Brings L1 back within its size.
  void end_burst(Issuer& issuer) {
    if (pool_.overdrawn()) [[unlikely]]
      free_lines(issuer);
  }
  /// Sends on what a write-back L1 still holds of global memory. Local memory dies with its threads.
  void end_launch(Worker& worker);

  /// Whether the launch's caches allow kUsualLoad and kUsualStore.
  static bool are_usual(const LaunchContext& context);

  /// Takes the accesses with their lines moved up by `lines`.
  [[gnu::noinline]] void access(const Flight& flight, Accesses accesses, std::uint64_t lines);

  // The same for a request with Shortcut::kUsualLoad or kUsualStore, and at least one line.
  void read_usual(const Flight& flight, Accesses accesses, std::uint64_t lines);
  void write_usual(const Flight& flight, Accesses accesses, std::uint64_t lines);

 private:
  /// Sectors that a cache is to fetch, and where it notes when they arrive.
  struct Miss {
    std::uint64_t line;
    SectorMask sectors;
    std::uint32_t* stamp;
  };

  /// Of some look-ups of one request.
  struct Outcome {
    std::uint64_t lookups = 0, misses = 0;  ///< In the cache's own sectors.
    std::uint32_t last_fill = 0;            ///< The latest stamp of a line that hit.

    void count(const SectoredCache& cache, SectorMask wanted, SectorMask missed) {
      const int shift = std::countr_zero(cache.spec().sector / kSectorBytes);
      lookups += count_sectors(wanted) >> shift;
      misses += count_sectors(missed) >> shift;
    }
    void add_to(Traffic& traffic) const {
      traffic.l1_lookups += lookups;
      traffic.l1_hits += lookups - misses;
    }
  };

  // A line's stamp is when its latest fill arrives, in 32 bits: the cycles since stamps_from_, or 0 for any before.
  [[nodiscard]] std::uint32_t stamp_for(Cycle arrival) const {
    return static_cast<std::uint32_t>(arrival - stamps_from_);
  }
  /// Moves stamps_from_ up to `now`.
  [[gnu::cold]] void restart_stamps(Cycle now);
  /// A sector on its way counts as a hit, but the warp waits for it.
  void finish_read(const Flight& flight, const SectoredCache& cache, const Outcome& outcome) const {
    outcome.add_to(*flight.channel.traffic);
    flight.issuer.arrival =
        std::max({flight.issuer.arrival, flight.now + cache.spec().latency, stamps_from_ + outcome.last_fill});
  }

  // What a line does in a cache. Most requests take a usual path through usual caches with no observer. For them these
  // are compiled a second time, with kUsual, which leaves out all other cases.

  /// Calls `fetch(Miss)` for what the cache lacks.
  template <bool kUsual, class Fetch>
  void read_tag(const Flight& flight, const SectoredCache& cache, const TagAccess& part, Outcome& outcome, Fetch fetch);
  /// Returns the line's place in L1 afterwards.
  template <bool kUsual>
  TagArray::Slot write_tag(const Flight& flight, const SectoredCache& l1, const TagAccess& part, Outcome& outcome);

  [[gnu::noinline]] void free_lines(Issuer& issuer);

  /// One line of a usual load.
  void read_one(const Flight& flight, const LineAccess& access, std::uint64_t lines);

  // The rest of a usual request, in usual_access.cpp. Each is apart so that it has the processor's registers to itself.
  // Of a request with many lines, all pass through L1 before any goes on to the port: the processor overlaps the trips
  // of two short loops far better than those of one long one.
  static constexpr std::size_t kFewLines = 4;
  /// Returns the line's stamp.
  [[gnu::noinline]] std::uint32_t fetch_one(const Channel& channel, Issuer& issuer, Cycle now, std::uint64_t line,
                                            SectorMask sectors);
  [[gnu::noinline]] void write_one(const Channel& channel, Issuer& issuer, Cycle now, const LineAccess& access,
                                   std::uint64_t lines);
  /// These two take up to a line for each lane.
  [[gnu::noinline]] void read_many(const Flight& flight, Accesses accesses, std::uint64_t lines);
  [[gnu::noinline]] void write_many(const Flight& flight, Accesses accesses, std::uint64_t lines);

  void read(const Flight& flight, const SectoredCache& cache, Accesses accesses, std::uint64_t lines);
  void write(const Flight& flight, Accesses accesses, std::uint64_t lines);
  void read_past_l1(const Flight& flight, Accesses accesses, std::uint64_t lines);
  /// Atomics and bulk stores go straight to L2 without merging, and leave no stale copy in L1.
  void modify_in_l2(const Flight& flight, Accesses accesses, std::uint64_t lines);

  const SectoredCache& read_only_cache(const Flight& flight);
  [[gnu::noinline]] void write_back(const Flight& flight, Drain drain);
  [[gnu::noinline]] void announce(const Flight& flight, const SectoredCache& cache, TagAccess part, Lookup lookup,
                                  bool write) const;

  const LaunchContext& context_;
  unsigned sm_;
  Worker* worker_ = nullptr;  ///< Of this epoch.
  SectoredCache l1_;
  DataPool pool_;
  CrossbarPort port_;
  Cycle stamps_from_ = 0;
  /// Whether the ways that are still empty stand for local lines that an earlier run of the kernel left there.
  bool local_lines_kept_;
  /// Counted in lines.
  struct Activity {
    unsigned lookups = 0, partial_writes = 0;

    void count_store(const Path& path, Accesses accesses) {
      if (accesses.front().sectors != accesses.front().complete && !path.unread) partial_writes += accesses.size();
    }
  };
  Activity activity_;  ///< In this epoch.
  StaleLines stale_lines_;
  // Made on first use.
  std::vector<SectoredCache> textures_;
  std::optional<SectoredCache> constant_;
};

inline void SmCaches::read_usual(const Flight& flight, Accesses accesses, std::uint64_t lines) {
  activity_.lookups += accesses.size();
  if (accesses.size() == 1) [[likely]]
    return read_one(flight, accesses.front(), lines);
  if (accesses.size() > kFewLines) return read_many(flight.copy(), accesses, lines);
  for (const LineAccess& access : accesses) read_one(flight, access, lines);
}

inline void SmCaches::read_one(const Flight& flight, const LineAccess& access, std::uint64_t lines) {
  SectoredCache l1 = l1_.local_copy<true, kUsualL1>();
  Outcome outcome;
  l1.for_each_tag(access, lines, [&](const TagAccess& part) {
    read_tag<true>(flight, l1, part, outcome, [&](Miss miss) {
      *miss.stamp = fetch_one(flight.channel, flight.issuer, flight.now, miss.line, miss.sectors);
    });
  });
  finish_read(flight, l1, outcome);
}

inline void SmCaches::write_usual(const Flight& flight, Accesses accesses, std::uint64_t lines) {
  activity_.lookups += accesses.size();
  activity_.count_store(flight.channel.path, accesses);
  port_.write_buffer().run().store(accesses.size());
  if (accesses.size() == 1) [[likely]]
    return write_one(flight.channel, flight.issuer, flight.now, accesses.front(), lines);
  if (accesses.size() > kFewLines) return write_many(flight.copy(), accesses, lines);
  for (const LineAccess& access : accesses) write_one(flight.channel, flight.issuer, flight.now, access, lines);
}

template <bool kUsual, class Fetch>
void SmCaches::read_tag(const Flight& flight, const SectoredCache& cache, const TagAccess& part, Outcome& outcome,
                        Fetch fetch) {
  const auto drain = [&](const Drain& line) {
    if (!kUsual) write_back(flight, line);
  };
  const auto finish = [&](const Lookup& lookup) {
    outcome.count(cache, lookup.wanted, lookup.missed);
    if (kUsual || &cache == &l1_) pool_.count(lookup);
    std::uint32_t& stamp = lookup.slot.stamp();
    if (lookup.tag_hit && lookup.missed == 0) {
      outcome.last_fill = std::max(outcome.last_fill, stamp);
    } else {
      fetch(Miss{cache.line_of(part.tag), lookup.fetched, &stamp});
    }
  };
  if constexpr (kUsual) {
    cache.read(part, drain, finish);
  } else {
    Lookup lookup = cache.read(part, drain);
    finish(lookup);
    if (context_.observer != nullptr) announce(flight, cache, part, lookup, false);
    if (flight.channel.path.hints.l1 == L1Priority::kEvictLast) cache.tags().touch(part.set, lookup.slot);
    if (!flight.channel.path.evict_first) return;
    cache.evict_first(part, lookup.slot);
    // A register's last restore is marked so, and the lines of an earlier run will then have been the first to go.
    if (flight.channel.path.space == Space::kLocal) local_lines_kept_ = false;
  }
}

template <bool kUsual>
TagArray::Slot SmCaches::write_tag(const Flight& flight, const SectoredCache& l1, const TagAccess& part,
                                   Outcome& outcome) {
  const Path& path = flight.channel.path;
  WriteRule rule = kUsual ? WriteRule{WritePolicy::kThrough, true} : path.write;
  Lookup lookup = l1.write(part, rule, flight.channel.range.row, [&](const Drain& drain) {
    if (!kUsual) write_back(flight, drain);
  });
  pool_.count(lookup);
  if (!kUsual && path.route == Route::kBypass) return {};
  // A store needs no data, so it hits if the tag is there.
  if (!lookup.tag_hit && path.space == Space::kLocal && local_lines_kept_) [[unlikely]]
    lookup.tag_hit = !lookup.evicted;
  outcome.count(l1, lookup.wanted, lookup.tag_hit ? 0 : lookup.wanted);
  if (!kUsual && path.evict_first && lookup.slot) l1.evict_first(part, lookup.slot);
  if (!kUsual && context_.observer != nullptr) announce(flight, l1_, part, lookup, true);
  return lookup.slot;
}

}  // namespace warpsim
