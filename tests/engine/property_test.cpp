// Seeded random launches: the tuned engine against an obvious model, against itself, and against conservation.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <list>
#include <map>
#include <random>
#include <set>

#include "tests/engine/rig.hpp"

namespace warpsim::test {
namespace {

/// Write-allocating, LRU or fresh-first, indexed by modulo. It knows each byte that it holds.
class PlainCache {
 public:
  struct Line {
    Address number = 0;
    std::set<Address> bytes, dirty_sectors;
    bool is_protected = false;
  };

  PlainCache(const CacheSpec& spec, std::uint64_t bytes) : spec_(spec), sets_(bytes / spec.line / spec.ways) {}

  /// The line of this address, after one look-up; and whether it was there. A set is kept newest first.
  std::pair<Line&, bool> line(Address address) {
    std::list<Line>& set = sets_[address / spec_.line % sets_.size()];
    const auto found = std::ranges::find(set, address / spec_.line, &Line::number);
    if (found == set.end()) {
      if (set.size() == spec_.ways) evict(set);
      return {*set.insert(std::ranges::find(set, false, &Line::is_protected), {address / spec_.line}), false};
    }
    for (unsigned rank = 1; Line & other : set) other.is_protected &= rank++ < spec_.reread_ways;
    found->is_protected = spec_.replacement == Replacement::kFreshFirst && spec_.reread_ways > 0;
    set.splice(set.begin(), set, found);
    return {*found, true};
  }

  static std::set<Address> bytes_of(Address first, unsigned count) {
    std::set<Address> bytes;
    while (count-- > 0) bytes.insert(first + count);
    return bytes;
  }
  static bool holds(const Line& line, const std::set<Address>& bytes) {
    return std::ranges::includes(line.bytes, bytes);
  }

  std::uint64_t write_backs = 0, fills = 0;

 private:
  void evict(std::list<Line>& set) {
    for (const Address sector : set.back().dirty_sectors) {
      ++write_backs;
      fills += holds(set.back(), bytes_of(sector * 32, 32)) ? 0 : 1;
    }
    set.pop_back();
  }

  CacheSpec spec_;
  std::vector<std::list<Line>> sets_;
};

/// One SM with a write-through L1 before a write-back L2, fed in the order in which the engine issued the requests.
class PlainModel : public Observer {
 public:
  PlainModel(const Gpu& gpu, std::vector<Site> sites)
      : sites_(std::move(sites)), l1_(gpu.l1, gpu.l1.size), l2_(gpu.l2, gpu.l2.size) {}

  void on_request(const RequestEvent& event) override {
    const Site& site = sites_[event.request->site];
    std::vector<Address> order;
    std::map<Address, std::map<Address, std::set<Address>>> lines;  // bytes, by sector, by line
    for_each_bit(event.request->mask, [&](unsigned lane) {
      const Address address = event.request->address(lane);
      if (!lines.contains(address / 128)) order.push_back(address / 128);
      lines[address / 128][address / 32].merge(PlainCache::bytes_of(address, site.width));
    });
    counts_.lines += lines.size();
    for (const Address line : order) {
      const auto [near, hit] = l1_.line(line * 128);
      for (const auto& [sector, bytes] : lines[line]) {
        ++counts_.sectors;
        counts_.bytes_used += bytes.size();
        if (site.op == Operation::kLoad) load(near, sector, bytes);
      }
      if (site.op == Operation::kStore) store(near, hit, lines[line]);
    }
  }

  [[nodiscard]] Traffic counts() const {
    Traffic counts = counts_;
    counts.dram_reads += l2_.fills;
    counts.dram_writes = l2_.write_backs;
    return counts;
  }

 private:
  void load(PlainCache::Line& near, Address sector, const std::set<Address>& bytes) {
    const std::set<Address> whole = PlainCache::bytes_of(sector * 32, 32);
    if (PlainCache::holds(near, bytes)) return static_cast<void>(++counts_.l1_hits);
    near.bytes.insert(whole.begin(), whole.end());
    ++counts_.l2_reads;
    PlainCache::Line& far = l2_.line(sector * 32).first;
    ++(PlainCache::holds(far, whole) ? counts_.l2_read_hits : counts_.dram_reads);
    far.bytes.insert(whole.begin(), whole.end());
  }

  void store(PlainCache::Line& near, bool hit, const std::map<Address, std::set<Address>>& sectors) {
    for (const auto& [sector, bytes] : sectors) {
      counts_.l1_hits += hit ? 1 : 0;
      near.bytes.insert(bytes.begin(), bytes.end());
      ++counts_.l2_writes;
      PlainCache::Line& far = l2_.line(sector * 32).first;
      far.bytes.insert(bytes.begin(), bytes.end());
      far.dirty_sectors.insert(sector);
    }
  }

  std::vector<Site> sites_;
  PlainCache l1_, l2_;
  Traffic counts_;
};

/// Regular and scattered requests, full and ragged, within `span` bytes.
ScriptedWorkload::Writer random_warps(const std::vector<Site>& sites, std::uint64_t seed, std::uint64_t span) {
  return [=](Script& script, std::uint64_t block, unsigned warp) {
    std::mt19937_64 random(seed << 32 | block << 8 | warp);
    for (int step = 0; step < 20; ++step) {
      const auto site = static_cast<std::uint32_t>(random() % sites.size());
      const std::int64_t width = sites[site].width;
      const Address start = sites[site].space == Space::kGlobal ? kArray : 4096;
      const auto anywhere = [&](unsigned /*lane*/) { return start + random() % (span / width) * width; };
      const LaneMask mask = random() % 2 == 0 ? kAllLanes : static_cast<LaneMask>(random());
      const Address base = anywhere(0);
      const std::int64_t stride = (static_cast<std::int64_t>(random() % 8) - 2) * width;
      switch (random() % 3) {
        case 0:
          script.access(site, base, stride, mask);
          break;
        case 1:
          script.access(site, each_lane([&](unsigned lane) { return base + lane / 8 * 512 + lane % 8 * width; }), mask);
          break;
        default:
          script.access(site, each_lane(anywhere), mask);
      }
      if (random() % 3 == 0) script.wait();
      if (step == 10) script.barrier();
    }
  };
}

std::vector<Site> loads_and_stores() {
  std::vector<Site> sites;
  for (const std::uint8_t width : {1, 4, 8, 16}) {
    for (const Operation op : {Operation::kLoad, Operation::kStore}) sites.push_back({.op = op, .width = width});
  }
  return sites;
}

TEST(Property, TheEngineEqualsThePlainModel) {
  const std::array kWays = {1, 4, 3, 8, 16, 24, 40};
  for (std::uint64_t seed = 0; seed < 14; ++seed) {
    const int l1_ways = kWays[seed % 7], l2_ways = kWays[(seed * 3 + 1) % 7];
    Rig rig{.gpu = "v100", .sites = loads_and_stores(), .blocks = 2, .warps = 3};
    rig.set = {"sm.count=1",
               "l1.holds_shared=false",
               "l1.reserved=0",
               "l1.hash=modulo",
               "l1.victim_window=1",
               "l1.write_buffer.lines=0",
               "l2.hash=modulo",
               "l2.slices=1",
               "l2.fetch=32",
               "l2.dirty_ways=1024",
               seed < 7 ? "l1.replacement=lru" : "l1.replacement=fresh_first",
               fmt::format("l1.reread_ways={}", std::array{2, 1024, 0, 1, 3}[seed % 5]),
               fmt::format("l1.ways={}", l1_ways),
               fmt::format("l1.size={}", 128 * l1_ways * 3),
               fmt::format("l2.ways={}", l2_ways),
               fmt::format("l2.line={}", 128 >> seed % 3),
               fmt::format("l2.size={}", 128 * l2_ways * 4)};
    PlainModel model(load_gpu(rig.gpu, rig.set).gpu, rig.sites);
    rig.observer = &model;
    const Traffic tuned = rig.run(random_warps(rig.sites, seed, 24 * kKiB)).total(), plain = model.counts();
    for (const auto field :
         {&Traffic::lines, &Traffic::sectors, &Traffic::bytes_used, &Traffic::l1_hits, &Traffic::l2_reads,
          &Traffic::l2_read_hits, &Traffic::l2_writes, &Traffic::dram_reads, &Traffic::dram_writes}) {
      EXPECT_EQ(tuned.*field, plain.*field) << "seed " << seed;
    }
  }
}

TEST(Property, TrafficIsConservedBetweenLevels) {
  const Rig rig{.gpu = "h100", .sites = loads_and_stores(), .blocks = 140, .warps = 2};
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    Rig plain = rig;
    plain.set = {"l2.size=160KiB", "l2.fetch=32", "l2.merged_reads=1", "l1.write_buffer.lines=0"};
    const KernelResult result = plain.run(random_warps(rig.sites, seed, kMiB));
    const Traffic all = result.total();
    const Traffic loads =
        result.total_if([](const Site& site, const SiteTraffic&) { return site.op == Operation::kLoad; });
    EXPECT_EQ(all.instructions, 140 * 2 * 20);
    EXPECT_EQ(loads.l1_lookups, loads.sectors);
    EXPECT_EQ(loads.sectors - loads.l1_hits, all.crossbar_reads);
    EXPECT_EQ(all.crossbar_reads, all.l2_reads);
    EXPECT_EQ(all.sectors - loads.sectors, all.l2_writes);
    // A miss is served by the other partition or by DRAM.
    EXPECT_EQ(all.l2_reads - all.l2_read_hits, all.fabric_read_hits + all.dram_reads - all.dram_fills);
    EXPECT_GT(all.dram_writes, 0);
    EXPECT_LE(all.dram_writes + result.dirty_sectors_left, all.l2_writes);
  }
}

// An observer also keeps the engine from the code that it has for the usual caches, which this holds equal to the rest.
TEST(Property, ThreadsAndObserversChangeNothing) {
  std::vector<Site> sites = loads_and_stores();
  for (const Space space : {Space::kLocal, Space::kShared, Space::kConstant}) sites.push_back({.space = space});
  sites.push_back({.space = Space::kLocal, .op = Operation::kStore});
  sites.push_back({.op = Operation::kAtomic});
  sites.push_back({.cache = CacheOperator::kReadOnly});
  for (const char* gpu : {"k40", "gtx980", "v100", "h100", "h200"}) {
    Rig rig{.gpu = gpu, .sites = sites, .set = {"l2.size=320KiB", "sm.max_blocks=1"}, .blocks = 200, .warps = 2};
    if (rig.gpu == "h100")
      rig.set.insert(rig.set.end(), {"sm.count=12", "sm.per_gpc=6", "l1.size=48KiB", "l1.holds_shared=false"});
    if (rig.gpu == "gtx980") rig.set.emplace_back("l2.replacement=random");
    // An L2 that is served in more ranges than there are threads.
    if (rig.gpu == "h200") rig.set.front() = "l2.size=10MiB";
    const KernelResult alone = rig.run(random_warps(sites, 1, kMiB));
    Observer idle;
    for (const unsigned threads : {2, 5, 1}) {
      rig.options.threads = threads;
      rig.observer = threads == 1 ? &idle : nullptr;
      const KernelResult result = rig.run(random_warps(sites, 1, kMiB));
      EXPECT_EQ(result.cycles, alone.cycles);
      ASSERT_EQ(result.sites.size(), alone.sites.size());
      for (std::size_t i = 0; i < alone.sites.size(); ++i) {
        EXPECT_TRUE(result.sites[i].traffic == alone.sites[i].traffic) << gpu << ", site " << i;
        EXPECT_EQ(result.sites[i].sample.addresses, alone.sites[i].sample.addresses);
      }
    }
  }
}

}  // namespace
}  // namespace warpsim::test
