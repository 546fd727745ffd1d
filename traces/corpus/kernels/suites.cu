// Kernels in the manner of the common benchmark suites, and of language-model inference.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "common.cuh"

// Dense algebra with a thread for each output.

KERNEL two_sided_product(const float* a, const float* p, const float* r, float* q, float* s, int n) {
  const int i = global_x();
  float row = 0, column = 0;
  for (int j = 0; j < n; ++j) {
    row += a[i * n + j] * p[j];
    column += a[j * n + i] * r[j];
  }
  q[i] = row;
  s[i] = column;
}

KERNEL sum_in_place(const float* a, const float* x, float* y, int n) {
  const int i = global_x();
  for (int j = 0; j < n; ++j) y[i] += a[j * n + i] * x[j];
}

KERNEL rank_update(const float* a, float* c, int n, int depth) {
  const int j = global_x(), i = global_y();
  c[i * n + j] *= 0.5f;
  for (int k = 0; k < depth; ++k) c[i * n + j] += a[i * depth + k] * a[j * depth + k];
}

KERNEL covariance(const float* data, float* out, int columns, int rows) {
  const int j = global_x(), i = global_y();
  if (j < i) return;
  float sum = 0;
  for (int k = 0; k < rows; ++k) sum += data[k * columns + i] * data[k * columns + j];
  out[i * columns + j] = out[j * columns + i] = sum;
}

KERNEL eliminate_column(float* a, const float* factors, int n, int pivot) {
  const int row = global_x() + pivot + 1, column = global_y() + pivot;
  if (row < n && column < n) a[row * n + column] -= factors[row * n + pivot] * a[pivot * n + column];
}

KERNEL update_trailing(float* a, int n) {
  __shared__ float above[16][16], left[16][16];
  const int x = threadIdx.x, y = threadIdx.y, column = 16 + global_x(), row = 16 + global_y();
  above[y][x] = a[y * n + column];
  left[y][x] = a[row * n + x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += left[y][k] * above[k][x];
  a[row * n + column] -= sum;
}

// Grids.

KERNEL diffuse_with_halo(const float* power, const float* in, float* out, int n) {
  __shared__ float heat[16][16];
  const int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 12 + tx - 2, y = blockIdx.y * 12 + ty - 2;
  const bool inside = x >= 0 && y >= 0 && x < n && y < n;
  heat[ty][tx] = inside ? in[y * n + x] + power[y * n + x] : 0;
  __syncthreads();
  if (inside && tx >= 2 && ty >= 2 && tx < 14 && ty < 14)
    out[y * n + x] = heat[ty - 2][tx] + heat[ty + 2][tx] + heat[ty][tx - 2] + heat[ty][tx + 2];
}

KERNEL despeckle(const float* image, float* north, float* south, float* west, float* east, float* gain, int n) {
  const int at = global_x(), x = at % n, y = at / n;
  const float here = image[at];
  const float up = image[max(y - 1, 0) * n + x] - here, down = image[min(y + 1, n - 1) * n + x] - here;
  const float left = image[y * n + max(x - 1, 0)] - here, right = image[y * n + min(x + 1, n - 1)] - here;
  north[at] = up;
  south[at] = down;
  west[at] = left;
  east[at] = right;
  gain[at] = 1 / (1 + (up * up + down * down + left * left + right * right) / (here * here + 1));
}

KERNEL cheapest_path(const int* costs, const int* from, int* to, int columns, int rows) {
  __shared__ int best[256];
  const int t = threadIdx.x, x = blockIdx.x * (256 - 2 * rows) + t - rows;
  const bool inside = x >= 0 && x < columns;
  best[t] = inside ? from[x] : 0;
  for (int row = 0; row < rows; ++row) {
    __syncthreads();
    int next = min(best[t], min(best[max(t - 1, 0)], best[min(t + 1, 255)]));
    if (inside && t > row && t < 255 - row) next += costs[row * columns + x];
    __syncthreads();
    best[t] = next;
  }
  if (inside && t >= rows && t < 256 - rows) to[x] = best[t];
}

KERNEL stencil_27(const double* __restrict__ in, double* __restrict__ out, int n) {
  const int x = global_x() + 1, y = global_y() + 1, z = blockIdx.z * blockDim.z + threadIdx.z + 1;
  if (x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  double sum = 0;
  for (int k = -1; k <= 1; ++k)
    for (int j = -1; j <= 1; ++j)
      for (int i = -1; i <= 1; ++i) sum += in[((z + k) * n + y + j) * n + x + i];
  out[(z * n + y) * n + x] = sum;
}

KERNEL restrict_grid(const double* fine, double* coarse, int n) {
  const int x = global_x(), y = global_y(), z = blockIdx.z, side = 2 * n;
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner)
    sum += fine[((2 * z + corner / 4) * side + 2 * y + corner / 2 % 2) * side + 2 * x + corner % 2];
  coarse[(z * n + y) * n + x] = sum / 8;
}

KERNEL sweep_rows(float* x, const float* a, float* b, int n) {
  const int row = global_x() * n;
  for (int i = 1; i < n; ++i) {
    x[row + i] -= x[row + i - 1] * a[row + i] / b[row + i - 1];
    b[row + i] -= a[row + i] * a[row + i] / b[row + i - 1];
  }
}

KERNEL pack_faces(const double* cube, double* faces, int n) {
  const int u = global_x(), v = global_y();
  faces[v * n + u] = cube[(v * n + u) * n + 1];
  faces[(n + v) * n + u] = cube[(v * n + 1) * n + u];
  faces[(2 * n + v) * n + u] = cube[(n + v) * n + u];
}

// Meshes, particles and tables.

KERNEL cell_fluxes(const int* neighbours, const float* normals, const float* state, float* flux, int cells) {
  const int cell = global_x();
  float sum[5] = {};
  for (int face = 0; face < 4; ++face) {
    const int other = (cell + neighbours[face * cells + cell]) % cells;
    const float normal = normals[face * cells + cell];
    for (int field = 0; field < 5; ++field)
      sum[field] += normal * (state[field * cells + other] - state[field * cells + cell]);
  }
  for (int field = 0; field < 5; ++field) flux[field * cells + cell] = sum[field];
}

KERNEL assemble_elements(const int* offsets, const double* positions, double* forces, int nodes) {
  const int element = global_x();
  int node[4];
  double sum = 0;
  for (int corner = 0; corner < 4; ++corner) {
    node[corner] = (element / 4 + offsets[4 * element + corner]) % nodes;
    for (int axis = 0; axis < 3; ++axis) sum += positions[3 * node[corner] + axis];
  }
  for (int corner = 0; corner < 4; ++corner) atomicAdd(&forces[node[corner]], sum);
}

KERNEL cross_sections(const int* energies, const double* table, double* out, int points) {
  double sum = 0;
  for (int nuclide = 0; nuclide < 12; ++nuclide) {
    const double* low = table + (nuclide * points + energies[global_x()] % (points - 1)) * 6;
    for (int kind = 0; kind < 6; ++kind) sum += low[kind] * low[6 + kind];
  }
  out[global_x()] = sum;
}

KERNEL potential_map(const float4* __restrict__ atoms, float* map, int count) {
  const float x = global_x(), y = global_y();
  float sum = 0;
  for (int i = 0; i < count; ++i) {
    const float4 atom = atoms[i];
    sum += atom.w * rsqrtf((x - atom.x) * (x - atom.x) + (y - atom.y) * (y - atom.y) + atom.z);
  }
  map[global_y() * grid_threads() + global_x()] += sum;
}

KERNEL back_project(const float* __restrict__ views, float* image, int n, int angles) {
  const int x = global_x() - n / 2, y = global_y() - n / 2;
  float sum = 0;
  for (int angle = 0; angle < angles; ++angle) {
    const int slope = 512 * angle / angles - 256, bin = n + (x * (256 - abs(slope)) + y * slope) / 256;
    sum += views[angle * 2 * n + bin] + views[angle * 2 * n + bin + 1];
  }
  image[global_y() * n + global_x()] = sum;
}

KERNEL match_blocks(const unsigned char* now, const unsigned char* before, unsigned short* costs, int width) {
  const int x = blockIdx.x * 8, y = blockIdx.y * 8;
  int cost = 0;
  for (int j = 0; j < 8; ++j)
    for (int i = 0; i < 8; ++i)
      cost += abs(now[(y + j) * width + x + i] - before[(y + j + threadIdx.y) * width + x + i + threadIdx.x]);
  costs[((blockIdx.y * gridDim.x + blockIdx.x) * 16 + threadIdx.y) * 16 + threadIdx.x] = cost;
}

KERNEL table_cipher(const unsigned* __restrict__ tables, const uint4* in, uint4* out) {
  uint4 s = in[global_x()];
  const auto mix = [&](unsigned a, unsigned b, unsigned c, unsigned d) {
    return tables[a & 255] ^ tables[256 + (b >> 8 & 255)] ^ tables[512 + (c >> 16 & 255)] ^ tables[768 + (d >> 24)];
  };
  for (int round = 0; round < 4; ++round)
    s = {mix(s.x, s.y, s.z, s.w), mix(s.y, s.z, s.w, s.x), mix(s.z, s.w, s.x, s.y), mix(s.w, s.x, s.y, s.z)};
  out[global_x()] = s;
}

KERNEL set_bloom_bits(const unsigned* keys, unsigned long long* filter, int words) {
  unsigned hash = keys[global_x()];
  for (int probe = 0; probe < 3; ++probe) {
    hash = hash * 2654435761u + 40503u;
    atomicOr(&filter[(hash >> 6) % words], 1ull << hash % 64);
  }
}

KERNEL block_sparse_product(const int* columns, const float* values, const float* x, float* y) {
  const int block_row = global_x() / 3, row = global_x() % 3;
  float sum = 0;
  for (int entry = block_row * 7; entry < block_row * 7 + 7; ++entry)
    for (int k = 0; k < 3; ++k) sum += values[entry * 9 + row * 3 + k] * x[(block_row + columns[entry]) * 3 + k];
  y[global_x()] = sum;
}

KERNEL gather_neighbours(const int* columns, const float* features, float* out, int degree) {
  const int node = global_x() / 64, feature = global_x() % 64;
  float sum = 0;
  for (int edge = 0; edge < degree; ++edge) sum += features[columns[node * degree + edge] * 64 + feature];
  out[global_x()] = sum;
}

// Inference.

KERNEL paged_scores(const int* pages, const uint4* keys, const uint4* queries, float* scores, int pages_each) {
  const int head = blockIdx.x, sequence = blockIdx.y, part = threadIdx.x % 16, token = threadIdx.x / 16;
  const uint4 query = queries[(sequence * gridDim.x + head) * 16 + part];
  for (int page = 0; page < pages_each; ++page) {
    const uint4 key = keys[((pages[sequence * pages_each + page] * 4 + head / 4) * 16 + token) * 16 + part];
    const float score = warp_sum(__uint_as_float(key.x ^ query.x) + __uint_as_float(key.w ^ query.w) + key.y * key.z);
    if (part == 0) scores[((sequence * gridDim.x + head) * pages_each + page) * 16 + token] = score;
  }
}

KERNEL append_to_cache(const int* slots, const __half* keys, __half* cache, int width) {
  const int slot = slots[blockIdx.x];
  for (int i = threadIdx.x; i < width; i += blockDim.x)
    cache[((slot / 16 * (width / 8) + i / 8) * 16 + slot % 16) * 8 + i % 8] = keys[blockIdx.x * width + i];
}

struct QuantisedBlock {
  __half scale;
  unsigned short nibbles[8];
};

KERNEL quantised_rows(const QuantisedBlock* weights, const int* x, float* y, int blocks) {
  const int row = global_x() / 32;
  float sum = 0;
  for (int b = lane_id() / 4; b < blocks; b += 8) {
    const QuantisedBlock& block = weights[row * blocks + b];
    const int part = lane_id() % 4, packed = block.nibbles[2 * part] | block.nibbles[2 * part + 1] << 16;
    const int low = __dp4a(packed & 0x0f0f0f0f, x[8 * b + part], 0);
    sum += __half2float(block.scale) * __dp4a(packed >> 4 & 0x0f0f0f0f, x[8 * b + 4 + part], low);
  }
  sum = warp_sum(sum);
  if (lane_id() == 0) y[row] = sum;
}

KERNEL gate_and_quantise(const __nv_bfloat162* in, __nv_fp8x2_e4m3* out, int pairs) {
  for (int i = threadIdx.x; i < pairs; i += blockDim.x) {
    const float2 gate = __bfloat1622float2(in[2 * blockIdx.x * pairs + i]);
    const float2 up = __bfloat1622float2(in[(2 * blockIdx.x + 1) * pairs + i]);
    out[blockIdx.x * pairs + i] =
        __nv_fp8x2_e4m3(float2{up.x * gate.x / (1 + __expf(-gate.x)), up.y * gate.y / (1 + __expf(-gate.y))});
  }
}

KERNEL add_and_normalise(__half* x, __half* residual, const __half* gains, int width) {
  const int row = blockIdx.x * width;
  float squares = 0;
  for (int i = threadIdx.x; i < width; i += blockDim.x) {
    const float sum = __half2float(x[row + i] + residual[row + i]);
    squares += sum * sum;
    residual[row + i] = sum;
  }
  const float scale = rsqrtf(block_sum(squares) / width + 1e-6f);
  for (int i = threadIdx.x; i < width; i += blockDim.x) x[row + i] = __half2float(residual[row + i] * gains[i]) * scale;
}

KERNEL depthwise(const float* __restrict__ in, const float* __restrict__ weights, float* out, int side) {
  const int at = global_x(), x = at % side, y = at / side % side, channel = at / (side * side);
  float sum = 0;
  for (int j = -2; j <= 2; ++j)
    for (int i = -2; i <= 2; ++i)
      if (x + i >= 0 && x + i < side && y + j >= 0 && y + j < side)
        sum += in[at + j * side + i] * weights[channel * 25 + (j + 2) * 5 + i + 2];
  out[at] = sum;
}

KERNEL swap_heads(const __half* in, __half* out, int tokens, int heads) {
  const int at = global_x(), i = at % 80, token = at / 80 % tokens, head = at / (80 * tokens);
  out[at] = in[(token * heads + head) * 80 + i];
}

KERNEL recurrence(const float* decay, const float* in, float* out, int steps) {
  float state = 0;
  for (int step = 0; step < steps; ++step) {
    const int at = (blockIdx.y * steps + step) * grid_threads() + global_x();
    state = state * decay[at] + in[at];
    out[at] = state;
  }
}

KERNEL weight_gradient(const float* in, const float* errors, float* gradient, int width, int rows_each) {
  float sum = 0;
  for (int row = blockIdx.y * rows_each; row < (blockIdx.y + 1) * rows_each; ++row)
    sum += in[row * width + global_x()] * errors[row * width + global_x()];
  atomicAdd(&gradient[global_x()], sum);
}

KERNEL add_vectors(const int* rows, const float4* in, float4* sums) {
  atomicAdd(sums + rows[global_x() / 16] * 16 + global_x() % 16, in[global_x()]);
}
