# Ampere (2020), with the figures of the GA100 chip as sold in the A100 40 GB.
#
# Sources: NVIDIA's A100 whitepaper and cuda_occupancy.h; microbenchmarks at github.com/caps-tum/mt4g and
# github.com/RRZE-HPC/gpu-benches.
extends: volta
product: !documented Ampere
generation: !documented ampere
compute_capability: !documented 8.0

sm:
  count: !documented 108
  per_gpc: !documented 16
  clock_mhz: !documented 1410

l1:
  size: !documented 192KiB
  reserved: !measured 12KiB  # 172 KiB is the most that hits, beside the smallest usable carve-out
  latency: !measured 33

shared:
  carveouts: !documented [0, 8KiB, 16KiB, 32KiB, 64KiB, 100KiB, 132KiB, 164KiB]
  spare_up_to: !assumed 100KiB  # about half of the array, as on Hopper
  max_per_block: !documented 163KiB
  reserved_per_block: !documented 1KiB
  allocation_unit: !documented 128

# Each half of L2 keeps its own copy of what its SMs read.
l2:
  size: !documented 40MiB
  slices: !documented 80
  partitions: !documented 2
  fetch: !assumed 64  # the default of cudaLimitMaxL2FetchGranularity, in one report
  hash: !assumed shuffled  # as on Hopper
  dirty_ways: !fitted 8
  background_dirty_sectors: !assumed 75000  # as on Hopper; an RTX 3090 writes back a third more than a product stores
  writes_always_hit: !measured true
  bytes_per_cycle: !documented 64
  latency: !measured 221

dram:
  bandwidth_gbs: !documented 1555
  latency: !measured 640

system:
  bandwidth_gbs: !documented 31.5  # PCIe 4.0 x16
