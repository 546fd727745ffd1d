# Ada Lovelace (2022), with the figures of the AD102 chip as sold in the GeForce RTX 4090: consumer Ampere's SM in
# front of a far larger L2.
#
# Sources: NVIDIA's Ada whitepaper and cuda_occupancy.h; latencies from github.com/RRZE-HPC/gpu-benches (L40).
extends: ampere
product: !documented Ada Lovelace
generation: !documented ada
compute_capability: !documented 8.9

sm:
  count: !documented 128
  per_gpc: !documented 12
  clock_mhz: !documented 2520
  max_warps: !documented 48
  max_blocks: !documented 24

l1:
  size: !documented 128KiB
  reserved: !assumed 12KiB
  latency: !measured 34

shared:
  carveouts: !documented [0, 8KiB, 16KiB, 32KiB, 64KiB, 100KiB]
  spare_up_to: !assumed 64KiB  # half of the array, as on Hopper
  max_per_block: !documented 99KiB

l2:
  size: !documented 72MiB
  slices: !assumed 36
  partitions: !assumed 1
  fetch: !assumed 32
  hash: !assumed scatter
  dirty_ways: !fitted 16
  background_dirty_sectors: !fitted 0
  bytes_per_cycle: !assumed 64
  latency: !measured 274

dram:
  bandwidth_gbs: !documented 1008
  latency: !measured 625
