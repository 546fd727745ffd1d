// Everyday kernels in which several stores write to one sector, from one warp or from its neighbours.
#include "common.cuh"

struct Particle {
  float x, y, z, vx, vy, vz;
};

struct Vertex {
  float3 position, normal;
  float u, v;
};

struct Hit {
  int object;
  float distance;
};

KERNEL advance_particles(Particle* particles, float dt) {
  Particle& p = particles[global_x()];
  p.vz -= 9.81f * dt;
  p.x += p.vx * dt, p.y += p.vy * dt, p.z += p.vz * dt;
}

KERNEL normalise(const float3* in, float3* out) {
  const float3 v = in[global_x()];
  const float scale = rsqrtf(v.x * v.x + v.y * v.y + v.z * v.z + 1);
  out[global_x()] = {v.x * scale, v.y * scale, v.z * scale};
}

KERNEL make_terrain(const float* height, Vertex* mesh, int n) {
  const int i = global_y() * n + global_x();
  const float h = height[i], dx = height[i + 1] - h, dy = height[i + n] - h;
  mesh[i] = {{1.0f * global_x(), h, 1.0f * global_y()}, {-dx, 1, -dy}, global_x() * 0.01f, global_y() * 0.01f};
}

KERNEL nearest_hit(const float* depths, Hit* hits, int layers) {
  Hit best{-1, 1e9f};
  for (int layer = 0; layer < layers; ++layer) {
    const float depth = depths[layer * grid_threads() + global_x()];
    if (depth < best.distance) best = {layer, depth};
  }
  hits[global_x()] = best;
}

KERNEL interleave_stereo(const short* left, const short* right, short* out) {
  out[2 * global_x()] = left[global_x()];
  out[2 * global_x() + 1] = right[global_x()];
}

KERNEL multiply_complex(const double* __restrict__ a, const double* __restrict__ b, double* __restrict__ c) {
  const int i = 2 * global_x();
  c[i] = a[i] * b[i] - a[i + 1] * b[i + 1];
  c[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
}

KERNEL yuv_to_rgb(const unsigned char* luma, const unsigned char* chroma, uchar3* rgb, int n) {
  const int i = global_y() * n + global_x(), c = global_y() / 2 * n + global_x() / 2 * 2;
  const int y = luma[i], u = chroma[c] - 128, v = chroma[c + 1] - 128;
  const auto clamp = [](int value) { return static_cast<unsigned char>(min(max(value, 0), 255)); };
  rgb[i] = {clamp(y + (359 * v >> 8)), clamp(y - ((88 * u + 183 * v) >> 8)), clamp(y + (454 * u >> 8))};
}

KERNEL double_size(const float* in, float* out, int n) {
  const float value = in[global_y() * n + global_x()];
  float* corner = out + 4 * global_y() * n + 2 * global_x();
  corner[0] = corner[1] = corner[2 * n] = corner[2 * n + 1] = value;
}

KERNEL scale_four_each(const float* __restrict__ in, float* __restrict__ out, float factor) {
  for (int k = 0; k < 4; ++k) out[4 * global_x() + k] = factor * in[4 * global_x() + k];
}

KERNEL sum_eight_each(const int* in, int* out) {
  int sum = 0;
  for (int k = 0; k < 8; ++k) out[8 * global_x() + k] = sum += in[8 * global_x() + k];
}

KERNEL unpack_nibbles(const unsigned* packed, signed char* out) {
  const unsigned word = packed[global_x()];
  for (int k = 0; k < 8; ++k) out[8 * global_x() + k] = (word >> 4 * k & 15) - 8;
}

KERNEL draw_random(unsigned* out, int each) {
  unsigned state = global_x() * 747796405u + 1;
  for (int k = 0; k < each; ++k) {
    state ^= state << 13, state ^= state >> 17, state ^= state << 5;
    out[global_x() * each + k] = state;
  }
}

KERNEL planes_to_pixels(const float* in, float* out, int channels) {
  const int pixels = grid_threads();
  out[global_x() * channels + blockIdx.y] = in[blockIdx.y * pixels + global_x()];
}

KERNEL rotate_image(const float* in, float* out, int n) {
  out[global_x() * n + n - 1 - global_y()] = in[global_y() * n + global_x()];
}

KERNEL rotation_matrices(const float4* quaternions, float* out) {
  const float4 q = quaternions[global_x()];
  float* m = out + 9 * global_x();
  m[0] = 1 - 2 * (q.y * q.y + q.z * q.z), m[1] = 2 * (q.x * q.y - q.z * q.w), m[2] = 2 * (q.x * q.z + q.y * q.w);
  m[3] = 2 * (q.x * q.y + q.z * q.w), m[4] = 1 - 2 * (q.x * q.x + q.z * q.z), m[5] = 2 * (q.y * q.z - q.x * q.w);
  m[6] = 2 * (q.x * q.z - q.y * q.w), m[7] = 2 * (q.y * q.z + q.x * q.w), m[8] = 1 - 2 * (q.x * q.x + q.y * q.y);
}

KERNEL rotate_pairs(float* values, const float* angles, int half_width) {
  float sine, cosine;
  __sincosf(angles[global_x() % half_width], &sine, &cosine);
  const float even = values[2 * global_x()], odd = values[2 * global_x() + 1];
  values[2 * global_x()] = even * cosine - odd * sine;
  values[2 * global_x() + 1] = even * sine + odd * cosine;
}

// Rows of an odd length, a block each.
KERNEL centre_rows(const float* in, float* out, int n) {
  float kept[8], sum = 0;
  for (int k = 0; k < 8; ++k) {
    const int column = k * blockDim.x + threadIdx.x;
    sum += kept[k] = column < n ? in[blockIdx.x * n + column] : 0;
  }
  const float mean = block_sum(sum) / n;
  for (int k = 0; k < 8; ++k) {
    const int column = k * blockDim.x + threadIdx.x;
    if (column < n) out[blockIdx.x * n + column] = kept[k] - mean;
  }
}

// Two by two results a thread.
KERNEL multiply_quads(const float* a, const float* b, float* c, int n, int depth) {
  const int row = 2 * global_y(), column = 2 * global_x();
  float sum[2][2] = {};
  for (int k = 0; k < depth; ++k) {
    for (int i = 0; i < 4; ++i) sum[i / 2][i % 2] += a[(row + i / 2) * depth + k] * b[k * n + column + i % 2];
  }
  for (int i = 0; i < 4; ++i) c[(row + i / 2) * n + column + i % 2] = sum[i / 2][i % 2];
}

KERNEL sum_rows(const float* in, float* sums, int n) {
  const int row = global_x() / 32;
  float sum = 0;
  for (int k = lane_id(); k < n; k += 32) sum += in[row * n + k];
  sum = warp_sum(sum);
  if (lane_id() == 0) sums[row] = sum;
}

KERNEL gradient(const float* in, float* out, int n) {
  const int i = (global_y() + 1) * n + global_x() + 1;
  out[2 * i] = in[i + 1] - in[i - 1];
  out[2 * i + 1] = in[i + n] - in[i - n];
}

KERNEL box_corners(const float* __restrict__ centres, float* __restrict__ boxes) {
  const float* in = centres + 5 * global_x();
  float* out = boxes + 5 * global_x();
  out[0] = in[0] - in[2] / 2, out[1] = in[1] - in[3] / 2, out[2] = in[0] + in[2] / 2, out[3] = in[1] + in[3] / 2;
  out[4] = 1 / (1 + __expf(-in[4]));
}

KERNEL encode_base64(const unsigned char* in, char* out) {
  const unsigned char* bytes = in + 3 * global_x();
  const unsigned bits = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
  for (int k = 0; k < 4; ++k) out[4 * global_x() + k] = 48 + (bits >> (18 - 6 * k) & 63);
}

KERNEL transpose_through_tile(const float* in, float* out, int n) {
  __shared__ float tile[32][33];
  const int x = blockIdx.x * 32, y = blockIdx.y * 32;
  for (int k = threadIdx.y; k < 32; k += 8) tile[k][threadIdx.x] = in[(y + k) * n + x + threadIdx.x];
  __syncthreads();
  for (int k = threadIdx.y; k < 32; k += 8) out[(x + threadIdx.x) * n + y + k] = tile[k][threadIdx.x];
}

KERNEL triangle_indices(int* indices, int n) {
  const int corner = global_y() * (n + 1) + global_x();
  int* quad = indices + 6 * (global_y() * n + global_x());
  quad[0] = corner, quad[1] = quad[4] = corner + n + 1, quad[2] = quad[3] = corner + 1, quad[5] = corner + n + 2;
}
