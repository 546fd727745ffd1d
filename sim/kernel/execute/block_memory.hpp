// The values in memory, as one block sees them: its own writes first, then what other blocks have published, then
// the buffers' contents. Addresses outside every buffer read as zeros.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "sim/kernel/execute/launch_state.hpp"

namespace warpsim::ir {

class BlockMemory {
 public:
  BlockMemory(const Executable& executable, GlobalState& global, Influence& influence);

  void start_block();
  /// Hands the block's global writes to every other block.
  void publish();

  /// Each takes a step of that Code, and the lanes that run it.
  Value read(const Step& step, unsigned warp, LaneMask lanes, const Value& address, Lanes& out);
  void write(const Step& step, unsigned warp, LaneMask lanes, const Value& address, const Value& value);
  /// Lanes take turns, lowest first.
  Value atomic(const Step& step, unsigned warp, LaneMask lanes, const Value& address, const Value& value,
               const Value& swap, Lanes& out);

  /// Counts the writes that changed something.
  [[nodiscard]] std::uint64_t changes() const { return changes_; }

 private:
  std::uint64_t load(const Step& step, unsigned thread, Address address);
  void store(const Step& step, unsigned thread, Address address, std::uint64_t bits);
  std::uint64_t load_shared(const Step& step, Address address);
  bool store_shared(const Step& step, Address address, std::uint64_t bits);
  void note_flow(Index write, Index read);
  [[nodiscard]] PartialWord written(Space space, Address address, unsigned bytes) const;
  [[nodiscard]] const Buffer* buffer_holding(Space space, Address address) const;
  /// The one buffer with contents that all of the lanes read, as they commonly do; null if there is none.
  [[nodiscard]] const Buffer* buffer_of_all(const Step& step, LaneMask lanes, const Value& address) const;
  Value gather(const Step& step, const Buffer& buffer, LaneMask lanes, const Value& address, Lanes& out);
  void note_placeholder(const Step& step, const Buffer& buffer);

  const Executable& executable_;
  GlobalState& global_;
  Influence& influence_;
  std::vector<std::uint8_t> shared_;  ///< Empty if no value passes through it.
  std::vector<Index> writers_;        ///< The node that wrote each of its words, if that may be of interest.
  WrittenBytes unpublished_, local_;
  std::uint64_t changes_ = 0;
  Index last_placeholder_ = kNone;
  std::pair<Index, Index> last_flow_{kNone, kNone};
};

}  // namespace warpsim::ir
