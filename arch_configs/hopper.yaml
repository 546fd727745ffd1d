# Hopper (2022), with the figures of the GH100 chip as sold in the H100 SXM.
#
# Sources: NVIDIA's H100 whitepaper and cuda_occupancy.h; latencies from github.com/caps-tum/mt4g. The other measured
# and fitted values come from the launches in traces/corpus, on an H100 80GB HBM3 with CUDA 13.0.
extends: ampere
product: !documented Hopper
generation: !documented hopper
compute_capability: !documented 9.0

sm:
  count: !documented 132
  per_gpc: !measured 16  # 8 GPCs of 16 or 18
  singletons: !measured 8
  clock_mhz: !documented 1980
  instruction_latency: !fitted 5
  block_launch_cycles: !measured 1.4
  warp_start_cycles: !fitted 192
  age_priority: !fitted 1.5

l1:
  size: !documented 256KiB
  reserved: !measured 8KiB  # random reads hit in proportion to 256 KiB, less the carve-out, less this
  ways: !measured 4
  hash: !measured hopper
  replacement: !measured fresh_first
  reread_ways: !measured 2
  pooled: !measured true
  write: !measured through
  write_allocate: !measured true
  local_write: !measured through
  keeps_local: !measured true
  latency: !measured 38
  write_buffer:
    lines: !measured 16
    hold_cycles: !fitted 32
    commit_cycles: !fitted 16

shared:
  carveouts: !documented [0, 8KiB, 16KiB, 32KiB, 64KiB, 100KiB, 132KiB, 164KiB, 196KiB, 228KiB]
  spare_up_to: !measured 132KiB
  max_per_block: !documented 227KiB
  paired_loads: !measured true
  latency: !measured 30

constant:
  latency: !measured 21

l2:
  size: !documented 50MiB
  slices: !measured 80
  partitions: !measured 2
  partition_granule: !measured 4KiB
  fetch: !measured 64
  hash: !fitted shuffled
  ways: !measured 16
  victim_window: !fitted 2  # the hardware's is 1, but it loses hits more gradually than that gives here
  dirty_ways: !measured 8
  partial_ways: !measured 3
  merged_reads: !measured 4
  merge_cycles: !measured 496  # all reads merge when about 300 cycles apart, half when 500, and few when 600
  merge_hit_cycles: !measured 96
  writes_always_hit: !measured true
  background_sectors: !measured 44000  # 42,720 are memory barriers: four for each SM and slice, and 480 more
  background_dirty_sectors: !measured 75000
  write_cycles: !fitted 1.8
  atomic_cycles: !measured 1.45
  bytes_per_cycle: !assumed 64
  latency: !fitted 300  # the mean of near and far hits

dram:
  bandwidth_gbs: !documented 3352
  latency: !measured 835

system:
  bandwidth_gbs: !documented 63  # PCIe 5.0 x16

# By warpsim calibrate, on 102 launches of the corpus: docs/accuracy.md says which.
time: !fitted {fitted: true, launch_ns: 2200, dram: 1.2, l2: 1.33, l1: 1.35, atomics: 1.02, issue: 1.16, latency: 0.95}
