#include "sim/engine/dispatcher.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "sim/engine/sm_order.hpp"
#include "sim/memory/mixing.hpp"

namespace warpsim {

Dispatcher::Dispatcher(const Gpu& gpu, const Launch& launch, unsigned blocks_per_sm)
    : blocks_(launch.grid.count()),
      cycles_per_block_(gpu.sm.block_launch_cycles),
      first_turns_(gpu.sm.count),
      shuffled_(gpu.sm.count),
      places_(gpu.sm.count) {
  std::iota(shuffled_.begin(), shuffled_.end(), 0);
  std::ranges::stable_sort(shuffled_, {}, [](unsigned sm) { return scatter(sm, ~0U); });
  for (unsigned place = 0; place < gpu.sm.count; ++place) places_[shuffled_[place]] = place;

  const bool recorded = launch.gpu == gpu.product && launch.block_sms.size() == blocks_ &&
                        std::ranges::max(launch.block_sms) < gpu.sm.count;
  const std::uint64_t slots = std::uint64_t{gpu.sm.count} * blocks_per_sm;
  for (const unsigned sm : place_first_wave(gpu, recorded ? slots : std::min(slots, blocks_)))
    first_turns_[sm].push_back(first_wave_++);
  if (!recorded) return;
  recorded_.resize(gpu.sm.count);
  const std::vector<unsigned> sms = sms_by_id(gpu);
  for (std::uint64_t block = 0; block < blocks_; ++block) recorded_[sms[launch.block_sms[block]]].push_back(block);
}

void Dispatcher::offer(unsigned sm, unsigned nth, unsigned slot, Cycle free_since) {
  // Slots are refilled as they free up, so a busy GPU's consecutive blocks are rarely in one GPC.
  constexpr Cycle kSweepCycles = 8;
  if (free_since == 0 && slot >= first_turns_[sm].size()) return;
  const std::uint64_t sweep = free_since == 0 ? first_turns_[sm][slot] : first_wave_ + free_since / kSweepCycles;
  const bool follows = nth > 0 && !offers_.empty() && offers_.back().sm == sm;
  offers_.push_back({follows ? std::max(sweep, offers_.back().sweep + 1) : sweep, sm});
}

void Dispatcher::dispatch(const Epoch& epoch, const Place& place, unsigned reserved_sweeps) {
  std::ranges::sort(offers_, {}, [](const Offer& offer) { return std::tie(offer.sweep, offer.sm); });
  clock_ = std::max(clock_, static_cast<double>(epoch.start));
  std::size_t placed = 0;
  for (const Offer& offer : offers_) {
    if (block_in_line(placed) >= blocks_ || clock_ >= static_cast<double>(epoch.end)) break;
    if (follows_recording() && recorded_[offer.sm].empty()) continue;
    std::uint64_t block = block_in_line(placed++);
    if (follows_recording()) {
      block = recorded_[offer.sm].front();
      recorded_[offer.sm].pop_front();
    }
    place(offer.sm, {block, static_cast<Cycle>(clock_)});
    clock_ += cycles_per_block_;
  }
  remove_first(placed);
  offers_.clear();
  epoch_ = epoch;
  reserved_sweeps_ = reserved_sweeps;
}

void Dispatcher::remove_first(std::size_t count) {
  const std::size_t of_returned = std::min(count, returned_.size());
  returned_.erase(returned_.begin(), returned_.begin() + static_cast<std::ptrdiff_t>(of_returned));
  next_ += count - of_returned;
}

unsigned Dispatcher::turn_of(unsigned sweep) const {
  return scatter(epoch_.number << 16 | sweep, static_cast<unsigned>(shuffled_.size()));
}

std::optional<Dispatcher::Order> Dispatcher::reserved(unsigned sm, unsigned sweep) const {
  if (sweep >= reserved_sweeps_) return std::nullopt;
  const auto sms = static_cast<unsigned>(places_.size()), turn = turn_of(sweep);
  const std::size_t place = std::size_t{sweep} * sms + places_[sm] + (places_[sm] < turn ? sms : 0) - turn;
  const Order order{block_in_line(place), static_cast<Cycle>(clock_ + static_cast<double>(place) * cycles_per_block_)};
  return order.block < blocks_ && order.start < epoch_.end ? std::optional(order) : std::nullopt;
}

void Dispatcher::take_back(std::span<const unsigned> taken) {
  const auto [whole_sweeps, sweeps] = std::ranges::minmax(taken);
  remove_first(whole_sweeps * shuffled_.size());

  // The blocks of the sweeps that only some SMs took from are listed, and those that were taken are struck out.
  const auto reserved = std::min<std::uint64_t>((sweeps - whole_sweeps) * shuffled_.size(), blocks_ - dispatched());
  while (returned_.size() < reserved) returned_.push_back(next_++);
  std::size_t place = 0, left = 0;
  for (unsigned sweep = whole_sweeps; sweep < sweeps; ++sweep) {
    for (std::size_t step = 0, at = turn_of(sweep); step < shuffled_.size() && place < reserved; ++step) {
      returned_[left] = returned_[place++];
      left += taken[shuffled_[at]] <= sweep ? 1 : 0;  // No branch: the other threads are waiting.
      if (++at == shuffled_.size()) at = 0;
    }
  }
  returned_.erase(returned_.begin() + static_cast<std::ptrdiff_t>(left),
                  returned_.begin() + static_cast<std::ptrdiff_t>(place));
  reserved_sweeps_ = 0;
}

}  // namespace warpsim
