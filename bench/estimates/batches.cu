// Kernels whose blocks share their data in batches or bands, so that it is first fetched in bursts.
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
#define KERNEL extern "C" __global__ void

// Each head has n by n weights and n values of 64 floats.
KERNEL weigh_values(const float* weights, const float* values, float* out, int n) {
  const size_t head = blockIdx.z;
  float sum = 0;
  for (int t = 0; t < n; ++t) sum += weights[(head * n + Y) * n + t] * values[(head * n + t) * 64 + X];
  out[(head * n + Y) * 64 + X] = sum;
}

KERNEL gram(const float* features, float* out, int n, int length) {
  const float* own = features + size_t(blockIdx.z) * n * length;
  float sum = 0;
  for (int k = 0; k < length; ++k) sum += own[k * n + Y] * own[k * n + X];
  out[(size_t(blockIdx.z) * n + Y) * n + X] = sum;
}

// The nearest point of another cloud, for each pair of clouds.
KERNEL chamfer(const float4* from, const float4* to, float* out, int n) {
  const size_t base = size_t(blockIdx.y) * n;
  const float4 own = from[base + X];
  float best = INFINITY;
  for (int j = 0; j < n; ++j) {
    const float4 other = to[base + j];
    best = fminf(best, norm3df(own.x - other.x, own.y - other.y, own.z - other.z));
  }
  out[base + X] = best;
}

// A 1 by 1 convolution: a row of the grid for each output channel, and a layer for each image.
KERNEL mix_channels(const float* in, const float* weights, float* out, int channels, int pixels) {
  const size_t image = size_t(blockIdx.z) * channels * pixels;
  float sum = 0;
  for (int c = 0; c < channels; ++c) sum += weights[blockIdx.y * channels + c] * in[image + c * pixels + X];
  out[image + blockIdx.y * pixels + X] = sum;
}

// Groups of 32 channels, each with 5 taps.
KERNEL grouped_filter(const float* in, const float* weights, float* out, int length) {
  const float* group = in + size_t(blockIdx.y / 32 * 32) * (length + 32);
  float sum = 0;
  for (int c = 0; c < 32; ++c) {
    for (int t = 0; t < 5; ++t)
      sum += weights[(blockIdx.y * 32 + c) * 5 + t] * group[size_t(c) * (length + 32) + X + t];
  }
  out[size_t(blockIdx.y) * length + X] = sum;
}

// A matrix with `band` entries in each row, times a dense one.
KERNEL banded_product(const float* a, const float* b, float* c, int band, int width) {
  float sum = 0;
  for (int k = 0; k < band; ++k) sum += a[size_t(Y) * band + k] * b[size_t(Y + k) * width + X];
  c[size_t(Y) * width + X] = sum;
}

KERNEL min_plus(const float* from, float* to, int n) {
  const float* graph = from + size_t(blockIdx.z) * n * n;
  float best = INFINITY;
  for (int k = 0; k < n; ++k) best = fminf(best, graph[Y * n + k] + graph[k * n + X]);
  to[(size_t(blockIdx.z) * n + Y) * n + X] = best;
}

// A row of the grid for each lag, and a layer for each signal.
KERNEL lagged_sums(const float* signals, float* out, int length) {
  const float* own = signals + size_t(blockIdx.z) * (length + gridDim.y);
  float sum = 0;
  for (int i = X; i < length; i += gridDim.x * blockDim.x) sum += own[i] * own[i + blockIdx.y];
  atomicAdd(&out[blockIdx.z * gridDim.y + blockIdx.y], sum);
}

// Each pixel sums those above it in its own image.
KERNEL column_prefix(const float* in, float* out, int n) {
  const size_t image = size_t(blockIdx.z) * n * n;
  float sum = 0;
  for (int row = 0; row <= Y; ++row) sum += in[image + row * n + X];
  out[image + Y * n + X] = sum;
}

// Sixteen layers of the grid share an adapter, whose rank is 16.
KERNEL low_rank(const float* in, const float* adapters, float* out, int width, int tokens) {
  const size_t token = size_t(blockIdx.z) * tokens + Y;
  float sum = 0;
  for (int r = 0; r < 16; ++r) sum += in[token * 16 + r] * adapters[(size_t(blockIdx.z / 16) * 16 + r) * width + X];
  out[token * width + X] += sum;
}
