# GH100 with six stacks of HBM3e, and the L2 slices that go with the sixth.
extends: hopper
product: !documented NVIDIA H200

l2:
  size: !measured 60MiB
  slices: !measured 96
  background_sectors: !measured 1500  # 564 barriers, and the fetching of a short kernel's code
  barrier_sectors: !measured 2  # one for a slice in the SM's own partition, and three for one in the other

dram:
  bandwidth_gbs: !documented 4800
