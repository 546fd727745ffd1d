// The order of global loads and stores within a block.
#include <algorithm>
#include <utility>

#include "sim/ptx/assembler/passes.hpp"
#include "sim/ptx/assembler/values.hpp"

namespace warpsim::ptx {
namespace {

using ir::Op;

/// Every load that goes ahead needs registers for its result, so ptxas looks only so far.
constexpr std::size_t kMostStoresPassed = 16;

bool is_global(const Step& step) {
  return step.code.op >= Op::kLoad && step.code.op <= Op::kAsyncCopy && step.code.access.space == Space::kGlobal;
}
bool is_movable(const Step& step, Op op) {
  return step.is(op) && is_global(step) && !step.fixed && !step.code.access.generic;
}

class StoreDelayer {
 public:
  explicit StoreDelayer(Program& program)
      : values_(analyse_values(program)),
        original_(std::exchange(program.steps, {})),
        steps_(program.steps),
        out_(program.kernel, steps_) {}

  void run() {
    std::vector<std::size_t> stores;
    std::size_t next = 0;
    // The stores so far go after the last load that could pass them all.
    std::size_t after_load = 0;
    const auto release = [&](std::size_t end) {
      if (after_load > next) next = emit_delayed(next, after_load);
      for (; next < end; ++next) steps_.push_back(original_[next]);
      stores.clear();
    };
    for (std::size_t i = 0; i < original_.size(); ++i) {
      const Step& step = original_[i];
      const auto independent = [&](std::size_t store) { return can_pass(i, store); };
      if (is_movable(step, Op::kStore)) {
        if (stores.empty() || stores.size() == kMostStoresPassed) release(i);
        stores.push_back(i);
      } else if (is_movable(step, Op::kLoad) && std::ranges::all_of(stores, independent)) {
        if (!stores.empty()) after_load = i + 1;
      } else if (is_global(step) || step.ends_block()) {
        release(i);
      }
    }
    release(original_.size());
  }

 private:
  /// ptxas tells addresses apart only by their offsets from one base, or because a load is marked read-only.
  [[nodiscard]] bool can_pass(std::size_t load, std::size_t store) const {
    const std::optional<Counted>&read = original_[load].counted, &written = original_[store].counted;
    if (!read || !written) return false;
    const Value &from = values_[load].address, &to = values_[store].address;
    return read->cache == CacheOperator::kReadOnly ||
           (from.base == to.base &&
            (from.offset + read->width <= to.offset || to.offset + written->width <= from.offset));
  }

  /// Emits these steps with their stores last. A store's operands are copied where it stood, since they may change.
  std::size_t emit_delayed(std::size_t first, std::size_t end) {
    std::vector<Step> delayed;
    for (std::size_t i = first; i < end; ++i) {
      if (!is_movable(original_[i], Op::kStore)) {
        steps_.push_back(original_[i]);
        continue;
      }
      out_.imitate(original_[i]);
      ir::Instruction& store = delayed.emplace_back(original_[i]).code;
      for (ir::Operand& operand : store.operands) operand = out_.compute(Op::kMove, ir::Type::kU64, {operand});
      if (store.guard) store.guard = out_.compute(Op::kMove, ir::Type::kPred, {*store.guard});
    }
    steps_.insert(steps_.end(), delayed.begin(), delayed.end());
    return end;
  }

  std::vector<AccessValues> values_;
  std::vector<Step> original_;
  std::vector<Step>& steps_;
  Emitter out_;
};

}  // namespace

void hoist_loads(Program& program) { StoreDelayer(program).run(); }

void cluster_stores(Program& program) {
  std::vector<Step>& steps = program.steps;
  std::uint16_t* first_weight = nullptr;
  std::size_t counted = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (!is_movable(steps[i], Op::kStore)) {
      if (is_global(steps[i]) || steps[i].ends_block()) first_weight = nullptr;
      continue;
    }
    for (; first_weight != nullptr && counted < i; ++counted) {
      std::uint16_t& weight = steps[counted].code.weight;
      if (std::in_range<std::uint16_t>(*first_weight + weight)) *first_weight += std::exchange(weight, 0);
    }
    if (first_weight == nullptr) first_weight = &steps[i].code.weight;
    counted = i + 1;
  }
}

}  // namespace warpsim::ptx
