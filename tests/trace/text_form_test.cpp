// The text form, as a person types it.
#include "tests/trace/replayed.hpp"

namespace warpsim::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

/// `body` starts on line 3.
std::string typed(const std::string& body, const std::string& shape = "") {
  return "warpsim-trace 1\nkernel k " + shape + '\n' + body + '\n';
}

Lines steps_typed(const std::string& body, const std::string& shape = "") {
  return steps_of(*launch_in(typed(body, shape)));
}

TEST(TextForm, OneAddressMeansConsecutiveWordsForTheLanesThatExist) {
  EXPECT_THAT(steps_typed("load 0x100\nstore 512 width = 8 cache=cg  # a comment"),
              ElementsAre("load global 4: 0x100+4", "store global 8 cg: 0x200+8"));
  EXPECT_THAT(steps_typed("load 0x100", "block=3"), ElementsAre("load global 4: 0x100 0x104 0x108"));
}

TEST(TextForm, LanesAreChosenByStrideAndMaskOrListed) {
  EXPECT_THAT(steps_typed("load 0x100 stride=-8 mask=0x5\natomic shared - 8 8"),
              ElementsAre("load global 4: 0x100 - 0xf0", "atomic shared 4: - 0x8 0x8"));
}

TEST(TextForm, ArraysArePlacedAndGiveARequestItsSpace) {
  const auto workload =
      launch_in(typed("array a bytes=100\narray b bytes=1KiB\narray tile shared bytes=512\nload b+4\nstore tile"));
  EXPECT_THAT(steps_of(*workload), ElementsAre("load global 4: 0x10000104+4", "store shared 4: 0x0+4"));
  EXPECT_EQ(workload->launch().shared_bytes, 512);
}

TEST(TextForm, WarpsMayTakeTurnsAndShareTheirSites) {
  const auto workload = launch_in(
      typed("block 1,1\nload 0\nwarp 1\nload 128\nblock 3\ncompute 5\nbarrier\nload 256", "grid=2,2 block=64"));
  EXPECT_THAT(steps_of(*workload, 3, 0), ElementsAre("load global 4: 0x0+4", "barrier", "load global 4: 0x100+4"));
  EXPECT_THAT(steps_of(*workload, 3, 1), ElementsAre("load global 4: 0x80+4"));
  EXPECT_EQ(instructions_of(*workload, 3, 0), 7);
  EXPECT_THAT(workload->launch().sites, ElementsAre(testing::Field(&Site::line, 4)));
}

TEST(TextForm, ACopyHasADestinationAndATextureHasCoordinates) {
  EXPECT_THAT(steps_typed("array image texture size=8,8\nasync_copy 0x1000 width=16 to=64\nload image x=0.5,1 y=2"),
              ElementsAre("async_copy global 16: 0x1000+16 to 0x40+16",
                          "load texture 4: 0x10000000 0x10000000 at 0x80 0x100 at 0x200 0x200"));
}

TEST(TextForm, MistakesAreNamedWithTheirLine) {
  for (const auto& [body, error] : std::initializer_list<std::pair<const char*, const char*>>{
           {"laod 0", "t:3: error: unknown statement 'laod'; did you mean 'load'?"},
           {"load 0 strde=8", "t:3: error: 'load' takes no option 'strde' here; did you mean 'stride'?"},
           {"array input bytes=4\nload inptu",
            "t:4: error: 'inptu' is neither an address nor an array; did you mean 'input'?"},
           {"load 0 stride=6", "t:3: error: lane 1's address 0x6 is not a multiple of the width, 4"},
           {"load shared 16MiB", "t:3: error: lane 0's address 0x1000000 is outside shared memory"},
           {"load 0 fetch=96", "t:3: error: fetch, which is 128 or 256, and l1 are for global loads"},
           {"store 0 prefetch=l2", "t:3: error: fetch, which is 128 or 256, and l1 are for global loads"},
           {"load 0 l1=keep", "t:3: error: l1 is evict_last or no_allocate"},
           {"load 0 prefetch=l1", "t:3: error: a prefetch is written prefetch=l2"},
           {"load 0 cache=bulk", "t:3: error: cache=bulk is for global loads, stores and reductions of width=16"},
           {"load 0 width=3", "t:3: error: width is 1, 2, 4, 8, 16 or 32"},
           {"store constant 0", "t:3: error: constant memory has no 'store'"},
           {"warp 1", "t:3: error: this block's warp can be at most 0, not 1"},
           {"array a base=0 bytes=8\narray b base=4 bytes=8", "t:4: error: 'b' overlaps"},
           {"load texture 0 x=1", "t:3: error: a texture or surface access names its array"},
           {"@7 0", "t:3: error: no site has the label '7'"},
           {"note \"open", "t:3: error: a quote is not closed"}}) {
    EXPECT_THAT(error_in(typed(body)), StartsWith(error));
  }
  EXPECT_THAT(error_in("warpsim-trace 2\n"), StartsWith("t:1: error: this trace has format version 2"));
  EXPECT_THAT(error_in("warpsim-trace 1\n"), StartsWith("t:1: error: there is no kernel launch"));
  EXPECT_THAT(error_in("warpsim-trace 1 until-end\nkernel k\nload 0\n"),
              StartsWith("t:3: error: the trace is truncated"));
}

}  // namespace
}  // namespace warpsim::test
