// Past each limit of docs/limits.md, the program names it and exits with status 2, within 1 GB of memory.
#include <fmt/core.h>

#include "sim/core/units.hpp"
#include "sim/trace/bytes.hpp"
#include "sim/trace/frames.hpp"
#include "tests/limits/capped.hpp"

namespace warpsim::test {
namespace {

using testing::HasSubstr;

std::string refusal(const std::string& command, const std::string& input = {}) {
  const ProcessResult result = run_capped(command, input);
  return result.status == 2 ? result.err : fmt::format("status {}", result.status);
}

std::string of_input(const std::string& text) { return refusal("warpsim run in -j 2", text); }
std::string of_pattern(const std::string& body) { return of_input("launch grid(1), block(32); float a[64];\n" + body); }
std::string of_gpu(const std::string& yaml) { return refusal("mv in gpu.yaml; warpsim gpus gpu.yaml", yaml); }

std::string of_ptx(const std::string& declarations, const std::string& body = {}) {
  return refusal("warpsim run in --grid 1 --block 32 -j 2",
                 ".version 8.3 .target sm_90 .address_size 64\n" + declarations + ".entry k() {" + body + "ret; }");
}

/// `text` for each number from 1, which stands as {0}, with the one before as {1}.
std::string numbered(unsigned count, const std::string& text) {
  std::string all;
  for (unsigned number = 1; number <= count; ++number) all += fmt::format(fmt::runtime(text), number, number - 1);
  return all;
}

/// The macro M{levels} stands for 2^levels copies of `text`.
std::string doubling(unsigned levels, const std::string& text) {
  return "#define M0 " + text + '\n' + numbered(levels, "#define M{0} M{1} M{1}\n") + fmt::format("M{}", levels);
}

TEST(Limits, OfALaunch) {
  EXPECT_THAT(of_input("launch grid(1, 65536), block(32);"), HasSubstr("y and z 1 to 65535"));
  EXPECT_THAT(of_input("launch block(1025);"), HasSubstr("1 to 1024 threads"));
  EXPECT_THAT(of_pattern("for (long i = 0; i < 1l << 40; ++i) a[lane];"), HasSubstr("limit of 3,000,000,000 trips"));
  EXPECT_THAT(of_ptx("", "again: bra again;"), HasSubstr("this loop never ends"));
}

TEST(Limits, OfThreads) {
  EXPECT_THAT(refusal("ulimit -s 8192; warpsim run in -j 256", "launch block(32);"), HasSubstr("give fewer with -j"));
}

TEST(Limits, LeaveRoomForThreads) {
  const std::string pattern = "launch grid(4096), block(256); float a[1 << 21], b[1 << 21]; b[2 * tid] = a[2 * tid];";
  // So many threads with a heap each, or two more with such stacks, would take all of the address space.
  for (const char* command : {"ulimit -s 8192; warpsim run in -j 32", "ulimit -s 400000; warpsim run in"}) {
    const ProcessResult result = run_capped(command, pattern);
    EXPECT_EQ(result.status, 0) << command << ": " << result.err;
  }
}

TEST(Limits, OfAFilesSize) {
  EXPECT_THAT(refusal("yes 'x y z a b c' | warpsim run - -j 2"), HasSubstr("other inputs are limited to 256 MiB"));
  EXPECT_THAT(of_pattern(std::string(2 * kMiB, ' ')), HasSubstr("a pattern may be up to 2 MiB"));
  EXPECT_THAT(of_gpu(std::string(kMiB + 1, ' ')), HasSubstr("limit of 1 MiB"));
  EXPECT_THAT(refusal("truncate -s 2G in; warpsim explain ./in"), HasSubstr("limit of 1 GiB"));
}

TEST(Limits, OfALine) {
  const std::string line(9 * kMiB, ',');
  EXPECT_THAT(refusal("(echo warpsim-trace 1; cat /dev/zero) | warpsim run - -j 2"), HasSubstr("limit of 8 MiB"));
  EXPECT_THAT(refusal("warpsim explain ./in", "ID,Kernel Name\n" + line),
              HasSubstr("in:2: error: this line is longer"));
}

TEST(Limits, OfNestingInAPattern) {
  EXPECT_THAT(of_pattern(times(100'000, "(")), HasSubstr("more than 500 levels deep"));
  EXPECT_THAT(of_pattern(times(100'000, "{")), HasSubstr("more than 500 levels deep"));
  EXPECT_THAT(of_pattern("__device__ int f(int n) { return f(n + 1); } f(0);"), HasSubstr("64"));
  EXPECT_THAT(of_pattern("int " + times(33, "*") + "p;"), HasSubstr("up to 32 levels"));
}

TEST(Limits, OfMacros) {
  EXPECT_THAT(of_pattern(doubling(60, "x")), HasSubstr("more than 2 million tokens"));
  EXPECT_THAT(of_pattern(doubling(14, '"' + std::string(500'000, 'x') + '"')), HasSubstr("2 million tokens"));
}

TEST(Limits, OfAPatternsParts) {
  EXPECT_THAT(of_pattern(times(1'000'000, "1;")), HasSubstr("up to 200,000 statements"));
  EXPECT_THAT(of_pattern("alignas(f(" + times(10'000, "1,") + "1)) int q" + times(100'000, ",q") + ';'),
              HasSubstr("up to 200,000 statements"));
  EXPECT_THAT(of_pattern("int " + std::string(1025, 'n') + ';'), HasSubstr("up to 1,024 characters"));
  EXPECT_THAT(of_pattern(numbered(4096, "float b{0}[1];")), HasSubstr("up to 4096 arrays"));
  EXPECT_THAT(of_pattern(times(100'000, "a[lane];")), HasSubstr("past 500,000 instructions"));
}

TEST(Limits, OfPtx) {
  EXPECT_THAT(of_ptx("", times(100'000, "{")), HasSubstr("nested more than 64 deep"));
  EXPECT_THAT(of_ptx("", "mov.b32 " + times(100'000, "[")), HasSubstr("nested more than 64 deep"));
  EXPECT_THAT(of_ptx("", times(1'000'000, "add.u32 r, r, 1;")), HasSubstr("up to a million instructions"));
  EXPECT_THAT(of_ptx(".func f0() { ret; }" + numbered(40, ".func f{0}() {{ call f{1}; call f{1}; }}"), "call f40;"),
              HasSubstr("over a million instructions"));
  EXPECT_THAT(of_ptx(numbered(20, ".global .b8 a{0}[2][100000000] = {{{{0}}}};")), HasSubstr("up to 128 MiB"));
}

TEST(Limits, OfATrace) {
  EXPECT_THAT(of_input("warpsim-trace 1\nkernel k grid=65535,65535\n"), HasSubstr("up to 268,435,456 blocks"));
  EXPECT_THAT(refusal("warpsim convert in -o t.wtrace", "launch grid(65535, 65535), block(32);"),
              HasSubstr("up to 268,435,456 blocks"));
  EXPECT_THAT(refusal("(cat in; yes note x) | warpsim run - -j 2", "warpsim-trace 1\nkernel k\n"),
              HasSubstr("up to a million sites"));
  EXPECT_THAT(refusal("(cat in; seq -f '0 0 0 0 %.0f ffffffff 0 NOP 0 0' 9999999) | warpsim run - -j 2",
                      "-grid dim = (1,1,1)\n-block dim = (32,1,1)\n"),
              HasSubstr("up to a million distinct instructions"));
}

/// An xz stream's header, then that of a block whose LZMA2 dictionary has 2 to this power bytes.
std::string start_of_xz(unsigned power) {
  using namespace std::string_literals;
  std::string stream = "\xfd\x37zXZ\0\0\0"s, block = "\2\0\x21\1"s;
  trace::put_word(stream, trace::checksum("\0\0"s));
  trace::put_word(block, std::uint32_t{2 * (power - 12)});
  trace::put_word(block, trace::checksum(block));
  return stream + block;
}

TEST(Limits, OfWhatIsDecompressed) {
  using namespace std::string_literals;
  // A zstd frame's magic number, then a header that promises 2^40 bytes.
  std::string frame = "\x28\xb5\x2f\xfd\xe0", file = "\x89WARPS\r\n\1\0\0\0"s, trailer;
  trace::put_word(frame, std::uint64_t{1} << 40);
  trace::put_word(trailer, std::uint64_t{file.size()});
  trace::put_word(trailer, trace::checksum(trailer));
  trace::put_word(file, static_cast<std::uint32_t>(frame.size()));
  trace::put_word(file, trace::checksum(frame));
  EXPECT_THAT(of_input(file + frame + trailer + "WEND"), HasSubstr("a frame is larger than the format allows"));
  EXPECT_THAT(of_input(start_of_xz(31)), HasSubstr("needs over 256 MiB to unpack"));
}

TEST(Limits, AnXzFileIsNotCalledDamagedForLackOfMemory) {
  EXPECT_EQ(run_capped("ulimit -s 8192; warpsim run in -j 1", start_of_xz(27), 100'000).err, "error: out of memory\n");
}

TEST(Limits, OfAGpuFile) {
  EXPECT_THAT(of_gpu("extends: gpu.yaml"), HasSubstr("leads in a circle"));
  EXPECT_THAT(of_gpu("extends: h100\nl2.size: 1TiB"), HasSubstr("a size from 32 to 2GiB"));
  EXPECT_THAT(of_gpu("extends: h100\nl1.size: 64MiB"), HasSubstr("the limit is 33,554,432"));
  EXPECT_THAT(of_gpu("a: " + times(100'000, "[")), HasSubstr("nested too deeply"));
}

TEST(Limits, OfYamlAliases) {
  EXPECT_THAT(of_gpu("a: &a {b: *a}"), HasSubstr("nested too deeply"));
  EXPECT_THAT(of_gpu("a: &a {" + numbered(100, "k{0}: 1, ") + "}\nb: {" + numbered(100, "k{0}: *a, ") + "}"),
              HasSubstr("more than 1024 keys"));
  EXPECT_THAT(of_gpu("a0: &a0 [1]\n" + numbered(60, "a{0}: &a{0} [*a{1}, *a{1}]\n")), HasSubstr("plain values"));
  EXPECT_THAT(of_gpu("a: &a " + std::string(900'000, 'x') + '\n' + numbered(1020, "k{0}: *a\n")),
              HasSubstr("up to 4096 characters"));
}

}  // namespace
}  // namespace warpsim::test
