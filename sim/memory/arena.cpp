#include "sim/memory/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <new>

namespace warpsim {

// One instruction that reads and writes. A read by itself would map a shared page of zeros, and the write that replaces
// that interrupts every thread.
void fault_in(const std::byte& memory) {
  __atomic_fetch_or(reinterpret_cast<volatile char*>(const_cast<std::byte*>(&memory)), 0, __ATOMIC_RELAXED);
}

Arena::~Arena() {
  for (const std::span<std::byte> mapping : mappings_) munmap(mapping.data(), mapping.size());
}

std::span<const std::byte> Arena::reserve(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  make_room(bytes);
  return free_.first(bytes);
}

void* Arena::allocate_bytes(std::size_t bytes) {
  bytes = round_up(bytes, 64);
  const std::lock_guard lock(mutex_);
  make_room(bytes);
  void* const memory = free_.data();
  free_ = free_.subspan(bytes);
  return memory;
}

void Arena::make_room(std::size_t bytes) {
  constexpr std::size_t kSmall = 256 * kKiB, kLarge = 16 * kMiB;
  if (bytes <= free_.size()) return;
  // A launch of a few warps should not pay for clearing a huge page.
  const bool small = mappings_.empty() && bytes <= kSmall;
  const std::size_t usable = small ? kSmall : round_up(std::max(bytes, kLarge), kHugePage),
                    alignment = small ? 1 : kHugePage;
  void* const start = mmap(nullptr, usable + alignment, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  const auto address = reinterpret_cast<std::uintptr_t>(start);
  free_ = mappings_.emplace_back(static_cast<std::byte*>(start), usable + alignment)
              .subspan(round_up(address, alignment) - address, usable);
#ifdef MADV_HUGEPAGE
  if (!small) madvise(free_.data(), free_.size(), MADV_HUGEPAGE);
#endif
}

}  // namespace warpsim
