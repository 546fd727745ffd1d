// warpsim gpus, as a user runs it.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "sim/arch/gpu_config.hpp"
#include "tests/support/program.hpp"

namespace warpsim {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(GpusCommand, ListsEveryProduct) {
  const std::string list = test::run_warpsim({"gpus"}).out;
  for (const std::string& name : builtin_gpus()) EXPECT_THAT(list, HasSubstr('\n' + name + ' '));
  EXPECT_EQ(test::run_warpsim_json({"gpus"})["gpus"].size(), builtin_gpus().size());
}

TEST(GpusCommand, ShowsEachValueWithItsOriginAndPlace) {
  const std::string sheet = test::run_warpsim({"gpus", "a100", "--set", "sm.count=4"}).out;
  EXPECT_THAT(sheet, ContainsRegex("l2.size +40MiB +documented +ampere.yaml:[0-9]+"));
  EXPECT_THAT(sheet, ContainsRegex("sm.count +4 +user +--set"));
  EXPECT_EQ(test::run_warpsim_json({"gpus", "a100"})["keys"]["l2.size"]["value"], "40MiB");
}

// The program has the built-in files parsed ahead; the library, here, reads their YAML.
TEST(GpusCommand, HasEachProductAsItsFilesDo) {
  for (const std::string& name : builtin_gpus()) {
    const nlohmann::json keys = test::run_warpsim_json({"gpus", name})["keys"];
    for (const Setting& setting : load_gpu(name).settings) {
      const nlohmann::json& key = keys.at(setting.key);
      EXPECT_EQ(nlohmann::json({key["value"], key["origin"], key["file"], key["line"]}),
                nlohmann::json({setting.value, name_of(setting.origin), setting.where.file, setting.where.line}))
          << name << ' ' << setting.key;
    }
  }
}

TEST(GpusCommand, SaysWhenItFallsBack) {
  EXPECT_THAT(test::run_warpsim({"gpus", "NVIDIA B200"}).out, HasSubstr("is not listed"));
}

TEST(GpusCommand, AnUnknownNameIsBadInput) {
  const ProcessResult result = test::run_warpsim({"gpus", "ampre"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("did you mean 'ampere'?"));
}

}  // namespace
}  // namespace warpsim
