// A Launch as lines of text: the head of a kernel in the text form, and stored as it is in the binary form.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "sim/core/launch.hpp"
#include "sim/trace/statement.hpp"

namespace warpsim::trace {

/// Site i gets the label `i`.
std::string describe(const Launch& launch);
/// The reverse. Throws BadLine.
Launch parse_description(std::string_view text);

/// Builds a launch statement by statement. Everything here throws BadLine.
class Description {
 public:
  /// From a `kernel` statement.
  explicit Description(Statement& kernel);

  /// Returns false, having taken nothing, if the statement is not one that describes a launch.
  bool add(Statement& statement);

  [[nodiscard]] const Allocation& array(const std::string& name) const;
  [[nodiscard]] std::uint32_t site(const std::string& label) const;

  Launch& launch() { return launch_; }
  /// Checks what only the whole shows.
  Launch finish();

 private:
  void add_array(Statement& statement);
  void add_site(Statement& statement);
  /// Claims the array's range, placing it after the others of its space unless `placed`.
  void reserve(Allocation& array, bool placed);

  Launch launch_;
  std::map<std::string, std::size_t> arrays_;
  std::map<std::string, std::uint32_t> sites_;
  std::map<Space, std::map<Address, Address>> ranges_;  ///< From base to end.
};

std::optional<Operation> parse_operation(std::string_view name);
/// Takes a space's name if the statement has one.
std::optional<Space> take_space(Statement& statement);
/// As options, each after a blank.
std::string describe_hints(CacheHints hints);
/// Takes `width=`, `cache=` and the hints, and checks that the hardware has such an instruction.
Site take_access(Statement& statement, Operation op, Space space);

}  // namespace warpsim::trace
