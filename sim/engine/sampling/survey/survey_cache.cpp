#include "sim/engine/sampling/survey/survey_cache.hpp"

#include <algorithm>
#include <span>

namespace warpsim::sampling {
namespace {

/// The sectors that each block was the last to use, as a Fenwick tree.
class LastUses {
 public:
  explicit LastUses(std::size_t blocks) : tree_(blocks + 1) {}

  void add(std::size_t block, double sectors) {
    total_ += sectors;
    for (std::size_t at = block + 1; at < tree_.size(); at += at & -at) tree_[at] += sectors;
  }

  /// Of this block and all later ones.
  [[nodiscard]] double since(std::size_t block) const {
    double sectors = total_;
    for (std::size_t at = std::min(block, tree_.size() - 1); at > 0; at -= at & -at) sectors -= tree_[at];
    return sectors;
  }

 private:
  std::vector<double> tree_;
  double total_ = 0;
};

}  // namespace

SurveyCache::SurveyCache(const Survey& survey, const SurveyScale& scale, double sectors, std::uint64_t free_blocks,
                         std::uint64_t wave)
    : arrays_(scale.for_line.size()), fetched_(arrays_ * (survey.blocks.size() + 1)), fetches_again_(arrays_) {
  LastUses uses(survey.blocks.size());
  for (std::size_t block = 0; block < survey.blocks.size(); ++block) {
    const std::span so_far = std::span(fetched_).subspan((block + 1) * arrays_, arrays_);
    std::ranges::copy(std::span(fetched_).subspan(block * arrays_, arrays_), so_far.begin());
    for (const LinesRead& read : survey.blocks[block]) {
      const double data = read.lines * scale.for_line[read.array];
      const bool are_lost = !read.are_new() && uses.since(read.last_reader + free_blocks) > sectors;
      if (read.are_new() || are_lost) so_far[read.array] += data;
      if (are_lost) fetches_again_[read.array] = true;
      if (!read.are_new()) uses.add(read.last_reader, -data);
      uses.add(block, data);
    }
    uses.add(block, scale.for_block);
    used_by_wave_ = std::max(used_by_wave_, uses.since(block + 1 - std::min(block + 1, wave)));
  }
  used_by_all_ = uses.since(0);
}

}  // namespace warpsim::sampling
