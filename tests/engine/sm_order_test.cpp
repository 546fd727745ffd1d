// The orders are those in which an H100 placed blocks that note their SM.
#include "sim/engine/sm_order.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "sim/arch/gpu_config.hpp"
#include "sim/engine/topology.hpp"

namespace warpsim {
namespace {

/// Each run of blocks in one GPC, as its letter and their number. The singletons are `s`.
std::string turns_of(std::uint64_t blocks) {
  const Gpu gpu = load_gpu("h100").gpu;
  std::string letters, turns;
  for (const unsigned sm : place_first_wave(gpu, blocks))
    letters += sm < 8 ? 's' : static_cast<char>('A' + Topology(gpu).gpc_of(sm));
  for (std::size_t first = 0, end = 0; first < letters.size(); first = end) {
    end = std::min(letters.find_first_not_of(letters[first], first), letters.size());
    turns += fmt::format("{}{}{}", first == 0 ? "" : " ", letters[first], end - first);
  }
  return turns;
}

TEST(FirstWave, ARoundThatIsNotFullIsSpreadOverTheGpcs) {
  EXPECT_EQ(turns_of(16), "s8 A1 B1 C1 D1 E1 F1 G1 H1");
  EXPECT_EQ(turns_of(40), "s8 A4 B4 C4 D4 E4 F4 G4 H4");
  EXPECT_EQ(turns_of(66), "s8 A4 B8 C8 D8 E8 F8 G7 H7");
  EXPECT_EQ(turns_of(256), "s8 A8 B16 C16 D16 E16 F16 G18 H18 s8 A8 B16 C15 D15 E15 F15 G16 H16");
}

TEST(FirstWave, ASmallGridUsesOneSmOfEachPairButForTheSingletons) {
  const std::vector<unsigned> sms = place_first_wave(load_gpu("h100").gpu, 40);
  EXPECT_EQ(std::ranges::count_if(sms, [](unsigned sm) { return sm % 2 == 1; }), 4);
}

TEST(FirstWave, TheSingletonsTakeTheirTurnsSoonerThanTheGpcs) {
  EXPECT_EQ(turns_of(528),
            "s8 A8 B16 C16 D16 E16 s8 F16 G18 H18 A8 B16 C16 s8 D16 E16 F16 G18 H18 A8 s8 B16 C16 D16 E16 F16 G18 H18 "
            "A8 B16 C16 D16 E16 F16 G18 H18");
}

// As the blocks of clusters, which stay in one GPC, showed them.
TEST(SmIds, GoRoundTheGpcsInPairs) {
  const Gpu gpu = load_gpu("h100").gpu;
  const std::vector<unsigned> sms = sms_by_id(gpu);
  const auto pairs_in = [&](unsigned gpc) {
    std::vector<unsigned> ids;
    for (unsigned id = 0; id < sms.size(); id += 2) {
      if (Topology(gpu).gpc_of(sms[id]) == gpc && sms[id] >= gpu.sm.singletons) ids.push_back(id);
    }
    return ids;
  };
  EXPECT_THAT(pairs_in(0), testing::ElementsAre(0, 16, 32, 48));
  EXPECT_THAT(pairs_in(1), testing::ElementsAre(2, 18, 34, 50, 64, 78, 92, 106));
  EXPECT_THAT(pairs_in(7), testing::ElementsAre(14, 30, 46, 62, 76, 90, 104, 118, 122));
}

TEST(FirstWave, AnyGpuGetsEachRoundOnAllOfItsSms) {
  for (const unsigned count : {1, 2, 3, 7, 16, 33, 114, 132}) {
    for (const unsigned per_gpc : {1, 3, 16}) {
      const Gpu gpu{.sm = {.count = count, .per_gpc = per_gpc, .singletons = 8}};
      const std::vector<unsigned> sms = place_first_wave(gpu, 4 * count - 1);
      ASSERT_EQ(sms.size(), 4 * count - 1);
      for (unsigned sm = 0; sm < count; ++sm)
        EXPECT_THAT(std::ranges::count(sms, sm), testing::AnyOf(3, 4)) << count << " SMs in GPCs of " << per_gpc;
    }
  }
}

}  // namespace
}  // namespace warpsim
