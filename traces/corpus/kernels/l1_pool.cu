// How L1's tags share its data lines. A block of 1,024 threads sets the carve-out; its first warp reads a line at a
// time.
#include "common.cuh"

class LineReader {
 public:
  __device__ explicit LineReader(const unsigned* in) : in_(in + threadIdx.x) {}

  // Each address waits for the load before it.
  __device__ void read(unsigned line) { value_ = in_[32 * line + value_]; }
  __device__ void read(int first, int count, int passes) {
#pragma unroll 1
    for (int i = 0; i < count * passes; ++i) read(first + i % count);
  }
  __device__ void finish(unsigned* out) const {
    if (value_ != 0) *out = value_;
  }

 private:
  const unsigned* in_;
  unsigned value_ = 0;
};

// Reads `hot` lines twice, then `other` lines `passes` times, then the first `again` of the hot ones.
KERNEL hot_then_other(const unsigned* in, unsigned* out, int hot, int other, int passes, int again) {
  if (threadIdx.x >= 32) return;
  LineReader reader(in);
  reader.read(0, hot, 2);
  reader.read(4096, other, passes);
  reader.read(0, again, 1);
  reader.finish(out);
}

// Reads `count` different lines twice, out of 2^18.
KERNEL scattered_twice(const unsigned* in, unsigned* out, int count) {
  if (threadIdx.x >= 32) return;
  constexpr unsigned kLast = (1 << 18) - 1;
  LineReader reader(in);
#pragma unroll 1
  for (int i = 0; i < 2 * count; ++i) {
    unsigned line = i % count + 1;
    for (int round = 0; round < 3; ++round) line = line * 0x9e3779b1u & kLast, line ^= line >> 9;
    reader.read(line);
  }
  reader.finish(out);
}

// Every block reads the same table, beside a stream of its own.
KERNEL table_and_stream(const unsigned* table, const uint4* stream, unsigned* out, int rows) {
  unsigned sum = 0;
  for (int row = 0; row < rows; ++row) {
    const uint4 words = stream[row * grid_threads() + global_x()];
    sum += table[row * blockDim.x + threadIdx.x] + words.x + words.y + words.z + words.w;
  }
  if (sum != 0) *out = sum;
}
