// What instructions other than arithmetic do and request.
#include "tests/ptx/rig.hpp"

namespace warpsim::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string kStoreR1 = "mad.wide.u32 %d9, %t, 4, %data; st.global.u32 [%d9], %r1;";

std::string call_of(const std::string& callee, const std::string& argument, const std::string& result) {
  return "{ .param .b32 a; .param .b32 r; st.param.b32 [a], " + argument + "; call (r), " + callee +
         ", (a); ld.param.b32 " + result + ", [r]; }";
}

std::string function_of(const std::string& name, const std::string& body) {
  return ".func (.param .b32 out) " + name + "(.param .b32 in) { .reg .b32 x, y; .reg .pred p; ld.param.b32 x, [in];" +
         body + "st.param.b32 [out], x; ret; }";
}

using Control = FrontEndTest;

TEST_F(Control, LanesThatDivergeRequestApartAndThenTogether) {
  const KernelResult result =
      simulate(kernel_text("setp.lt.u32 %p1, %t, 8; @%p1 bra low; st.global.u32 [%data], 1; bra join; low: "
                           "st.global.u32 [%data+4], 2; join:" +
                           kStoreR1));
  const Traffic stores = traffic_of(result, Space::kGlobal, Operation::kStore);
  EXPECT_EQ(stores.requests, 3);
  EXPECT_EQ(stores.lanes, 24 + 8 + 32);
}

TEST_F(Control, EachCallHasItsOwnRegisters) {
  const std::string text = kernel_text(call_of("twice", "%t", "%r2") + call_of("twice", "%r2", "%r1") + kStoreR1,
                                       function_of("twice", "add.s32 x, x, x;"));
  EXPECT_THAT(words_after(text, 3), ElementsAre(0, 4, 8));
}

TEST_F(Control, RecursionIsUnfoldedToALimit) {
  const std::string sum_to = function_of("sum_to", "setp.eq.u32 p, x, 0; @p bra done; sub.s32 y, x, 1;" +
                                                       call_of("sum_to", "y", "y") + "add.s32 x, x, y; done:");
  EXPECT_THAT(words_after(kernel_text(call_of("sum_to", "%t", "%r1") + kStoreR1, sum_to), 5),
              ElementsAre(0, 1, 3, 6, 10));
  EXPECT_THAT(error_of(kernel_text(call_of("sum_to", "%n", "%r1") + kStoreR1, sum_to), one_warp("1000")),
              HasSubstr("calls to 'sum_to' nest more than"));
}

TEST_F(Control, AnIndirectCallReachesTheFunctionsOfATable) {
  const std::string declarations = function_of("plus", "add.s32 x, x, 100;") +
                                   function_of("twice", "add.s32 x, x, x;") + ".global .u64 table[2] = {plus, twice};";
  const std::string body =
      "and.b32 %r2, %t, 1; mov.u64 %d1, table; mad.wide.u32 %d1, %r2, 8, %d1; ld.global.u64 %d2, [%d1];";
  EXPECT_THAT(words_after(kernel_text(body + call_of("%d2", "%t", "%r1") + kStoreR1, declarations), 4),
              ElementsAre(100, 2, 102, 6));
}

TEST_F(Control, ASwitchJumpsThroughItsList) {
  const std::string body =
      "and.b32 %r2, %t, 1; cases: .branchtargets even, odd; brx.idx %r2, cases; even: add.s32 %r1, %r1, 10; odd: "
      "add.s32 %r1, %r1, 1;";
  EXPECT_THAT(words_after(kernel_text(body + kStoreR1), 2), ElementsAre(11, 1));
}

using Refusals = FrontEndTest;

TEST_F(Refusals, AnUnsupportedInstructionIsNamedIfAThreadReachesIt) {
  const std::string text = kernel_text(
      "setp.ne.u32 %p1, %n, 0;\n@%p1 cp.async.bulk.tensor.1d.shared::cluster.global [%r1], [%d1, {%r2}], [%r3];");
  EXPECT_EQ(error_of(text, one_warp("0")), "no error");
  EXPECT_THAT(error_of(text, one_warp("1")),
              AllOf(HasSubstr("k.ptx:2"),
                    HasSubstr("'cp.async.bulk.tensor.1d.shared::cluster.global' (PTX line 2) is not supported")));
  EXPECT_THAT(error_of(kernel_text("barrier.cluster.arrive;")), HasSubstr("clusters are not modelled"));
  EXPECT_THAT(
      error_of(kernel_text(call_of("malloc", "4", "%r1"), ".extern .func (.param .b32 r) malloc(.param .b32 n);")),
      HasSubstr("'malloc' has no body"));
}

TEST_F(Refusals, AProductIsRefusedOnlyIfItFeedsAnAddress) {
  const std::string product = "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r1, %r2}, {%t}, {%t}, {%n, %n};";
  EXPECT_EQ(error_of(kernel_text(product + kStoreR1)), "no error");
  EXPECT_THAT(error_of(kernel_text(product + "mad.wide.u32 %d1, %r1, 4, %data; st.global.u32 [%d1], 0;")),
              HasSubstr("mma.sync.aligned.m8n8k16"));
}

TEST_F(Refusals, ATextureReferenceIsExplained) {
  EXPECT_THAT(error_of(kernel_text("tex.1d.v4.f32.s32 {%r1, %r2, %r3, %r4}, [image, {%t}];", ".global .texref image;")),
              HasSubstr("Pass a cudaTextureObject_t"));
}

using Requests = FrontEndTest;

TEST_F(Requests, AGenericAddressGoesToTheSpaceThatEachLaneNames) {
  const KernelResult result =
      simulate(kernel_text(".shared .b32 word; cvta.shared.u64 %d1, word; setp.lt.u32 %p1, %t, 8; selp.b64 %d2, %d1, "
                           "%data, %p1; st.u32 [%d2], 1;"));
  EXPECT_EQ(traffic_of(result, Space::kShared, Operation::kStore).lanes, 8);
  EXPECT_EQ(traffic_of(result, Space::kGlobal, Operation::kStore).lanes, 24);
}

TEST_F(Requests, QualifiersBecomeCacheOperators) {
  using enum CacheOperator;
  for (const auto& [qualifiers, expected] : {std::pair{"global", kDefault},
                                             {"global.ca", kAll},
                                             {"global.cg", kGlobal},
                                             {"volatile.global", kGlobal},
                                             {"acquire.gpu.global", kGlobal},
                                             {"global.cs", kStreaming},
                                             {"global.L1::evict_first", kStreaming},
                                             {"global.cv", kVolatile},
                                             {"global.nc", kReadOnly}}) {
    const KernelResult result =
        simulate(kernel_text(std::string("ld.") + qualifiers + ".u32 %r1, [%data];" + kStoreR1));
    EXPECT_EQ(result.launch.sites[0].cache, expected) << qualifiers;
  }
}

TEST_F(Requests, AnAsynchronousCopyReadsNothingForLanesThatFillWithZeros) {
  const KernelResult result =
      simulate(kernel_text(".shared .align 16 .b8 tile[512]; mad.lo.u32 %r1, %t, 16, tile; mad.wide.u32 %d1, %t, 16, "
                           "%data; setp.ge.u32 %p1, %t, 8;"
                           "cp.async.cg.shared.global [%r1], [%d1], 16, %p1; cp.async.wait_all;"));
  EXPECT_EQ(traffic_of(result, Space::kGlobal, Operation::kAsyncCopy).sectors, 8 * 16 / 32);
}

TEST_F(Requests, TexturesAndSurfacesTakeTheirImageFromAParameter) {
  KernelOptions options = one_warp();
  options.arguments[0] = "texture:float:1024";
  const std::string fetch =
      ".shared .b32 word; tex.1d.v4.f32.s32 {%r1, %r2, %r3, %r4}, [%data, {%t}]; st.shared.b32 [word], %r1;";
  EXPECT_EQ(traffic_of(simulate(kernel_text(fetch), options), Space::kTexture, Operation::kLoad).sectors, 32 * 4 / 32);
  options.arguments[0] = "surface:float:1024";
  const std::string write = "shl.b32 %r1, %t, 2; sust.b.1d.b32.trap [%data, {%r1}], {%n};";
  EXPECT_EQ(traffic_of(simulate(kernel_text(write), options), Space::kSurface, Operation::kStore).sectors, 32 * 4 / 32);
}

// 16 rows of 32 bytes, 64 apart, as four accesses of 8 rows by 16 bytes.
TEST_F(Requests, AFragmentInGlobalMemoryIsSeveralLoads) {
  const KernelResult result = simulate(kernel_text(
      "wmma.load.a.sync.aligned.row.m16n16k16.global.f16 {%r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8}, [%data], 32;"));
  const Traffic loads = traffic_of(result, Space::kGlobal, Operation::kLoad);
  EXPECT_EQ(loads.requests, 4);
  EXPECT_EQ(loads.sectors, 4 * 8);
}

// Rows 128 bytes apart put each tile's 8 rows in the same banks; 144 bytes apart, in different ones.
TEST_F(Requests, AFragmentInSharedMemoryIsOneMatrixLoad) {
  const std::string text = kernel_text(
      ".shared .align 32 .b8 tile[4096]; wmma.load.b.sync.aligned.row.m16n16k16.shared.f16 {%r1, %r2, %r3, %r4, %r5, "
      "%r6, %r7, %r8}, [tile], %n;");
  EXPECT_EQ(traffic_of(simulate(text, one_warp("64")), Space::kShared, Operation::kMatrixLoad).shared_wavefronts,
            4 * 8);
  EXPECT_EQ(traffic_of(simulate(text, one_warp("72")), Space::kShared, Operation::kMatrixLoad).shared_wavefronts, 4);
}

// A is 64 x 16 halves and B 16 x 16, at 128 bytes a wavefront.
TEST_F(Requests, AWarpGroupReadsItsOperandsOnce) {
  KernelOptions options = one_warp();
  options.block = "128";
  const KernelResult result = simulate(
      kernel_text(".shared .align 128 .b8 tiles[4096]; mov.b64 %d1, 0; mov.b64 %d2, 128;"
                  "wgmma.mma_async.sync.aligned.m64n16k16.f16.f16.f16 {%r1, %r2, %r3, %r4}, %d1, %d2, 1, 1, 1, 0, 0;"),
      options);
  EXPECT_EQ(result.total().shared_wavefronts, (64 * 16 * 2 + 16 * 16 * 2) / 128);
  EXPECT_TRUE(result.launch.sites.at(0).warpgroup);
}

using Hints = FrontEndTest;

TEST_F(Hints, OfALoadReachItsSite) {
  const KernelResult result = simulate(kernel_text("ld.global.L1::evict_last.L2::128B.u32 %r1, [%data];" + kStoreR1));
  EXPECT_EQ(result.launch.sites.at(0).hints, (CacheHints{128, L1Priority::kEvictLast}));
  EXPECT_EQ(result.total().dram_reads, 4);
}

TEST_F(Hints, APrefetchObeysItsGuardAndMayPointAnywhere) {
  const auto fetched = [&](const std::string& prefetch) {
    return simulate(
               kernel_text("setp.lt.u32 %p1, %t, 8; mad.wide.u32 %d1, %t, 128, %data; mov.b64 %d2, -128;" + prefetch))
        .total()
        .dram_reads;
  };
  EXPECT_EQ(fetched("@%p1 prefetch.global.L2 [%d1];"), 8 * 4);
  EXPECT_EQ(fetched("@!%p1 prefetch.L1 [%d1+8192];"), 24 * 4);
  EXPECT_EQ(fetched("prefetch.global.L2 [%d2];"), 0);
  EXPECT_EQ(fetched("@%p1 cp.async.bulk.prefetch.L2.global [%d1], 128;"), 8 * 4);
  EXPECT_EQ(fetched("cp.async.bulk.prefetch.L2.global [%d2], 1024;"), 0);
}

TEST_F(Hints, ThatAreIgnoredAreNoted) {
  const KernelResult result = simulate(kernel_text(
      "createpolicy.fractional.L2::evict_last.b64 %d1, 1.0; ld.global.L2::cache_hint.u32 %r1, [%data], %d1;" +
      kStoreR1));
  EXPECT_THAT(result.launch.notes, Contains(HasSubstr("hints to the caches are ignored")));
}

using Lines = FrontEndTest;

TEST_F(Lines, CodeFromCudasHeadersIsChargedToItsCaller) {
  const KernelResult result =
      simulate(kernel_text("\n.loc 1 30 5\n.loc 1 12 3, function_name a, inlined_at 1 30 5\n.loc 2 99 1, function_name "
                           "b, inlined_at 1 12 3\n" +
                               kStoreR1,
                           ".file 1 \"mine.cu\"\n.file 2 \"/usr/local/cuda/include/device_atomic_functions.hpp\"\n"));
  EXPECT_EQ(result.launch.sites[0].file, "mine.cu");
  EXPECT_EQ(result.launch.sites[0].line, 12);
}

TEST_F(Lines, TritonNamesTheCallerInAComment) {
  const KernelResult result = simulate(kernel_text(
      "\n.loc 1 4 0\n.loc 2 263 15 // standard.py:263:15 @[ standard.py:293:36 @[ mine.py:8:44 ] ]\n" + kStoreR1,
      ".file 1 \"mine.py\"\n.file 2 \"site-packages/triton/language/standard.py\"\n"));
  EXPECT_EQ(result.launch.sites[0].line, 8);
}

TEST_F(Lines, ADebugBuildIsPointedOut) {
  std::string text = kernel_text("");
  text.insert(text.find(" .address_size"), ", debug");
  EXPECT_THAT(simulate(text).launch.notes, Contains(HasSubstr("-G debug build")));
}

}  // namespace
}  // namespace warpsim::test
