// Three launches of production size, from process start to the default report, as a pattern and as CUDA.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <string>
#include <vector>

#include "sim/core/process.hpp"

namespace {

using Words = std::vector<std::string>;

/// Starts at `arguments[0]`, a file in bench/estimates. `peak_MiB` is the most that any run so far has needed.
void production_size(benchmark::State& state, Words arguments) {
  if (arguments[0].ends_with(".cu") && !warpsim::find_program("nvcc")) return state.SkipWithError("needs nvcc");
  arguments[0] = BASELINE_FOLDER "/../estimates/" + arguments[0];
  arguments.insert(arguments.begin(), {WARPSIM_PROGRAM, "run"});
  while (state.KeepRunning()) {
    const warpsim::ProcessResult result = warpsim::run_process(arguments);
    if (result.status != 0) return state.SkipWithError(result.err.c_str());
    if (result.out.find("(estimated)") == std::string::npos) return state.SkipWithError("it was not estimated");
  }
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  state.counters["peak_MiB"] = static_cast<double>(usage.ru_maxrss) / 1024;
}

Words cuda_launch(const std::string& kernel, const std::string& grid, unsigned buffers, const std::string& size,
                  const std::string& file = "production.cu") {
  Words words{file, "--kernel=" + kernel, "--grid=" + grid, "--block=32,8"};
  words.insert(words.end(), buffers, "--arg=zeros");
  words.push_back("--arg=" + size);
  return words;
}

void once_in_seconds(benchmark::internal::Benchmark* benchmark) {
  benchmark->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
}

BENCHMARK_CAPTURE(production_size, matmul_pattern, Words{"matmul.warp"})->Apply(once_in_seconds);
BENCHMARK_CAPTURE(production_size, stencil_pattern, Words{"stencil_3d.warp"})->Apply(once_in_seconds);
BENCHMARK_CAPTURE(production_size, transpose_pattern, Words({"region.warp", "-DTRANSPOSE=1"}))->Apply(once_in_seconds);
BENCHMARK_CAPTURE(production_size, matmul_cuda, cuda_launch("matmul", "512,2048", 3, "16384"))->Apply(once_in_seconds);
BENCHMARK_CAPTURE(production_size, stencil_cuda, cuda_launch("stencil", "32,128,1024", 2, "1024"))
    ->Apply(once_in_seconds);
BENCHMARK_CAPTURE(production_size, transpose_cuda, cuda_launch("transpose", "2048,8192", 2, "65536"))
    ->Apply(once_in_seconds);
BENCHMARK_CAPTURE(production_size, matmul_strided, cuda_launch("nested_matmul", "32,32", 3, "16384", "strided.cu"))
    ->Apply(once_in_seconds);
BENCHMARK_CAPTURE(production_size, stencil_strided, cuda_launch("nested_stencil", "4,16,16", 2, "2048", "strided.cu"))
    ->Apply(once_in_seconds);
BENCHMARK_CAPTURE(production_size, transpose_strided,
                  cuda_launch("nested_transpose", "32,32", 2, "65536", "strided.cu"))
    ->Apply(once_in_seconds);

}  // namespace
