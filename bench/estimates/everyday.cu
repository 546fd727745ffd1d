// Kernels of language models, signal processing and solvers, as they are commonly written.
#include <cuda_fp16.h>

#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
#define FLAT (size_t(blockIdx.x) * blockDim.x + threadIdx.x)
#define KERNEL extern "C" __global__ void

__device__ float warp_sum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

// A block for each token, a warp for each head.
KERNEL rope(const float2* in, const float2* angles, float2* out, int heads, int positions) {
  const size_t token = blockIdx.x;
  for (int i = threadIdx.x; i < heads * 64; i += blockDim.x) {
    const float2 v = in[token * heads * 64 + i], a = angles[token % positions * 64 + i % 64];
    out[token * heads * 64 + i] = {v.x * a.x - v.y * a.y, v.x * a.y + v.y * a.x};
  }
}

// Four query heads share the keys and values of one.
KERNEL decode_attention(const half2* q, const half2* k, const half2* v, float2* out, int length) {
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const size_t head = blockIdx.y * gridDim.x + blockIdx.x, base = head / 4 * length * 32;
  const float2 own = __half22float2(q[head * 32 + lane]);
  float2 sum{};
  for (int t = warp; t < length; t += blockDim.x / 32) {
    const float2 key = __half22float2(k[base + t * 32 + lane]), value = __half22float2(v[base + t * 32 + lane]);
    const float w = __expf(warp_sum(own.x * key.x + own.y * key.y));
    sum.x += w * value.x;
    sum.y += w * value.y;
  }
  out[head * blockDim.x + threadIdx.x] = sum;
}

KERNEL causal_tiles(const float* q, const float* k, const float* v, float* out, int n) {
  __shared__ float keys[64][32], values[64][32];
  const size_t base = size_t(blockIdx.y) * n * 32;
  float own[32], sum[32] = {};
  for (int d = 0; d < 32; ++d) own[d] = q[base + X * 32 + d];
  for (int tile = 0; tile <= blockIdx.x; ++tile) {
    for (int i = threadIdx.x; i < 2048; i += 64) {
      keys[0][i] = k[base + tile * 2048 + i];
      values[0][i] = v[base + tile * 2048 + i];
    }
    __syncthreads();
#pragma unroll 1
    for (int j = 0; j < 64; ++j) {
      float s = 0;
      for (int d = 0; d < 32; ++d) s += own[d] * keys[j][d];
      for (int d = 0; d < 32; ++d) sum[d] += __expf(s) * values[j][d];
    }
    __syncthreads();
  }
  for (int d = 0; d < 32; ++d) out[base + X * 32 + d] = sum[d];
}

KERNEL local_attention(const float* q, const float* k, float* out, int n, int reach) {
  const int lane = threadIdx.x % 32, i = X / 32;
  const size_t base = size_t(blockIdx.y) * n;
  const float own = q[(base + i) * 32 + lane];
  float sum = 0;
  for (int j = max(0, i - reach); j <= i; ++j) sum += __expf(warp_sum(own * k[(base + j) * 32 + lane]));
  out[(base + i) * 32 + lane] = sum;
}

KERNEL batched_product(const float* a, const float* b, float* c, int n) {
  const size_t base = size_t(blockIdx.z) * n * n;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[base + Y * n + k] * b[base + k * n + X];
  c[base + Y * n + X] = sum;
}

KERNEL tall_product(const float* a, const float* b, float* c, int k, int n) {
  const size_t row = blockIdx.x * 8 + threadIdx.y, column = blockIdx.y * 32 + threadIdx.x;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}

KERNEL covariance(const float* a, float* c, int rows, int n) {
  if (X < Y) return;
  float sum = 0;
  for (size_t r = 0; r < rows; ++r) sum += a[r * n + Y] * a[r * n + X];
  c[Y * n + X] = c[X * n + Y] = sum;
}

KERNEL adam(float* w, float* m, float* v, const half* g, size_t n) {
  for (size_t i = FLAT; i < n; i += size_t(gridDim.x) * blockDim.x) {
    const float d = g[i];
    m[i] = .9f * m[i] + .1f * d;
    v[i] = .99f * v[i] + .01f * d * d;
    w[i] -= m[i] * rsqrtf(v[i]);
  }
}

KERNEL to_channels_last(const float* in, float* out, int channels, int pixels) {
  const size_t i = FLAT, c = i % channels, p = i / channels % pixels, image = i / channels / pixels;
  out[i] = in[(image * channels + c) * pixels + p];
}

KERNEL depthwise(const float* in, const float* f, float* out, int n) {
  const size_t base = size_t(blockIdx.z) * n * n;
  float sum = 0;
  for (int u = -3; u <= 3; ++u)
    for (int v = -3; v <= 3; ++v) {
      const int y = min(max(int(Y) + u, 0), n - 1), x = min(max(int(X) + v, 0), n - 1);
      sum += in[base + y * n + x] * f[blockIdx.z % 256 * 49 + (u + 3) * 7 + v + 3];
    }
  out[base + Y * n + X] = sum;
}

KERNEL selective_scan(const float* x, const float* gate, float* y, int length, int width) {
  float h = 0;
  for (int t = 0; t < length; ++t) {
    const size_t i = (size_t(blockIdx.y) * length + t) * width + X;
    y[i] = h = gate[size_t(blockIdx.y) * length + t] * h + x[i];
  }
}

KERNEL butterfly(const float2* in, const float2* twiddles, float2* out, int span, unsigned half_length) {
  const size_t i = X, k = i & (span - 1), j = (i - k) * 2 + k;
  const float2 a = in[i], b = in[i + half_length], w = twiddles[k];
  out[j] = {a.x + b.x * w.x, a.y + b.y * w.y};
  out[j + span] = {a.x - b.x * w.x, a.y - b.y * w.y};
}

KERNEL bit_reverse(const float2* in, float2* out, int bits) { out[__brev(X) >> (32 - bits)] = in[X]; }

KERNEL dft(const float2* in, const float2* twiddles, float2* out, int n) {
  float2 sum{};
  for (int t = 0; t < n; ++t) {
    const float2 v = in[size_t(blockIdx.y) * n + t], w = twiddles[X * t & (n - 1)];
    sum.x += v.x * w.x - v.y * w.y;
    sum.y += v.x * w.y + v.y * w.x;
  }
  out[size_t(blockIdx.y) * n + X] = sum;
}

KERNEL match_template(const unsigned char* image, const unsigned char* patch, int* out, int n, int size) {
  int sum = 0;
  for (int u = 0; u < size; ++u)
    for (int v = 0; v < size; ++v) sum += abs(image[(Y + u) * (n + size) + X + v] - patch[u * size + v]);
  out[Y * n + X] = sum;
}

KERNEL stereo_costs(const float* left, const float* right, float* cost, int n, int shifts) {
  for (int d = 0; d < shifts; ++d)
    cost[(size_t(d) * gridDim.y * blockDim.y + Y) * n + X] = fabsf(left[Y * n + X] - right[Y * n + max(int(X) - d, 0)]);
}

KERNEL backproject(const float* views, float* image, int n, int angles) {
  const float x = X - n * .5f, y = Y - n * .5f;
  float sum = 0;
  for (int a = 0; a < angles; ++a) {
    const float t = a * 3.14159f / angles;
    sum += views[a * 2 * n + int(x * __cosf(t) + y * __sinf(t) + n)];
  }
  image[Y * n + X] = sum;
}

KERNEL potential_map(const float4* atoms, float* map, int n, int count) {
  float sum = 0;
  for (int a = 0; a < count; ++a) {
    const float4 p = atoms[a];
    sum += p.w * rsqrtf((X - p.x) * (X - p.x) + (Y - p.y) * (Y - p.y) + p.z * p.z);
  }
  map[Y * n + X] = sum;
}

KERNEL diagonals(const float* bands, const float* x, float* y, int n, int side) {
  float sum = 0;
  for (int d = 0; d < 27; ++d) {
    const long column = long(X) + (d / 9 - 1) * side * side + (d / 3 % 3 - 1) * side + d % 3 - 1;
    if (column >= 0 && column < n) sum += bands[size_t(d) * n + X] * x[column];
  }
  y[X] = sum;
}

KERNEL red_black(double* u, const double* f, int n, int colour) {
  const int y = Y + 1, z = blockIdx.z + 1, x = 2 * X + 1 + ((y + z + colour) & 1);
  if (x >= n - 1 || y >= n - 1) return;
  const size_t plane = size_t(n) * n, i = z * plane + y * n + x;
  u[i] = (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - plane] + u[i + plane] - f[i]) / 6;
}

KERNEL eliminate(double* a, int n, int pivot) {
  if (X > pivot && Y > pivot) a[size_t(Y) * n + X] -= a[size_t(Y) * n + pivot] * a[size_t(pivot) * n + X];
}

KERNEL tensor_contraction(const float* t, const float* m, float* out, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j) sum += t[(size_t(blockIdx.z) * n + j) * n + X] * m[Y * n + j];
  out[(size_t(blockIdx.z) * n + Y) * n + X] = sum;
}

KERNEL chunk_per_thread(const unsigned* in, unsigned* out, int words) {
  unsigned hash = 0;
  for (int i = 0; i < words; ++i) hash = hash * 31 + in[FLAT * words + i];
  out[X] = hash;
}

KERNEL option_tree(float* out, int steps) {
  __shared__ float value[2049];
  for (int i = threadIdx.x; i <= steps; i += blockDim.x) value[i] = i;
  for (int level = steps; level > 0; --level) {
    __syncthreads();
    for (int i = threadIdx.x; i < level; i += blockDim.x) value[i] = .5f * (value[i] + value[i + 1]);
  }
  out[blockIdx.x] = value[0];
}

KERNEL batched_tiles(const float* a, const float* b, float* c, int n) {
  __shared__ float as[32][32], bs[32][32];
  const size_t base = size_t(blockIdx.z) * n * n;
  float sum = 0;
  for (int k = 0; k < n; k += 32) {
    as[threadIdx.y][threadIdx.x] = a[base + Y * n + k + threadIdx.x];
    bs[threadIdx.y][threadIdx.x] = b[base + (k + threadIdx.y) * n + X];
    __syncthreads();
    for (int j = 0; j < 32; ++j) sum += as[threadIdx.y][j] * bs[j][threadIdx.x];
    __syncthreads();
  }
  c[base + Y * n + X] = sum;
}

KERNEL flat_batches(const float* a, const float* b, float* c, int n) {
  const size_t i = FLAT, column = i % n, row = i / n % n, base = i / n / n * n * n;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[base + row * n + k] * b[base + k * n + column];
  c[i] = sum;
}

KERNEL scores(const float* q, const float* k, float* s, int n, int d) {
  const size_t head = blockIdx.z;
  float sum = 0;
  for (int t = 0; t < d; ++t) sum += q[(head * n + Y) * d + t] * k[(head * n + X) * d + t];
  s[(head * n + Y) * n + X] = sum;
}

KERNEL conv_batch(const float* in, const float* f, float* out, int n, int channels) {
  const size_t image = blockIdx.z / channels, o = blockIdx.z % channels;
  const int m = n + 2;
  float sum = 0;
  for (int c = 0; c < channels; ++c)
    for (int u = 0; u < 3; ++u)
      for (int v = 0; v < 3; ++v)
        sum += in[((image * channels + c) * m + Y + u) * m + X + v] * f[((o * channels + c) * 3 + u) * 3 + v];
  out[(size_t(blockIdx.z) * n + Y) * n + X] = sum;
}

KERNEL conv_last(const float* in, const float* f, float* out, int n, int channels) {
  const size_t pixel = blockIdx.x, x = pixel % n, y = pixel / n % n, image = pixel / n / n;
  float sum = 0;
  for (int u = 0; u < 3; ++u)
    for (int v = 0; v < 3; ++v)
      for (int c = 0; c < channels; ++c)
        sum += in[((image * (n + 2) + y + u) * (n + 2) + x + v) * channels + c] *
               f[((u * 3 + v) * channels + c) * channels + threadIdx.x];
  out[pixel * channels + threadIdx.x] = sum;
}

KERNEL experts(const float* x, const float* w, float* y, int n, int rows_per_expert) {
  const float* own = w + size_t(Y / rows_per_expert) * n * n;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += x[size_t(Y) * n + k] * own[k * n + X];
  y[size_t(Y) * n + X] = sum;
}

KERNEL padded_keys(const float* q, const float* k, float* s, int n, int room) {
  const size_t head = blockIdx.z;
  float sum = 0;
  for (int t = 0; t < 128; ++t) sum += q[(head * n + Y) * 128 + t] * k[(head * room + X) * 128 + t];
  s[(head * n + Y) * n + X] = sum;
}

KERNEL weight_gradient(const float* x, const float* dy, float* dw, int n, int rows) {
  float sum = 0;
  const size_t first = size_t(blockIdx.z) * rows;
  for (size_t r = first; r < first + rows; ++r) sum += x[r * n + Y] * dy[r * n + X];
  atomicAdd(&dw[Y * n + X], sum);
}

KERNEL beamform(const float2* in, const float2* w, float2* out, int samples, int antennas) {
  float2 sum{};
  for (int a = 0; a < antennas; ++a) {
    const float2 v = in[(size_t(blockIdx.z) * antennas + a) * samples + X],
                 u = w[(blockIdx.z * gridDim.y + blockIdx.y) * antennas + a];
    sum.x += v.x * u.x - v.y * u.y;
    sum.y += v.x * u.y + v.y * u.x;
  }
  out[(size_t(blockIdx.z) * gridDim.y + blockIdx.y) * samples + X] = sum;
}

KERNEL blur_tall(const float* a, float* out, int n, int taps) {
  float sum = 0;
  for (int k = 0; k < taps; ++k) sum += a[size_t(Y + k) * n + X];
  out[size_t(Y) * n + X] = sum;
}

KERNEL dedisperse(const float* in, float* out, int samples, int channels) {
  float sum = 0;
  for (int c = 0; c < channels; ++c) sum += in[size_t(c) * (samples + 4096) + X + blockIdx.y * c / 256];
  out[size_t(blockIdx.y) * samples + X] = sum;
}
