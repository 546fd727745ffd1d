#include "sim/engine/crossbar.hpp"

#include <algorithm>

namespace warpsim {

void Outbox::reset(unsigned ranges, unsigned sets) {
  scale_ = (std::uint64_t{ranges} << 32) / sets;
  queues_.reset(ranges);
  first_places_.clear();
  starts_.clear();
  requests.clear();
}

void Outbox::take_from(std::size_t place) {
  if (first_places_.empty() || place != next_place_) {
    first_places_.push_back(place);
    for (std::size_t range = 0; range < queues_.count(); ++range) starts_.push_back(queues_.size_of(range));
  }
  next_place_ = place + 1;
}

void Crossbar::collect(const Outbox& outbox) {
  for (std::size_t number = 0; number < outbox.first_places_.size(); ++number) {
    const Batch batch{outbox.first_places_[number], &outbox, number};
    batches_.insert(std::ranges::upper_bound(batches_, batch.first_place, {}, &Batch::first_place), batch);
  }
}

std::size_t Crossbar::packets() const {
  std::size_t sum = 0;
  for (const Batch& batch : batches_) {
    if (batch.number != 0) continue;
    const PacketQueues& queues = batch.outbox->queues_;
    for (std::size_t range = 0; range < queues.count(); ++range) sum += queues.size_of(range);
  }
  return sum;
}

void Crossbar::deliver(std::size_t range, std::vector<std::span<Packet>>& delivery) const {
  delivery.clear();
  for (const Batch& batch : batches_) {
    const std::vector<std::size_t>& starts = batch.outbox->starts_;
    const PacketQueues& queues = batch.outbox->queues_;
    const std::size_t own = batch.number * queues.count() + range, next = own + queues.count();
    queues.list(range, starts[own], next < starts.size() ? starts[next] : queues.size_of(range), delivery);
  }
}

}  // namespace warpsim
