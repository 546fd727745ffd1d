#include "sim/analysis/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

#include "sim/analysis/operations.hpp"

namespace warpsim::analysis {
namespace {

void find_stride(Use& use) {
  std::map<std::int64_t, unsigned> counts;
  unsigned steps = 0;
  Address previous = use.first_address();
  for_each_bit(use.sample().mask, [&](unsigned lane) {
    const Address address = use.sample().addresses[lane];
    if (address == previous) return;
    ++counts[static_cast<std::int64_t>(address - previous)];
    ++steps;
    previous = address;
  });
  if (counts.empty()) return;
  const auto commonest = std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; });
  use.stride = commonest->first;
  // A block four threads wide takes three even steps and then jumps to the next row.
  use.regular = commonest->second >= 3 && 4 * commonest->second >= 3 * steps;
}

/// Sites with the same key touch the same array.
std::tuple<Space, bool, std::optional<std::uint32_t>, Address> array_key(const Use& use) {
  constexpr Address kNeighbourhood = 256 * kKiB;
  const bool unnamed_global = !use.entry->allocation && use.site->space == Space::kGlobal;
  return {use.site->space, use.site->spill, use.entry->allocation,
          unnamed_global ? use.first_address() / kNeighbourhood : 0};
}

SurveyedArray array_behind(const Use& use, const Launch& launch, const std::vector<PatternArray>& declarations) {
  SurveyedArray array{.space = use.site->space, .name = fmt::format("the {} array", name_of(use.site->space))};
  if (array.space == Space::kGlobal) array.name = fmt::format("the array at {:#x}", use.first_address());
  if (!use.entry->allocation) return array;
  array.allocation = &launch.allocations[*use.entry->allocation];
  // A name with a space in it describes the array, and is not code.
  const std::string& name = array.allocation->name;
  array.name = name.find(' ') == std::string::npos ? '`' + name + '`' : "the " + name;
  const auto declared = std::ranges::find(declarations, name, &PatternArray::name);
  if (declared != declarations.end()) array.declared = *declared;
  return array;
}

}  // namespace

void Uses::sort() {
  std::ranges::stable_sort(*this, std::greater(),
                           [](const Use& use) { return std::pair(use.cost.wasted_bytes(), use.cost.bytes()); });
}

Sites Uses::sites() const {
  Sites sites;
  for (const Use& use : *this) sites.push_back(use.index);
  return sites;
}

Traffic Uses::traffic() const {
  Traffic sum;
  for (const Use& use : *this) sum += use.traffic();
  return sum;
}

double Uses::bytes() const {
  double sum = 0;
  for (const Use& use : *this) sum += use.cost.bytes();
  return sum;
}

double Uses::wasted_bytes() const {
  double sum = 0;
  for (const Use& use : *this) sum += use.cost.wasted_bytes();
  return sum;
}

unsigned Uses::widest() const {
  unsigned width = 1;
  for (const Use& use : *this) width = std::max<unsigned>(width, use.site->width);
  return width;
}

bool SurveyedArray::read_only() const {
  return std::ranges::all_of(uses, [](const Use& use) { return is_read(use.site->op); });
}

std::uint64_t SurveyedArray::declared_pitch() const {
  return declared && declared->shape.size() >= 2 ? declared->shape.back() * declared->element_bytes : 0;
}

std::string SurveyedArray::padded_shape(std::uint64_t pad) const {
  std::string shape;
  for (const std::uint64_t& extent : declared->shape) {
    shape += fmt::format("[{}]", &extent == &declared->shape.back() ? extent + pad : extent);
  }
  return shape;
}

Survey::Survey(const Subject& subject, const std::optional<PatternSource>& pattern)
    : gpu(subject.gpu),
      options(subject.options),
      result(by_site(subject.result)),
      launch(result.launch),
      is_pattern(pattern.has_value()) {
  for (const SiteTraffic& entry : result.sites) {
    const Site& site = launch.sites[entry.site];
    if (entry.traffic.requests == 0 || site.placeholder || site.hints.prefetch) continue;
    uses.push_back({entry.site, &site, &entry, cost_of(gpu, site, entry.route, entry.traffic)});
    find_stride(uses.back());
  }
  uses.sort();

  std::vector<PatternArray> declarations;
  if (pattern) declarations = lower_pattern(pattern->text, pattern->file, pattern->options).arrays;
  std::map<decltype(array_key(uses.front())), std::size_t> positions;
  for (const Use& use : uses) {
    const auto [position, is_new] = positions.try_emplace(array_key(use), arrays.size());
    if (is_new) arrays.push_back(array_behind(use, launch, declarations));
    arrays[position->second].uses.push_back(use);
  }
}

bool Survey::matters(double bytes) const {
  constexpr double kLeastShare = 0.03;
  return bytes > 0 && bytes >= kLeastShare * uses.bytes();
}

std::uint64_t Survey::pitch_seen_by(const Use& use) const {
  if (use.regular && use.gap() >= kLineBytes / 2) return use.gap();
  const WarpSample& sample = use.sample();
  const unsigned lane = std::countr_zero(sample.mask), below = lane + launch.block.x;
  if (below >= kWarpSize || (sample.mask >> below & 1) == 0) return 0;
  const Address distance = sample.addresses[below] - std::min(sample.addresses[lane], sample.addresses[below]);
  return distance > launch.block.x * use.gap() ? distance : 0;
}

}  // namespace warpsim::analysis
