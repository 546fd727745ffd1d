#include "sim/kernel/contents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <memory>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/kernel/arithmetic.hpp"
#include "sim/kernel/array_file.hpp"

namespace warpsim::ir {
namespace {

static_assert(std::endian::native == std::endian::little, "values are copied as the GPU lays them out");

/// As a C cast.
Instruction conversion(Type from, Type to) {
  const bool truncates = is_float(from) && !is_float(to);
  return {.op = Op::kConvert, .type = to, .from = from, .rounding = truncates ? Rounding::kZero : Rounding::kNearest};
}

}  // namespace

Contents::Contents(std::uint64_t size, unsigned element_bytes, Maker maker)
    : size_(size), element_bytes_(element_bytes), maker_(std::move(maker)), placeholder_(false) {}

template <class Element>
Contents Contents::made_of(Type type, std::uint64_t count, const Element& element) {
  if (count > std::uint64_t{1} << 48) throw InputError(fmt::format("{} elements are more than any GPU holds", count));
  return {count * bytes_of(type), bytes_of(type), [count, element](std::span<std::uint64_t> indices) {
            for (std::uint64_t& index : indices) index = index < count ? element(index) : 0;
          }};
}

Contents Contents::stored(std::shared_ptr<const void> owner, std::string_view bytes) {
  Contents contents =
      made_of(Type::kU64, divide_up(bytes.size(), 8), [owner = std::move(owner), bytes](std::uint64_t index) {
        std::uint64_t bits = 0;
        if (8 * index + 8 <= bytes.size()) {
          std::memcpy(&bits, &bytes[8 * index], 8);
        } else {
          std::memcpy(&bits, &bytes[8 * index], bytes.size() % 8);
        }
        return bits;
      });
  contents.size_ = bytes.size();
  return contents;
}

Contents Contents::zeros() { return stored(nullptr, {}); }

Contents Contents::bytes(std::vector<std::uint8_t> bytes) {
  const auto shared = std::make_shared<const std::vector<std::uint8_t>>(std::move(bytes));
  return stored(shared, {reinterpret_cast<const char*>(shared->data()), shared->size()});
}

Contents Contents::iota(Type type, std::uint64_t count) {
  return made_of(type, count, [type](std::uint64_t index) {
    return is_float(type) ? float_bits(static_cast<double>(index), type) : index;
  });
}

Contents Contents::random(Type type, std::uint64_t count, double low, double high, std::uint64_t seed) {
  if (!(low <= high)) throw InputError(fmt::format("the random range {}..{} is empty", low, high));
  const auto draw = [start = scramble(seed)](std::uint64_t index) { return scramble(start + index * kGoldenRatio); };
  if (is_float(type)) {
    return made_of(type, count, [=](std::uint64_t index) {
      const double unit = static_cast<double>(draw(index) >> 11) * 0x1p-53;
      return float_bits(low + unit * (high - low), type, Rounding::kDown);
    });
  }
  const auto whole = [&](double value) {
    return evaluate(conversion(Type::kF64, type), std::bit_cast<std::uint64_t>(value));
  };
  const std::uint64_t first = whole(low), span = whole(high) - first + 1;
  return made_of(type, count,
                 [=](std::uint64_t index) { return span == 0 ? draw(index) : first + draw(index) % span; });
}

Contents Contents::file(const std::string& path, std::optional<Type> as) {
  const auto file = std::make_shared<const ArrayFile>(path);
  if (!as || !file->type() || as == file->type()) return stored(file, file->data());
  const unsigned size = bytes_of(*file->type());
  return made_of(*as, file->data().size() / size,
                 [file, size, cast = conversion(*file->type(), *as)](std::uint64_t index) {
                   std::uint64_t bits = 0;
                   std::memcpy(&bits, file->data().data() + index * size, size);
                   return evaluate(cast, bits);
                 });
}

void Contents::read(std::uint64_t offset, std::span<std::uint8_t> out) const {
  for (std::uint8_t& byte : out) {
    std::uint64_t bits = offset++;
    gather({&bits, 1}, 1);
    byte = static_cast<std::uint8_t>(bits);
  }
}

void Contents::gather(std::span<std::uint64_t> offsets, unsigned bytes) const {
  if (size_ == 0) return std::fill(offsets.begin(), offsets.end(), 0);
  const unsigned piece = std::min(bytes, element_bytes_),
                 shift = static_cast<unsigned>(std::countr_zero(element_bytes_));
  const std::uint64_t piece_bits = ~std::uint64_t{0} >> (64 - 8 * piece);
  for (std::size_t first = 0; first < offsets.size(); first += kWarpSize) {
    const std::span<std::uint64_t> part =
        offsets.subspan(first, std::min<std::size_t>(kWarpSize, offsets.size() - first));
    Lanes starts, elements;
    for (std::size_t at = 0; at < part.size(); ++at) starts[at] = std::exchange(part[at], 0);
    for (unsigned done = 0; done < bytes; done += piece) {
      for (std::size_t at = 0; at < part.size(); ++at) elements[at] = (starts[at] + done) >> shift;
      maker_(std::span(elements).first(part.size()));
      for (std::size_t at = 0; at < part.size(); ++at) {
        part[at] |= (elements[at] >> 8 * (starts[at] & (element_bytes_ - 1)) & piece_bits) << 8 * done;
      }
    }
  }
}

std::optional<Type> parse_type(std::string_view name) {
  constexpr std::array<std::pair<Type, std::string_view>, 12> kNames{{
      {Type::kU8, "u8,b8,uint8,uint8_t,uchar,unsigned char,bool"},
      {Type::kS8, "s8,i8,int8,int8_t,char"},
      {Type::kU16, "u16,b16,uint16,uint16_t,ushort,unsigned short"},
      {Type::kS16, "s16,i16,int16,int16_t,short"},
      {Type::kU32, "u32,b32,uint32,uint32_t,uint,unsigned,unsigned int"},
      {Type::kS32, "s32,i32,int32,int32_t,int"},
      {Type::kU64, "u64,b64,uint64,uint64_t,ulong,size_t,unsigned long,unsigned long long"},
      {Type::kS64, "s64,i64,int64,int64_t,long,long long"},
      {Type::kF16, "f16,fp16,float16,half"},
      {Type::kBF16, "bf16,bfloat16"},
      {Type::kF32, "f32,fp32,float32,float"},
      {Type::kF64, "f64,fp64,float64,double"},
  }};
  const std::string wanted = lower_case(trim(name));
  for (const auto& [type, names] : kNames) {
    const std::vector<std::string_view> spellings = split(names, ',');
    if (std::ranges::find(spellings, wanted) != spellings.end()) return type;
  }
  return std::nullopt;
}

}  // namespace warpsim::ir
