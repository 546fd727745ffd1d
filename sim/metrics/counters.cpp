#include "sim/metrics/counters.hpp"

#include <algorithm>

#include "sim/core/text.hpp"
#include "sim/metrics/profile.hpp"

namespace warpsim {
namespace {

struct SiteKind {
  std::string_view word, meaning;
  bool (*holds)(const Site& site, Route route);
};

template <Space... kSpaces>
bool in_space(const Site& site, Route /*route*/) {
  return ((site.space == kSpaces) || ...);
}

template <Operation... kOperations>
bool performs(const Site& site, Route /*route*/) {
  return ((site.op == kOperations) || ...);
}

template <Route... kRoutes>
bool takes_route(const Site& /*site*/, Route route) {
  return ((route == kRoutes) || ...);
}

bool is_bulk(const Site& site, Route /*route*/) { return site.bulk(); }

/// A prefetch is in no counter of loads or reads, but only in L2's totals and DRAM's.
template <bool (*kIncludes)(const Site&, Route)>
bool on_demand(const Site& site, Route route) {
  return !site.hints.prefetch && kIncludes(site, route);
}

/// L1's counters see neither those nor prefetches.
template <bool (*kIncludes)(const Site&, Route)>
bool but_for_bulk(const Site& site, Route route) {
  return !site.bulk() && on_demand<kIncludes>(site, route);
}

const std::vector<SiteKind>& site_kinds() {
  using enum Space;
  using enum Operation;
  static const std::vector<SiteKind> kinds = {
      {"all", "every site", [](const Site&, Route) { return true; }},
      {"global", "global memory, pinned host memory included, but for bulk copies", but_for_bulk<in_space<kGlobal>>},
      {"bulk", "bulk copies", on_demand<is_bulk>},
      {"prefetch", "prefetches, which no other kind of space, operation or path includes",
       [](const Site& site, Route) { return site.hints.prefetch; }},
      {"demand", "not prefetches", [](const Site& site, Route) { return !site.hints.prefetch; }},
      {"local", "local memory", in_space<kLocal>},
      {"shared", "shared memory", in_space<kShared>},
      {"constant", "constant memory", in_space<kConstant>},
      {"texture", "texture fetches", in_space<kTexture>},
      {"surface", "surfaces", in_space<kSurface>},
      {"l1tex", "global, bulk, local, texture or surface", on_demand<in_space<kGlobal, kLocal, kTexture, kSurface>>},
      {"load", "loads, with ldmatrix and cp.async", on_demand<performs<kLoad, kMatrixLoad, kAsyncCopy>>},
      {"store", "stores, with stmatrix", performs<kStore, kMatrixStore>},
      {"atom", "atomics whose result is used", performs<kAtomic>},
      {"red", "atomics whose result is unused", performs<kReduction, kIncrement>},
      {"atomic", "atom or red", performs<kAtomic, kReduction, kIncrement>},
      {"plain", "ordinary loads and stores", on_demand<performs<kLoad, kStore>>},
      {"matrix", "ldmatrix, stmatrix and wgmma's operands", performs<kMatrixLoad, kMatrixStore>},
      {"issued", "not wgmma's operands", [](const Site& site, Route) { return !site.warpgroup; }},
      {"copy", "cp.async", performs<kAsyncCopy>},
      {"cached", "looked up in L1", takes_route<Route::kL1>},
      {"uncached", "sent past L1, but for bulk copies", but_for_bulk<takes_route<Route::kBypass>>},
      {"via_l1", "cached or uncached", but_for_bulk<takes_route<Route::kL1, Route::kBypass>>},
      {"via_texture", "looked up in a separate texture cache", takes_route<Route::kTextureCache>},
      {"read_only", "__ldg", [](const Site& site, Route) { return site.cache == CacheOperator::kReadOnly; }},
      {"read_write", "not __ldg", [](const Site& site, Route) { return site.cache != CacheOperator::kReadOnly; }},
      {"spill", "register spills", [](const Site& site, Route) { return site.spill; }},
      {"array", "not register spills", [](const Site& site, Route) { return !site.spill; }},
  };
  return kinds;
}

/// As if all requests of a site had the same number of lines, or one of the two nearest to their mean.
std::uint64_t tag_wavefronts(std::uint64_t requests, std::uint64_t lines, unsigned lines_per_cycle) {
  if (requests == 0) return 0;
  const std::uint64_t each = lines / requests, with_one_more = lines % requests;
  return (requests - with_one_more) * divide_up(each, lines_per_cycle) +
         with_one_more * divide_up(each + 1, lines_per_cycle);
}

}  // namespace

struct Counter::Field {
  std::string_view word;
  std::uint64_t Traffic::*count;
  Basis basis;
  std::string_view meaning;
  bool times_width = false;
  std::uint64_t SiteClass::*derived = nullptr;  ///< Instead of `count`.
};

struct Counter::Fact {
  std::string_view word;
  double (*read)(const Profile& profile);
  Basis basis;
  std::string_view meaning;
};

const std::vector<Counter::Field>& Counter::fields() {
  using enum Basis;
  static const std::vector<Field> all = {
      {"instructions", &Traffic::instructions, kAddresses, "warp executions, with or without an active lane"},
      {"requests", &Traffic::requests, kAddresses, "warp executions with an active lane"},
      {"lanes", &Traffic::lanes, kAddresses, "active lanes"},
      {"lane_bytes", &Traffic::lanes, kAddresses, "active lanes times the bytes that each asks for", true},
      {"bytes_used", &Traffic::bytes_used, kAddresses, "distinct bytes in each request"},
      {"transactions", &Traffic::transactions, kAddresses, "transactions by this GPU's counting rule"},
      {"ideal_transactions", &Traffic::ideal_transactions, kAddresses, "transactions if contiguous and aligned"},
      {"sectors", &Traffic::sectors, kAddresses, "distinct 32-byte sectors in each request"},
      {"ideal_sectors", &Traffic::ideal_sectors, kAddresses, "sectors if contiguous and aligned"},
      {"lines", &Traffic::lines, kAddresses, "distinct 128-byte lines in each request"},
      {"tag_requests", nullptr, kAddresses, "requests, with one for each word of a local access", false,
       &SiteClass::tag_requests},
      {"tag_wavefronts", nullptr, kAddresses, "cycles in L1's tag stage, but for conflicts between its banks", false,
       &SiteClass::tag_wavefronts},
      {"wavefronts", &Traffic::wavefronts, kAddresses, "cycles in L1's pipeline"},
      {"shared_wavefronts", &Traffic::shared_wavefronts, kAddresses, "passes through the shared-memory banks"},
      {"ideal_shared_wavefronts", &Traffic::ideal_shared_wavefronts, kAddresses, "passes without bank conflicts"},
      {"l1_lookups", &Traffic::l1_lookups, kAddresses, "look-ups in the SM's cache, in that cache's sectors"},
      {"l1_hits", &Traffic::l1_hits, kCaches, "look-ups in the SM's cache that hit"},
      {"crossbar_reads", &Traffic::crossbar_reads, kCaches, "sectors that SMs ask of L2"},
      {"crossbar_writes", &Traffic::crossbar_writes, kCaches, "sectors that SMs send to L2, atomics included"},
      {"l2_read_requests", &Traffic::l2_read_requests, kCaches, "read packets at L2, each within a line"},
      {"l2_reads", &Traffic::l2_reads, kCaches, "sectors read in the SM's own L2 partition"},
      {"l2_read_hits", &Traffic::l2_read_hits, kCaches, "l2_reads that hit"},
      {"l2_write_requests", &Traffic::l2_write_requests, kCaches, "write packets at L2"},
      {"l2_writes", &Traffic::l2_writes, kCaches, "sectors written in the SM's own L2 partition"},
      {"l2_write_hits", &Traffic::l2_write_hits, kCaches, "l2_writes that count as hits"},
      {"l2_atomic_requests", &Traffic::l2_atomic_requests, kCaches, "atomic packets at L2"},
      {"l2_atomics", &Traffic::l2_atomics, kCaches, "sectors updated in the SM's own L2 partition"},
      {"l2_atomic_hits", &Traffic::l2_atomic_hits, kCaches, "l2_atomics that hit"},
      {"fabric_reads", &Traffic::fabric_reads, kCaches, "sectors read again in the other L2 partition"},
      {"fabric_read_hits", &Traffic::fabric_read_hits, kCaches, "fabric_reads that hit"},
      {"fabric_writes", &Traffic::fabric_writes, kCaches, "sectors written on to the other L2 partition"},
      {"fabric_write_hits", &Traffic::fabric_write_hits, kCaches, "fabric_writes that count as hits"},
      {"fabric_atomics", &Traffic::fabric_atomics, kCaches, "atomic sectors sent to the other L2 partition"},
      {"fabric_atomic_hits", &Traffic::fabric_atomic_hits, kCaches, "fabric_atomics that hit"},
      {"dram_reads", &Traffic::dram_reads, kCaches, "sectors read from device memory"},
      {"dram_writes", &Traffic::dram_writes, kCaches, "sectors written back to device memory"},
      {"dram_fills", &Traffic::dram_fills, kCaches, "dram_reads that complete a partly written sector"},
      {"system_reads", &Traffic::system_reads, kCaches, "sectors read from host memory"},
      {"system_writes", &Traffic::system_writes, kCaches, "sectors written to host memory"},
  };
  return all;
}

const std::vector<Counter::Fact>& Counter::facts() {
  using enum Basis;
  using P = const Profile&;
  static const std::vector<Fact> all = {
      {"launch.blocks", [](P p) -> double { return p.result.launch.grid.count(); }, kAddresses, "blocks in the grid"},
      {"launch.block_threads", [](P p) -> double { return p.result.launch.block.count(); }, kAddresses,
       "threads in a block"},
      {"launch.warps", [](P p) -> double { return p.result.warps; }, kAddresses, "warps in the grid"},
      {"launch.registers", [](P p) -> double { return p.result.launch.registers; }, kInstructions,
       "registers for each thread; 0 if unknown"},
      {"launch.shared_bytes", [](P p) -> double { return p.result.launch.shared_bytes; }, kAddresses,
       "shared memory for each block"},
      {"launch.blocks_per_sm", [](P p) -> double { return p.result.occupancy.blocks_per_sm; }, kAddresses,
       "blocks that fit on one SM"},
      {"launch.carveout", [](P p) -> double { return p.result.occupancy.carveout; }, kAddresses,
       "bytes of an SM configured as shared memory"},
      {"launch.instructions", [](P p) -> double { return p.result.instructions; }, kInstructions,
       "warp instructions of every kind"},
      {"launch.dirty_sectors", [](P p) -> double { return p.result.dirty_sectors_left; }, kCaches,
       "written sectors still in L2 at the end"},
      {"background.l2_sectors", [](P p) -> double { return p.result.background.l2_sectors; }, kCaches,
       "L2 hits that the hardware counts but the kernel did not cause"},
      {"background.dram_reads", [](P p) -> double { return p.result.background.dram_reads; }, kCaches,
       "DRAM sectors read, but not by the kernel"},
      {"background.dram_writes", [](P p) -> double { return p.result.background.dram_writes; }, kCaches,
       "DRAM sectors written, but not by the kernel"},
      {"time.nanoseconds", [](P p) { return p.nanoseconds(); }, kTime, "the duration, estimated or from --duration"},
      {"time.seconds", [](P p) { return p.nanoseconds() / 1e9; }, kTime, "the same in seconds"},
      {"time.cycles", [](P p) { return p.nanoseconds() * p.gpu.sm.clock_mhz / 1e3; }, kTime, "the same in SM cycles"},
      {"gpu.compute_capability", [](P p) -> double { return p.gpu.compute_capability; }, kAddresses, "61 for 6.1"},
      {"gpu.sms", [](P p) -> double { return p.gpu.sm.count; }, kAddresses, "SMs"},
      {"gpu.schedulers", [](P p) -> double { return p.gpu.sm.schedulers; }, kAddresses, "issue slots in an SM"},
      {"gpu.max_warps", [](P p) -> double { return p.gpu.sm.max_warps; }, kAddresses, "warps that fit on one SM"},
      {"gpu.load_weight", [](P p) -> double { return p.gpu.coalescer.load.weight; }, kAddresses,
       "how many times the profiler counts each load transaction"},
      {"gpu.l1_sector", [](P p) -> double { return p.gpu.l1.sector; }, kAddresses, "bytes in an L1 look-up"},
      {"gpu.wavefront_bytes", [](P p) -> double { return kWarpSize * p.gpu.shared.bank_width; }, kAddresses,
       "bytes that the banks deliver in one pass"},
      {"gpu.texture_cache", [](P p) -> double { return p.gpu.texture.separate ? 1 : 0; }, kAddresses,
       "1 if textures have a cache of their own"},
      {"gpu.l2_partitions", [](P p) -> double { return p.gpu.l2.partitions; }, kAddresses, "L2 partitions"},
      {"gpu.l2_peak", [](P p) { return p.gpu.l2.slices * p.gpu.l2.bytes_per_cycle * p.gpu.sm.clock_mhz * 1e6; },
       kAddresses, "bytes a second that L2 can move"},
      {"gpu.dram_peak", [](P p) { return p.gpu.dram.bandwidth_gbs * 1e9; }, kAddresses,
       "bytes a second that device memory can move"},
      {"gpu.ecc_overhead", [](P p) { return p.gpu.dram.ecc_overhead; }, kAddresses,
       "extra DRAM traffic for error correction, as a share of the data"},
      {"gpu.system_peak", [](P p) { return p.gpu.system.bandwidth_gbs * 1e9; }, kAddresses,
       "bytes a second that the host link can move each way"},
  };
  return all;
}

SiteClass classify(const Launch& launch, const SiteTraffic& entry, unsigned lines_per_cycle) {
  const Site& site = launch.sites[entry.site];
  SiteClass sites{0, site.width, entry.traffic};
  for (std::size_t bit = 0; bit < site_kinds().size(); ++bit) {
    if (site_kinds()[bit].holds(site, entry.route)) sites.kinds |= 1U << bit;
  }
  sites.tag_requests = entry.traffic.requests * site.tag_requests();
  sites.tag_wavefronts = tag_wavefronts(sites.tag_requests, entry.traffic.lines, lines_per_cycle);
  return sites;
}

std::vector<SiteClass> classify(const KernelResult& result, unsigned lines_per_cycle) {
  std::vector<SiteClass> classes;
  for (const SiteTraffic& entry : result.sites) {
    const SiteClass added = classify(result.launch, entry, lines_per_cycle);
    const auto same = std::ranges::find_if(
        classes, [&](const SiteClass& known) { return known.kinds == added.kinds && known.width == added.width; });
    if (same == classes.end()) {
      classes.push_back(added);
    } else {
      same->traffic += added.traffic;
      same->tag_requests += added.tag_requests;
      same->tag_wavefronts += added.tag_wavefronts;
    }
  }
  return classes;
}

std::optional<Counter> Counter::named(std::string_view name) {
  Counter counter;
  if (const auto fact = std::ranges::find(facts(), name, &Fact::word); fact != facts().end()) {
    counter.fact_ = &*fact;
    return counter;
  }
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return std::nullopt;
  const auto field = std::ranges::find(fields(), name.substr(dot + 1), &Field::word);
  if (field == fields().end()) return std::nullopt;
  counter.field_ = &*field;
  for (const std::string_view word : split(name.substr(0, dot), '.')) {
    const auto kind = std::ranges::find(site_kinds(), word, &SiteKind::word);
    if (kind == site_kinds().end()) return std::nullopt;
    counter.kinds_ |= 1U << (kind - site_kinds().begin());
  }
  return counter;
}

Basis Counter::basis() const { return fact_ != nullptr ? fact_->basis : field_->basis; }

double Counter::value(const Profile& profile) const {
  if (fact_ != nullptr) return fact_->read(profile);
  double sum = 0;
  for (const SiteClass& sites : profile.classes) sum += share_of(sites);
  return sum;
}

double Counter::share_of(const SiteClass& sites) const {
  if (field_ == nullptr || (sites.kinds & kinds_) != kinds_) return 0;
  if (field_->derived != nullptr) return static_cast<double>(sites.*field_->derived);
  return static_cast<double>(sites.traffic.*field_->count) * (field_->times_width ? sites.width : 1);
}

CounterGlossary::CounterGlossary() {
  for (const SiteKind& kind : site_kinds()) kinds.push_back({kind.word, kind.meaning});
  for (const Counter::Field& field : Counter::fields()) fields.push_back({field.word, field.meaning});
  for (const Counter::Fact& fact : Counter::facts()) facts.push_back({fact.word, fact.meaning});
}

}  // namespace warpsim
