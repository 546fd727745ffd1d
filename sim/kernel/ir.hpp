// The instructions that patterns and PTX both lower to: one thread's program, with calls already inlined.
//
// A register holds 64 bits, starts at 0 and may be assigned any number of times. An instruction reads the low bits of
// each operand as its Type, and writes its result extended to 64 bits: with its sign if the type is signed, else with
// zeros. Floating-point values are their bit patterns. Integers wrap. Front ends need not optimise: constants are
// folded, copies and needless conversions removed, and whatever feeds no address or branch is pruned.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/site.hpp"
#include "sim/core/units.hpp"

namespace warpsim::ir {

/// kPred is an unsigned integer of one bit.
enum class Type : std::uint8_t { kPred, kU8, kS8, kU16, kS16, kU32, kS32, kU64, kS64, kF16, kBF16, kF32, kF64 };

constexpr bool is_float(Type type) { return type >= Type::kF16; }
constexpr bool is_signed(Type type) {
  return type == Type::kS8 || type == Type::kS16 || type == Type::kS32 || type == Type::kS64;
}
constexpr unsigned bits_of(Type type) {
  constexpr std::array<std::uint8_t, 13> kBits{1, 8, 8, 16, 16, 32, 32, 64, 64, 16, 16, 32, 64};
  return kBits[static_cast<unsigned>(type)];
}
constexpr unsigned bytes_of(Type type) { return (bits_of(type) + 7) / 8; }

enum class Register : std::uint32_t {};
enum class Label : std::uint32_t {};
/// An index in Kernel::buffers.
enum class BufferId : std::uint32_t {};

/// What differs from thread to thread. The launch's shape is known, so blockDim and gridDim are immediates.
enum class Special : std::uint8_t {
  kThreadX,
  kThreadY,
  kThreadZ,
  kBlockX,
  kBlockY,
  kBlockZ,
  kLane,
  kWarp,        ///< In the block.
  kGridThread,  ///< The thread's linear index in the grid.
  kSm,
};

struct Operand {
  enum class Kind : std::uint8_t { kImmediate, kRegister, kSpecial, kBuffer };
  Kind kind = Kind::kImmediate;
  std::uint64_t value = 0;

  Operand() = default;
  Operand(Register reg) : kind(Kind::kRegister), value(static_cast<std::uint64_t>(reg)) {}
  Operand(Special special) : kind(Kind::kSpecial), value(static_cast<std::uint64_t>(special)) {}
  /// The buffer's address in its own space. Unlike an immediate, it tells the analyses what a pointer points into.
  Operand(BufferId buffer) : kind(Kind::kBuffer), value(static_cast<std::uint64_t>(buffer)) {}

  [[nodiscard]] bool is_immediate() const { return kind == Kind::kImmediate; }
  [[nodiscard]] bool is_register() const { return kind == Kind::kRegister; }
  friend bool operator==(Operand, Operand) = default;
};

inline Operand immediate(std::uint64_t bits) {
  Operand operand;
  operand.value = bits;
  return operand;
}

/// Below, a to d are the operands in order. Unless it says otherwise, an operation has one result.
enum class Op : std::uint8_t {
  // Arithmetic on integers and floats.
  kMove,
  kConvert,  ///< From `from` to `type`. Float to integer clamps, as cvt does. To kPred: a != 0.
  kAdd,
  kSubtract,
  kMultiply,
  kMultiplyAdd,  ///< a * b + c; fused for floats.
  kDivide,       ///< An integer division by zero is an error, if the result is needed or the instruction `checked`.
  kRemainder,    ///< As C's % and fmod.
  kNegate,
  kAbsolute,
  kMinimum,  ///< Of a NaN and a number, the number.
  kMaximum,
  kCompare,  ///< a `compare` b, giving 0 or 1.
  kSelect,   ///< a ? b : c, where a is a kPred.

  // Integers only. Shift counts, bit positions and lengths are kU32.
  kMultiplyHigh,
  kCarry,   ///< The carry out of a + b + c, where c is 0 or 1.
  kBorrow,  ///< The borrow out of a - b - c.
  kAnd,
  kOr,
  kXor,
  kNot,
  kShiftLeft,   ///< Counts past the width shift everything out, as on the GPU.
  kShiftRight,  ///< Arithmetic if the type is signed.
  kPopulationCount,
  kLeadingZeros,
  kReverseBits,
  kExtractBits,   ///< bfe: c bits of a from bit b.
  kInsertBits,    ///< bfi: b, with its d bits from bit c replaced by a.
  kPermuteBytes,  ///< prmt in its default mode, with the selector c.

  // Floats only.
  kRound,  ///< To a whole number, by `rounding`.
  kSquareRoot,
  kExp2,
  kLog2,
  kSine,
  kCosine,
  kTanh,

  // Across the active lanes of the warp. `members` is the lane mask of the .sync forms.
  kShuffleIndex,  ///< (value, lane, clamp and segment mask as in shfl) -> value [, whether the lane was in range].
  kShuffleUp,
  kShuffleDown,
  kShuffleXor,
  kBallot,      ///< (predicate, members) -> the active members where it holds. Votes and activemask follow from it.
  kMatch,       ///< (value, members) -> the active members that hold the same value.
  kWarpReduce,  ///< (value, members) -> their values joined by `combine`.

  // Memory: see Access. A vector has up to 8 elements of `type`, at consecutive addresses.
  kLoad,    ///< (address) -> elements. With no results, it only counts traffic.
  kStore,   ///< (address, elements...). With no elements, it only counts traffic.
  kAtomic,  ///< (address, value [, for kCompareAndSwap the new value]) [-> old value], by `combine`.
  /// (global address, shared address, bytes to read): copies Site::width bytes, those not read being zeros.
  kAsyncCopy,
  kAsyncCommit,  ///< Closes a group of copies.
  kAsyncWait,    ///< (an immediate): waits until no more than so many groups are pending.
  /// (global address, shared address, bytes): the requests of a bulk copy, in the direction of its site. No value
  /// moves.
  kBulkCopy,
  /// (row address) -> 1, 2 or 4 registers, as ldmatrix; lanes 0 to 8 * registers - 1 name rows. With no results,
  /// every active lane names a row and no value moves.
  kMatrixLoad,
  kMatrixStore,  ///< (row address, 1, 2 or 4 registers).
  /// (image's address, 1 to 3 coordinates) -> up to 4 channels of `type`, from a texture or a surface. Coordinates are
  /// in texels, of the type `from`: kS32 or kF32. They are clamped, and values are those of the nearest texel.
  kImageLoad,
  kImageStore,  ///< The same operands. Only traffic is modelled: what is loaded from such a surface is opaque.

  // Control. Threads diverge at a guarded branch and join again at the first instruction that both sides reach.
  kLabel,
  kBranch,  ///< To `label`.
  kExit,
  kWarpBarrier,    ///< __syncwarp(): waits for lanes that are still spinning.
  kBarrier,        ///< (id, threads or 0 for the block).
  kBarrierArrive,  ///< (id, threads).
  kBarrierCount,   ///< (id, threads or 0, predicate) -> threads where it holds [, threads that arrived].
  kCheckIndex,     ///< (index, extent), as kS64: outside [0, extent) is out of bounds of the array named by `text`.
  kTrap,           ///< An error with the message `text`: a failed assert, or an instruction that is not supported.
  /// Results that are not computed (mma, clock), from operands that are not read. If one feeds an address or a branch,
  /// the kernel is refused, naming `text`. With no results, it is a way to count instructions.
  kOpaque,
};

/// A comparison is the set of outcomes that satisfy it, so C's != on floats is kNotEqual | kUnordered.
enum Comparison : std::uint8_t {
  kLess = 1,
  kEqual = 2,
  kGreater = 4,
  kUnordered = 8,
  kLessEqual = kLess | kEqual,
  kGreaterEqual = kGreater | kEqual,
  kNotEqual = kLess | kGreater,
};

/// C's casts from float to integer are kZero.
enum class Rounding : std::uint8_t { kNearest, kZero, kDown, kUp };

enum class Combine : std::uint8_t {
  kAdd,
  kMinimum,
  kMaximum,
  kAnd,
  kOr,
  kXor,
  kIncrement,  ///< atomicInc: old >= value ? 0 : old + 1.
  kDecrement,
  kExchange,
  kCompareAndSwap,
};

/// A generic address is a global one, or an offset in another space plus that space's window.
constexpr Address window_of(Space space) { return static_cast<Address>(space) << 48; }

struct Access {
  Space space = Space::kGlobal;
  /// The address is generic, and `space` and the site's are kGlobal. Sites for the other spaces are added as needed.
  bool generic = false;
  /// Index in Launch::sites. Without one, values move but no traffic counts: parameters, loads merged into another.
  std::optional<std::uint32_t> site;
  /// The only buffer that it may touch. Without one, it may touch any buffer of the space.
  std::optional<BufferId> buffer;
  std::int64_t offset = 0;  ///< Added to the first operand. Addresses are read as kU32 in shared memory, else kU64.
  bool transposed = false;  ///< For matrices.
  bool unchecked = false;   ///< It may run past its buffer, as loads that the assembler has merged do.
  /// It has no site, and touches an mbarrier. PTX lets no other instruction do so, so the values of a barrier can be
  /// followed without those of the tiles beside it in the same buffer.
  bool mbarrier = false;
};

/// Where an instruction came from, for errors. The source line is looked up in Launch::sources.
struct Origin {
  std::uint32_t file = 0;  ///< Index in Kernel::files.
  std::uint32_t line = 0, column = 0;
  friend bool operator==(Origin, Origin) = default;
};

struct Instruction {
  Op op = Op::kMove;
  Type type = Type::kU32;
  std::vector<Register> results;
  std::vector<Operand> operands;

  /// A kPred. Threads where it equals `guard_negated` skip the instruction; an access still counts as executed.
  std::optional<Operand> guard;
  bool guard_negated = false;

  Type from = Type::kU32;
  std::uint8_t compare = kEqual;  ///< Comparison bits.
  Rounding rounding = Rounding::kNearest;
  Combine combine = Combine::kAdd;
  bool saturate = false;  ///< Floats clamp to [0, 1]; integer conversions, sums and differences to the type's range.
  bool flush = false;     ///< Subnormal kF32 operands and results become zero.
  bool checked = false;   ///< An integer division whose divisor is checked even if nothing needs the result.
  Label label{};
  Access access;

  std::string text;
  Origin origin;
  /// The machine instructions that it stands for: 0 for what a compiler would fold away.
  std::uint16_t weight = 1;
};

}  // namespace warpsim::ir
