// The queues that decide the engine's order: of warps in an SM, and of packets on their way to L2.
#include <gtest/gtest.h>

#include <array>
#include <numeric>
#include <vector>

#include "sim/arch/gpu_config.hpp"
#include "sim/engine/age_priority.hpp"
#include "sim/engine/congestion.hpp"
#include "sim/engine/crossbar.hpp"
#include "sim/engine/crossbar_port.hpp"
#include "sim/engine/launch_run.hpp"
#include "sim/engine/ready_queue.hpp"

namespace warpsim::test {
namespace {

std::vector<unsigned> drain(ReadyQueue& queue) {
  std::vector<unsigned> slots;
  for (; queue.next().ready != ReadyQueue::kNever; queue.find_next(0)) {
    slots.push_back(queue.next().slot);
    queue.remove_next();
  }
  return slots;
}

TEST(ReadyQueue, GoesByTimeAndThenBySlot) {
  ReadyQueue queue(200);
  queue.add(199, 7);
  queue.add(3, 9);
  queue.add(70, 7);
  queue.add(0, 8);
  EXPECT_EQ(queue.next().ready, 7);
  EXPECT_EQ(drain(queue), (std::vector<unsigned>{70, 199, 0, 3}));
}

TEST(ReadyQueue, ALeadCountsOnlyAmongWarpsThatAreReady) {
  ReadyQueue queue(200);
  queue.add(1, 10);
  queue.add(150, 30, 25);
  queue.add(3, 40, 1000);
  queue.find_next(29);
  EXPECT_EQ(queue.next().slot, 1);
  queue.find_next(30);
  EXPECT_EQ(queue.next().slot, 150);
  EXPECT_EQ(queue.next().ready, 30);
  queue.find_next(40);
  EXPECT_EQ(queue.next().slot, 3);
}

TEST(AgePriority, TimeInL1CountsATenth) {
  const auto lead_after = [](Cycle in_unit, Cycle in_shared) {
    AgePriority priority(1.5);
    priority.count_turn(200, in_unit);
    priority.settle(in_shared);
    return priority.lead_of(4);
  };
  EXPECT_EQ(lead_after(0, 0), 4 * 1.5 * 200);
  EXPECT_EQ(lead_after(200, 200), 4 * 1.5 * 200);
  EXPECT_EQ(lead_after(200, 0), 4 * 1.5 * 20);
}

TEST(ReadyQueue, KeepsItsTimesWhenRebased) {
  constexpr Cycle kLate = 10'000'000;
  ReadyQueue queue(8);
  queue.add(1, kLate + 5);
  queue.rebase(kLate);
  queue.add(2, kLate + 6);
  EXPECT_EQ(queue.next().ready, kLate + 5);
  EXPECT_EQ(drain(queue), (std::vector<unsigned>{1, 2}));
}

TEST(ReadyQueue, KeepsTimesThatAKeyCannotHold) {
  constexpr Cycle kFar = 5'000'000'000;
  ReadyQueue queue(8);
  queue.add(1, kFar + 7);
  queue.add(2, kFar);
  for (Cycle now = 0; now != queue.next().ready; queue.rebase(now)) now = queue.next().ready;
  EXPECT_EQ(queue.next().ready, kFar);
  EXPECT_EQ(drain(queue), (std::vector<unsigned>{2, 1}));
}

// Each SM sends more than a page to each of two ranges, numbering its packets on from those of the SM before it.
TEST(Crossbar, DeliversInSmOrderWhicheverThreadRanEach) {
  constexpr unsigned kSets = 10, kPackets = 100;
  const std::array<std::vector<unsigned>, 2> places_by_thread = {{{0, 1, 4}, {3, 5, 2}}};
  Arena arena;
  std::array<Outbox, 2> outboxes{Outbox(arena), Outbox(arena)};
  Crossbar crossbar;
  for (unsigned epoch = 0; epoch < 2; ++epoch) {
    crossbar.reset(2, kSets);
    for (std::size_t thread = 0; thread < outboxes.size(); ++thread) {
      Outbox& outbox = outboxes.at(thread);
      for (const unsigned place : places_by_thread.at(thread)) {
        crossbar.connect(place, outbox);
        for (unsigned nth = 0; nth < kPackets; ++nth) {
          outbox.add(0) = {.row = 0, .detail = place * kPackets + nth};
          outbox.add(kSets - 1) = {.row = 1, .detail = place * kPackets + nth};
        }
      }
      crossbar.collect(outbox);
    }

    std::vector<unsigned> expected(std::size_t{6} * kPackets);
    std::iota(expected.begin(), expected.end(), 0);
    for (const unsigned range : {0, 1}) {
      std::vector<std::span<Packet>> delivery;
      crossbar.deliver(range, delivery);
      std::vector<unsigned> delivered;
      PacketCursor cursor(delivery);
      while (const Packet* packet = cursor.take()) {
        EXPECT_EQ(packet->row, range);
        delivered.push_back(packet->detail);
      }
      EXPECT_EQ(delivered, expected);
    }
  }
}

TEST(MemoryQueue, GrowsWithEachPacketAndDrainsWithTime) {
  MemoryQueue queue(1000, 2.5);
  EXPECT_EQ(queue.wait_at(900), 100);
  queue.add(4, 900);
  EXPECT_EQ(queue.wait_at(900), 110);
  EXPECT_EQ(queue.wait_at(2000), 0);
  queue.add(4, 2000);  // idle time is not saved up
  EXPECT_EQ(queue.wait_at(2000), 10);
}

/// The wait of one of 4 SMs after it has sent 10 packets, if DRAM took a cycle for each of so many `reads` in the
/// 1000 cycles before.
unsigned wait_after(std::uint64_t reads) {
  Gpu gpu;
  gpu.sm.clock_mhz = 1000;
  gpu.dram.bandwidth_gbs = kSectorBytes;
  gpu.dram.latency = 500;
  gpu.l2.slices = 8;
  Congestion congestion(gpu);
  congestion.take({.reads = reads, .read_misses = reads, .dram_sectors = reads}, 1000);
  MemoryQueue queue = congestion.queue(1000, 4);
  queue.add(10, 1000);
  return queue.wait_at(1000);
}

TEST(MemoryQueue, SmsShareASaturatedDramInTurn) { EXPECT_EQ(wait_after(1300), 300 + 10 * 4); }

TEST(MemoryQueue, NothingWaitsForADramThatKeepsUp) { EXPECT_EQ(wait_after(900), 0); }

/// When a read is back that an SM sends at once after a store, an atomic and two reads, each of one line.
Cycle arrival_behind_four(double cycles_per_packet) {
  const Gpu gpu = load_gpu("h100").gpu;
  const Launch launch{.grid = {1}, .block = {kWarpSize}};
  LaunchContext context = context_for(gpu, {}, launch, nullptr);
  context.epoch.queue = MemoryQueue(0, cycles_per_packet);
  const L2 l2(gpu);
  Ledger ledger(launch);
  Worker worker(context, ledger);
  Crossbar crossbar;
  crossbar.reset(1, l2.cache().tags().sets());
  crossbar.connect(0, worker.outbox);
  CrossbarPort port(context, 0, l2.cache());
  port.start_epoch(worker);

  Traffic traffic;
  const Channel channel{.traffic = &traffic};
  Issuer issuer{.favour = 256};  // neither slower nor faster
  const Flight flight{channel, worker, issuer};
  port.write<false>(flight, LineAccess::of_sectors(0, 1), 0, CrossbarPort::Link());
  port.send_at_once(flight, LineAccess::of_sectors(1, 1), 0, Packet::kAtomic);
  port.read<false>(flight, 2, 1);
  port.read<false>(flight, 3, 1);
  return port.read<false>(flight, 4, 1);
}

TEST(MemoryQueue, AReadWaitsForAllThatItsSmHasSent) { EXPECT_EQ(arrival_behind_four(10), arrival_behind_four(0) + 40); }

}  // namespace
}  // namespace warpsim::test
