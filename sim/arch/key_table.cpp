#include "sim/arch/key_table.hpp"

#include <initializer_list>

namespace warpsim::arch {
namespace {

constexpr std::string_view kWritePolicies = "through back evict";
constexpr Range<unsigned> kSectorCounts = {0, 1U << 26};
constexpr Range<unsigned> kLatencies = {1, 100'000};

/// Appends keys under one heading of the file.
void add_section(std::vector<Key>& keys, const std::string& heading, std::initializer_list<Key> section) {
  for (Key key : section) {
    key.path.insert(0, heading + '.');
    keys.push_back(std::move(key));
  }
}

// The tables read best with one key on each line.
// clang-format off

void add_sm(std::vector<Key>& keys, SmSpec& sm) {
  add_section(keys, "sm", {
    count_key("count", sm.count, {1, 1024}, "Streaming multiprocessors"),
    count_key("per_gpc", sm.per_gpc, {1, 1024}, "SMs that share a port of the crossbar"),
    count_key("singletons", sm.singletons, {0, 1024}, "SMs of the first GPC, if it has more, that take their own turns at the first wave"),
    real_key("clock_mhz", sm.clock_mhz, {1, 100'000}, "SM clock under load"),
    count_key("schedulers", sm.schedulers, {1, 16}, "Warp schedulers, each with its share of the registers"),
    count_key("instruction_latency", sm.instruction_latency, {1, 100}, "Mean cycles between one warp's instructions"),
    real_key("block_launch_cycles", sm.block_launch_cycles, {0, 1000}, "Cycles between two blocks, on any SMs"),
    count_key("warp_start_cycles", sm.warp_start_cycles, {0, 1000}, "A block's warps start at random within this time"),
    real_key("warp_drift", sm.warp_drift, {0, 0.4}, "Share by which one warp's misses are steadily slower or faster"),
    real_key("age_priority", sm.age_priority, {0, 16}, "Turns by which a ready warp goes ahead of the next younger one; far fewer while they queue for L1"),
    count_key("max_warps", sm.max_warps, {1, 256}, "Resident warps in one SM"),
    count_key("max_blocks", sm.max_blocks, {1, 64}, "Resident blocks in one SM"),
    count_key("registers", sm.registers, {32, 1U << 24}, "32-bit registers in one SM"),
    count_key("max_registers_per_thread", sm.max_registers_per_thread, {1, 1024}, "The compiler spills beyond this"),
    granule_key("register_unit", sm.register_unit, {1, 4096}, "A warp's registers come in multiples of this"),
  });
}

void add_transactions(std::vector<Key>& keys, const std::string& heading, TransactionRule& rule) {
  add_section(keys, heading, {
    choice_key("groups", rule.groups, "warp by_width paired_quads open_lines", "Lanes that coalesce together"),
    granule_key("bytes", rule.bytes, {32, 128}, "Each distinct segment of this size in a group is a transaction"),
    count_key("weight", rule.weight, {1, 16}, "How many times the profiler counts each transaction"),
  });
}

void add_cache(std::vector<Key>& keys, const std::string& heading, CacheSpec& cache, Range<std::uint64_t> sizes) {
  add_section(keys, heading, {
    size_key("size", cache.size, sizes, "Capacity"),
    granule_key("line", cache.line, {32, 128}, "Bytes under one tag"),
    granule_key("sector", cache.sector, {32, 128}, "Bytes under one valid bit, and the unit of look-ups"),
    granule_key("fetch", cache.fetch, {32, 128}, "Bytes that a read miss brings in"),
    count_key("ways", cache.ways, {1, 1024}, "Lines in a set"),
    choice_key("hash", cache.hash, "modulo xor_fold spread scatter prime hopper shuffled", "How a line's address picks its set"),
    choice_key("replacement", cache.replacement, "lru fifo pseudo_lru random fresh_first", "Which line of a full set goes"),
    count_key("victim_window", cache.victim_window, {1, 1024}, "LRU and FIFO evict any of this many oldest lines"),
    choice_key("write", cache.write, kWritePolicies, "What a store does to its line"),
    flag_key("write_allocate", cache.write_allocate, "Whether a store that misses takes a line"),
    count_key("latency", cache.latency, kLatencies, "SM cycles from a load to its data, on a hit"),
  });
}

void add_l1(std::vector<Key>& keys, L1Spec& l1) {
  add_cache(keys, "l1", l1, {32, 64 * kMiB});
  add_section(keys, "l1", {
    count_key("reread_ways", l1.reread_ways, {0, 1024}, "With fresh_first: the most lines of a set that hits protect"),
    flag_key("pooled", l1.pooled, "Whether the tags cover all of l1.size, and any set can take any free line"),
    flag_key("holds_shared", l1.holds_shared, "Whether shared memory is carved out of l1.size"),
    size_key("reserved", l1.reserved, {0, 64 * kMiB}, "Bytes of l1.size that never hold cached lines"),
    choice_key("global_loads", l1.global_loads, "never_cached opt_in cached", "Whether global loads stay in L1"),
    choice_key("read_only", l1.read_only, "ordinary texture_cache l1", "The path of __ldg"),
    flag_key("caches_local", l1.caches_local, "Whether local memory stays in L1"),
    flag_key("keeps_local", l1.keeps_local, "Whether local lines are still there when a launch is replayed"),
    choice_key("local_write", l1.local_write, kWritePolicies, "What a local store does to its line"),
    count_key("write_buffer.lines", l1.write_buffer.lines, {0, 256}, "Lines in which stores can merge before L2"),
    count_key("write_buffer.hold_cycles", l1.write_buffer.hold_cycles, {0, 1000}, "How long a store waits for another"),
    count_key("write_buffer.commit_cycles", l1.write_buffer.commit_cycles, {0, 1000}, "How long its line is then busy"),
    count_key("lines_per_cycle", l1.lines_per_cycle, {1, 32}, "Tag look-ups in one cycle"),
  });
}

void add_shared(std::vector<Key>& keys, SharedSpec& shared) {
  add_section(keys, "shared", {
    sizes_key("carveouts", shared.carveouts, kMiB, "The sizes that an SM's shared memory can have"),
    choice_key("choice", shared.choice, "largest occupancy", "The driver's carve-out when the program asks for none"),
    size_key("spare_up_to", shared.spare_up_to, {0, kMiB}, "The driver leaves room for more blocks, up to this size"),
    sizes_key("fill_limits", shared.fill_limits, kMiB, "Instead: how full each carve-out gets before it takes the next"),
    size_key("max_per_block", shared.max_per_block, {0, kMiB}, "The most that one block may use"),
    size_key("reserved_per_block", shared.reserved_per_block, {0, kMiB}, "What the driver adds to each block"),
    granule_key("allocation_unit", shared.allocation_unit, {1, 4096}, "A block's share is a multiple of this"),
    granule_key("bank_bytes", shared.bank_bytes, {4, 8}, "Consecutive bytes in one bank: Kepler's 4- or 8-byte mode"),
    granule_key("bank_width", shared.bank_width, {4, 8}, "Bytes that a bank delivers in one wavefront"),
    flag_key("paired_loads", shared.paired_loads, "Whether wide loads halve when neighbouring lanes share addresses"),
    count_key("latency", shared.latency, kLatencies, "SM cycles from a load to its data"),
  });
}

void add_texture(std::vector<Key>& keys, TextureSpec& texture) {
  add_section(keys, "texture", {
    flag_key("separate", texture.separate, "Whether textures have their own cache; if not, they go through L1"),
    count_key("units", texture.units, {1, 16}, "Separate texture caches in one SM"),
    granule_key("block_gobs", texture.block_gobs, {1, 32}, "8-row GOBs in one block of the block-linear layout"),
  });
  add_cache(keys, "texture", texture, {0, 64 * kMiB});
}

void add_l2(std::vector<Key>& keys, L2Spec& l2) {
  add_cache(keys, "l2", l2, {32, 2 * kGiB});
  add_section(keys, "l2", {
    count_key("slices", l2.slices, {1, kMostSlices}, "Independent banks, over all partitions"),
    count_key("partitions", l2.partitions, {1, 8}, "Parts of L2 that each keep copies for their own SMs"),
    granule_key("partition_granule", l2.partition_granule, {128, 1U << 24}, "Consecutive bytes with one home partition"),
    count_key("dirty_ways", l2.dirty_ways, {0, 1024}, "Lines of a set that may be dirty"),
    count_key("partial_ways", l2.partial_ways, {0, 1024}, "Lines of a set that may be partly written"),
    count_key("merged_reads", l2.merged_reads, {1, 4}, "Reads from one GPC that one look-up can serve"),
    count_key("merge_cycles", l2.merge_cycles, {0, 1000}, "How far apart those reads may be while the line is filled"),
    count_key("merge_hit_cycles", l2.merge_hit_cycles, {0, 1000}, "How far apart they may be once it is there"),
    flag_key("writes_always_hit", l2.writes_always_hit, "Whether a write counts as a hit even if its tag was absent"),
    count_key("background_sectors", l2.background_sectors, kSectorCounts, "Look-ups of a launch that are not the kernel's"),
    count_key("barrier_sectors", l2.barrier_sectors, {0, 16}, "More of them, for each slice that each SM has used"),
    count_key("background_dirty_sectors", l2.background_dirty_sectors, kSectorCounts, "Dirty sectors that a launch finds"),
    real_key("write_cycles", l2.write_cycles, {0.1, 1000}, "A slice's least time for one write packet"),
    real_key("atomic_cycles", l2.atomic_cycles, {0.1, 1000}, "A slice's time for one sector of an atomic"),
    real_key("bytes_per_cycle", l2.bytes_per_cycle, {0.1, 4096}, "Bandwidth of one slice, per SM cycle"),
  });
}

void add_memory(std::vector<Key>& keys, const std::string& heading, DramSpec& memory) {
  add_section(keys, heading, {
    real_key("bandwidth_gbs", memory.bandwidth_gbs, {0.1, 100'000}, "Peak, in 10^9 bytes a second"),
    count_key("latency", memory.latency, kLatencies, "SM cycles from a load to its data"),
  });
}

void add_time(std::vector<Key>& keys, TimeSpec& time) {
  constexpr Range<double> kFactors = {0.01, 100};
  add_section(keys, "time", {
    flag_key("fitted", time.fitted, "Whether these come from measurements of this GPU"),
    real_key("launch_ns", time.launch_ns, {0, 1'000'000}, "The duration of an empty kernel"),
    real_key("dram", time.dram, kFactors, "DRAM's time, over what its peak bandwidth allows"),
    real_key("l2", time.l2, kFactors, "The same for the L2 slices"),
    real_key("l1", time.l1, kFactors, "The same for L1's and shared memory's wavefronts"),
    real_key("atomics", time.atomics, kFactors, "The same for the slice with the most atomics"),
    real_key("issue", time.issue, kFactors, "The same for the warp schedulers"),
    real_key("host_link", time.host_link, kFactors, "The same for the link to system memory"),
    real_key("latency", time.latency, kFactors, "The same for warps that wait for their own loads and instructions"),
  });
}

// clang-format on

}  // namespace

std::vector<Key> keys_of(Gpu& gpu) {
  std::vector<Key> keys = {
      text_key("name", gpu.name, "What reports call it; the file's name if not set"),
      text_key("product", gpu.product, "The name that profilers print"),
      choice_key("generation", gpu.generation, kGenerationNames, "Whose profiler's conventions the reports follow"),
      capability_key("compute_capability", gpu.compute_capability, "The target that CUDA source is compiled for"),
  };
  add_sm(keys, gpu.sm);
  add_transactions(keys, "coalescer.load", gpu.coalescer.load);
  add_transactions(keys, "coalescer.store", gpu.coalescer.store);
  add_l1(keys, gpu.l1);
  add_shared(keys, gpu.shared);
  add_texture(keys, gpu.texture);
  add_cache(keys, "constant", gpu.constant, {32, 64 * kMiB});
  add_l2(keys, gpu.l2);
  add_memory(keys, "dram", gpu.dram);
  keys.push_back(
      real_key("dram.ecc_overhead", gpu.dram.ecc_overhead, {0, 1}, "Extra traffic for check bits, as a share"));
  add_memory(keys, "system", gpu.system);
  add_time(keys, gpu.time);
  return keys;
}

}  // namespace warpsim::arch
