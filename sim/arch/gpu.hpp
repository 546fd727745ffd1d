// A GPU as data. Each field is the YAML key of the same path; docs/gpu-files.md explains them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/arch/cache_spec.hpp"
#include "sim/core/units.hpp"

namespace warpsim {

/// Which profiler's conventions the reports follow. The engine never reads it.
enum class Generation : std::uint8_t { kKepler, kMaxwell, kPascal, kVolta, kTuring, kAmpere, kAda, kHopper };

struct SmSpec {
  unsigned count = 1;
  unsigned per_gpc = 16;  ///< SMs that share a port of the crossbar.
  double clock_mhz = 1000;
  unsigned schedulers = 4;           ///< Warp instructions issued per cycle.
  unsigned instruction_latency = 4;  ///< Mean cycles between two instructions of one warp.
  double block_launch_cycles = 1;    ///< Between two blocks, on any SMs.
  unsigned warp_start_cycles = 0;    ///< A block's warps start in no order, within this time.
  double warp_drift = 0;             ///< A warp's misses take up to this share more or less time than the mean.
  unsigned max_warps = 64, max_blocks = 32;
  unsigned registers = 65536, max_registers_per_thread = 255;
  unsigned register_unit = 256;  ///< A warp's registers come in multiples of this, from one scheduler's share.
  /// Turns by which a ready warp goes ahead of the next younger one; far fewer while they queue for L1.
  double age_priority = 0;
  unsigned singletons = 0;  ///< SMs of the first GPC, if it has more, that take their own turns at the first wave.
};

/// How the tag stage cuts a warp before it looks for shared lines.
enum class LaneGroups : std::uint8_t {
  kWarp,         ///< Not at all.
  kByWidth,      ///< 128 bytes of words at a time: half-warps for 8-byte words, quarter-warps for 16-byte ones.
  kPairedQuads,  ///< 32 bytes of words at a time. For 4-byte words: lanes 0-3 with 8-11, 4-7 with 12-15, and so on.
  kOpenLines,    ///< In that order, lanes join the one even or odd line that is open; another line closes it.
};

/// What the profiler counts as a transaction: each distinct `bytes`-sized segment in each lane group, `weight` times.
struct TransactionRule {
  LaneGroups groups = LaneGroups::kWarp;
  unsigned bytes = kSectorBytes;
  unsigned weight = 1;
};

struct CoalescerSpec {
  TransactionRule load, store;
};

enum class GlobalLoads : std::uint8_t {
  kNeverCached,  ///< Past L1 whatever the program asks.
  kOptIn,        ///< Past L1 unless compiled with -dlcm=ca, or marked .ca.
  kCached,       ///< In L1 unless compiled with -dlcm=cg, or marked .cg.
};

/// Where __ldg goes.
enum class ReadOnlyPath : std::uint8_t { kOrdinary, kTextureCache, kL1 };

/// Where stores wait for the crossbar, and merge.
struct WriteBufferSpec {
  unsigned lines = 0;  ///< Needs an L1 that allocates on a write.
  unsigned hold_cycles = 0;
  unsigned commit_cycles = 0;  ///< After a write has left, another store to its line counts as a miss for this long.
};

/// `write` and `write_allocate` apply to global stores.
struct L1Spec : CacheSpec {
  bool holds_shared = false;   ///< Whether `size` includes shared memory, so that the carve-out is taken from it.
  std::uint64_t reserved = 0;  ///< Bytes of `size` that never hold cached lines.
  GlobalLoads global_loads = GlobalLoads::kCached;
  ReadOnlyPath read_only = ReadOnlyPath::kL1;
  bool caches_local = true;
  bool keeps_local = false;  ///< Local lines outlive their launch, so the profiler's replays find them.
  WritePolicy local_write = WritePolicy::kThrough;
  WriteBufferSpec write_buffer;
  unsigned lines_per_cycle = 1;  ///< Tag look-ups.
};

/// How the driver picks a carve-out when the program states no preference.
enum class CarveoutChoice : std::uint8_t {
  kLargest,    ///< The most shared memory.
  kOccupancy,  ///< The least that does not lower occupancy, with the room that SharedSpec says to spare.
};

struct SharedSpec {
  std::vector<std::uint64_t> carveouts;  ///< The sizes that shared memory can have, rising.
  CarveoutChoice choice = CarveoutChoice::kOccupancy;
  /// For each carve-out, the most that the resident blocks may need before the driver takes the next. Empty: all of it.
  std::vector<std::uint64_t> fill_limits;
  std::uint64_t max_per_block = 48 * kKiB;
  std::uint64_t reserved_per_block = 0;
  unsigned allocation_unit = 256;
  unsigned bank_bytes = 4;    ///< Consecutive bytes in one bank: Kepler's 4- or 8-byte mode.
  unsigned bank_width = 4;    ///< Bytes that a bank delivers in one wavefront: 8 on Kepler in either mode.
  bool paired_loads = false;  ///< Wide loads take half the wavefronts when neighbouring lanes share addresses.
  unsigned latency = 30;
  /// The driver leaves room for more blocks than can be resident, up to this size. Unused with `fill_limits`.
  std::uint64_t spare_up_to = 0;
};

/// The cache fields matter only if `separate`; otherwise textures go through L1.
struct TextureSpec : CacheSpec {
  bool separate = false;
  unsigned units = 1;        ///< Separate caches of `size` in one SM, each serving every `units`-th warp.
  unsigned block_gobs = 16;  ///< 8-row GOBs stacked in one block of the block-linear layout.
};

inline constexpr unsigned kMostSlices = 1024;

/// `size` is the total over all slices and partitions.
struct L2Spec : CacheSpec {
  unsigned slices = 1;
  unsigned partitions = 1;
  unsigned partition_granule = 4096;  ///< Consecutive bytes with the same home partition.
  /// Reads of just the same sectors from one GPC become one look-up, up to this many, if they are at most
  /// `merge_cycles` apart while the line is being filled, or `merge_hit_cycles` apart later.
  unsigned merged_reads = 1, merge_cycles = 0, merge_hit_cycles = 96;
  bool writes_always_hit = false;  ///< Otherwise a write counts as a hit only if its tag was there.
  /// Not the kernel's: sectors that every launch looks up, and dirty ones that a launch which fills L2 pushes out.
  unsigned background_sectors = 0, background_dirty_sectors = 0;
  double write_cycles = 1, atomic_cycles = 1;  ///< A slice's least time for a write packet, and for an atomic's sector.
  double bytes_per_cycle = 32;                 ///< For each slice, per SM cycle.
  /// Background look-ups for each slice that each SM has used: the memory barriers that end a launch.
  unsigned barrier_sectors = 0;
};

struct DramSpec {
  double bandwidth_gbs = 100;  ///< Peak, in 10^9 bytes a second.
  double ecc_overhead = 0;     ///< Extra traffic for check bits kept in the same memory, as a share of the data.
  unsigned latency = 500;      ///< SM cycles from a load to its data.
};

/// A unit's factor is the time that it takes over the time that its peak rate would allow.
struct TimeSpec {
  bool fitted = false;
  double launch_ns = 3000;
  double dram = 1.2, l2 = 1.3, l1 = 1.1, atomics = 1, issue = 1.2, host_link = 1.25, latency = 1;
};

struct Gpu {
  std::string name;     ///< As given to --gpu: `h100`.
  std::string product;  ///< As profilers print it: `NVIDIA H100 80GB HBM3`.
  Generation generation = Generation::kHopper;
  unsigned compute_capability = 90;  ///< Major times ten plus minor.

  SmSpec sm;
  CoalescerSpec coalescer;
  L1Spec l1;
  SharedSpec shared;
  TextureSpec texture;
  CacheSpec constant;
  L2Spec l2;
  DramSpec dram;
  DramSpec system;  ///< Host memory, over the host link.
  TimeSpec time;
};

}  // namespace warpsim
