// A recorded kernel's machine code, which names what the patch points do not: opcodes, cache operators, source lines.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "sim/trace/instruction.hpp"

namespace warpsim::record {

/// By offset in the kernel. An instruction that the recorder sees has the weight of itself and of those since the
/// one before it in the listing.
using MachineCode = std::map<std::uint64_t, trace::Instruction>;

/// From the output of `nvdisasm --print-line-info-inline`. Code inlined from headers gets the line that calls it.
MachineCode parse_machine_code(std::string_view listing);

/// Nothing if nvdisasm is not installed, or cannot read the cubin.
std::optional<MachineCode> disassemble(const std::string& cubin, const std::string& symbol);

}  // namespace warpsim::record
