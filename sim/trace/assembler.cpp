#include "sim/trace/assembler.hpp"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "sim/core/quantity.hpp"

namespace warpsim::trace {
namespace {

/// A shared address is an offset, above which Hopper puts the block's rank in its cluster.
constexpr Address kSharedOffsetLimit = 16 * kWindowSize;

Address first_address(const Request& request) { return request.address(std::countr_zero(request.mask)); }

}  // namespace

Assembler::Assembler(Launch launch, const InstructionTable& instructions, Detail detail, Windows windows)
    : launch_(std::move(launch)), windows_(windows), stalls_(detail), sites_(instructions.size()) {
  instructions_.reserve(instructions.size());
  for (const Instruction& instruction : instructions) instructions_.push_back(&instruction);
}

void Assembler::add(std::uint64_t block, unsigned warp, std::string_view records) {
  if (const WarpKey key{.block = block, .warp = warp}; current_ != key) {
    end_warp();
    if (!current_ || current_->block != block) ++census_.blocks;
    current_ = key;
  }
  for (ByteReader reader(records); !reader.done();) execute(read_execution(reader, lanes_));
}

void Assembler::execute(const Execution& execution) {
  const std::uint32_t index = execution.request.site;
  const Instruction& instruction = *instructions_[index];
  const Opcode::Kind kind = instruction.opcode.kind;
  if (kind == Opcode::Kind::kMarker) return;
  if (held_copy_ && held_copy_->site == index) return copy_operand(execution.request);
  if (held_copy_) release_held_copy();

  if (stalls_.must_wait(instruction)) {
    stop(Stop::kWait);
    stalls_.clear();
  }
  encoder_.count(instruction.weight);
  exited_ = kind == Opcode::Kind::kExit;
  const bool active = execution.request.mask != 0;
  if (kind == Opcode::Kind::kAccess) {
    access(execution);
  } else if (kind == Opcode::Kind::kBarrier && active) {
    stop(Stop::kBarrier);
  } else if (kind == Opcode::Kind::kUnaddressed && active) {
    ++unaddressed_[index];
  } else if (kind == Opcode::Kind::kUnknown || execution.addressed) {
    ++unknown_[index];
  }
}

void Assembler::access(const Execution& execution) {
  Request request = execution.request;
  const Opcode& opcode = instructions_[request.site]->opcode;
  request.mask &= opcode.lanes;
  if (!execution.addressed && request.mask != 0) {
    ++unaddressed_[request.site];
  } else if (opcode.op == Operation::kAsyncCopy) {
    copy_operand(request);
  } else if (opcode.generic && request.mask != 0) {
    generic_access(request);
  } else if (execution.addressed || opcode.space != Space::kConstant) {
    emit(request, opcode.space);
  }
}

Space Assembler::space_of(Address generic) const {
  if (windows_.local != 0 && generic - windows_.local < kWindowSize) return Space::kLocal;
  return generic - windows_.shared < kWindowSize ? Space::kShared : Space::kGlobal;
}

void Assembler::generic_access(const Request& request) {
  if (windows_.shared == 0 || windows_.local == 0) ++guessed_spaces_[request.site];
  std::array<LaneMask, 3> masks{};
  for_each_bit(request.mask, [&](unsigned lane) {
    masks.at(static_cast<std::size_t>(space_of(request.address(lane)))) |= LaneMask{1} << lane;
  });
  for (const Space space : {Space::kGlobal, Space::kLocal, Space::kShared}) {
    Request part = request;
    part.mask = masks.at(static_cast<std::size_t>(space));
    if (part.mask != 0) emit(part, space);
  }
}

void Assembler::copy_operand(const Request& request) {
  const bool may_be_shared = request.mask == 0 || first_address(request) < kSharedOffsetLimit ||
                             space_of(first_address(request)) == Space::kShared;
  if (!held_copy_ && may_be_shared) {
    held_copy_ = request;
    clip(*held_copy_, address_bits(Space::kShared, instructions_[request.site]->opcode.width), destinations_);
    return;
  }
  Request copy = request;
  copy.extra = &destinations_;
  copy.extra_mask = held_copy_ ? held_copy_->mask : 0;
  if (!held_copy_) ++half_copies_[request.site];
  held_copy_.reset();
  emit(copy, Space::kGlobal);
}

void Assembler::release_held_copy() {
  if (held_copy_->mask != 0) ++half_copies_[held_copy_->site];
  copy_operand({.site = held_copy_->site});
}

void Assembler::emit(Request request, Space space) {
  const Instruction& instruction = *instructions_[request.site];
  const unsigned width = instruction.opcode.width;
  if (!fits(request, address_bits(space, width))) {
    // Shared and local addresses may rightly come with their window's base.
    const bool windowed = space == Space::kShared || space == Space::kLocal;
    if (!windowed || !fits(request, ~Address{width - 1})) ++misaligned_[request.site];
    clip(request, address_bits(space, width), clipped_);
  }
  if (request.mask != 0) stalls_.issued(instruction, space);
  request.site = site_of(request.site, space);
  const Site& site = launch_.sites[request.site];
  encoder_.request(request, site, site.op == Operation::kAsyncCopy ? 1 : 0);
  if (encoder_.full()) flush();
}

std::uint32_t Assembler::site_of(std::uint32_t instruction, Space space) {
  std::optional<std::uint32_t>& site = sites_[instruction][static_cast<std::size_t>(std::min(space, Space::kShared))];
  if (!site) {
    const Instruction& from = *instructions_[instruction];
    const CacheOperator cache = space == Space::kShared ? CacheOperator::kDefault : from.opcode.cache;
    site = static_cast<std::uint32_t>(launch_.sites.size());
    launch_.sites.push_back(
        {space, from.opcode.op, cache, from.opcode.width, from.file, from.line, from.text, from.pc});
    if (Site& added = launch_.sites.back(); added.reads_global()) added.hints = from.opcode.hints;
  }
  return *site;
}

void Assembler::stop(Stop stop) {
  encoder_.stop(stop);
  if (encoder_.full()) flush();
}

void Assembler::flush() {
  encoder_.flush([this](std::string_view chunk) { spool_.add(current_->block, current_->warp, chunk); });
}

void Assembler::end_warp() {
  if (!current_) return;
  if (held_copy_) release_held_copy();
  flush();
  stalls_.clear();
  if (std::exchange(exited_, false)) {
    ++census_.exited_warps;
  } else if (!census_.unfinished) {
    census_.unfinished = current_;
  }
}

void Assembler::note_opcodes(const std::map<std::uint32_t, std::uint64_t>& counts, const std::string& what) {
  std::map<std::string_view, std::uint64_t> by_opcode;
  for (const auto& [instruction, count] : counts) by_opcode[instructions_[instruction]->text] += count;
  std::string list;
  for (const auto& [opcode, count] : by_opcode) {
    list += fmt::format("{}{} ({})", list.empty() ? "" : ", ", opcode, format_integer(count));
  }
  if (!list.empty()) launch_.notes.push_back(fmt::format("{}: {}.", what, list));
}

std::unique_ptr<StoredLaunch> Assembler::finish(const std::string& name) {
  end_warp();
  note_opcodes(unknown_, "These opcodes are not understood, and count as instructions with no traffic");
  note_opcodes(unaddressed_, "The trace has no lane addresses for these instructions, so their traffic is missing");
  note_opcodes(half_copies_, "The trace has only one side of these asynchronous copies, so the other is missing");
  note_opcodes(guessed_spaces_,
               "The trace does not locate shared and local memory, so these generic accesses count as global, "
               "or as shared below 16 MiB");
  note_opcodes(misaligned_, "These accesses had misaligned or impossible addresses, which were rounded down");
  return spool_.finish(std::move(launch_), name);
}

}  // namespace warpsim::trace
