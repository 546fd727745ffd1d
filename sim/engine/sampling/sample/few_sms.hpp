// What a few of a GPU's SMs run of a workload, as a launch of its own for a GPU that has only those.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/arch/gpu.hpp"
#include "sim/core/workload.hpp"

namespace warpsim::sampling {

/// The GPU with only so many SMs, each of which gets its blocks as fast as before.
Gpu with_sms(Gpu gpu, unsigned sms);

/// How many of a grid's `blocks` there are for each that so many `sms` run. They run one at least, so in a small grid
/// that is fewer than the GPU has SMs for each of them.
double blocks_for_each(const Gpu& gpu, unsigned sms, std::uint64_t blocks);

/// The first wave is placed as on the whole GPU. After it, the blocks are a random choice in the grid's order.
class FewSms final : public Workload {
 public:
  /// `whole` must outlive it.
  FewSms(const Workload& whole, const Gpu& gpu, unsigned blocks_per_sm, unsigned sms);

  [[nodiscard]] const Launch& launch() const override { return launch_; }
  [[nodiscard]] std::unique_ptr<Replay> replay() const override;

  /// The whole launch's block that this one is.
  [[nodiscard]] std::uint64_t block_of(std::uint64_t block) const;

 private:
  class Playback;
  class Stream;

  const Workload& whole_;
  Launch launch_;
  std::vector<std::uint64_t> first_wave_;
};

}  // namespace warpsim::sampling
