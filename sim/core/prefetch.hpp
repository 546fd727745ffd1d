// The simulator's own state is larger than the processor's caches, so hot loops ask for it ahead of time.
#pragma once

#include <cstddef>
#include <span>

namespace warpsim {

inline void prefetch_memory(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // without this, GCC takes a function that only prefetches for one that does nothing
}

/// These three do not wait, and are for a kilobyte or so.
inline void prefetch_for_now(const void* start, std::size_t bytes) {
  for (std::size_t offset = 0; offset < bytes; offset += 64) prefetch_memory(static_cast<const char*>(start) + offset);
}
/// Not into the innermost cache, which the present work needs.
inline void prefetch_for_later(const void* start, std::size_t bytes) {
  for (std::size_t offset = 0; offset < bytes; offset += 64) {
    __builtin_prefetch(static_cast<const char*>(start) + offset, 0, 2);
    asm volatile("");
  }
}

/// Also takes the lines from any other core that has read them.
inline void prefetch_for_writing(const void* start, std::size_t bytes) {
  for (const char *line = static_cast<const char*>(start), *const end = line + bytes; line < end; line += 64) {
#ifdef __x86_64__
    asm volatile("prefetchw %0" : : "m"(*line));  // the builtin asks only to read, unless built for newer processors
#else
    __builtin_prefetch(line, 1);
#endif
  }
}

/// Real loads, which overlap as well as prefetches do, and which the processor cannot drop when it gets many at once.
inline void prefetch_memory(const void* start, std::size_t bytes) {
#pragma GCC unroll 4
  for (std::size_t offset = 0; offset < bytes; offset += 64)
    static_cast<void>(+static_cast<const volatile char*>(start)[offset]);
}
inline void prefetch_memory(std::span<const std::byte> memory) { prefetch_memory(memory.data(), memory.size()); }

/// Asks for memory a little at a time, while other work goes on. Asking for it all at once would stall the processor.
class Trickle {
 public:
  Trickle() = default;
  explicit Trickle(std::span<const std::byte> memory)
      : next_(memory.data()), end_(memory.data() + memory.size() / kStep * kStep) {}

  void step() {
    if (next_ == end_) return;
    prefetch_for_later(next_, kStep);
    next_ += kStep;
  }

 private:
  static constexpr std::size_t kStep = 256;

  const std::byte *next_ = nullptr, *end_ = nullptr;
};

}  // namespace warpsim
