#include "tools/cupti_trace/patcher.hpp"

#include <dlfcn.h>

#include <cstring>
#include <filesystem>
#include <utility>

#include "tools/cupti_trace/capture_folder.hpp"

namespace warpsim::record {
namespace {

constexpr std::pair<Sanitizer_InstructionId, const char*> kPatches[] = {
    {SANITIZER_INSTRUCTION_BLOCK_ENTER, "warpsim_block_start"},
    {SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, "warpsim_global"},
    {SANITIZER_INSTRUCTION_SHARED_MEMORY_ACCESS, "warpsim_shared"},
    {SANITIZER_INSTRUCTION_LOCAL_MEMORY_ACCESS, "warpsim_local"},
    {SANITIZER_INSTRUCTION_MATRIX_MEMORY_ACCESS, "warpsim_matrix"},
    {SANITIZER_INSTRUCTION_MEMCPY_ASYNC, "warpsim_copy"},
    {SANITIZER_INSTRUCTION_PIPELINE_WAIT, "warpsim_copy_wait"},
    {SANITIZER_INSTRUCTION_BARRIER, "warpsim_barrier"},
#if CUDA_VERSION >= 12090
    {SANITIZER_INSTRUCTION_BULK_COPY_GLOBAL_TO_SHARED, "warpsim_bulk_load"},
    {SANITIZER_INSTRUCTION_BULK_COPY_SHARED_TO_GLOBAL, "warpsim_bulk_store"},
    {SANITIZER_INSTRUCTION_BULK_REDUCTION_SHARED_TO_GLOBAL, "warpsim_bulk_reduction"},
#endif
};

std::string patches_path() {
  Dl_info library{};
  dladdr(&kPatches, &library);
  return std::filesystem::path(library.dli_fname).replace_filename("patches.fatbin");
}

void set_user_data(const Sanitizer_LaunchData& launch, const void* user_data) {
  check(sanitizerSetLaunchCallbackData(launch.hLaunch, launch.function, launch.hStream, user_data),
        "sanitizerSetLaunchCallbackData");
}

}  // namespace

void check(SanitizerResult result, const char* call) {
  if (result == SANITIZER_SUCCESS) return;
  const char* name = "an unknown error";
  sanitizerGetResultString(result, &name);
  throw Failure(kAddressesFailed, std::string(call) + ": " + name);
}

void Patcher::patch(const Sanitizer_ResourceModuleData& loaded) {
  const std::lock_guard lock(patching_);
  if (!std::exchange(of(loaded.context).has_patches, true)) {
    check(sanitizerAddPatchesFromFile(patches_path().c_str(), loaded.context), "sanitizerAddPatchesFromFile");
  }
  for (const auto& [point, callback] : kPatches)
    check(sanitizerPatchInstructions(point, loaded.module, callback), callback);
  check(sanitizerPatchModule(loaded.module), "sanitizerPatchModule");
}

void Patcher::forget(CUcontext context) {
  const std::lock_guard lock(mutex_);
  contexts_.erase(context);
}

Ring& Patcher::attach_ring(const Sanitizer_LaunchData& launch, Sanitizer_StreamHandle stream) {
  Context& context = of(launch.context);
  if (context.writer == nullptr) {
    void* ring = nullptr;
    check(sanitizerAllocHost(launch.context, &ring, sizeof(Ring)), "sanitizerAllocHost");
    context.initial.ring = static_cast<Ring*>(std::memset(ring, 0, sizeof(Ring)));
    check(sanitizerAlloc(launch.context, &context.writer, sizeof(RingWriter)), "sanitizerAlloc");
    check(sanitizerMemcpyHostToDeviceAsync(context.writer, &context.initial, sizeof(RingWriter), stream),
          "sanitizerMemcpyHostToDeviceAsync");
  }
  set_user_data(launch, context.writer);
  return *context.initial.ring;
}

void Patcher::leave_unrecorded(const Sanitizer_LaunchData& launch) { set_user_data(launch, nullptr); }

Patcher::Context& Patcher::of(CUcontext context) {
  const std::lock_guard lock(mutex_);
  return contexts_[context];
}

}  // namespace warpsim::record
