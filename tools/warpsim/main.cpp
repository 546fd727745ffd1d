// Finds the subcommand, runs it, and turns what it throws into a message and an exit status.
#include <cstdio>
#include <exception>
#include <new>
#include <string>
#include <vector>

#include "sim/core/error.hpp"
#include "tools/warpsim/command.hpp"
#include "tools/warpsim/completion.hpp"
#include "tools/warpsim/console.hpp"
#include "tools/warpsim/heap.hpp"
#include "tools/warpsim/help.hpp"
#include "tools/warpsim/signals.hpp"

namespace warpsim::cli {
namespace {

ExitStatus report_failure(const InputError& error) {
  end_if_signalled();
  std::fprintf(stderr, "%s\n", error.what());
  return ExitStatus::kBadInput;
}

ExitStatus run_with_hint(const Command& command, const Arguments& arguments) try {
  return command.run(arguments);
} catch (const InputError& error) {
  const ExitStatus status = report_failure(error);
  if (const std::string hint = command.hint != nullptr ? command.hint(arguments) : ""; !hint.empty())
    tell("hint: " + hint);
  return status;
}

ExitStatus dispatch(const std::vector<std::string>& words) {
  if (words.empty()) {
    std::fputs(program_help().c_str(), stderr);
    return ExitStatus::kBadInput;
  }
  const auto asks_for_help = [](const std::string& word) { return word == "--help" || word == "-h" || word == "help"; };
  const std::vector<std::string> rest(words.begin() + 1, words.end());
  if (words[0] == "--version" || words[0] == "-V" || words[0] == "version") {
    print("warpsim " WARPSIM_VERSION "\n");
  } else if (words[0] == "--complete") {
    print(completions(rest));
  } else if (asks_for_help(words[0])) {
    print(rest.empty() || asks_for_help(rest[0]) ? program_help() : command_help(find_command(rest[0])));
  } else {
    const Command& command = find_command(words[0]);
    if (const auto arguments = parse_arguments(command, rest)) return run_with_hint(command, *arguments);
    print(command_help(command));
  }
  return ExitStatus::kDone;
}

ExitStatus run_program(const std::vector<std::string>& words) {
  try {
    prepare_heap();
    handle_signals();
    return dispatch(words);
  } catch (const InputError& error) {
    return report_failure(error);
  } catch (const std::bad_alloc&) {
    return report_failure(InputError("out of memory"));
  } catch (const std::exception& error) {
    return report_failure(InputError(error.what()));
  }
}

}  // namespace
}  // namespace warpsim::cli

int main(int argc, char** argv) { return static_cast<int>(warpsim::cli::run_program({argv + 1, argv + argc})); }
