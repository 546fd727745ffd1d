// Kernels for a grid of fixed size, whose blocks stay for many rounds of an outer loop.
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
#define WIDTH (gridDim.x * blockDim.x)
#define HEIGHT (gridDim.y * blockDim.y)
#define KERNEL extern "C" __global__ void

__device__ __forceinline__ void multiply(const float* a, const float* b, float* c, int n, int y, int x) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

__device__ __forceinline__ void smooth(const float* in, float* out, int n, size_t i) {
  const size_t plane = size_t(n) * n;
  out[i] = in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - plane] + in[i + plane];
}

KERNEL flat_matmul(const float* a, const float* b, float* c, int n) {
  for (int i = X; i < n * n; i += WIDTH) multiply(a, b, c, n, i / n, i % n);
}

KERNEL nested_matmul(const float* a, const float* b, float* c, int n) {
  for (int y = Y; y < n; y += HEIGHT)
    for (int x = X; x < n; x += WIDTH) multiply(a, b, c, n, y, x);
}

KERNEL column_per_thread(const float* a, const float* b, float* c, int n) {
  for (int y = 0; y < n; ++y) multiply(a, b, c, n, y, X);
}

KERNEL row_per_thread(const float* a, const float* b, float* c, int n) {
  for (int x = 0; x < n; ++x) multiply(a, b, c, n, X, x);
}

KERNEL row_per_block(const float* a, const float* b, float* c, int n) {
  for (int x = threadIdx.x; x < n; x += blockDim.x) multiply(a, b, c, n, blockIdx.x, x);
}

KERNEL persistent_tiles(const float* a, const float* b, float* c, int n) {
  __shared__ float as[32][32], bs[32][32];
  const int tiles = n / 32, tx = threadIdx.x, ty = threadIdx.y;
  for (int tile = blockIdx.x; tile < tiles * tiles; tile += gridDim.x) {
    const int y = tile / tiles * 32 + ty, x = tile % tiles * 32 + tx;
    float sum = 0;
    for (int k = 0; k < n; k += 32) {
      as[ty][tx] = a[y * n + k + tx];
      bs[ty][tx] = b[(k + ty) * n + x];
      __syncthreads();
      for (int j = 0; j < 32; ++j) sum += as[ty][j] * bs[j][tx];
      __syncthreads();
    }
    c[y * n + x] = sum;
  }
}

KERNEL triangle(const float* a, const float* b, float* c, int n) {
  for (int y = blockIdx.x; y < n; y += gridDim.x) {
    for (int x = threadIdx.x; x <= y; x += blockDim.x) {
      float sum = 0;
      for (int k = x; k <= y; ++k) sum += a[y * n + k] * b[k * n + x];
      c[y * n + x] = sum;
    }
  }
}

KERNEL flat_stencil(const float* in, float* out, int n) {
  const size_t plane = size_t(n) * n;
  for (size_t i = X; i < plane * n; i += WIDTH) {
    const int x = i % n, y = i / n % n, z = i / plane;
    if (x > 0 && y > 0 && z > 0 && x < n - 1 && y < n - 1 && z < n - 1) smooth(in, out, n, i);
  }
}

KERNEL nested_stencil(const float* in, float* out, int n) {
  for (int z = blockIdx.z + 1; z < n - 1; z += gridDim.z)
    for (int y = Y + 1; y < n - 1; y += HEIGHT)
      for (int x = X + 1; x < n - 1; x += WIDTH) smooth(in, out, n, (size_t(z) * n + y) * n + x);
}

KERNEL flat_transpose(const float* in, float* out, int n) {
  for (size_t i = X; i < size_t(n) * n; i += WIDTH) out[i % n * n + i / n] = in[i];
}

KERNEL nested_transpose(const float* in, float* out, int n) {
  for (size_t y = Y; y < n; y += HEIGHT)
    for (size_t x = X; x < n; x += WIDTH) out[x * n + y] = in[y * n + x];
}

KERNEL normalize_rows(const float* in, float* out, int columns, int rows) {
  for (size_t row = blockIdx.x; row < rows; row += gridDim.x) {
    float sum = 0;
    for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += in[row * columns + i];
    for (int i = threadIdx.x; i < columns; i += blockDim.x) out[row * columns + i] = in[row * columns + i] / sum;
  }
}

KERNEL bodies(const float4* bodies, float* forces, int n) {
  for (int i = X; i < n; i += WIDTH) {
    const float4 own = bodies[i];
    float force = 0;
    for (int j = 0; j < n; ++j) {
      const float4 other = bodies[j];
      force += (other.x - own.x + other.y - own.y + other.z - own.z) * other.w;
    }
    forces[i] = force;
  }
}

KERNEL nearest_centre(const float* points, const float* centres, int* nearest, int n, int count, int dimensions) {
  float least = 1e30f;
  int best = 0;
  for (int centre = 0; centre < count; ++centre) {
    float distance = 0;
    for (int j = 0; j < dimensions; ++j)
      distance += fabsf(points[size_t(j) * n + X] - centres[centre * dimensions + j]);
    if (distance < least) least = distance, best = centre;
  }
  nearest[X] = best;
}

KERNEL batched_gemv(const float* a, const float* x, float* y, int n, int batch) {
  const size_t row = X / 32;
  for (size_t item = 0; item < batch; ++item) {
    float sum = 0;
    for (int j = X % 32; j < n; j += 32) sum += a[row * n + j] * x[item * n + j];
    if (X % 32 == 0) y[item * n + row] = sum;
  }
}

// The rest are held out.

KERNEL saxpy_rows(const float* x, float* y, int columns, int rows) {
  for (size_t row = Y; row < rows; row += HEIGHT)
    for (int column = X; column < columns; column += WIDTH) y[row * columns + column] += 2 * x[column];
}

KERNEL blur_images(const float* in, float* out, int n, int images) {
  for (size_t image = 0; image < images; ++image) {
    for (int y = Y + 1; y < n - 1; y += HEIGHT) {
      const size_t i = (image * n + y) * n + X;
      out[i] = in[i - n] + in[i] + in[i + n];
    }
  }
}

KERNEL fir_signals(const float* in, const float* taps, float* out, int count, int samples) {
  for (int i = X; i < samples; i += WIDTH) {
    float sum = 0;
    for (int tap = 0; tap < count; ++tap) sum += in[i + tap] * taps[tap];
    out[i] = sum;
  }
}

KERNEL dot_pairs(const float* a, const float* b, float* out, int dimensions, int n) {
  for (int i = blockIdx.x; i < n; i += gridDim.x) {
    for (int j = threadIdx.x / 32; j < n; j += blockDim.x / 32) {
      float sum = 0;
      for (int k = threadIdx.x % 32; k < dimensions; k += 32) sum += a[i * dimensions + k] * b[j * dimensions + k];
      if (threadIdx.x % 32 == 0) out[i * n + j] = sum;
    }
  }
}

KERNEL sum_slabs(const float* in, float* out, int slabs, int elements) {
  for (int i = X; i < elements; i += WIDTH) {
    float sum = 0;
    for (size_t slab = 0; slab < slabs; ++slab) sum += in[slab * elements + i];
    out[i] = sum;
  }
}

KERNEL move_particles(float4* positions, const float4* velocities, int n, int steps) {
  for (int step = 0; step < steps; ++step)
    for (int i = X; i < n; i += WIDTH) positions[i].x += velocities[i].x;
}
