// A request on its way through an SM.
#pragma once

#include "sim/engine/context.hpp"

namespace warpsim {

/// The warp that issues a request.
struct Issuer {
  std::uint64_t block = 0;
  Cycle arrival = 0;      ///< When all of its loads so far are back.
  std::uint8_t warp = 0;  ///< In its block.
  std::uint8_t slot = 0;  ///< In the SM.
  /// How much later than in another SM this turn might really come. It only decides which reads merge.
  std::uint16_t skew = 0;
  std::uint16_t favour = 0;       ///< CrossbarPort::favour_of() its slot.
  std::uint16_t start_delay = 0;  ///< After its block.
};

struct Flight {
  const Channel& channel;
  Worker& worker;
  Issuer& issuer;
  Cycle now = 0;

  /// For a call that is not inlined, so that this one can stay in registers.
  [[nodiscard]] Flight copy() const { return {channel, worker, issuer, now}; }
};

/// Local and constant memory are placed above every global address.
inline constexpr Address kLocalBase = Address{1} << 48, kConstantBase = Address{1} << 50;

}  // namespace warpsim
