#include "sim/arch/gpu_builder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/arch/key_table.hpp"
#include "sim/core/quantity.hpp"
#include "sim/core/text.hpp"

namespace warpsim::arch {
namespace {

/// Every line has a tag in the simulator's memory; this keeps them within a few hundred megabytes.
constexpr std::uint64_t kMostLines = std::uint64_t{1} << 25;

std::string unknown_key_message(const std::string& path, const std::vector<Key>& keys) {
  std::vector<std::string> paths = {"extends"};
  for (const Key& key : keys) {
    if (key.path.starts_with(path + '.')) return fmt::format("'{}' is a heading for keys such as '{}'", path, key.path);
    paths.push_back(key.path);
  }
  return fmt::format("unknown key '{}'; the nearest valid key is '{}'", path.substr(0, 80), nearest(path, paths));
}

}  // namespace

GpuBuilder::GpuBuilder() : keys_(keys_of(config_.gpu)), layers_(keys_.size()) {
  for (const Key& key : keys_) config_.settings.push_back({.key = key.path, .origin = Origin::kAssumed});
}

void GpuBuilder::add_layer(const std::vector<Setting>& settings) {
  ++layer_count_;
  for (const Setting& setting : settings) {
    const std::size_t index = index_of(setting.key);
    if (index == keys_.size()) throw InputError(setting.where, unknown_key_message(setting.key, keys_));
    if (!keys_[index].read(trim(setting.value))) {
      throw InputError(setting.where, fmt::format("{} must be {}, not '{}'", setting.key, keys_[index].accepts,
                                                  setting.value.substr(0, 80)));
    }
    config_.settings[index] = setting;
    layers_[index] = layer_count_;
  }
}

GpuConfig GpuBuilder::finish() {
  const Gpu& gpu = config_.gpu;
  require("l1.size", gpu.l1.size > 0);
  require("l2.size", gpu.l2.size > 0);
  require("constant.size", gpu.constant.size > 0);
  require("texture.size", gpu.texture.size > 0 || !gpu.texture.separate);
  require("shared.carveouts", !gpu.shared.carveouts.empty());

  reconcile_shared();
  reconcile_l1();
  reconcile_l2();
  reconcile_granules("constant", gpu.constant);
  reconcile_ways("constant", gpu.constant);
  if (gpu.texture.separate) {
    reconcile_granules("texture", gpu.texture);
    reconcile_ways("texture", gpu.texture);
  } else if (gpu.l1.read_only == ReadOnlyPath::kTextureCache) {
    adapt("l1.read_only", "l1", {"texture.separate"},
          "__ldg cannot use a texture cache unless texture.separate is true");
  }
  limit_total_lines();

  for (std::size_t i = 0; i < keys_.size(); ++i) config_.settings[i].value = keys_[i].write();
  return config_;
}

std::size_t GpuBuilder::index_of(const std::string& path) const {
  return static_cast<std::size_t>(std::ranges::find(keys_, path, &Key::path) - keys_.begin());
}

std::size_t GpuBuilder::latest(Paths paths) const {
  return index_of(
      *std::ranges::max_element(paths, {}, [this](const std::string& path) { return layers_[index_of(path)]; }));
}

bool GpuBuilder::predates(const std::string& path, Paths causes) const {
  return layers_[index_of(path)] < layers_[latest(causes)];
}

void GpuBuilder::refuse(Paths involved, const std::string& problem) const {
  throw InputError(config_.settings[latest(involved)].where, problem);
}

void GpuBuilder::adapt(const std::string& path, const std::string& value, Paths causes, const std::string& problem) {
  const std::size_t index = index_of(path), cause = latest(causes);
  if (!predates(path, causes)) refuse({path}, problem);
  if (!keys_[index].read(value)) refuse(causes, problem);
  config_.settings[index].origin = Origin::kAssumed;
  config_.settings[index].where = config_.settings[cause].where;
  if (layers_[index] == 0) return;  // Replacing a default is not worth a note.
  config_.notes.push_back(fmt::format("{} is taken as {}, because {}.", path, keys_[index].write(), problem));
}

void GpuBuilder::require(const std::string& path, bool present) const {
  if (present) return;
  const Location& where = config_.settings[index_of(path)].where;
  throw InputError(where.file.empty() ? config_.settings[index_of("name")].where : where,
                   fmt::format("{} needs a value: set it, or start from a GPU with 'extends: {}'", path, kDefaultGpu));
}

void GpuBuilder::reconcile_granules(const std::string& name, const CacheSpec& cache) {
  const std::string size = name + ".size", line = name + ".line", sector = name + ".sector", fetch = name + ".fetch";
  if (cache.size % cache.line != 0) {
    refuse({size, line}, fmt::format("{} ({}) is not a whole number of {}-byte lines", size, cache.size, cache.line));
  }
  if (cache.sector > cache.line) {
    adapt(sector, std::to_string(cache.line), {line}, fmt::format("{} cannot exceed {}", sector, line));
  }
  if (cache.fetch > cache.line) {
    adapt(fetch, std::to_string(cache.line), {line}, fmt::format("{} cannot exceed {}", fetch, line));
  }
  if (cache.fetch < cache.sector) {
    adapt(fetch, std::to_string(cache.sector), {sector}, fmt::format("{} cannot be less than {}", fetch, sector));
  }
}

void GpuBuilder::reconcile_ways(const std::string& name, const CacheSpec& cache) {
  const std::uint64_t lines = cache.size / cache.line;
  if (cache.ways <= lines) return;
  adapt(name + ".ways", std::to_string(lines), {name + ".size", name + ".line"},
        fmt::format("{}.size holds {} lines, too few for {} ways", name, lines, cache.ways));
}

void GpuBuilder::reconcile_shared() {
  const SharedSpec& shared = config_.gpu.shared;
  const bool limits_fit = shared.fill_limits.size() == shared.carveouts.size() &&
                          std::ranges::equal(shared.fill_limits, shared.carveouts, std::less_equal());
  if (!shared.fill_limits.empty() && !limits_fit) {
    adapt("shared.fill_limits", "[]", {"shared.carveouts"},
          "shared.fill_limits needs one size within each of shared.carveouts");
  }
  if (shared.spare_up_to > 0 && predates("shared.spare_up_to", {"shared.fill_limits"}))
    adapt("shared.spare_up_to", "0", {"shared.fill_limits"}, "shared.fill_limits takes its place");
  const std::uint64_t largest = shared.carveouts.back();
  if (shared.reserved_per_block > largest) {
    adapt("shared.reserved_per_block", "0", {"shared.carveouts"},
          "shared.reserved_per_block cannot exceed the largest of shared.carveouts");
  }
  if (shared.max_per_block + shared.reserved_per_block > largest) {
    adapt("shared.max_per_block", std::to_string(largest - shared.reserved_per_block),
          {"shared.carveouts", "shared.reserved_per_block"},
          "shared.max_per_block and shared.reserved_per_block must fit in the largest of shared.carveouts");
  }
  if (shared.bank_width < shared.bank_bytes) {
    adapt("shared.bank_width", std::to_string(shared.bank_bytes), {"shared.bank_bytes"},
          "shared.bank_width cannot be less than shared.bank_bytes");
  }
}

void GpuBuilder::reconcile_l1() {
  const L1Spec& l1 = config_.gpu.l1;
  reconcile_granules("l1", l1);
  reconcile_ways("l1", l1);
  const bool reserve_inherited = predates("l1.reserved", {"l1.size"});
  if (l1.reserved + l1.line > l1.size && !reserve_inherited) {
    refuse({"l1.reserved"}, "l1.reserved leaves no line of l1.size");
  }
  // Shrinking the cache should not change which kernels fit, so shared memory keeps its sizes and moves out.
  const std::uint64_t largest = config_.gpu.shared.carveouts.back();
  if (l1.holds_shared && largest + l1.reserved + l1.line > l1.size) {
    adapt("l1.holds_shared", "false", {"l1.size", "l1.reserved", "shared.carveouts"},
          fmt::format("l1.size ({}) has no room for cache beside {} of shared memory", exact_size(l1.size),
                      exact_size(largest)));
  }
  // A size given for the cache alone is all cache.
  if (!l1.holds_shared && reserve_inherited && l1.reserved > 0) {
    config_.gpu.l1.reserved = 0;
    config_.settings[index_of("l1.reserved")] = {"l1.reserved", "", Origin::kAssumed,
                                                 config_.settings[index_of("l1.size")].where};
  }
}

void GpuBuilder::reconcile_l2() {
  const L2Spec& l2 = config_.gpu.l2;
  reconcile_granules("l2", l2);
  reconcile_ways("l2", l2);
  const auto describe_shortage = [&l2] {
    return fmt::format("l2.size ({}) is too small for a set of {} ways in each of {} slices", exact_size(l2.size),
                       l2.ways, l2.slices);
  };
  const std::uint64_t sets = l2.size / l2.line / l2.ways;
  if (sets < l2.slices && predates("l2.slices", {"l2.size", "l2.line", "l2.ways"})) {
    const std::uint64_t slices = sets < l2.partitions ? sets : sets / l2.partitions * l2.partitions;
    adapt("l2.slices", std::to_string(slices), {"l2.size", "l2.line", "l2.ways"}, describe_shortage());
  } else if (sets < l2.slices) {
    adapt("l2.ways", std::to_string(l2.size / l2.line / l2.slices), {"l2.slices"}, describe_shortage());
  }
  if (l2.slices % l2.partitions != 0) {
    adapt("l2.partitions", "1", {"l2.slices", "l2.size", "l2.line", "l2.ways"},
          fmt::format("l2.slices ({}) does not divide into {} partitions", l2.slices, l2.partitions));
  }
  if (config_.gpu.sm.count < l2.partitions) {
    adapt("l2.partitions", "1", {"sm.count"}, "each of l2.partitions needs an SM");
  }
  if (l2.barrier_sectors > 0 && predates("l2.barrier_sectors", {"l2.background_sectors"})) {
    adapt("l2.barrier_sectors", "0", {"l2.background_sectors"},
          "l2.background_sectors, given alone, is the whole background");
  }
}

void GpuBuilder::limit_total_lines() const {
  const Gpu& gpu = config_.gpu;
  const auto lines = [](const CacheSpec& cache) { return cache.size / cache.line; };
  const std::uint64_t texture = gpu.texture.separate ? gpu.texture.units * lines(gpu.texture) : 0;
  const std::uint64_t total = gpu.sm.count * (lines(gpu.l1) + lines(gpu.constant) + texture) + lines(gpu.l2);
  if (total <= kMostLines) return;
  refuse({"l1.size", "l2.size", "constant.size", "texture.size", "sm.count", "l1.line", "l2.line", "constant.line",
          "texture.line", "texture.units"},
         fmt::format("the caches hold {} lines in all, and the limit is {}", format_integer(total),
                     format_integer(kMostLines)));
}

}  // namespace warpsim::arch
