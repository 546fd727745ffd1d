#include "sim/memory/sectored_cache.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <set>
#include <string>
#include <vector>

namespace warpsim {
namespace {

/// One set of four 128-byte lines, unless the spec says otherwise.
class SmallCache {
 public:
  explicit SmallCache(const CacheSpec& spec = {.ways = 4}, std::uint64_t bytes = 512) : cache_(spec, bytes, arena_) {}

  Lookup read(Address address, unsigned bytes = 4) {
    return with_tag(address, bytes, [&](const TagAccess& tag) { return cache_.read(tag, keep_drain()); });
  }
  Lookup write(Address address, unsigned bytes, WriteRule rule = {WritePolicy::kBack, true}) {
    return with_tag(address, bytes, [&](const TagAccess& tag) { return cache_.write(tag, rule, 7, keep_drain()); });
  }
  Lookup read_streaming(Address address) {
    return with_tag(address, 4, [&](const TagAccess& tag) {
      const Lookup lookup = cache_.read(tag, keep_drain());
      cache_.evict_first(tag, lookup.slot);
      return lookup;
    });
  }

  /// Reads one line for each letter, and returns those evicted.
  std::string evictions(const std::string& lines) {
    std::string evicted;
    for (const char line : lines) {
      if (const Lookup lookup = read(Address{kLineBytes} * line); lookup.evicted)
        evicted += static_cast<char>(lookup.evicted_tag);
    }
    return evicted;
  }

  /// Reads one line for each letter, and gives it back as a capital if that missed. After `~` it is a streaming read.
  /// After `=` it is a write, and stays as it is. Such sequences were timed on an H100, in lines of one set.
  std::string hits(std::string accesses) {
    for (char before = ' '; char& access : accesses) {
      const Address address = Address{kLineBytes} * std::tolower(access);
      if (before == '=') {
        write(address, 32, {WritePolicy::kThrough, true});
      } else if (std::isalpha(access) != 0) {
        const Lookup lookup = before == '~' ? read_streaming(address) : read(address);
        access = static_cast<char>(lookup.tag_hit ? std::tolower(access) : std::toupper(access));
      }
      before = access;
    }
    return accesses;
  }

  std::vector<Drain> drains;

 private:
  std::function<void(const Drain&)> keep_drain() {
    return [this](const Drain& drain) { drains.push_back(drain); };
  }

  Lookup with_tag(Address address, unsigned bytes, const std::function<Lookup(const TagAccess&)>& operation) {
    LineAccess access{.line = address / kLineBytes};
    access.bytes.add(address % kLineBytes, bytes);
    access.sectors = access.bytes.touched();
    access.complete = access.bytes.complete();
    Lookup lookup;
    cache_.for_each_tag(access, 0, [&](const TagAccess& tag) { lookup = operation(tag); });
    return lookup;
  }

  Arena arena_;
  SectoredCache cache_;
};

TEST(Replacement, LruEvictsTheLeastRecentlyUsed) {
  // After ABCD and A, the order is B C D A.
  EXPECT_EQ(SmallCache().evictions("ABCDAEFGH"), "BCDA");
}

TEST(Replacement, FreshFirstKeepsWhatHasBeenReadAgain) {
  const CacheSpec spec{.ways = 4, .replacement = Replacement::kFreshFirst};
  // A, B and C are read twice, so a stream passes through D's way alone.
  EXPECT_EQ(SmallCache(spec).evictions("ABCDABCEFG"), "DEF");
  // When all have been, the least recent goes.
  EXPECT_EQ(SmallCache(spec).evictions("ABCDBACDE"), "B");
}

constexpr CacheSpec kHopperL1{.ways = 4, .replacement = Replacement::kFreshFirst, .reread_ways = 2};

TEST(Replacement, HoppersL1ProtectsTheLinesOfASetsLastTwoHits) {
  for (const std::string measured :
       {"ABabbCDEc", "ABbaaCaDEeB", "ABabCDEbbFCEf", "ABCaDddaEBCcbdccFfbAEebaafCEcefefcfBbbDffbAbEfbDCdAbEbFbfAfd",
        "AaBCbDabbEaaeaaeeFCcBceeeebDFeeCAaFDdfeCeBcADBFbADcEFebAbcDA"})
    EXPECT_EQ(SmallCache(kHopperL1).hits(measured), measured);
}

TEST(Replacement, InHoppersL1AWriteProtectsAsAReadDoes) {
  const std::string measured = "=aBCacDE=fDE=d=bc=fd=bf=cbbb=bAEeFfe=ccDA=b=f=aecacf=cc=c=cB=e=ceD=dee=bbeF=cDAC";
  EXPECT_EQ(SmallCache(kHopperL1).hits(measured), measured);
}

TEST(Replacement, HoppersL2EvictsItsOldestStreamedLineFirst) {
  const std::string measured =
      "~JE~jKPOMCD~Bm~eoN~e~knF~R~LeA~jrQ~Gmmkkp~j~p~c~q~fk~crqgqr~gkrao~dj~mIa~lrgg~j~l~ipa~pcgrlaBoo~ge~i~g~mgF~"
      "Hlngc~klr~n~o~k~e~boJ~nP~Ijqgpriep~pilnr~rj~cl~fMp~i~a~H~mq~pfe~cDpnj~jenp~adc~g~Kcq";
  EXPECT_EQ(SmallCache({.ways = 16}, 2048).hits(measured), measured);
}

TEST(Replacement, FifoIgnoresHits) {
  EXPECT_EQ(SmallCache({.ways = 4, .replacement = Replacement::kFifo}).evictions("ABCDAEF"), "AB");
}

TEST(Replacement, PseudoLruFollowsItsTree) {
  // The hit on A turns the root to the half with C and D, where C is older, although B is oldest of all.
  EXPECT_EQ(SmallCache({.ways = 4, .replacement = Replacement::kPseudoLru}).evictions("ABCDAEF"), "CB");
}

TEST(Replacement, RandomFillsEmptyWaysFirstAndKeepsPartOfALoopThatLruLoses) {
  std::string loop;
  for (int pass = 0; pass < 100; ++pass) loop += "ABCDE";
  SmallCache random({.ways = 4, .replacement = Replacement::kRandom});
  EXPECT_EQ(random.evictions("ABCD"), "");
  // One line of five is absent; it is on average 2.5 accesses away, so about 200 of 500 miss.
  EXPECT_NEAR(static_cast<double>(random.evictions(loop).size()), 200, 30);
  EXPECT_EQ(SmallCache().evictions(loop).size(), 496);
}

TEST(Replacement, AVictimWindowSparesTheNewerLines) {
  std::set<std::string> victims;
  for (char incoming = 'E'; incoming <= 'Z'; ++incoming) {
    victims.insert(SmallCache({.ways = 4, .victim_window = 2}).evictions(std::string("ABCD") + incoming));
  }
  EXPECT_EQ(victims, (std::set<std::string>{"A", "B"}));
}

TEST(Replacement, AStreamingLineGoesFirstButOnlyWhenTheSetIsFull) {
  SmallCache cache;
  cache.evictions("AB");
  cache.read_streaming(Address{kLineBytes} * 'C');
  EXPECT_EQ(cache.evictions("DEF"), "CA");
}

TEST(Sectors, ATagWithoutTheSectorMisses) {
  SmallCache cache;
  EXPECT_EQ(cache.read(0).fetched, 0b0001);
  const Lookup next = cache.read(32);
  EXPECT_TRUE(next.tag_hit);
  EXPECT_EQ(next.missed, 0b0010);
  EXPECT_EQ(cache.read(28).missed, 0);
}

TEST(Sectors, AWiderFetchBringsTheNeighbour) {
  SmallCache cache({.fetch = 64, .ways = 4});
  EXPECT_EQ(cache.read(96).fetched, 0b1100);
  EXPECT_EQ(cache.read(64).neighbour_hits, 0b0100);
  EXPECT_EQ(cache.read(64).neighbour_hits, 0);
}

TEST(Sectors, ShortLinesEachTakeATag) {
  SmallCache cache({.line = 32, .ways = 2}, 64);
  cache.read(0);
  cache.read(32);
  const Lookup third = cache.read(64);
  EXPECT_TRUE(third.evicted);
  EXPECT_EQ(third.evicted_tag, 0);
}

TEST(Index, ModuloSendsAPowerOfTwoStrideToOneSetAndTheHashesDoNot) {
  const auto sets_used = [](IndexHash hash) {
    Arena arena;
    const TagArray tags(16, 4, {.hash = hash}, arena);
    std::set<unsigned> sets;
    for (std::uint64_t line = 0; line < 256; ++line) sets.insert(tags.set_of(16 * line));
    return sets.size();
  };
  EXPECT_EQ(sets_used(IndexHash::kModulo), 1);
  for (const IndexHash hash : {IndexHash::kXorFold, IndexHash::kSpread, IndexHash::kScatter, IndexHash::kShuffled})
    EXPECT_EQ(sets_used(hash), 16);
}

TEST(Index, PrimeFillsItsSetsInExactTurnsAtAnyOtherStride) {
  // 431 is the largest prime up to 432.
  Arena arena;
  const TagArray tags(432, 4, {.hash = IndexHash::kPrime}, arena);
  for (const std::uint64_t stride : {1, 3, 16, 1024}) {
    std::set<unsigned> sets;
    for (std::uint64_t line = 0; line < 431; ++line) sets.insert(tags.set_of((std::uint64_t{1} << 40) + stride * line));
    EXPECT_EQ(sets.size(), 431) << stride;
  }
}

/// How many of these lines fall into each of 1000 sets.
std::vector<int> fill_sets(IndexHash hash, std::uint64_t lines, std::uint64_t stride) {
  Arena arena;
  const TagArray tags(1000, 4, {.hash = hash}, arena);
  std::vector<int> loads(1000);
  for (std::uint64_t line = 0; line < lines; ++line) ++loads[tags.set_of((std::uint64_t{1} << 40) + stride * line)];
  return loads;
}

TEST(Index, ShuffledFillsItsSetsWithWholeRunsAsSpreadDoes) {
  EXPECT_EQ(fill_sets(IndexHash::kShuffled, 3 << kShuffledBits, 1),
            fill_sets(IndexHash::kSpread, 3 << kShuffledBits, 1));
}

TEST(Index, ShuffledCrowdsNoStrideIntoAFewSets) {
  // With a mean of 8, chance puts over 26 lines into one of 1000 sets less than once in 5000 tries.
  for (const std::uint64_t stride : {47, 48, 144, 288, 987, 1024})
    EXPECT_LE(std::ranges::max(fill_sets(IndexHash::kShuffled, 8000, stride)), 26) << stride;
}

TEST(Index, ShufflingLeavesALineInItsRunAndItsPartition) {
  for (std::uint64_t line = 0; line < std::uint64_t{1} << 22; line += 997) {
    ASSERT_EQ(shuffle_line(line) >> kShuffledBits, line >> kShuffledBits);
    ASSERT_EQ(side_of(shuffle_line(line) / 32), side_of(line / 32));
  }
}

TEST(Index, HoppersHashFindsTheLinesThatEvictEachOtherOnAnH100) {
  Arena arena;
  const TagArray tags(512, 4, {.hash = IndexHash::kHopper}, arena);
  // Lines of an array at this address.
  constexpr std::uint64_t kFirst = 0x7f31f6000000 / kLineBytes;
  const auto with_1000 = [&](std::uint64_t line) { return tags.set_of(kFirst + line) == tags.set_of(kFirst + 1000); };
  std::vector<std::uint64_t> found;
  for (std::uint64_t line = 0; line < 6000; ++line) {
    if (with_1000(line)) found.push_back(line);
  }
  EXPECT_EQ(found, (std::vector<std::uint64_t>{409, 1000, 1410, 2035, 2287, 2718, 3316, 3717, 4304, 4769, 5323, 5818}));
  for (const std::uint64_t line : {34691727, 26198660, 9781676, 54250329, 4788386, 75077377, 12167549, 22752013})
    EXPECT_TRUE(with_1000(line)) << line;
}

TEST(Writes, APartlyWrittenSectorMustBeCompletedWhenItIsEvicted) {
  SmallCache cache;
  cache.write(0, 16);
  cache.write(16, 16);
  cache.write(32, 4);
  EXPECT_TRUE(cache.drains.empty());
  cache.evictions("ABCD");
  ASSERT_EQ(cache.drains.size(), 1);
  EXPECT_EQ(cache.drains[0].writes, 0b0011);
  EXPECT_EQ(cache.drains[0].fills, 0b0010);
  EXPECT_EQ(cache.drains[0].owner, 7);
}

TEST(Writes, PoliciesDecideWhetherTheLineIsKept) {
  SmallCache cache;
  EXPECT_FALSE(cache.write(0, 32, {WritePolicy::kThrough, false}).slot);
  EXPECT_TRUE(cache.write(0, 32, {WritePolicy::kThrough, true}).slot);
  EXPECT_EQ(cache.read(0).missed, 0);
  cache.write(64, 4, {WritePolicy::kEvict, true});
  EXPECT_EQ(cache.read(0).missed, 0b0001);
  cache.evictions("ABCD");
  EXPECT_TRUE(cache.drains.empty());
}

TEST(Writes, BeyondTheDirtyLimitTheOldestLineIsWrittenBackAndStays) {
  SmallCache cache({.ways = 4, .dirty_ways = 2});
  for (const Address address : {0, 128, 256}) cache.write(address, 32);
  ASSERT_EQ(cache.drains.size(), 1);
  EXPECT_EQ(cache.drains[0].line, 0);
  EXPECT_EQ(cache.read(0).missed, 0);
}

TEST(Writes, BeyondThePartialLimitTheOldestLineIsCompletedAndWrittenBack) {
  SmallCache cache({.ways = 4, .partial_ways = 1});
  cache.write(0, 4);
  cache.write(128, 4);
  ASSERT_EQ(cache.drains.size(), 1);
  EXPECT_EQ(cache.drains[0].fills, 0b0001);
  EXPECT_EQ(cache.drains[0].writes, 0b0001);
  EXPECT_EQ(cache.read(0, 32).missed, 0);
}

TEST(Writes, WithNoPartialWaysASectorIsCompletedAtOnceAndStaysDirty) {
  SmallCache cache({.ways = 4, .partial_ways = 0});
  cache.write(0, 4);
  cache.write(4, 4);
  ASSERT_EQ(cache.drains.size(), 1);
  EXPECT_EQ(cache.drains[0].fills, 0b0001);
  EXPECT_EQ(cache.drains[0].writes, 0);
}

}  // namespace
}  // namespace warpsim
