// A launch's SMs and streams are thousands of small objects, and faulting in their pages one by one is serial work.
#pragma once

namespace warpsim::cli {

/// Has the heap's next few megabytes come on huge pages, where the system allows. Call before any thread starts.
void prepare_heap();

/// Has the system clear those pages now. It changes no memory, so one thread may call it while others allocate.
void fault_in_heap();

}  // namespace warpsim::cli
