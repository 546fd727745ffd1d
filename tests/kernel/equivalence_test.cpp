// The executor against the obvious interpretation: one thread at a time, one instruction at a time.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <random>

#include "sim/kernel/arithmetic.hpp"
#include "tests/kernel/random_kernel.hpp"

namespace warpsim::ir {
namespace {

/// Sites and addresses, in order.
using Accesses = std::vector<std::pair<std::uint32_t, Address>>;

class PlainThread {
 public:
  PlainThread(const Kernel& kernel, std::uint64_t block, unsigned thread)
      : kernel_(kernel), registers_(kernel.registers) {
    const Dim3 at = kernel.launch.block.position_of(thread), in = kernel.launch.grid.position_of(block);
    specials_ = {at.x,
                 at.y,
                 at.z,
                 in.x,
                 in.y,
                 in.z,
                 thread % kWarpSize,
                 thread / kWarpSize,
                 block * kernel.launch.block.count() + thread};
  }

  Accesses run(const std::map<Label, std::size_t>& labels) {
    for (std::size_t next = 0; next < kernel_.code.size(); ++next) {
      const Instruction& instruction = kernel_.code[next];
      if (instruction.guard && ((read(*instruction.guard) & 1) != 0) == instruction.guard_negated) continue;
      if (instruction.op == Op::kExit) break;
      if (instruction.op == Op::kBranch) next = labels.at(instruction.label);
      execute(instruction);
    }
    return accesses_;
  }

 private:
  [[nodiscard]] std::uint64_t read(Operand operand) const {
    if (operand.kind == Operand::Kind::kBuffer) return kernel_.buffers[operand.value].allocation.base;
    if (operand.kind == Operand::Kind::kSpecial) return specials_.at(operand.value);
    return operand.is_register() ? registers_[operand.value] : operand.value;
  }

  std::uint64_t& cell(Space space, Address address) {
    std::array<std::uint8_t, 8> bytes{};
    const Buffer& table = kernel_.buffers[0];
    table.contents.read(address - table.allocation.base, bytes);
    return memory_.try_emplace({space, address}, std::bit_cast<std::uint64_t>(bytes)).first->second;
  }

  void execute(const Instruction& instruction) {
    std::array<std::uint64_t, 4> in{};
    for (std::size_t at = 0; at < instruction.operands.size(); ++at) in[at] = read(instruction.operands[at]);
    if (instruction.access.site) accesses_.emplace_back(*instruction.access.site, in[0]);
    if (instruction.op == Op::kStore && instruction.operands.size() > 1) cell(instruction.access.space, in[0]) = in[1];
    if (instruction.results.empty()) return;
    registers_[static_cast<std::size_t>(instruction.results[0])] =
        instruction.op == Op::kLoad ? extend(cell(instruction.access.space, in[0]), instruction.type)
                                    : evaluate(instruction, in[0], in[1], in[2], in[3]);
  }

  const Kernel& kernel_;
  std::vector<std::uint64_t> registers_, specials_;
  std::map<std::pair<Space, Address>, std::uint64_t> memory_;
  Accesses accesses_;
};

/// By thread.
std::vector<Accesses> run_alone(const Kernel& kernel) {
  std::map<Label, std::size_t> labels;
  for (std::size_t at = 0; at < kernel.code.size(); ++at) {
    if (kernel.code[at].op == Op::kLabel) labels[kernel.code[at].label] = at;
  }
  const std::uint64_t threads = kernel.launch.block.count();
  std::vector<Accesses> accesses(kernel.launch.grid.count() * threads);
  for (std::size_t thread = 0; thread < accesses.size(); ++thread)
    accesses[thread] = PlainThread(kernel, thread / threads, thread % threads).run(labels);
  return accesses;
}

std::vector<Accesses> run_in_warps(const KernelWriter& writer, LoopGuide* guide = nullptr) {
  const std::uint64_t threads = writer.kernel.launch.block.count();
  std::vector<Accesses> accesses(writer.kernel.launch.grid.count() * threads);
  for (const SeenRequest& request : run(writer, Bounds::kError, guide).requests) {
    for_each_bit(request.mask, [&](unsigned lane) {
      accesses.at(request.block * threads + request.warp * kWarpSize + lane)
          .emplace_back(request.site, request.addresses[lane]);
    });
  }
  return accesses;
}

void expect_same_accesses(std::uint64_t seed) {
  KernelWriter writer = random_kernel(seed);
  writer.kernel.unrolled = seed % 2 == 0;
  std::vector<Accesses> executed = run_in_warps(writer), expected = run_alone(writer.kernel);
  for (std::size_t thread = 0; thread < executed.size(); ++thread) {
    if (writer.kernel.unrolled) {  // Loads may have been hoisted, so only the order at each site is fixed.
      std::ranges::stable_sort(expected[thread], {}, &Accesses::value_type::first);
      std::ranges::stable_sort(executed[thread], {}, &Accesses::value_type::first);
    }
    ASSERT_EQ(executed[thread], expected[thread]) << "thread " << thread;
  }
}

bool is_subsequence(const Accesses& some, const Accesses& all) {
  auto next = some.begin();
  for (const auto& access : all) next += next != some.end() && *next == access ? 1 : 0;
  return next == some.end();
}

/// Each kernel ends by showing its variables, so a value that was moved on wrongly is seen there.
void expect_some_of_the_accesses(std::uint64_t seed, Skipper& skipper) {
  KernelWriter writer = random_kernel(seed, Loops::kCounted);
  writer.kernel.unrolled = false;  // so that no load is hoisted
  const std::vector<Accesses> executed = run_in_warps(writer, &skipper), all = run_alone(writer.kernel);
  for (std::size_t thread = 0; thread < executed.size(); ++thread) {
    ASSERT_TRUE(is_subsequence(executed[thread], all[thread]))
        << "thread " << thread << " made " << testing::PrintToString(executed[thread]) << " of "
        << testing::PrintToString(all[thread]);
    const auto is_last_site = [&](const auto& access) { return access.first + 1 == writer.kernel.launch.sites.size(); };
    ASSERT_EQ(std::ranges::any_of(executed[thread], is_last_site), std::ranges::any_of(all[thread], is_last_site))
        << "thread " << thread;
  }
}

void for_each_seed(const std::function<void(std::uint64_t)>& check) {
  const char* wanted = std::getenv("WARPSIM_RANDOM_KERNELS");
  const std::uint64_t kernels = wanted != nullptr ? std::stoull(wanted) : 400;
  for (std::uint64_t seed = 0; seed < kernels && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    ASSERT_NO_THROW(check(seed));
  }
}

TEST(Equivalence, EveryThreadOfARandomKernelMakesTheAccessesThatItWouldAlone) { for_each_seed(expect_same_accesses); }

TEST(Equivalence, SkippedTripsChangeNoneOfTheOtherAccesses) {
  std::mt19937_64 random;
  Skipper skipper([&](std::uint64_t left) { return random() % 2 == 0 ? left : random() % (left + 1); });
  for_each_seed([&](std::uint64_t seed) { expect_some_of_the_accesses(seed, skipper); });
  EXPECT_GT(skipper.skipped, 0);
  EXPECT_GT(skipper.skimmed, 0);
}

}  // namespace
}  // namespace warpsim::ir
