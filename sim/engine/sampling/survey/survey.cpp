#include "sim/engine/sampling/survey/survey.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <deque>
#include <memory>
#include <unordered_map>
#include <utility>

#include "sim/engine/sampling/census/grid_counters.hpp"
#include "sim/engine/sampling/census/warp_turns.hpp"
#include "sim/engine/sampling/numbers/work.hpp"

namespace warpsim::sampling {
namespace {

/// Making a request costs far less than simulating it, and looking a line up among millions costs more.
constexpr double kWorkPerRequest = 0.25, kWorkPerLine = 3;

/// A line's address, with a bit for each sector that is read in place of its zeros.
using LineRead = Address;
constexpr Address line_of(LineRead read) { return read / kLineBytes * kLineBytes; }

/// Joins it to the last of the `lines`, if that is the same.
void append(std::vector<LineRead>& lines, LineRead read) {
  if (!lines.empty() && line_of(lines.back()) == line_of(read)) {
    lines.back() |= read;
  } else {
    lines.push_back(read);
  }
}

struct BlockLines {
  std::vector<LineRead> lines;  ///< In order, each once.
  double work = 0;
};

class BlockReader final : private LoopGuide {
 public:
  BlockReader(const Launch& launch, const std::vector<bool>& loops, const std::vector<bool>& sites, Replay& replay,
              unsigned number)
      : warps_(launch.warps_per_block()), loops_(loops), sites_(sites), stream_(replay.open_guided(number, *this)) {}

  void read(std::uint64_t block, BlockLines& found) {
    unsorted_.clear();
    std::size_t requests = 0;
    stream_->start(block);
    take_turns(warps_, [&](unsigned warp) {
      burst_.clear();
      stream_->advance(warp, burst_);
      requests += burst_.requests().size();
      for (const Request& request : burst_.requests()) {
        if (sites_[request.site]) note(request);
      }
      return burst_.stop;
    });
    std::ranges::sort(unsorted_);
    found.lines.clear();
    for (const LineRead read : unsorted_) append(found.lines, read);
    found.work = kWorkPerWarp * warps_ + kWorkPerRequest * real(requests + unsorted_.size()) +
                 kWorkPerLine * real(found.lines.size());
  }

 private:
  [[nodiscard]] bool guides(unsigned loop) const override { return loops_[loop]; }
  Leap next_leap(const LoopPosition& position, Burst& /*burst*/) override {
    const std::uint64_t run = std::min<std::uint64_t>(position.left, 1);
    return {.skip = position.left - run, .run = run};
  }

  void note(const Request& request) {
    // Lanes that lie closer together than a sector cannot pass over one.
    constexpr LaneMask kEveryEighth = 0x81010101;
    const bool is_dense = request.lanes == nullptr && request.mask == kAllLanes && std::abs(request.stride) <= 4;
    for_each_bit(is_dense ? kEveryEighth : request.mask, [&](unsigned lane) {
      const Address address = request.address(lane);
      append(unsorted_, line_of(address) | 1U << (address % kLineBytes / kSectorBytes));
    });
  }

  Burst burst_;
  unsigned warps_;
  const std::vector<bool>& loops_;
  const std::vector<bool>& sites_;
  std::unique_ptr<BlockStream> stream_;
  std::vector<LineRead> unsorted_;
};

/// Takes the waves in the grid's order.
class SurveyBook {
 public:
  explicit SurveyBook(const Launch& launch) : arrays_(launch.allocations) { survey_.arrays.resize(arrays_.size()); }

  void add_wave(const std::vector<BlockLines>& blocks) {
    in_wave_.assign(arrays_.size(), {});
    for (const BlockLines& block : blocks) add_block(block.lines);
    for (std::size_t index = 0; index < arrays_.size(); ++index) {
      ArrayRead& array = survey_.arrays[index];
      array.lines.include(in_wave_[index]);
      array.widest_wave = std::max(array.widest_wave, sectors_among(in_wave_[index]));
    }
  }

  Survey take() { return std::move(survey_); }

 private:
  struct Line {
    std::uint32_t last_reader = LinesRead::kNoBlock, sectors = 0;
  };

  void add_block(const std::vector<LineRead>& lines) {
    const auto block = static_cast<std::uint32_t>(survey_.blocks.size());
    std::vector<LinesRead>& reads = survey_.blocks.emplace_back();
    for (const LineRead read : lines) {
      if (!find_array(line_of(read))) continue;
      in_wave_[array_].include(line_of(read));
      Line& line = lines_[line_of(read)];
      const auto sectors = static_cast<std::uint32_t>(read % kLineBytes);
      survey_.arrays[array_].sectors += std::popcount(sectors & ~line.sectors);
      if (reads.empty() || reads.back().array != array_ || reads.back().last_reader != line.last_reader)
        reads.push_back({array_, line.last_reader});
      ++reads.back().lines;
      line = {block, line.sectors | sectors};
    }
  }

  bool find_array(Address line) {
    const auto holds = [&](const Allocation& array) {
      return array.space == Space::kGlobal && line + kLineBytes > array.base && line < array.base + array.bytes;
    };
    if (holds(arrays_[array_])) return true;
    const auto found = std::ranges::find_if(arrays_, holds);
    if (found != arrays_.end()) array_ = static_cast<std::uint32_t>(found - arrays_.begin());
    return found != arrays_.end();
  }

  const std::vector<Allocation>& arrays_;
  std::uint32_t array_ = 0;  ///< That held the latest line.
  std::unordered_map<Address, Line> lines_;
  std::vector<Span<Address>> in_wave_;  ///< By allocation.
  Survey survey_;
};

/// By halving the blocks from `first` on. If addresses do not rise through the grid, it may find a later one, or none.
std::optional<Onward> find_onward(BlockReader& reader, Address highest, Address end, std::uint64_t first,
                                  std::uint64_t blocks) {
  std::optional<Onward> onward;
  BlockLines found;
  for (std::uint64_t last = blocks; first < last;) {
    const std::uint64_t block = first + (last - first) / 2;
    reader.read(block, found);
    const auto above = std::ranges::lower_bound(found.lines, highest + kLineBytes);
    if (above != found.lines.end() && line_of(*above) < end) {
      onward = {last = block, line_of(*above)};
    } else {
      first = block + 1;
    }
  }
  return onward;
}

}  // namespace

Survey take_survey(const Workload& workload, const Census& census, const std::vector<bool>& loops,
                   const std::vector<bool>& arrays, double work, ThreadTeam& team) {
  const Launch& launch = workload.launch();
  std::vector<bool> sites(launch.sites.size());
  for (const SiteTraffic& entry : census.result.sites) {
    if (entry.allocation && arrays[*entry.allocation]) sites[entry.site] = true;
  }
  const std::unique_ptr<Replay> replay = workload.replay();
  std::deque<BlockReader> readers;
  for (unsigned number = 0; number < GridCounters::kCounters; ++number)
    readers.emplace_back(launch, loops, sites, *replay, number);

  SurveyBook book(launch);
  std::vector<BlockLines> wave;
  for (std::uint64_t first = 0; first < launch.grid.count() && work > 0; first += wave.size()) {
    wave.resize(std::min(census.wave, launch.grid.count() - first));
    GridCounters{.team = team}.share(
        wave.size(), [&](unsigned reader, std::uint64_t nth) { readers[reader].read(first + nth, wave[nth]); });
    book.add_wave(wave);
    for (const BlockLines& block : wave) work -= block.work;
  }
  Survey survey = book.take();
  for (std::size_t index = 0; index < survey.arrays.size(); ++index) {
    ArrayRead& array = survey.arrays[index];
    const Address end = launch.allocations[index].base + launch.allocations[index].bytes;
    if (!array.lines.empty())
      array.onward = find_onward(readers.front(), array.lines.high, end, survey.blocks.size(), launch.grid.count());
  }
  return survey;
}

}  // namespace warpsim::sampling
