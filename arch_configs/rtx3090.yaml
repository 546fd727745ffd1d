# GA102. The GA10x chips have a smaller SM than GA100, and a small L2 in one piece.
# Latencies were measured on an A40 (github.com/RRZE-HPC/gpu-benches).
extends: ampere
product: !documented NVIDIA GeForce RTX 3090
compute_capability: !documented 8.6

sm:
  count: !documented 82
  per_gpc: !documented 12
  clock_mhz: !documented 1695
  max_warps: !documented 48
  max_blocks: !documented 16

l1:
  size: !documented 128KiB
  reserved: !assumed 12KiB

shared:
  carveouts: !documented [0, 8KiB, 16KiB, 32KiB, 64KiB, 100KiB]
  spare_up_to: !assumed 64KiB  # half of the array, as on Hopper
  max_per_block: !documented 99KiB

l2:
  size: !documented 6MiB
  slices: !assumed 48
  partitions: !assumed 1
  fetch: !assumed 32
  hash: !fitted prime  # it keeps a 4 MiB matrix in its 6 MiB while two others stream past
  bytes_per_cycle: !assumed 32
  latency: !measured 250

dram:
  bandwidth_gbs: !documented 936
  latency: !measured 547
