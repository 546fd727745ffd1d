// The names by which formulas read a simulation.
//
// `global.load.sectors` is the `sectors` field of Traffic, summed over the sites that are both `global` and `load`.
// Any number of site kinds may stand before the field; `all.sectors` takes every site. Names that begin with
// `launch.`, `gpu.`, `background.` or `time.` are single facts.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/engine/result.hpp"

namespace warpsim {

struct Profile;

/// The least certain thing that a value depends on.
enum class Basis : std::uint8_t {
  kAddresses,     ///< The launch and its addresses alone: exact.
  kInstructions,  ///< The count of all instructions, which only machine code gives exactly.
  kCaches,        ///< The order of requests and the model of the caches.
  kTime,          ///< The duration.
};

/// The sum over all sites of the same kinds and width. A launch has few of these, however many sites it has.
struct SiteClass {
  std::uint32_t kinds = 0;
  unsigned width = 0;
  Traffic traffic;
  std::uint64_t tag_requests = 0, tag_wavefronts = 0;  ///< See the counters of those names.
};

/// `lines_per_cycle` is that of the GPU's L1.
SiteClass classify(const Launch& launch, const SiteTraffic& entry, unsigned lines_per_cycle = 1);
std::vector<SiteClass> classify(const KernelResult& result, unsigned lines_per_cycle = 1);

class Counter {
 public:
  /// Nothing if the name is not a counter's.
  static std::optional<Counter> named(std::string_view name);

  [[nodiscard]] Basis basis() const;
  [[nodiscard]] double value(const Profile& profile) const;
  /// The part of value() that comes from one class of sites; 0 for a single fact.
  [[nodiscard]] double share_of(const SiteClass& sites) const;

 private:
  struct Field;
  struct Fact;
  static const std::vector<Field>& fields();
  static const std::vector<Fact>& facts();

  std::uint32_t kinds_ = 0;
  const Field* field_ = nullptr;
  const Fact* fact_ = nullptr;

  friend struct CounterGlossary;
};

/// The words that counters are made of, for `explain` and the reference.
struct CounterGlossary {
  struct Term {
    std::string_view word, meaning;
  };

  CounterGlossary();
  std::vector<Term> kinds, fields, facts;
};

}  // namespace warpsim
