#include "sim/core/thread_team.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <climits>
#include <condition_variable>
#include <exception>
#include <future>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "sim/core/address_limit.hpp"
#include "sim/core/cpu_quota.hpp"
#include "sim/core/error.hpp"

#ifdef __linux__
#include <sched.h>
#endif

namespace warpsim {
namespace {

unsigned allowed_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<unsigned>(CPU_COUNT(&allowed));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

std::size_t stack_bytes() {
  pthread_attr_t defaults;
  pthread_attr_init(&defaults);
  std::size_t bytes = 0;
  pthread_attr_getstacksize(&defaults, &bytes);
  pthread_attr_destroy(&defaults);
  return bytes;
}

/// Leaves the core to its other hardware thread for a moment.
void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

/// Waits for a condition that usually comes true within microseconds, and sleeps only when it does not.
class Signal {
 public:
  template <class Condition>
  void await(Condition ready) {
    // Longer than the slowest member's last task, since waking a sleeper takes as long as a short round.
    constexpr std::chrono::milliseconds kPatience{2};
    constexpr int kSpins = 64;
    const auto deadline = std::chrono::steady_clock::now() + kPatience;
    do {
      for (int spin = 0; spin < kSpins; ++spin) {
        if (ready()) return;
        relax();
      }
      std::this_thread::yield();  // It costs little on a core of one's own, and frees a shared one.
    } while (std::chrono::steady_clock::now() < deadline);
    std::unique_lock lock(mutex_);
    ++sleepers_;
    woken_.wait(lock, ready);
    --sleepers_;
  }

  /// Call after making the condition true.
  void notify() {
    if (sleepers_ == 0) return;
    const std::lock_guard lock(mutex_);
    woken_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable woken_;
  std::atomic<unsigned> sleepers_ = 0;
};

}  // namespace

unsigned default_threads() {
  // A trace's reader, the simulator and the advice each have a team, and most of the room is for their data.
  constexpr std::uint64_t kShareForStacks = 16;
  static const std::optional<unsigned> quota = cpu_quota();
  const unsigned cores = std::min(allowed_cores(), quota.value_or(UINT_MAX));
  const std::optional<std::uint64_t> limit = address_limit();
  if (!limit) return cores;
  return static_cast<unsigned>(std::clamp<std::uint64_t>(*limit / kShareForStacks / stack_bytes(), 1, cores));
}

class ThreadTeam::Members {
 public:
  using Task = std::function<void(std::size_t, unsigned)>;

  explicit Members(unsigned count) : shares_(count) {
    // Starting many threads takes as long as setting up their first round, so another thread does it meanwhile. Not
    // if their stacks may use up the address space, or the caller could fail first and blame memory.
    constexpr unsigned kFew = 4;
    if (count <= kFew || address_limit()) {
      recruit();
    } else {
      recruiting_ = std::async(std::launch::async | std::launch::deferred, [this] { recruit(); });
    }
  }

  ~Members() {
    if (recruiting_.valid()) recruiting_.wait();
    dismiss();
  }

  [[nodiscard]] unsigned size() const { return static_cast<unsigned>(shares_.size()); }

  void run(std::size_t count, const Task& task, const std::function<void()>& meanwhile) {
    task_ = &task;
    count_ = count;
    unfinished_.store(count, std::memory_order_relaxed);
    for (unsigned member = 0; member < size(); ++member) {
      const auto share = static_cast<std::ptrdiff_t>(end_of(member + 1) - end_of(member));
      shares_[member].left.store(share, std::memory_order_release);
    }
    if (count > 1) {
      ++round_;
      started_.notify();
    }
    if (meanwhile) attempt(0, meanwhile);
    work(0);
    finished_.await([this] { return unfinished_ == 0; });
    const std::exception_ptr failure = std::exchange(failure_, nullptr);
    if (recruiting_.valid()) recruiting_.get();
    if (failure) std::rethrow_exception(failure);
  }

 private:
  /// Claiming from `left` is the only way into a round, so a member that wakes late finds nothing and delays nobody.
  struct alignas(64) Share {
    std::atomic<std::ptrdiff_t> left = 0;
  };

  [[nodiscard]] std::size_t end_of(unsigned members) const { return count_ * members / size(); }

  void recruit() try {
    for (unsigned member = 1; member < size(); ++member) threads_.emplace_back([this, member] { serve(member); });
  } catch (const std::exception& error) {
    dismiss();
    throw InputError("cannot start " + std::to_string(size()) + " threads (" + error.what() + "); give fewer with -j");
  }

  void dismiss() {
    closing_ = true;
    ++round_;
    started_.notify();
    for (std::thread& thread : threads_) thread.join();
    threads_.clear();
  }

  void serve(unsigned member) {
    for (std::uint64_t seen = 0;;) {
      started_.await([&] { return round_ != seen; });
      seen = round_;
      if (closing_) return;
      work(member);
    }
  }

  void work(unsigned member) {
    std::size_t done = 0;
    for (unsigned step = 0; step < size(); ++step) {
      const unsigned owner = (member + step) % size();
      std::atomic<std::ptrdiff_t>& left = shares_[owner].left;
      for (std::ptrdiff_t claim = 0; left > 0 && (claim = left--) > 0; ++done) {
        const std::size_t index = end_of(owner + 1) - static_cast<std::size_t>(claim);
        attempt(1 + index, [&] { (*task_)(index, member); });
      }
    }
    if (done > 0 && (unfinished_ -= done) == 0) finished_.notify();
  }

  /// Keeps the exception of the lowest rank.
  template <class Work>
  void attempt(std::size_t rank, const Work& work) {
    try {
      work();
    } catch (...) {
      const std::lock_guard lock(failure_mutex_);
      if (!failure_ || rank < failed_rank_) {
        failure_ = std::current_exception();
        failed_rank_ = rank;
      }
    }
  }

  std::vector<Share> shares_;
  std::vector<std::thread> threads_;
  std::future<void> recruiting_;
  const Task* task_ = nullptr;
  std::size_t count_ = 0;
  // Members spin on these two, so they lie in different lines of the processor's cache.
  alignas(64) std::atomic<std::size_t> unfinished_ = 0;
  alignas(64) std::atomic<std::uint64_t> round_ = 0;
  std::atomic<bool> closing_ = false;
  Signal started_, finished_;

  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  std::size_t failed_rank_ = 0;
};

ThreadTeam::ThreadTeam(unsigned threads)
    : members_(std::make_unique<Members>(threads > 0 ? threads : default_threads())) {}
ThreadTeam::~ThreadTeam() = default;

unsigned ThreadTeam::size() const { return members_->size(); }

void ThreadTeam::for_each(std::size_t count, const std::function<void(std::size_t, unsigned)>& task,
                          const std::function<void()>& meanwhile) {
  members_->run(count, task, meanwhile);
}

}  // namespace warpsim
