#include "sim/kernel/execute/block_memory.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "sim/kernel/execute/compute.hpp"

namespace warpsim::ir {
namespace {

constexpr unsigned kWordBytes = 4;

/// Each thread has a frame of 16 MiB. Their words are interleaved, so that a warp's access to one offset is compact.
Address local_key(unsigned thread, Address offset) { return (offset / 8 << 13) + thread * 8 + offset % 8; }

}  // namespace

BlockMemory::BlockMemory(const Executable& executable, GlobalState& global, Influence& influence)
    : executable_(executable), global_(global), influence_(influence) {
  const Kernel& kernel = executable.program.kernel;
  BufferSet shared = BufferSet::mbarriers();
  for (Index id = 0; id < kernel.buffers.size(); ++id) {
    if (kernel.buffers[id].allocation.space == Space::kShared) shared |= BufferSet(BufferId{id});
  }
  if (!(shared & executable.program.needs.written).empty()) shared_.resize(round_up(kernel.launch.shared_bytes, 8));
  if (executable.program.needs.doubts_shared) writers_.resize(shared_.size() / kWordBytes);
}

void BlockMemory::start_block() {
  std::ranges::fill(shared_, 0);
  std::ranges::fill(writers_, kNone);
  local_.clear();
  if (!executable_.program.needs.communicates) unpublished_.clear();
}

void BlockMemory::publish() {
  unpublished_.write_all_to(global_.memory);
  unpublished_.clear();
}

void BlockMemory::note_placeholder(const Step& step, const Buffer& buffer) {
  if (buffer.contents.placeholder() && std::exchange(last_placeholder_, step.node) != step.node) {
    influence_.note_placeholder(step.node, buffer);
  }
}

void BlockMemory::note_flow(Index write, Index read) {
  if (write == kNone || last_flow_ == std::pair(write, read)) return;
  last_flow_ = {write, read};
  influence_.note_flow(write, read);
}

std::uint64_t BlockMemory::load_shared(const Step& step, Address address) {
  if (address >= shared_.size()) return 0;
  if (!writers_.empty()) {
    note_flow(writers_[address / kWordBytes], step.node);
    note_flow(writers_[(address + bytes_of(step.type) - 1) / kWordBytes], step.node);
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, &shared_[address & ~Address{7}], sizeof bits);
  return extend(bits >> 8 * (address % 8), step.type);
}

bool BlockMemory::store_shared(const Step& step, Address address, std::uint64_t bits) {
  const unsigned size = bytes_of(step.type), shift = 8 * (address % 8);
  if (address >= shared_.size()) return false;
  if (!writers_.empty()) {
    // A narrow write answers for the bytes of the word that it leaves alone.
    if (size < kWordBytes) note_flow(writers_[address / kWordBytes], step.node);
    writers_[address / kWordBytes] = writers_[(address + size - 1) / kWordBytes] = step.node;
  }
  std::uint64_t word = 0;
  std::memcpy(&word, &shared_[address & ~Address{7}], sizeof word);
  const std::uint64_t changes = (word ^ bits << shift) & PartialWord::of_size(size).unknown << shift;
  word ^= changes;
  std::memcpy(&shared_[address & ~Address{7}], &word, sizeof word);
  return changes != 0;
}

/// What has been written over the contents.
PartialWord BlockMemory::written(Space space, Address address, unsigned bytes) const {
  PartialWord word = PartialWord::of_size(bytes);
  if (space != Space::kGlobal) return word;
  unpublished_.read(address, word);
  global_.memory.read(address, word);
  return word;
}

std::uint64_t BlockMemory::load(const Step& step, unsigned thread, Address address) {
  const Space space = executable_.program.node(step).space;
  const unsigned size = bytes_of(step.type);
  address &= ~Address{size - 1};
  if (space == Space::kShared) return load_shared(step, address);
  PartialWord word = written(space, address, size);
  if (space == Space::kLocal) {
    local_.read(local_key(thread, address), word);
  } else if (const Buffer* buffer = word.unknown != 0 ? buffer_holding(space, address) : nullptr) {
    std::uint64_t bits = address - buffer->allocation.base;
    buffer->contents.gather({&bits, 1}, size);
    word.bits |= bits & word.unknown;
    note_placeholder(step, *buffer);
  }
  return extend(word.bits, step.type);
}

void BlockMemory::store(const Step& step, unsigned thread, Address address, std::uint64_t bits) {
  const Space space = executable_.program.node(step).space;
  const unsigned size = bytes_of(step.type);
  address &= ~Address{size - 1};
  bool changed = false;
  if (space == Space::kShared) changed = store_shared(step, address, bits);
  if (space == Space::kLocal) changed = local_.write(local_key(thread, address), size, bits);
  if (space == Space::kGlobal) changed = unpublished_.write(address, size, bits);
  changes_ += changed ? 1 : 0;
}

const Buffer* BlockMemory::buffer_holding(Space space, Address address) const {
  const Buffer* buffer = executable_.buffer_near(space, address);
  return buffer != nullptr && address - buffer->allocation.base < buffer->allocation.bytes ? buffer : nullptr;
}

const Buffer* BlockMemory::buffer_of_all(const Step& step, LaneMask lanes, const Value& address) const {
  const Space space = executable_.program.node(step).space;
  if (space == Space::kShared || space == Space::kLocal) return nullptr;
  const Buffer* buffer = buffer_holding(space, address[static_cast<unsigned>(std::countr_zero(lanes))]);
  if (buffer == nullptr) return nullptr;
  const Allocation& allocation = buffer->allocation;
  const LaneMask outside = invalid_lanes(address, allocation.base, allocation.bytes - 1, bytes_of(step.type));
  return (outside & lanes) == 0 ? buffer : nullptr;
}

Value BlockMemory::gather(const Step& step, const Buffer& buffer, LaneMask lanes, const Value& address, Lanes& out) {
  const Node& node = executable_.program.node(step);
  bool uses_contents = (node.buffers & executable_.program.needs.written).empty();
  if (uses_contents && buffer.contents.size() == 0) {
    note_placeholder(step, buffer);
    return {};
  }

  const unsigned size = bytes_of(step.type);
  const Address leader = address[static_cast<unsigned>(std::countr_zero(lanes))];
  alignas(64) Lanes addresses;
  spread_lanes(address, addresses);
  for_each_bit(~lanes, [&](unsigned lane) { addresses[lane] = leader; });
  for (unsigned lane = 0; lane < kWarpSize; ++lane) out[lane] = addresses[lane] - buffer.allocation.base;
  buffer.contents.gather(out, size);

  for_each_bit(uses_contents ? 0 : lanes, [&](unsigned lane) {
    const PartialWord word = written(node.space, addresses[lane], size);
    out[lane] = word.bits | (out[lane] & word.unknown);
    uses_contents |= word.unknown != 0;
  });
  if (uses_contents) note_placeholder(step, buffer);
  const Type type = step.type;
  for (std::uint64_t& value : out) value = extend(value, type);
  return settle(out);
}

Value BlockMemory::read(const Step& step, unsigned warp, LaneMask lanes, const Value& address, Lanes& out) {
  if (lanes == 0) return {};
  if (address.uniform() && executable_.program.node(step).space != Space::kLocal) return {load(step, 0, address.base)};
  if (const Buffer* buffer = buffer_of_all(step, lanes, address)) return gather(step, *buffer, lanes, address, out);
  std::uint64_t last = 0;
  for_each_bit(lanes, [&](unsigned lane) { out[lane] = last = load(step, warp * kWarpSize + lane, address[lane]); });
  for_each_bit(~lanes, [&](unsigned lane) { out[lane] = last; });
  return settle(out);
}

void BlockMemory::write(const Step& step, unsigned warp, LaneMask lanes, const Value& address, const Value& value) {
  for_each_bit(lanes, [&](unsigned lane) { store(step, warp * kWarpSize + lane, address[lane], value[lane]); });
}

Value BlockMemory::atomic(const Step& step, unsigned warp, LaneMask lanes, const Value& address, const Value& value,
                          const Value& swap, Lanes& out) {
  const Combine how = executable_.program.node(step).instruction->combine;
  Lanes old{};
  for_each_bit(lanes, [&](unsigned lane) {
    old[lane] = load(step, warp * kWarpSize + lane, address[lane]);
    const std::uint64_t left = combine(how, step.type, old[lane], value[lane], swap[lane]);
    if (left != old[lane]) store(step, warp * kWarpSize + lane, address[lane], left);
  });
  return settle(out = old);
}

}  // namespace warpsim::ir
