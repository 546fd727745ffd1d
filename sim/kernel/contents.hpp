// What a buffer holds when the kernel starts. It is a recipe: no byte exists until a load needs it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/ir.hpp"

namespace warpsim::ir {

/// Cheap to copy, and safe to read from several threads. Past its size it reads as zeros.
class Contents {
 public:
  /// Zeros that stand in for data that nobody supplied. Sites that depend on them are marked Site::placeholder.
  Contents() = default;
  /// Zeros that are meant, as in a `__device__` variable.
  static Contents zeros();
  static Contents bytes(std::vector<std::uint8_t> bytes);
  /// 0, 1, 2... as `type`.
  static Contents iota(Type type, std::uint64_t count);
  /// Uniform over [low, high] for an integer type and [low, high) for a float; the same for a seed on every machine.
  static Contents random(Type type, std::uint64_t count, double low, double high, std::uint64_t seed);
  /// A raw file, or the data of a NumPy file (told by its content), whose elements are converted to `as` if that is
  /// given. Throws InputError if it cannot be read.
  static Contents file(const std::string& path, std::optional<Type> as = {});

  [[nodiscard]] bool placeholder() const { return placeholder_; }
  /// In bytes; 0 for zeros.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  void read(std::uint64_t offset, std::span<std::uint8_t> out) const;
  /// Replaces each offset, a multiple of `bytes` (1, 2, 4 or 8), by the bytes there.
  void gather(std::span<std::uint64_t> offsets, unsigned bytes) const;

 private:
  /// Replaces indices by the bits of those elements. It must bear any index.
  using Maker = std::function<void(std::span<std::uint64_t> indices)>;
  Contents(std::uint64_t size, unsigned element_bytes, Maker maker);
  template <class Element>
  static Contents made_of(Type type, std::uint64_t count, const Element& element);
  static Contents stored(std::shared_ptr<const void> owner, std::string_view bytes);

  std::uint64_t size_ = 0;
  unsigned element_bytes_ = 8;
  Maker maker_;
  bool placeholder_ = true;
};

/// From PTX's, C's or NumPy's name: `u32`, `unsigned`, `uint32`, `half`.
std::optional<Type> parse_type(std::string_view name);

}  // namespace warpsim::ir
