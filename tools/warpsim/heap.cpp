#include "tools/warpsim/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <span>

#include "sim/core/units.hpp"

namespace warpsim::cli {
namespace {

constexpr int kHugePage = 2 * kMiB;

std::span<std::byte> huge_pages;

}  // namespace

void prepare_heap() {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
  constexpr int kBytes = 4 * kHugePage;
  // The block must come from the heap, and stay there when it is freed. glibc raises these limits as far by itself,
  // once a program has freed such a block.
  if (mallopt(M_MMAP_THRESHOLD, 2 * kBytes) == 0 || mallopt(M_TRIM_THRESHOLD, 4 * kBytes) == 0) return;
  // Another thread's heap would grow a page at a time, and each step holds up every thread's page faults.
  mallopt(M_TOP_PAD, kHugePage / 2);
  auto* const block = static_cast<std::byte*>(std::malloc(kBytes));
  if (block == nullptr) return;
  const auto address = reinterpret_cast<std::uintptr_t>(block);
  huge_pages = {block + (round_up(address, kHugePage) - address), kBytes - kHugePage};
  madvise(huge_pages.data(), huge_pages.size(), MADV_HUGEPAGE);
  std::free(block);
#endif
}

void fault_in_heap() {
#ifdef MADV_POPULATE_WRITE
  // A page at a time, since the process can map no memory meanwhile.
  for (std::size_t done = 0; done < huge_pages.size(); done += kHugePage)
    madvise(&huge_pages[done], kHugePage, MADV_POPULATE_WRITE);
#endif
}

}  // namespace warpsim::cli
