// An H100's L1, whose tags share a pool of data lines. Expected values are those of traces/corpus/h100/l1_pool.jsonl.
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "tests/engine/rig.hpp"

namespace warpsim::test {
namespace {

constexpr unsigned kLinesInKib = 8;

Script& read_lines(Script& script, unsigned first, unsigned count, unsigned passes = 1) {
  for (Address i = 0; i < Address{count} * passes; ++i)
    script.access(0, kArray + (first + i % count) * kLineBytes, 4).wait();
  return script;
}

Rig with_carveout(std::uint64_t kib) {
  return {.gpu = "h100", .options = {.threads = 1, .carveout = {.bytes = kib * kKiB}}};
}

double lines_hit(std::uint64_t carveout_kib, const Script& script) {
  return static_cast<double>(with_carveout(carveout_kib).total(script).l1_hits) / kSectorsPerLine;
}

TEST(L1Pool, HoldsWhatTheCarveOutLeavesAndLosesHitsGraduallyBeyondThat) {
  const auto second_pass = [](unsigned kib) {
    Script script;
    return lines_hit(164, read_lines(script, 0, kib * kLinesInKib, 2));
  };
  EXPECT_EQ(second_pass(84), 672);
  EXPECT_NEAR(second_pass(100), 470, 60);
}

TEST(L1Pool, ScatteredLinesSeldomConflictInASmallCache) {
  std::mt19937 generator(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::vector<unsigned> lines(46 * kLinesInKib);
  for (unsigned& line : lines) line = generator() % (1U << 22);
  Script script;
  for (int pass = 0; pass < 2; ++pass) {
    for (const unsigned line : lines) read_lines(script, line, 1);
  }
  EXPECT_NEAR(lines_hit(196, script), 368, 20);
}

TEST(L1Pool, AtMostHalfOfTheWaysOutlastAStream) {
  const auto survivors = [](unsigned carveout_kib, unsigned hot_kib) {
    const unsigned hot = hot_kib * kLinesInKib;
    Script script;
    read_lines(read_lines(read_lines(script, 0, hot, 2), 4096, 8192), 0, hot);
    return lines_hit(carveout_kib, script) - hot;
  };
  EXPECT_EQ(survivors(32, 108), 864);
  EXPECT_NEAR(survivors(32, 194), 1024, 20);
  EXPECT_NEAR(survivors(196, 46), 12, 20);
}

class Contents : public Observer {
 public:
  void on_lookup(const CacheEvent& event) override {
    if (event.level != CacheLevel::kL1) return;
    if (event.evicted) lines.erase(*event.evicted);
    EXPECT_EQ(event.missed == 0, lines.contains(event.line));
    lines.insert(event.line);
  }
  void on_freed_line(const FreedLineEvent& event) override { EXPECT_EQ(lines.erase(event.line), 1); }

  std::set<Address> lines;
};

TEST(L1Pool, AnObserverHearsOfEveryLineThatLeaves) {
  Script script;
  read_lines(script, 0, 500, 3);
  Contents contents;
  Rig rig = with_carveout(196);
  rig.observer = &contents;
  EXPECT_EQ(rig.total(script), with_carveout(196).total(script));
  EXPECT_LE(contents.lines.size(), 424);  // The most that an H100 held in these 52 KiB.
  EXPECT_GT(contents.lines.size(), 50 * kLinesInKib);
}

TEST(L1Pool, AFreedLineIsWrittenBackIfItIsDirty) {
  Script script;
  for (Address line = 0; line < 1000; ++line) script.access(1, kArray + line * kLineBytes, 4);
  Rig rig = with_carveout(196);
  rig.set = {"l1.write=back"};
  EXPECT_EQ(rig.total(script).l2_writes, 4000);
}

}  // namespace
}  // namespace warpsim::test
