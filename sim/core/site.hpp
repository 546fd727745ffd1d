// A site is one memory instruction of a kernel: everything about its requests that does not change as it runs.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpsim {

/// The logical space. Pinned host memory is global; its allocation says where it lives.
enum class Space : std::uint8_t { kGlobal, kLocal, kShared, kConstant, kTexture, kSurface };

/// Textures and surfaces lie in global memory.
constexpr Space address_space(Space space) { return space >= Space::kTexture ? Space::kGlobal : space; }

enum class Operation : std::uint8_t {
  kLoad,
  kStore,
  kAtomic,       ///< Read-modify-write whose old value returns to the thread.
  kReduction,    ///< The same with the result unused.
  kIncrement,    ///< Shared reduction by 1, which the hardware applies once per address with the count of its lanes.
  kAsyncCopy,    ///< cp.async: a global read and a shared write. The site's space is global.
  kMatrixLoad,   ///< ldmatrix, or wgmma's operand reads: shared, each active lane naming one 16-byte row.
  kMatrixStore,  ///< stmatrix.
};

/// PTX's cache operators.
enum class CacheOperator : std::uint8_t {
  kDefault,    ///< None written: the GPU's default, or --dlcm.
  kAll,        ///< .ca
  kGlobal,     ///< .cg, and volatile or scoped accesses: past L1.
  kStreaming,  ///< .cs, .lu, L1::evict_first, L1::no_allocate.
  kVolatile,   ///< .cv, .wt
  kReadOnly,   ///< .nc, __ldg
  /// cp.async.bulk: a global load, store or reduction by the tensor memory accelerator, which does not use L1.
  /// bulk_copy.hpp says what its requests are.
  kBulk,
};

inline constexpr unsigned kBulkUnitBytes = 16;

enum class L1Priority : std::uint8_t {
  kNormal,      ///< As the cache operator says.
  kEvictLast,   ///< The line is kept like one that has hit.
  kNoAllocate,  ///< A line that is not there is not brought in.
};

/// What a read of global memory asks of the caches besides its operator.
struct CacheHints {
  std::uint16_t l2_fetch = 0;  ///< The bytes that a miss in L2 fetches: 128, 256, or 0 for the GPU's own.
  L1Priority l1 = L1Priority::kNormal;
  bool prefetch = false;  ///< A load that only brings its whole lines into L2, and returns nothing.

  friend bool operator==(const CacheHints&, const CacheHints&) = default;
};

struct Site {
  Space space = Space::kGlobal;
  Operation op = Operation::kLoad;
  CacheOperator cache = CacheOperator::kDefault;
  std::uint8_t width = 4;  ///< Bytes per lane: 1, 2, 4, 8, 16 or 32.

  std::string file;          ///< Empty when unknown.
  std::uint32_t line = 0;    ///< 0 when unknown.
  std::string text;          ///< The access as written (`in[y][x]`), or its instruction (`LDG.E.64`).
  std::uint64_t pc = 0;      ///< Offset in the machine code, for traces.
  bool spill = false;        ///< Local traffic that saves or restores a register, placed by estimate.
  bool placeholder = false;  ///< Its address, or a branch leading to it, depended on contents that nobody supplied.
  bool unread = false;       ///< A store whose data no request of the launch reads. Saying so only saves time.
  bool warpgroup = false;    ///< A matrix load that wgmma makes for itself, and that is no instruction of its own.
  CacheHints hints;          ///< Only for one that reads_global().

  [[nodiscard]] bool reads_global() const {
    return space == Space::kGlobal && (op == Operation::kLoad || op == Operation::kAsyncCopy);
  }
  /// Whether its hints are ones that an instruction can give.
  [[nodiscard]] bool has_valid_hints() const {
    const bool sized = hints.l2_fetch == 0 || hints.l2_fetch == 128 || hints.l2_fetch == 256;
    return hints == CacheHints{} || (reads_global() && sized && (!hints.prefetch || op == Operation::kLoad));
  }
  [[nodiscard]] bool bulk() const { return cache == CacheOperator::kBulk; }
  /// How many L1 counts for each of its requests: a local access makes one for each word.
  [[nodiscard]] unsigned tag_requests() const { return space == Space::kLocal ? (width + 3U) / 4 : 1; }
  /// Whether it is an access that a bulk copy can make.
  [[nodiscard]] bool may_be_bulk() const {
    return space == Space::kGlobal && width == kBulkUnitBytes &&
           (op == Operation::kLoad || op == Operation::kStore || op == Operation::kReduction);
  }
};

/// Lower-case names, as reports and the text trace print them.
std::string_view name_of(Space space);
std::string_view name_of(Operation op);
/// The PTX suffix without its dot; empty for kDefault.
std::string_view name_of(CacheOperator cache);
/// The same without its level.
std::string_view name_of(L1Priority priority);

}  // namespace warpsim
