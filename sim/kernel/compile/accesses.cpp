#include "sim/kernel/compile/accesses.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "sim/core/request.hpp"
#include "sim/kernel/arithmetic.hpp"

namespace warpsim::ir {
namespace {

constexpr unsigned kMatrixRows = 8;

/// Where an access goes, once its space is known.
struct Place {
  Space space = Space::kGlobal;
  Sum address;
  BufferSet buffers;
  Index site = kNone;
  bool one_of_many = false;
};

class AccessTranslator {
 public:
  AccessTranslator(Builder& builder, const std::vector<Expression>& operands)
      : builder_(builder), algebra_(builder.algebra), instruction_(*builder.instruction), operands_(operands) {}

  std::vector<Expression> translate(GenericSites& generic_sites) {
    const Access& access = instruction_.access;
    const Sum address = operands_[0].value + constant(static_cast<std::uint64_t>(access.offset));
    const BufferSet hint = access.buffer ? BufferSet(*access.buffer) : operands_[0].points_to;
    if (access.generic) return translate_generic(address, hint, generic_sites);
    return translate_at(place(address_space(access.space), address, hint, access.site.value_or(kNone)));
  }

 private:
  [[nodiscard]] BufferSet buffers_in(Space space) const {
    BufferSet set;
    for (Index id = 0; id < builder_.kernel.buffers.size(); ++id) {
      if (address_space(builder_.kernel.buffers[id].allocation.space) == space) set |= BufferSet(BufferId{id});
    }
    return set;
  }

  Place place(Space space, Sum address, BufferSet hint, Index site) {
    if (space == Space::kShared) {
      // Wrapping before the constant is added gives the same for any address in bounds, and serves many accesses.
      address = algebra_.low_bits(address, Type::kS32);
      const std::uint64_t offset = std::abs(as_signed(address.constant)) < 1 << 30 ? address.constant : 0;
      address = algebra_.read(address - constant(offset), Type::kS32) + constant(offset);
    }
    const BufferSet all = instruction_.access.mbarrier ? BufferSet::mbarriers() : buffers_in(space);
    return {space, address, hint.known() && !(hint & all).empty() ? hint & all : all, site};
  }

  Index site_in(Space space, GenericSites& generic_sites) {
    const Index site = instruction_.access.site.value_or(kNone);
    if (site == kNone || space == Space::kGlobal) return site;
    const auto [entry, added] = generic_sites.try_emplace({site, space});
    if (added) {
      Site copy = builder_.kernel.launch.sites[site];
      copy.space = space;
      copy.cache = CacheOperator::kDefault;
      copy.hints = {};
      entry->second = builder_.kernel.add_site(copy);
    }
    return entry->second;
  }

  /// One guarded access for each space that the pointer may be in.
  std::vector<Expression> translate_generic(const Sum& address, BufferSet hint, GenericSites& generic_sites) {
    std::vector<Space> spaces;
    for (const Space space : {Space::kConstant, Space::kShared, Space::kLocal, Space::kGlobal}) {
      if (space == Space::kConstant && instruction_.op != Op::kLoad) continue;
      if (!(hint.known() ? hint & buffers_in(space) : buffers_in(space)).empty()) spaces.push_back(space);
    }
    if (spaces.empty()) spaces.push_back(Space::kGlobal);

    const Sum guard = builder_.guard;
    Sum unclaimed = guard;
    std::vector<Expression> results(instruction_.results.size());
    for (const Space space : spaces) {
      const Sum offset = address - constant(window_of(space));
      builder_.guard = unclaimed;
      if (space != spaces.back()) {
        const Sum inside = algebra_.compare(kLess, offset, constant(window_of(Space::kLocal)), Type::kU64);
        builder_.guard = algebra_.binary(Code::kAnd, unclaimed, inside);
        unclaimed = algebra_.binary(Code::kAnd, unclaimed, algebra_.negate(inside));
        if (builder_.guard.is(0)) continue;
      }
      Place part = place(space, offset, hint, site_in(space, generic_sites));
      part.one_of_many = spaces.size() > 1;
      const std::vector<Expression> values = translate_at(part);
      for (std::size_t at = 0; at < results.size(); ++at) {
        results[at].value = spaces.size() == 1 ? values[at].value
                                               : algebra_.select(builder_.guard, values[at].value, results[at].value);
        results[at].points_to |= values[at].points_to;
      }
    }
    builder_.guard = guard;
    return results;
  }

  std::vector<Expression> translate_at(const Place& at) {
    request_ = kNone;
    switch (instruction_.op) {
      case Op::kLoad:
        return load(at);
      case Op::kStore:
        store(at);
        return {};
      case Op::kAtomic:
        return atomic(at);
      case Op::kAsyncCopy:
        copy(at);
        return {};
      case Op::kBulkCopy:
        bulk_copy(at);
        return {};
      case Op::kMatrixLoad:
      case Op::kMatrixStore:
        return matrix(at);
      default:
        return image(at);
    }
  }

  static Node access(Code code, const Place& at, const Sum& address) {
    return {.code = code, .sum = address, .space = at.space, .buffers = at.buffers, .site = at.site};
  }

  [[nodiscard]] bool provably_valid(const Place& at, unsigned width) const {
    if (!at.buffers.only() || algebra_.trailing_zeros(at.address) < static_cast<unsigned>(std::countr_zero(width))) {
      return false;
    }
    const Allocation& allocation = builder_.kernel.buffer(*at.buffers.only()).allocation;
    return algebra_.range(at.address)
        .within({as_signed(allocation.base), as_signed(allocation.base + allocation.bytes - width)});
  }

  Node request_node(Code code, const Place& at) {
    const Site& site = builder_.kernel.launch.sites.at(at.site);
    Node node = access(code, at, at.address);
    node.width = site.width;
    node.checked = code != Code::kImageRequest && !instruction_.access.unchecked && !provably_valid(at, site.width);
    node.slow = (site.op == Operation::kLoad || site.op == Operation::kAtomic) && site.space != Space::kShared &&
                site.space != Space::kConstant;
    node.one_of_many = at.one_of_many;
    for (const Expression& operand : operands_) {
      for (const Term& term : operand.value.terms) node.awaits.push_back(term.node);
    }
    return node;
  }

  void request(const Place& at) {
    if (at.site != kNone) request_ = builder_.append(request_node(Code::kRequest, at));
  }

  [[nodiscard]] std::optional<std::uint64_t> known_constant(const Sum& address, Type type) const {
    for (const Buffer& buffer : builder_.kernel.buffers) {
      const std::uint64_t offset = address.constant - buffer.allocation.base;
      if (buffer.allocation.space != Space::kConstant || offset >= buffer.allocation.bytes) continue;
      if (!address.is_constant() || buffer.contents.placeholder()) break;
      std::array<std::uint8_t, 8> bytes{};
      buffer.contents.read(offset, bytes);
      return extend(std::bit_cast<std::uint64_t>(bytes), type);
    }
    return std::nullopt;
  }

  Expression read(const Place& at, const Sum& address, Type type) {
    if (at.space == Space::kConstant) {
      if (const auto bits = known_constant(address, type)) return builder_.literal(*bits);
    }
    Node node = access(Code::kRead, at, address);
    if (request_ != kNone) node.awaits = {request_};
    return {builder_.append_value(std::move(node), type), BufferSet::loaded()};
  }

  void write(const Place& at, const Sum& address, Type type, const Sum& value) {
    Node node = access(Code::kWrite, at, address);
    node.type = type;
    node.operands = {algebra_.node(value)};
    builder_.append(std::move(node));
  }

  [[nodiscard]] Sum element(const Place& at, std::size_t index) const {
    return at.address + constant(index * bytes_of(instruction_.type));
  }

  std::vector<Expression> load(const Place& at) {
    request(at);
    // A register that comes back from a spill is about to be used.
    if (instruction_.results.empty() && at.space == Space::kLocal && request_ != kNone) {
      builder_.graph.blocks[builder_.block].consumed.push_back(request_);
    }
    std::vector<Expression> values;
    values.reserve(instruction_.results.size());
    for (std::size_t index = 0; index < instruction_.results.size(); ++index) {
      values.push_back(read(at, element(at, index), instruction_.type));
    }
    return values;
  }

  void store(const Place& at) {
    request(at);
    for (std::size_t index = 1; index < operands_.size(); ++index) {
      write(at, element(at, index - 1), instruction_.type, operands_[index].value);
    }
  }

  std::vector<Expression> atomic(const Place& at) {
    request(at);
    Node node = access(Code::kAtomic, at, at.address);
    for (std::size_t index = 1; index < operands_.size(); ++index) {
      node.operands.push_back(algebra_.node(operands_[index].value));
    }
    if (request_ != kNone) node.awaits = {request_};
    return {{builder_.append_value(std::move(node), instruction_.type), BufferSet::loaded()}};
  }

  void check(const Place& at) {
    if (Node node = request_node(Code::kCheckAddress, at); node.checked) builder_.append(std::move(node));
  }

  void bulk_copy(const Place& global) {
    const Sum bytes = algebra_.read(operands_[2].value, Type::kU32), guard = builder_.guard;
    builder_.guard = algebra_.binary(Code::kAnd, guard, algebra_.compare(kGreater, bytes, {}));
    const Place shared = place(Space::kShared, operands_[1].value, operands_[1].points_to, global.site);
    for (Place side : {global, shared}) {
      check(side);
      side.address = side.address + bytes - constant(kBulkUnitBytes);
      check(side);
    }
    Node node = request_node(Code::kBulkRequest, global);
    node.operands = builder_.nodes_of({bytes, shared.address});
    builder_.append(std::move(node));
    builder_.guard = guard;
  }

  void copy(const Place& from) {
    const Place to = place(Space::kShared, operands_[1].value, operands_[1].points_to, from.site);
    const Sum bytes = algebra_.read(operands_[2].value, Type::kU32);
    check(to);

    Node node = request_node(Code::kCopyRequest, from);
    const unsigned width = node.width;
    node.operands = builder_.nodes_of({to.address, algebra_.compare(kGreater, bytes, {})});
    builder_.append(std::move(node));
    for (unsigned offset = 0; offset < width; offset += 4) {
      const Sum left = algebra_.binary(Code::kMaximum, bytes - constant(offset), {});
      const Sum keep = algebra_.binary(Code::kShiftLeft, constant(1), left * 8) - constant(1);
      const Sum word = read(from, from.address + constant(offset), Type::kU32).value;
      write(to, to.address + constant(offset), Type::kU32, algebra_.binary(Code::kAnd, word, keep));
    }
  }

  /// Where this lane's half of a register of the `matrix`th 8x8 matrix lies.
  Sum matrix_element(const Place& at, std::size_t matrix, unsigned half) {
    const Sum lane = builder_.special(Special::kLane);
    Sum row = algebra_.binary(Code::kShiftRight, lane, constant(2));
    Sum column = algebra_.binary(Code::kAnd, lane, constant(3)) * 2 + constant(half);
    if (instruction_.access.transposed) std::swap(row, column);
    const Node start{.code = Code::kShuffle,
                     .operands = builder_.nodes_of({at.address, row + constant(matrix * kMatrixRows)})};
    return builder_.append_value(start, Type::kS64) + column * 2;
  }

  std::vector<Expression> matrix(const Place& at) {
    const bool loads = instruction_.op == Op::kMatrixLoad;
    const std::size_t count = loads ? instruction_.results.size() : operands_.size() - 1;
    const Sum guard = builder_.guard;
    if (count > 0) {
      const Sum names_row = algebra_.compare(kLess, builder_.special(Special::kLane), constant(count * kMatrixRows));
      builder_.guard = algebra_.binary(Code::kAnd, guard, names_row);
    }
    request(at);
    builder_.guard = guard;

    std::vector<Expression> values(loads ? count : 0);
    // A register's two elements are neighbours in memory unless the matrix is transposed.
    const Type piece = instruction_.access.transposed ? Type::kU16 : Type::kU32;
    for (std::size_t index = 0; index < count; ++index) {
      for (unsigned bit = 0; bit < 32; bit += bits_of(piece)) {
        const Sum address = matrix_element(at, index, bit / 16);
        if (loads) {
          values[index].value = values[index].value + read(at, address, piece).value * (1U << bit);
        } else {
          write(at, address, piece, algebra_.binary(Code::kShiftRight, operands_[index + 1].value, constant(bit)));
        }
      }
    }
    return values;
  }

  Sum fixed_point(const Sum& coordinate) {
    static const Instruction scale{.op = Op::kMultiply, .type = Type::kF32};
    static const Instruction floor{
        .op = Op::kConvert, .type = Type::kS32, .from = Type::kF32, .rounding = Rounding::kDown};
    constexpr unsigned kOne = 1U << kTexelFractionBits;
    if (instruction_.from != Type::kF32) return algebra_.read(coordinate, Type::kS32) * kOne;
    const Sum scaled = algebra_.arithmetic(scale, {{coordinate, constant(float_bits(kOne, Type::kF32))}});
    return algebra_.arithmetic(floor, {&scaled, 1});
  }

  /// Where the nearest texel lies in the image's contents, which are in rows.
  Sum texel_address(const Allocation& allocation, const std::vector<Sum>& coordinates) {
    const std::array<std::uint64_t, 3> extents{allocation.image->size.x, allocation.image->size.y,
                                               allocation.image->size.z};
    Sum address = constant(allocation.base);
    std::uint64_t pitch = allocation.image->texel_bytes;
    for (std::size_t axis = 0; axis < coordinates.size(); pitch *= extents.at(axis++)) {
      const Sum whole = algebra_.binary(Code::kShiftRight, coordinates[axis], constant(kTexelFractionBits));
      const Sum clamped =
          algebra_.binary(Code::kMinimum, algebra_.binary(Code::kMaximum, whole, {}), constant(extents.at(axis) - 1));
      address = address + clamped * pitch;
    }
    return address;
  }

  std::vector<Expression> image(const Place& at) {
    std::vector<Sum> coordinates;
    for (std::size_t axis = 1; axis < operands_.size(); ++axis)
      coordinates.push_back(fixed_point(operands_[axis].value));
    if (at.site != kNone) {
      Node node = request_node(Code::kImageRequest, at);
      node.operands = builder_.nodes_of(coordinates);
      request_ = builder_.append(std::move(node));
    }
    const auto opaque = [&] {
      Node node{.code = Code::kOpaque};
      if (request_ != kNone) node.awaits = {request_};
      return builder_.append_value(std::move(node), instruction_.type);
    };
    if (instruction_.op == Op::kImageStore) write(at, at.address, Type::kU8, opaque());

    const Allocation* allocation = at.buffers.only() ? &builder_.kernel.buffer(*at.buffers.only()).allocation : nullptr;
    std::vector<Expression> channels(instruction_.results.size());
    for (unsigned channel = 0; channel < channels.size(); ++channel) {
      if (allocation == nullptr || !allocation->image) {
        channels[channel].value = opaque();
        continue;
      }
      const unsigned texel_bytes = allocation->image->texel_bytes, offset = channel * bytes_of(instruction_.type);
      const Type narrow = texel_bytes == 1 ? Type::kU8 : Type::kU16;
      if (offset >= texel_bytes) break;
      channels[channel] = read(at, texel_address(*allocation, coordinates) + constant(offset),
                               texel_bytes < bytes_of(instruction_.type) ? narrow : instruction_.type);
    }
    return channels;
  }

  Builder& builder_;
  Algebra& algebra_;
  const Instruction& instruction_;
  const std::vector<Expression>& operands_;
  Index request_ = kNone;  ///< What the reads wait for.
};

}  // namespace

std::vector<Expression> translate_access(Builder& builder, const std::vector<Expression>& operands,
                                         GenericSites& generic_sites) {
  return AccessTranslator(builder, operands).translate(generic_sites);
}

}  // namespace warpsim::ir
