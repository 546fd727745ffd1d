#include "sim/analysis/step_sentence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "sim/analysis/operations.hpp"
#include "sim/metrics/unit.hpp"

namespace warpsim::analysis {
namespace {

using Lookups = std::span<const StepLookup>;

std::string who_does_what(const Step& step, const Site& site) {
  std::string_view verb = is_store(site.op) ? "stores" : "loads";
  if (is_atomic(site.op)) verb = "atomically updates";
  if (site.op == Operation::kAsyncCopy) verb = "copies";
  if (site.hints.prefetch) verb = "prefetches";
  const std::string what = site.text.empty() ? fmt::format("{} memory", name_of(site.space)) : '`' + site.text + '`';
  const int lanes = std::popcount(step.mask);
  return fmt::format("Warp {} of block {} {} {}{}", step.warp, step.block, verb, what,
                     step.mask == kAllLanes ? "" : " with " + count_of(lanes, "lane"));
}

/// "4 sectors of a+128", "32 sectors in 32 lines"
std::string extent_of(Lookups lookups) {
  std::map<Address, unsigned> lines;
  // Some caches have tags for less than 128 bytes.
  for (const StepLookup& lookup : lookups) {
    lines[lookup.line / kLineBytes] |= lookup.wanted << lookup.line % kLineBytes / kSectorBytes;
  }
  int sectors = 0;
  for (const auto& [line, wanted] : lines) sectors += std::popcount(wanted);
  const std::string where = lines.size() == 1 ? "of " + lookups[0].label : fmt::format("in {} lines", lines.size());
  return count_of(sectors, "sector") + ' ' + where;
}

/// "hits", "misses (cold)", "hits 1 and misses 3 (2 cold, 1 conflict)"
std::string read_outcome(const MissCauses& causes) {
  if (causes.misses() == 0) return "hits";
  std::vector<std::string> reasons;
  const auto add = [&](std::uint64_t count, std::string_view cause) {
    if (count > 0)
      reasons.push_back(count == causes.misses() ? std::string(cause) : fmt::format("{} {}", count, cause));
  };
  add(causes.cold, "cold");
  add(causes.capacity, "capacity");
  add(causes.conflict, "conflict");
  if (causes.hits == 0) return fmt::format("misses ({})", fmt::join(reasons, ", "));
  return fmt::format("hits {} and misses {} ({})", causes.hits, causes.misses(), fmt::join(reasons, ", "));
}

std::string name_lines(const std::vector<std::string>& labels) {
  return labels.size() > 2 ? fmt::format("{} lines", labels.size()) : fmt::format("{}", fmt::join(labels, " and "));
}

std::string evictions_of(Lookups lookups) {
  std::vector<std::string> labels;
  for (const StepLookup& lookup : lookups) {
    if (!lookup.evicted.empty()) labels.push_back(lookup.evicted);
  }
  return labels.empty() ? "" : ", evicting " + name_lines(labels);
}

bool keeps_any(Lookups lookups) {
  return std::ranges::any_of(lookups, [](const StepLookup& lookup) { return lookup.way.has_value(); });
}

std::string read_story(Lookups in_sm, Lookups in_l2, const StepFacts& facts) {
  std::string story = "it bypasses L1";
  if (!in_sm.empty()) story = facts.sm_cache + ' ' + read_outcome(facts.in_sm) + evictions_of(in_sm);
  if (!in_sm.empty() && facts.in_sm.misses() == 0) return story;
  if (in_l2.empty()) return story + "; it shares another warp's read of L2";
  story += "; L2 " + read_outcome(facts.in_l2) + evictions_of(in_l2);
  if (facts.in_l2.misses() == 0) return story;
  return story + (facts.system ? ", so host memory is read" : ", so DRAM is read");
}

std::string write_story(Lookups in_sm, Lookups in_l2, const StepFacts& facts) {
  const std::string story = keeps_any(in_sm) ? "L1 keeps a copy" + evictions_of(in_sm) : "it passes L1";
  if (in_l2.empty()) return story + "; no packet of its own goes to L2";
  if (facts.system) return story + "; L2 sends it on to host memory" + evictions_of(in_l2);
  return story + (keeps_any(in_l2) ? "; L2 takes the write" + evictions_of(in_l2) : "; L2 sends it on to DRAM");
}

std::string bank_story(Wavefronts wavefronts) {
  const std::string passes = count_of(wavefronts.actual, "wavefront");
  if (wavefronts.actual <= wavefronts.ideal) return "shared memory serves it in " + passes + ", with no bank conflict";
  return fmt::format("lanes collide in a bank, so shared memory needs {} instead of {}", passes, wavefronts.ideal);
}

std::string request_sentence(const Step& step, const Site& site, const StepFacts& facts) {
  const std::string opening = who_does_what(step, site);
  if (site.space == Space::kShared) return fmt::format("{}: {}.", opening, bank_story(facts.wavefronts));
  if (site.hints.prefetch) return opening + ": its whole lines come to L2, and no further.";

  const auto first_in_l2 = std::ranges::find(step.lookups, CacheLevel::kL2, &StepLookup::level);
  const Lookups in_sm(step.lookups.begin(), first_in_l2), in_l2(first_in_l2, step.lookups.end());
  std::string story;
  if (is_atomic(site.op)) {
    story = "it bypasses L1; L2 does the arithmetic in " + count_of(static_cast<double>(in_l2.size()), "pass") +
            evictions_of(in_l2);
  } else {
    story = is_store(site.op) ? write_story(in_sm, in_l2, facts) : read_story(in_sm, in_l2, facts);
  }
  if (step.lookups.empty()) return fmt::format("{}: {}.", opening, story);
  return fmt::format("{}, {}: {}.", opening, extent_of(in_sm.empty() ? in_l2 : in_sm), story);
}

}  // namespace

std::string step_sentence(const Step& step, const Site& site, const StepFacts& facts) {
  const std::string sentence = request_sentence(step, site, facts);
  return step.freed.empty() ? sentence
                            : fmt::format("{} L1 is full, and gives up {}.", sentence, name_lines(step.freed));
}

}  // namespace warpsim::analysis
