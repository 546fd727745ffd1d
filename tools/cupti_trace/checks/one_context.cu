// Preloaded into a program, refuses it a second context, as a GPU in an exclusive compute mode does.
#include <cuda.h>

#include <cstdio>
#include <cstdlib>

extern "C" CUresult cuCtxCreate_v4(CUcontext*, CUctxCreateParams*, unsigned, CUdevice) {
  // The output of the run that reads counters is hidden, so a file shows that this was called.
  if (std::FILE* const mark = std::fopen(std::getenv("REFUSAL_FILE"), "w")) std::fclose(mark);
  return CUDA_ERROR_DEVICE_UNAVAILABLE;
}
