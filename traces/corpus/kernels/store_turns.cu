// How long a line waits in L1 for another store. One warp on an SM repeats each experiment, with a pause between.
#include "common.cuh"

constexpr int kRepeats = 32, kArrayWords = 1024;

__device__ inline unsigned* fresh_records(unsigned* out, int repeat, int words) {
  __nanosleep(1000);
  return out + (blockIdx.x * kRepeats + repeat) * 4 * kArrayWords + threadIdx.x * words;
}

// Each thread writes two words of its record in each of kArrays: all the first words, then all the second.
template <int kArrays>
__device__ void store_by_turns(unsigned* out, int words) {
#pragma unroll 1
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    unsigned* record = fresh_records(out, repeat, words);
#pragma unroll
    for (int i = 0; i < 2 * kArrays; ++i) record[i % kArrays * kArrayWords + i / kArrays] = words;
  }
}

#define STORE_BY_TURNS(N) \
  KERNEL store_by_turns##N(unsigned* out, int words) { store_by_turns<N>(out, words); }
STORE_BY_TURNS(1)
STORE_BY_TURNS(2)
STORE_BY_TURNS(3)
STORE_BY_TURNS(4)
