// An SM's port on the crossbar: turns what its caches cannot serve into packets, and says when replies are back.
#pragma once

#include <algorithm>

#include "sim/engine/flight.hpp"
#include "sim/engine/read_merge.hpp"
#include "sim/engine/topology.hpp"
#include "sim/engine/write_buffer.hpp"

namespace warpsim {

/// Makes the packets of one request.
template <bool kUsual>
struct Sender {
  Worker& worker;
  unsigned flags;
  std::uint32_t row;
  bool observed;

  /// Leaves `detail` to the caller.
  [[nodiscard]] Packet& send(const TagAccess& part) const {
    if (!kUsual && observed) worker.outbox.requests.push_back(worker.requests);
    Packet& packet = worker.outbox.add(part.set);
    packet.header = part.tag << Packet::kTagShift | (flags | part.sectors);
    packet.row = row;
    return packet;
  }

  Packet& send_bytes(const TagAccess& part) const {  // NOLINT(modernize-use-nodiscard)
    Packet& packet = send(part);
    packet.detail = Packet::kOneWrite + count_sectors(part.sectors);
    if (part.complete != part.sectors) {
      packet.header |= Packet::kMasked;
      PacketPage::mask_of(packet) = bytes_of(part);
    }
    return packet;
  }

  static ByteMask bytes_of(const TagAccess& part) {
    return kUsual ? *part.bytes : part.bytes->without(ByteMask::of_sectors(~part.sectors));
  }
};

/// kUsual, throughout, is for a usual load or store to device memory, and a usual L2 with no observer.
class CrossbarPort {
 public:
  CrossbarPort(const LaunchContext& context, unsigned sm, const SectoredCache& l2)
      : context_(context),
        l2_(l2),
        tickets_(context.gpu),
        gpc_(Topology(context.gpu).gpc_of(sm)),
        near_(Topology(context.gpu).partition_of(sm) << Packet::kNearShift),
        drift_(static_cast<unsigned>(context.gpu.sm.warp_drift * kWhole)),
        write_buffer_(context.gpu, sm) {}

  [[nodiscard]] Cycle accepts_from(Cycle now) const { return write_buffer_.accepts_from(now); }
  WriteBuffer& write_buffer() { return write_buffer_; }

  void start_epoch(Worker& worker) {
    const Epoch& epoch = context_.epoch;
    epoch_start_ = epoch.start;
    miss_latency_ = epoch.miss_latency;
    queue_ = epoch.queue;
    reader_ = tickets_.reader(epoch.number, gpc_);
    write_buffer_.start_epoch();
    worker.writes.clear();
  }

  /// Arbiters favour some warps for as long as they live, so that warps drift apart steadily. The first is average.
  [[nodiscard]] std::uint16_t favour_of(unsigned warp_slot) const {
    return static_cast<std::uint16_t>(kWhole - drift_ + spread(warp_slot + 4, 2 * drift_));
  }

  /// Lines differ in their distance and in whether L2 has them, and each finds the queue as the last one left it.
  template <bool kUsual>
  [[nodiscard]] unsigned latency_of(const Flight& flight, std::uint64_t line) const {
    const bool system = !kUsual && flight.channel.range.system;
    const unsigned alone = system ? context_.gpu.system.latency : miss_latency_;
    return latency_after_wait(line, alone, system ? 0 : queue_.wait_at(flight.now), flight.issuer.favour);
  }

  /// Sends a read, and returns when the data arrives.
  template <bool kUsual>
  Cycle read(const Flight& flight, std::uint64_t line, SectorMask sectors) {
    post_read(sender<kUsual>(flight, 0), ticket_for(flight), line, sectors);
    if (!kUsual && flight.channel.path.hints.l2_fetch > kLineBytes && !l2_has(line))
      prefetch(flight, line ^ 1, Packet::kPartner);
    flight.channel.traffic->crossbar_reads += count_sectors(sectors);
    read_port_free_ = std::max(read_port_free_, flight.now) + cycles_to_return(sectors);
    const Cycle arrival = read_port_free_ + latency_of<kUsual>(flight, line);
    queue_.add(1, flight.now);
    flight.issuer.arrival = std::max(flight.issuer.arrival, arrival);
    return arrival;
  }

  /// The same for each of a usual request's `misses`, which is then passed to `arrives(miss, Cycle)`. The caller counts
  /// their sectors. Each loop is short enough for the processor's registers.
  template <class Miss, class Arrives>
  void read_all(const Flight& flight, std::span<Miss> misses, Arrives arrives) {
    const Sender<true> reader = sender<true>(flight, 0);
    const std::uint32_t ticket = ticket_for(flight);
    for (const Miss& miss : misses) post_read(reader, ticket, miss.line, miss.sectors);

    const Cycle now = flight.now;
    const unsigned alone = miss_latency_, favour = flight.issuer.favour;
    Cycle port_free = std::max(read_port_free_, now), last = flight.issuer.arrival;
    MemoryQueue queue = queue_;
    queue.add(0, now);
    for (const Miss& miss : misses) {
      port_free += cycles_to_return(miss.sectors);
      const Cycle arrival = port_free + latency_after_wait(miss.line, alone, queue.wait_of_next(now), favour);
      last = std::max(last, arrival);
      arrives(miss, arrival);
    }
    read_port_free_ = port_free;
    queue_ = queue;
    flight.issuer.arrival = last;
  }

  /// From a line in L1 to its latest write in the WriteLog. Writes merge only if the line is there and clean. It then
  /// has no owner, and that field keeps the number.
  struct Link {
    Link() = default;
    explicit Link(TagArray::Slot slot) : field(&slot.owner()), number(*field) {}

    std::uint16_t* field;  ///< Null if they do not merge.
    unsigned number;       ///< What the field held when the line was written.
  };

  /// Sends the lines of one store.
  template <bool kUsual>
  class Writes {
   public:
    Writes(CrossbarPort& port, const Flight& flight)
        : port_(port),
          flight_(flight),
          sender_(port.sender<kUsual>(flight, Packet::kWrite)),
          buffer_(port.write_buffer_, flight.now) {}

    /// After the last.
    void finish() const {
      port_.queue_.add(buffer_.added(), flight_.now);
      buffer_.finish();
    }

    void send(const LineAccess& access, std::uint64_t lines, const Link& link) {
      WriteLog& log = sender_.worker.writes;
      unsigned number = link.number;
      // The usual L2 has one part. Trying it first keeps what only a new packet needs out of the registers.
      if (kUsual && log.has(number) && amend({access.line + lines, 0, access.sectors, 0, &access.bytes}, log[number]))
        return;
      port_.l2_.local_copy<kUsual, kUsualL2>().for_each_part(access, lines, [&](TagAccess part) {
        if (!kUsual && log.has(number) && amend(part, log[number])) return;
        const unsigned added = log.add();
        WriteBuffer::Entry& entry = log[added];
        part.set = port_.l2_.tags().set_of(part.tag);
        entry.packet = &sender_.send_bytes(part);
        buffer_.add(entry, part.sectors);
        if ((kUsual || link.field != nullptr) && port_.write_buffer_.merges())
          number = *link.field = static_cast<std::uint16_t>(added);
      });
    }

   private:
    /// Adds a write to the line's earlier packet, if it can: for free while that is in the buffer, else as a repeat.
    bool amend(const TagAccess& part, WriteBuffer::Entry& entry) {
      constexpr unsigned kMostWrites = 4096;
      Packet& packet = *entry.packet;
      if (packet.tag() != part.tag) return false;
      using Stage = WriteBuffer::Store::Stage;
      if (const Stage stage = buffer_.stage_of(entry); stage == Stage::kHeld) {
        packet.detail += count_sectors(buffer_.join(entry, part.sectors));
      } else {
        // The line was there, so it has been counted as a hit.
        if (stage == Stage::kCommitting) [[unlikely]]
          flight_.channel.traffic->l1_hits -= count_sectors(part.sectors);
        if (packet.row != sender_.row || packet.writes() > kMostWrites) [[unlikely]]
          return false;
        packet.detail += Packet::kOneWrite + count_sectors(part.sectors);
        buffer_.add(entry, part.sectors);
      }
      if (!packet.is(Packet::kMasked)) [[unlikely]]
        PacketPage::mask_of(packet) = ByteMask::of_sectors(packet.sectors());
      packet.header |= Packet::kMasked | part.sectors;
      PacketPage::mask_of(packet) |= Sender<kUsual>::bytes_of(part);
      return true;
    }

    CrossbarPort& port_;
    const Flight& flight_;
    Sender<kUsual> sender_;
    WriteBuffer::Store buffer_;
  };

  /// Sends a store of one line.
  template <bool kUsual>
  void write(const Flight& flight, const LineAccess& access, std::uint64_t lines, const Link& link) {
    Writes<kUsual> writes(*this, flight);
    writes.send(access, lines, link);
    writes.finish();
  }

  /// Past the write buffer: `kind` is Packet::kAtomic, or Packet::kWrite for a bulk store or a line that L1 evicts.
  void send_at_once(const Flight& flight, const LineAccess& access, std::uint64_t lines, Packet::Flag kind) {
    l2_.for_each_tag(access, lines, [&](const TagAccess& part) { sender<false>(flight, kind).send_bytes(part); });
    queue_.add(1, flight.now);
  }

  /// `kind` is Packet::kPrefetch or Packet::kPartner.
  void prefetch(const Flight& flight, std::uint64_t line, Packet::Flag kind) {
    l2_.for_each_tag({line, kAllSectors}, 0,
                     [&](const TagAccess& part) { sender<false>(flight, kind).send(part).detail = 0; });
    queue_.add(1, flight.now);
  }

 private:
  static constexpr unsigned kWhole = 256;

  /// `alone` is the mean with no queue, and `favour` is of kWhole.
  static unsigned latency_after_wait(std::uint64_t line, unsigned alone, unsigned wait, unsigned favour) {
    return (alone + wait) * favour / kWhole - alone / 2 + scatter(line, alone);
  }
  /// The crossbar returns two sectors a cycle.
  static unsigned cycles_to_return(SectorMask sectors) { return (count_sectors(sectors) + 1) / 2; }

  [[nodiscard]] std::uint32_t ticket_for(const Flight& flight) const {
    return ReadTickets::ticket(reader_, flight.now - epoch_start_ + flight.issuer.skew);
  }
  template <bool kUsual>
  void post_read(const Sender<kUsual>& reader, std::uint32_t ticket, std::uint64_t line, SectorMask sectors) const {
    l2_.local_copy<kUsual, kUsualL2>().for_each_tag({line, sectors}, 0,
                                                    [&](const TagAccess& part) { reader.send(part).detail = ticket; });
  }

  /// Whether its home had any of the line when the epoch began: L2 stands still while the SMs run.
  [[nodiscard]] bool l2_has(std::uint64_t line) const {
    bool found = false;
    l2_.for_each_tag({line, kAllSectors}, 0, [&](const TagAccess& part) {
      const unsigned home = l2_.tags().set_in(Topology(context_.gpu).home_of(part.tag), part.set);
      found = found || l2_.tags().find(home, part.tag);
    });
    return found;
  }

  template <bool kUsual>
  [[nodiscard]] Sender<kUsual> sender(const Flight& flight, unsigned flags) const {
    if (!kUsual && flight.channel.range.system) flags |= Packet::kSystem;
    if (!kUsual && flight.channel.path.evict_first) flags |= Packet::kEvictFirst;
    if (!kUsual && flight.channel.path.hints.l2_fetch != 0) flags |= Packet::kWholeLine;
    return {flight.worker, near_ | flags, flight.channel.range.row, context_.observer != nullptr};
  }

  const LaunchContext& context_;
  SectoredCache l2_;
  ReadTickets tickets_;
  unsigned gpc_, near_;
  unsigned drift_;  ///< sm.warp_drift, in parts of kWhole.
  Cycle epoch_start_ = 0;
  unsigned miss_latency_ = 0;
  MemoryQueue queue_;
  std::uint32_t reader_ = 0;  ///< For ReadTickets.
  Cycle read_port_free_ = 0;
  WriteBuffer write_buffer_;
};

}  // namespace warpsim
