#include "sim/engine/sampling/sample/steadying.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "sim/engine/sampling/numbers/counts.hpp"

namespace warpsim::sampling {
namespace {

constexpr std::size_t kNeighboursEachSide = 4;
/// Lives are timed in whole epochs, which says too little of a shorter one.
constexpr std::uint64_t kFewestEpochs = 8;

}  // namespace

class Steadying::Stream final : public BlockStream {
 public:
  Stream(const Steadying& steadying, std::unique_ptr<BlockStream> inner, std::vector<Life>& ended)
      : now_(steadying.now_), warps_(steadying.warps_per_block_), inner_(std::move(inner)), ended_(ended) {}

  void start(std::uint64_t block) override {
    life_ = {.slot = this, .block = block};
    live_warps_ = warps_;
    since_ = now_;
    inner_->start(block);
  }

  void advance(unsigned warp, Burst& burst) override {
    if (live_warps_ == 0) return linger(burst);
    inner_->advance(warp, burst);
    life_.requests += real(burst.requests().size());
    if (burst.stop != Stop::kExit || --live_warps_ > 0) return;
    if (life_.requests == 0 || now_.epochs - since_.epochs < kFewestEpochs) return;
    life_.cycles = take_elapsed();
    ended_.push_back(life_);
    owed_ += std::exchange(due_, 0);
    linger(burst);
  }

  void prefetch() const override { inner_->prefetch(); }

  /// At the end of the next life, and not of one that is lingering already.
  void linger_for(double cycles) { due_ += cycles; }

 private:
  double take_elapsed() { return real(now_.cycles - std::exchange(since_, now_).cycles); }

  void linger(Burst& burst) {
    owed_ -= take_elapsed();
    burst.stop = owed_ > 0 ? Stop::kYield : Stop::kExit;
  }

  const Clock& now_;
  unsigned warps_, live_warps_ = 0;
  std::unique_ptr<BlockStream> inner_;
  std::vector<Life>& ended_;
  Life life_;
  Clock since_;
  /// Cycles. A block lingers for whole epochs, and what that was too long is taken off the next time.
  double due_ = 0, owed_ = 0;
};

Steadying::Steadying(double shortening, unsigned warps_per_block)
    : excess_(1 - 1 / std::sqrt(shortening)), warps_per_block_(warps_per_block) {}

std::unique_ptr<BlockStream> Steadying::steady(std::unique_ptr<BlockStream> stream, unsigned sm) {
  ++slots_;
  return std::make_unique<Stream>(*this, std::move(stream), ended_[sm]);
}

void Steadying::end_epoch(Cycle end) {
  now_ = {end, now_.epochs + 1};
  for (auto& [sm, lives] : ended_) {
    for (const Life& life : lives) waiting_.emplace(life.block, life);
    lives.clear();
  }
  // After half a wave, a block's neighbours have ended, and the next block in its slot has not.
  while (waiting_.size() > slots_ / 2) {
    row_.push_back(waiting_.extract(waiting_.begin()).mapped());
    if (row_.size() <= 2 * kNeighboursEachSide) continue;
    judge();
    row_.pop_front();
  }
}

void Steadying::judge() {
  // A slot can only wait, so all wait for a margin, which those that are late cut short. A difference that outgrows it
  // is no chance: such a block has found its data in L1, say, and would have in the whole launch.
  constexpr double kMarginInMeans = 3, kMostMargin = 0.1, kMostRemembered = 1024;
  const Life& life = row_[kNeighboursEachSide];
  const double usual = usual_life(), early = excess_ * (1 - life.cycles / usual);
  judged_ = std::min(judged_ + 1, kMostRemembered);
  mean_excess_ += (std::abs(early) - mean_excess_) / judged_;
  const double margin = std::min(kMarginInMeans * mean_excess_, kMostMargin);
  life.slot->linger_for(usual * (margin + std::clamp(early, -margin, margin)));
}

double Steadying::usual_life() const {
  std::array<double, 2 * kNeighboursEachSide> paces{};
  for (std::size_t index = 0; index < paces.size(); ++index) {
    const Life& other = row_[index < kNeighboursEachSide ? index : index + 1];
    paces[index] = other.cycles / other.requests;
  }
  // The middle half.
  std::ranges::sort(paces);
  const double sum = std::reduce(paces.begin() + paces.size() / 4, paces.end() - paces.size() / 4);
  return sum / kNeighboursEachSide * row_[kNeighboursEachSide].requests;
}

}  // namespace warpsim::sampling
