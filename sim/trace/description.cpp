#include "sim/trace/description.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/trace/fields.hpp"
#include "sim/trace/request_rules.hpp"
#include "sim/trace/text_input.hpp"

namespace warpsim::trace {
namespace {

constexpr Address kFirstGlobalArray = 0x10000000;
constexpr std::size_t kMostNamed = 1'000'000;

/// The enumerator up to `last` whose name_of() passes the test.
template <class Enum, class Test>
std::optional<Enum> find_named(Enum last, Test test) {
  for (unsigned index = 0; index <= static_cast<unsigned>(last); ++index) {
    if (test(name_of(static_cast<Enum>(index)))) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

Dim3 take_shape(Statement& statement, std::string_view key, Dim3 otherwise) {
  const std::optional<std::string> text = statement.option(key);
  const std::optional<Dim3> shape = text ? parse_triple(*text, 1) : otherwise;
  if (!shape) throw BadLine(fmt::format("{} is X, X,Y or X,Y,Z, without blanks", key));
  return *shape;
}

Image take_image(Statement& statement) {
  constexpr std::uint32_t kLongestSide = 1 << 17;
  const std::optional<std::string> size = statement.option("size");
  if (!size) throw BadLine("a texture or surface needs size=W, W,H or W,H,D");
  const Image image{static_cast<unsigned>(split(*size, ',').size()), take_shape(statement, "size", {}),
                    static_cast<unsigned>(statement.number("texel", 4, 16)), statement.flag("linear")};
  if (!std::has_single_bit(image.texel_bytes)) throw BadLine("a texel has 1, 2, 4, 8 or 16 bytes");
  const bool too_long = image.dimensions > 1 && std::max({image.size.x, image.size.y, image.size.z}) > kLongestSide;
  if (too_long || image.size.count() == 0) throw BadLine("each side of an image has 1 to 131,072 texels");
  return image;
}

void describe_array(std::string& text, const Allocation& array) {
  text +=
      fmt::format("array {} {} base={:#x} bytes={}", quote(array.name), name_of(array.space), array.base, array.bytes);
  if (array.system) text += " system";
  if (const std::optional<Image>& image = array.image) {
    text += fmt::format(" size={}", image->size.x);
    if (image->dimensions > 1) text += fmt::format(",{}", image->size.y);
    if (image->dimensions > 2) text += fmt::format(",{}", image->size.z);
    text += fmt::format(" texel={}{}", image->texel_bytes, image->linear_filter ? " linear" : "");
  }
  text += '\n';
}

void describe_site(std::string& text, std::size_t index, const Site& site) {
  text += fmt::format("site {} {} {} width={}", index, name_of(site.op), name_of(site.space), site.width);
  if (site.cache != CacheOperator::kDefault) text += fmt::format(" cache={}", name_of(site.cache));
  text += describe_hints(site.hints);
  if (!site.text.empty()) text += " text=" + quote(site.text);
  if (!site.file.empty()) text += " file=" + quote(site.file);
  if (site.line != 0) text += fmt::format(" line={}", site.line);
  if (site.pc != 0) text += fmt::format(" pc={:#x}", site.pc);
  if (site.spill) text += " spill";
  if (site.placeholder) text += " placeholder";
  if (site.warpgroup) text += " warpgroup";
  text += '\n';
}

CacheHints take_hints(Statement& statement) {
  const std::string written = statement.option("l1").value_or("");
  const auto l1 = find_named(L1Priority::kNoAllocate, [&](std::string_view name) { return name == written; });
  if (!l1) throw BadLine("l1 is evict_last or no_allocate");
  const std::optional<std::string> level = statement.option("prefetch");
  if (level && level != "l2") throw BadLine("a prefetch is written prefetch=l2");
  return {static_cast<std::uint16_t>(statement.number("fetch", 0, 256)), *l1, level.has_value()};
}

void describe_source(std::string& text, const std::string& file, std::string_view source) {
  constexpr std::size_t kLongestPart = 4096;
  do {
    const std::string_view part = source.substr(0, std::min(source.find('\n'), kLongestPart) + 1);
    text += fmt::format("source {} {}\n", quote(file), quote(part));
    source.remove_prefix(part.size());
  } while (!source.empty());
}

void describe_sms(std::string& text, const std::vector<std::uint16_t>& sms) {
  constexpr std::size_t kPerLine = 24;
  for (std::size_t block = 0; block < sms.size(); ++block) {
    text += fmt::format("{} {}", block % kPerLine == 0 ? "sms" : "", sms[block]);
    if ((block + 1) % kPerLine == 0 || block + 1 == sms.size()) text += '\n';
  }
}

}  // namespace

std::string describe(const Launch& launch) {
  std::string text = fmt::format("kernel {} grid={},{},{} block={},{},{}", quote(launch.name), launch.grid.x,
                                 launch.grid.y, launch.grid.z, launch.block.x, launch.block.y, launch.block.z);
  if (launch.registers != 0) text += fmt::format(" registers={}", launch.registers);
  if (launch.shared_bytes != 0) text += fmt::format(" shared={}", launch.shared_bytes);
  if (launch.local_bytes != 0) text += fmt::format(" local={}", launch.local_bytes);
  if (!launch.gpu.empty()) text += " gpu=" + quote(launch.gpu);
  text += '\n';
  for (const std::string& note : launch.notes) text += fmt::format("note {}\n", quote(note));
  for (const Allocation& array : launch.allocations) describe_array(text, array);
  for (std::size_t index = 0; index < launch.sites.size(); ++index) describe_site(text, index, launch.sites[index]);
  for (const auto& [file, source] : launch.sources) describe_source(text, file, source);
  describe_sms(text, launch.block_sms);
  return text;
}

Launch parse_description(std::string_view text) {
  Statement kernel(take_line(text));
  if (kernel.keyword() != "kernel") throw BadLine("a launch's description does not start with 'kernel'");
  Description description(kernel);
  while (!text.empty()) {
    Statement statement(take_line(text));
    if (!description.add(statement)) throw BadLine("a launch's description has an unknown statement");
  }
  return description.finish();
}

std::optional<Operation> parse_operation(std::string_view name) {
  return find_named(Operation::kMatrixStore, [&](std::string_view known) { return known == name; });
}

std::optional<Space> take_space(Statement& statement) {
  return find_named(Space::kSurface, [&](std::string_view name) { return statement.flag(name); });
}

std::string describe_hints(CacheHints hints) {
  std::string text;
  if (hints.l2_fetch != 0) text += fmt::format(" fetch={}", hints.l2_fetch);
  if (hints.l1 != L1Priority::kNormal) text += fmt::format(" l1={}", name_of(hints.l1));
  return hints.prefetch ? text + " prefetch=l2" : text;
}

Site take_access(Statement& statement, Operation op, Space space) {
  const bool matrix = op == Operation::kMatrixLoad || op == Operation::kMatrixStore;
  const auto width = static_cast<std::uint8_t>(statement.number("width", matrix ? 16 : 4, 32));
  if (!std::has_single_bit(width)) throw BadLine("width is 1, 2, 4, 8, 16 or 32 bytes");
  const std::string written = statement.option("cache").value_or("");
  const auto cache = find_named(CacheOperator::kBulk, [&](std::string_view name) { return name == written; });
  if (!cache) throw BadLine("cache is ca, cg, cs, cv, nc or bulk");

  const bool read_only = space == Space::kConstant || space == Space::kTexture;
  const bool needs_shared = matrix || op == Operation::kIncrement;
  if ((read_only && op != Operation::kLoad) || (needs_shared && space != Space::kShared) ||
      (op == Operation::kAsyncCopy && space != Space::kGlobal)) {
    throw BadLine(fmt::format("{} memory has no '{}'", name_of(space), name_of(op)));
  }
  Site site{.space = space, .op = op, .cache = *cache, .width = width, .hints = take_hints(statement)};
  if (!site.has_valid_hints())
    throw BadLine(
        "fetch, which is 128 or 256, and l1 are for global loads and copies, and prefetch is for global loads");
  if (site.bulk() && !site.may_be_bulk())
    throw BadLine("cache=bulk is for global loads, stores and reductions of width=16");
  return site;
}

Description::Description(Statement& kernel) {
  launch_.name = kernel.required_word("a name");
  launch_.grid = take_shape(kernel, "grid", {});
  launch_.block = take_shape(kernel, "block", {kWarpSize});
  launch_.registers = static_cast<unsigned>(kernel.number("registers", 0, 255));
  launch_.shared_bytes = kernel.number("shared", 0, kWindowSize);
  launch_.local_bytes = kernel.number("local", 0, kWindowSize);
  launch_.gpu = kernel.option("gpu").value_or("");
  kernel.finish();
  check_traced_shape(launch_.grid, launch_.block);
}

bool Description::add(Statement& statement) {
  const std::string& keyword = statement.keyword();
  if (keyword == "array") {
    add_array(statement);
  } else if (keyword == "site") {
    add_site(statement);
  } else if (keyword == "note") {
    launch_.notes.push_back(statement.required_word("a sentence in quotes"));
  } else if (keyword == "source") {
    std::string& source = launch_.sources[statement.required_word("a file's name")];
    source += statement.required_word("some of the file's text in quotes");
  } else if (keyword == "sms") {
    while (const std::optional<std::string> sm = statement.word()) {
      launch_.block_sms.push_back(static_cast<std::uint16_t>(parse_number(*sm, "an SM", UINT16_MAX)));
    }
  } else {
    return false;
  }
  statement.finish();
  if (launch_.sites.size() + launch_.allocations.size() + launch_.notes.size() + launch_.sources.size() > kMostNamed) {
    throw BadLine("a kernel may have up to a million sites, arrays, notes and sources");
  }
  return true;
}

void Description::add_array(Statement& statement) {
  Allocation array{.name = statement.required_word("a name")};
  array.space = take_space(statement).value_or(Space::kGlobal);
  array.system = statement.flag("system");
  if (has_coordinates(array.space) || statement.option("size")) array.image = take_image(statement);
  if (!array.image && !statement.option("bytes")) throw BadLine("'array' needs bytes=N");
  array.bytes = statement.number("bytes", array.image ? array.image->padded_bytes() : 0, kGlobalAddressLimit);
  array.base = statement.number("base", 0, kGlobalAddressLimit);
  reserve(array, statement.option("base").has_value());
  arrays_.emplace(array.name, launch_.allocations.size());
  launch_.allocations.push_back(std::move(array));
}

void Description::reserve(Allocation& array, bool placed) {
  const Space space = has_coordinates(array.space) ? Space::kGlobal : array.space;
  std::map<Address, Address>& ranges = ranges_[space];
  if (!placed) {
    const Address first = space == Space::kGlobal ? kFirstGlobalArray : 0;
    array.base = ranges.empty() ? first : round_up(ranges.rbegin()->second, space == Space::kGlobal ? 256 : 16);
  }
  const Address end = array.base + array.bytes;
  if (end > address_bits(space, 1) + 1) throw BadLine(fmt::format("it does not fit in {} memory", name_of(space)));
  if (!placed && space == Space::kShared) launch_.shared_bytes = std::max(launch_.shared_bytes, end);
  if (!placed && space == Space::kLocal) launch_.local_bytes = std::max(launch_.local_bytes, end);
  if (array.bytes == 0) return;
  const auto after = ranges.lower_bound(end);
  if (after != ranges.begin() && std::prev(after)->second > array.base) {
    throw BadLine(fmt::format("'{}' overlaps the array at {:#x}", array.name, std::prev(after)->first));
  }
  ranges[array.base] = end;
}

void Description::add_site(Statement& statement) {
  const std::string label = statement.required_word("a label");
  const std::optional<Operation> op = parse_operation(statement.required_word("an operation"));
  if (!op) throw BadLine("after the label comes an operation, such as load, store or atomic");
  Site site = take_access(statement, *op, take_space(statement).value_or(Space::kGlobal));
  site.text = statement.option("text").value_or("");
  site.file = statement.option("file").value_or("");
  site.line = static_cast<std::uint32_t>(statement.number("line", 0, UINT32_MAX));
  site.pc = statement.number("pc", 0);
  site.spill = statement.flag("spill");
  site.placeholder = statement.flag("placeholder");
  site.warpgroup = statement.flag("warpgroup");
  if (!sites_.emplace(label, launch_.sites.size()).second)
    throw BadLine(fmt::format("site '{}' exists already", label));
  launch_.sites.push_back(std::move(site));
}

const Allocation& Description::array(const std::string& name) const {
  if (const auto found = arrays_.find(name); found != arrays_.end()) return launch_.allocations[found->second];
  std::vector<std::string> names;
  names.reserve(arrays_.size());
  for (const auto& entry : arrays_) names.push_back(entry.first);
  throw BadLine(fmt::format("'{}' is neither an address nor an array{}", name, did_you_mean(name, names)));
}

std::uint32_t Description::site(const std::string& label) const {
  if (const auto found = sites_.find(label); found != sites_.end()) return found->second;
  throw BadLine(fmt::format("no site has the label '{}'", label));
}

Launch Description::finish() {
  if (!launch_.block_sms.empty() && launch_.block_sms.size() != launch_.grid.count()) {
    throw BadLine(
        fmt::format("'sms' lists {} blocks, and the grid has {}", launch_.block_sms.size(), launch_.grid.count()));
  }
  return std::move(launch_);
}

}  // namespace warpsim::trace
