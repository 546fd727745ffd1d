// Zeroed memory for cache state, which is read at random and so is slow on small pages.
#pragma once

#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

#include "sim/core/units.hpp"

namespace warpsim {

inline constexpr std::size_t kHugePage = 2 * kMiB;

/// Has the system clear the page of this writable byte, which no other thread is using, and changes nothing.
/// Threads that first touch a page together would each clear one, and all but one for nothing.
void fault_in(const std::byte& memory);

/// Hands out memory from large mappings, on huge pages where the system has them, and frees it all at once.
/// Memory that is never written costs nothing. Thread-safe.
class Arena {
 public:
  Arena() = default;
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// All zeros, aligned to 64 bytes. Throws std::bad_alloc.
  template <class T>
  T* allocate(std::size_t count) {
    return static_cast<T*>(allocate_bytes(count * sizeof(T)));
  }

  /// Where the next so many bytes will come from. Throws std::bad_alloc.
  std::span<const std::byte> reserve(std::size_t bytes);

 private:
  void* allocate_bytes(std::size_t bytes);
  /// With the mutex held.
  void make_room(std::size_t bytes);

  std::mutex mutex_;
  std::vector<std::span<std::byte>> mappings_;
  std::span<std::byte> free_;
};

}  // namespace warpsim
