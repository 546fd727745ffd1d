#include "sim/analysis/rewrite.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "sim/analysis/wrapped_workload.hpp"

namespace warpsim::analysis {
namespace {

class RewrittenStream : public WrappedStream {
 public:
  /// `sites` are those of the edited launch.
  RewrittenStream(std::unique_ptr<BlockStream> inner, const Rewrite& rewrite, const std::vector<Site>& sites,
                  unsigned warps)
      : WrappedStream(std::move(inner)), rewrite_(rewrite), sites_(sites), edited_(sites.size()), epilogues_(warps) {
    for (const std::uint32_t site : rewrite.sites) edited_[site] = static_cast<bool>(rewrite.edit_access);
  }

  void start(std::uint64_t block) override {
    std::ranges::fill(epilogues_, std::nullopt);
    inner().start(block);
  }

  void advance(unsigned warp, Burst& burst) override {
    if (epilogues_[warp]) return finish(*epilogues_[warp], burst);
    original_.clear();
    inner().advance(warp, original_);
    std::uint32_t dropped = 0;
    for (unsigned index = 0; index < original_.requests().size(); ++index) {
      burst.instructions = original_.issued_after(index) - std::min(dropped, original_.issued_after(index));
      const Request& request = original_.requests()[index];
      if (!edited_[request.site] || request.mask == 0) {
        burst.add(request);
      } else if (!add_edited(request, warp, burst)) {
        ++dropped;
      }
    }
    burst.instructions = original_.instructions - std::min(dropped, original_.instructions);
    burst.stop = original_.stop;
    burst.barrier = original_.barrier;
    if (burst.stop == Stop::kExit && rewrite_.epilogue) {
      epilogues_[warp] = rewrite_.epilogue(warp);
      burst.stop = Stop::kBarrier;
      burst.barrier = {};
    }
  }

 private:
  bool add_edited(const Request& request, unsigned warp, Burst& burst) const {
    Access access{.warp = warp, .site = request.site, .mask = request.mask, .extra_mask = request.extra_mask};
    access.addresses = request.addresses();
    if (request.extra != nullptr) access.extra[0] = *request.extra;
    if (!rewrite_.edit_access(access)) return false;

    Lanes* const rows = burst.allocate_lanes(3);
    rows[0] = access.addresses;
    Request edited{.site = access.site, .mask = access.mask, .base = access.first(), .lanes = rows};
    if (request.extra != nullptr || sites_[access.site].space == Space::kTexture) {
      std::ranges::copy(access.extra, rows + 1);
      edited.extra = rows + 1;
      edited.extra_mask = access.extra_mask;
    }
    burst.add(edited);
    return true;
  }

  static void finish(std::vector<Request>& left, Burst& burst) {
    for (; !left.empty() && !burst.full(); left.pop_back()) {
      ++burst.instructions;
      burst.add(left.back());
    }
    burst.stop = left.empty() ? Stop::kExit : Stop::kFull;
  }

  const Rewrite& rewrite_;
  const std::vector<Site>& sites_;
  std::vector<bool> edited_;
  std::vector<std::optional<std::vector<Request>>> epilogues_;  ///< By warp, once it has reached its own.
  Burst original_;
};

}  // namespace

std::unique_ptr<Workload> rewritten(const Workload& workload, const Rewrite& rewrite) {
  Launch launch = workload.launch();
  if (rewrite.edit_launch) rewrite.edit_launch(launch);
  auto wrap = [&rewrite, sites = launch.sites, warps = launch.warps_per_block()](std::unique_ptr<BlockStream> stream,
                                                                                 bool /*communicates*/) {
    return std::make_unique<RewrittenStream>(std::move(stream), rewrite, sites, warps);
  };
  return std::make_unique<WrappedWorkload>(workload, std::move(launch), std::move(wrap));
}

}  // namespace warpsim::analysis
