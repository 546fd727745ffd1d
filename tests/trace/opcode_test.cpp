// What machine opcodes mean for memory.
#include "sim/trace/opcode.hpp"

#include <gtest/gtest.h>

namespace warpsim::trace {
namespace {

TEST(Opcode, TheWidthIsThatOfItsTypeModifier) {
  for (const auto& [text, width] : std::initializer_list<std::pair<const char*, int>>{{"LDG.E", 4},
                                                                                      {"LDG.E.U8", 1},
                                                                                      {"LDG.E.S8", 1},
                                                                                      {"LDS.S16", 2},
                                                                                      {"LDG.E.64", 8},
                                                                                      {"LDS.U.128", 16},
                                                                                      {"LDG.E.LTC128B", 4},
                                                                                      {"LDG.E.ENL2.256", 32},
                                                                                      {"RED.E.ADD.F64.RN", 8},
                                                                                      {"ATOMG.E.MIN.S64", 8},
                                                                                      {"RED.E.ADD.F16x2.RN", 4},
                                                                                      {"REDG.E.ADD.BF16x8.RN", 16},
                                                                                      {"REDG.E.ADD.F32x2.FTZ", 8}}) {
    EXPECT_EQ(decode_opcode(text).width, width) << text;
  }
}

TEST(Opcode, BothGenerationsOfCacheModifiersMapToPtxOperators) {
  for (const auto& [text, cache] :
       std::initializer_list<std::pair<const char*, const char*>>{{"LDG.E", ""},
                                                                  {"LDG.E.SYS", ""},
                                                                  {"LDG.E.CG", "cg"},
                                                                  {"LDG.E.STRONG.GPU", "cg"},
                                                                  {"LDG.E.STRONG.SYS", "cg"},
                                                                  {"LDG.E.STRONG.SM", "ca"},
                                                                  {"LDG.E.CI", "nc"},
                                                                  {"LDG.E.CONSTANT.SYS", "nc"},
                                                                  {"LDG.E.EF", "cs"},
                                                                  {"STG.E.WT", "cv"},
                                                                  {"LDGSTS.E.BYPASS.128", "cg"},
                                                                  {"LDGSTS.E", "ca"},
                                                                  {"RED.E.ADD.STRONG.GPU", ""}}) {
    EXPECT_EQ(name_of(decode_opcode(text).cache), cache) << text;
  }
}

TEST(Opcode, KeplersLdgIsItsReadOnlyLoad) {
  EXPECT_EQ(decode_opcode("LDG.E", 35).cache, CacheOperator::kReadOnly);
  EXPECT_EQ(decode_opcode("LDG.E", 52).cache, CacheOperator::kDefault);
}

TEST(Opcode, AMatrixLoadTakesARowOf16BytesFromEightLanesForEachMatrix) {
  EXPECT_EQ(decode_opcode("LDSM.16.M88.4").width, 16);
  EXPECT_EQ(decode_opcode("LDSM.16.M88.4").lanes, 0xffffffff);
  EXPECT_EQ(decode_opcode("LDSM.16.MT88.2").lanes, 0xffff);
  EXPECT_EQ(decode_opcode("STSM.16.M88").lanes, 0xff);
}

TEST(Opcode, AtomicsReductionsAndIncrementsAreToldApart) {
  EXPECT_EQ(decode_opcode("ATOMG.E.ADD").op, Operation::kAtomic);
  EXPECT_EQ(decode_opcode("REDG.E.ADD").op, Operation::kReduction);
  EXPECT_EQ(decode_opcode("ATOMS.POPC.INC.32").op, Operation::kIncrement);
}

TEST(Opcode, OnlyTheWholeFirstPieceNamesIt) {
  EXPECT_EQ(decode_opcode("ARRIVES.LDGSTSBAR.64").kind, Opcode::Kind::kUnaddressed);
  EXPECT_EQ(decode_opcode("LDGDEPBAR").kind, Opcode::Kind::kCompute);
  EXPECT_EQ(decode_opcode("REDUX.SUM").kind, Opcode::Kind::kCompute);
  EXPECT_EQ(decode_opcode("LDGX").kind, Opcode::Kind::kUnknown);
}

TEST(Opcode, ReadsCarryTheirHints) {
  EXPECT_EQ(decode_opcode("LDGSTS.E.BYPASS.LTC128B.128").hints, CacheHints{.l2_fetch = 128});
  EXPECT_EQ(decode_opcode("LDG.E.NA.LTC256B.128.CONSTANT").hints, (CacheHints{256, L1Priority::kNoAllocate}));
  EXPECT_EQ(decode_opcode("LDG.E.EL").hints, CacheHints{.l1 = L1Priority::kEvictLast});
  EXPECT_EQ(decode_opcode("LDG.E.LTC64B").hints, CacheHints{});
  EXPECT_EQ(decode_opcode("LDG.E.LU").hints.l1, L1Priority::kNoAllocate);
  EXPECT_EQ(decode_opcode("STG.E.NA").hints, CacheHints{});
}

}  // namespace
}  // namespace warpsim::trace
