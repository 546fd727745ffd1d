// Global accesses that cost more sectors or requests than their bytes need: scattered, strided, misaligned or narrow.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "sim/analysis/layouts.hpp"
#include "sim/analysis/operations.hpp"
#include "sim/analysis/remedy.hpp"
#include "sim/core/quantity.hpp"

namespace warpsim::analysis {
namespace {

constexpr unsigned kWidestVector = 16;

/// What every remedy for wasted sectors has in common. It must help the array as a whole, not one access of it.
Remedy sector_remedy(const Survey& survey, const SurveyedArray& array, const Uses& uses, FindingKind kind,
                     std::string_view reason) {
  constexpr double kLeastGain = 0.15;
  return {.kind = kind,
          .sites = uses.sites(),
          .problem = fmt::format("{} take {}: {}.", describe_uses(uses, array), describe_waste(uses.front()), reason),
          .figures = {cost_like(uses), dram_figure()},
          .helps = falls(cost_over(survey.gpu, array.uses.sites()), kLeastGain)};
}

std::string lanes_apart(const Use& use) {
  return fmt::format("neighbouring lanes are {} apart", format_bytes(static_cast<double>(use.gap())));
}

std::string vector_type(unsigned element, unsigned bytes) {
  if (bytes / element > 4) element = 4;
  const std::string_view type = element == 1 ? "uchar" : element == 2 ? "ushort" : element == 4 ? "float" : "double";
  return fmt::format("`{}{}`", type, bytes / element);
}

bool lanes_are_independent(const Site& site) {
  const bool image = site.space == Space::kTexture || site.space == Space::kSurface;
  return !image && !site.bulk() && site.op != Operation::kAsyncCopy && site.op != Operation::kMatrixLoad &&
         site.op != Operation::kMatrixStore;
}

std::optional<Remedy> swap_x_and_y(const Survey& survey, const SurveyedArray& array, const Uses& uses) {
  if (survey.launch.block.y == 1 || !std::ranges::all_of(survey.launch.sites, lanes_are_independent)) return {};
  Remedy remedy = sector_remedy(survey, array, uses, FindingKind::kUncoalesced, lanes_apart(uses.front()));
  remedy.change = "Swap the roles of `threadIdx.x` and `threadIdx.y`";
  if (const Dim3 block = survey.launch.block; block.x != block.y) {
    remedy.change += fmt::format(", in blocks of {}×{}", block.y, block.x);
  }
  remedy.edit = survey.is_pattern ? Edit{.pattern = PatternChange{.swap_thread_xy = true}} : Edit{.swap_threads = true};

  // A transpose only moves its waste to the other array, and needs a tile instead.
  const Sites others = survey.uses.where([](const Use& use) { return !use.wasteful() && use.regular; }).sites();
  remedy.helps = [halves = falls(cost_over(survey.gpu, array.uses.sites()), 0.5), rest = cost_over(survey.gpu, others)](
                     const KernelResult& before, const KernelResult& after) {
    return halves(before, after) && rest(after) <= 1.25 * rest(before);
  };
  return remedy;
}

/// The bytes of a piece of `width` that these uses touch, as a mask.
std::uint32_t bytes_covered(const Uses& uses, unsigned width) {
  std::uint32_t bytes = 0;
  for (const Use& use : uses) bytes |= first_lanes(use.site->width) << use.first_address() % width;
  return bytes;
}

std::optional<Remedy> merge_into_vectors(const Survey& survey, const SurveyedArray& array, const Uses& uses) {
  const std::uint64_t stride = uses.front().gap();
  const auto width = static_cast<unsigned>(std::min<std::uint64_t>(stride & -stride, kWidestVector));
  const auto plain = [](const Use& use) {
    return use.site->op == Operation::kLoad || use.site->op == Operation::kStore;
  };
  if (stride > kSectorBytes || width <= uses.widest() || !std::ranges::all_of(uses, plain)) return {};
  // A vector store would overwrite the bytes that the kernel leaves alone.
  const Uses stores = uses.where([](const Use& use) { return is_store(use.site->op); });
  if (!stores.empty() && bytes_covered(stores, width) != first_lanes(width)) return {};

  Remedy remedy = sector_remedy(survey, array, uses, FindingKind::kNarrowLoads,
                                fmt::format("each thread goes through its own {}-byte structure in {}-byte pieces",
                                            stride, uses.front().site->width));
  remedy.change = fmt::format("Move {} bytes at once, as an aligned vector such as {}", width,
                              vector_type(uses.front().site->width, width));
  remedy.figures = {cost_like(uses), total_like(uses, "requests", &Traffic::requests)};
  remedy.helps = falls(cost_over(survey.gpu, array.uses.sites()), 0.45);
  remedy.edit = {.rewrite = merged_into_vectors(uses, width)};
  return remedy;
}

bool holds_structures(const SurveyedArray& array, const Uses& uses) {
  constexpr std::uint64_t kLargestGuess = 2 * kLineBytes;
  const std::uint64_t stride = uses.front().gap();
  if (array.declared && array.declared->element_bytes == stride) return true;
  std::set<Address> fields;
  for (const Use& use : uses) fields.insert(use.first_address() % stride);
  return fields.size() > 1 && stride <= kLargestGuess && stride != array.declared_pitch();
}

Remedy transpose_layout(const Survey& survey, const SurveyedArray& array, const Uses& uses) {
  const std::uint64_t stride = uses.front().gap();
  Remedy remedy;
  if (holds_structures(array, uses)) {
    remedy = sector_remedy(survey, array, uses, FindingKind::kStructureLayout,
                           fmt::format("each lane touches one field of a structure of {} bytes", stride));
    remedy.change = fmt::format("Split {} into an array for each field (a structure of arrays)", array.name);
  } else {
    remedy =
        sector_remedy(survey, array, uses, FindingKind::kUncoalesced, "uncoalesced, since " + lanes_apart(uses[0]));
    remedy.change = stride <= kLineBytes
                        ? "Put the elements that a warp uses together side by side"
                        : "Make lanes run along a row: transpose the array, or stage it in a shared tile";
  }
  remedy.edit = {.rewrite = transposed(array, uses, stride)};
  remedy.can_count = true;
  return remedy;
}

Suspicion suspect_stride(const Survey& survey, const SurveyedArray& array, const Uses& uses) {
  Suspicion suspicion{uses.wasted_bytes()};
  if (auto remedy = merge_into_vectors(survey, array, uses)) suspicion.remedies.push_back(std::move(*remedy));
  if (!holds_structures(array, uses)) {
    if (auto remedy = swap_x_and_y(survey, array, uses)) suspicion.remedies.push_back(std::move(*remedy));
  }
  suspicion.remedies.push_back(transpose_layout(survey, array, uses));
  return suspicion;
}

/// How far the sampled request starts after the boundary that would make it cheapest.
std::uint64_t misalignment(const Use& use) {
  const unsigned width = use.site->width, lane = std::countr_zero(use.sample().mask);
  const Address start = use.first_address() - (use.stride > 0 ? lane : kWarpSize - 1 - lane) * Address{width};
  return start % std::min(use.cost.unit_bytes, kWarpSize * width);
}

Remedy shift_array(const Survey& survey, const SurveyedArray& array, const Uses& uses) {
  const std::uint64_t excess = misalignment(uses.front()), boundary = uses.front().cost.unit_bytes;
  const std::uint64_t bytes = round_up(boundary - excess, array.uses.widest());
  const std::string cause =
      uses.front().site->bulk()
          ? "misaligned, since the global and shared addresses differ by an odd multiple of 16 bytes"
          : fmt::format("misaligned, starting {} bytes past a {}-byte boundary", excess, boundary);
  Remedy remedy = sector_remedy(survey, array, uses, FindingKind::kMisaligned, cause);
  remedy.change = fmt::format("Align them, for example by starting {} {} bytes later", array.name, bytes);
  if (array.declared && bytes % array.declared->element_bytes == 0) {
    remedy.edit = {.pattern = PatternChange{array.declared->name, 0, bytes / array.declared->element_bytes}};
  } else {
    remedy.edit = {.rewrite = shifted(array, bytes)};
  }
  return remedy;
}

std::optional<Remedy> pad_rows(const Survey& survey, const SurveyedArray& array, const Uses& uses) {
  Remedy remedy =
      sector_remedy(survey, array, uses, FindingKind::kMisaligned, "misaligned, since rows do not start on a boundary");
  if (const std::uint64_t pitch = array.declared_pitch(); pitch != 0 && array.declared->can_pad) {
    const std::uint64_t pad = (round_up(pitch, kLineBytes) - pitch) / array.declared->element_bytes;
    if (pitch % uses.front().cost.unit_bytes == 0 || pad == 0) return {};
    remedy.change = fmt::format("Pad {} to {}", array.name, array.padded_shape(pad));
    remedy.edit = {.pattern = PatternChange{array.declared->name, pad}};
    return remedy;
  }
  // Accesses at different offsets, as in a stencil, cannot all be aligned at once.
  const auto same_offset = [&](const Use& use) { return misalignment(use) == misalignment(uses.front()); };
  if (!std::ranges::all_of(array.uses, same_offset)) return {};
  remedy.change = "Start each row on a 128-byte boundary, as `cudaMallocPitch` does";
  remedy.edit = {.rewrite = with_aligned_rows(uses)};
  return remedy;
}

/// For lanes that do touch consecutive elements, and waste sectors all the same.
Suspicion suspect_alignment(const Survey& survey, const SurveyedArray& array, const Uses& uses) {
  Suspicion suspicion{uses.wasted_bytes()};
  if (misalignment(uses.front()) != 0) suspicion.remedies.push_back(shift_array(survey, array, uses));
  if (auto remedy = pad_rows(survey, array, uses)) suspicion.remedies.push_back(std::move(*remedy));

  const Use& worst = uses.front();
  const unsigned run = survey.launch.block.x * worst.site->width, unit = worst.cost.unit_bytes;
  if (survey.pitch_seen_by(worst) != 0 && run < unit) {
    Remedy remedy = sector_remedy(survey, array, uses, FindingKind::kUncoalesced,
                                  fmt::format("uncoalesced, since a row of the block covers only {} bytes", run));
    remedy.change =
        fmt::format("Make the block at least {} threads wide", std::min(kWarpSize, unit / worst.site->width));
    remedy.can_count = true;
    suspicion.remedies.push_back(std::move(remedy));
  }
  return suspicion;
}

Suspicion suspect_scatter(const Survey& survey, const SurveyedArray& array, const Uses& uses) {
  Remedy remedy =
      sector_remedy(survey, array, uses, FindingKind::kUncoalesced, "uncoalesced, since lanes are scattered");
  remedy.change = "Bring a warp's lanes together, by sorting the indices or giving the whole warp one run of elements";
  remedy.figures = {cost_like(uses)};
  remedy.can_count = true;
  return {uses.wasted_bytes(), {remedy}};
}

/// For coalesced loads of bytes or halves, which spend a request on a fraction of a line.
Suspicion suspect_narrowness(const Survey& survey, const SurveyedArray& array, const Uses& uses) {
  constexpr unsigned kWord = 4;
  const unsigned width = uses.widest(), factor = kWord / width;
  Remedy remedy{.kind = FindingKind::kNarrowLoads, .sites = uses.sites()};
  remedy.problem = fmt::format("{} are narrow: a request brings {} bytes, and could bring {} for the same work.",
                               describe_uses(uses, array), kWarpSize * width, kLineBytes);
  remedy.change = fmt::format("Give each thread {} elements and load them as one vector, such as {}", factor,
                              vector_type(width, kWord));
  remedy.figures = {total_like(uses, "requests", &Traffic::requests)};
  remedy.helps = falls(remedy.figures[0].measure, 0.2);
  remedy.edit = {.rewrite = widened(uses, factor, survey.launch.warps_per_block())};
  return {uses.bytes(), {remedy}};
}

void suspect_array(const Survey& survey, const SurveyedArray& array, Suspicions& suspicions) {
  // Repeats within an atomic are contention, and a copy's shared side is the banks' affair.
  const Uses wasteful = array.uses.where([](const Use& use) {
    const bool repeats = is_atomic(use.site->op) && use.traffic().bytes_used < use.traffic().lanes * use.site->width;
    return use.wasteful() && !repeats && use.cost.unit != "wavefront";
  });
  const auto consecutive = [](const Use& use) { return use.regular && use.gap() == use.site->width; };
  const auto add = [&](auto rule, const Uses& uses) {
    if (survey.matters(uses.wasted_bytes())) suspicions.push_back(rule(survey, array, uses));
  };

  std::set<std::uint64_t> strides;
  for (const Use& use : wasteful) {
    if (use.regular && !consecutive(use)) strides.insert(use.gap());
  }
  for (const std::uint64_t stride : strides) {
    add(suspect_stride, wasteful.where([&](const Use& use) { return use.regular && use.gap() == stride; }));
  }
  add(suspect_alignment, wasteful.where(consecutive));
  // A warp that shares two or three addresses wastes little, and there is nothing in them to sort.
  add(suspect_scatter, wasteful.where([](const Use& use) {
    return !use.regular && use.cost.actual >= 2 * use.cost.ideal && use.cost.actual >= 4 * use.traffic().requests;
  }));

  const Uses narrow = array.uses.where([&](const Use& use) {
    return use.site->op == Operation::kLoad && use.site->width <= 2 && use.stride > 0 && consecutive(use) &&
           !use.wasteful() && survey.launch.block.x >= kWarpSize;
  });
  if (survey.matters(narrow.bytes())) suspicions.push_back(suspect_narrowness(survey, array, narrow));
}

}  // namespace

void suspect_coalescing(const Survey& survey, Suspicions& suspicions) {
  for (const SurveyedArray& array : survey.arrays) {
    if (array.space == Space::kGlobal) suspect_array(survey, array, suspicions);
  }
}

}  // namespace warpsim::analysis
