#include "sim/engine/sampling/sample/few_sms.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <span>

#include "sim/engine/sampling/numbers/random.hpp"
#include "sim/engine/sm_order.hpp"

namespace warpsim::sampling {
namespace {

std::uint64_t own_blocks(const Gpu& gpu, unsigned sms, std::uint64_t blocks) {
  return std::max<std::uint64_t>((blocks * sms + gpu.sm.count / 2) / gpu.sm.count, 1);
}

}  // namespace

class FewSms::Stream final : public BlockStream {
 public:
  Stream(const FewSms& few, std::unique_ptr<BlockStream> inner) : few_(few), inner_(std::move(inner)) {}

  void start(std::uint64_t block) override { inner_->start(few_.block_of(block)); }
  void advance(unsigned warp, Burst& burst) override { inner_->advance(warp, burst); }
  void prefetch() const override { inner_->prefetch(); }

 private:
  const FewSms& few_;
  std::unique_ptr<BlockStream> inner_;
};

class FewSms::Playback final : public Replay {
 public:
  explicit Playback(const FewSms& few) : few_(few), inner_(few.whole_.replay()) {}

  std::unique_ptr<BlockStream> open(unsigned sm) override { return std::make_unique<Stream>(few_, inner_->open(sm)); }

 private:
  const FewSms& few_;
  std::unique_ptr<Replay> inner_;
};

Gpu with_sms(Gpu gpu, unsigned sms) {
  gpu.sm.block_launch_cycles *= static_cast<double>(gpu.sm.count) / sms;
  gpu.sm.count = sms;
  gpu.sm.per_gpc = 1;
  gpu.sm.singletons = 0;
  return gpu;
}

double blocks_for_each(const Gpu& gpu, unsigned sms, std::uint64_t blocks) {
  return static_cast<double>(blocks) / static_cast<double>(own_blocks(gpu, sms, blocks));
}

FewSms::FewSms(const Workload& whole, const Gpu& gpu, unsigned blocks_per_sm, unsigned sms)
    : whole_(whole), launch_(whole.launch()) {
  const std::uint64_t blocks = whole.launch().grid.count();
  launch_.grid = {static_cast<std::uint32_t>(own_blocks(gpu, sms, blocks))};
  launch_.block_sms.clear();

  std::vector<std::deque<std::uint64_t>> placed(gpu.sm.count);
  std::uint64_t next = 0;
  for (const unsigned sm : place_first_wave(gpu, std::min(blocks, std::uint64_t{gpu.sm.count} * blocks_per_sm)))
    placed[sm].push_back(next++);
  const std::uint64_t slots = std::min(launch_.grid.count(), std::uint64_t{sms} * blocks_per_sm);
  for (const unsigned sm : place_first_wave(with_sms(gpu, sms), slots)) {
    std::deque<std::uint64_t>& own = placed[(2 * sm + 1) * gpu.sm.count / (2 * sms)];
    if (own.empty()) break;
    first_wave_.push_back(own.front());
    own.pop_front();
  }
}

// Blocks that share an SM's L1 are mostly those that came close together, so the gaps must vary as they do by chance:
// a few blocks at a time are drawn from one stretch of the grid.
std::uint64_t FewSms::block_of(std::uint64_t block) const {
  constexpr std::uint64_t kDrawnTogether = 8;
  if (block < first_wave_.size()) return first_wave_[block];
  const std::uint64_t all = whole_.launch().grid.count(), own = launch_.grid.count();
  const std::uint64_t nth = (block - first_wave_.size()) % kDrawnTogether, first = block - nth;
  const std::uint64_t count = std::min(kDrawnTogether, own - first);
  const std::uint64_t begin = first * all / own, passed_over = (first + count) * all / own - begin - count;

  std::array<std::uint64_t, kDrawnTogether> room{};
  const std::span before = std::span(room).first(count);
  std::uint64_t state = mix(first);
  for (std::uint64_t& blocks : before) blocks = draw_below(passed_over + 1, state);
  std::ranges::sort(before);
  return begin + before[nth] + nth;
}

std::unique_ptr<Replay> FewSms::replay() const { return std::make_unique<Playback>(*this); }

}  // namespace warpsim::sampling
