// awkward MODE: the ways in which a real program makes recording hard.
//   repeated  ten launches of one kernel
//   long      one kernel of 2 million requests, 32 times the ring
//   threads   four threads launching into their own streams, in this process and in a child
//   growing   two small kernels, then the long one
//   crash     two kernels, then abort()
//   fault     one kernel, then one that writes through a null pointer
//   input     a grid whose size is read from standard input; exits with status 7
//   memories  a kernel each on managed, pinned, pooled and __device__ memory
//   bulk      a kernel that copies through shared memory with cp.async.bulk, from Hopper on
//   varying   a grid whose size depends on the process id
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

constexpr int kThreads = 256;

__global__ void increment(int* counts) { counts[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

/// Returns whether every element was incremented exactly `launches` times.
bool run(int blocks, int launches) {
  std::vector<int> host(static_cast<std::size_t>(blocks) * kThreads);
  const std::size_t bytes = host.size() * sizeof(int);
  int* counts = nullptr;
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMalloc(&counts, bytes);
  cudaMemsetAsync(counts, 0, bytes, stream);
  for (int launch = 0; launch < launches; ++launch) increment<<<blocks, kThreads, 0, stream>>>(counts);
  cudaMemcpyAsync(host.data(), counts, bytes, cudaMemcpyDeviceToHost, stream);
  const cudaError_t error = cudaStreamSynchronize(stream);
  if (error != cudaSuccess) std::puts(cudaGetErrorString(error));
  return error == cudaSuccess && host == std::vector<int>(host.size(), launches);
}

bool run_in_threads_and_child() {
  const pid_t child = fork();
  int right[4] = {};
  std::vector<std::thread> threads;
  for (int index = 0; index < 4; ++index) {
    threads.emplace_back([&, index] { right[index] = run((child == 0 ? 10 : 20) + index, 2); });
  }
  for (std::thread& thread : threads) thread.join();
  const bool all_right = right[0] && right[1] && right[2] && right[3];
  if (child == 0) std::exit(!all_right);
  int status = 0;
  waitpid(child, &status, 0);
  return all_right && status == 0;
}

__device__ int variable[kThreads];

/// A pass that is not undone shows as a count above 1.
bool run_in_other_memories() {
  int* counts[4] = {};
  cudaMallocManaged(&counts[0], sizeof variable);
  cudaMallocHost(&counts[1], sizeof variable);
  cudaMallocAsync(&counts[2], sizeof variable, nullptr);
  cudaGetSymbolAddress(reinterpret_cast<void**>(&counts[3]), variable);
  bool right = true;
  for (int* memory : counts) {
    int count = 0;
    cudaMemset(memory, 0, sizeof variable);
    increment<<<1, kThreads>>>(memory);
    cudaMemcpy(&count, memory, sizeof count, cudaMemcpyDefault);
    std::printf("%d\n", count);
    right &= count == 1;
  }
  return right;
}

constexpr int kTileBytes = 4096, kTiles = 512;

__global__ void bulk_copy(const char* in, char* out) {
#if __CUDA_ARCH__ >= 900
  __shared__ alignas(128) char tile[kTileBytes];
  __shared__ unsigned long long arrivals;
  if (threadIdx.x != 0) return;
  const unsigned stage = __cvta_generic_to_shared(tile), barrier = __cvta_generic_to_shared(&arrivals);
  asm volatile(R"({
      .reg .pred done;
      mbarrier.init.shared.b64 [%1], 1;
      fence.proxy.async;
      mbarrier.arrive.expect_tx.shared.b64 _, [%1], %4;
      cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%2], %4, [%1];
    wait:
      mbarrier.try_wait.parity.shared.b64 done, [%1], 0;
      @!done bra wait;
      cp.async.bulk.global.shared::cta.bulk_group [%3], [%0], %4;
      cp.async.bulk.commit_group;
      cp.async.bulk.wait_group 0;
  })" ::"r"(stage),
               "r"(barrier), "l"(in + blockIdx.x * kTileBytes), "l"(out + blockIdx.x * kTileBytes), "n"(kTileBytes)
               : "memory");
#endif
}

bool run_bulk_copy() {
  std::vector<char> host(kTiles * kTileBytes);
  char* halves = nullptr;
  cudaMalloc(&halves, 2 * host.size() + 16);
  cudaMemset(halves, 7, host.size());
  char* const misaligned = halves + host.size() + 16;
  bulk_copy<<<kTiles, 32>>>(halves, misaligned);
  cudaMemcpy(host.data(), misaligned, host.size(), cudaMemcpyDeviceToHost);
  return host == std::vector<char>(host.size(), 7);
}

int main(int argc, char** argv) {
  const std::string mode = argc > 1 ? argv[1] : "";
  if (mode == "repeated") return !run(8, 10);
  if (mode == "long") return !run(1 << 17, 1);
  if (mode == "threads") return !run_in_threads_and_child();
  if (mode == "memories") return !run_in_other_memories();
  if (mode == "growing") return !(run(8, 2) && run(1 << 17, 1));
  if (mode == "bulk") return !run_bulk_copy();
  if (mode == "varying") return !run(1 + getpid() % 1000, 1);
  if (mode == "crash" && run(8, 2)) std::abort();
  if (mode == "fault" && run(8, 1)) {
    increment<<<1, kThreads>>>(nullptr);
    return cudaDeviceSynchronize() != cudaSuccess ? 3 : 0;
  }
  int blocks = 0;
  if (mode != "input" || std::scanf("%d", &blocks) != 1 || !run(blocks, 1)) return 1;
  std::printf("%d blocks\n", blocks);
  return 7;
}
