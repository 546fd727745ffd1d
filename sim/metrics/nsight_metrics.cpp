// Nsight Compute's metrics: those of its launch statistics, memory tables and source view. They are also given for
// the GPUs before Volta, which it does not support, so that one name serves a comparison across generations.
#include "sim/metrics/metric_table.hpp"

namespace warpsim {
namespace {

using enum Unit;
using enum Generation;

void add_nsight_launch(MetricTable& table) {
  table.add({
      {"gpu__time_duration.sum|Duration", kNanoseconds, "How long the kernel runs.", "time.nanoseconds"},
      {"sm__cycles_elapsed.max|gpc__cycles_elapsed.max", kCount, "The duration in SM cycles.", "ceil(time.cycles)"},
      {"smsp__inst_executed.sum|sm__inst_executed.sum", kCount, "Warp instructions of every kind.",
       "launch.instructions"},
      {"launch__grid_size", kCount, "Blocks in the grid.", "launch.blocks"},
      {"launch__block_size", kCount, "Threads in a block.", "launch.block_threads"},
      {"launch__thread_count", kCount, "Threads in the grid.", "launch.blocks * launch.block_threads"},
      {"launch__registers_per_thread", kCount, "Registers for each thread; 0 if the input does not say.",
       "launch.registers"},
      {"launch__shared_mem_config_size", kBytes, "The part of each SM configured as shared memory.", "launch.carveout"},
      {"launch__waves_per_multiprocessor", kRatio, "How many times the grid fills the GPU.",
       "launch.blocks / (gpu.sms * launch.blocks_per_sm)"},
      {"sm__maximum_warps_per_active_cycle_pct", kPercent, "Theoretical occupancy.",
       "100 * launch.blocks_per_sm * ceil(launch.block_threads / 32) / gpu.max_warps"},
      {"smsp__warps_launched.sum|sm__warps_launched.sum", kCount, "Warps in the grid.", "launch.warps"},
  });
}

void add_nsight_l1(MetricTable& table) {
  // A cache whose sectors are larger than 32 bytes hits or misses all of a request's sectors in one of them together.
  table.add_family(
      {{"pipe_lsu_mem_global_op_ld", "global.load", "global loads"},
       {"pipe_lsu_mem_global_op_st", "global.store", "global stores"},
       {"pipe_lsu_mem_global_op_atom", "global.atom", "global atomics"},
       {"pipe_lsu_mem_global_op_red", "global.red", "global reductions"},
       {"pipe_lsu_mem_local_op_ld", "local.load", "local loads"},
       {"pipe_lsu_mem_local_op_st", "local.store", "local stores"}},
      {{"l1tex__t_requests_{0}.sum", kCount, "Warp requests to L1 by {2}.", "{1}.tag_requests"},
       {"l1tex__t_output_wavefronts_{0}.sum", kCount, "Cycles in L1's tag stage for {2}.", "{1}.tag_wavefronts"}});
  table.add_family({{"pipe_tex_mem_texture", "texture", "texture fetches"},
                    {"pipe_tex_mem_surface_op_ld", "surface.load", "surface loads"},
                    {"pipe_tex_mem_surface_op_st", "surface.store", "surface stores"}},
                   {{"l1tex__t_requests_{0}.sum", kCount, "Requests to the texture unit by {2}; a warp makes several.",
                     "{1}.transactions"}});
  table.add_family({{"pipe_lsu_mem_global_op_ld", "global.load", "global loads"},
                    {"pipe_lsu_mem_global_op_st", "global.store", "global stores"},
                    {"pipe_lsu_mem_global_op_atom", "global.atom", "global atomics"},
                    {"pipe_lsu_mem_global_op_red", "global.red", "global reductions"},
                    {"pipe_lsu_mem_local_op_ld", "local.load", "local loads"},
                    {"pipe_lsu_mem_local_op_st", "local.store", "local stores"},
                    {"pipe_tex_mem_texture", "texture", "texture fetches"},
                    {"pipe_tex_mem_surface_op_ld", "surface.load", "surface loads"},
                    {"pipe_tex_mem_surface_op_st", "surface.store", "surface stores"}},
                   {{"l1tex__t_sectors_{0}.sum", kCount, "32-byte sectors that {2} ask of L1.", "{1}.sectors"},
                    {"l1tex__t_sectors_{0}_lookup_hit.sum", kCount, "Sectors of {2} that hit in L1.",
                     "ceil({1}.l1_hits * ({1}.sectors - {1}.uncached.sectors) / {1}.l1_lookups)"},
                    MetricTable::from(kVolta, "{1}.l1_hits * gpu.l1_sector / 32"),
                    {"l1tex__t_sectors_{0}_lookup_miss.sum", kCount, "Sectors of {2} that miss or bypass L1.",
                     "l1tex__t_sectors_{0}.sum - l1tex__t_sectors_{0}_lookup_hit.sum"},
                    {"l1tex__t_sector_{0}_hit_rate.pct", kPercent, "The share of the sectors of {2} that hit in L1.",
                     "100 * l1tex__t_sectors_{0}_lookup_hit.sum / l1tex__t_sectors_{0}.sum"},
                    {"l1tex__average_t_sectors_per_request_{0}.ratio", kRatio, "Sectors for each request of {2}.",
                     "l1tex__t_sectors_{0}.sum / l1tex__t_requests_{0}.sum"},
                    {"l1tex__t_bytes_{0}.sum", kBytes, "The sectors of {2}, in bytes.", "32 * {1}.sectors"},
                    {"l1tex__t_bytes_{0}.sum.per_second", kBytesPerSecond, "The rate at which {2} ask L1 for sectors.",
                     "32 * {1}.sectors / time.seconds"}});
  table.add({
      {"l1tex__t_sectors.sum|L1 Sectors", kCount, "Sectors asked of L1, those that bypass it included.",
       "l1tex.sectors - bulk.sectors"},
      {"l1tex__t_sectors_lookup_hit.sum", kCount, "Sectors that hit in L1, stores included.",
       "ceil(l1tex.l1_hits * (l1tex.sectors - l1tex.uncached.sectors) / l1tex.l1_lookups)"},
      MetricTable::from(kVolta, "l1tex.l1_hits * gpu.l1_sector / 32"),
      {"l1tex__t_sectors_lookup_miss.sum", kCount, "Sectors that miss or bypass L1.",
       "l1tex__t_sectors.sum - l1tex__t_sectors_lookup_hit.sum"},
      {"l1tex__t_sector_hit_rate.pct|L1/TEX Hit Rate|L1 Hit Rate", kPercent,
       "L1's hit rate. Stores count, and atomics and loads that bypass L1 count as misses.",
       "100 * l1tex__t_sectors_lookup_hit.sum / l1tex__t_sectors.sum"},
      {"l1tex__t_bytes.sum", kBytes, "The sectors asked of L1, in bytes.", "32 * l1tex__t_sectors.sum"},
      {"l1tex__data_pipe_lsu_wavefronts.sum", kCount, "Cycles in L1's data stage for global, local and shared memory.",
       "global.wavefronts + local.wavefronts + shared.wavefronts"},
      {"l1tex__data_pipe_lsu_wavefronts.avg.pct_of_peak_sustained_elapsed", kPercent, "How busy L1's data stage is.",
       "100 * l1tex__data_pipe_lsu_wavefronts.sum / (gpu.sms * time.cycles)"},
      {"l1tex__m_xbar2l1tex_read_sectors.sum", kCount, "Sectors that L2 returns to L1.", "l1tex.crossbar_reads"},
      {"l1tex__m_xbar2l1tex_read_bytes.sum", kBytes, "Bytes that L2 returns to L1.",
       "32 * l1tex__m_xbar2l1tex_read_sectors.sum"},
      {"l1tex__m_l1tex2xbar_write_sectors.sum", kCount, "Sectors that L1 sends to L2, after merging.",
       "l1tex.crossbar_writes"},
      {"l1tex__m_l1tex2xbar_write_bytes.sum", kBytes, "Bytes that L1 sends to L2.", "32 * l1tex.crossbar_writes"},
      {"l1tex__m_xbar2l1tex_read_sectors_mem_global_op_tma_ld.sum", kCount, "Sectors that bulk copies read.",
       "bulk.load.sectors", kHopper},
      {"l1tex__m_l1tex2xbar_write_sectors_mem_global_op_tma_st.sum", kCount, "Sectors that bulk copies write.",
       "bulk.store.sectors", kHopper},
      {"l1tex__m_l1tex2xbar_write_sectors_mem_global_op_tma_red.sum", kCount, "Sectors that bulk reductions update.",
       "bulk.red.sectors", kHopper},
      {"idc__requests.sum", kCount, "Requests to the constant cache: one for each distinct address in a warp.",
       "constant.transactions"},
  });
}

void add_nsight_shared(MetricTable& table) {
  table.add_family({{"ld", "shared.load.issued", "shared loads"},
                    {"st", "shared.store", "shared stores"},
                    {"atom", "shared.atomic", "shared atomics"}},
                   {{"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{0}.sum", kCount,
                     "Passes through the banks for {2}.", "{1}.shared_wavefronts"},
                    {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{0}.sum", kCount,
                     "Extra passes for {2}. The hardware's counter also includes arbitration with other traffic.",
                     "{1}.shared_wavefronts - {1}.ideal_shared_wavefronts"}});
  table.add({
      {"l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", kCount, "Passes through the shared-memory banks.",
       "all.shared_wavefronts"},
      {"l1tex__data_pipe_lsu_wavefronts_mem_shared.sum.pct_of_peak_sustained_elapsed", kPercent,
       "How busy the shared-memory banks are.", "100 * all.shared_wavefronts / (gpu.sms * time.cycles)"},
      {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum|Bank Conflicts", kCount, "Extra passes through the banks.",
       "all.shared_wavefronts - all.ideal_shared_wavefronts"},
      {"smsp__sass_average_data_bytes_per_wavefront_mem_shared.pct", kPercent,
       "The share of the banks' width that each pass uses.",
       "100 * shared.bytes_used / (gpu.wavefront_bytes * shared.shared_wavefronts)"},
  });
}

void add_nsight_source_view(MetricTable& table) {
  table.add_family({{"global_ld", "global.load.plain", "global loads"},
                    {"global_st", "global.store", "global stores"},
                    {"local_ld", "local.load", "local loads"},
                    {"local_st", "local.store", "local stores"},
                    {"shared_ld", "shared.load.plain", "shared loads"},
                    {"shared_st", "shared.store.plain", "shared stores"},
                    {"shared_atom", "shared.atomic", "shared atomics"},
                    {"global_red", "global.red", "global reductions"},
                    {"generic_atom", "global.atom", "global atomics"},
                    {"surface_ld", "surface.load", "surface loads"},
                    {"surface_st", "surface.store", "surface stores"},
                    {"texture", "texture", "texture fetches"},
                    {"ldsm", "shared.load.matrix.issued", "ldmatrix"},
                    {"stsm", "shared.store.matrix", "stmatrix"},
                    {"ldgsts", "copy", "cp.async"}},
                   {{"smsp__inst_executed_op_{0}.sum|smsp__sass_inst_executed_op_{0}.sum", kCount,
                     "Warp executions of {2}, with or without an active lane.", "{1}.instructions"}});
  table.add_family({{"global_op_ld", "global.load", "global loads"},
                    {"global_op_st", "global.store", "global stores"},
                    {"local_op_ld", "local.load", "local loads"},
                    {"local_op_st", "local.store", "local stores"}},
                   {{"smsp__sass_average_data_bytes_per_sector_mem_{0}.ratio", kRatio,
                     "Bytes that {2} use in each 32-byte sector.", "{1}.bytes_used / {1}.sectors"},
                    {"smsp__sass_average_data_bytes_per_sector_mem_{0}.pct", kPercent,
                     "The share of each sector that {2} use.", "100 * {1}.bytes_used / (32 * {1}.sectors)"}});
  table.add({
      {"memory_l1_tag_requests_global", kCount, "128-byte lines that global accesses look up.", "global.lines"},
      {"memory_l1_wavefronts_shared|Shared Wavefronts", kCount, "Passes through the banks, from addresses alone.",
       "all.shared_wavefronts"},
      {"memory_l1_wavefronts_shared_ideal", kCount, "Passes through the banks if there were no conflicts.",
       "all.ideal_shared_wavefronts"},
      {"derived__memory_l1_wavefronts_shared_excessive", kCount, "Passes that bank conflicts add.",
       "all.shared_wavefronts - all.ideal_shared_wavefronts"},
      {"memory_l2_theoretical_sectors_global", kCount, "Sectors that global accesses touch.", "global.sectors"},
      {"memory_l2_theoretical_sectors_global_ideal", kCount, "Sectors that global accesses would touch if coalesced.",
       "global.ideal_sectors"},
      {"derived__memory_l2_theoretical_sectors_global_excessive", kCount,
       "Sectors that uncoalesced global accesses add.", "global.sectors - global.ideal_sectors"},
      {"memory_l2_theoretical_sectors_local", kCount, "Sectors that local accesses touch.", "local.sectors"},
  });
}

void add_nsight_l2(MetricTable& table) {
  table.add({
      {"lrc__xbar2gpc_sectors_op_read.sum", kCount, "Sectors read by SMs, before reads of one sector are merged.",
       "all.crossbar_reads", kHopper},
      {"lrc__lts2lrc_sectors_op_read.sum", kCount, "Sectors read from L2, after reads of one sector are merged.",
       "demand.l2_reads", kHopper},
  });
  table.add_family({{"read", "l1tex", "read", "reads"},
                    {"write", "l1tex", "write", "writes"},
                    {"atom", "l1tex.atom", "atomic", "atomics"},
                    {"red", "l1tex.red", "atomic", "reductions"}},
                   {{"lts__t_requests_srcunit_tex_op_{0}.sum", kCount,
                     "Requests to L2 for L1's {3}, each within one line.", "{1}.l2_{2}_requests"},
                    {"lts__t_sectors_srcunit_tex_op_{0}.sum", kCount, "L2 sectors of L1's {3}.", "{1}.l2_{2}s"},
                    {"lts__t_sectors_srcunit_tex_op_{0}_lookup_hit.sum", kCount,
                     "Sectors of L1's {3} that hit in their own L2 partition.", "{1}.l2_{2}_hits"},
                    {"lts__t_sectors_srcunit_tex_op_{0}_lookup_miss.sum", kCount,
                     "Sectors of L1's {3} that miss in their own L2 partition.", "{1}.l2_{2}s - {1}.l2_{2}_hits"}});
  table.add_family(
      {{"read", "demand", "read", "reads"},
       {"write", "all", "write", "writes"},
       {"atom", "atom", "atomic", "atomics"},
       {"red", "red", "atomic", "reductions"}},
      {{"lts__t_sectors_srcunit_ltcfabric_op_{0}.sum", kCount, "Sectors of {3} that cross to the other L2 partition.",
        "{1}.fabric_{2}s"},
       {"lts__t_sectors_srcunit_ltcfabric_op_{0}_lookup_hit.sum", kCount,
        "Sectors of {3} that hit in the other L2 partition.", "{1}.fabric_{2}_hits"},
       {"lts__t_sectors_op_{0}.sum", kCount, "L2 sectors of the kernel's {3}, in both partitions.",
        "{1}.l2_{2}s + {1}.fabric_{2}s"},
       {"lts__t_sectors_op_{0}_lookup_hit.sum", kCount, "L2 sectors of the kernel's {3} that hit, in both partitions.",
        "{1}.l2_{2}_hits + {1}.fabric_{2}_hits"},
       {"lts__t_sector_op_{0}_hit_rate.pct", kPercent, "L2's hit rate on the kernel's {3}.",
        "100 * lts__t_sectors_op_{0}_lookup_hit.sum / lts__t_sectors_op_{0}.sum"}});
  // Like any traffic, half of the background has its home in the other partition.
  table.add({
      {"lts__t_requests_srcunit_tex.sum", kCount, "Requests to L2 from L1.",
       "l1tex.l2_read_requests + l1tex.l2_write_requests + l1tex.l2_atomic_requests"},
      {"lts__t_sectors_srcunit_tex.sum", kCount, "L2 sectors asked for by L1.",
       "l1tex.l2_reads + l1tex.l2_writes + l1tex.l2_atomics"},
      {"lts__t_sectors_srcunit_tex_lookup_hit.sum", kCount, "L2 sectors asked for by L1 that hit.",
       "l1tex.l2_read_hits + l1tex.l2_write_hits + l1tex.l2_atomic_hits"},
      {"lts__t_sectors_srcunit_tex_lookup_miss.sum", kCount, "L2 sectors asked for by L1 that miss.",
       "lts__t_sectors_srcunit_tex.sum - lts__t_sectors_srcunit_tex_lookup_hit.sum"},
      {"lts__t_sectors_srcunit_ltcfabric.sum", kCount, "Sectors that cross between L2 partitions.",
       "all.fabric_reads + all.fabric_writes + all.fabric_atomics + (gpu.l2_partitions > 1) * "
       "ceil(background.l2_sectors / 2)"},
      {"lts__t_sectors_srcunit_ltcfabric_lookup_hit.sum", kCount,
       "Sectors that hit after crossing between L2 partitions.",
       "all.fabric_read_hits + all.fabric_write_hits + all.fabric_atomic_hits + (gpu.l2_partitions > 1) * "
       "ceil(background.l2_sectors / 2)"},
      {"lts__t_requests_srcunit_ltcfabric.sum", kCount,
       "Requests that cross between L2 partitions, taken to be as full as those from L1.",
       "ceil(lts__t_sectors_srcunit_ltcfabric.sum * lts__t_requests_srcunit_tex.sum / lts__t_sectors_srcunit_tex.sum)"},
      {"lts__t_sectors.sum", kCount, "Every L2 look-up: both partitions, and traffic that is not the kernel's.",
       "l2_own_sectors + background.l2_sectors"},
      {"lts__t_sectors_lookup_hit.sum", kCount, "L2 look-ups that hit.", "l2_own_hits + background.l2_sectors"},
      {"lts__t_sectors_lookup_miss.sum", kCount, "L2 look-ups that miss.", "l2_own_sectors - l2_own_hits"},
      {"lts__t_sector_hit_rate.pct|L2 Hit Rate", kPercent,
       "L2's hit rate. Writes, second look-ups and traffic that is not the kernel's all count; see l2_own_hit_rate.",
       "100 * lts__t_sectors_lookup_hit.sum / lts__t_sectors.sum"},
      {"lts__t_bytes.sum", kBytes, "L2's look-ups, in bytes.", "32 * lts__t_sectors.sum"},
      {"lts__t_bytes.sum.per_second", kBytesPerSecond, "L2's bandwidth.", "lts__t_bytes.sum / time.seconds"},
      {"lts__t_sectors.avg.pct_of_peak_sustained_elapsed", kPercent, "L2's bandwidth as a share of its peak.",
       "100 * lts__t_bytes.sum.per_second / gpu.l2_peak"},
  });
}

void add_nsight_memory(MetricTable& table) {
  table.add_family(
      {{"read", "read from"}, {"write", "written to"}},
      {{"dram__sectors_{0}.sum", kCount, "32-byte sectors {1} device memory.",
        "ceil((all.dram_{0}s + background.dram_{0}s) * (1 + gpu.ecc_overhead))"},
       {"dram__bytes_{0}.sum", kBytes, "Bytes {1} device memory.", "32 * dram__sectors_{0}.sum"},
       {"dram__bytes_{0}.sum.per_second", kBytesPerSecond, "The rate at which bytes are {1} device memory.",
        "dram__bytes_{0}.sum / time.seconds"},
       {"dram__bytes_{0}.sum.pct_of_peak_sustained_elapsed", kPercent,
        "Bytes {1} device memory, as a share of its peak.", "100 * dram__bytes_{0}.sum.per_second / gpu.dram_peak"},
       {"lts__t_sectors_aperture_sysmem_op_{0}.sum", kCount, "Sectors {1} host memory.", "all.system_{0}s"}});
  table.add({
      {"dram__sectors.sum", kCount, "Sectors moved to and from device memory.",
       "dram__sectors_read.sum + dram__sectors_write.sum"},
      {"dram__bytes.sum|DRAM Bytes", kBytes, "Bytes moved to and from device memory.", "32 * dram__sectors.sum"},
      {"dram__bytes.sum.per_second", kBytesPerSecond, "Device memory's bandwidth.", "dram__bytes.sum / time.seconds"},
      {"dram__throughput.avg.pct_of_peak_sustained_elapsed|gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed|DRAM "
       "Throughput",
       kPercent, "Device memory's bandwidth as a share of its peak.",
       "100 * dram__bytes.sum.per_second / gpu.dram_peak"},
  });
}

}  // namespace

void add_nsight_metrics(MetricTable& table) {
  table.vocabulary = Vocabulary::kNsightCompute;
  add_nsight_launch(table);
  add_nsight_l1(table);
  add_nsight_shared(table);
  add_nsight_source_view(table);
  add_nsight_l2(table);
  add_nsight_memory(table);
}

}  // namespace warpsim
