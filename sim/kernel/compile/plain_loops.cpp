#include "sim/kernel/compile/plain_loops.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace warpsim::ir {
namespace {

bool has_request_form(const Step& step) {
  return step.form == Form::kFixedRequest || step.form == Form::kMovingRequest;
}

PlainLoop describe_trip(const Step& test, std::span<const Step> requests, std::span<const Step> increments,
                        const Step& repeat) {
  PlainLoop loop{
      .type = test.type,
      .goes_on = test.targets[0] < test.targets[1] ? test.compare : static_cast<std::uint8_t>(~test.compare)};
  std::uint32_t instructions = repeat.weight + test.weight;
  for (const Step& increment : increments) {
    loop.increments.push_back({{kWarpBank, increment.result}, increment.constant});
    instructions += increment.weight;
  }
  const auto rising = [&](Ref ref) {
    PlainLoop::Rising value{ref};
    for (const PlainLoop::Rising& increment : loop.increments) value.gain += increment.ref == ref ? increment.gain : 0;
    return value;
  };
  loop.tested = {rising(test.operands[0]), rising(test.operands[1])};
  for (const Step& request : requests) {
    loop.requests.push_back({request.scales[kWarpBank] * rising(request.terms[kWarpBank]).gain,
                             request.weight + std::exchange(instructions, 0)});
  }
  return loop;
}

void note_if_plain(Program& program, Index repeat) {
  const std::span<Step> steps = program.steps;
  const Index header = steps[repeat].targets[0];
  const Step& test = steps[header];
  const auto [stays, leaves] = std::minmax(test.targets[0], test.targets[1]);
  if (test.code != Code::kBranch || stays != header + 1 || leaves <= repeat) return;

  const std::span<Step> body = steps.subspan(stays, repeat - stays);
  const auto wait = std::ranges::find_if_not(body, has_request_form);
  if (wait == body.begin() || wait == body.end() || wait->code != Code::kWait || wait->constant < 2) return;
  const std::span<Step> requests(body.begin(), wait), increments(wait + 1, body.end());
  if (!std::ranges::all_of(increments, [](const Step& step) { return step.form == Form::kIncrement; })) return;

  wait->form = Form::kPlainLoop;
  wait->result = static_cast<Index>(program.plain_loops.size());
  program.plain_loops.push_back(describe_trip(test, requests, increments, steps[repeat]));
}

}  // namespace

void find_plain_loops(Program& program) {
  for (Index at = 0; at < program.steps.size(); ++at) {
    if (program.steps[at].code == Code::kRepeat && !program.steps[at].slow) note_if_plain(program, at);
  }
}

}  // namespace warpsim::ir
