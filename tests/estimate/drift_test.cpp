// Block slots keep their speeds through the waves that a sample leaves out.
#include "sim/engine/sampling/drift.hpp"

#include <gtest/gtest.h>

namespace warpsim::test {
namespace {

/// Slot 0 has made 1010 requests since both were filled, and slot 1 990: it gains 2% of a block in each wave.
sampling::Drift two_slots() {
  sampling::Drift drift;
  const unsigned first = drift.add_slot(), second = drift.add_slot();
  drift.count(first, 500);
  drift.count(second, 990);
  drift.count(first, 1010);
  return drift;
}

TEST(Drift, ALeadGrowsWithTheWavesLeftOutAndIsGivenOnce) {
  sampling::Drift drift = two_slots();
  EXPECT_EQ(drift.take_lead(1, 100, 10), 0);
  EXPECT_NEAR(drift.take_lead(0, 100, 10), 0.2, 1e-9);
  EXPECT_EQ(drift.take_lead(0, 100, 10), 0);
  EXPECT_NEAR(drift.take_lead(0, 200, 5), 0.1, 1e-9);
}

TEST(Drift, ALeadOfWholeBlocksIsNone) { EXPECT_NEAR(two_slots().take_lead(0, 100, 115), 0.3, 1e-9); }

}  // namespace
}  // namespace warpsim::test
