#include "tools/cupti_trace/context_switch.hpp"

namespace warpsim::record {
namespace {

constexpr const char* kIdlePtx = ".version 6.0\n.target sm_70\n.address_size 64\n.entry idle() { ret; }";

/// Makes the program's context current again.
struct PoppedContext {
  PoppedContext() = default;
  PoppedContext(const PoppedContext&) = delete;
  PoppedContext& operator=(const PoppedContext&) = delete;
  ~PoppedContext() {
    CUcontext popped = nullptr;
    cuCtxPopCurrent(&popped);
  }
};

}  // namespace

ContextSwitch::ContextSwitch() {
  if (cuCtxCreate_v4(&context_, nullptr, 0, current_device()) != CUDA_SUCCESS) return;
  const PoppedContext popped;
  cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 0);  // a stack for every resident thread is half of a context's memory
  idle_.emplace(kIdlePtx, "idle");
}

void ContextSwitch::run() const {
  if (!idle_) return;
  check(cuCtxPushCurrent(context_), "cuCtxPushCurrent");
  const PoppedContext popped;
  idle_->run(1, 1);
}

}  // namespace warpsim::record
