#include "sim/engine/crossbar.hpp"

#include <algorithm>
#include <utility>

namespace warpsim {

void Crossbar::reset(unsigned ranges, unsigned sets) {
  ++round_;
  ranges_ = ranges;
  scale_ = (std::uint64_t{ranges} << 32) / sets;
  batches_.clear();
}

// Each thread empties its own outbox, which is in its cache.
void Crossbar::connect(std::size_t place, Outbox& outbox, bool apart) const {
  if (std::exchange(outbox.round_, round_) != round_) {
    outbox.scale_ = scale_;
    outbox.queues_.reset(ranges_);
    outbox.first_places_.clear();
    outbox.starts_.clear();
    outbox.requests.clear();
  }
  if (outbox.first_places_.empty() || apart || place != outbox.next_place_) {
    outbox.first_places_.push_back(place);
    for (unsigned range = 0; range < ranges_; ++range) outbox.starts_.push_back(outbox.queues_.size_of(range));
  }
  outbox.next_place_ = apart ? std::nullopt : std::optional(place + 1);
}

void Crossbar::collect(const Outbox& outbox) {
  if (outbox.round_ != round_) return;
  for (std::size_t number = 0; number < outbox.first_places_.size(); ++number) {
    const Batch batch{outbox.first_places_[number], &outbox, number};
    batches_.insert(std::ranges::upper_bound(batches_, batch.first_place, {}, &Batch::first_place), batch);
  }
}

void Crossbar::deliver(std::size_t range, std::vector<std::span<Packet>>& delivery) const {
  delivery.clear();
  for (const Batch& batch : batches_) list(batch, range, delivery);
}

void Crossbar::sent_by(std::size_t place, std::vector<std::span<Packet>>& sent) const {
  sent.clear();
  const Batch& batch = *std::ranges::lower_bound(batches_, place, {}, &Batch::first_place);
  for (unsigned range = 0; range < ranges_; ++range) list(batch, range, sent);
}

void Crossbar::list(const Batch& batch, std::size_t range, std::vector<std::span<Packet>>& stretches) const {
  const std::vector<std::size_t>& starts = batch.outbox->starts_;
  const PacketQueues& queues = batch.outbox->queues_;
  const std::size_t own = batch.number * ranges_ + range, next = own + ranges_;
  queues.list(range, starts[own], next < starts.size() ? starts[next] : queues.size_of(range), stretches);
}

}  // namespace warpsim
