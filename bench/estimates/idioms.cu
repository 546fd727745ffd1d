// Common ways to write a kernel that are neither one point for each thread nor one plain loop.
#include <cuda_pipeline.h>

#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
#define FLAT (size_t(blockIdx.x) * blockDim.x + threadIdx.x)
#define WIDTH (gridDim.x * blockDim.x)
#define KERNEL extern "C" __global__ void

// Loops that end early, or that hand the next trip more than a count.

KERNEL early_break(const float* a, const float* b, float* c, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    if (k > Y) break;
    sum += a[Y * n + k] * b[k * n + X];
  }
  c[Y * n + X] = sum;
}

KERNEL rotated_k(const float* a, const float* b, float* c, int n) {
  float sum = 0;
  int k = blockIdx.x * 32 % n;
  for (int t = 0; t < n; ++t) {
    sum += a[Y * n + k] * b[k * n + X];
    if (++k == n) k = 0;
  }
  c[Y * n + X] = sum;
}

KERNEL double_buffer(const float* a, const float* b, float* c, int n) {
  __shared__ float as[2][16][16], bs[2][16][16];
  const int tx = threadIdx.x, ty = threadIdx.y;
  int buf = 0;
  float sum = 0;
  as[0][ty][tx] = a[Y * n + tx];
  bs[0][ty][tx] = b[ty * n + X];
  __syncthreads();
  for (int k = 0; k < n; k += 16) {
    if (k + 16 < n) {
      as[buf ^ 1][ty][tx] = a[Y * n + k + 16 + tx];
      bs[buf ^ 1][ty][tx] = b[(k + 16 + ty) * n + X];
    }
    for (int j = 0; j < 16; ++j) sum += as[buf][ty][j] * bs[buf][j][tx];
    __syncthreads();
    buf ^= 1;
  }
  c[Y * n + X] = sum;
}

KERNEL three_stages(const float* a, const float* b, float* c, int n) {
  __shared__ float as[3][16][16], bs[3][16][16];
  const int tx = threadIdx.x, ty = threadIdx.y;
  float sum = 0;
  int w = 0, r = 0;
  for (int k = 0; k < 32; k += 16) {
    __pipeline_memcpy_async(&as[w][ty][tx], &a[Y * n + k + tx], 4);
    __pipeline_memcpy_async(&bs[w][ty][tx], &b[(k + ty) * n + X], 4);
    __pipeline_commit();
    ++w;
  }
  for (int k = 0; k < n; k += 16) {
    __pipeline_wait_prior(1);
    __syncthreads();
    if (k + 32 < n) {
      __pipeline_memcpy_async(&as[w][ty][tx], &a[Y * n + k + 32 + tx], 4);
      __pipeline_memcpy_async(&bs[w][ty][tx], &b[(k + 32 + ty) * n + X], 4);
    }
    __pipeline_commit();
    for (int j = 0; j < 16; ++j) sum += as[r][ty][j] * bs[r][j][tx];
    w = w == 2 ? 0 : w + 1;
    r = (r + 1) % 3;
  }
  c[Y * n + X] = sum;
}

KERNEL ping_pong(float* a, float* b, int n, int steps) {
  a += size_t(blockIdx.x) * n;
  b += size_t(blockIdx.x) * n;
  for (int t = 0; t < steps; ++t) {
    for (int i = threadIdx.x + 1; i < n - 1; i += blockDim.x) b[i] = a[i - 1] + a[i + 1];
    __syncthreads();
    float* s = a;
    a = b;
    b = s;
  }
}

KERNEL hashed(const float* table, float* out, unsigned mask, int trips) {
  unsigned s = X * 2654435761u + 1;
  float sum = 0;
  for (int t = 0; t < trips; ++t) {
    s = s * 1664525u + 1013904223u;
    sum += table[(s >> 4) & mask];
  }
  out[X] = sum;
}

KERNEL ray_march(const float* vol, float* out, int n, int steps) {
  float x = X * 0.2f, y = Y * 0.2f, z = 0, sum = 0;
  for (int t = 0; t < steps; ++t) {
    sum += vol[(size_t(z) * n + int(y)) * n + int(x)];
    x += 0.02f;
    y += 0.01f;
    z += 0.25f;
  }
  out[Y * WIDTH + X] = sum;
}

// A flat index that is taken apart.

KERNEL flat_heat(const float* in, float* out, int n) {
  int i = X, x = i % n, y = i / n % n, z = i / n / n;
  if (x > 0 && y > 0 && z > 0 && x < n - 1 && y < n - 1 && z < n - 1)
    out[i] = in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n];
}

KERNEL im2col(const float* a, float* b, int h, int w) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  int x = i % w, y = i / w % h;
  size_t ch = i / w / h;
  for (int u = 0; u < 3; ++u)
    for (int v = 0; v < 3; ++v) {
      int yy = y + u - 1, xx = x + v - 1;
      b[((ch * 9 + u * 3 + v) * h + y) * w + x] =
          yy >= 0 && xx >= 0 && yy < h && xx < w ? a[(ch * h + yy) * w + xx] : 0;
    }
}

KERNEL pad(const float* a, float* b, int n) {
  size_t i = FLAT;
  int m = n + 6, x = i % m, y = i / m % m;
  size_t c = i / m / m;
  b[i] = x >= 3 && y >= 3 && x < n + 3 && y < n + 3 ? a[(c * n + y - 3) * n + x - 3] : 0;
}

KERNEL pool(const float* a, float* b, int n) {
  int i = X, m = n / 2, x = i % m, y = i / m % m;
  size_t c = i / m / m;
  float best = -1e30f;
  for (int u = max(2 * y - 1, 0); u < min(2 * y + 2, n); ++u)
    for (int v = max(2 * x - 1, 0); v < min(2 * x + 2, n); ++v) best = fmaxf(best, a[(c * n + u) * n + v]);
  b[i] = best;
}

KERNEL resize(const float* a, float* b, int from, int to) {
  int i = X, x = i % to, y = i / to % to;
  size_t c = i / to / to;
  float s = float(from - 1) / to;
  int u = floorf(y * s), v = floorf(x * s);
  const float* p = a + (c * from + u) * from + v;
  b[i] = p[0] + p[1] + p[from] + p[from + 1];
}

// Other nests and grids.

KERNEL split_k(const float* a, const float* b, float* c, int n) {
  float sum = 0;
  const int part = n / gridDim.z;
  for (int k = blockIdx.z * part; k < (blockIdx.z + 1) * part; ++k) sum += a[Y * n + k] * b[k * n + X];
  atomicAdd(&c[Y * n + X], sum);
}

KERNEL swizzled(const float* a, const float* b, float* c, int n) {
  const int tiles = n / 16, group = blockIdx.x / (8 * tiles), y = (group * 8 + blockIdx.x % 8) * 16 + threadIdx.y,
            x = blockIdx.x % (8 * tiles) / 8 * 16 + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

KERNEL conv_direct(const float* in, const float* f, float* out, int ch, int n, int r) {
  float sum = 0;
  const int o = blockIdx.z;
  for (int c = 0; c < ch; ++c)
    for (int u = 0; u < r; ++u)
      for (int v = 0; v < r; ++v) {
        int y = Y + u - r / 2, x = X + v - r / 2;
        if (y >= 0 && y < n && x >= 0 && x < n) sum += in[(c * n + y) * n + x] * f[((o * ch + c) * r + u) * r + v];
      }
  out[(o * n + Y) * n + X] = sum;
}

KERNEL correlate(const float* a, const float* w, float* out, int taps) {
  float sum = 0;
  for (int k = 0; k < taps; ++k) sum += a[X + k] * w[k];
  out[X] = sum;
}

KERNEL causal(const float* q, const float* k, float* out, int n, int d) {
  const size_t base = size_t(blockIdx.y) * n * d;
  const int i = X;
  float m = 0;
  for (int j = 0; j <= i; ++j) {
    float s = 0;
    for (int t = 0; t < d; ++t) s += q[base + i * d + t] * k[base + j * d + t];
    m += __expf(s);
  }
  out[blockIdx.y * n + i] = m;
}

KERNEL march_z(const float* in, float* out, int n) {
  if (X < 1 || Y < 1 || X >= n - 1 || Y >= n - 1) return;
  size_t plane = size_t(n) * n, i = Y * n + X + plane;
  float below = in[i - plane], here = in[i];
  for (int z = 1; z < n - 1; ++z, i += plane) {
    float above = in[i + plane];
    out[i] = below + above + here + in[i - 1] + in[i + 1] + in[i - n] + in[i + n];
    below = here;
    here = above;
  }
}

KERNEL int4_gemv(const unsigned* w, const float* x, float* out, int n) {
  float sum = 0;
  const float* v = x + size_t(blockIdx.y) * n;
  for (int k = 0; k < n; ++k) sum += ((w[(k / 8) * size_t(n) + X] >> (k % 8 * 4)) & 15) * v[k];
  out[blockIdx.y * n + X] = sum;
}

KERNEL rotate(const float* a, float* b, int n) {
  float x = X - n * .5f, y = Y - n * .5f;
  int u = lrintf(.8f * x - .6f * y + n * .5f), v = lrintf(.6f * x + .8f * y + n * .5f);
  if (u >= 0 && v >= 0 && u < n && v < n) b[size_t(Y) * n + X] = a[size_t(v) * n + u];
}
