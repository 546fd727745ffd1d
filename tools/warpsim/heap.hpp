// A launch's SMs and streams are thousands of small objects, and faulting in their pages one by one is serial work.
#pragma once

namespace warpsim::cli {

/// Fits the heap to many threads, and sets a few megabytes of it aside on huge pages, where the system allows. Call
/// before any thread starts.
void prepare_heap();

/// Has the system clear those pages, and gives them to the main thread's allocations. Call once, on any thread.
void fault_in_heap();

}  // namespace warpsim::cli
