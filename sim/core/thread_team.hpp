// A fixed set of threads for loops that last microseconds and run millions of times.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace warpsim {

/// One for each core that this process may use, as far as its quota and its address space allow.
unsigned default_threads();

class ThreadTeam {
 public:
  /// `threads` includes the caller; 0 means default_threads(). If they cannot be started, this or the first for_each()
  /// throws InputError.
  explicit ThreadTeam(unsigned threads);
  ~ThreadTeam();

  [[nodiscard]] unsigned size() const;

  /// Calls `task(index, member)` for each index below `count`, where `member` < size() identifies the calling thread.
  /// A member takes the same indices from call to call, which keeps their data in its cache, and then helps the
  /// others. If tasks throw, the rest still run and the exception of the lowest index is rethrown.
  /// The caller does `meanwhile`, if there is one, before it joins in; an exception from that comes before all others.
  void for_each(std::size_t count, const std::function<void(std::size_t index, unsigned member)>& task,
                const std::function<void()>& meanwhile = {});

 private:
  class Members;
  std::unique_ptr<Members> members_;
};

}  // namespace warpsim
