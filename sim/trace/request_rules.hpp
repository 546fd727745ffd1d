// What the engine expects of each site's requests, for readers to enforce.
#pragma once

#include <map>
#include <vector>

#include "sim/core/launch.hpp"
#include "sim/core/request.hpp"

namespace warpsim::trace {

/// The size of the shared and local windows of the generic address space, and so the limit of their offsets.
inline constexpr Address kWindowSize = 16 * kMiB;

/// The bits that may be set in an address of this space and width.
constexpr Address address_bits(Space space, unsigned width) {
  const Address limit = space == Space::kShared || space == Space::kLocal ? kWindowSize : kGlobalAddressLimit;
  return (limit - 1) & ~Address{width - 1};
}

constexpr bool has_coordinates(Space space) { return space == Space::kTexture || space == Space::kSurface; }

/// Whether no active lane's address has other bits set.
bool fits(const Request& request, Address bits);
/// Clears the other bits. The request then points into `storage`.
void clip(Request& request, Address bits, Lanes& storage);

/// The dimensions of a launch's images, by their base.
class ImageDimensions {
 public:
  explicit ImageDimensions(const Launch& launch);

  /// How many rows Request::extra has: 1 for a copy, one for each dimension of an image, and 0 for other requests or
  /// if `base` is no image's.
  [[nodiscard]] unsigned extra_rows(const Site& site, Address base) const;

 private:
  std::map<Address, unsigned> dimensions_;
};

}  // namespace warpsim::trace
