#include <nlohmann/json.hpp>

#include "tests/cli/helpers.hpp"

namespace warpsim::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

nlohmann::json one_liner(std::vector<std::string> words) {
  words.insert(words.begin(), "coalesce");
  return run_warpsim_json(words)["gpus"][0];
}

TEST(Coalesce, DrawsLanesInSectorsAndSaysWhatIsWasted) {
  const std::string text = run_warpsim({"coalesce", "a[2*tid+1]"}).out;
  EXPECT_THAT(text, HasSubstr("+128  ░█░█░█░█ ░█░█░█░█ ░█░█░█░█ ░█░█░█░█  64 B  16-19 | 20-23 | 24-27 | 28-31"));
  EXPECT_THAT(text, HasSubstr("8 sectors in 2 lines where 4 would do"));
}

TEST(Coalesce, ShowsWhyOneLoadCountsOneEightAndFour) {
  const std::string text = run_warpsim({"coalesce", "a[tid]", "--gpu", "all"}).out;
  EXPECT_THAT(text, ContainsRegex("\nk40 +Kepler +1 .*\ngtx980 +Maxwell +8 .*\nv100 +Volta +4 "));
  EXPECT_THAT(text, HasSubstr("128-byte lines of the warp"));
  EXPECT_THAT(text, HasSubstr("32-byte sectors per lane group"));
}

TEST(Coalesce, TypeAndBlockShapeTheWarp) {
  EXPECT_EQ(one_liner({"a[tid]", "--type", "double2"})["sectors"], 16);
  EXPECT_EQ(one_liner({"a[tid].x", "--type", "float4"})["efficiency"], 25);
  EXPECT_EQ(one_liner({"a[tid]", "--type", "float3"})["requests"], 3);
  // Four rows of 8 floats: a sector in each of four lines.
  EXPECT_EQ(one_liner({"m[threadIdx.y*N + threadIdx.x]", "--block", "8,8", "-D", "N=1024"})["lines"], 4);
}

TEST(Coalesce, AnIndexMayBeBareOrNegative) {
  EXPECT_EQ(one_liner({"tid - 1"})["sectors"], 5);
  EXPECT_EQ(one_liner({"a[tid - 1]", "--space", "shared"})["wavefronts"], 1);
}

TEST(Coalesce, SharedMemoryShowsBanksAndWavefronts) {
  EXPECT_THAT(run_warpsim({"coalesce", "s[2*tid]", "--space", "shared"}).out,
              ContainsRegex("2  █·█·█·█· .* 16-31\n.*2-way bank conflict"));
  EXPECT_EQ(one_liner({"tile[lane][0]", "--space", "shared", "--shape", "32,32"})["wavefronts"], 32);
  EXPECT_EQ(one_liner({"tile[lane][0]", "--space", "shared", "--shape", "32,33"})["wavefronts"], 1);
}

TEST(Coalesce, OperationsHaveTheirOwnRules) {
  EXPECT_EQ(one_liner({"a[0]"})["sectors"], 1);
  EXPECT_EQ(one_liner({"a[0]", "--op", "atomic"})["sectors"], 32);
  EXPECT_EQ(one_liner({"a[tid]", "--op", "store", "--gpu", "gtx980"})["transactions"], 4);
  // Rows 128 bytes apart all start in bank 0; 16 more bytes spread each matrix's 8 rows over the banks.
  EXPECT_EQ(one_liner({"t[lane*64]", "--op", "ldmatrix"})["wavefronts"], 32);
  EXPECT_EQ(one_liner({"t[lane*72]", "--op", "ldmatrix"})["wavefronts"], 4);
}

TEST(Coalesce, OtherSpacesHaveTheirOwnLayouts) {
  EXPECT_EQ(one_liner({"a[3]", "--space", "local"})["sectors"], 4) << "words are interleaved by lane";
  EXPECT_EQ(one_liner({"a[lane/8]", "--space", "constant"})["transactions"], 4);
  EXPECT_EQ(one_liner({"t[lane][0]", "--space", "texture", "--shape", "64,64"})["sectors"], 16)
      << "a sector holds two rows";
}

TEST(Coalesce, RefusesWhatCannotBeDrawn) {
  expect_refusal(run_warpsim({"coalesce", "a[2*tidd]"}), "did you mean 'tid'?\n  a[2*tidd];\n      ^");
  expect_refusal(run_warpsim({"coalesce", "a[1][2]"}), "--shape");
  expect_refusal(run_warpsim({"coalesce", "a[tid]", "--op", "ldmatrix"}), "multiple of 16");
  expect_refusal(run_warpsim({"coalesce", "a[tid]", "--op", "store", "--space", "constant"}),
                 "constant memory has no store");
  expect_refusal(run_warpsim({"coalesce", "a[1/lane]"}), "zero");
  expect_refusal(run_warpsim({"coalesce", "out[tid] = in[tid]"}), "'in' is a second array");
  expect_refusal(run_warpsim({"coalesce", "a[2*index]"}), "-D i=tid");
  expect_refusal(run_warpsim({"coalesce", "float4 a[tid]"}), "as 'a[tid]'; --type sets its type");
}

TEST(Coalesce, QuotesOnlyWhatTheUserWrote) {
  EXPECT_EQ(run_warpsim({"coalesce", "a[tid]", "--type", "flaot"}).err,
            "error: unknown type 'flaot'; did you mean 'float'?\n");
  EXPECT_EQ(run_warpsim({"coalesce", "float[tid]"}).err, "error: expected a name, found 'float'\n");
}

}  // namespace
}  // namespace warpsim::test
