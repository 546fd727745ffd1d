// The operations that the executor runs. They are fewer and plainer than the IR's: integers are all 64 bits wide,
// and an access is split into the request that the engine sees and the reads and writes that move its values.
#pragma once

#include <cstdint>

namespace warpsim::ir {

enum class Code : std::uint8_t {
  // Pure: the result follows from the inputs, so it may be computed anywhere after them.
  kConstant,
  kSpecial,  ///< The Special in the sum's constant.
  kMove,
  kSum,  ///< The sum, extended as `type`.
  // These read their operands as signed, unless `type` is kU64.
  kMultiply,
  kDivide,
  kRemainder,
  kMinimum,
  kMaximum,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  kCompare,
  kSelect,
  kEvaluate,  ///< The IR instruction itself, a lane at a time.

  // Values that belong to their place. The sum is the address.
  kPhi,
  kKeep,  ///< A copy.
  kRead,
  kAtomic,
  kShuffle,  ///< (value, source lane).
  kBallot,
  kMatch,
  kWarpReduce,
  kBarrierCount,  ///< (id, 0 for the threads that voted yes or 1 for all).
  kOpaque,

  // Effects.
  kWrite,
  kCheckAddress,
  kRequest,
  kCopyRequest,   ///< (shared address, whether the lane reads).
  kBulkRequest,   ///< (bytes, shared address): a run of requests for each lane.
  kImageRequest,  ///< (fixed-point coordinates...).
  kCheckIndex,
  kCheckDivisor,
  kTrap,
  kEndless,      ///< The way into a loop with no way out.
  kBarrier,      ///< (id, threads).
  kBarrierVote,  ///< (id, predicate).

  // Effects on order and timing alone. They stay where their block does, but keep no block alive.
  kConverge,  ///< Waits for spinning lanes: for ever if the sum is 1, else until they seem to be waiting in turn.
  kWait,      ///< For outstanding loads, one time in the sum's constant.
  kAsyncCommit,
  kAsyncWait,
  kCounter,  ///< Describes its loop, and is not run: see counters.hpp.

  // The last of a block.
  kBranch,  ///< To the first successor where operand 0 `compare` operand 1.
  kJump,
  kRepeat,  ///< The one back edge of a loop.
  kExit,    ///< The sum is 1 for a return, and 0 for running off the end.
};

constexpr bool is_pure(Code code) { return code < Code::kPhi; }
constexpr bool has_result(Code code) { return code < Code::kWrite; }
constexpr bool is_request(Code code) { return code >= Code::kRequest && code <= Code::kImageRequest; }
constexpr bool is_passive(Code code) { return code >= Code::kConverge && code <= Code::kCounter; }

}  // namespace warpsim::ir
