#include "sim/analysis/one_liner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/kernel/workload.hpp"
#include "sim/pattern/constant.hpp"
#include "sim/pattern/pattern.hpp"

namespace warpsim {
namespace {

/// Elements before element 0, so that a stencil's `a[tid - 1]` is in bounds.
constexpr std::int64_t kElementsBefore = 1 << 20;
constexpr Address kGlobalOrigin = Address{1} << 40;

struct Subscripted {
  std::string array, expression;
  unsigned subscripts = 0;
};

/// Empty if no name stands there.
std::string name_before(std::string_view text, std::size_t position) {
  const std::string_view before = trim(text.substr(0, position));
  const auto start =
      std::find_if(before.rbegin(), before.rend(), [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
  return {start.base(), before.end()};
}

/// Only the first array is declared, and any other would be taken for a constant that lacks its -D.
void refuse_second_array(std::string_view text, std::string_view first) {
  for (std::size_t open = text.find('['); open != std::string_view::npos; open = text.find('[', open + 1)) {
    const std::string name = name_before(text, open);
    if (name.empty() || name == first) continue;
    throw InputError(
        fmt::format("'{}' is a second array. Give one access at a time, or write a pattern for 'warpsim run'", name));
  }
}

Subscripted find_array(std::string_view text) {
  text = trim(text);
  if (text.ends_with(';')) text.remove_suffix(1);
  const std::size_t open = text.find('[');
  if (open == std::string_view::npos) return {"a", fmt::format("a[{}]", text), 1};
  Subscripted found{name_before(text, open), std::string(text)};
  if (found.array.empty()) throw InputError(fmt::format("expected an array's name before '[' in '{}'", text));
  int depth = 0;
  for (const char c : text.substr(open)) {
    if (depth == 0 && c != '[' && c != ' ') break;
    if (c == '[' && depth++ == 0) ++found.subscripts;
    if (c == ']') --depth;
  }
  refuse_second_array(text, found.array);
  return found;
}

/// As in `float4 a[tid]`.
void refuse_declaration(const Subscripted& access) {
  const std::string_view text = access.expression;
  const std::size_t array = text.rfind(access.array, text.find('['));
  const std::string word = name_before(text, array);
  if (word.empty() || word != trim(text.substr(0, array))) return;
  throw InputError(fmt::format("give the access by itself, as '{}'; --type sets its type", text.substr(array)));
}

/// Rows first.
std::vector<std::int64_t> extents_of(const OneLiner& one_liner) {
  std::vector<std::int64_t> extents;
  if (one_liner.shape.empty()) return extents;
  for (const std::string_view extent : split(one_liner.shape, ',')) {
    extents.push_back(evaluate_integer(std::string(extent), one_liner.options.defines, "--shape"));
  }
  return extents;
}

/// Whatever the space, the addresses come from loads of a global array, which has no limit on its size.
LoweredPattern lower_one_liner(const OneLiner& one_liner, const std::vector<std::int64_t>& extents) {
  const Subscripted access = find_array(one_liner.expression);
  if (access.subscripts != std::max<std::size_t>(extents.size(), 1)) {
    throw InputError(
        fmt::format("--shape must give one size for each subscript of '{}', which has {}: for example, --shape {}",
                    access.array, access.subscripts, access.subscripts == 1 ? "1024" : "32,33"));
  }
  std::string declaration = fmt::format("{} {}", one_liner.type, access.array);
  for (const std::int64_t extent : extents) declaration += fmt::format("[{}]", extent);
  if (extents.empty())
    declaration = fmt::format("{0} {1}_[]; {0}* {1} = {1}_ + {2}", one_liner.type, access.array, kElementsBefore);
  try {
    return lower_pattern(fmt::format("launch grid(1), block(256);\n{};\n{};\n", declaration, access.expression), "-",
                         one_liner.options);
  } catch (const InputError& error) {
    refuse_declaration(access);
    // The user never saw our declaration, so it is not quoted.
    if (std::string_view(error.what()).find(fmt::format("\n  {};\n", declaration)) == std::string_view::npos) throw;
    throw InputError(error.message());
  }
}

/// Byte offsets from element 0, wrapped if they are negative.
struct FirstWarp {
  std::vector<WarpSample> requests;
  std::vector<std::uint8_t> widths;
  std::uint64_t element_bytes = 0;
};

FirstWarp trace_first_warp(const OneLiner& one_liner, const std::vector<std::int64_t>& extents) try {
  LoweredPattern pattern = lower_one_liner(one_liner, extents);
  FirstWarp warp{.element_bytes = pattern.arrays.front().element_bytes};
  const std::unique_ptr<Workload> workload = make_workload(std::move(pattern.kernel));
  const Launch& launch = workload->launch();
  const Address zero = launch.allocations.front().base + (extents.empty() ? kElementsBefore * warp.element_bytes : 0);

  const std::unique_ptr<Replay> replay = workload->replay();
  const std::unique_ptr<BlockStream> stream = replay->open(0);
  stream->start(0);
  Burst burst;
  while (burst.stop != Stop::kExit) {
    burst.clear();
    stream->advance(0, burst);
    for (const Request& request : burst.requests()) {
      if (request.mask == 0) continue;
      if (warp.requests.size() == Burst::kCapacity)
        throw InputError("the expression makes too many accesses; write a pattern for it");
      WarpSample& sample = warp.requests.emplace_back(WarpSample{.mask = request.mask});
      for_each_bit(request.mask, [&](unsigned lane) { sample.addresses[lane] = request.address(lane) - zero; });
      warp.widths.push_back(launch.sites[request.site].width);
    }
    if (burst.stop == Stop::kYield) stream->publish();
  }
  if (warp.requests.empty()) throw InputError("no lane of the first warp accesses memory");
  return warp;
} catch (const InputError& error) {
  // Without its place in the pattern, which the user never saw.
  constexpr std::string_view kMark = "error: ";
  const std::string_view text = error.what();
  std::string message(text.substr(text.find(kMark) + kMark.size()));
  if (error.message().find("=VALUE would define it") != std::string::npos) {
    message += "\nA thread's index is tid, and VALUE may use it: -D i=tid.";
  }
  throw InputError(message);
}

/// Where element 0 must lie for every offset to be an address in the space.
Address origin_in(Space space, const FirstWarp& warp) {
  std::int64_t lowest = 0, highest = 0;
  for (const WarpSample& request : warp.requests) {
    for (const Address offset : request.addresses) {
      lowest = std::min(lowest, static_cast<std::int64_t>(offset));
      highest = std::max(highest, static_cast<std::int64_t>(offset));
    }
  }
  const bool small = space == Space::kLocal || space == Space::kShared || space == Space::kConstant;
  const Address origin = small ? round_up(-lowest, 4 * kKiB) : kGlobalOrigin;
  if (origin + highest >= (small ? 16 * kMiB : Address{1} << 47)) {
    throw InputError(fmt::format("byte {} is beyond the end of {} memory", highest, name_of(space)));
  }
  return origin;
}

Image image_of(const FirstWarp& warp, const std::vector<std::int64_t>& extents) {
  constexpr std::uint32_t kLongestLinear = 1U << 27, kLongestSide = 1U << 16;
  if (extents.size() > 3 || warp.widths.front() != warp.element_bytes || warp.element_bytes > 16) {
    throw InputError(
        "a texture or surface has up to 3 dimensions, and is accessed by whole texels of 1, 2, 4, 8 or 16 bytes");
  }
  const auto side = [&](std::size_t axis) -> std::uint32_t {
    if (axis >= extents.size()) return axis == 0 ? kLongestLinear : 1;
    const std::int64_t texels = extents[extents.size() - 1 - axis];
    if (texels > (extents.size() == 1 ? kLongestLinear : kLongestSide))
      throw InputError(fmt::format("no texture is {} texels long", texels));
    return static_cast<std::uint32_t>(texels);
  };
  return {std::max(static_cast<unsigned>(extents.size()), 1U), {side(0), side(1), side(2)}, warp.widths.front()};
}

}  // namespace

class WarpAccess::Stream : public Replay, public BlockStream {
 public:
  explicit Stream(const WarpAccess& access) : access_(access) {}

  std::unique_ptr<BlockStream> open(unsigned /*sm*/) override { return std::make_unique<Stream>(access_); }
  void start(std::uint64_t /*block*/) override {}

  void advance(unsigned /*warp*/, Burst& burst) override {
    const std::optional<Image>& image = access_.launch_.allocations.front().image;
    for (std::uint32_t site = 0; site < access_.requests_.size(); ++site) {
      const WarpSample& sample = access_.requests_[site];
      Request& request = burst.add({.site = site, .mask = sample.mask, .base = access_.origin_});
      if (image) {
        request.extra = coordinates(*image, sample, burst);
      } else {
        request.lanes = &sample.addresses;
      }
      ++burst.instructions;
    }
    burst.stop = Stop::kExit;
  }

 private:
  const Lanes* coordinates(const Image& image, const WarpSample& sample, Burst& burst) const {
    Lanes* const rows = burst.allocate_lanes(3);
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      const Dim3 at = image.size.position_of((std::max(sample.addresses[lane], access_.origin_) - access_.origin_) /
                                             image.texel_bytes);
      rows[0][lane] = std::uint64_t{at.x} << kTexelFractionBits;
      rows[1][lane] = std::uint64_t{at.y} << kTexelFractionBits;
      rows[2][lane] = std::uint64_t{at.z} << kTexelFractionBits;
    }
    return rows;
  }

  const WarpAccess& access_;
};

WarpAccess::WarpAccess(const OneLiner& one_liner) {
  const std::vector<std::int64_t> extents = extents_of(one_liner);
  FirstWarp warp = trace_first_warp(one_liner, extents);
  const Space space = one_liner.site.space;
  origin_ = origin_in(space, warp);
  launch_ = {.name = one_liner.expression, .block = {kWarpSize}, .allocations = {{"array", space, origin_}}};
  if (space == Space::kTexture || space == Space::kSurface) {
    Allocation& texels = launch_.allocations.front();
    texels.image = image_of(warp, extents);
    texels.bytes = texels.image->padded_bytes();
  }

  const bool matrix = one_liner.site.op == Operation::kMatrixLoad || one_liner.site.op == Operation::kMatrixStore;
  for (std::size_t index = 0; index < warp.requests.size(); ++index) {
    Site& site = launch_.sites.emplace_back(one_liner.site);
    site.width = matrix ? 16 : warp.widths[index];
    WarpSample& request = warp.requests[index];
    for_each_bit(request.mask, [&](unsigned lane) {
      if (request.addresses[lane] % site.width != 0) {
        throw InputError(fmt::format("lane {} names byte {}, but each row of a matrix must start at a multiple of 16",
                                     lane, static_cast<std::int64_t>(request.addresses[lane])));
      }
      request.addresses[lane] += origin_;
    });
  }
  requests_ = std::move(warp.requests);
}

std::unique_ptr<Replay> WarpAccess::replay() const { return std::make_unique<Stream>(*this); }

KernelResult WarpAccess::simulate(Gpu gpu, CacheOperator default_loads) const {
  // One warp on cold caches meets neither the other SMs nor L2's capacity, and building them would take most of the
  // time.
  gpu.sm.count = 1;
  gpu.l2.slices = gpu.l2.partitions;
  gpu.l2.size = std::uint64_t{gpu.l2.slices} * gpu.l2.ways * gpu.l2.line * kWarpSize;
  return Simulator(std::move(gpu), {.threads = 1, .default_loads = default_loads}).run(*this);
}

}  // namespace warpsim
