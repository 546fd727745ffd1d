// What a warp hands to the engine: a burst of requests, and the reason why it stopped after them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "sim/core/units.hpp"

namespace warpsim {

/// One execution of a site by one warp.
///
/// Global addresses are virtual and below 2^48. Shared addresses are offsets in the block's memory, constant ones
/// offsets in the constant space, and local ones offsets in the thread's own frame (below 16 MiB): the engine
/// interleaves the lanes. Every address is a multiple of the site's width. Inactive lanes may hold anything.
struct Request {
  std::uint32_t site = 0;  ///< Index in Launch::sites.
  LaneMask mask = 0;       ///< With no lane active, the instruction counts and touches nothing.

  /// When `lanes` is null, lane i touches base + i * stride.
  Address base = 0;
  std::int64_t stride = 0;
  const Lanes* lanes = nullptr;

  /// Asynchronous copy: `mask` and the addresses above are the global side; `extra[0]` has the shared addresses of the
  /// lanes in `extra_mask`, which also holds those that fill with zeros and read nothing.
  /// Texture or surface: `base` is the image's Allocation::base, and `extra[0]` to `extra[dimensions - 1]` are signed
  /// coordinates in texels, with kTexelFractionBits bits of fraction, before clamping.
  const Lanes* extra = nullptr;
  LaneMask extra_mask = 0;

  [[nodiscard]] Address address(unsigned lane) const {
    return lanes != nullptr ? (*lanes)[lane] : base + lane * static_cast<Address>(stride);
  }
  /// Of every lane, active or not.
  [[nodiscard]] Lanes addresses() const {
    Lanes all;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) all[lane] = address(lane);
    return all;
  }
};

/// The precision of the texture unit's filter weights.
inline constexpr unsigned kTexelFractionBits = 8;

enum class Stop : std::uint8_t {
  kFull,     ///< The burst had no more room.
  kWait,     ///< What comes next needs the result of an earlier global, local or texture load, atomic or copy.
  kBarrier,  ///< See Burst::barrier.
  kYield,    ///< The warp needs BlockStream::publish() first, or is spinning: ask again in the next epoch.
  kExit,
};

struct Barrier {
  std::uint8_t id = 0;       ///< 0 to 15; __syncthreads() is 0.
  std::uint8_t warps = 0;    ///< How many must arrive; 0 for all of the block's warps that have not exited.
  bool arrive_only = false;  ///< bar.arrive: the warp is counted and goes on.
};

/// The requests that a warp issues without stalling. The engine consumes a burst before it asks for another, so
/// `Request::lanes` may also point into the stream's own storage if that holds still until the stream's next call.
class Burst {
 public:
  static constexpr unsigned kCapacity = 16;

  Stop stop = Stop::kFull;
  Barrier barrier;
  /// Warp instructions of every kind executed during the burst, its requests included. Count them as they
  /// run, at least a basic block at a time: the engine takes the gaps between requests from this.
  std::uint32_t instructions = 0;

  void clear() { size_ = lanes_used_ = instructions = 0; }
  [[nodiscard]] bool full() const { return size_ == kCapacity; }
  [[nodiscard]] std::span<const Request> requests() const { return {requests_.data(), size_}; }
  [[nodiscard]] std::span<Request> requests() { return {requests_.data(), size_}; }

  /// Requires !full().
  Request& add(const Request& request) {
    issued_after_[size_] = instructions;
    return requests_[size_++] = request;
  }
  /// What `instructions` was when that request was added.
  [[nodiscard]] std::uint32_t issued_after(unsigned request) const { return issued_after_[request]; }
  /// Counts the instructions between two requests before the first.
  void hold_back(unsigned request, unsigned until) {
    std::fill(issued_after_.begin() + request, issued_after_.begin() + until, issued_after_[until]);
  }
  /// Storage for a request's `lanes` and `extra`, valid until clear(): up to three rows for each request.
  Lanes* allocate_lanes(unsigned rows = 1) {
    lanes_used_ += rows;
    return &lanes_[lanes_used_ - rows];
  }

 private:
  unsigned size_ = 0, lanes_used_ = 0;
  std::array<Request, kCapacity> requests_;
  std::array<std::uint32_t, kCapacity> issued_after_;
  alignas(64) std::array<Lanes, 3 * kCapacity> lanes_;
};

}  // namespace warpsim
