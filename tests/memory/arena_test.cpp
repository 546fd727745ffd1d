#include "sim/memory/arena.hpp"

#include <gtest/gtest.h>

namespace warpsim {
namespace {

TEST(Arena, HandsOutWhatItReserved) {
  Arena arena;
  arena.allocate<std::byte>(100);
  const std::span<const std::byte> reserved = arena.reserve(3 * kMiB);
  EXPECT_EQ(reserved.size(), 3 * kMiB);
  EXPECT_EQ(arena.allocate<std::byte>(kMiB), reserved.data());
  EXPECT_EQ(arena.allocate<std::byte>(2 * kMiB), &reserved[kMiB]);
}

TEST(Arena, FaultingInChangesNothing) {
  Arena arena;
  auto* const memory = arena.allocate<std::byte>(2 * kHugePage);
  memory[0] = std::byte{7};
  fault_in(memory[0]);
  fault_in(memory[kHugePage]);
  EXPECT_EQ(memory[0], std::byte{7});
  EXPECT_EQ(memory[kHugePage], std::byte{0});
}

}  // namespace
}  // namespace warpsim
