# GH100, whose other figures hopper.yaml gives.
extends: hopper
product: !documented NVIDIA H100 80GB HBM3

l2:
  victim_window: !fitted 3  # with four fifths of L2 in use, a pass misses a third of its lines; an H200's misses half
