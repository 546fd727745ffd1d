// Checks on a GPU the hash and the replacement that warpsim gives Hopper's L1, by timing single loads: a hit takes
// about 35 cycles, and a miss over 250. Exits with 1 if any load goes against them. From the top of the checkout:
//
//   nvcc -std=c++20 -arch=native -I. tools/corpus/time_l1.cu -o time_l1 && ./time_l1
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "sim/memory/hopper_index.hpp"

namespace {

using Lines = std::vector<unsigned>;

constexpr unsigned kLineBytes = 128, kWays = 4, kSlowestHit = 130, kMostLoads = 64, kMeasuredBits = 28;
constexpr std::size_t kArrayLines = std::size_t{1} << 27;  // 16 GiB

/// Passed by value, so that reading it leaves L1 alone.
struct Script {
  unsigned count, lines[kMostLoads];
};

// Every launch starts with L1 empty.
__global__ void time_loads(const char* array, Script script, unsigned* cycles) {
  __shared__ unsigned taken[kMostLoads];
#pragma unroll 1
  for (unsigned i = 0; i < script.count; ++i) {
    // The store waits for the load, and the clock for the store.
    asm volatile(
        "{ .reg .u32 start, end, word; mov.u32 start, %%clock; ld.global.u32 word, [%1];"
        "  st.volatile.shared.u32 [%2], word; mov.u32 end, %%clock; sub.u32 %0, end, start; }"
        : "=r"(taken[i])
        : "l"(array + std::size_t{script.lines[i]} * kLineBytes),
          "r"(static_cast<unsigned>(__cvta_generic_to_shared(taken + i)))
        : "memory");
  }
  for (unsigned i = 0; i < script.count; ++i) cycles[i] = taken[i];
}

void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "time_l1: %s\n", cudaGetErrorString(status));
  std::exit(2);
}

class Probe {
 public:
  Probe() {
    require(cudaMalloc(&array_, kArrayLines * kLineBytes));
    require(cudaMalloc(&cycles_, kMostLoads * sizeof *cycles_));
  }

  std::vector<bool> hits(const Lines& lines) {
    Script script{static_cast<unsigned>(lines.size())};
    std::ranges::copy(lines, script.lines);
    time_loads<<<1, 1>>>(array_, script, cycles_);
    std::vector<unsigned> cycles(lines.size());
    require(cudaMemcpy(cycles.data(), cycles_, cycles.size() * sizeof *cycles_, cudaMemcpyDeviceToHost));
    std::vector<bool> hits;
    for (const unsigned each : cycles) hits.push_back(each <= kSlowestHit);
    return hits;
  }

  unsigned below(unsigned bound) { return random_() % bound; }

  /// From anywhere in the array that has the higher address bits of its middle.
  Lines lines_in(unsigned set, unsigned count) {
    const std::uint64_t first = reinterpret_cast<std::uintptr_t>(array_) / kLineBytes;
    Lines lines;
    while (lines.size() < count) {
      const unsigned line = below(kArrayLines);
      if ((first + line) >> kMeasuredBits != (first + kArrayLines / 2) >> kMeasuredBits) continue;
      if (warpsim::hopper_index(first + line) % warpsim::kHopperSets == set && std::ranges::count(lines, line) == 0)
        lines.push_back(line);
    }
    return lines;
  }

 private:
  char* array_ = nullptr;
  unsigned* cycles_ = nullptr;
  std::mt19937 random_;
};

/// Four more lines of its set evict a line. Three, and one of another set, do not.
bool evicts_by_the_hash(Probe& probe) {
  const unsigned set = probe.below(warpsim::kHopperSets), other = set ^ (1 + probe.below(warpsim::kHopperSets - 1));
  Lines lines = probe.lines_in(set, kWays + 1);
  lines.push_back(lines.front());
  const bool evicted = !probe.hits(lines).back();
  lines[1] = probe.lines_in(other, 1).front();
  return evicted && probe.hits(lines).back();
}

/// A set is ordered by its latest uses, but a new line goes in behind the lines of the last two hits.
bool replaces_by_the_rule(Probe& probe) {
  const Lines some = probe.lines_in(probe.below(warpsim::kHopperSets), kWays + 1 + probe.below(4));
  Lines lines, order;
  std::vector<bool> expected;
  for (unsigned protected_lines = 0; lines.size() < kMostLoads;) {
    const unsigned line = lines.emplace_back(some[probe.below(some.size())]);
    const auto found = std::ranges::find(order, line);
    expected.push_back(found != order.end());
    if (found != order.end()) {
      protected_lines = found == order.begin() || protected_lines == 0 ? 1 : 2;
      std::rotate(order.begin(), found, found + 1);
    } else {
      if (order.size() == kWays) order.pop_back();
      order.insert(order.begin() + protected_lines, line);
    }
  }
  return probe.hits(lines) == expected;
}

bool holds(const char* rule, bool (*trial)(Probe&), Probe& probe) {
  constexpr unsigned kTrials = 5000;
  unsigned passed = 0;
  for (unsigned count = 0; count < kTrials; ++count) passed += trial(probe) ? 1 : 0;
  std::printf("%s: %u of %u trials agree\n", rule, passed, kTrials);
  return passed == kTrials;
}

}  // namespace

int main() {
  Probe probe;
  const bool hash = holds("hash", evicts_by_the_hash, probe);
  return holds("replacement", replaces_by_the_rule, probe) && hash ? 0 : 1;
}
