// How `warpsim record` and the libraries that it injects (tools/cupti_trace) talk: environment variables one way,
// and files in a capture folder the other. Both sides come from one build, so none of this is a stored format.
//
//   state         what all processes share: launches seen, bytes captured
//   N.launch      `key value` lines about selected launch N; it appears once the launch is complete
//   N.records     its Record stream, in the order of arrival
//   *.cubin       the machine code that a launch names
//   problems      a line for each thing that went wrong: a problem's word below, then the detail. It starts as an
//                 empty line, so that it owns a block when the disk fills
//
// nvcc compiles this header for the device too.
#pragma once

#include <cstdint>

namespace warpsim::record {

inline constexpr const char* kFolderVariable = "WARPSIM_CAPTURE_FOLDER";
inline constexpr const char* kKernelVariable = "WARPSIM_CAPTURE_KERNEL";
inline constexpr const char* kSkipVariable = "WARPSIM_CAPTURE_SKIP";
inline constexpr const char* kCountVariable = "WARPSIM_CAPTURE_COUNT";
inline constexpr const char* kBytesVariable = "WARPSIM_CAPTURE_BYTES";
inline constexpr const char* kColdVariable = "WARPSIM_CAPTURE_COLD";

inline constexpr const char* kProblemsFile = "problems";
inline constexpr const char* kNoGpu = "no-gpu";
inline constexpr const char* kNoPermission = "no-permission";
inline constexpr const char* kTooOld = "too-old";
inline constexpr const char* kCannotLoad = "cannot-load";
inline constexpr const char* kOverSize = "over-size";
inline constexpr const char* kCannotWrite = "cannot-write";
inline constexpr const char* kUnrecordedLaunch = "unrecorded-launch";
inline constexpr const char* kKernelFailed = "kernel-failed";
inline constexpr const char* kCountersFailed = "counters-failed";
inline constexpr const char* kAddressesFailed = "addresses-failed";

/// The patch point that made a record.
enum class Event : std::uint8_t { kBlockStart, kGlobal, kShared, kLocal, kMatrix, kBulk, kCopy, kCopyWait, kBarrier };

inline constexpr std::uint8_t kReads = 1, kWrites = 2;

/// One instruction of one warp. In a file, `strided` ones are followed by a 64-bit base and stride, and the others by
/// a 64-bit address for each active lane. A copy is two records: its shared side, then its global one. A bulk
/// copy is a record for each request of its BulkCopy.
struct Record {
  std::uint64_t pc;
  std::uint64_t block;
  std::uint32_t mask;
  std::uint16_t sm;
  std::uint8_t warp;
  Event event;
  std::uint8_t width;  ///< Bytes for each lane; for kMatrix, the count of matrices.
  std::uint8_t direction;
  std::uint8_t strided;
  std::uint8_t unused[5];
};

constexpr bool has_addresses(Event event) { return event >= Event::kGlobal && event <= Event::kCopy; }

}  // namespace warpsim::record
