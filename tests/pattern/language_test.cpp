// A pattern computes what C would. Where an expression is also C++, the host's compiler gives the expected value.
#include <gmock/gmock.h>

#include "tests/pattern/harness.hpp"

namespace warpsim::test {
namespace {

#pragma GCC diagnostic ignored "-Wparentheses"
#pragma GCC diagnostic ignored "-Wsign-compare"

// Each is run twice: folded from constants, and by the executor from values that it cannot foresee.
#define EXPECT_AS_IN_C(expression)                                                              \
  do {                                                                                          \
    [[maybe_unused]] int i = -7, j = 3;                                                         \
    [[maybe_unused]] unsigned u = 4000000000u;                                                  \
    const auto expected = static_cast<std::int64_t>(expression);                                \
    EXPECT_EQ(value_of(#expression, "int i = -7, j = 3; unsigned u = 4000000000u;"), expected); \
    EXPECT_EQ(value_of(#expression,                                                             \
                       "int given[] = iota(); int i = given[0] - 7, j = given[3]; "             \
                       "unsigned u = 4000000000u + given[0];"),                                 \
              expected);                                                                        \
  } while (false)

TEST(PatternExpressions, BindByThePrecedenceOfC) {
  EXPECT_AS_IN_C(1 + j * 4 << 2 | 1 ^ j & 6);
  EXPECT_AS_IN_C(i<j == j> 0 || i && !j);  // NOLINT(bugprone-chained-comparison)
  EXPECT_AS_IN_C(i > 0 ? 1 : j > 5 ? 2 : 3);
  EXPECT_AS_IN_C(-i % j * ~j - 10 - 2);
  EXPECT_AS_IN_C((i += j *= 2, i++, i - --j));
}

TEST(PatternExpressions, DivisionTruncatesTowardsZero) {
  EXPECT_AS_IN_C(i / j);
  EXPECT_AS_IN_C(i % j);
  EXPECT_AS_IN_C(i / 2 * 100 + (i >> 1));
  EXPECT_AS_IN_C((int)(i / 2.0f));
}

TEST(PatternExpressions, UnsignedWinsAtEqualWidthAndWraps) {
  EXPECT_AS_IN_C(i < 1u);
  EXPECT_AS_IN_C(i + 1u);
  EXPECT_AS_IN_C(u + u);
  EXPECT_AS_IN_C(u * 2654435761u >> 10);
  EXPECT_AS_IN_C(u + 1l * i);
  EXPECT_AS_IN_C((size_t)i >> 60);
  EXPECT_AS_IN_C(j > 0 ? i : u);
}

TEST(PatternExpressions, NarrowTypesArePromotedToInt) {
  EXPECT_AS_IN_C((unsigned char)i * (unsigned char)i);
  EXPECT_AS_IN_C((signed char)(j + 200) + (short)u);
  EXPECT_AS_IN_C(~(unsigned short)j);
  EXPECT_AS_IN_C((bool)i + (bool)0.25f + !u);
  EXPECT_EQ(value_of("c", "unsigned char c = 250; c += 10;"), 4);
}

TEST(PatternExpressions, SignedOverflowWrapsAsOnTheGpu) {
  EXPECT_EQ(value_of("n * 2", "int n = 1 << 30;"), -2147483648);
}

TEST(PatternExpressions, LiteralsTakeTheFirstTypeThatHoldsThem) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the size of a literal is the point
  EXPECT_AS_IN_C(sizeof(2147483647) + 10 * sizeof(2147483648) + 100 * sizeof(0xffffffff) + 1000 * sizeof(1.f));
  EXPECT_AS_IN_C(0xffffffff + 1);
  EXPECT_AS_IN_C(017 + 0b101 + 1'000 + 'a' + '\n' + 1ULL + .5e1 + 0x1p3);
  EXPECT_AS_IN_C(16777216.0f + j);
}

TEST(PatternExpressions, EveryKindOfCastConverts) {
  EXPECT_AS_IN_C(static_cast<long>(u) * j + int(2.9) + unsigned(i) + (long long int)j + (float(j) + 1));
  EXPECT_EQ(value_of("*reinterpret_cast<int*>(&f)", "float f = 1;"), 0x3f800000);
  EXPECT_EQ(value_of("reinterpret_cast<uchar4&>(word).z", "unsigned word = 0x04030201;"), 3);
  EXPECT_EQ(value_of("__half2float(__float2half(2049.f))"), 2048);  // a half has 11 bits
}

TEST(PatternExpressions, IntrinsicsHaveTheirCudaMeaning) {
  EXPECT_EQ(value_of("min(3, -2) + max(1u, 5u) + abs(-10)"), 13);
  EXPECT_EQ(value_of("__popc(0xf0) * 10000 + __clz(1) * 100 + __ffs(8)"), 43104);
  EXPECT_EQ(value_of("__byte_perm(0x33221100, 0x77665544, 0x4321)"), 0x44332211);
  EXPECT_EQ(value_of("__funnelshift_r(0x33221100, 0x77665544, 8)"), 0x44332211);
  EXPECT_EQ(value_of("floorf(-1.5f) * 100 + ceil(1.2) * 10 + roundf(2.5f)"), -177);
  EXPECT_EQ(value_of("powf(3, 2) + pow(-2, 3) + sqrtf(16) + log2f(1024) + expf(0)"), 16);
  EXPECT_EQ(value_of("__float2int_ru(1.25f) + __float_as_int(0.f) + std::min<int>(1, 2)"), 3);
}

TEST(PatternStatements, LanesLeaveALoopOneByOne) {
  const auto sums = lane_values("sum", R"(
    int sum = 0;
    for (int i = 0; ; ++i) {
      if (i == lane) break;
      if (i % 2) continue;
      sum += i;
    })");
  EXPECT_EQ(sums[0], 0);
  EXPECT_EQ(sums[7], 0 + 2 + 4 + 6);
  EXPECT_EQ(lane_values("n", "int n = 0; do ++n; while (n < lane);")[0], 1);
  EXPECT_EQ(
      lane_values("steps", "int n = lane, steps = 0; while (n > 1) { n = n % 2 ? 3 * n + 1 : n / 2; ++steps; }")[27],
      111);
}

TEST(PatternStatements, ASwitchFallsThrough) {
  const auto values = lane_values("v", R"(
    enum Kind { kNone, kOne, kFive = 5, kSix };
    int v = 0;
    switch (lane) {
      case kOne: v += 1;
      case 2: v += 10; break;
      default: v = -1; break;
      case kSix: v = 6;
    })");
  EXPECT_THAT(std::vector(values.begin(), values.begin() + 7), testing::ElementsAre(-1, 11, 10, -1, -1, -1, 6));
}

TEST(PatternStatements, InnerNamesHideOuterOnesAndBuiltInOnes) {
  EXPECT_EQ(value_of("x + half + tid", "int x = 1; { int x = 50; x++; } int half = 20, tid = 300;"), 321);
}

TEST(PatternStructs, AreLaidOutAsInC) {
  const std::string types = R"(
    struct Mixed { char c; double d; short s[3]; };
    typedef struct __align__(16) { float x, y, z; } Padded;
    union Both { float4 v; char bytes[20]; };
    using Pair = float2;)";
  EXPECT_EQ(value_of("sizeof(Mixed)", types), 24);
  EXPECT_EQ(value_of("sizeof(Padded) * 100 + sizeof(Both)", types), 1632);
  EXPECT_EQ(value_of("sizeof(float3) * 100 + alignof(float3) * 10 + alignof(Pair)", types), 1248);
  EXPECT_EQ(
      value_of("m.c + m.d + m.s[1] + m.s[2]", types + "Mixed all[2]; all[1] = {-1, 20, {0, 300}}; Mixed m = all[1];"),
      319);
  EXPECT_EQ(value_of("(make_int2(1, 2) * 3 + int2{10, 20}).y"), 26);
}

TEST(PatternFunctions, TakeValuesReferencesAndPointers) {
  const std::string functions = R"(
    __device__ __forceinline__ int sign(int x) { if (x < 0) return -1; else if (x > 0) return 1; return 0; }
    template <typename T> __device__ void exchange(T& a, T* b) { T t = a; a = *b; *b = t; }
    template <int N> __device__ int scaled(int x, int extra = 5) { return N * x + extra; }
    __device__ int kind(int) { return 1; }
    __device__ int kind(float) { return 2; })";
  EXPECT_THAT(lane_values("sign(lane - 1)", functions),
              testing::AllOf(testing::Contains(-1).Times(1), testing::Contains(1).Times(30)));
  EXPECT_EQ(value_of("a * 10 + b", functions + "int a = 1, b = 2; exchange(a, &b);"), 21);
  EXPECT_EQ(value_of("scaled<4>(10) + 100 * kind(1.f) + 1000 * kind(1)", functions), 1245);
}

TEST(PatternFunctions, GiveConstantsForSizes) {
  EXPECT_EQ(
      value_of("sizeof(a)", "constexpr int bits(int n) { return n <= 1 ? 0 : 1 + bits(n / 2); } char a[bits(1024)];"),
      10);
}

TEST(PatternWarps, ShuffleAndVote) {
  EXPECT_EQ(lane_values("v", "int v = lane; for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);")[0],
            496);
  EXPECT_EQ(lane_values("__shfl_sync(~0u, lane, 1, 8)")[20], 17);
  EXPECT_EQ(lane_values("__shfl_up_sync(~0u, lane, 2) * 100 + __shfl_xor_sync(~0u, lane, 4)")[1], 105);
  EXPECT_EQ(lane_values("__ballot_sync(~0u, lane % 8 == 0)")[3], 0x01010101);
  EXPECT_EQ(lane_values("__any_sync(~0u, lane == 9) * 10 + __all_sync(~0u, lane < 31)")[0], 10);
  EXPECT_EQ(lane_values("lane < 3 ? __activemask() : 0")[0], 7);
  EXPECT_EQ(lane_values("__reduce_max_sync(~0u, lane) + __syncthreads_count(lane < 4)")[0], 35);
}

}  // namespace
}  // namespace warpsim::test
