#include "tools/warpsim/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "sim/core/address_limit.hpp"
#include "sim/memory/arena.hpp"

namespace warpsim::cli {
namespace {

constexpr std::size_t kBytes = 2 * kHugePage;

std::byte* huge_pages = nullptr;
/// The small pages that aligning the huge ones left free. The heap would use them first, so they are kept from it.
void* volatile gap = nullptr;

}  // namespace

void prepare_heap() {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
  // The block must come from the heap, and stay there when it is freed. glibc raises these limits as far by itself,
  // once a program has freed such a block.
  if (mallopt(M_MMAP_THRESHOLD, 16 * kMiB) == 0 || mallopt(M_TRIM_THRESHOLD, 32 * kMiB) == 0) return;
  // Another thread's heap would grow a page at a time, and each step holds up every thread's page faults.
  mallopt(M_TOP_PAD, kMiB);
  // Each such heap reserves 64 MiB, so under a limit threads share them.
  if (const auto limit = address_limit())
    mallopt(M_ARENA_MAX, static_cast<int>(std::clamp<std::uint64_t>(*limit / kGiB, 1, 1024)));
  const auto old_end = reinterpret_cast<std::uintptr_t>(sbrk(0));
  huge_pages = static_cast<std::byte*>(std::aligned_alloc(kHugePage, kBytes));
  if (huge_pages == nullptr) return;
  madvise(huge_pages, kBytes, MADV_HUGEPAGE);
  if (const std::size_t bytes = reinterpret_cast<std::uintptr_t>(huge_pages) - old_end; bytes < kHugePage)
    gap = std::malloc(bytes);
#endif
}

void fault_in_heap() {
  if (huge_pages == nullptr) return;
  for (std::size_t offset = 0; offset < kBytes; offset += kHugePage) fault_in(huge_pages[offset]);
  std::free(std::exchange(huge_pages, nullptr));
}

}  // namespace warpsim::cli
