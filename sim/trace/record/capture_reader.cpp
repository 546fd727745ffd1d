#include "sim/trace/record/capture_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <fstream>
#include <set>
#include <tuple>

#include "sim/core/error.hpp"
#include "sim/core/text_file.hpp"
#include "sim/trace/assembler.hpp"
#include "sim/trace/record/protocol.hpp"

namespace warpsim::record {
namespace {

using trace::Instruction;
using trace::Opcode;

/// The opcode that the patch point implies, for code without a listing.
std::string implied_opcode(const Record& record) {
  const auto access = [&](const char* load, const char* store, const char* atomic) {
    const char* const name = record.direction == kWrites ? store : record.direction == kReads ? load : atomic;
    return fmt::format("{}.{}", name, 8 * record.width);
  };
  switch (record.event) {
    case Event::kGlobal:
      return access("LDG", "STG", "ATOMG");
    case Event::kShared:
      return access("LDS", "STS", "ATOMS");
    case Event::kLocal:
      return access("LDL", "STL", "STL");
    case Event::kMatrix:
      return fmt::format("{}.16.M88.{}", record.direction == kWrites ? "STSM" : "LDSM", record.width);
    case Event::kBulk:
      return access("LDG", "STG", "RED");
    case Event::kCopy:
      return access("LDGSTS", "LDGSTS", "LDGSTS");
    case Event::kCopyWait:
      return "DEPBAR";
    default:
      return "BAR.SYNC";
  }
}

/// Sources under the working folder are named from there, and a Python package's from its name, so a recording does
/// not depend on where it was made.
std::string portable_path(const std::string& file) {
  constexpr std::string_view kPackages = "/site-packages/";
  if (const std::size_t at = file.rfind(kPackages); at != std::string::npos) return file.substr(at + kPackages.size());
  std::error_code ignored;
  const std::filesystem::path path = std::filesystem::path(file).lexically_normal();
  const std::string relative = path.lexically_relative(std::filesystem::current_path(ignored)).string();
  return relative.empty() || relative.starts_with("..") ? path.string() : relative;
}

class CaptureReader {
 public:
  CaptureReader(const CapturedLaunch& captured, const MachineCode* code)
      : captured_(captured), code_(code), touched_(captured.buffers.size()) {
    const RecordedLaunch& from = captured.recorded;
    launch_ = {from.name, from.grid, from.block, from.registers, from.shared_bytes, captured.local_bytes};
    launch_.gpu = from.gpu;
  }

  std::unique_ptr<trace::StoredLaunch> read() {
    file_.open(captured_.records, std::ios::binary);
    if (!file_) throw InputError({captured_.records}, "cannot open it");
    for (Record record{}; file_.peek() != EOF;) {
      take(record);
      add(record);
    }
    describe_launch();
    trace::Assembler assembler(std::move(launch_), instructions_, trace::Detail::kLocations);
    for (executions_.finish(); !executions_.done();) {
      const trace::WarpKey key = executions_.key();
      assembler.add(key.block, key.warp, executions_.take());
    }
    return assembler.finish(captured_.records);
  }

 private:
  template <class Value>
  void take(Value& value) {
    if (file_.rdbuf()->sgetn(reinterpret_cast<char*>(&value), sizeof value) == sizeof value) return;
    throw InputError({captured_.records}, "the captured records are truncated");
  }

  void add(const Record& record) {
    if (record.block >= launch_.grid.count() || record.warp >= launch_.warps_per_block()) {
      throw InputError({captured_.records}, "a captured record is from outside the launch");
    }
    if (record.block >= launch_.block_sms.size()) launch_.block_sms.resize(record.block + 1);
    launch_.block_sms[record.block] = record.sm;
    if (record.event == Event::kBlockStart) return;

    Request request{instruction_of(record), record.mask};
    encoded_.clear();
    if (has_addresses(record.event)) {
      take_addresses(record, request);
      trace::put_addressed_execution(encoded_, request);
    } else {
      trace::put_plain_execution(encoded_, request.site, record.mask);
    }
    executions_.add({.block = record.block, .warp = record.warp}, encoded_);
  }

  void take_addresses(const Record& record, Request& request) {
    if (record.strided != 0) {
      take(request.base);
      take(request.stride);
    } else {
      for_each_bit(record.mask, [&](unsigned lane) { take(lanes_[lane]); });
      request.lanes = &lanes_;
    }
    if (record.mask == 0) return;
    const Address first = request.address(std::countr_zero(record.mask));
    const auto after = std::ranges::upper_bound(captured_.buffers, first, {}, &Allocation::base);
    if (after != captured_.buffers.begin() && first - std::prev(after)->base < std::prev(after)->bytes) {
      touched_[static_cast<std::size_t>(after - captured_.buffers.begin()) - 1] = true;
    }
  }

  /// A generic access is one instruction for each space that it reaches.
  std::uint32_t instruction_of(const Record& record) {
    const auto [found, fresh] =
        indices_.try_emplace({record.pc, record.event, record.width, record.direction}, instructions_.size());
    if (fresh) instructions_.push_back(identify(record));
    return found->second;
  }

  Instruction identify(const Record& record) {
    const std::string implied = implied_opcode(record);
    Instruction instruction{trace::decode_opcode(implied), implied, record.pc - captured_.first_pc};
    const Opcode seen = instruction.opcode;
    if (record.event == Event::kBulk) {
      instruction.text = seen.op == Operation::kReduction ? "UBLKRED" : "UBLKCP";
      instruction.opcode.cache = CacheOperator::kBulk;
      bulk_opcodes_.insert(instruction.text);
    }
    if (code_ == nullptr || !code_->contains(instruction.pc)) {
      unlisted_ |= seen.kind == Opcode::Kind::kAccess;
      return instruction;
    }
    const Instruction& listed = code_->at(instruction.pc);
    const bool same_access =
        listed.opcode.kind == seen.kind && (listed.opcode.generic || listed.opcode.space == seen.space);
    if (same_access || seen.kind == Opcode::Kind::kBarrier) instruction = listed;
    instruction.opcode.space = seen.space;
    instruction.opcode.generic = false;
    instruction.file = listed.file.empty() ? "" : portable_path(listed.file);
    instruction.line = listed.line;
    return instruction;
  }

  void describe_launch() {
    if (launch_.block_sms.size() != launch_.grid.count()) launch_.block_sms.clear();
    Address end = 0;
    for (std::size_t index = 0; index < touched_.size(); ++index) {
      const Allocation& buffer = captured_.buffers[index];
      if (!touched_[index] || buffer.base < end) continue;
      launch_.allocations.push_back(buffer);
      end = buffer.base + buffer.bytes;
    }
    for (const Instruction& instruction : instructions_) add_source(instruction.file);
    if (unlisted_) {
      launch_.notes.emplace_back(code_ == nullptr
                                     ? "The kernel could not be disassembled (is nvdisasm installed?), so its sites "
                                       "have no source lines or cache operators, and reductions count as atomics."
                                     : "Functions that the kernel calls were not disassembled, so their sites have no "
                                       "source lines or cache operators.");
    }
    note_unrecorded_instructions();
  }

  /// Only files under the working folder, which are the user's own.
  void add_source(const std::string& file) {
    std::error_code error;
    if (file.empty() || file.starts_with('/') || launch_.sources.contains(file)) return;
    if (std::filesystem::file_size(file, error) <= kMiB && !error) launch_.sources[file] = read_file(file);
  }

  void note_unrecorded_instructions() {
    if (code_ == nullptr) return;
    std::set<std::string> names;
    for (const auto& entry : *code_) {
      const std::string name = entry.second.text.substr(0, entry.second.text.find('.'));
      const bool moves_data = name != "SYNCS" && name != "ARRIVES" && !name.starts_with("CCTL");
      if (entry.second.opcode.kind == Opcode::Kind::kUnaddressed && moves_data && !bulk_opcodes_.contains(name))
        names.insert(name);
    }
    std::string list;
    for (const std::string& name : names) list += (list.empty() ? "" : ", ") + name;
    if (list.empty()) return;
    launch_.notes.push_back(fmt::format("The kernel has instructions whose accesses are not recorded: {}.", list));
  }

  const CapturedLaunch& captured_;
  const MachineCode* code_;
  std::ifstream file_;
  Launch launch_;
  trace::InstructionTable instructions_;
  std::map<std::tuple<std::uint64_t, Event, std::uint8_t, std::uint8_t>, std::uint32_t> indices_;
  trace::Regrouper executions_;
  std::vector<bool> touched_;
  std::set<std::string> bulk_opcodes_;  ///< Those that were recorded.
  bool unlisted_ = false;
  std::string encoded_;
  Lanes lanes_{};
};

}  // namespace

std::unique_ptr<trace::StoredLaunch> read_capture(const CapturedLaunch& captured, const MachineCode* code) {
  return CaptureReader(captured, code).read();
}

}  // namespace warpsim::record
