#include "sim/trace/opcode.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <span>
#include <string>

#include "sim/core/quantity.hpp"
#include "sim/core/text.hpp"

namespace warpsim::trace {
namespace {

using Modifiers = std::span<const std::string_view>;

struct AccessOpcodes {
  std::string_view names;
  std::optional<Space> space;  ///< None for generic addresses.
  Operation op;
};

// Kepler has no shared atomics: it locks with LDSLK and unlocks with STSCUL.
constexpr std::array<AccessOpcodes, 17> kAccessOpcodes = {{
    {"LDG LDU", Space::kGlobal, Operation::kLoad},
    {"STG", Space::kGlobal, Operation::kStore},
    {"ATOMG", Space::kGlobal, Operation::kAtomic},
    {"REDG", Space::kGlobal, Operation::kReduction},
    {"LDGSTS", Space::kGlobal, Operation::kAsyncCopy},
    {"LDL", Space::kLocal, Operation::kLoad},
    {"STL", Space::kLocal, Operation::kStore},
    {"LDS LDSLK", Space::kShared, Operation::kLoad},
    {"STS STSCUL STSUL", Space::kShared, Operation::kStore},
    {"ATOMS", Space::kShared, Operation::kAtomic},
    {"LDSM", Space::kShared, Operation::kMatrixLoad},
    {"STSM", Space::kShared, Operation::kMatrixStore},
    {"LDC", Space::kConstant, Operation::kLoad},
    {"LD LDLK", std::nullopt, Operation::kLoad},
    {"ST STCUL STUL", std::nullopt, Operation::kStore},
    {"ATOM", std::nullopt, Operation::kAtomic},
    {"RED", std::nullopt, Operation::kReduction},
}};

constexpr std::string_view kUnaddressedOpcodes =
    "TEX TEXS TLD TLDS TLD4 TLD4S TXD TMML TXA SULD SUST SUATOM SURED SULDGA SUSTGA "
    "UTMALDG UTMASTG UTMAPF UTMAREDG UBLKCP UBLKPF UBLKRED HGMMA IGMMA QGMMA BGMMA "
    "UTCHMMA UTCIMMA UTCOMMA UTCQMMA UTCCP STAS REDAS LDGMC SYNCS ARRIVES CCTL CCTLL CCTLT";

// The uniform loads (ULDC, LDCU) read a parameter, as a constant operand of any instruction does.
constexpr std::string_view kComputeOpcodes =
    // Floating point and tensor cores
    "FADD FADD2 FADD32I FCHK FCMP FFMA FFMA2 FFMA32I FHADD FHFMA FMNMX FMNMX3 FMUL FMUL2 FMUL32I FSEL FSET FSETP FSWZ "
    "FSWZADD MUFU RRO DADD DFMA DMNMX DMUL DSET DSETP HADD2 HADD2_32I HFMA2 HFMA2_32I HMNMX2 HMUL2 HMUL2_32I HSET2 "
    "HSETP2 BMMA DMMA HMMA IMMA OMMA QMMA MOVM "
    // Integer and video
    "BFE BFI BMSK BREV FLO IABS IADD IADD3 IADD32I ICMP IDP IDP4A IMAD IMAD32I IMADSP IMNMX IMUL IMUL32I ISAD ISCADD "
    "ISCADD32I ISET ISETP ISUB LEA LOP LOP3 LOP32I POPC SHF SHL SHR XMAD VABSDIFF VABSDIFF4 VADD VHMNMX VIADD "
    "VIADDMNMX VIMNMX VIMNMX3 VMAD VMNMX VSET VSETP VSHL VSHR "
    // Conversion, movement and predicates
    "F2F F2FP F2I F2IP FRND I2F I2FP I2I I2IP MOV MOV32I PRMT SEL SGXT SHFL CSET CSETP P2R PLOP3 PSET PSETP R2P "
    // The uniform datapath
    "CREDUX CS2UR LDCU R2UR REDUX S2UR UBMSK UBREV UCLEA UF2F UF2FP UF2I UF2IP UFADD UFFMA UFLO UFMNMX UFMUL UFRND "
    "UFSEL UFSET UFSETP UI2F UI2FP UI2I UI2IP UIABS UIADD3 UIMAD UIMNMX UISETP ULDC ULEA ULEPC ULOP ULOP3 ULOP32I "
    "UMOV UP2UR UPLOP3 UPOPC UPRMT UPSETP UR2UP USEL USETMAXREG USETSHMSZ USGXT USHF USHL USHR UVIADD UVIMNMX "
    "UVIRTCOUNT VOTEU "
    // Control
    "ACQBULK ACQSHMINIT BMOV BRA BREAK BRK BRX BRXU BSSY BSYNC CAL CALL CGAERRBAR CONT ELECT ENDCOLLECTIVE JCAL JMP "
    "JMX JMXU LONGJMP NANOSLEEP PBK PCNT PEXIT PLONGJMP PREEXIT PRET RET RPCMOV RTT SSY SYNC WARPSYNC YIELD "
    // Ordering, special registers and address arithmetic
    "B2R CS2R ERRBAR FENCE GETCRSPTR GETLMEMBASE LDGDEPBAR LEPC MATCH MEMBAR NOP PMTRIG QSPC R2B S2R SETCRSPTR "
    "SETCTAID SETLMEMBASE SUBFM SUCLAMP SUEAU SUQUERY TEXDEPBAR TXQ UCGABAR_ARV UCGABAR_WAIT UTMACCTL UTMACMDFLUSH "
    "VOTE WARPGROUP WARPGROUPSET";

bool listed(std::string_view name, std::string_view list) {
  for (std::size_t at = 0; !name.empty() && (at = list.find(name, at)) != std::string_view::npos; ++at) {
    const std::size_t end = at + name.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

bool has_any(Modifiers modifiers, std::string_view list) {
  return std::ranges::any_of(modifiers, [&](std::string_view modifier) { return listed(modifier, list); });
}

/// The bytes that a modifier such as `64`, `S16`, `F64` or `BF16x2` names.
std::optional<unsigned> bytes_named(std::string_view modifier) {
  if (modifier.starts_with("BF")) modifier.remove_prefix(1);
  if (modifier.find_first_of("USF") == 0) modifier.remove_prefix(1);
  const std::size_t times = modifier.find('x');
  const std::optional<std::uint64_t> bits = parse_unsigned(modifier.substr(0, times));
  const std::optional<std::uint64_t> count =
      times == std::string_view::npos ? 1 : parse_unsigned(modifier.substr(times + 1));
  if (!bits || !count || *bits < 8 || *bits * *count > 256 || !std::has_single_bit(*bits * *count)) return std::nullopt;
  return static_cast<unsigned>(*bits * *count / 8);
}

std::uint8_t width_of(Modifiers modifiers) {
  for (const std::string_view modifier : modifiers) {
    if (const std::optional<unsigned> bytes = bytes_named(modifier); bytes > 0U)
      return static_cast<std::uint8_t>(*bytes);
  }
  return 4;
}

/// Up to Pascal the modifiers are PTX's operators. From Volta they name a scope and an eviction priority, and `.SYS`
/// without `.STRONG` is the default.
CacheOperator cache_operator_of(Modifiers modifiers) {
  const bool strong = has_any(modifiers, "STRONG");
  if (has_any(modifiers, "CONSTANT CI CT")) return CacheOperator::kReadOnly;
  if (has_any(modifiers, "CV WT MMIO")) return CacheOperator::kVolatile;
  if (has_any(modifiers, "CG BYPASS") || (strong && has_any(modifiers, "GPU SYS"))) return CacheOperator::kGlobal;
  if (has_any(modifiers, "CS EF LU NA")) return CacheOperator::kStreaming;
  return strong || has_any(modifiers, "CA") ? CacheOperator::kAll : CacheOperator::kDefault;
}

CacheHints hints_of(Modifiers modifiers) {
  CacheHints hints;
  if (has_any(modifiers, "LTC128B")) hints.l2_fetch = 128;
  if (has_any(modifiers, "LTC256B")) hints.l2_fetch = 256;
  if (has_any(modifiers, "EL")) hints.l1 = L1Priority::kEvictLast;
  if (has_any(modifiers, "NA LU")) hints.l1 = L1Priority::kNoAllocate;
  return hints;
}

Opcode decode_access(const AccessOpcodes& access, Modifiers modifiers) {
  Opcode opcode{Opcode::Kind::kAccess, access.space.value_or(Space::kGlobal), !access.space, access.op};
  opcode.width = width_of(modifiers);
  const bool atomic = access.op == Operation::kAtomic || access.op == Operation::kReduction;
  if (!atomic && (opcode.space == Space::kGlobal || opcode.space == Space::kLocal)) {
    opcode.cache = cache_operator_of(modifiers);
  }
  if (access.op == Operation::kLoad || access.op == Operation::kAsyncCopy) opcode.hints = hints_of(modifiers);
  if (access.op == Operation::kAsyncCopy && opcode.cache == CacheOperator::kDefault) opcode.cache = CacheOperator::kAll;
  if (opcode.space == Space::kShared && has_any(modifiers, "POPC")) opcode.op = Operation::kIncrement;
  if (access.op == Operation::kMatrixLoad || access.op == Operation::kMatrixStore) {
    opcode.width = 16;
    opcode.lanes = first_lanes(has_any(modifiers, "4") ? 32 : has_any(modifiers, "2") ? 16 : 8);
  }
  return opcode;
}

Opcode::Kind kind_of_other(std::string_view name, Modifiers modifiers) {
  // Traces give neither a barrier's number nor its count, so an arrival that does not wait cannot be matched to one.
  if (name == "BAR") return has_any(modifiers, "ARV") ? Opcode::Kind::kCompute : Opcode::Kind::kBarrier;
  if (name == "DEPBAR") return Opcode::Kind::kCopyWait;
  if (listed(name, "EXIT KILL KIL BPT")) return Opcode::Kind::kExit;
  if (listed(name, "REPLAY_START REPLAY_END")) return Opcode::Kind::kMarker;
  if (listed(name, kUnaddressedOpcodes)) return Opcode::Kind::kUnaddressed;
  return listed(name, kComputeOpcodes) ? Opcode::Kind::kCompute : Opcode::Kind::kUnknown;
}

}  // namespace

Opcode decode_opcode(std::string_view text, unsigned binary_version) {
  const std::vector<std::string_view> parts = split(text, '.');
  const std::string_view name = parts.front();
  const Modifiers modifiers = Modifiers(parts).subspan(1);
  for (const AccessOpcodes& access : kAccessOpcodes) {
    if (!listed(name, access.names)) continue;
    Opcode opcode = decode_access(access, modifiers);
    // Kepler's ordinary global load is LD; its LDG goes through the texture cache.
    if (name == "LDG" && binary_version > 0 && binary_version < 50) opcode.cache = CacheOperator::kReadOnly;
    return opcode;
  }
  return {kind_of_other(name, modifiers)};
}

}  // namespace warpsim::trace
