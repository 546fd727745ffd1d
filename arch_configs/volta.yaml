# Volta (2017), with the figures of the GV100 chip as sold in the Tesla V100. Later generations keep its L1.
#
# Sources: NVIDIA's V100 whitepaper, the Nsight Compute Profiling Guide and cuda_occupancy.h; microbenchmarks at
# github.com/caps-tum/mt4g, github.com/RRZE-HPC/gpu-benches and in Accel-Sim's tuner.
product: !documented Volta
generation: !documented volta
compute_capability: !documented 7.0

sm:
  count: !documented 80
  per_gpc: !documented 14
  clock_mhz: !documented 1530
  schedulers: !documented 4
  max_warps: !documented 64
  max_blocks: !documented 32
  registers: !documented 65536
  max_registers_per_thread: !documented 255
  register_unit: !documented 256

# A request is the whole warp, and costs the distinct sectors that it touches.
coalescer:
  load: !documented {groups: warp, bytes: 32, weight: 1}
  store: !documented {groups: warp, bytes: 32, weight: 1}

# One array is L1, texture cache and shared memory.
l1:
  size: !documented 128KiB
  holds_shared: !documented true
  reserved: !measured 12KiB  # about 115 KiB is the most that hits
  line: !documented 128
  sector: !documented 32
  fetch: !documented 32
  ways: !assumed 4  # these four as measured on Hopper
  hash: !assumed hopper
  replacement: !assumed fresh_first
  reread_ways: !assumed 2
  write: !measured through
  write_allocate: !measured true
  global_loads: !documented cached
  read_only: !documented l1
  caches_local: !documented true
  local_write: !assumed through
  lines_per_cycle: !documented 4
  latency: !measured 28

shared:
  carveouts: !documented [0, 8KiB, 16KiB, 32KiB, 64KiB, 96KiB]
  choice: !documented occupancy
  max_per_block: !documented 96KiB
  reserved_per_block: !documented 0
  allocation_unit: !documented 256
  bank_bytes: !documented 4
  bank_width: !documented 4
  paired_loads: !measured true
  latency: !measured 24

texture:
  separate: !documented false
  block_gobs: !assumed 16
  latency: !assumed 90

constant:
  size: !measured 2KiB
  line: !measured 64
  sector: !assumed 64
  fetch: !assumed 64
  ways: !assumed 4
  hash: !assumed modulo
  latency: !measured 42

l2:
  size: !documented 6MiB
  slices: !documented 64
  partitions: !documented 1
  line: !documented 128
  sector: !documented 32
  fetch: !assumed 32
  ways: !assumed 16
  hash: !assumed scatter
  replacement: !assumed lru
  write: !documented back
  write_allocate: !measured true
  writes_always_hit: !assumed true  # as measured before it and after it
  bytes_per_cycle: !documented 32
  latency: !measured 212

dram:
  bandwidth_gbs: !documented 900
  latency: !measured 425

system:
  bandwidth_gbs: !documented 15.75  # PCIe 3.0 x16
  latency: !assumed 2000
