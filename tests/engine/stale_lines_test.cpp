// What a sample's L1 gets for the blocks that are left out.
#include "sim/engine/stale_lines.hpp"

#include <gtest/gtest.h>

#include "sim/arch/gpu_config.hpp"
#include "sim/engine/flight.hpp"

namespace warpsim {
namespace {

/// After 10 lines from `base` on have been read twice, by blocks that stand for 4 more each.
unsigned lines_in_l1(Address base, bool in_first_wave = false) {
  Arena arena;
  const SectoredCache l1(load_gpu("h100").gpu.l1, 128 * kKiB, arena);
  DataPool pool(l1);
  StaleLines stale;
  if (!in_first_wave) stale.top_up(l1, pool, 4);
  for (unsigned read = 0; read < 20; ++read) {
    l1.for_each_tag(LineAccess::of_sectors(base / kLineBytes + read / 2, 1), 0,
                    [&](const TagAccess& part) { l1.read(part, [](const Drain&) {}); });
  }
  stale.top_up(l1, pool, 4);
  unsigned lines = 0;
  l1.for_each_line([&](TagArray::Slot) { ++lines; });
  return lines;
}

TEST(StaleLines, GlobalLinesGatherAndLocalOnesDoNot) {
  EXPECT_EQ(lines_in_l1(kGiB), 10 + 4 * 10);
  EXPECT_EQ(lines_in_l1(kLocalBase), 10);
}

TEST(StaleLines, WhatTheStartOfTheGridLeftIsNotMultiplied) { EXPECT_EQ(lines_in_l1(kGiB, true), 10); }

}  // namespace
}  // namespace warpsim
