#include "sim/arch/gpu_file.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

#include "sim/core/text.hpp"

namespace warpsim {
namespace arch {
namespace {

// Aliases let a short file describe an endless one.
constexpr unsigned kDeepestHeading = 4;
constexpr std::size_t kMostEntries = 1024, kLongestText = 4096;

Location place_of(const YAML::Mark& mark, const std::string& file) {
  return {file, mark.is_null() ? 1 : static_cast<std::uint64_t>(mark.line) + 1};
}

Origin origin_of(const YAML::Node& node, const Location& where, Origin inherited) {
  const std::string& tag = node.Tag();
  if (tag.size() < 2 || tag.front() != '!') return inherited;
  for (const Origin origin : {Origin::kDocumented, Origin::kMeasured, Origin::kFitted, Origin::kAssumed}) {
    if (lower_case(tag.substr(1)) == name_of(origin)) return origin;
  }
  throw InputError(where, fmt::format("unknown tag '{}'; use !documented, !measured, !fitted or !assumed", tag));
}

std::string text_of(const YAML::Node& node, const Location& where) {
  if (node.IsScalar() && node.Scalar().size() > kLongestText) {
    throw InputError(where, fmt::format("a value may have up to {} characters", kLongestText));
  }
  if (!node.IsSequence()) return node.IsScalar() ? node.Scalar() : "";
  std::string items;
  for (const YAML::Node& item : node) {
    if (!item.IsScalar()) throw InputError(where, "a list must hold plain values");
    items += (items.empty() ? "" : ", ") + item.Scalar();
    if (items.size() > kLongestText) throw InputError(where, "this list is too long");
  }
  return '[' + items + ']';
}

/// Turns nested headings into dotted paths.
class Flattener {
 public:
  explicit Flattener(std::string file) : file_(std::move(file)) {}

  void add(const YAML::Node& map, const std::string& heading, Origin inherited, unsigned depth) {
    for (const auto& entry : map) {
      const Location where = place_of(entry.first.Mark(), file_);
      if (!entry.first.IsScalar() || entry.first.Scalar().size() > kLongestText) {
        throw InputError(where, "expected a key, such as 'l1'");
      }
      if (++entries_ > kMostEntries) throw InputError(where, fmt::format("more than {} keys", kMostEntries));
      const std::string path = heading + lower_case(entry.first.Scalar());
      const Origin origin = origin_of(entry.second, where, inherited);
      if (!entry.second.IsMap()) {
        add_value({path, text_of(entry.second, where), origin, where});
      } else if (depth < kDeepestHeading) {
        add(entry.second, path + '.', origin, depth + 1);
      } else {
        throw InputError(where, "headings are nested too deeply");
      }
    }
  }

  GpuFile take() { return std::move(result_); }

 private:
  void add_value(Setting setting) {
    if (!seen_.insert(setting.key).second) throw InputError(setting.where, fmt::format("{} is set twice", setting.key));
    result_.add(std::move(setting));
  }

  std::string file_;
  GpuFile result_;
  std::set<std::string> seen_;
  std::size_t entries_ = 0;
};

/// YAML forbids tabs in indentation, and would pass over a second document in silence.
std::string single_document_with_spaces(const std::string& text, const std::string& file) {
  std::string result;
  bool started = false, ended = false;
  std::uint64_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    const std::string_view content = trim(line.substr(0, line.find('#')));
    if (line.starts_with("---") || line.starts_with("...")) {
      ended = started;
    } else if (!content.empty() && !content.starts_with('%')) {
      if (ended) throw InputError({file, number}, "a GPU file holds one YAML document");
      started = true;
    }
    for (const char c : line) result.append(c == '\t' ? 2 : 1, c == '\t' ? ' ' : c);
    result += '\n';
  }
  return result;
}

std::string yaml_scalar(const std::string& text) {
  YAML::Emitter emitter;
  emitter << text;
  return emitter.c_str();
}

}  // namespace

void GpuFile::add(Setting setting) {
  if (setting.key == "extends") {
    extends = std::move(setting);
  } else {
    settings.push_back(std::move(setting));
  }
}

GpuFile parse_gpu_file(const std::string& text, const std::string& file) {
  try {
    const YAML::Node root = YAML::Load(single_document_with_spaces(text, file));
    if (!root.IsMap() || root.size() == 0) {
      throw InputError(place_of(root.Mark(), file),
                       fmt::format("this is not a GPU file: expected lines such as 'extends: {}'", kDefaultGpu));
    }
    Flattener flattener(file);
    flattener.add(root, "", Origin::kUser, 1);
    return flattener.take();
  } catch (const YAML::Exception& error) {
    // That is all that yaml-cpp says at its limit on recursion.
    const std::string cause = error.msg == YAML::ErrorMsg::BAD_FILE ? "it is nested too deeply" : error.msg;
    throw InputError(place_of(error.mark, file), "this is not valid YAML: " + cause);
  }
}

}  // namespace arch

std::string gpu_file_text(const std::string& parent, const std::vector<Setting>& settings, std::string_view heading) {
  std::string text;
  if (!heading.empty()) {
    for (const std::string_view line : split(trim(heading), '\n')) text += fmt::format("# {}\n", printable(line));
  }
  if (!parent.empty()) text += fmt::format("extends: {}\n", arch::yaml_scalar(parent));

  // Keys under one heading must be together, and otherwise keep their order.
  std::vector<std::string> headings = {""};
  const auto heading_of = [](const Setting& setting) { return setting.key.substr(0, setting.key.find('.') + 1); };
  for (const Setting& setting : settings) {
    if (std::ranges::count(headings, heading_of(setting)) == 0) headings.push_back(heading_of(setting));
  }
  for (const std::string& section : headings) {
    if (!section.empty()) text += fmt::format("\n{}:\n", section.substr(0, section.size() - 1));
    for (const Setting& setting : settings) {
      if (heading_of(setting) != section) continue;
      const std::string tag = setting.origin == Origin::kUser ? "" : fmt::format("!{} ", name_of(setting.origin));
      const bool list = !section.empty() && setting.value.starts_with('[');
      text += fmt::format("{}{}: {}{}\n", section.empty() ? "" : "  ", setting.key.substr(section.size()), tag,
                          list ? setting.value : arch::yaml_scalar(setting.value));
    }
  }
  return text;
}

}  // namespace warpsim
