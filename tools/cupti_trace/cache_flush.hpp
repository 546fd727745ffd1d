// Makes the caches cold, for which the driver has no call.
#pragma once

#include <cuda.h>

#include <cstdint>

namespace warpsim::record {

/// Belongs to the context that is current when it is made. Throws Failure.
class CacheFlush {
 public:
  CacheFlush();
  ~CacheFlush();
  CacheFlush(const CacheFlush&) = delete;
  CacheFlush& operator=(const CacheFlush&) = delete;

  /// Reads a buffer several times the size of L2, which writes back and evicts everything else. Each launch
  /// empties L1 by itself. The readers are one block for each SM: more would end in no fixed order, and leave the work
  /// distributor in another state each time.
  void run() const;

 private:
  unsigned blocks_;
  std::uint64_t stride_, bytes_ = 0;
  CUdeviceptr buffer_ = 0;
};

}  // namespace warpsim::record
