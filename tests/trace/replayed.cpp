#include "tests/trace/replayed.hpp"

#include <fmt/core.h>

#include <bit>
#include <functional>

#include "sim/core/error.hpp"
#include "sim/core/output_file.hpp"
#include "sim/trace/request_rules.hpp"

namespace warpsim::test {
namespace {

using BurstVisitor = std::function<void(const Burst&)>;

void visit_warp(BlockStream& stream, unsigned warp, const BurstVisitor& visit) {
  const auto burst = std::make_unique<Burst>();
  do {
    burst->clear();
    stream.advance(warp, *burst);
    visit(*burst);
  } while (burst->stop != Stop::kExit);
}

void visit_one_warp(const Workload& workload, std::uint64_t block, unsigned warp, const BurstVisitor& visit) {
  const std::unique_ptr<Replay> replay = workload.replay();
  const std::unique_ptr<BlockStream> stream = replay->open(0);
  stream->start(block);
  visit_warp(*stream, warp, visit);
}

void visit_all_warps(const Workload& workload, const BurstVisitor& visit) {
  const std::unique_ptr<Replay> replay = workload.replay();
  const std::unique_ptr<BlockStream> stream = replay->open(0);
  for (std::uint64_t block = 0; block < workload.launch().grid.count(); ++block) {
    stream->start(block);
    for (unsigned warp = 0; warp < workload.launch().warps_per_block(); ++warp) visit_warp(*stream, warp, visit);
  }
}

std::string show_lanes(const Request& request) {
  const Address step = request.address(1) - request.address(0);
  bool even = request.mask == kAllLanes;
  for (unsigned lane = 1; even && lane < kWarpSize; ++lane)
    even = request.address(lane) - request.address(lane - 1) == step;
  if (even) return fmt::format(" {:#x}{:+}", request.address(0), static_cast<std::int64_t>(step));
  std::string text;
  for (unsigned lane = 0; lane < static_cast<unsigned>(std::bit_width(request.mask)); ++lane) {
    text += (request.mask >> lane & 1) != 0 ? fmt::format(" {:#x}", request.address(lane)) : " -";
  }
  return text;
}

std::string show_request(const Launch& launch, const Request& request) {
  const Site& site = launch.sites.at(request.site);
  std::string text =
      fmt::format("{} {} {}{}{}:{}", name_of(site.op), name_of(site.space), site.width,
                  site.cache == CacheOperator::kDefault ? "" : " ", name_of(site.cache), show_lanes(request));
  const bool copy = site.op == Operation::kAsyncCopy;
  for (unsigned row = 0; row < trace::ImageDimensions(launch).extra_rows(site, request.base); ++row) {
    text += (copy ? " to" : " at") +
            show_lanes({.mask = copy ? request.extra_mask : request.mask, .lanes = &request.extra[row]});
  }
  return text;
}

std::string show_launch(const Launch& launch) {
  const auto shape = [](Dim3 size) { return fmt::format("{},{},{}", size.x, size.y, size.z); };
  std::string text = fmt::format("{} {} {} {} {} {} {}\n", launch.name, shape(launch.grid), shape(launch.block),
                                 launch.registers, launch.shared_bytes, launch.local_bytes, launch.gpu);
  for (const Site& site : launch.sites) {
    text +=
        fmt::format("{} {} {} {} {}:{} {} {} {} {} {}\n", name_of(site.space), name_of(site.op), name_of(site.cache),
                    site.width, site.file, site.line, site.text, site.pc, site.spill, site.placeholder, site.warpgroup);
  }
  for (const Allocation& array : launch.allocations) {
    text += fmt::format("{} {} {} {} {}\n", array.name, name_of(array.space), array.base, array.bytes, array.system);
    if (const auto& image = array.image) {
      text +=
          fmt::format("{} {} {} {}\n", image->dimensions, shape(image->size), image->texel_bytes, image->linear_filter);
    }
  }
  for (const unsigned sm : launch.block_sms) text += fmt::format("SM {}\n", sm);
  for (const auto& [file, source] : launch.sources) text += fmt::format("{}: {}\n", file, source);
  for (const std::string& note : launch.notes) text += note + '\n';
  return text;
}

}  // namespace

std::string TraceFolder::put(const std::string& name, const std::string& content) const {
  write_file(path(name), content);
  return path(name);
}

Workloads read_all(const std::string& path, const TraceOptions& options) {
  const std::unique_ptr<WorkloadSource> source = open_trace(path, options);
  Workloads workloads;
  while (std::unique_ptr<Workload> workload = source->next()) workloads.push_back(std::move(workload));
  return workloads;
}

Workloads launches_in(const std::string& content, const TraceOptions& options) {
  static const TraceFolder folder;
  return read_all(folder.put("t", content), options);
}

std::unique_ptr<Workload> launch_in(const std::string& content) {
  Workloads workloads = launches_in(content, {.threads = 1});
  EXPECT_EQ(workloads.size(), 1);
  return std::move(workloads.at(0));
}

std::string error_in(const std::string& content, const TraceOptions& options) {
  try {
    for (const auto& workload : launches_in(content, options)) run_warp_by_warp(*workload);
    return {};
  } catch (const InputError& error) {
    const std::string text = error.what();
    return text.substr(text.rfind('/', text.find(": error")) + 1);
  }
}

Lines steps_of(const Workload& workload, std::uint64_t block, unsigned warp) {
  Lines steps;
  visit_one_warp(workload, block, warp, [&](const Burst& burst) {
    for (const Request& request : burst.requests()) steps.push_back(show_request(workload.launch(), request));
    if (burst.stop == Stop::kWait) steps.emplace_back("wait");
    if (burst.stop == Stop::kBarrier) steps.emplace_back("barrier");
  });
  return steps;
}

std::uint64_t instructions_of(const Workload& workload, std::uint64_t block, unsigned warp) {
  std::uint64_t instructions = 0;
  visit_one_warp(workload, block, warp, [&](const Burst& burst) { instructions += burst.instructions; });
  return instructions;
}

std::string everything_in(const Workload& workload) {
  std::string text = show_launch(workload.launch());
  visit_all_warps(workload, [&](const Burst& burst) {
    for (unsigned index = 0; index < burst.requests().size(); ++index) {
      const Request& request = burst.requests()[index];
      text +=
          fmt::format("{} @{} {}\n", burst.issued_after(index), request.site, show_request(workload.launch(), request));
    }
    text += fmt::format("{} stop {}\n", burst.instructions, static_cast<int>(burst.stop));
    if (burst.stop != Stop::kBarrier) return;
    text += fmt::format("{} {} {}\n", burst.barrier.id, burst.barrier.warps, burst.barrier.arrive_only);
  });
  return text;
}

void run_warp_by_warp(const Workload& workload) {
  visit_all_warps(workload, [](const Burst& /*burst*/) {});
}

}  // namespace warpsim::test
