// How evenly L2's sets fill with a panel of a matrix: a few whole lines from each of many rows.
#include "common.cuh"

// `width` and `pitch` are in lines. Each pass gives a line to another block, so that both partitions come to hold it.
KERNEL sweep_panel(const uint4* in, unsigned* out, int rows, int width, int pitch, int passes) {
  constexpr int kVectorsInLine = 8;
  const int in_row = width * kVectorsInLine;
  unsigned value = 0;
  for (int pass = 0; pass < passes; ++pass) {
    const int block = (blockIdx.x + pass) % gridDim.x;
    for (int i = block * blockDim.x + threadIdx.x; i < rows * in_row; i += grid_threads()) {
      // Each address waits for the load before it.
      const uint4 words = __ldcg(in + i / in_row * pitch * kVectorsInLine + i % in_row + value);
      value = words.x | words.y | words.z | words.w;
    }
  }
  if (value != 0) *out = value;
}
