#include "sim/trace/record/unseen.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <memory>

#include "sim/core/quantity.hpp"
#include "sim/memory/lane_groups.hpp"
#include "sim/trace/events.hpp"

namespace warpsim::record {
namespace {

struct RequestKind {
  const char* counter;
  const char* what;
  const char* why_unseen;
  bool (*includes)(const Site&);
  bool in_sectors = false;
};

template <Space InSpace, Operation... Ops>
bool is_one_of(const Site& site) {
  return site.space == InSpace && !site.bulk() && ((site.op == Ops) || ...);
}

template <Operation Op>
bool is_bulk(const Site& site) {
  return site.bulk() && site.op == Op;
}

bool is_never_traced(const Site& /*site*/) { return false; }

constexpr const char* kRunsDiffer = "the kernel may spin, launch others, or differ from run to run";
constexpr const char* kSpills = "register spills have no patch point";
constexpr const char* kNoPatchPoint = "they have no patch point";
constexpr const char* kTensorMaps = "those through a tensor map have no patch point";
constexpr const char* kIdle = "it also counts instructions that call no patch, such as those with no active lane";

constexpr std::array<RequestKind, 13> kRequestKinds = {{
    {"l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", "global loads", kRunsDiffer,
     is_one_of<Space::kGlobal, Operation::kLoad, Operation::kAsyncCopy>},
    {"l1tex__t_requests_pipe_lsu_mem_global_op_st.sum", "global stores", kRunsDiffer,
     is_one_of<Space::kGlobal, Operation::kStore>},
    {"l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum", "global atomics", kRunsDiffer,
     is_one_of<Space::kGlobal, Operation::kAtomic>},
    {"l1tex__t_requests_pipe_lsu_mem_global_op_red.sum", "global reductions", kRunsDiffer,
     is_one_of<Space::kGlobal, Operation::kReduction>},
    {"l1tex__t_requests_pipe_lsu_mem_local_op_ld.sum", "local loads", kSpills,
     is_one_of<Space::kLocal, Operation::kLoad>},
    {"l1tex__t_requests_pipe_lsu_mem_local_op_st.sum", "local stores", kSpills,
     is_one_of<Space::kLocal, Operation::kStore>},
    {"smsp__inst_executed_op_shared_ld.sum", "shared loads", kIdle, is_one_of<Space::kShared, Operation::kLoad>},
    {"smsp__inst_executed_op_shared_st.sum", "shared stores", kIdle, is_one_of<Space::kShared, Operation::kStore>},
    {"l1tex__t_requests_pipe_tex_mem_texture.sum", "texture requests", kNoPatchPoint, is_never_traced},
    {"l1tex__t_requests_pipe_tex_mem_surface.sum", "surface requests", kNoPatchPoint, is_never_traced},
    {"l1tex__m_xbar2l1tex_read_sectors_mem_global_op_tma_ld.sum", "sectors read by bulk copies", kTensorMaps,
     is_bulk<Operation::kLoad>, true},
    {"l1tex__m_l1tex2xbar_write_sectors_mem_global_op_tma_st.sum", "sectors written by bulk copies", kTensorMaps,
     is_bulk<Operation::kStore>, true},
    {"l1tex__m_l1tex2xbar_write_sectors_mem_global_op_tma_red.sum", "sectors of bulk reductions", kTensorMaps,
     is_bulk<Operation::kReduction>, true},
}};

unsigned bulk_sectors(const Request& request) {
  Footprint rows;
  add_by_groups(rows, LaneGroups::kByWidth, request.addresses(), request.mask, kBulkUnitBytes);
  return rows.sectors();
}

}  // namespace

RequestCounts count_requests(const trace::StoredLaunch& stored) {
  const Launch& launch = stored.launch();
  const trace::ImageDimensions images(launch);
  const auto burst = std::make_unique<Burst>();
  std::vector<std::uint64_t> requests(launch.sites.size()), sectors(launch.sites.size());
  trace::EventDecoder decoder;
  stored.for_each_chunk([&](std::uint64_t /*block*/, unsigned /*warp*/, std::string_view chunk) {
    for (decoder.start(chunk); !decoder.done(); burst->clear()) {
      decoder.fill(*burst, launch, images);
      for (const Request& request : burst->requests()) {
        requests[request.site] += request.mask != 0 ? launch.sites[request.site].tag_requests() : 0;
        if (launch.sites[request.site].bulk()) sectors[request.site] += bulk_sectors(request);
      }
    }
  });

  RequestCounts counts;
  for (const RequestKind& kind : kRequestKinds) {
    double& count = counts[kind.counter];
    for (std::size_t site = 0; site < requests.size(); ++site) {
      if (kind.includes(launch.sites[site])) count += static_cast<double>((kind.in_sectors ? sectors : requests)[site]);
    }
  }
  return counts;
}

void compare_requests(const RequestCounts& traced, RecordedLaunch& launch) {
  const auto integer = [](double count) { return format_integer(static_cast<std::uint64_t>(std::llround(count))); };
  for (const RequestKind& kind : kRequestKinds) {
    const auto measured = launch.counters.find(kind.counter);
    if (measured == launch.counters.end()) continue;
    const double in_trace = traced.at(kind.counter), missing = std::round(measured->second) - in_trace;
    if (missing == 0) continue;
    launch.unseen[kind.counter] = missing;
    launch.notes.push_back(fmt::format("The hardware counted {} {} and the trace has {}: {}.",
                                       integer(measured->second), kind.what, integer(in_trace),
                                       missing > 0 ? kind.why_unseen : kRunsDiffer));
  }
}

}  // namespace warpsim::record
