// Loops of even length whose trips are masked by a test of the counter.
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
#define KERNEL extern "C" __global__ void

KERNEL lower_rows(const float* a, const float* b, float* c, int n) {
  const int x = X, y = Y;
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    if (k <= y) sum += a[size_t(y) * n + k] * b[size_t(k) * n + x];
  }
  c[size_t(y) * n + x] = sum;
}

KERNEL upper_columns(const float* a, const float* b, float* c, int n) {
  const int x = X, y = Y;
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    if (k >= x) sum += a[size_t(y) * n + k] * b[size_t(k) * n + x];
  }
  c[size_t(y) * n + x] = sum;
}

// A warp for each query, which attends to the keys within `reach` of it.
KERNEL window_mask(const float* q, const float* k, float* out, int n, int reach) {
  const int query = Y;
  const size_t base = size_t(blockIdx.z) * n * 32 + threadIdx.x;
  const float own = q[base + query * 32];
  float sum = 0;
  for (int key = 0; key < n; ++key) {
    if (abs(key - query) < reach) sum += __expf(own * k[base + key * 32]);
  }
  out[base + query * 32] = sum;
}

// The full convolution of two signals of one length.
KERNEL polynomials(const float* a, const float* b, float* c, int n) {
  const int x = X;
  float sum = 0;
  for (int i = 0; i < n; ++i) {
    if (x - i >= 0 && x - i < n) sum += a[i] * b[x - i];
  }
  c[x] = sum;
}

KERNEL clamped_filter(const float* in, const float* taps, float* out, int width, int reach) {
  const int x = X;
  const size_t row = size_t(blockIdx.y) * width;
  float sum = 0;
  for (int t = -reach; t <= reach; ++t) sum += taps[t + reach] * in[row + min(max(x + t, 0), width - 1)];
  out[row + x] = sum;
}

// Each sequence of a padded batch has its own length.
KERNEL padded_sums(const float* in, float* out, int longest, int width) {
  const int length = longest / 8 + blockIdx.y * 37 % (longest - longest / 8);
  const float* own = in + size_t(blockIdx.y) * longest * width + X;
  float sum = 0;
  for (int t = 0; t < longest; ++t) sum += t < length ? own[size_t(t) * width] : 0;
  out[blockIdx.y * width + X] = sum;
}
