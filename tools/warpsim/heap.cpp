#include "tools/warpsim/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>

#include "sim/core/units.hpp"

namespace warpsim::cli {

void prepare_heap() {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
  constexpr int kHugePage = 2 * kMiB, kBytes = 4 * kHugePage;
  // The block must come from the heap, and stay there when it is freed. glibc raises these limits as far by itself,
  // once a program has freed such a block.
  if (mallopt(M_MMAP_THRESHOLD, 2 * kBytes) == 0 || mallopt(M_TRIM_THRESHOLD, 4 * kBytes) == 0) return;
  auto* const block = static_cast<std::byte*>(std::malloc(kBytes));
  if (block == nullptr) return;
  const auto address = reinterpret_cast<std::uintptr_t>(block);
  madvise(block + (round_up(address, kHugePage) - address), kBytes - kHugePage, MADV_HUGEPAGE);
  std::free(block);
#endif
}

}  // namespace warpsim::cli
