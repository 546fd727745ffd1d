// A shape that is remembered is the one that working it out again would give.
#include "sim/engine/shape_cache.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "sim/arch/gpu_config.hpp"

namespace warpsim::test {
namespace {

void expect_same(const PlacedShape& placed, const Shape& fresh) {
  EXPECT_EQ(std::memcmp(&placed.shape->counts, &fresh.counts, sizeof fresh.counts), 0);
  const auto lines = placed.shape->footprint.lines(), expected = fresh.footprint.lines();
  ASSERT_EQ(lines.size(), expected.size());
  for (std::size_t index = 0; index < lines.size(); ++index) {
    EXPECT_EQ(lines[index].line + placed.lines, expected[index].line);
    EXPECT_EQ(lines[index].sectors, expected[index].sectors);
  }
}

/// Few enough choices that requests often agree in all but one of them.
class Shapes : public testing::Test {
 protected:
  unsigned pick(unsigned choices) { return random_() % choices; }
  LaneMask pick_mask() { return std::array<LaneMask, 3>{kAllLanes, 0xfffffff0, 0x0000ffff}[pick(3)]; }

  /// Rows of eight 16-byte words, from anywhere.
  Lanes pick_rows() {
    const Address start = Address{pick(64)} * 1024 + Address{pick(2)} * 16, pitch = 128 << pick(2), swizzle = pick(2);
    Lanes lanes;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      lanes[lane] = start + lane / 8 * pitch + (lane % 8 ^ lane / 8 * swizzle) * 16;
    return lanes;
  }

  const Gpu gpu_ = load_gpu("h100").gpu;
  Arena arena_;
  ShapeCache cache_{gpu_, arena_};
  std::mt19937 random_{1};
};

TEST_F(Shapes, OfIrregularRequests) {
  const Path path = path_of(gpu_, {.space = Space::kGlobal, .op = Operation::kLoad, .width = 16}, {});
  const ShapeCache::Entry* latest = &ShapeCache::kNoEntry;
  for (int round = 0; round < 2000 && !HasFailure(); ++round) {
    const Lanes addresses = pick_rows();
    const Request request{.mask = pick_mask(), .lanes = &addresses};
    Shape fresh;
    find_shape(gpu_, path, addresses, request.mask, fresh);
    expect_same(cache_.find(path, request, addresses[std::countr_zero(request.mask)], latest), fresh);
  }
}

TEST_F(Shapes, OfAtomicsWhosePassesDependOnWhereTheirLinesAre) {
  const Path path = path_of(gpu_, {.space = Space::kGlobal, .op = Operation::kReduction}, {});
  const ShapeCache::Entry* latest = &ShapeCache::kNoEntry;
  for (int round = 0; round < 2000 && !HasFailure(); ++round) {
    const Address own = Address{pick(64)} * kLineBytes, other = own + Address{5} * kLineBytes;
    const Lanes addresses = pick(2) == 0 ? Lanes{own, other + 4, own + 4} : Lanes{own, own + 4, other + 4};
    const Request request{.mask = 0b111, .lanes = &addresses};
    Shape fresh;
    find_shape(gpu_, path, addresses, request.mask, fresh);
    expect_same(cache_.find(path, request, own, latest), fresh);
  }
}

TEST_F(Shapes, OfAsynchronousCopies) {
  Path path = path_of(gpu_, {.space = Space::kGlobal, .op = Operation::kAsyncCopy, .width = 16}, {});
  for (int round = 0; round < 20000 && !HasFailure(); ++round) {
    path.route = pick(2) == 0 ? Route::kL1 : Route::kBypass;
    const Lanes sources = pick_rows(), targets = pick_rows();
    const Request request{.mask = pick(8) == 0 ? 0 : pick_mask(),
                          .base = sources[0],
                          .stride = 16,
                          .lanes = pick(2) == 0 ? &sources : nullptr,
                          .extra = &targets,
                          .extra_mask = pick_mask()};
    Shape fresh;
    find_copy_shape(gpu_, path, request, fresh);
    expect_same(cache_.find_copy(path, request), fresh);
  }
}

}  // namespace
}  // namespace warpsim::test
