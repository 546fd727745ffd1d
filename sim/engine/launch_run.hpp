// One launch on the whole GPU: wires the dispatcher, the SMs and L2 together, and steps them in epochs.
#pragma once

#include <memory>
#include <vector>

#include "sim/core/thread_team.hpp"
#include "sim/engine/dispatcher.hpp"
#include "sim/engine/exit_barriers.hpp"
#include "sim/engine/l2.hpp"
#include "sim/engine/pace.hpp"
#include "sim/engine/simulator.hpp"
#include "sim/engine/sm.hpp"

namespace warpsim {

/// Throws InputError if the launch does not fit the GPU.
LaunchContext context_for(const Gpu& gpu, const SimulationOptions& options, const Launch& launch, Observer* observer);

/// How a sample is smaller than its launch.
struct Reduction {
  double shortening = 1;         ///< How many times longer the launch's loops are than the sample's.
  bool scales_dispatch = false;  ///< Whether the sample hands out blocks as much sooner, with no wait of its own.
  bool keeps_step = false;       ///< Whether each wave waits until the last has ended.
  double sms_for_each = 1;       ///< Of the launch's GPU, for each that runs.
};

/// Lets the run of a sample say what it leaves out, keep packets from L2, and see what L2 holds at the end.
class L2Tap {
 public:
  virtual ~L2Tap() = default;

  /// For each block that runs once so many have `started`, how many the launch has besides.
  [[nodiscard]] virtual double blocks_left_out(std::uint64_t started) const = 0;
  [[nodiscard]] virtual Reduction reduction() const = 0;
  /// After an epoch, by whose `end` so many blocks have `started`. Returns what the launch's GPU would have asked of
  /// memory, when the sample's asked for this `load`.
  virtual MemoryLoad end_epoch(Cycle end, std::uint64_t started, const MemoryLoad& load) = 0;
  [[nodiscard]] virtual bool filters() const = 0;
  /// If it filters: called for each packet, from several threads at once.
  [[nodiscard]] virtual bool admits(const Ledger::Row& row, std::uint64_t tag) const = 0;
  /// The owners of dirty lines are still rows of the ledger.
  virtual void inspect(const Ledger& ledger, const L2& l2) = 0;
};

/// In each epoch the SMs run side by side, each alone with its caches. Then L2 serves their packets, its ranges of
/// sets side by side, each in SM order. Nothing depends on which thread does what.
class LaunchRun {
 public:
  LaunchRun(const Gpu& gpu, const SimulationOptions& options, const Workload& workload, Observer* observer, L2& l2,
            ThreadTeam& team);

  KernelResult run(L2Tap* tap = nullptr);

 private:
  /// Makes the workers, and hands out the first blocks.
  void set_up();
  /// Whether a sample that keeps step has handed out a whole wave, which is still running.
  bool waits_for_wave();
  void dispatch();
  void run_sms();
  void run_l2();
  void note_used_slices();
  void filter(std::span<std::span<Packet>> delivery) const;
  /// For an epoch with as many packets as the last.
  void reset_crossbar();
  void start_next_epoch(L2Tap* tap);
  KernelResult result();

  /// On the team if the epoch is likely to repay waking it.
  void for_each(std::size_t count, const std::function<void(std::size_t, Worker&)>& task);
  [[nodiscard]] std::uint64_t requests() const;
  [[nodiscard]] std::uint64_t finished_blocks() const;
  [[nodiscard]] double finished_share() const;

  const SimulationOptions& options_;
  L2& l2_;
  ThreadTeam& team_;
  const L2Tap* filter_ = nullptr;
  Reduction reduction_;
  std::uint64_t wave_start_ = 0;  ///< If the sample keeps step: the first block of the running wave.
  LaunchContext context_;
  Ledger ledger_;
  ExitBarriers barriers_;
  Dispatcher dispatcher_;
  Congestion congestion_;
  Crossbar crossbar_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::unique_ptr<Replay> replay_;
  Pace pace_;
  std::vector<std::unique_ptr<Sm>> sms_;  ///< Each is made when it gets its first block.
  std::vector<unsigned> running_;         ///< The SMs with something to do in this epoch.
  std::vector<unsigned> taken_;           ///< Sm::taken() in this epoch, for each.
};

}  // namespace warpsim
