// Keeps the blocks of a sample from scattering faster than the launch's, which live longer.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "sim/core/workload.hpp"
#include "sim/engine/packet.hpp"

namespace warpsim::sampling {

/// Blocks that start together end apart by chance. That adds up trip by trip as in a random walk, so in loops that are
/// s times shorter it is √s times as large a share of their life, and the blocks soon share too little in L2. So each
/// life is compared with those of the blocks next to it in the grid, and the excess is made up in the same slot: its
/// next block lingers when it is done, for longer after a short life than after a long one.
///
/// It serves one run.
class Steadying {
 public:
  Steadying(double shortening, unsigned warps_per_block);

  /// For a slot of this SM, between epochs. No stream may be destroyed before the last end_epoch().
  std::unique_ptr<BlockStream> steady(std::unique_ptr<BlockStream> stream, unsigned sm);
  void end_epoch(Cycle end);

 private:
  class Stream;

  struct Clock {
    Cycle cycles = 0;
    std::uint64_t epochs = 0;
  };
  struct Life {
    Stream* slot = nullptr;
    std::uint64_t block = 0;
    double cycles = 0, requests = 0;
  };

  /// Of the middle one of the `row_`.
  void judge();
  /// How long it would have lived at the pace of the others.
  [[nodiscard]] double usual_life() const;

  double excess_;  ///< The share of a life's difference from the usual that whole loops would not have.
  unsigned warps_per_block_;
  std::size_t slots_ = 0;
  Clock now_;
  std::map<unsigned, std::vector<Life>> ended_;  ///< In this epoch, by SM: each is written by one thread.
  std::map<std::uint64_t, Life> waiting_;        ///< By block, until their neighbours have ended too.
  std::deque<Life> row_;                         ///< Neighbours, in the grid's order.
  double mean_excess_ = 0;                       ///< Either way, as a share of a life, over the last `judged_`.
  double judged_ = 0;
};

}  // namespace warpsim::sampling
