#include "sim/api/address_workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/api/body_stream.hpp"
#include "sim/core/error.hpp"
#include "sim/trace/request_rules.hpp"

namespace warpsim {
namespace {

/// Far from 0, so that an index given in place of an address does not fall into an array.
constexpr Address kFirstGlobalArray = Address{1} << 32;

class BodyReplay : public Replay {
 public:
  explicit BodyReplay(api::Program program) : program_(program) {}
  std::unique_ptr<BlockStream> open(unsigned /*sm*/) override { return api::open_body(program_); }

 private:
  api::Program program_;
};

bool has_operation(Space space, Operation op) {
  if (op == Operation::kLoad) return true;
  if (op == Operation::kStore) return space != Space::kConstant;
  if (op == Operation::kAtomic || op == Operation::kReduction)
    return space == Space::kGlobal || space == Space::kShared;
  return space == Space::kShared;
}

}  // namespace

void Warp::access(std::uint32_t site, const std::function<std::optional<Address>(std::uint64_t)>& address) {
  Lanes addresses{};
  LaneMask mask = 0;
  for_each_bit(threads, [&](unsigned lane) {
    if (const std::optional<Address> touched = address(first_tid + lane)) {
      addresses[lane] = *touched;
      mask |= LaneMask{1} << lane;
    }
  });
  access(site, addresses, mask);
}

AddressWorkload::AddressWorkload(std::string name, Dim3 grid, Dim3 block) : launch_{std::move(name), grid, block} {
  check_launch_shape(grid, block);
}

Address AddressWorkload::add_array(std::string name, std::uint64_t bytes, Space space) {
  if (trace::has_coordinates(space)) {
    throw InputError(fmt::format("array '{}': a {} needs a Workload of your own", name, name_of(space)));
  }
  Address base = space == Space::kGlobal ? kFirstGlobalArray : 0;
  for (const Allocation& other : launch_.allocations) {
    if (other.space == space) base = round_up(other.base + other.bytes, space == Space::kGlobal ? 256 : 16);
  }
  if (bytes == 0 || bytes > trace::address_bits(space, 1) + 1 - base) {
    throw InputError(fmt::format("array '{}': {} bytes do not fit {} memory", name, bytes, name_of(space)));
  }
  if (space == Space::kShared) launch_.shared_bytes = base + bytes;
  if (space == Space::kLocal) launch_.local_bytes = base + bytes;
  launch_.allocations.push_back({std::move(name), space, base, bytes});
  return base;
}

std::uint32_t AddressWorkload::add_site(std::string text, Operation op, Space space, unsigned width) {
  // Too large a width must stay wrong once it is a byte.
  const auto narrow = static_cast<std::uint8_t>(std::min(width, 255U));
  return add_site({.space = space, .op = op, .width = narrow, .text = std::move(text)});
}

std::uint32_t AddressWorkload::add_site(Site site) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("site '{}': {}", site.text, cause));
  };
  if (trace::has_coordinates(site.space) || site.op == Operation::kAsyncCopy) {
    refuse("textures, surfaces and asynchronous copies need a Workload of your own");
  }
  if (!has_operation(site.space, site.op))
    refuse(fmt::format("{} memory has no {}", name_of(site.space), name_of(site.op)));
  if (!std::has_single_bit(site.width) || site.width > 32) refuse("a width is 1, 2, 4, 8, 16 or 32 bytes");
  const bool matrix = site.op == Operation::kMatrixLoad || site.op == Operation::kMatrixStore;
  if (matrix && site.width != 16) refuse("each lane of a matrix access names a row of 16 bytes");
  if (site.bulk() && !site.may_be_bulk()) refuse("a bulk copy is a global load, store or reduction of 16 bytes a lane");
  if (!site.has_valid_hints()) refuse("hints are for reads of global memory, and a fetch has 128 or 256 bytes");
  launch_.sites.push_back(std::move(site));
  return static_cast<std::uint32_t>(launch_.sites.size() - 1);
}

void AddressWorkload::each_warp(Body body, std::uint64_t trips) {
  body_ = std::move(body);
  trips_ = trips;
}

std::unique_ptr<Replay> AddressWorkload::replay() const {
  if (!body_) throw InputError(fmt::format("'{}' has no body; give it one with each_warp()", launch_.name));
  return std::make_unique<BodyReplay>(api::Program{launch_, body_, trips_});
}

}  // namespace warpsim
