#include "sim/engine/load_store_unit.hpp"

#include <fmt/core.h>

#include "sim/core/error.hpp"
#include "sim/engine/local_stacks.hpp"

namespace warpsim {
namespace {

/// The lines of a texture request, which can be more than a Footprint holds: each lane may read eight texels.
class TexelLines {
 public:
  [[nodiscard]] std::span<const LineAccess> lines() const { return {lines_.data(), size_}; }
  void clear() { size_ = 0; }

  void add(Address address, unsigned bytes) {
    const std::uint64_t line = address / kLineBytes;
    std::size_t after = size_;
    while (after > 0 && lines_[after - 1].line != line) --after;
    if (after == 0) lines_[(after = ++size_) - 1] = {.line = line};
    LineAccess& access = lines_[after - 1];
    access.bytes.add(address % kLineBytes, bytes);
    access.sectors |= 1U << address % kLineBytes / kSectorBytes;
    access.complete = access.bytes.complete();
  }

  [[nodiscard]] unsigned sectors() const {
    unsigned sum = 0;
    for (const LineAccess& access : lines()) sum += count_sectors(access.sectors);
    return sum;
  }

 private:
  std::size_t size_ = 0;
  std::array<LineAccess, kWarpSize * std::tuple_size_v<TextureLayout::Taps>> lines_;
};

}  // namespace

Cycle LoadStoreUnit::issue_any(const Request& request, Channel& channel, Issuer& issuer, Worker& worker, Cycle now) {
  const Path& path = channel.path;
  if (context_.observer != nullptr)
    context_.observer->on_request({worker.requests, sm_, issuer.warp, issuer.block, &request});
  const bool image = path.space == Space::kTexture || path.space == Space::kSurface;
  const Address first = image || request.mask == 0 ? request.base : request.address(std::countr_zero(request.mask));
  worker.tally.aim(channel, first);
  if (request.mask != 0 && issuer.block <= channel.sample_block) offer_sample(request, channel, issuer, worker, now);
  // A shape counts one of each, but this request may have none or several.
  const std::uint64_t instructions = channel.traffic->instructions, requests = channel.traffic->requests;
  Flight flight{channel, worker, issuer, now};
  if (path.op == Operation::kAsyncCopy) {
    pass_on(flight, worker.shapes.find_copy(path, request));
  } else if (request.mask == 0) {
    ++flight.now;
  } else if (image) {
    fetch_texels(flight, request);
  } else if (path.space == Space::kLocal) {
    access_local(flight, request, channel.shape);
  } else {
    PlacedShape placed = worker.shapes.find(path, request, first, channel.shape);
    if (path.space == Space::kConstant) placed.lines += kConstantBase / kLineBytes;
    pass_on(flight, placed);
  }
  channel.traffic->instructions = instructions + 1;
  channel.traffic->requests = requests + (request.mask != 0 ? 1 : 0);
  ++worker.requests;
  return caches_.port().accepts_from(flight.now);
}

void LoadStoreUnit::pass_on(Flight& flight, PlacedShape placed) {
  placed.shape->counts.add_to(*flight.channel.traffic);
  access_shape(flight, placed);
  flight.now += placed.shape->counts.wavefronts;
}

void LoadStoreUnit::offer_sample(const Request& request, Channel& channel, const Issuer& issuer, Worker& worker,
                                 Cycle now) const {
  if (WarpSample* sample = worker.tally.sample_for(channel, {issuer.block, issuer.warp, now}))
    *sample = {issuer.block, issuer.warp, request.mask, hardware_addresses(channel, request)};
}

void LoadStoreUnit::access_local(Flight& flight, const Request& request, const ShapeCache::Entry*& latest) {
  const unsigned first_lane = std::countr_zero(request.mask);
  const std::uint64_t slot = std::uint64_t{sm_} * context_.gpu.sm.max_warps + flight.issuer.slot;
  const Address area = LocalStacks(context_.launch).area_of(slot, request.address(first_lane));
  Path word = flight.channel.path;
  word.width = std::min<std::uint8_t>(word.width, 4);
  // The words of a wide access lie in different lines.
  for (unsigned offset = 0; offset < flight.channel.path.width; offset += 4) {
    Lanes addresses;
    Request interleaved{.mask = request.mask, .base = area + interleave_local(request.base + offset, 0), .stride = 4};
    if (request.lanes != nullptr || request.stride != 0) {
      for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        addresses[lane] = area + interleave_local(request.address(lane) + offset, lane);
      }
      interleaved.lanes = &addresses;
    }
    pass_on(flight, flight.worker.shapes.find(word, interleaved, interleaved.address(first_lane), latest));
    if (offset > 0) flight.channel.traffic->lanes -= std::popcount(request.mask);
  }
}

// Each request to the texture unit looks up its own sectors, but the misses of a warp leave together, by line.
void LoadStoreUnit::fetch_texels(Flight& flight, const Request& request) {
  const TextureLayout& image = image_of(flight.channel);
  thread_local TexelLines warp, group;
  warp.clear();
  unsigned requests = 0, sectors = 0;
  for (unsigned first = 0; first < kWarpSize; first += image.lanes_per_request()) {
    group.clear();
    for_each_bit(request.mask & first_lanes(image.lanes_per_request()) << first, [&](unsigned lane) {
      TextureLayout::Taps taps;
      for (const Address texel : std::span(taps.data(), image.taps(request.extra, lane, taps))) {
        group.add(texel, image.texel_bytes());
        warp.add(texel, image.texel_bytes());
      }
    });
    requests += group.lines().empty() ? 0 : 1;
    sectors += group.sectors();
  }

  Shape::Counts counts{.lanes = static_cast<unsigned>(std::popcount(request.mask)),
                       .transactions = requests,
                       .ideal_transactions = requests,
                       .sectors = sectors,
                       .lines = static_cast<unsigned>(warp.lines().size()),
                       .wavefronts = requests};
  for (const LineAccess& access : warp.lines()) counts.bytes_used += access.bytes.count();
  counts.ideal_sectors = std::max<std::uint64_t>(requests, divide_up(counts.bytes_used, kSectorBytes));
  counts.add_to(*flight.channel.traffic);
  access_lines(flight, warp.lines(), 0);
  if (flight.channel.path.route != Route::kBypass) {
    // A sector that an earlier group of the warp asked for is there, or on its way.
    flight.channel.traffic->l1_lookups += sectors - warp.sectors();
    flight.channel.traffic->l1_hits += sectors - warp.sectors();
  }
  flight.now += requests;
}

const TextureLayout& LoadStoreUnit::image_of(const Channel& channel) const {
  if (channel.range.allocation) {
    if (const std::optional<TextureLayout>& image = context_.images[*channel.range.allocation]) return *image;
  }
  const Site& site = context_.launch.sites[channel.site];
  throw InputError({site.file, site.line}, fmt::format("this {} access names no image", name_of(site.space)));
}

Lanes LoadStoreUnit::hardware_addresses(const Channel& channel, const Request& request) const {
  Lanes addresses{};
  for_each_bit(request.mask, [&](unsigned lane) {
    if (channel.path.space == Space::kTexture || channel.path.space == Space::kSurface) {
      TextureLayout::Taps taps;
      image_of(channel).taps(request.extra, lane, taps);
      addresses[lane] = taps[0];
    } else {
      const Address address = request.address(lane);
      addresses[lane] = channel.path.space == Space::kLocal ? interleave_local(address, lane) : address;
    }
  });
  return addresses;
}

}  // namespace warpsim
